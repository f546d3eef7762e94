"""Copies just what belongs on the Hub into a clean folder."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from dataset_builder.release.card import CARD, is_own_card
from dataset_builder.release.manifest import MANIFEST, Manifest
from dataset_builder.release.parquet import checked_config
from dataset_builder.support.errors import InputError
from fol_nli.hub.links import INSPECT_TASKS, dataset_card_for, fit_model_card, inspect_tasks, results_in
from fol_nli.hub.model_files import check_loading, needed_files
from fol_nli.training.records import read_record, require_finished

DATASET_NAME = "fol_nli"


@contextmanager
def staged_dataset(folder: Path, repository: str, models: Sequence[str] = ()) -> Iterator[Path]:
    """A temporary folder with the dataset's files. `models` are the repositories that its card links to."""
    manifest = Manifest.load(folder)
    for file in (file for name in manifest.configs for file in checked_config(folder, name).files()):
        if not file.path.startswith("data/"):
            raise InputError(f"{folder / file.path} is not as a finished build left it. Run `fol-nli build` again.")
    with _staged(folder, [CARD, MANIFEST, *(file.path for file in manifest.files())]) as stage:
        if is_own_card(stage / CARD):
            card = dataset_card_for((stage / CARD).read_text(encoding="utf-8"), repository, models)
            (stage / CARD).write_text(card, encoding="utf-8")
        if (tasks := inspect_tasks(manifest.configs))["tasks"]:
            (stage / INSPECT_TASKS).write_text(yaml.safe_dump(tasks, sort_keys=False), encoding="utf-8")
        yield stage


@contextmanager
def staged_model(
    folder: Path,
    repository: str,
    warn: Callable[[str], None],
    dataset: str | None = None,
    reports: Sequence[Path] = (),
    trust_remote_code: bool = False,
) -> Iterator[Path]:
    """A temporary folder with the model's files, which have been test-loaded, and its card.

    Without `dataset`, a model that was trained on shipped rows names the dataset that `push all` would make.
    """
    record = read_record(folder)
    owner = repository.rpartition("/")[0]
    if not (folder / "config.json").is_file() or not any(folder.glob("model*.safetensors")):
        raise InputError(f"{folder} is not a finished model: it needs config.json and model.safetensors.")
    if record:
        require_finished(record, folder)
    scores = [score for report in reports for score in results_in(report, shipped_only=not dataset)]
    if not dataset and owner and record and "own_data_example" not in record:
        dataset = f"{owner}/{DATASET_NAME}"
        warn(f"The card names the dataset {dataset}. If you pushed it under another name, pass --dataset.")
    if reports and not dataset:
        raise InputError("Scores belong to a dataset on the Hub. Name it with --dataset.")
    with _staged(folder, needed_files(folder)) as stage:
        check_loading(stage, folder, trust_remote_code, warn)
        fit_model_card(stage, repository, record, dataset, scores)
        yield stage


@contextmanager
def _staged(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as stage:
        for name in names:
            Path(stage, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, Path(stage, name))
        yield Path(stage)


def listing(stage: Path) -> dict[str, Path]:
    """Each staged file, by its name in the repository."""
    return {path.relative_to(stage).as_posix(): path for path in sorted(stage.rglob("*")) if path.is_file()}
