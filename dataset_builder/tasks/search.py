"""The search that worked solutions tell. It sees an argument's sentences and nothing else, and it keeps its dead ends.

It is a tableau with backjumping. It assumes that the conclusion is false, names a witness for each "some", and takes
the steps that are forced. A noun or verb that no step has settled counts as false. If a sentence is false of the facts
so far, it supposes what would mend that sentence. At a contradiction it goes back to the last supposition that the
contradiction rests on. If every case closes, the argument is valid. If one stays open, its facts are a counterexample.

From "every baker is a judge" and "no judge is a poet" to "no baker is a poet", it takes these steps:

    A is a baker and a poet.     the witness of the denied conclusion
    A is a judge.                forced by premise 1
    A is not a judge.            forced by premise 2, since A is a poet
    Contradiction.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dataset_builder.logic.concepts import Concept, Phrase, signed
from dataset_builder.logic.proofs import Rule
from dataset_builder.logic.worlds import Fact, World

LETTERS = "ABCDEFGHJKLMNPQRSTUVW"
"""The names of individuals. `I` would be read as a pronoun, and `X` as a variable."""
DENIAL = 0
"""The number of the denied conclusion. The premises count from 1."""


class TaskSentence(NamedTuple):
    """That somebody has all these properties, or that nobody does. Each is a noun or a phrase, or the denial of one."""

    is_existential: bool
    properties: tuple[Concept, ...]


class Literal(NamedTuple):
    """That a noun or a phrase holds of one individual, or a verb of two; or that it does not."""

    predicate: str
    """A verb, or the key of a concept."""
    individuals: tuple[int, ...]
    holds: bool

    @property
    def denied(self) -> "Literal":
        return Literal(self.predicate, self.individuals, not self.holds)


@dataclass(slots=True, eq=False)
class Move:
    """One step of the search."""

    rule: Rule
    literals: Sequence[Literal]
    """What the step says."""
    uses: Sequence["Move"]
    sentence: int | None
    """The number of the sentence that it applies, if any."""
    position: int
    ancestors: int
    """The mask of the positions of this step and of every step that it depends on."""
    names: int | None = None
    """The individual that the step introduces, if it introduces one."""

    def rests_on(self, other: "Move") -> bool:
        return bool(self.ancestors >> other.position & 1)


class Backjump(NamedTuple):
    """A supposition is given up untested, because the contradiction does not rest on it."""

    supposition: Move


class SearchResult(NamedTuple):
    """What a search did, and how it ended: in a citation or in a world."""

    moves: list[Move | Backjump]
    cited: list[int] | None
    """The premises that the last contradiction rests on. None if a case stayed open."""
    facts: list[Fact]
    """The facts of the open case, in the order in which they were found."""
    individuals: int

    @classmethod
    def of_citation(cls, premises: list[int]) -> "SearchResult":
        """A proof that was found some other way, and so has no steps."""
        return cls([], premises, [], 0)

    @classmethod
    def of_world(cls, world: World) -> "SearchResult":
        """A world that was found some other way, and so has no steps."""
        return cls([], None, sorted(world.facts), world.size)

    @property
    def world(self) -> World:
        return World(self.individuals, frozenset(self.facts))

    @property
    def names(self) -> list[str]:
        """The names of the individuals, as an answer spells them."""
        return list(LETTERS[: self.individuals].lower())


_Property = tuple[str, bool]
"""The key of a noun or a phrase, and whether it holds."""


class _TooLong(Exception):
    """The search has used up its steps, or its names."""


def search(sentences: Sequence[TaskSentence], most_steps: int) -> SearchResult | None:
    """Searches for a contradiction or a world. Returns None if that would take more than `most_steps`.

    `sentences` are the denied conclusion and then the premises.
    """
    try:
        return _Tableau(sentences, most_steps).run()
    except _TooLong:
        return None


class _Tableau:
    def __init__(self, sentences: Sequence[TaskSentence], most_steps: int) -> None:
        self._most_steps = most_steps
        self._moves: list[Move | Backjump] = []
        self._known: dict[Literal, Move] = {}
        """The literals of the current case, each with the step that says it."""
        self._namings: list[Move] = []
        """For each individual of the current case, the step that names it."""
        self._to_follow_up: deque[Literal] = deque()

        self._phrases: dict[str, Phrase] = {}
        self._existential: dict[int, list[_Property]] = {}
        self._universal: dict[int, list[_Property]] = {}
        """The properties of each sentence, by its number."""
        self._universal_with: dict[_Property, list[int]] = defaultdict(list)
        """The numbers of the universal sentences that have each property."""
        for number, sentence in enumerate(sentences):
            properties = []
            for negated, concept in map(signed, sentence.properties):
                properties.append((concept.key, not negated))
                if isinstance(concept, Phrase):
                    self._phrases[concept.key] = concept
            if sentence.is_existential:
                self._existential[number] = properties
            else:
                self._universal[number] = properties
                for signed_property in properties:
                    self._universal_with[signed_property].append(number)

    def run(self) -> SearchResult:
        for number, properties in self._existential.items():
            self._name(_said_of(len(self._namings), properties), sentence=number)
        if not self._namings:
            self._name([])
        if contradiction := self._close():
            steps = (move for move in self._moves if isinstance(move, Move) and contradiction.rests_on(move))
            return SearchResult(self._moves, sorted({step.sentence for step in steps if step.sentence}), [], 0)
        facts = [
            (literal.predicate, literal.individuals)
            for literal in self._known
            if literal.holds and literal.predicate not in self._phrases
        ]
        return SearchResult(self._moves, None, facts, len(self._namings))

    def _close(self) -> Move | None:
        """The contradiction that closes the current case. None if the case stays open, and so is a world."""
        while not (contradiction := self._take_forced_steps()):
            guess = self._repair_of_a_false_sentence()
            if not guess:
                unwitnessed = next(self._phrases_without_a_witness(), None)
                if not unwitnessed:
                    return None
                guess = self._old_witness(unwitnessed)
                if not guess:
                    self._name(self._example(unwitnessed, len(self._namings)), uses=[self._known[unwitnessed]])
                    continue

            before = dict(self._known), list(self._namings)
            supposition = self._step(Rule.SUPPOSE, [guess])
            contradiction = self._close()
            if not contradiction:
                return None
            self._known, self._namings = before
            self._to_follow_up.clear()
            if not contradiction.rests_on(supposition):
                self._moves.append(Backjump(supposition))
                break
            self._step(Rule.DISCHARGE, [guess.denied], [supposition, contradiction])
        return contradiction

    def _take_forced_steps(self) -> Move | None:
        """Follows up each new literal in turn, by the sentences in their order. Stops at a contradiction."""
        while self._to_follow_up:
            for sentence, nogood in self._nogoods_with(self._to_follow_up.popleft()):
                not_yet_known = [literal for literal in nogood if literal not in self._known]
                if len(not_yet_known) > 1:
                    continue
                refuted = not_yet_known[0] if not_yet_known else nogood[-1]
                if refuted.denied in self._known:
                    continue
                reasons = [self._known[literal] for literal in nogood if literal != refuted]
                step = self._step(Rule.FOLLOWS, [refuted.denied], reasons, sentence)
                if not not_yet_known:
                    return self._step(Rule.CONTRADICTION, [], [self._known[refuted], step])
        return None

    def _nogoods_with(self, literal: Literal) -> Iterator[tuple[int | None, list[Literal]]]:
        """Yields the *nogoods* that have this literal: the sets of literals that cannot all be true.

        Each comes with the number of the sentence that says so. That is None where it is just what a phrase means: it
        cannot be that A trusts no judge, that B is a judge, and that A trusts B.
        """
        predicate, individuals, holds = literal
        if len(individuals) == 1:
            for number in self._universal_with.get((predicate, holds), ()):
                yield number, _said_of(individuals[0], self._universal[number])
        everyone = range(len(self._namings))
        for key, phrase in self._phrases.items():
            if len(individuals) == 2:
                pairs = [individuals] if (predicate, holds) == (phrase.verb.word, not phrase.verb.negated) else []
            elif (predicate, holds) == (key, False):
                pairs = [(individuals[0], other) for other in everyone]
            elif (predicate, holds) == (phrase.filler.key, True):
                pairs = [(other, individuals[0]) for other in everyone]
            else:
                continue
            for subject, object_ in pairs:
                has_the_phrase = Literal(key, (subject,), True)
                yield None, [has_the_phrase.denied, *self._example(has_the_phrase, object_)]

    def _example(self, has_the_phrase: Literal, witness: int) -> list[Literal]:
        """What makes an individual the witness. For "A trusts some judge" and B, it is that B is a judge and A trusts
        B.
        """
        phrase, (subject,) = self._phrases[has_the_phrase.predicate], has_the_phrase.individuals
        return [
            Literal(phrase.filler.key, (witness,), True),
            Literal(phrase.verb.word, (subject, witness), not phrase.verb.negated),
        ]

    def _repair_of_a_false_sentence(self) -> Literal | None:
        """What to suppose next, or None if no universal sentence is false so far.

        Of the false sentences, it mends the one that has the fewest ways left to be true.
        """
        shortest: list[Literal] = []
        for individual in range(len(self._namings)):
            so_far = {
                (predicate, holds)
                for predicate, holds in self._universal_with
                if self._is_true_so_far(Literal(predicate, (individual,), holds))
            }
            for properties in filter(so_far.issuperset, self._universal.values()):
                unsettled = [literal for literal in _said_of(individual, properties) if literal not in self._known]
                if not shortest or len(unsettled) < len(shortest):
                    shortest = unsettled
        return shortest[0].denied if shortest else None

    def _is_true_so_far(self, literal: Literal) -> bool:
        """Whether the literal is true by the steps, or else in the world whose unsettled nouns and verbs are false."""
        if literal in self._known or literal.denied in self._known:
            return literal in self._known
        if literal.predicate in self._phrases:
            return self._has_a_witness(literal) == literal.holds
        return not literal.holds

    def _has_a_witness(self, of_a_phrase: Literal) -> bool:
        examples = (self._example(of_a_phrase, other) for other in range(len(self._namings)))
        return any(kind in self._known and self._is_true_so_far(act) for kind, act in examples)

    def _phrases_without_a_witness(self) -> Iterator[Literal]:
        for literal in self._known:
            if literal.holds and literal.predicate in self._phrases and not self._has_a_witness(literal):
                yield literal

    def _old_witness(self, has_the_phrase: Literal) -> Literal | None:
        """What to suppose, so that an individual who is already of the right kind is the witness."""
        examples = (self._example(has_the_phrase, other) for other in range(len(self._namings)))
        return next((act for kind, act in examples if kind in self._known and act.denied not in self._known), None)

    def _name(self, literals: Sequence[Literal], uses: Sequence[Move] = (), sentence: int | None = None) -> None:
        if len(self._namings) == len(LETTERS):
            raise _TooLong
        naming = self._step(Rule.NAME, literals, uses, sentence)
        naming.names = len(self._namings)
        self._namings.append(naming)

    def _step(
        self, rule: Rule, literals: Sequence[Literal], uses: Sequence[Move] = (), sentence: int | None = None
    ) -> Move:
        position = len(self._moves)
        if position >= self._most_steps:
            raise _TooLong
        step = Move(rule, literals, uses, sentence, position, ancestors=1 << position)
        for used in uses:
            step.ancestors |= used.ancestors
        for literal in literals:
            self._known[literal] = step
            self._to_follow_up.append(literal)
            for individual in literal.individuals:  # To speak of an individual is to rely on there being one.
                if individual < len(self._namings):
                    step.ancestors |= self._namings[individual].ancestors
        self._moves.append(step)
        return step


def _said_of(individual: int, properties: Sequence[_Property]) -> list[Literal]:
    return [Literal(predicate, (individual,), holds) for predicate, holds in properties]
