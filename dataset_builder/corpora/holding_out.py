"""A user's own config, whose split `test_held_out` alone has the pairs that meet a condition."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from statistics import mean
from typing import NamedTuple

from dataset_builder.corpora.catalogue import all_configs
from dataset_builder.corpora.fresh_rows import (
    REPORT_EVERY,
    DrawnPair,
    as_column,
    as_split,
    checked_depths,
    distinct_groups,
)
from dataset_builder.corpora.matching import Controls, Shape
from dataset_builder.languages.configs import Config, Corpus, Depths, Request, Role, checked_size
from dataset_builder.languages.language import Language
from dataset_builder.languages.parser import parser_for
from dataset_builder.languages.sentence import Sentence
from dataset_builder.support.errors import InputError
from dataset_builder.support.seeded_random import derive_key

Condition = Callable[[Sentence, Sentence], object]

HELD_OUT, MATCHED = "test_held_out", "test_matched"
_PROBE = 5_000
"""After so many draws, a condition that no pair has met, or that nearly all have, is refused."""
_LEAST_SHARE_LEFT = 0.03
_FULL_SIZE = 30_000
_TRIES_FOR_A_CONTROL = 8
_FEWEST_TRIES = 1_000
_LEAST_SHARE_MATCHED = 0.9
_LENGTH_TOLERANCE = 0.05
_PLAN: dict[str, tuple[Role, int]] = {
    "test": ("test", 7_500),
    "validation": ("validation", 2_500),
    "train": ("train", _FULL_SIZE),
    HELD_OUT: ("test", 7_500),
}
"""Each split's role, and its size beside a training split of `_FULL_SIZE` rows or more."""


@dataclass(frozen=True)
class HeldOutConfig(Config):
    language: str
    when: Condition
    twins: bool = False
    depths: Depths = None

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
        drawing = _SplitFiller(self, language, request)
        if self.twins:
            twins = drawing.groups(twins=True)
            drawing.fill(["test", HELD_OUT], twins)
            drawing.match(twins)
        drawing.fill(["validation", "train"] if self.twins else list(_PLAN), drawing.groups(twins=False))
        corpus = {}
        for name in ("train", "validation", "test", HELD_OUT, MATCHED):
            if groups := drawing.chosen[name]:
                rows = [row for group in groups for row in group.rows]
                role, _ = _PLAN["test" if name == MATCHED else name]
                split = as_split(language, rows, role, request.seed, twins=len(rows) > len(groups))
                corpus[name] = replace(split, matched_to=HELD_OUT if name == MATCHED else None)
        return corpus


class _Group(NamedTuple):
    """A single row, or twins."""

    rows: list[DrawnPair]
    kind: str
    """`met` if each row meets the condition, `unmet` if none does either way round, and otherwise `partly`."""
    shape: Shape


class _SplitFiller:
    """Deals drawn pairs out to the splits, so that no two splits share a meaning."""

    def __init__(self, config: HeldOutConfig, language: Language, request: Request) -> None:
        self._config, self._language, self._request = config, language, request
        size = checked_size(request.size)
        self._room = {name: max(full * min(size, _FULL_SIZE) // _FULL_SIZE, 2) for name, (_, full) in _PLAN.items()}
        self._room["train"] = size
        """How many groups each split takes."""
        if config.twins:
            self._room["test"] //= 2
            self._room[HELD_OUT] //= 2
        self.chosen: dict[str, list[_Group]] = {name: [] for name in (*_PLAN, MATCHED)}
        self._owners: dict[object, str] = {}
        """The split that has each meaning."""

    def groups(self, twins: bool) -> Iterator[_Group]:
        config, language = self._config, self._language
        key = derive_key(self._request.seed, "hold out twins" if twins else "hold out")
        depths = checked_depths(language, config.depths)
        return map(self._judged, distinct_groups(language, key, depths, twins, language.negation_is_a_leak))

    def fill(self, names: list[str], groups: Iterator[_Group]) -> None:
        """Gives each group to the first of these splits that it suits and that has room."""
        ordinary, counts = [name for name in names if name != HELD_OUT], Counter[str]()
        suited = {"met": [HELD_OUT] if HELD_OUT in names else [], "partly": [], "unmet": ordinary}
        total = sum(self._room[name] for name in names)
        # A rare condition may leave its split short. The search for more goes on for a few times the other rows.
        patience = max(2 * sum(self._room.values()), _PROBE)
        for seen, group in enumerate(groups, 1):
            counts[group.kind] += 1
            for name in filter(self._has_room, suited[group.kind]):
                if self._take(name, group):
                    break
            if seen == _PROBE:
                _require_both_kinds(counts, HELD_OUT in names)
            if seen % REPORT_EVERY == 0:
                done = sum(len(self.chosen[name]) for name in names)
                self._request.progress(f"{self._config.name}: drawing {', '.join(names)}", done, total)
            short = list(filter(self._has_room, names))
            if not short or (short == [HELD_OUT] and seen >= patience):
                break
        _require_both_kinds(counts, HELD_OUT in names)
        if not self.chosen[HELD_OUT] or any(map(self._has_room, ordinary)):
            got = ", ".join(f"{sum(len(taken.rows) for taken in self.chosen[name]):,} for {name}" for name in _PLAN)
            raise InputError(f"The language ran out of pairs, with {got}. {_counted(counts)} Lower the size.")

    def match(self, groups: Iterator[_Group]) -> None:
        """Fills `test_matched` with twins that are like the held-out ones but do not meet the condition, or warns."""
        targets = [group.shape for group in self.chosen[HELD_OUT]]
        controls = Controls[_Group](targets)
        for seen, group in enumerate(groups, 1):
            if group.kind == "unmet" and self._is_free(MATCHED, group):
                controls.consider(group.shape, group)
            if seen % REPORT_EVERY == 0:
                self._request.progress(f"{self._config.name}: drawing {MATCHED}", seen, None)
            if not controls.inexact or seen >= _patience(len(targets), controls.lacking.total()):
                break
        found = list(controls.chosen())
        if len(found) < _LEAST_SHARE_MATCHED * len(targets):
            return warnings.warn(
                f"There is no {MATCHED}: only {len(found):,} of {len(targets):,} held-out twins have a control of the "
                "same depth and labels that does not meet the condition.",
                stacklevel=6,
            )
        for group in found:
            self._take(MATCHED, group)
        ratio = mean(group.shape.words for group in found) / mean(target.words for target in targets)
        if abs(ratio - 1) > _LENGTH_TOLERANCE:
            warnings.warn(
                f"The pairs of {MATCHED} have {ratio:.0%} of the words of those of {HELD_OUT}. Too few pairs of the "
                "right length do not meet the condition, so a difference in scores may be one of length.",
                stacklevel=6,
            )

    def _has_room(self, name: str) -> bool:
        return len(self.chosen[name]) < self._room[name]

    def _is_free(self, name: str, group: _Group) -> bool:
        return all(self._owners.get(row.meaning, name) == name for row in group.rows)

    def _take(self, name: str, group: _Group) -> bool:
        """Gives the group to the split unless another split has one of its meanings, and says whether it did."""
        if is_free := self._is_free(name, group):
            self._owners.update((row.meaning, name) for row in group.rows)
            self.chosen[name].append(group)
        return is_free

    def _judged(self, rows: list[DrawnPair]) -> _Group:
        # A nested pair may have a first-order sentence, and the condition must see it as `parse` would give it.
        language, when = self._language, self._config.when
        texts = language.columns.texts(as_column([side for row in rows for side in (row.premise, row.hypothesis)]))
        sentences = list(map(parser_for(language.lexicon).parse, texts))
        pairs = list(zip(sentences[::2], sentences[1::2], strict=True))
        meets = [when(premise, hypothesis) for premise, hypothesis in pairs]
        if all(meets):
            kind = "met"
        elif any(meets) or any(when(hypothesis, premise) for premise, hypothesis in pairs):
            kind = "partly"
        else:
            kind = "unmet"
        stratum = max(sentence.depth for sentence in sentences), *sorted(row.label for row in rows)
        return _Group(rows, kind, Shape(stratum, len(" ".join(texts).split())))


def _patience(targets: int, lacking: int) -> int:
    """How many draws the search for controls may take, while so many of its targets have none."""
    if lacking == targets:
        return _FEWEST_TRIES
    tries = max(_TRIES_FOR_A_CONTROL * targets, _FEWEST_TRIES)
    # Rare labels are worth a longer search, but only if nearly all the others have turned up.
    return 4 * tries if 0 < lacking / targets < 1 - _LEAST_SHARE_MATCHED else tries


def _require_both_kinds(counts: Counter[str], for_testing: bool) -> None:
    if for_testing and not counts["met"]:
        raise InputError(f"No pair meets the condition, so there is nothing to test on. {_counted(counts)}")
    if counts["unmet"] < _LEAST_SHARE_LEFT * counts.total():
        raise InputError(f"Nearly every pair is held out, so there is too little to train on. {_counted(counts)}")


def _counted(counts: Counter[str]) -> str:
    return (
        f"Of {counts.total():,} pairs drawn, {counts['met']:,} met the condition, {counts['partly']:,} more met it "
        f"when swapped or in one twin only, and {counts['unmet']:,} did not."
    )
