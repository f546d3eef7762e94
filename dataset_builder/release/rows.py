"""Turns a split into the rows that users load."""

import hashlib
import json
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset_builder.languages.columns import Columns, Pairs
from dataset_builder.languages.configs import Split
from dataset_builder.logic.relations import LABELS, NLI_IDS, NLI_LABELS

COLUMNS = {
    "id": "Stable: the first 16 hex digits of the SHA-256 of premise, tab, hypothesis",
    "premise": "The first sentence, in plain words",
    "hypothesis": "The second sentence, in plain words",
    "label": "One of the seven relations",
    "nli_label": "The same as entailment, neutral or contradiction",
    "premise_parse": "The premise, bracketed",
    "hypothesis_parse": "The hypothesis, bracketed",
    "premise_formula": "The premise in logic",
    "hypothesis_formula": "The hypothesis in logic",
    "related_id": "In a split of twins, the twin's id. In fol-unseen-words, the source row's id. Otherwise null",
    "pattern": "Monotonicity: the sub-dataset. First-order: how the two subjects, verbs and objects are related. "
    "Nested: the constructions",
}
DEPTH_COLUMN = {"depth": "Only for nested pairs: how deep `that` nests in the deeper sentence"}


def schema(columns: Mapping[str, pa.DataType], classes: Mapping[str, Sequence[str]]) -> pa.Schema:
    """With the metadata from which `datasets` learns the label names."""
    features: dict[str, object] = {
        name: {"names": list(names), "_type": "ClassLabel"} for name, names in classes.items()
    }
    for name, kind in columns.items():
        value = {"dtype": "int64" if pa.types.is_integer(kind) else "string", "_type": "Value"}
        features.setdefault(name, {"feature": value, "_type": "List"} if pa.types.is_list(kind) else value)
    in_order = {name: features[name] for name in columns}
    return pa.schema(columns.items(), {"huggingface": json.dumps({"info": {"features": in_order}})})


_CLASSES = {"label": LABELS, "nli_label": NLI_LABELS}
_TYPES = {name: pa.int64() if name in _CLASSES else pa.string() for name in COLUMNS}
SCHEMA = schema(_TYPES, _CLASSES)
_WITH_DEPTH = schema(_TYPES | dict.fromkeys(DEPTH_COLUMN, pa.int64()), _CLASSES)
_NLI_IDS = np.array(NLI_IDS)


def row_id(premise: str, hypothesis: str) -> str:
    return hashlib.sha256(f"{premise}\t{hypothesis}".encode()).hexdigest()[:16]


def rows_hash(table: pa.Table) -> str:
    """Covers the values alone, so it does not depend on the library that wrote the file."""
    digest = hashlib.sha256("\t".join(table.column_names).encode())
    for batch in table.to_batches(max_chunksize=10_000):
        texts = [_as_text(column) for column in batch.columns]
        lines = pc.binary_join_element_wise(*texts, "\t", null_handling="replace", null_replacement="None")
        digest.update(b"\n".join([b"", *lines.cast(pa.binary()).to_pylist()]))
    return digest.hexdigest()


def _as_text(column: pa.Array) -> pa.Array:
    return pc.binary_join(column, ",") if pa.types.is_list(column.type) else column.cast(pa.string())


def split_table(split: Split) -> pa.Table:
    columns, pairs = split.language.columns, split.pairs
    left, right = (columns.written(side, split.substitution) for side in (pairs.premises, pairs.hypotheses))
    # A row with replaced words is related to the row that it was made from.
    related = pairs if split.substitution else split.twins
    values = (
        list(map(row_id, left[0], right[0])),
        *(left[0], right[0], pairs.labels, _NLI_IDS[pairs.labels]),
        *(left[1], right[1], left[2], right[2]),
        [None] * len(pairs) if related is None else _ids(columns, related),
        columns.patterns(pairs),
    )
    if not split.language.is_recursive:
        return pa.table(dict(zip(COLUMNS, values, strict=True)), SCHEMA)
    return pa.table(dict(zip([*COLUMNS, *DEPTH_COLUMN], [*values, columns.depths(pairs)], strict=True)), _WITH_DEPTH)


def _ids(columns: Columns, pairs: Pairs) -> list[str]:
    return list(map(row_id, *(columns.texts(side) for side in (pairs.premises, pairs.hypotheses))))
