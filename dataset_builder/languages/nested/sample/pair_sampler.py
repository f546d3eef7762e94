"""Draws labelled pairs. Two random sentences are hardly ever related, so most begin as a sentence and its copy."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import product
from typing import NamedTuple, TypeVar

from dataset_builder.languages.nested.pairs import NestedPair
from dataset_builder.languages.nested.sample.editing import edited, one_word_changed
from dataset_builder.languages.nested.sample.growing import Grower, Style
from dataset_builder.languages.nested.sample.screening import ScreenedPair, screens_for
from dataset_builder.languages.nested.syntax.constructions import CENTRE_EMBEDDING, survey
from dataset_builder.languages.nested.syntax.paraphrase import negation, paraphrased
from dataset_builder.languages.nested.syntax.reading import MAX_PHRASES
from dataset_builder.languages.nested.syntax.sentences import Statement
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.logic.relations import HYPOTHESIS_ONLY, PREMISE_ONLY, Relation
from dataset_builder.support.errors import TooFewPairsError
from dataset_builder.support.seeded_random import SeededRandom

T = TypeVar("T")

MAX_DEPTH = 8
_MAX_EDITS = 3
_TRIES_FOR_AN_EDIT = 6
_TRIES_FOR_A_TWIN = 8
_PATIENCE = 20_000
_PAIRS_KEPT = 8
SAME_MEANING = (Relation.EQUIVALENCE, Relation.NEGATION)


class LabelledPair(NamedTuple):
    premise: Statement
    hypothesis: Statement
    label: Relation


PairFilter = Callable[[LabelledPair], bool]


def always(row: LabelledPair) -> bool:
    return True


@cache
def _negations(start: Relation, goal: Relation) -> list[tuple[bool, ...]]:
    """Which of the premise and the hypothesis to negate, to turn the relation `start` into `goal`."""
    return [both for both in product((False, True), repeat=2) if start.negating(*both) is goal]


class Sampler:
    """Makes single tries at pairs. Each method returns None if its try fails, and `until_found` repeats it."""

    def __init__(self, lexicon: Lexicon, rng: SeededRandom, style: Style | None = None) -> None:
        self.lexicon, self._rng, self._style = lexicon, rng, style or Style()
        self._pair = lru_cache(_PAIRS_KEPT)(partial(NestedPair, axioms=lexicon.complete_axioms))
        self._grower = Grower(lexicon, self._style, rng)

    def start_screening(self) -> None:
        """Makes each pair quicker to label from now on. It changes no row, but takes half a second for each lexicon."""
        self._pair = lru_cache(_PAIRS_KEPT)(partial(ScreenedPair, screens=screens_for(self.lexicon)))

    def until_found(self, attempt: Callable[[], T | None]) -> T:
        """Repeats an attempt until it succeeds, with a new choice of words each time."""
        for _ in range(_PATIENCE):
            self._grower = Grower(self.lexicon, self._style, self._rng)
            if (found := attempt()) is not None:
                return found
        raise TooFewPairsError(
            f"The lexicon gives too few nested pairs of some kind: {_PATIENCE:,} tries in a row found none. "
            "Add words to it, or relations other than = and ^."
        )

    def related(self, depth: int, label: Relation, wanted: PairFilter = always) -> LabelledPair | None:
        """A pair with this label. It starts from a sentence and its copy, and makes a few edits that keep an
        entailment.

        Negating either side then gives any other label, and last each side is paraphrased. `wanted` is first asked
        about the sentence beside itself, to give up early on one that cannot do.
        """
        sides = [self._grower.statement(depth)] * 2
        same_meaning = label in SAME_MEANING
        if not (self._fits(sides, depth) and wanted(LabelledPair(sides[0], sides[1], label))):
            return None
        for _ in range(1 if same_meaning else 1 + self._rng.below(_MAX_EDITS)):
            sides = self._after_an_edit(sides, depth, same_meaning)
        if not same_meaning and sides[0] is sides[1]:
            return None
        found = self._pair(*sides).relation()
        if found is not (Relation.EQUIVALENCE if same_meaning else Relation.FORWARD_ENTAILMENT):
            return None
        if self._rng.chance():
            sides, found = sides[::-1], found.converse
        negated = self._rng.choice(_negations(found, label))
        premise, hypothesis = (
            paraphrased(negation(side) if negate else side, self._rng)
            for side, negate in zip(sides, negated, strict=True)
        )
        row = LabelledPair(premise, hypothesis, label)
        return row if premise != hypothesis and wanted(row) else None

    def unaligned(self, depth: int) -> LabelledPair | None:
        """Two sentences that are drawn independently. The deeper one has this depth."""
        depths = self._rng.shuffled([depth, self._rng.below(depth + 1)])
        sides = [paraphrased(self._grower.statement(its_depth), self._rng) for its_depth in depths]
        return self._labelled(sides, depth)

    def loosely_edited(self, depth: int) -> LabelledPair | None:
        """A sentence beside a copy with several edits, whatever they do to the relation."""
        sides = [self._grower.statement(depth)] * 2
        for _ in range(2 + self._rng.below(4)):
            side = self._rng.below(2)
            sides[side] = edited(sides[side], self._grower, depth)
        return self._labelled([paraphrased(side, self._rng) for side in sides], depth)

    def twin(self, row: LabelledPair, level: int | None, wanted: PairFilter = always) -> LabelledPair | None:
        """The row with one word changed, at this level of nesting or anywhere, so that its label is another."""
        for _ in range(_TRIES_FOR_A_TWIN):
            sides, side = [row.premise, row.hypothesis], self._rng.below(2)
            changed = one_word_changed(sides[side], self._grower, level)
            if not changed:
                continue
            sides[side] = changed
            pair = self._pair(*sides)
            breaks_the_relation = any(map(pair.has_model, row.label.impossible_cases))
            label = pair.relation() if breaks_the_relation else None
            if label is not None and sides[0] != sides[1]:
                twin = LabelledPair(sides[0], sides[1], label)
                if wanted(twin):
                    return twin
        return None

    def _after_an_edit(self, sides: list[Statement], depth: int, same_meaning: bool) -> list[Statement]:
        """Edits one sentence so that the first still entails the second. Returns them unchanged if a few tries fail."""
        cases = (PREMISE_ONLY, HYPOTHESIS_ONLY) if same_meaning else (PREMISE_ONLY,)
        for _ in range(2 if same_meaning else _TRIES_FOR_AN_EDIT):
            new, side = list(sides), self._rng.below(2)
            new[side] = edited(sides[side], self._grower, depth)
            if new[side] != sides[side] and self._fits(new, depth):
                pair = self._pair(*new)
                if not any(map(pair.has_model, cases)):
                    return new
                # After a first edit the two may as well change places.
                if sides[0] is sides[1] and not same_meaning and not pair.has_model(HYPOTHESIS_ONLY):
                    return new[::-1]
        return sides

    def _labelled(self, sides: list[Statement], depth: int) -> LabelledPair | None:
        label = self._pair(*sides).relation() if sides[0] != sides[1] and self._fits(sides, depth) else None
        return None if label is None else LabelledPair(sides[0], sides[1], label)

    def _fits(self, sides: list[Statement], depth: int) -> bool:
        """Whether the pair has exactly this depth, is within the limit, and has nothing that the style forbids."""
        first, second = survey(sides[0]), survey(sides[1])
        return (
            max(first.depth, second.depth) == depth
            and first.phrases + second.phrases <= MAX_PHRASES
            and (self._style.centre_embedding or CENTRE_EMBEDDING not in first.kinds | second.kinds)
            and self._style.main_clause_verb not in first.relative_verbs | second.relative_verbs
        )
