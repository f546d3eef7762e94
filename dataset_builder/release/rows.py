"""Turns a split into the rows that users load."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset_builder.arrays import Ints
from dataset_builder.corpora.splits import Pairs, Split
from dataset_builder.logic.axioms import PREDICATES
from dataset_builder.logic.bulk import word_relations
from dataset_builder.logic.formulas import readable, sentence_formula
from dataset_builder.logic.lexicon import Lexicon
from dataset_builder.logic.relations import LABELS, NLI_IDS, NLI_LABELS, Relation
from dataset_builder.logic.sentences import FOL, Language, Sentence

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
    "related_id": "In test_contrast, the twin's id. In fol-unseen-words, the source row's id. Otherwise null",
    "pattern": "Monotonicity: the sub-dataset. First-order: how the two subjects, verbs and objects are related",
}


def schema(columns: Mapping[str, pa.DataType], classes: Mapping[str, Sequence[str]]) -> pa.Schema:
    """With the metadata from which `datasets` learns the label names."""
    features: dict[str, object] = {
        name: {"names": list(names), "_type": "ClassLabel"} for name, names in classes.items()
    }
    for name, kind in columns.items():
        value = {"dtype": "string", "_type": "Value"}
        features.setdefault(name, {"feature": value, "_type": "List"} if pa.types.is_list(kind) else value)
    in_order = {name: features[name] for name in columns}
    return pa.schema(columns.items(), {"huggingface": json.dumps({"info": {"features": in_order}})})


_CLASSES = {"label": LABELS, "nli_label": NLI_LABELS}
SCHEMA = schema({name: pa.int64() if name in _CLASSES else pa.string() for name in COLUMNS}, _CLASSES)
_NLI_IDS = np.array(NLI_IDS)


def row_id(premise: str, hypothesis: str) -> str:
    return hashlib.sha256(f"{premise}\t{hypothesis}".encode()).hexdigest()[:16]


def rows_hash(table: pa.Table) -> str:
    """Covers the values alone, so it does not depend on the library that wrote the file."""
    digest = hashlib.sha256("\t".join(table.column_names).encode())
    for batch in table.to_batches(max_chunksize=10_000):
        texts = [_as_text(column) for column in batch.columns]
        lines = pc.binary_join_element_wise(*texts, "\t", null_handling="replace", null_replacement="None")
        digest.update("\n".join(["", *lines.to_pylist()]).encode())
    return digest.hexdigest()


def _as_text(column: pa.Array) -> pa.Array:
    return pc.binary_join(column, ",") if pa.types.is_list(column.type) else column.cast(pa.string())


def split_table(split: Split) -> pa.Table:
    language, pairs = split.language, split.pairs
    left, right = _written(split, pairs.premises), _written(split, pairs.hypotheses)
    related: list[str | None] = [None] * len(pairs)
    if split.related is not None:
        source = Split(language, split.related)
        related = list(
            map(row_id, *(_written(source, codes)[0] for codes in (source.pairs.premises, source.pairs.hypotheses)))
        )
    columns = (
        list(map(row_id, left[0], right[0])),
        *(left[0], right[0], pairs.labels, _NLI_IDS[pairs.labels]),
        *(left[1], right[1], left[2], right[2], related, _patterns(language, pairs)),
    )
    return pa.table(dict(zip(COLUMNS, columns, strict=True)), SCHEMA)


def _written(split: Split, codes: Ints) -> list[list[str]]:
    """Three columns: the sentences in plain words, bracketed, and as formulas."""
    language = split.language
    distinct, rows = np.unique(codes, return_inverse=True)
    literals, slots = language.literals(distinct), language.grammar.slots
    skeletons = language.code(
        literal & 1 if slot.table else literal for slot, literal in zip(slots, literals, strict=True)
    )
    words = [
        np.array([split.substitution.get(word, word) for word in choices], object)[literal >> 1]
        for choices, literal in zip(language.words, literals, strict=True)
    ]
    templates = cache(lambda skeleton: _template(language.sentence(skeleton)))
    texts = [
        templates(skeleton).format(*own).split("\t") for skeleton, *own in zip(skeletons.tolist(), *words, strict=True)
    ]
    return list(np.array(texts, object)[rows].T.tolist())


def _template(skeleton: Sentence) -> str:
    """Sentences that differ only in their lexicon words are written from one template."""
    slots = enumerate(zip(skeleton.grammar.slots, skeleton.terms, strict=True))
    terms = tuple(term._replace(word=f"{{{index}}}") if slot.table else term for index, (slot, term) in slots)
    sentence = Sentence(skeleton.grammar, terms)
    return f"{sentence}\t{sentence.bracketed}\t{readable(sentence_formula(sentence))}"


def _patterns(language: Language, pairs: Pairs) -> list[str]:
    """Each name is worked out from one pair that has it."""
    keys = np.zeros(len(pairs), np.int64)
    sides = language.literals(pairs.premises), language.literals(pairs.hypotheses)
    for index, (slot, radix, left, right) in enumerate(
        zip(language.grammar.slots, language.radices, *sides, strict=True)
    ):
        if slot.table:
            keys = keys * len(Relation) + word_relations(language.lexicon[slot.table])(left >> 1, right >> 1)
        if language.grammar is not FOL:
            # The name has all of a monotonicity pair but the words of its first arguments.
            kept = (left & 1, right & 1, left >> 1 == right >> 1) if index == 1 else (left, right)
            for part in kept:
                keys = keys * radix + part
    _, examples, rows = np.unique(keys, return_index=True, return_inverse=True)
    names = [
        pattern_name(language.sentence(left), language.sentence(right), Relation(label), language.lexicon)
        for left, right, label in pairs[examples]
    ]
    return [names[row] for row in rows.tolist()]


def pattern_name(premise: Sentence, hypothesis: Sentence, label: Relation, lexicon: Lexicon) -> str:
    if premise.grammar is FOL:
        subjects, verbs, objects = (
            lexicon[slot.table].relation(left.word, right.word).symbol
            for slot, left, right in zip(FOL.slots, premise.terms, hypothesis.terms, strict=True)
            if slot.table
        )
        return f"subjects {subjects}, verbs {verbs}, objects {objects}"
    (q, a, b), (r, c, d) = premise.terms, hypothesis.terms
    other = "x" if a.word == c.word else "y"
    name = f"({q} {a._replace(word='x')}) {b} {label.symbol} ({r} {c._replace(word=other)}) {d}"
    return name if other == "x" else f"{name}, where x {lexicon[PREDICATES].relation(a.word, c.word).symbol} y"
