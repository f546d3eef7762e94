"""A run is one model trained once. Its folder holds the checkpoint and a record of how it was made."""

import hashlib
import json
import platform
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder import __version__
from dataset_builder.languages.language import Language
from dataset_builder.release.leaks import LeakFinder
from dataset_builder.release.manifest import Manifest
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.release.rows import rows_hash
from dataset_builder.support.atomic import replacing, write_text
from dataset_builder.support.errors import InputError
from fol_nli.evaluation.provenance import differing_settings
from fol_nli.files.schemes import SEVEN_WAY, THREE_WAY, Scheme
from fol_nli.loading import SHIPPED, model_location
from fol_nli.support.devices import choose_device
from fol_nli.support.progress import progress_display
from fol_nli.training.leaks import Counts, counted_leaks
from fol_nli.training.lineage import Training, copy_ancestors, find_run, trainings_of
from fol_nli.training.recipes import MODELS, Recipe, recipe_for
from fol_nli.training.records import FORMAT_VERSION, RECORD, TRAINING_PAIRS, lost_file, read_record
from fol_nli.training.rows import OwnRows, subset, training_split
from fol_nli.training.settings import flat_settings

if TYPE_CHECKING:
    from fol_nli.training.own_models import OwnModel

_MODEL_SUFFIXES = (".safetensors", ".bin", ".json", ".txt", ".model", ".py")


class DivergedError(InputError):
    """Training made the loss or a weight infinite, or not a number."""


@dataclass(frozen=True)
class Run:
    """All that is asked of one training: which model, on which rows, by which recipe and from which seed."""

    model: str
    config: str
    seed: int = 0
    recipe_name: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What is changed in the named recipe."""
    data: Path = SHIPPED
    vectors: Path | None = None
    train_size: int | None = None
    own_model: "OwnModel | None" = None
    """A user's Python object, of which `model` is only the name."""
    device: str | None = None
    trust_remote_code: bool = False
    rows: OwnRows | None = None
    """A user's rows, which take the place of the config's training split."""
    scheme: Scheme = SEVEN_WAY
    """The labels that the model learns."""

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be between 0 and {2**32 - 1}, not {self.seed}.")

    @property
    def is_built_here(self) -> bool:
        """Whether we build the model from its recipe, as opposed to loading it or being handed it."""
        return self.own_model.is_class if self.own_model else self.model in MODELS

    @cached_property
    def recipe(self) -> Recipe:
        recipe = recipe_for(self.model, self.recipe_name, self.settings, self.is_built_here)
        if recipe.mirror and self.rows and self.rows.scheme is THREE_WAY:
            raise InputError(
                "A three-way label does not tell the label of the pair turned round, which this recipe's `mirror` "
                "needs. Pass mirror=False, or give the rows their seven-way labels."
            )
        if not recipe.respell or Manifest.load(self.data).config(self.config).built_in:
            return recipe
        # What the built-in configs hold out is the same in every paraphrase. A user's condition need not be.
        if self.settings.get("respell"):
            raise InputError(
                f"Respelling could write what {self.config} holds out, as `no` for `not some`. Leave `respell` out."
            )
        return replace(recipe, respell=False)

    @property
    def recipe_label(self) -> str:
        return self.recipe_name or ("paper" if self.is_built_here else "fine-tuning")

    @property
    def name(self) -> str:
        """Where the run goes by default, under a folder of runs."""
        model = re.sub(r"[^\w.-]+", "-", self.model).strip("-.")
        size = f"-size{self.train_size}" if self.train_size else ""
        rows = f"-rows{self.rows.hash[:8]}" if self.rows else ""
        labels = "-three-way" if self.scheme is THREE_WAY else ""
        return f"{self.config}/{model}-{self.recipe_label}{labels}{rows}{size}-seed{self.seed}"

    @property
    def training_pairs(self) -> pa.Table:
        return subset(self.rows.table if self.rows else training_split(self.data, self.config), self.train_size)

    @cached_property
    def leak_finder(self) -> LeakFinder:
        return LeakFinder(self.data, self.config)

    @cached_property
    def overlap(self) -> Counts:
        """What a user's own rows give away of the config. A row that is no pair over the config's words is an error."""
        with progress_display() as progress:
            return counted_leaks(self.training_pairs, self.leak_finder, strict=True, progress=progress)

    def language(self) -> Language:
        return Manifest.load(self.data).config(self.config).load_language()

    def word_roles(self) -> dict[str, str]:
        """The words of the config's language, each with its part of speech."""
        return self.language().vocabulary

    def frozen_vectors(self) -> dict[str, str]:
        """The hash of the word vectors, if the model is given them. Without a file, this downloads GloVe."""
        if not self.recipe.frozen_embeddings:
            return {}
        from fol_nli.models import SiameseConfig, SiameseTokenizer
        from fol_nli.models.vectors import embedding_table

        size = self.recipe.architecture.get("embedding_size", SiameseConfig.embedding_size)
        table = embedding_table(SiameseTokenizer.from_words(self.word_roles()).words, size, self.vectors)
        return {"vectors_hash": hashlib.sha256(table.numpy().tobytes()).hexdigest()}

    @cached_property
    def ancestors(self) -> list[Training]:
        """All that the model had been trained on before this run."""
        earlier = None if self.is_built_here else find_run(self.own_model.model if self.own_model else self.model)
        return trainings_of(earlier) if earlier else []

    @cached_property
    def _source_hash(self) -> dict[str, str]:
        """For a model that starts from a local folder, the hash of its weights, settings, vocabulary and code."""
        folder = Path(model_location(self.model))
        if self.own_model or self.is_built_here or not folder.is_dir():
            return {}
        digest = hashlib.sha256()
        for path in sorted(folder.iterdir()):
            if path.suffix in _MODEL_SUFFIXES and path.name != RECORD and path.is_file():
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return {"source_hash": digest.hexdigest()}

    def identity(self) -> dict[str, Any]:
        """All that decides the weights. Two runs with the same identity are the same run.

        Vectors count only when a file is named, so that looking up a result needs no download.
        """
        record = Manifest.load(self.data).config(self.config)
        if not (training := record.first_split("train")):
            advice = f" Train on {record.source}." if record.source else ""
            raise InputError(f"{self.config} has only test splits.{advice}")
        count = len(self.rows.table) if self.rows else training.rows
        if self.train_size is not None and not 0 < self.train_size <= count:
            whose = "that were given" if self.rows else f"of {self.config}'s train"
            raise InputError(f"--train-size must be between 1 and {count:,}, the rows {whose}.")
        return {
            "model": self.model,
            "config": self.config,
            "seed": self.seed,
            "recipe": self.recipe.to_dict(),
            "data_hash": record.rows_hash,
            **({"train_size": self.train_size} if self.train_size else {}),
            **({"labels": "three-way"} if self.scheme is THREE_WAY else {}),
            **({"rows_hash": self.rows.hash} if self.rows else {}),
            **({"model_hash": self.own_model.hash} if self.own_model else {}),
            **self._source_hash,
            **(self.frozen_vectors() if self.vectors else {}),
        }


def differences(record: Mapping[str, Any], identity: Mapping[str, Any]) -> list[str]:
    """The settings of the identity that the record contradicts. Those of the recipe are named one by one."""
    # A record from an earlier release may lack other keys. These are left out only where they do not apply.
    compared = (record.keys() & identity.keys()) | {"train_size", "rows_hash", "model_hash", "labels"}
    recorded, wanted = ({key: facts[key] for key in facts if key in compared} for facts in (record, identity))
    return differing_settings(flat_settings(recorded), flat_settings(wanted))


def is_finished(run: Run, folder: Path) -> bool:
    """Whether the folder holds this run, finished. A folder that holds anything else is refused.

    What is left of a run that diverged is no obstacle, whatever its settings were.
    """
    checked_config(run.data, run.config)
    identity, record = run.identity(), read_record(folder)
    if record is None:
        if folder.is_file() or (folder.is_dir() and any(path.is_file() for path in folder.rglob("[!.]*"))):
            raise InputError(f"{folder} is not empty and holds no fol-nli run. Choose another folder with --out.")
        return False
    if record.get("diverged"):
        return False
    if differing := differences(record, identity):
        raise InputError(
            f"{folder} holds a run with another {' and '.join(differing)}. Choose another folder with --out."
        )
    return record["finished"] and not lost_file(folder)


def write_record(run: Run, folder: Path, finished: bool, **facts: Any) -> None:
    """Writes the run's run.json, with these further facts. A finished run also gets any pairs that are not shipped."""
    folder.mkdir(parents=True, exist_ok=True)
    record = {
        "format_version": FORMAT_VERSION,
        "version": __version__,
        **run.identity(),
        **({} if run.vectors else run.frozen_vectors()),  # The identity has those of a named file.
        "recipe_name": run.recipe_label,
        "settings": dict(run.settings),
        **_own_data(run),
        **({"rows": len(run.rows.table), "overlap": run.overlap} if run.rows else {}),
        **_base_model(run),
        **({} if run.is_built_here else {"ancestors": copy_ancestors(folder, run.ancestors if finished else [])}),
        "finished": finished,
        **facts,
    }
    if finished and (run.rows or "own_data_example" in record):
        pairs = run.training_pairs.select(["premise", "hypothesis"])
        record["pairs_hash"] = rows_hash(pairs)
        with replacing(folder / TRAINING_PAIRS) as partial:
            pq.write_table(pairs, partial, compression="zstd")
    write_text(folder / RECORD, json.dumps(record, indent=1, allow_nan=False) + "\n")


def record_divergence(run: Run, folder: Path, epoch: int) -> DivergedError:
    """Records that the run diverged, and returns the error to raise."""
    write_record(run, folder, finished=False, diverged=True)
    return DivergedError(
        f"Seed {run.seed} diverged in epoch {epoch}: its loss or weights are no longer finite, so no model was saved. "
        "Try a lower --learning-rate, or --set max_grad_norm=1."
    )


def _base_model(run: Run) -> dict[str, str | None]:
    """For a model that was fine-tuned, its name on the Hub, or None if it came from elsewhere."""
    if run.is_built_here:
        return {}
    name = run.own_model.model.name_or_path if run.own_model else run.model
    return {"base_model": name if name and not Path(model_location(name)).exists() else None}


def _own_data(run: Run) -> dict[str, Any]:
    """For rows that are not the shipped ones, a pair that the model can read. Its card needs one."""
    record = Manifest.load(run.data).config(run.config)
    shipped = Manifest.load(SHIPPED).configs.get(run.config)
    if shipped and shipped.rows_hash == record.rows_hash:
        return {}
    split = record.first_split("validation") or next(iter(record.splits.values()))
    (row,) = read_split(run.data, split, ["premise", "hypothesis"]).slice(0, 1).to_pylist()
    return {"own_data_example": row}


def describe_hardware(device: str | None = None) -> str:
    import torch

    if (device := choose_device(device)) != "cpu":
        return f"{torch.cuda.get_device_name() if device == 'cuda' else 'Apple GPU'}, torch {torch.__version__}"
    cpuinfo = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    threads = torch.get_num_threads()
    processor = name[1] if name else platform.processor() or platform.machine()
    return f"{processor} CPU, {threads} {'threads' if threads > 1 else 'thread'}, torch {torch.__version__}"
