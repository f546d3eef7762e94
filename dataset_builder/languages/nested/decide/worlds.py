"""Builds a model from the types that survive elimination. This is the last step of the argument in docs/nested.md."""

from dataclasses import dataclass

from dataset_builder.languages.nested.decide.elimination import Search
from dataset_builder.languages.nested.decide.type_sets import TypeSet
from dataset_builder.languages.nested.syntax.concepts import Noun
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.theory import members
from dataset_builder.logic.worlds import World


@dataclass(eq=False, slots=True)
class _Individual:
    type: TypeSet
    """A set with one member."""
    description: int
    """Its nouns, as far as they are settled."""
    bound_as_subject: int
    bound_as_object: int
    """Masks of positions in `Search.universals`."""


class _Builder:
    def __init__(self, search: Search, surviving: TypeSet) -> None:
        self._search, self._surviving, encoding = search, surviving, search.encoding
        self._nouns, self._verbs, self._nothing = encoding.noun_theory, encoding.verb_theory, encoding.nothing
        self._people: list[_Individual] = []
        self._done: dict[tuple[_Individual, _Individual], int] = {}
        self._forced: dict[int, int] = {0: 0}
        # A false phrase needs no witness, and a true one forbids nothing. Either keeps the world small.
        existentials = {one.bit for one in search.existentials}
        self._preferences = [
            encoding.everything ^ one.holders if one.bit in existentials else one.holders
            for one in reversed(encoding.constraints)
        ]
        self._noun_sets = [(self._nouns.literal(Term(noun)), encoding.types(Noun(noun))) for noun in encoding.nouns]

    def build(self) -> World:
        search, nouns = self._search, self._nouns
        for types in search.claimed.values():
            self._someone(types, 0)
        for demand in sorted(nouns.demands, key=int.bit_count, reverse=True):
            self._someone(self._described(demand), demand)
        self._someone(self._surviving, 0)
        for demand in self._verbs.demands:
            self._some_pair(demand)
        # The list grows as witnesses are made, and the loop reaches those too. It ends because an individual is new to
        # all that were served before it was made, so once a type has enough of those, it needs no further copy.
        for person in self._people:
            for one in search.existentials:
                if person.type & one.holders != self._nothing:
                    self._witness(person, one.fillers, self._verbs.implied(one.literal), one.phrase.inverse)

        return World([nouns.complete(person.description) for person in self._people], self._acts())

    def _acts(self) -> dict[tuple[int, int], frozenset[str]]:
        acts, completed = {}, dict[int, frozenset[str]]()
        for x, one in enumerate(self._people):
            for y, other in enumerate(self._people):
                if (description := self._between(one, other)) not in completed:
                    completed[description] = self._verbs.complete(description)
                if completed[description]:
                    acts[x, y] = completed[description]
        return acts

    def _someone(self, types: TypeSet, description: int) -> None:
        """Makes sure that some individual has one of these types and fits this description of its nouns."""
        for person in self._people:
            if person.type & types != self._nothing and self._nouns.consistent(person.description | description):
                break
        else:
            person = self._new(types)
        person.description |= description

    def _some_pair(self, description: int) -> None:
        if any(self._relate(one, other, description) for one in self._people for other in self._people):
            return
        subjects = self._surviving
        for group, _ in self._search.without_witness(subjects, subjects, self._search.against(description, False)):
            subjects ^= group
        self._witness(self._new(subjects), self._surviving, description, False)

    def _witness(self, person: _Individual, types: TypeSet, description: int, inverse: bool) -> None:
        """Makes sure that the person has a witness among these types, to which it stands as `description` says."""
        others = [other for other in self._people if other.type & types != self._nothing]
        pairs = [(other, person) if inverse else (person, other) for other in others]
        for subject, object_ in pairs:
            if self._between(subject, object_) & description == description:
                return
        for subject, object_ in pairs:
            if self._relate(subject, object_, description):
                return
        for universal in self._search.against(description, inverse):
            if person.type & universal.bound != self._nothing:
                types &= universal.allowed
        other = self._new(types)
        self._done[(other, person) if inverse else (person, other)] = description

    def _relate(self, subject: _Individual, object_: _Individual, description: int) -> bool:
        """Make the description true of the pair, if it can be."""
        combined = self._between(subject, object_) | description
        if fits := self._verbs.consistent(combined):
            self._done[subject, object_] = combined
        return fits

    def _between(self, subject: _Individual, object_: _Individual) -> int:
        """The description of the verbs that hold, or must not hold, from one individual to another."""
        binding = subject.bound_as_subject & object_.bound_as_object
        if binding not in self._forced:
            self._forced[binding] = self._verbs.describe(
                [self._search.universals[at].literal ^ 1 for at in members(binding)]
            )
        return self._forced[binding] | self._done.get((subject, object_), 0)

    def _new(self, types: TypeSet) -> _Individual:
        """Adds an individual of one of these types."""
        types &= self._surviving
        for preferred in self._preferences:
            if (fewer := types & preferred) != self._nothing:
                types = fewer
        description = 0
        for literal, are in self._noun_sets:
            if (fewer := types & are) != types:
                types, literal = types ^ fewer, literal ^ 1
            description |= self._nouns.implied(literal)
        person = _Individual(types, description, 0, 0)
        for position, one in enumerate(self._search.universals):
            person.bound_as_subject |= (types & one.subjects != self._nothing) << position
            person.bound_as_object |= (types & one.objects != self._nothing) << position
        self._people.append(person)
        return person

    def _described(self, description: int) -> TypeSet:
        types = self._surviving
        for literal, are in self._noun_sets:
            if said := description >> literal & 3:
                types &= are if said == 1 else self._search.encoding.everything ^ are
        return types


def build_world(search: Search, surviving: TypeSet) -> World:
    return _Builder(search, surviving).build()
