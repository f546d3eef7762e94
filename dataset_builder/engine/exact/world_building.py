"""Builds a model from the types that survive elimination. This is the last step of the argument in docs/engine.md.

A *description* is a bit mask of literals: the nouns of one individual, or the verbs of a pair, as far as they are
settled. lexicon/theory.py numbers the literals so that `literal ^ 1` is the denial.
"""

from dataclasses import dataclass

from dataset_builder.engine.exact.constraints import Constraints
from dataset_builder.engine.exact.elimination import without_witness
from dataset_builder.logic.concepts import Noun
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import World, members
from dataset_builder.support.budget import Budget


@dataclass(eq=False, slots=True)
class _Person:
    type: int
    """Its type, as a set with one member."""
    description: int
    """Its nouns, as far as they are settled."""
    bound_as_subject: int
    bound_as_object: int
    """The universal constraints that apply to it, as masks of positions in `Constraints.universals`."""


class _Builder:
    def __init__(self, constraints: Constraints[int], surviving: int, budget: Budget) -> None:
        self._constraints, self._surviving, self._budget = constraints, surviving, budget
        encoding = constraints.encoding
        self._nouns, self._verbs = encoding.noun_theory, encoding.verb_theory
        self._people: list[_Person] = []
        self._acts_settled: dict[tuple[_Person, _Person], int] = {}
        self._forced: dict[int, int] = {0: 0}
        # A false phrase needs no witness, and a true one forbids nothing. Either keeps the world small.
        existentials = {existential.bit for existential in constraints.existentials}
        self._preferences = [
            encoding.everything ^ constraint.holders if constraint.bit in existentials else constraint.holders
            for constraint in reversed(encoding.constraints)
        ]
        self._noun_sets = [
            (self._nouns.literal(SignedWord(noun)), encoding.types(Noun(noun))) for noun in encoding.nouns
        ]

    def build(self) -> World:
        constraints, nouns = self._constraints, self._nouns
        for types in constraints.claimed.values():
            self._someone(types, 0)
        for demand in sorted(nouns.demands, key=int.bit_count, reverse=True):
            self._someone(self._described(demand), demand)
        self._someone(self._surviving, 0)
        for demand in self._verbs.demands:
            self._some_pair(demand)
        # The list grows as witnesses are made, and the loop reaches those too. It ends because an individual is new to
        # all that were served before it was made, so once a type has enough of those, it needs no further copy.
        for person in self._people:
            for existential in constraints.existentials:
                if person.type & existential.holders:
                    verbs = self._verbs.implied(existential.literal)
                    self._witness(person, existential.fillers, verbs, existential.phrase.inverse)

        self._budget.spend(len(self._people) ** 2 // 2)
        return World.of([nouns.complete(person.description) for person in self._people], self._acts())

    def _acts(self) -> dict[tuple[int, int], frozenset[str]]:
        """For each pair of individuals, the verbs that hold from the first to the second."""
        acts, completed = {}, dict[int, frozenset[str]]()
        for x, subject in enumerate(self._people):
            for y, object_ in enumerate(self._people):
                if (description := self._between(subject, object_)) not in completed:
                    completed[description] = self._verbs.complete(description)
                if completed[description]:
                    acts[x, y] = completed[description]
        return acts

    def _someone(self, types: int, description: int) -> None:
        """Makes sure that some individual has one of these types and fits this description of its nouns."""
        for person in self._people:
            if person.type & types and self._nouns.consistent(person.description | description):
                break
        else:
            person = self._new(types)
        person.description |= description

    def _some_pair(self, description: int) -> None:
        """Makes sure that the description is true of some pair."""
        if any(self._relate(subject, object_, description) for subject in self._people for object_ in self._people):
            return
        subjects = self._surviving
        for group, _ in without_witness(subjects, subjects, self._constraints.against(description, False)):
            subjects ^= group
        self._witness(self._new(subjects), self._surviving, description, False)

    def _witness(self, person: _Person, types: int, description: int, inverse: bool) -> None:
        """Makes sure that the person has a witness among these types, to which it stands as `description` says."""
        self._budget.spend(len(self._people))
        others = [other for other in self._people if other.type & types]
        pairs = [(other, person) if inverse else (person, other) for other in others]
        for subject, object_ in pairs:
            if self._between(subject, object_) & description == description:
                return
        for subject, object_ in pairs:
            if self._relate(subject, object_, description):
                return
        for universal in self._constraints.against(description, inverse):
            if person.type & universal.bound:
                types &= universal.allowed
        other = self._new(types)
        self._acts_settled[(other, person) if inverse else (person, other)] = description

    def _relate(self, subject: _Person, object_: _Person, description: int) -> bool:
        """Makes the description true of the pair, if it can be. Returns whether it could."""
        combined = self._between(subject, object_) | description
        if fits := self._verbs.consistent(combined):
            self._acts_settled[subject, object_] = combined
        return fits

    def _between(self, subject: _Person, object_: _Person) -> int:
        """The description of the verbs that hold, or must not hold, from one individual to another."""
        binding = subject.bound_as_subject & object_.bound_as_object
        if binding not in self._forced:
            self._forced[binding] = self._verbs.describe(
                [self._constraints.universals[position].literal ^ 1 for position in members(binding)]
            )
        return self._forced[binding] | self._acts_settled.get((subject, object_), 0)

    def _new(self, types: int) -> _Person:
        """Adds an individual of one of these types."""
        types &= self._surviving
        for preferred in self._preferences:
            if fewer := types & preferred:
                types = fewer
        description = 0
        for literal, with_noun in self._noun_sets:  # Each noun is false of it, if some type that is left allows that.
            if without_noun := types & ~with_noun:
                types, literal = without_noun, literal ^ 1
            description |= self._nouns.implied(literal)
        person = _Person(types, description, 0, 0)
        for position, universal in enumerate(self._constraints.universals):
            person.bound_as_subject |= (types & universal.subjects != 0) << position
            person.bound_as_object |= (types & universal.objects != 0) << position
        self._people.append(person)
        return person

    def _described(self, description: int) -> int:
        """The surviving types that fit a description of nouns."""
        types = self._surviving
        for literal, with_noun in self._noun_sets:
            is_denied, is_asserted = description >> (literal ^ 1) & 1, description >> literal & 1
            if is_denied:
                types &= self._constraints.encoding.everything ^ with_noun
            elif is_asserted:
                types &= with_noun
        return types


def build_world(constraints: Constraints[int], surviving: int, budget: Budget) -> World:
    """A world of the claims, whose individuals all have surviving types."""
    return _Builder(constraints, surviving, budget).build()
