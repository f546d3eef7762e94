"""The config `fol-nested`: one training set, and a test split for each question."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Config, Corpus, Depths, HeldOut, Request, Role, Split, checked_size
from dataset_builder.languages.language import Language
from dataset_builder.languages.nested.entries import SentenceEntry, entry_of
from dataset_builder.languages.nested.language import Nested
from dataset_builder.languages.nested.sample import row_samplers
from dataset_builder.languages.nested.sample.growing import Style
from dataset_builder.languages.nested.sample.pair_sampler import MAX_DEPTH, LabelledPair, Sampler
from dataset_builder.languages.nested.syntax.constructions import CENTRE_EMBEDDING
from dataset_builder.languages.nested.syntax.sentences import NAME, NestedSentence
from dataset_builder.lexicon.axioms import VERBS
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.support.errors import InputError, LeakError, TooFewPairsError
from dataset_builder.support.seeded_random import SeededRandom

DEFAULT_SIZE = 100_000
_FEWEST_ROWS = 20
_GROUPS_PER_JOB = 10
"""A *group* is two twins or a single row. A *job* is the groups that a worker draws from one seed."""
_MAX_FRUITLESS_JOBS = 200
_GROUPS_BEFORE_SCREENING = 300
_TEST_DEPTHS = range(3, 7)

EntryRow = tuple[SentenceEntry, SentenceEntry, int]


class SplitPlan(NamedTuple):
    """How one split is drawn."""

    rows: int
    """Its size, if the training split has the default size or more."""
    role: Role
    draw: Callable[[Sampler, int], Sequence[LabelledPair]]
    """Draws the group that has this number."""
    centre_embedding: bool = False
    held_out_verb: bool = False


PLANS = {
    "train": SplitPlan(DEFAULT_SIZE, "train", row_samplers.for_training),
    "validation": SplitPlan(4_000, "validation", row_samplers.for_training),
    "test": SplitPlan(4_000, "test", partial(row_samplers.twins, depths=(1, 2))),
    **{
        f"test_depth{depth}": SplitPlan(1_000, "test", partial(row_samplers.twins, depths=(depth,)))
        for depth in _TEST_DEPTHS
    },
    "test_centre": SplitPlan(1_000, "test", row_samplers.centre_embedded, centre_embedding=True),
    "test_position": SplitPlan(1_000, "test", row_samplers.with_held_out_verb, held_out_verb=True),
    "test_beyond": SplitPlan(1_000, "test", row_samplers.beyond_natural_logic),
    "test_unaligned": SplitPlan(1_000, "test", row_samplers.unaligned),
}


@dataclass(frozen=True)
class NestedConfig(Config):
    languages = (NAME,)
    is_slow = True

    def obstacle(self, lexicon: Lexicon) -> str | None:
        enough = len(lexicon[VERBS].words) > 1
        return None if enough else "it keeps one verb out of relative clauses, so the lexicon needs two verbs"

    def held_out(self, language: Language, pairs: Pairs, seed: int) -> Iterator[HeldOut]:
        verb = row_samplers.held_out_verb(language.lexicon)
        surveys = [(premise.survey, hypothesis.survey) for premise, hypothesis, _ in pairs]
        has_centre = [CENTRE_EMBEDDING in first.kinds | second.kinds for first, second in surveys]
        yield HeldOut("test_centre", CENTRE_EMBEDDING, np.array(has_centre, bool))
        has_verb = [verb in first.relative_verbs | second.relative_verbs for first, second in surveys]
        yield HeldOut("test_position", f"'{verb}' in a relative clause", np.array(has_verb, bool))
        depths = np.array(language.columns.depths(pairs))
        for depth in _TEST_DEPTHS:  # A deeper pair has clauses of the deepest tested depth in it.
            yield HeldOut(f"test_depth{depth}", "held-out depth", np.minimum(depths, _TEST_DEPTHS[-1]) == depth)

    def draw(self, language: Language, request: Request) -> Corpus:
        # Training comes last, so that its size changes no other row.
        taken: set[str] = set()
        order = sorted(PLANS, key=lambda name: name == "train")
        splits = {name: self._split(name, language, request, taken) for name in order}
        corpus = {name: splits[name] for name in PLANS}
        check_constructions(corpus, row_samplers.held_out_verb(language.lexicon))
        return corpus

    def _split(self, name: str, language: Language, request: Request, taken: set[str]) -> Split:
        plan, size = PLANS[name], checked_size(request.size, DEFAULT_SIZE)
        scaled = max(plan.rows * min(size, DEFAULT_SIZE) // DEFAULT_SIZE // 2 * 2, _FEWEST_ROWS)
        wanted = size if plan.role == "train" else scaled
        rows: list[EntryRow] = []
        for group in _fresh_groups(name, wanted, language, request, taken):
            rows += group
            request.progress(f"{self.name}: drawing {name}", min(len(rows), wanted), wanted)
        pairs = _as_pairs(rows[:wanted])
        order = np.array(SeededRandom(request.seed, self.name, name, "order").shuffled(range(wanted)))
        twins = pairs[order ^ 1] if plan.role == "test" else None  # Rows 2i and 2i + 1 were drawn together.
        return Split(language, pairs[order], plan.role, twins)


CONFIGS = (
    NestedConfig("fol-nested", "Relative clauses, and, or: train on depths 0 to 2, test on twins up to depth 6"),
)


def _fresh_groups(
    name: str, rows_left: int, language: Language, request: Request, taken: set[str]
) -> Iterator[list[EntryRow]]:
    """Yields groups until there are enough rows. It skips any that shares a pair with an earlier split.

    `taken` has the keys of those splits' pairs, and gains this one's. Only training may repeat a meaning, in other
    words.
    """
    seen_texts: set[tuple[str, str]] = set()
    done = fruitless = 0
    while rows_left > 0:
        # A job gives up to this many rows. Asking for no more than may be needed wastes no worker's time.
        jobs = range(done, done + math.ceil(rows_left / (2 * _GROUPS_PER_JOB)))
        done = jobs.stop
        work = partial(draw_job, name, language.lexicon, request.seed)
        for drawn in request.workers.map(work, jobs, at_once=min(1 + len(jobs) // 100, 10)):
            fruitless += 1
            keys = iter(language.columns.pair_keys(_as_pairs([*chain(*drawn)]), language.negation_is_a_leak))
            for group in drawn:
                meanings = set(islice(keys, len(group)))
                texts = {(premise.text, hypothesis.text) for premise, hypothesis, _ in group}
                if rows_left > 0 and taken.isdisjoint(meanings) and seen_texts.isdisjoint(texts):
                    fruitless = 0
                    rows_left -= len(group)
                    seen_texts |= texts
                    if PLANS[name].role != "train":
                        taken |= meanings
                    yield group
            if fruitless == _MAX_FRUITLESS_JOBS:
                raise TooFewPairsError(
                    f"The lexicon has too few different pairs for {name}. Add words, or lower --size."
                )


def draw_job(name: str, lexicon: Lexicon, seed: int, number: int) -> list[list[EntryRow]]:
    """Draws one batch of groups. It depends on its arguments alone, so any worker may do it."""
    plan, language = PLANS[name], Nested.over(lexicon)
    style = Style(plan.centre_embedding, None if plan.held_out_verb else row_samplers.held_out_verb(lexicon))
    sampler = Sampler(lexicon, SeededRandom(seed, NAME, name, number), style)
    sampler.start_screening()
    written = cache(lambda statement: entry_of(language, NestedSentence(statement)))  # Twins share a sentence.
    return [
        [
            (written(premise), written(hypothesis), label.value)
            for premise, hypothesis, label in plan.draw(sampler, number * _GROUPS_PER_JOB + offset)
        ]
        for offset in range(_GROUPS_PER_JOB)
    ]


def fresh_pairs(language: Language, key: int, depths: Depths) -> Iterator[Pairs]:
    """Pairs like those of the training split, but with no construction held out."""
    draw = partial(row_samplers.for_training, depths=_checked(depths)) if depths else row_samplers.for_training
    return _endless(language, key, draw)


def fresh_twins(language: Language, key: int, depths: Depths) -> Iterator[Pairs]:
    return _endless(language, key, partial(row_samplers.twins, depths=_checked(depths or (0, 1, 2))))


def _checked(depths: Sequence[int]) -> Sequence[int]:
    if max(depths) > MAX_DEPTH:
        raise InputError(f"Pairs are drawn up to depth {MAX_DEPTH}, not {max(depths)}.")
    return depths


def _endless(language: Language, key: int, draw: Callable[[Sampler, int], Sequence[LabelledPair]]) -> Iterator[Pairs]:
    sampler = Sampler(language.lexicon, SeededRandom(key))
    for start in count(0, _GROUPS_PER_JOB):
        if start == _GROUPS_BEFORE_SCREENING:
            sampler.start_screening()
        rows = (row for number in range(start, start + _GROUPS_PER_JOB) for row in draw(sampler, number))
        yield language.columns.pairs(
            (NestedSentence(premise), NestedSentence(hypothesis), label.value) for premise, hypothesis, label in rows
        )


def _as_pairs(rows: Sequence[EntryRow]) -> Pairs:
    premises, hypotheses, labels = zip(*rows, strict=True)
    return Pairs(np.fromiter(premises, object), np.fromiter(hypotheses, object), np.array(labels, np.int64))


def check_constructions(corpus: Corpus, verb: str) -> None:
    """Raises `LeakError` unless just the rows of test_centre and test_position have their splits' constructions."""
    for name, split in corpus.items():
        for premise, hypothesis, _ in split.pairs:
            first, second = premise.survey, hypothesis.survey
            has_centre = CENTRE_EMBEDDING in first.kinds or CENTRE_EMBEDDING in second.kinds
            has_verb = verb in first.relative_verbs or verb in second.relative_verbs
            if (has_centre, has_verb) != (PLANS[name].centre_embedding, PLANS[name].held_out_verb):
                raise LeakError(f"{name} has a pair with the wrong constructions: {premise.text} / {hypothesis.text}")
