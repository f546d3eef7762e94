"""Rows outside the table of configs: a plain sample of a language, and a user's own hold-out."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from dataset_builder.corpora.table import all_configs
from dataset_builder.dice import derive_key
from dataset_builder.errors import InputError
from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import MAX_SIZE, Config, Corpus, Request, Role, Split
from dataset_builder.languages.language import Language
from dataset_builder.languages.parser import parser_for
from dataset_builder.languages.sentence import Sentence
from dataset_builder.shuffling import shuffled

Condition = Callable[[Sentence, Sentence], object]

HELD_OUT = "test_held_out"
_PROBE, _LEAST_SHARE_LEFT, _REPEATS_IN_A_ROW, _REPORT_EVERY = 5_000, 0.03, 20_000, 200
_FULL_SIZE = 30_000
_PLAN: dict[str, tuple[Role, int]] = {
    "test": ("test", 7_500),
    "validation": ("validation", 2_500),
    "train": ("train", _FULL_SIZE),
    HELD_OUT: ("test", 7_500),
}


class _Row(NamedTuple):
    """The sentences are entries of the language's columns."""

    premise: Any
    hypothesis: Any
    label: int
    meaning: object
    """The same for its mirror and their paraphrases."""


def sample(language: Language, request: Request, depth: int | None) -> Split:
    size = _checked_size(request.size)
    if depth is not None and (depth < 0 or (depth and not language.is_recursive)):
        raise InputError(f"The {language.name} language has no sentences of depth {depth}.")
    rows = []
    for row in islice(_distinct_rows(language, derive_key(request.seed, "generate", depth or 0), depth), size):
        rows.append(row)
        if len(rows) % _REPORT_EVERY == 0:
            request.progress("Generating", len(rows), size)
    if len(rows) < size:
        raise InputError(f"The {language.name} language gave only {len(rows):,} different pairs, not {size:,}.")
    return _split(language, rows, "train", request.seed)


@dataclass(frozen=True)
class HeldOutConfig(Config):
    language: str
    when: Condition

    built_in = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,99}", self.name):
            raise InputError(
                f"A config's name has up to 100 letters, digits, '-', '_' and '.', unlike {self.name!r:.60}."
            )
        if self.name in all_configs():
            raise InputError(f"{self.name} is one of the built-in configs. Choose another name.")

    @property
    def languages(self) -> tuple[str, ...]:  # type: ignore[override]
        return (self.language,)

    def draw(self, language: Language, request: Request) -> Corpus:
        size = _checked_size(request.size)
        room = {name: max(full * min(size, _FULL_SIZE) // _FULL_SIZE, 2) for name, (_, full) in _PLAN.items()}
        room["train"] = size
        chosen: dict[str, list[_Row]] = {name: [] for name in room}
        owners: dict[object, str] = {}
        counts: Counter[str] = Counter()
        ordinary = [name for name in room if name != HELD_OUT]
        # A rare condition may leave its split short. The search for more goes on for a few times the other rows.
        patience = max(2 * sum(room.values()), _PROBE)
        for seen, row in enumerate(_distinct_rows(language, derive_key(request.seed, "hold out"), None), 1):
            counts[kind := self._kind(language, row)] += 1
            for name in {"met": [HELD_OUT], "mirror": [], "unmet": ordinary}[kind]:
                if len(chosen[name]) < room[name] and owners.setdefault(row.meaning, name) == name:
                    chosen[name].append(row)
                    break
            if seen == _PROBE:
                _require_both_kinds(counts)
            if seen % _REPORT_EVERY == 0:
                request.progress(f"{self.name}: drawing", sum(map(len, chosen.values())), sum(room.values()))
            short = [name for name in room if len(chosen[name]) < room[name]]
            if not short or (short == [HELD_OUT] and seen >= patience):
                break
        _require_both_kinds(counts)
        if not chosen[HELD_OUT] or any(len(chosen[name]) < room[name] for name in ordinary):
            got = ", ".join(f"{len(rows):,} for {name}" for name, rows in chosen.items())
            raise InputError(f"The language ran out of pairs, with {got}. {_counted(counts)} Lower the size.")
        order = ("train", "validation", "test", HELD_OUT)
        return {name: _split(language, chosen[name], _PLAN[name][0], request.seed) for name in order}

    def _kind(self, language: Language, row: _Row) -> str:
        # A nested pair may have a first-order sentence, and the condition must see it as `parse` would give it.
        sentences = language.columns.sentences(_column([row.premise, row.hypothesis]))
        premise, hypothesis = (parser_for(language.lexicon).parse(str(sentence)) for sentence in sentences)
        return "met" if self.when(premise, hypothesis) else "mirror" if self.when(hypothesis, premise) else "unmet"


def _require_both_kinds(counts: Counter[str]) -> None:
    if not counts["met"]:
        raise InputError(f"No pair meets the condition, so there is nothing to test on. {_counted(counts)}")
    if counts["unmet"] < _LEAST_SHARE_LEFT * counts.total():
        raise InputError(f"Nearly every pair is held out, so there is too little to train on. {_counted(counts)}")


def _counted(counts: Counter[str]) -> str:
    return (
        f"Of {counts.total():,} pairs drawn, {counts['met']:,} met the condition, {counts['mirror']:,} more met it "
        f"when swapped, and {counts['unmet']:,} did not."
    )


def _checked_size(size: int | None) -> int:
    if size is None or not 1 <= size <= MAX_SIZE:
        raise InputError(f"The size must be from 1 to {MAX_SIZE:,}, not {size}.")
    return size


def _distinct_rows(language: Language, key: int, depth: int | None) -> Iterator[_Row]:
    columns, seen, repeats = language.columns, set(), 0
    for pairs in language.fresh_pairs(key, depth):
        identities, meanings = columns.pair_identities(pairs).tolist(), columns.pair_keys(pairs).tolist()
        for row, identity, meaning in zip(pairs, identities, meanings, strict=True):
            repeats = repeats + 1 if identity in seen else 0
            if repeats == _REPEATS_IN_A_ROW:
                return
            if not repeats:
                seen.add(identity)
                yield _Row(*row, meaning)


def _column(entries: list[Any]) -> Any:
    return np.fromiter(entries, np.int64 if isinstance(entries[0], int) else object, len(entries))


def _split(language: Language, rows: list[_Row], role: Role, seed: int) -> Split:
    premises, hypotheses, labels, _ = map(list, zip(*shuffled(rows, derive_key(seed, "order")), strict=True))
    return Split(language, Pairs(_column(premises), _column(hypotheses), _column(labels)), role)
