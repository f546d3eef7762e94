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
    """An Arrow schema, with the metadata from which `datasets` learns the names of the `classes`."""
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
    """A hash of the table's values alone, so that it does not depend on the library that wrote the file."""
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
    premises, premise_parses, premise_formulas = columns.written(pairs.premises, split.substitution)
    hypotheses, hypothesis_parses, hypothesis_formulas = columns.written(pairs.hypotheses, split.substitution)
    # A row with replaced words is related to the row that it was made from.
    related = pairs if split.substitution else split.twins
    values = {
        "id": list(map(row_id, premises, hypotheses)),
        "premise": premises,
        "hypothesis": hypotheses,
        "label": pairs.labels,
        "nli_label": _NLI_IDS[pairs.labels],
        "premise_parse": premise_parses,
        "hypothesis_parse": hypothesis_parses,
        "premise_formula": premise_formulas,
        "hypothesis_formula": hypothesis_formulas,
        "related_id": [None] * len(pairs) if related is None else _ids(columns, related),
        "pattern": columns.patterns(pairs),
    }
    if split.language.is_recursive:
        return pa.table({**values, "depth": columns.depths(pairs)}, _WITH_DEPTH)
    return pa.table(values, SCHEMA)


def _ids(columns: Columns, pairs: Pairs) -> list[str]:
    return list(map(row_id, *(columns.texts(side) for side in (pairs.premises, pairs.hypotheses))))
