"""Draws the twins of levels 0 and above, at the edge of satisfiability.

The valid twin has a last sentence that leaves no model of any size. The invalid one has that sentence with one sign
changed, which leaves a model. This follows the SR pairs of Selsam and others (2019).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from dataset_builder.engine.general.bounded import BoundedInstantiation
from dataset_builder.english.reading.sentences import MAX_PREMISES
from dataset_builder.logic.concepts import Concept, Nothing, Something, conjunction, conjuncts, opposite
from dataset_builder.logic.proofs import Rule
from dataset_builder.logic.translation import sentence_of
from dataset_builder.support.seeded_random import SeededRandom
from dataset_builder.tasks.argument_tasks import StatedArgument, Twins
from dataset_builder.tasks.kind import Place
from dataset_builder.tasks.lazy_answers import nearest_premises, yields_to_repairs
from dataset_builder.tasks.puzzles import Puzzle, puzzles
from dataset_builder.tasks.search import Move, SearchResult, TaskSentence, search
from dataset_builder.tasks.worked import search_if_short

_LIMIT_OVER_NEEDED = 1.25
"""A reply may cite a quarter more premises than our own proof needs."""
_LARGEST_SHARE = 0.8
"""The limit must not let a reply cite more than this part of all the premises."""
_LAST_SENTENCES = 6
"""So many last sentences are tried for one puzzle."""
_FEWEST_NEEDED = (3, 4, 8, 12, 20, 20, 20)
"""The fewest premises that a proof must need, at each level."""
_LAST_GUESSED_LEVEL = 3
"""Up to this level, a draw is dropped if its world can be found by guessing and repairing."""
_FEW_STEPS = 12

TaskClaim = Something | Nothing


def long_twins(place: Place, rng: SeededRandom) -> Twins:
    """The twins of the first puzzle that yields any."""
    lean = rng.choice([1, -1])  # See `_near_misses`.
    return next(filter(None, (_twins_of(puzzle, place.level, lean, rng) for puzzle in puzzles(place, rng))))


def _twins_of(puzzle: Puzzle, level: int, lean: int, rng: SeededRandom) -> Twins | None:
    candidates = _candidates(puzzle, level, lean, rng)
    if not candidates or puzzle.is_easy():
        return None
    denied, premises, others, needed, limit = candidates
    if level <= _LAST_GUESSED_LEVEL and yields_to_repairs([denied, *others], rng):
        return None

    valid, invalid = StatedArgument.of(premises, denied), StatedArgument.of(others, denied)
    proof, counterexample = search_if_short(valid, level), search_if_short(invalid, level)
    if proof and counterexample:
        # The search is told nothing, so it may cite more premises than are needed.
        return Twins(valid, invalid, max(limit, len(proof.cited or ())), proof, counterexample)
    # Neither twin gets its steps, or having steps would tell the verdict.
    citation = SearchResult.of_citation([position + 1 for position in needed])
    return Twins(valid, invalid, limit, citation, SearchResult.of_world(puzzle.first_world()))


class _Candidates(NamedTuple):
    """Two lists of premises that would make twins, if the invalid one's world is hard enough to guess."""

    denied: Something
    """What the conclusion denies."""
    premises: list[TaskClaim]
    """The premises of the valid twin."""
    others: list[TaskClaim]
    """The premises of the invalid twin."""
    needed: list[int]
    """The positions of some premises from which the conclusion follows."""
    limit: int


def _candidates(puzzle: Puzzle, level: int, lean: int, rng: SeededRandom) -> _Candidates | None:
    """Grows the puzzle, and tries a few of the sentences that would leave it no world as the valid twin's last.

    If one will do, the puzzle is left with the claims of the invalid twin.
    """
    instantiation, smallest_limit = _Instantiation(), ceil(_LIMIT_OVER_NEEDED * _FEWEST_NEEDED[level])
    for _ in range(_LAST_SENTENCES):
        # The premises alone must have a world, so the conclusion denies a claim that the conflict needs.
        last = puzzle.grow()
        denied = puzzle.to_blame(last, rng)
        if not denied:
            continue
        (other,) = (claim for claim in puzzle.existential if claim is not denied)
        premises: list[TaskClaim] = rng.shuffled([other, *puzzle.universal, last])
        known = {premise.key for premise in premises}
        near_misses = [near for near in rng.shuffled(_near_misses(last, puzzle, denied, lean)) if near.key not in known]
        if len(premises) > MAX_PREMISES:
            continue
        replacement = next(filter(puzzle.allows, near_misses), None)
        if not replacement:
            continue
        instantiation.add([denied, *premises])
        # Most small draws end here, before any clause has to be made. A lazy choice only grows with the limit.
        if any(map(_conflict_at_once, _lazy_choices(premises, denied, min(smallest_limit, len(premises))))):
            continue
        # The last sentence may have ruled out only the worlds of three individuals.
        if not instantiation.conflict([denied, *premises]):
            continue
        needed = instantiation.needed(premises, denied)
        limit = ceil(_LIMIT_OVER_NEEDED * len(needed))
        if len(needed) < _FEWEST_NEEDED[level] or limit > _LARGEST_SHARE * len(premises):
            continue
        if not any(map(instantiation.conflict, _lazy_choices(premises, denied, limit))):
            puzzle.add(replacement)
            others = [replacement if premise is last else premise for premise in premises]
            return _Candidates(denied, premises, others, needed, limit)
    return None


def _lazy_choices(premises: Sequence[TaskClaim], denied: Something, limit: int) -> Iterator[list[TaskClaim]]:
    """Yields the denied conclusion with each choice of premises that a lazy reply would cite."""
    for choice in nearest_premises(premises, denied, limit):
        yield [denied, *(premises[position] for position in choice)]


def _conflict_at_once(claims: Sequence[TaskClaim]) -> bool:
    """Whether a few steps refute the claims, and name no witness of a phrase.

    Bounded instantiation would then refute them too, but this is much quicker to find out.
    """
    sentences = [TaskSentence(isinstance(claim, Something), tuple(conjuncts(claim.concept))) for claim in claims]
    result = search(sentences, _FEW_STEPS)
    if not result or result.cited is None:
        return False
    return not any(isinstance(move, Move) and move.rule is Rule.NAME and move.uses for move in result.moves)


class _Instantiation:
    """The bounded instantiation of all the arguments that were added. It is made only when it is asked something."""

    def __init__(self) -> None:
        self._bounded = BoundedInstantiation()
        self._waiting: list[Sequence[TaskClaim]] = []
        self._literals: dict[str, int] = {}

    def add(self, claims: Sequence[TaskClaim]) -> None:
        self._waiting.append(claims)

    def conflict(self, claims: Sequence[TaskClaim]) -> bool:
        return self._bounded.conflict(self._literals_of(claims))

    def needed(self, premises: Sequence[TaskClaim], denied: Something) -> list[int]:
        *literals, beside = self._literals_of([*premises, denied])
        return self._bounded.needed(literals, beside)

    def _literals_of(self, claims: Sequence[TaskClaim]) -> list[int]:
        while self._waiting:
            for claim in self._waiting.pop(0):
                if claim.key not in self._literals:
                    self._literals[claim.key] = self._bounded.ground.asserted(sentence_of(claim))
            self._bounded.complete()
        return [self._literals[claim.key] for claim in claims]


def _near_misses(claim: Nothing, puzzle: Puzzle, denied: Something, lean: int) -> list[Nothing]:
    """The claim with one sign changed, in each way that does not give the verdict away.

    Say that most premises forbid being a poet, and that the conclusion's exception is no poet. Then a last premise that
    forbids being *no* poet is likelier to leave no model. If the valid twin always had such a sign, counting signs
    would tell the twins apart. So half of the draws (`lean` is 1) give that sign to the valid twin, and half (`lean` is
    -1) to the invalid one.
    """
    in_premises = Counter(part.key for premise in puzzle.universal for part in conjuncts(premise.concept))
    in_exception = Counter(part.key for part in conjuncts(denied.concept))

    def leans_that_way(part: Concept) -> bool:
        kept, changed = part.key, opposite(part).key
        is_rarer_by = in_premises[changed] - in_premises[kept]
        suits_the_exception_by = in_exception[kept] - in_exception[changed]
        return lean * is_rarer_by >= 0 and lean * suits_the_exception_by >= 0

    parts = conjuncts(claim.concept)
    return [
        Nothing(conjunction(opposite(part) if part is changed else part for part in parts))
        for changed in filter(leans_that_way, parts)
    ]
