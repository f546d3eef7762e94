"""The record of a build: what was asked for, which files hold it, and what their rows hash to."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dataset_builder import __version__
from dataset_builder.errors import InputError, look_up
from dataset_builder.logic.lexicon import Lexicon, builtin_lexicon

MANIFEST = "manifest.json"
FORMAT = "fol-nli-manifest"
FORMAT_VERSION = 1


@dataclass
class FileRecord:
    path: str
    rows_hash: str


@dataclass
class SplitRecord:
    rows: int
    files: list[FileRecord]
    audit: dict[str, Any]
    substitution: dict[str, str] = field(default_factory=dict)


@dataclass
class ConfigRecord:
    version: str
    description: str
    seed: int
    size: int | None
    semantics: list[str]
    """Every label holds under each of these."""
    lexicon: dict[str, Any] | None
    """None for the built-in one."""
    splits: dict[str, SplitRecord]
    verification: dict[str, Any] | None = None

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
        if len(self.splits) > 5:
            return f"{len(self.splits)} test splits, {self.rows:,} rows"
        return ", ".join(f"{name} {split.rows:,}" for name, split in self.splits.items())

    def split(self, name: str) -> SplitRecord:
        return look_up(self.splits, name, "split")

    def load_lexicon(self) -> Lexicon:
        return builtin_lexicon() if self.lexicon is None else Lexicon.from_dict(self.lexicon)


@dataclass
class Manifest:
    configs: dict[str, ConfigRecord] = field(default_factory=dict)

    def config(self, name: str) -> ConfigRecord:
        return look_up(self.configs, name, "config")

    def files(self) -> Iterator[FileRecord]:
        return (file for config in self.configs.values() for split in config.splits.values() for file in split.files)

    def to_json(self) -> str:
        configs = {name: {"rows_hash": config.rows_hash, **asdict(config)} for name, config in self.configs.items()}
        content = {"format": FORMAT, "format_version": FORMAT_VERSION, "configs": configs}
        return json.dumps(content, indent=1, ensure_ascii=False) + "\n"

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{folder} holds no build: it has no {MANIFEST}. Make one with `fol-nli build --out DIR`.")
        try:
            content = json.loads(path.read_bytes())
            written = content["format"], content["format_version"]
            if written == (FORMAT, FORMAT_VERSION):
                return cls({name: _config_record(config) for name, config in content["configs"].items()})
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(f"{path} is not a manifest that fol-nli wrote, or is damaged.") from None
        raise InputError(f"{path} has the format {written[0]} {written[1]}, which fol-nli {__version__} cannot read.")


def _config_record(content: dict[str, Any]) -> ConfigRecord:
    splits = {
        name: SplitRecord(**{**split, "files": [FileRecord(**file) for file in split["files"]]})
        for name, split in content["splits"].items()
    }
    fields = {key: value for key, value in content.items() if key not in ("rows_hash", "splits")}
    return ConfigRecord(**fields, splits=splits)
