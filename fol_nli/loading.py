"""Finds the shipped data and baselines, wherever the package is installed."""

import os
from pathlib import Path
from typing import Any

from dataset_builder.errors import InputError, look_up
from dataset_builder.threads import LIBRARIES
from dataset_builder.typechecks import typechecked

SHIPPED = Path(__file__).resolve().parent

Folder = str | os.PathLike[str] | None


def data_folder(data: Folder) -> Path:
    return SHIPPED if data is None else Path(data)


@typechecked
def load(config: str | None = None, split: Any = None, *, data: Folder = None, **options: Any) -> Any:
    """`datasets.load_dataset` on the shipped data, or on the build in the folder `data`, from any directory.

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
    """A wheel carries model_cards/ inside the package, and a checkout has it beside it."""
    folder = next(
        (path for path in (SHIPPED / "model_cards", SHIPPED.parent / "model_cards") if path.is_dir()), SHIPPED
    )
    return {config.parent.name: config.parent for config in sorted(folder.glob("*/config.json"))}


@typechecked
def baseline(name: str) -> str:
    """The folder of a shipped model, such as "gru", for `from_pretrained`."""
    return str(look_up(baselines(), name, "baseline"))


def model_location(name: str | Path) -> str:
    """A path that exists wins over a baseline of that name. Any other name is left for the Hub."""
    return str(name if Path(name).exists() else baselines().get(str(name), name))


def link(directory: Path) -> Path:
    """Make `load_dataset("fol_nli")` work in a directory, by a symbolic link to the package."""
    path = directory / "fol_nli"
    if path.resolve() != SHIPPED:
        if os.path.lexists(path):
            raise InputError(f"{path} already exists and is not this package. Move it away first.")
        path.symlink_to(SHIPPED, target_is_directory=True)
    return path
