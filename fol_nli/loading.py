"""Finds the shipped data and baselines, wherever the package is installed."""

import os
import re
from pathlib import Path
from typing import Any

from dataset_builder.support.errors import InputError, first_line, look_up
from dataset_builder.support.threads import LIBRARIES
from dataset_builder.support.typechecks import typechecked

SHIPPED = Path(__file__).resolve().parent

Folder = str | os.PathLike[str] | None


def data_folder(data: Folder) -> Path:
    """The shipped data, the folder of a build, or the downloaded copy of a dataset that was pushed to the Hub."""
    if data is None:
        return SHIPPED
    return _downloaded(Path(data).as_posix()) if is_hub_name(data) else Path(data)


def only_config(folder: Path) -> str | None:
    """The name of a build's config if it has just one, in which case there is no doubt about which is meant."""
    from dataset_builder.release.manifest import Manifest

    names = list(Manifest.load(folder).configs)
    return names[0] if len(names) == 1 else None


def is_hub_name(data: Folder) -> bool:
    """Whether it has the form OWNER/NAME. If a folder OWNER is here, it is a path, whether or not NAME is in it."""
    found = re.fullmatch(r"(\w[\w.-]*)/\w[\w.-]*", Path(data or "").as_posix())
    return found is not None and not os.path.lexists(found[1])


def _downloaded(repository: str) -> Path:
    """The folder in the Hub's cache that holds a pushed dataset."""
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        # The manifest comes first, so that a large dataset that is none of ours is not downloaded.
        commit = Path(hf_hub_download(repository, "manifest.json", repo_type="dataset")).parent.name
        return Path(snapshot_download(repository, repo_type="dataset", revision=commit))
    except Exception as error:  # The client wraps some failures and lets those of its HTTP library through.
        cause = first_line(error)
        raise InputError(
            f"There is no folder {repository}, and no pushed dataset could be fetched by that name: {cause}"
        ) from None


@typechecked
def load(config: str | None = None, split: Any = None, *, data: Folder = None, **options: Any) -> Any:
    """`datasets.load_dataset` on the shipped data, or on `data`: a build's folder, or its name on the Hub.

    The default config is fol-random. Other options, such as `streaming=True`, are passed on. A file whose rows
    are not those that the build recorded is refused.
    """
    from dataset_builder.release.manifest import Manifest
    from dataset_builder.release.parquet import checked_config

    folder = data_folder(data)
    checked_config(folder, next(iter(Manifest.load(folder).configs)) if config is None else config)
    with LIBRARIES:
        from datasets import load_dataset

        try:
            return load_dataset(str(folder.resolve()), config, split=split, **options)
        except (ValueError, TypeError) as error:  # An unknown split or option.
            raise InputError(str(error)) from error


def baselines() -> dict[str, Path]:
    """The folder of each shipped model, by name."""
    # A wheel carries model_cards/ inside the package, and a checkout has it beside it.
    for folder in (SHIPPED / "model_cards", SHIPPED.parent / "model_cards"):
        if folder.is_dir():
            return {config.parent.name: config.parent for config in sorted(folder.glob("*/config.json"))}
    return {}


@typechecked
def baseline(name: str) -> str:
    """The folder of a shipped model, such as "gru", for `from_pretrained`."""
    return str(look_up(baselines(), name, "baseline"))


def model_location(name: str | Path) -> str:
    """What to give to `from_pretrained`: a path that exists, or else a baseline's folder, or else a name on the Hub."""
    return str(name if Path(name).exists() else baselines().get(str(name), name))


def link(directory: Path) -> Path:
    """Make `load_dataset("fol_nli")` work in a directory, by a symbolic link to the package."""
    path = directory / "fol_nli"
    if path.resolve() != SHIPPED:
        if os.path.lexists(path):
            raise InputError(f"{path} already exists and is not this package. Move it away first.")
        path.symlink_to(SHIPPED, target_is_directory=True)
    return path
