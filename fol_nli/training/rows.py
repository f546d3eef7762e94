"""A run's training pairs: those of its config, or a user's own."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from dataset_builder.logic.relations import Relation
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.release.rows import rows_hash
from dataset_builder.support.errors import InputError
from dataset_builder.support.permutations import shuffled_range
from dataset_builder.support.seeded_random import derive_key
from fol_nli.files.schemes import SEVEN_WAY, THREE_WAY, Scheme, read_label, scheme_shown
from fol_nli.support.arrow_rows import as_table, class_names

COLUMNS = ["premise", "hypothesis", "label"]


@dataclass(frozen=True, eq=False)
class OwnRows:
    """The rows that a user gives to `train`."""

    table: pa.Table
    """Its labels are ids of relations. A three-way label is kept as the first relation that has it."""
    scheme: Scheme = SEVEN_WAY
    """The kind of labels that were given."""

    @classmethod
    def of(cls, rows: Any, chosen: Scheme | None = None) -> "OwnRows":
        """Reads a user's rows. A label is a name, a symbol or an id, and a `ClassLabel` goes by its own names.

        `chosen` is the kind of labels to train on. It also says what the ids 0, 1 and 2 mean, if there are no others.
        """
        table = as_table(rows, COLUMNS)
        if not len(table):
            raise InputError("`rows` is empty.")
        names = dict(enumerate(class_names(table.schema).get("label", ())))
        given = table["label"].to_pylist()
        spellings = {label: names.get(label, label) for label in dict.fromkeys(given)}
        scheme = scheme_shown(spellings.values(), None, "The column 'label'", usual=chosen)
        if scheme is THREE_WAY and chosen is not THREE_WAY:
            raise InputError('These rows have three-way labels. To train on those, pass labels="three-way".')
        relation_ids = {scheme.of(relation): relation.value for relation in reversed(Relation)}
        ids = {}
        for label, spelling in spellings.items():
            try:
                ids[label] = relation_ids[read_label(spelling, scheme)]
            except InputError as error:
                raise InputError(f"Pair at index {given.index(label)}: {error}") from None
        labels = pa.array(map(ids.get, given), pa.int64())
        return cls(pa.table([table["premise"], table["hypothesis"], labels], COLUMNS), scheme)

    @cached_property
    def hash(self) -> str:
        return rows_hash(self.table)


def training_split(data: Path, config: str) -> pa.Table:
    record = checked_config(data, config).first_split("train")
    if record is None:
        raise InputError(f"{config} has no training split.")
    return read_split(data, record, COLUMNS)


def subset(table: pa.Table, size: int | None) -> pa.Table:
    """`size` of the rows, or all of them. Any size takes the start of one fixed order, so the subsets are nested."""
    return table.take(np.sort(shuffled_range(len(table), derive_key("train size"))[:size])) if size else table
