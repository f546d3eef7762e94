"""A user's own config, whose split `test_held_out` alone has the pairs that meet a condition."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from dataset_builder.corpora.catalogue import all_configs
from dataset_builder.corpora.fresh_rows import REPORT_EVERY, Row, as_column, as_split, checked_size, distinct_rows
from dataset_builder.errors import InputError
from dataset_builder.languages.configs import Config, Corpus, Request, Role
from dataset_builder.languages.language import Language
from dataset_builder.languages.parser import parser_for
from dataset_builder.languages.sentence import Sentence
from dataset_builder.seeded_random import derive_key

Condition = Callable[[Sentence, Sentence], object]

HELD_OUT = "test_held_out"
_PROBE, _LEAST_SHARE_LEFT = 5_000, 0.03
_FULL_SIZE = 30_000
_PLAN: dict[str, tuple[Role, int]] = {
    "test": ("test", 7_500),
    "validation": ("validation", 2_500),
    "train": ("train", _FULL_SIZE),
    HELD_OUT: ("test", 7_500),
}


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
        size = checked_size(request.size)
        room = {name: max(full * min(size, _FULL_SIZE) // _FULL_SIZE, 2) for name, (_, full) in _PLAN.items()}
        room["train"] = size
        chosen: dict[str, list[Row]] = {name: [] for name in room}
        owners: dict[object, str] = {}
        counts: Counter[str] = Counter()
        ordinary = [name for name in room if name != HELD_OUT]
        # A rare condition may leave its split short. The search for more goes on for a few times the other rows.
        patience = max(2 * sum(room.values()), _PROBE)
        for seen, row in enumerate(distinct_rows(language, derive_key(request.seed, "hold out"), None), 1):
            counts[kind := self._kind(language, row)] += 1
            for name in {"met": [HELD_OUT], "mirror": [], "unmet": ordinary}[kind]:
                if len(chosen[name]) < room[name] and owners.setdefault(row.meaning, name) == name:
                    chosen[name].append(row)
                    break
            if seen == _PROBE:
                _require_both_kinds(counts)
            if seen % REPORT_EVERY == 0:
                request.progress(f"{self.name}: drawing", sum(map(len, chosen.values())), sum(room.values()))
            short = [name for name in room if len(chosen[name]) < room[name]]
            if not short or (short == [HELD_OUT] and seen >= patience):
                break
        _require_both_kinds(counts)
        if not chosen[HELD_OUT] or any(len(chosen[name]) < room[name] for name in ordinary):
            got = ", ".join(f"{len(rows):,} for {name}" for name, rows in chosen.items())
            raise InputError(f"The language ran out of pairs, with {got}. {_counted(counts)} Lower the size.")
        order = ("train", "validation", "test", HELD_OUT)
        return {name: as_split(language, chosen[name], _PLAN[name][0], request.seed) for name in order}

    def _kind(self, language: Language, row: Row) -> str:
        # A nested pair may have a first-order sentence, and the condition must see it as `parse` would give it.
        sentences = language.columns.sentences(as_column([row.premise, row.hypothesis]))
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
