"""Copies just what belongs on the Hub into a clean folder."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from dataset_builder.errors import InputError
from dataset_builder.release.card import CARD
from dataset_builder.release.manifest import MANIFEST, Manifest
from dataset_builder.release.parquet import checked_config
from fol_nli.hub.model_card import model_card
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
        tasks = yaml.safe_load((SHIPPED / INSPECT_TASKS).read_bytes())["tasks"]
        if all(task["config"] in manifest.configs for task in tasks):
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
