"""How much a split overlaps with training, and what shortcuts that ignore logic score on it."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from dataset_builder.arrays import Bools, Ints
from dataset_builder.corpora.overlap import Numbered, number
from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Split
from dataset_builder.languages.language import Language
from dataset_builder.languages.parser import parser_for
from dataset_builder.logic.relations import LABELS
from dataset_builder.release.manifest import Audit, ConfigRecord, Overlap, SplitRecord
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.release.shortcuts import shortcuts


def label_counts(labels: Ints) -> dict[str, int]:
    return dict(zip(LABELS, np.bincount(labels, minlength=len(LABELS)).tolist(), strict=True))


def audit_splits(language: Language, splits: Mapping[str, Split], train: Pairs) -> dict[str, Audit]:
    """Each of the splits against the training pairs, which may be those of one of them."""
    columns, predictors = language.columns, shortcuts(language, train)
    all_pairs = [train, *(split.pairs for split in splits.values() if split.pairs is not train)]
    (seen, *written), (seen_meanings, *meanings) = (
        number(key, all_pairs) for key in (columns.identities, columns.paraphrase_keys)
    )
    audits = {name: Audit(labels=label_counts(split.pairs.labels)) for name, split in splits.items()}
    others = (name for name, split in splits.items() if split.pairs is not train)
    for name, own, own_meanings in zip(others, written, meanings, strict=True):
        split, audit = splits[name], audits[name]
        audit["overlap"] = _overlap(own, seen, own_meanings, seen_meanings)
        right = {key: predict(split.pairs) == split.pairs.labels for key, predict in predictors.items()}
        audit["shortcuts"] = {key: _percent(hits) for key, hits in right.items()}
        if split.twins is not None:
            twins = _positions(*number(columns.identities, [split.twins, split.pairs]))
            audit["both_twins"] = {key: _percent(hits & hits[twins]) for key, hits in right.items()}
    return audits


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

    def as_split(split: SplitRecord) -> Split:
        pairs, twins = train if split == training else read(split), None
        if split.twins:
            ids, related = read_split(folder, split, ["id", "related_id"]).columns
            twins = pairs[pc.index_in(related, ids).to_numpy()]
        return Split(language, pairs, split.role or "test", twins)

    train = read(training)
    return audit_splits(language, {key: as_split(split) for key, split in record.splits.items()}, train)


def breaks_promise(record: ConfigRecord, audits: Mapping[str, Audit]) -> bool:
    """Whether a split shares with training what the config promises that it does not."""
    overlaps = (audit["overlap"] for audit in audits.values() if "overlap" in audit)
    return any(overlap[kind] for overlap in overlaps for kind in record.never_shared)


def restore(text: str, split: SplitRecord) -> str:
    """The sentence as it was before the split's substitution."""
    original = {new: old for old, new in split.substitution.items()}
    return " ".join(original.get(word, word) for word in text.split()) if original else text


def _overlap(own: Numbered, seen: Numbered, own_meanings: Numbered, seen_meanings: Numbered) -> Overlap:
    """Distinct sentences that training has too; and rows that it has as they are, mirrored, or else paraphrased."""
    same, mirrored = np.isin(own.pairs, seen.pairs), np.isin(own.mirrors, seen.pairs)
    paraphrased = np.isin(own_meanings.unordered, seen_meanings.unordered) & ~same & ~mirrored
    sentences = np.isin(np.unique(own.sentences), seen.sentences)
    return Overlap(
        sentences=int(sentences.sum()),
        pairs=int(same.sum()),
        mirrors=int(mirrored.sum()),
        paraphrases=int(paraphrased.sum()),
    )


def _positions(wanted: Numbered, among: Numbered) -> Ints:
    order = np.argsort(among.pairs)
    return order[np.searchsorted(among.pairs[order], wanted.pairs)]


def _percent(hits: Bools) -> float:
    return round(100 * float(hits.mean()), 1)
