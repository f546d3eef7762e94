"""Finds the files that loading a model needs, and checks that they do load."""

import json
import re
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dataset_builder.support.errors import InputError
from fol_nli.support.progress import without_library_bars
from fol_nli.training.records import RECORD, lost_file

_MODEL_FILES = ("config.json", "generation_config.json", "model*.safetensors", "model.safetensors.index.json")
_TOKENIZER_FILES = ("tokenizer*.json", "special_tokens_map.json", "added_tokens.json", "chat_template.jinja")
_VOCABULARIES = (
    "tokenizer.model",
    "vocab.*",
    "merges.txt",
    "bpe.codes",
    "spiece.model",
    "spm.model",
    "sentencepiece.*",
)
_USUAL_FILES = ("README.md", RECORD, *_MODEL_FILES, *_TOKENIZER_FILES, *_VOCABULARIES)
_SIBLING_IMPORT = re.compile(r"^\s*from\s+\.(\w+)\s+import\b", re.MULTILINE)
_FILE_NAME = re.compile(r"""["']([\w-]+(?:\.\w+)+)["']""")


def needed_files(folder: Path) -> set[str]:
    """The names of the files to upload: the usual ones, and the model's own code. No checkpoints,
    logs or stray files.
    """
    names = {path.name for pattern in _USUAL_FILES for path in folder.glob(pattern)}
    settings = [_settings(folder / name) for name in ("config.json", "tokenizer_config.json")]
    waiting = [module for content in settings for module in _own_modules(content)]
    while waiting:
        name = f"{waiting.pop()}.py"
        if name not in names:
            if not (folder / name).is_file():
                raise InputError(f"The model in {folder} needs its code in {name}, which is not there.")
            code = (folder / name).read_text(encoding="utf-8", errors="replace")
            waiting += _SIBLING_IMPORT.findall(code)
            # A tokenizer of the user's own names its vocabulary files in its code.
            names |= {name, *(found for found in _FILE_NAME.findall(code) if not found.endswith(".py"))}
    return {name for name in names | _vocabulary_files(*settings) if (folder / name).is_file()}


def check_loading(stage: Path, folder: Path, trust_remote_code: bool, warn: Callable[[str], None]) -> None:
    """Refuses a model that would not load from `stage`, which is the copy of `folder` that would be uploaded."""
    if lost := lost_file(stage):
        raise InputError(f"{folder / lost.name} is missing or damaged, so the model would not load.")
    if not (find_spec("torch") and find_spec("transformers")):
        return warn("The files are whole. Without the [models] extra, they were not test-loaded.")
    from fol_nli.evaluation.checkpoints import MissingWeightsError, UntrustedCodeError, load_pretrained

    try:
        with without_library_bars():
            load_pretrained(str(stage), trust_remote_code=trust_remote_code)
    except UntrustedCodeError:
        warn("The files are whole. To test-load them too, which runs the model's code, pass --trust-remote-code.")
    except InputError as error:
        saved_as = _settings(stage / "config.json").get("architectures") or [""]
        has_no_head = isinstance(error, MissingWeightsError) and not saved_as[0].endswith("Classification")
        if not has_no_head:
            raise InputError(str(error).replace(str(stage), str(folder))) from None


def _settings(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        content = None
    if not isinstance(content, dict) or not isinstance(content.get("auto_map", {}), dict | list):
        raise InputError(f"{path} is missing or damaged, so the model would not load.")
    return content


def _own_modules(settings: dict[str, Any]) -> Iterator[str]:
    """The modules of the folder that `auto_map` names. A reference with `--` is to another
    repository, and is skipped.
    """
    return iter(re.findall(r'"(\w+)\.\w+"', json.dumps(settings.get("auto_map", {}))))


def _vocabulary_files(config: dict[str, Any], tokenizer_config: dict[str, Any]) -> set[str]:
    """The files that the model's tokenizer says that it reads, if it is one of `transformers`' own."""
    if tokenizer_config.get("auto_map") or not find_spec("transformers"):
        return set()
    from transformers.models.auto.tokenization_auto import TOKENIZER_MAPPING_NAMES, tokenizer_class_from_name

    name = tokenizer_config.get("tokenizer_class") or TOKENIZER_MAPPING_NAMES.get(config.get("model_type"))
    try:
        return set(tokenizer_class_from_name(name).vocab_files_names.values())
    except (AttributeError, ImportError, TypeError):  # The test-load names the cause.
        return set()
