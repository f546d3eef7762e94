"""How much a split overlaps with training, and what shortcuts that ignore logic score on it."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from dataset_builder.arrays import Ints
from dataset_builder.corpora.overlap import number
from dataset_builder.languages.columns import Columns, Keys, Pairs
from dataset_builder.languages.parser import parser_for
from dataset_builder.logic.relations import LABELS
from dataset_builder.release.manifest import Audit, ConfigRecord, Overlap, SplitRecord
from dataset_builder.release.parquet import checked_config, read_split

SHORTCUTS: dict[str, Callable[[Columns, Pairs], Keys]] = {
    "majority": lambda columns, pairs: np.zeros(len(pairs), np.int64),
    "hypothesis_only": lambda columns, pairs: columns.without_nouns(pairs.hypotheses),
    "word_overlap": lambda columns, pairs: columns.shared_places(pairs),
}
"""A shortcut sees one feature of a pair, and answers with the commonest training label for that feature."""


def label_counts(labels: Ints) -> dict[str, int]:
    return dict(zip(LABELS, np.bincount(labels, minlength=len(LABELS)).tolist(), strict=True))


def audit_split(columns: Columns, pairs: Pairs, train: Pairs) -> Audit:
    report = Audit(labels=label_counts(pairs.labels))
    if pairs is not train:
        report["overlap"] = _overlap(columns, pairs, train)
        report["shortcuts"] = {
            name: round(100 * _score(feature(columns, train), train, feature(columns, pairs), pairs), 1)
            for name, feature in SHORTCUTS.items()
        }
    return report


def audit_config(folder: Path, name: str) -> dict[str, Audit]:
    """Audit the rows as they are on disk. Substituted words are mapped back first."""
    record = checked_config(folder, name)
    training = checked_config(folder, record.source or name).first_split("train")
    if training is None:
        labels = {key: read_split(folder, split, ["label"])["label"].to_numpy() for key, split in record.splits.items()}
        return {key: Audit(labels=label_counts(column)) for key, column in labels.items()}
    language = record.load_language()
    parser = parser_for(language.lexicon)

    def read(split: SplitRecord) -> Pairs:
        table = read_split(folder, split, ["premise", "hypothesis", "label"])
        sides = []
        for column in table.columns[:2]:
            texts = column.combine_chunks().dictionary_encode()
            sentences = (parser.parse(restore(text, split), language) for text in texts.dictionary.to_pylist())
            sides.append(language.columns.of(sentences)[texts.indices.to_numpy()])
        return Pairs(sides[0], sides[1], table["label"].to_numpy())

    train = read(training)
    return {
        key: audit_split(language.columns, train if split == training else read(split), train)
        for key, split in record.splits.items()
    }


def breaks_promise(record: ConfigRecord, audits: Mapping[str, Audit]) -> bool:
    """Whether a split shares with training what the config promises that it does not."""
    overlaps = (audit["overlap"] for audit in audits.values() if "overlap" in audit)
    return any(overlap[kind] for overlap in overlaps for kind in record.never_shared)


def restore(text: str, split: SplitRecord) -> str:
    """The sentence as it was before the split's substitution."""
    original = {new: old for old, new in split.substitution.items()}
    return " ".join(original.get(word, word) for word in text.split()) if original else text


def _overlap(columns: Columns, pairs: Pairs, train: Pairs) -> Overlap:
    """Distinct sentences that training has too; and rows that it has as they are, mirrored, or else paraphrased."""
    own, seen = number(columns.identities, [pairs, train])
    own_meanings, seen_meanings = number(columns.paraphrase_keys, [pairs, train])
    same, mirrored = np.isin(own.pairs, seen.pairs), np.isin(own.mirrors, seen.pairs)
    paraphrased = np.isin(own_meanings.unordered, seen_meanings.unordered) & ~same & ~mirrored
    sentences = np.isin(np.unique(own.sentences), seen.sentences)
    return Overlap(
        sentences=int(sentences.sum()),
        pairs=int(same.sum()),
        mirrors=int(mirrored.sum()),
        paraphrases=int(paraphrased.sum()),
    )


def _score(train_features: Keys, train: Pairs, features: Keys, pairs: Pairs) -> float:
    values, rows = np.unique(np.concatenate([train_features, features]), return_inverse=True)
    counts = np.zeros((len(values), len(LABELS)), np.int64)
    np.add.at(counts, (rows[: len(train)], train.labels), 1)
    answers = np.where(counts.any(axis=1), counts.argmax(axis=1), counts.sum(axis=0).argmax())
    return float((answers[rows[len(train) :]] == pairs.labels).mean())
