"""How much a split overlaps with training, and what shortcuts that ignore logic score on it."""

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from dataset_builder.languages.columns import Columns, Keys, Pairs, among
from dataset_builder.languages.configs import Split
from dataset_builder.languages.language import Language
from dataset_builder.languages.parser import parser_for
from dataset_builder.logic.relations import LABELS
from dataset_builder.release.manifest import Audit, ConfigRecord, Overlap, Profile, Shared, SplitRecord
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.release.shortcuts import SURFACE, shortcuts, surface_table
from dataset_builder.support.arrays import Bools, Ints
from dataset_builder.support.workers import Workers

_COLUMNS = ("premise", "hypothesis", "label")


def label_counts(labels: Ints) -> dict[str, int]:
    return dict(zip(LABELS, np.bincount(labels, minlength=len(LABELS)).tolist(), strict=True))


def audit_splits(
    language: Language, splits: Mapping[str, Split], train: Pairs, workers: Workers | None = None
) -> dict[str, Audit]:
    """The audit of each split against the training pairs, which may themselves be one of the splits."""
    columns, predictors = language.columns, shortcuts(language, train, workers or Workers())
    overlap_with_training = _overlap_with(columns, train)
    audits = {name: Audit(labels=label_counts(split.pairs.labels)) for name, split in splits.items()}
    for name, split in splits.items():
        if split.pairs is train:
            continue
        audits[name]["overlap"] = overlap_with_training(split.pairs)
        right = {key: predict(split.pairs) == split.pairs.labels for key, predict in predictors.items()}
        audits[name]["shortcuts"] = {key: _percent(hits) for key, hits in right.items()}
        if split.role == "test" and any(other.matched_to for other in splits.values()):
            audits[name]["profile"] = _profile(columns, split.pairs)
        if split.twins is not None:
            twins = _positions(columns.pair_identities(split.twins), columns.pair_identities(split.pairs))
            audits[name]["both_twins"] = {key: _percent(hits & hits[twins]) for key, hits in right.items()}
    return audits


def audit_without_training(splits: Mapping[str, Pairs]) -> dict[str, Audit]:
    """The audits of a config of prompts, whose sentences are given as text. The shortcut learns
    from the other splits.
    """
    audits = {}
    for name, pairs in splits.items():
        if not len(pairs):  # Tasks about arguments are no pairs, and have no labels.
            audits[name] = Audit(labels=dict.fromkeys(LABELS, 0))
            continue
        predict = surface_table(Pairs.concatenate(other for other in splits.values() if other is not pairs))
        score = _percent(predict(pairs) == pairs.labels)
        audits[name] = Audit(labels=label_counts(pairs.labels), shortcuts={SURFACE: score})
    return audits


def audit_config(folder: Path, name: str) -> dict[str, Audit]:
    """The audits of a config's rows as they are on disk. Substituted words are mapped back first."""
    record = checked_config(folder, name)
    training = checked_config(folder, record.source or name).first_split("train")
    if training is None:
        return audit_without_training({key: _pairs_as_text(folder, split) for key, split in record.splits.items()})
    language = record.load_language()
    parser = parser_for(language.lexicon)

    def read(split: SplitRecord) -> Pairs:
        table = read_split(folder, split, _COLUMNS)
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
        return Split(language, pairs, split.role or "test", twins, matched_to=split.matched_to)

    train = read(training)
    return audit_splits(language, {key: as_split(split) for key, split in record.splits.items()}, train)


def _pairs_as_text(folder: Path, split: SplitRecord) -> Pairs:
    if not any(split.audit["labels"].values()):  # Tasks about arguments are no pairs.
        return Pairs.concatenate([])
    table = read_split(folder, split, _COLUMNS).drop_null()
    return Pairs(*(column.to_numpy() for column in table.columns))


def breaks_promise(record: ConfigRecord, audits: Mapping[str, Audit]) -> bool:
    """Whether a split shares with training what the config promises that it does not."""
    overlaps = [audit["overlap"] for audit in audits.values() if "overlap" in audit]
    return any(overlap[kind] for overlap in overlaps for kind in forbidden(record))


def forbidden(record: ConfigRecord) -> list[Shared]:
    """What no split of the config may share with training. A built-in config's record leaves negations unsaid."""
    no_negations = record.built_in and record.load_language().negation_is_a_leak
    return [*record.never_shared, "negations"] if no_negations else record.never_shared


def restore(text: str, split: SplitRecord) -> str:
    """The sentence as it was before the split's substitution."""
    original = {new: old for old, new in split.substitution.items()}
    return " ".join(original.get(word, word) for word in text.split()) if original else text


def _overlap_with(columns: Columns, train: Pairs) -> Callable[[Pairs], Overlap]:
    """A function that counts what some pairs share with training: distinct sentences, and rows in each form."""

    def sentences(pairs: Pairs) -> Keys:
        return columns.identities(np.concatenate([pairs.premises, pairs.hypotheses]))

    seen_sentences, seen_pairs = sentences(train), columns.pair_identities(train)
    seen_meanings, seen_negations = columns.pair_keys(train), columns.pair_keys(train, up_to_negation=True)

    def count(pairs: Pairs) -> Overlap:
        same = among(columns.pair_identities(pairs), seen_pairs)
        mirrored = among(columns.pair_identities(pairs, mirrored=True), seen_pairs)
        paraphrased = among(columns.pair_keys(pairs), seen_meanings)
        negated = among(columns.pair_keys(pairs, up_to_negation=True), seen_negations)
        return Overlap(
            sentences=int(among(np.unique(sentences(pairs)), seen_sentences).sum()),
            pairs=int(same.sum()),
            mirrors=int(mirrored.sum()),
            paraphrases=int((paraphrased & ~same & ~mirrored).sum()),
            negations=int((negated & ~paraphrased).sum()),
        )

    return count


def _profile(columns: Columns, pairs: Pairs) -> Profile:
    premises, hypotheses = (
        round(len(" ".join(columns.texts(side)).split()) / len(pairs), 1) for side in (pairs.premises, pairs.hypotheses)
    )
    depths = {str(depth): count for depth, count in sorted(Counter(columns.depths(pairs)).items())}
    return Profile(premise_words=premises, hypothesis_words=hypotheses, depths=depths)


def _positions(wanted: Keys, keys: Keys) -> Ints:
    """Where each of the wanted keys stands among the keys."""
    order = np.argsort(keys)
    return order[np.searchsorted(keys[order], wanted)]


def _percent(hits: Bools) -> float:
    return round(100 * float(hits.mean()), 1)
