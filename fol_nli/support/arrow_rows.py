"""Converts between Arrow tables and the containers in which users give and get rows."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from dataset_builder.support.errors import InputError


def as_table(rows: Any, columns: Sequence[str]) -> pa.Table:
    """The rows of a `Dataset`, a data frame, a dict of columns or a list of rows. They must have these columns."""
    try:
        if isinstance(rows, dict) and hasattr(rows, "with_format"):
            raise InputError(f"`rows` has the splits {', '.join(rows)}. Pass one of them.")
        if hasattr(rows, "with_format") and not hasattr(rows, "__len__"):  # An `IterableDataset`.
            table = pa.concat_tables(rows.with_format("arrow").iter(10_000))
        elif hasattr(rows, "with_format"):
            table = rows.with_format("arrow")[:]
        else:
            table = pa.Table.from_pylist(rows) if isinstance(rows, list) else pa.table(rows)
    except (TypeError, AttributeError, NotImplementedError, pa.ArrowException) as error:
        raise InputError(f"`rows` must be a Dataset, a data frame, or a dict of columns: {error}") from None
    if missing := [name for name in columns if name not in table.column_names]:
        raise InputError(f"`rows` has no column {missing[0]!r}. It has: {', '.join(table.column_names) or 'none'}.")
    return table


def class_names(schema: pa.Schema) -> dict[str, list[str]]:
    """The names of the labels of each `ClassLabel` column, which `datasets` keeps in the schema's metadata."""
    features = json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features", {})
    return {column: feature["names"] for column, feature in features.items() if "names" in feature}


def as_dataset(table: pa.Table) -> Any:
    """A `datasets.Dataset`, with a fingerprint of the table's bytes.

    Left to itself, `datasets` takes the fingerprint with dill, which redirects `sys.stdout` meanwhile. Other threads
    then lose what they print, and two that make a dataset at once can leave it redirected for good.
    """
    from datasets import Dataset

    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    return Dataset(table, fingerprint=hashlib.sha256(stream.getvalue()).hexdigest()[:16])
