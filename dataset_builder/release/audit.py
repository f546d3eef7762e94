"""How much a split overlaps with training, and what shortcuts that ignore logic score on it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from dataset_builder.arrays import Ints
from dataset_builder.corpora.configs import CONFIGS, training_config
from dataset_builder.corpora.fol import FolConfig
from dataset_builder.corpora.prompts import PromptsConfig
from dataset_builder.corpora.splits import Pairs
from dataset_builder.logic.parser import parser_for
from dataset_builder.logic.relations import LABELS
from dataset_builder.logic.sentences import FOL, Language
from dataset_builder.release.manifest import Audit, Overlap, SplitRecord
from dataset_builder.release.parquet import checked_config, read_split


def _hypothesis_without_nouns(language: Language, pairs: Pairs) -> Ints:
    """Test sentences may all be new, so the nouns are left out for there to be something to look up."""
    nouns = (1, 4) if language.grammar is FOL else (1,)
    literals = language.literals(pairs.hypotheses)
    return language.code(literal & 1 if slot in nouns else literal for slot, literal in enumerate(literals))


def _places_with_the_same_word(language: Language, pairs: Pairs) -> Ints:
    same = np.array(language.literals(pairs.premises)) >> 1 == np.array(language.literals(pairs.hypotheses)) >> 1
    places: Ints = (1 << np.arange(len(same))) @ same
    return places


SHORTCUTS: dict[str, Callable[[Language, Pairs], Ints]] = {
    "majority": lambda language, pairs: np.zeros(len(pairs), np.int64),
    "hypothesis_only": _hypothesis_without_nouns,
    "word_overlap": _places_with_the_same_word,
}
"""A shortcut sees one feature of a pair, and answers with the commonest training label for that feature."""


def label_counts(labels: Ints) -> dict[str, int]:
    return dict(zip(LABELS, np.bincount(labels, minlength=len(LABELS)).tolist(), strict=True))


def audit_split(language: Language, pairs: Pairs, train: Pairs) -> Audit:
    report: Audit = {"labels": label_counts(pairs.labels)}
    if pairs is not train:
        report["overlap"] = _overlap(language, pairs, train)
        report["shortcuts"] = {
            name: round(100 * _score(feature(language, train), train, feature(language, pairs), pairs), 1)
            for name, feature in SHORTCUTS.items()
        }
    return report


def audit_config(folder: Path, name: str) -> dict[str, Audit]:
    """Audit the rows as they are on disk. Substituted words are mapped back first."""
    record = checked_config(folder, name)
    if isinstance(CONFIGS[name], PromptsConfig):  # It has no training split to compare with.
        labels = {key: read_split(folder, split, ["label"])["label"].to_numpy() for key, split in record.splits.items()}
        return {key: {"labels": label_counts(column)} for key, column in labels.items()}
    parser = parser_for(record.load_lexicon())
    language = parser.languages[CONFIGS[name].grammar]

    def read(split: SplitRecord) -> Pairs:
        table = read_split(folder, split, ["premise", "hypothesis", "label"])
        sides = []
        for column in table.columns[:2]:
            texts = column.combine_chunks().dictionary_encode()
            sentences = (parser.parse(restore(text, split)) for text in texts.dictionary.to_pylist())
            sides.append(np.fromiter(map(language.encode, sentences), np.int64)[texts.indices.to_numpy()])
        return Pairs(sides[0], sides[1], table["label"].to_numpy())

    train = read(checked_config(folder, training_config(name)).split("train"))
    return {
        split_name: audit_split(language, train if split_name == "train" else read(split), train)
        for split_name, split in record.splits.items()
    }


def has_leak(name: str, audits: dict[str, dict[str, Any]]) -> bool:
    """Only the configs that divide their sentences at random promise to share none."""
    config = CONFIGS[training_config(name)]
    forbidden = ["pairs", "mirrors", "paraphrases"] + ["sentences"] * (
        isinstance(config, FolConfig) and not config.lengths
    )
    return any(audit["overlap"][kind] for audit in audits.values() if "overlap" in audit for kind in forbidden)


def restore(text: str, split: SplitRecord) -> str:
    """The sentence as it was before the split's substitution."""
    original = {new: old for old, new in split.substitution.items()}
    return " ".join(original.get(word, word) for word in text.split()) if original else text


def _overlap(language: Language, pairs: Pairs, train: Pairs) -> Overlap:
    """Distinct sentences that training has too; and rows that it has as they are, mirrored, or else paraphrased."""
    same = np.isin(pairs.keys(language), train.keys(language))
    mirrored = np.isin(pairs.mirrored_keys(language), train.keys(language))
    paraphrased = np.isin(pairs.meanings(language), train.meanings(language)) & ~same & ~mirrored
    sentences = np.isin(np.union1d(pairs.premises, pairs.hypotheses), [train.premises, train.hypotheses])
    return Overlap(
        sentences=int(sentences.sum()),
        pairs=int(same.sum()),
        mirrors=int(mirrored.sum()),
        paraphrases=int(paraphrased.sum()),
    )


def _score(train_features: Ints, train: Pairs, features: Ints, pairs: Pairs) -> float:
    values, rows = np.unique(np.concatenate([train_features, features]), return_inverse=True)
    counts = np.zeros((len(values), len(LABELS)), np.int64)
    np.add.at(counts, (rows[: len(train)], train.labels), 1)
    answers = np.where(counts.any(axis=1), counts.argmax(axis=1), counts.sum(axis=0).argmax())
    return float((answers[rows[len(train) :]] == pairs.labels).mean())
