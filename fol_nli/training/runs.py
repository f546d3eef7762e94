"""A run is one model trained once. Its folder holds the checkpoint and a record of how it was made."""

import json
import platform
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dataset_builder import __version__
from dataset_builder.atomic import write_text
from dataset_builder.corpora.configs import training_config
from dataset_builder.errors import InputError
from dataset_builder.release.manifest import Manifest
from fol_nli.loading import SHIPPED
from fol_nli.training.recipes import MODELS, Recipe, recipe_for

RECORD = "run.json"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Run:
    model: str
    config: str
    seed: int = 0
    recipe_name: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What is changed in the named recipe."""
    data: Path = SHIPPED
    vectors: Path | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be between 0 and {2**32 - 1}, not {self.seed}.")

    @property
    def recipe(self) -> Recipe:
        return recipe_for(self.model, self.recipe_name, self.settings)

    @property
    def recipe_label(self) -> str:
        return self.recipe_name or ("paper" if self.model in MODELS else "fine-tuning")

    @property
    def name(self) -> str:
        """Where the run goes by default, under a folder of runs."""
        model = re.sub(r"[^\w.-]+", "-", self.model).strip("-.")
        return f"{self.config}/{model}-{self.recipe_label}-seed{self.seed}"

    def identity(self) -> dict[str, Any]:
        """All that decides the weights. Two runs with the same identity are the same run."""
        record = Manifest.load(self.data).config(self.config)
        if "train" not in record.splits:
            other = training_config(self.config)
            raise InputError(f"{self.config} has only test splits." + f" Train on {other}." * (other != self.config))
        return {
            "model": self.model,
            "config": self.config,
            "seed": self.seed,
            "recipe": asdict(self.recipe),
            "data_hash": record.rows_hash,
        }


def read_record(folder: Path) -> dict[str, Any] | None:
    if not (folder / RECORD).is_file():
        return None
    try:
        record: dict[str, Any] = json.loads((folder / RECORD).read_bytes())
        if record["format_version"] == FORMAT_VERSION:
            return record
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{folder / RECORD} is not a record of a run that fol-nli {__version__} can read.")


def is_finished(run: Run, folder: Path) -> bool:
    """Raises an error if the folder holds anything but this run."""
    identity, record = run.identity(), read_record(folder)
    if record is None:
        if folder.is_file() or (folder.is_dir() and any(path.is_file() for path in folder.rglob("[!.]*"))):
            raise InputError(f"{folder} is not empty and holds no fol-nli run. Choose another folder with --out.")
        return False
    if differing := [key for key in identity if record[key] != identity[key]]:
        raise InputError(
            f"{folder} holds a run with another {' and '.join(differing)}. Choose another folder with --out."
        )
    return bool(record["finished"])


def write_record(run: Run, folder: Path, finished: bool, **facts: Any) -> None:
    record = {
        "format_version": FORMAT_VERSION,
        "version": __version__,
        **run.identity(),
        "recipe_name": run.recipe_label,
        "settings": dict(run.settings),
        "finished": finished,
        **facts,
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_text(folder / RECORD, json.dumps(record, indent=1) + "\n")


def describe_hardware() -> str:
    import torch

    if torch.cuda.is_available():
        return f"{torch.cuda.get_device_name()}, torch {torch.__version__}"
    cpuinfo = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    threads = torch.get_num_threads()
    processor = name[1] if name else platform.processor() or platform.machine()
    return f"{processor} CPU, {threads} thread{'s' * (threads > 1)}, torch {torch.__version__}"
