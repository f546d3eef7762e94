"""The record of a build: what was asked for, which files hold it, and what their rows hash to."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, TypeAdapter
from typing_extensions import TypedDict

from dataset_builder.languages.configs import Layout, Role
from dataset_builder.languages.language import Language
from dataset_builder.languages.table import language_named
from dataset_builder.lexicon.lexicon import Lexicon, builtin_lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.relations import LABELS
from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.formats import read_checked

MANIFEST = "manifest.json"
FORMAT = "fol-nli-manifest"
FORMAT_VERSION = 2

Shared = Literal["pairs", "mirrors", "paraphrases", "negations", "sentences"]
Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


def _has_every_label(counts: dict[str, int]) -> dict[str, int]:
    if set(counts) != set(LABELS):
        raise ValueError("it should count each of the seven relations")
    return counts


def _is_a_lexicon(content: dict[str, Any]) -> dict[str, Any]:
    Lexicon.from_dict(content)
    return content


class Overlap(TypedDict):
    """What a split shares with training: distinct sentences, and rows in each of four forms."""

    sentences: NonNegativeInt
    pairs: NonNegativeInt
    mirrors: NonNegativeInt
    paraphrases: NonNegativeInt
    negations: NotRequired[NonNegativeInt]


class Profile(TypedDict):
    """The mean lengths of a split's sentences, and its number of rows at each depth."""

    premise_words: float
    hypothesis_words: float
    depths: dict[str, NonNegativeInt]


class Audit(TypedDict):
    """What is measured of one split. `shortcuts` and `both_twins` have the percentage that each shortcut gets right."""

    labels: Annotated[dict[str, NonNegativeInt], AfterValidator(_has_every_label)]
    overlap: NotRequired[Overlap]
    shortcuts: NotRequired[dict[str, float]]
    both_twins: NotRequired[dict[str, float]]
    profile: NotRequired[Profile]


class VerificationRecord(TypedDict):
    """That `verify` has confirmed all the rows that have this hash."""

    rows_hash: Hash
    rows: NonNegativeInt
    prover: str


@dataclass
class FileRecord:
    path: Annotated[str, Field(pattern=r"^(\.fol-nli-staging/\w+/)?data/\w[\w.-]*/\w[\w.-]*\.parquet$")]
    rows_hash: Hash


@dataclass
class SplitRecord:
    rows: PositiveInt
    files: Annotated[list[FileRecord], Field(min_length=1)]
    audit: Audit
    substitution: dict[str, str] = field(default_factory=dict)
    role: Role | None = None
    """None only while a manifest of version 1 is read."""
    twins: bool = False
    """Whether `related_id` names another row of the split, which differs by one word."""
    within: str | None = None
    """The split that has all these rows too."""
    matched_to: str | None = None
    """The split whose depths, lengths and labels it was chosen to have."""


@dataclass
class ConfigRecord:
    version: str
    description: str
    seed: int
    size: int | None
    semantics: Annotated[list[Semantics], Field(min_length=1)]
    """The semantics under each of which all its labels hold."""
    lexicon: Annotated[dict[str, Any], AfterValidator(_is_a_lexicon)] | None
    """What the lexicon's file holds, or None for the built-in lexicon."""
    splits: Annotated[dict[str, SplitRecord], Field(min_length=1)]
    verification: VerificationRecord | None = None
    languages: list[str] = field(default_factory=list)
    layout: Layout = "pairs"
    source: str | None = None
    """The config that its rows were made from, and whose training split goes with them."""
    never_shared: list[Shared] = field(default_factory=list)
    """What no other split has in common with the training split."""
    built_in: bool = True
    """Whether `fol-nli build` makes it. Otherwise a user's program did."""

    @property
    def rows(self) -> int:
        return sum(split.rows for split in self.splits.values())

    @property
    def rows_hash(self) -> str:
        listing = [[name, [file.rows_hash for file in split.files]] for name, split in self.splits.items()]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()

    @property
    def verified(self) -> bool:
        return self.verification is not None and self.verification["rows_hash"] == self.rows_hash

    @property
    def summary(self) -> str:
        """The splits and their sizes, in a line."""
        tests = {name: split.rows for name, split in self.splits.items() if split.role == "test"}
        grouped = tests if len(tests) > 5 else {}
        parts = [f"{name} {split.rows:,}" for name, split in self.splits.items() if name not in grouped]
        return ", ".join([*parts, f"{len(tests)} test splits of {sum(tests.values()):,} in all"] if grouped else parts)

    def split(self, name: str) -> SplitRecord:
        return look_up(self.splits, name, "split")

    def files(self) -> list[FileRecord]:
        return [file for split in self.splits.values() for file in split.files]

    def first_split(self, role: Role) -> SplitRecord | None:
        return next((split for split in self.splits.values() if split.role == role), None)

    def load_language(self) -> Language:
        return language_named(self.languages[0], self.load_lexicon())

    def load_lexicon(self) -> Lexicon:
        return builtin_lexicon() if self.lexicon is None else Lexicon.from_dict(self.lexicon)


@dataclass
class Manifest:
    configs: dict[str, ConfigRecord] = field(default_factory=dict)

    def config(self, name: str) -> ConfigRecord:
        return look_up(self.configs, name, "config")

    def training_config(self, name: str) -> ConfigRecord:
        """The config whose training split goes with this one's test splits."""
        return self.config(self.config(name).source or name)

    def files(self) -> Iterator[FileRecord]:
        return (file for config in self.configs.values() for file in config.files())

    def to_json(self) -> str:
        configs = {name: {"rows_hash": config.rows_hash, **asdict(config)} for name, config in self.configs.items()}
        content = {"format": FORMAT, "format_version": FORMAT_VERSION, "configs": configs}
        return json.dumps(content, indent=1, ensure_ascii=False) + "\n"

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{folder} holds no build: it has no {MANIFEST}. Make one with `fol-nli build --out DIR`.")
        advice = f"Move it away, and repeat the `fol-nli build` commands that made {folder}."
        return cls(read_checked(path, _FILE, "a manifest", FORMAT_VERSION, advice)["configs"])


class _ManifestFile(TypedDict):
    format: Literal["fol-nli-manifest"]
    format_version: Literal[1, 2]
    configs: Annotated[dict[str, ConfigRecord], Field(min_length=1)]


def _upgraded_and_checked(file: _ManifestFile) -> _ManifestFile:
    for name, config in file["configs"].items():
        if file["format_version"] == 1:
            _upgrade_from_version_1(name, config)
        if not config.languages or not all(split.role for split in config.splits.values()):
            raise ValueError(f"{name} does not give its languages, and a role for each split")
    return file


def _upgrade_from_version_1(name: str, config: ConfigRecord) -> None:
    """Version 1 left a config's nature to its name, which was one of sixteen."""
    family = name.partition("-")[0]
    config.languages = {"fol": ["first-order"], "prompts": ["first-order", "monotonicity"]}.get(family, [family])
    config.layout = "prompts" if name == "prompts" else "pairs"
    config.source = "fol-random" if name == "fol-unseen-words" else None
    config.never_shared = ["pairs", "mirrors", "paraphrases"]
    if name in ("fol-random", "fol-complete", "fol-unseen-words"):
        config.never_shared.append("sentences")
    roles: dict[str, Role] = {
        "train": "train",
        "validation": "validation",
        "validation_unseen": "validation",
        "few_shot": "few_shot",
    }
    for key, split in config.splits.items():
        split.role, split.twins = roles.get(key, "test"), key == "test_contrast"
        split.within = {"test_held_out": "test", "test_target": "test_held_out"}.get(key)


_FILE: TypeAdapter[_ManifestFile] = TypeAdapter(Annotated[_ManifestFile, AfterValidator(_upgraded_and_checked)])
