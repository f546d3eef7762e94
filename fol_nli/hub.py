"""Stages a clean folder and uploads it to the Hub as one commit."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from dataset_builder import __version__
from dataset_builder.errors import InputError
from dataset_builder.release.card import CARD
from dataset_builder.release.manifest import MANIFEST, Manifest
from dataset_builder.release.parquet import checked_config
from fol_nli.evaluation.model_card import model_card
from fol_nli.loading import SHIPPED
from fol_nli.training.records import RECORD, read_record, require_finished

INSPECT_TASKS = "eval.yaml"

_MODEL_FILES = (
    *(CARD, RECORD, "config.json", "generation_config.json", "model*.safetensors", "model.safetensors.index.json"),
    *("tokenizer*.json", "tokenizer.model", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.*", "merges.txt", "spiece.model", "sentencepiece.*"),
    *("*_siamese.py", "encoders.py", "layers.py"),
)


@contextmanager
def staged_dataset(folder: Path) -> Iterator[Path]:
    manifest = Manifest.load(folder)
    for file in (file for name in manifest.configs for file in checked_config(folder, name).files()):
        if not file.path.startswith("data/"):
            raise InputError(f"{folder / file.path} is not as a finished build left it. Run `fol-nli build` again.")
    with _staged(folder, [CARD, MANIFEST, *(file.path for file in manifest.files())]) as stage:
        if "prompts" in manifest.configs:
            shutil.copyfile(SHIPPED / INSPECT_TASKS, stage / INSPECT_TASKS)
        yield stage


@contextmanager
def staged_model(folder: Path, repository: str) -> Iterator[Path]:
    """Only what loading needs, and the card: no checkpoints, logs or stray files."""
    names = {path.name for pattern in _MODEL_FILES for path in folder.glob(pattern) if path.is_file()}
    record = read_record(folder)
    if "config.json" not in names or not any(name.endswith(".safetensors") for name in names):
        raise InputError(f"{folder} is not a finished model: it needs config.json and model.safetensors.")
    if record:
        require_finished(record, folder)
    with _staged(folder, names) as stage:
        if CARD not in names and record:
            (stage / CARD).write_text(model_card(repository, record, f'"{repository}"'), encoding="utf-8")
        yield stage


@contextmanager
def _staged(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as stage:
        for name in names:
            Path(stage, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, Path(stage, name))
        yield Path(stage)


def listing(stage: Path) -> dict[str, Path]:
    return {path.relative_to(stage).as_posix(): path for path in sorted(stage.rglob("*")) if path.is_file()}


def check_name(repository: str) -> None:
    try:
        validate_repo_id(repository)
    except HFValidationError as error:
        raise InputError(str(error)) from None


def upload(stage: Path, repository: str, kind: str, private: bool) -> str:
    """Make the repository hold just the staged files. Returns its address."""
    token = get_token()
    if not token:
        raise InputError("There is no Hugging Face token. Run `hf auth login`, or set HF_TOKEN to one that may write.")
    api, files = HfApi(token=token), listing(stage)
    try:
        address = api.create_repo(repository, repo_type=kind, private=private or None, exist_ok=True)
        if private and not api.repo_info(address.repo_id, repo_type=kind).private:
            raise InputError(f"{repository} exists and is public. Make it private on the Hub, or leave out --private.")
        stale = set(api.list_repo_files(address.repo_id, repo_type=kind)) - set(files) - {".gitattributes"}
        operations: list[CommitOperation] = [
            *map(CommitOperationDelete, sorted(stale)),
            *map(CommitOperationAdd, files, files.values()),
        ]
        api.create_commit(
            address.repo_id, operations, commit_message=f"Upload with fol-nli {__version__}", repo_type=kind
        )
    except InputError:
        raise
    except Exception as error:  # The client wraps some failures and lets those of its HTTP library through.
        raise InputError(_explain(error, repository).replace(token, "<token>")) from None
    return str(address)


def _explain(error: BaseException, repository: str) -> str:
    cause: BaseException | None = error
    while cause is not None:
        if status := getattr(getattr(cause, "response", None), "status_code", None):
            advice = {401: " The token is not valid.", 403: " The token may not write there."}.get(status, "")
            said = re.sub(r"\s+", " ", getattr(cause, "server_message", None) or "")[:300]
            return f"The Hub refused the push to {repository} (HTTP {status}).{advice} {said}".strip()
        if isinstance(cause, OSError) or "TransportError" in (kind.__name__ for kind in type(cause).__mro__):
            return f"The connection to the Hub failed ({cause}). A push is one commit, so it is safe to run it again."
        cause = cause.__cause__
    return f"The push to {repository} failed: {error}"
