"""The options of `evaluate` and `compare`, gathered so that they can be passed on together."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dataset_builder.support.errors import InputError
from fol_nli.loading import Folder


@dataclass(frozen=True)
class FileOptions:
    """How to read a user's files: that of the predictions or replies, and that of the test pairs."""

    labels: str | None = None
    encoding: str | None = None
    id_column: str | None = None
    prediction_column: str | None = None
    premise_column: str | None = None
    hypothesis_column: str | None = None
    label_column: str | None = None


@dataclass(frozen=True)
class LoadOptions:
    """How to load a model."""

    tokenizer: Any = None
    vectors: Folder = None
    device: str | None = None
    trust_remote_code: bool = False


@dataclass(frozen=True)
class ScoringOptions:
    """The rows to score on, and all the other options. In `compare`, one of these serves for every model."""

    config: str | None = None
    splits: Sequence[str] = ()
    data: Folder = None
    sample: int | None = None
    files: FileOptions = field(default_factory=FileOptions)
    loading: LoadOptions = field(default_factory=LoadOptions)
    reasoning_delimiters: Sequence[str] | None = None
    num_proc: int | None = None
    warn: Callable[[str], None] = warnings.warn

    def __post_init__(self) -> None:
        for name, count in (("The sample", self.sample), ("num_proc", self.num_proc)):
            if count is not None and count < 1:
                raise InputError(f"{name} must be at least 1, not {count}.")

    @property
    def data_is_a_file(self) -> bool:
        """Whether the test rows are a user's own file of pairs, and not a config of some build."""
        return self.data is not None and Path(self.data).is_file()


def split_names(split: str | Sequence[str] | None) -> list[str]:
    """The `split` argument as a list. An empty one stands for every test split."""
    return [split] if isinstance(split, str) else list(split or ())
