"""Builds a world from the types that the decider left. This is the last step of the argument in docs/nested.md."""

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
    banned_as_subject: int
    banned_as_object: int
    """Masks of positions in `Search.banning`."""


class _Builder:
    def __init__(self, search: Search, alive: TypeSet) -> None:
        self._search, self._alive, space = search, alive, search.space
        self._nouns, self._verbs, self._nothing = space.noun_theory, space.verb_theory, space.nothing
        self._people: list[_Individual] = []
        self._done: dict[tuple[_Individual, _Individual], int] = {}
        self._forced: dict[int, int] = {0: 0}
        # A phrase that is false needs no partner, and one that is true bans nothing. Either keeps the world small.
        demanding = {rule.bit for rule in search.demanding}
        self._preferences = [
            space.everything ^ rule.holders if rule.bit in demanding else rule.holders for rule in reversed(space.rules)
        ]
        self._noun_sets = [(self._nouns.literal(Term(noun)), space.types(Noun(noun))) for noun in space.nouns]

    def build(self) -> World:
        search, nouns = self._search, self._nouns
        for need in search.sentence_needs:
            self._someone(need, 0)
        for demand in sorted(nouns.demands, key=int.bit_count, reverse=True):
            self._someone(self._described(demand), demand)
        self._someone(self._alive, 0)
        for demand in self._verbs.demands:
            self._some_pair(demand)
        # The list grows as partners are made, and the loop reaches those too. It ends because an individual is new to
        # all that were served before it was made, so once a type has enough of those, it needs no further copy.
        for person in self._people:
            for rule in search.demanding:
                if person.type & rule.holders != self._nothing:
                    self._partner(person, rule.partners, self._verbs.implied(rule.literal), rule.phrase.inverse)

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
        for person in self._people:
            if person.type & types != self._nothing and self._nouns.consistent(person.description | description):
                break
        else:
            person = self._new(types)
        person.description |= description

    def _some_pair(self, description: int) -> None:
        if any(self._relate(one, other, description) for one in self._people for other in self._people):
            return
        subjects = self._alive
        for stranded, _ in self._search.stranded(subjects, subjects, self._search.bans(description, False)):
            subjects ^= stranded
        self._partner(self._new(subjects), self._alive, description, False)

    def _partner(self, person: _Individual, types: TypeSet, description: int, inverse: bool) -> None:
        others = [other for other in self._people if other.type & types != self._nothing]
        pairs = [(other, person) if inverse else (person, other) for other in others]
        for subject, object_ in pairs:
            if self._between(subject, object_) & description == description:
                return
        for subject, object_ in pairs:
            if self._relate(subject, object_, description):
                return
        for _, bound, _, allowed in self._search.bans(description, inverse):
            if person.type & bound != self._nothing:
                types &= allowed
        other = self._new(types)
        self._done[(other, person) if inverse else (person, other)] = description

    def _relate(self, subject: _Individual, object_: _Individual, description: int) -> bool:
        """Make the description true of the pair, if it can be."""
        combined = self._between(subject, object_) | description
        if fits := self._verbs.consistent(combined):
            self._done[subject, object_] = combined
        return fits

    def _between(self, subject: _Individual, object_: _Individual) -> int:
        bans = subject.banned_as_subject & object_.banned_as_object
        if bans not in self._forced:
            self._forced[bans] = self._verbs.describe([self._search.banning[at].literal ^ 1 for at in members(bans)])
        return self._forced[bans] | self._done.get((subject, object_), 0)

    def _new(self, types: TypeSet) -> _Individual:
        types &= self._alive
        for preferred in self._preferences:
            if (fewer := types & preferred) != self._nothing:
                types = fewer
        description = 0
        for literal, are in self._noun_sets:
            if (fewer := types & are) != types:
                types, literal = types ^ fewer, literal ^ 1
            description |= self._nouns.implied(literal)
        person = _Individual(types, description, 0, 0)
        for position, rule in enumerate(self._search.banning):
            person.banned_as_subject |= (types & rule.subjects != self._nothing) << position
            person.banned_as_object |= (types & rule.objects != self._nothing) << position
        self._people.append(person)
        return person

    def _described(self, description: int) -> TypeSet:
        types = self._alive
        for literal, are in self._noun_sets:
            if said := description >> literal & 3:
                types &= are if said == 1 else self._search.space.everything ^ are
        return types


def witness(search: Search, alive: TypeSet) -> World:
    return _Builder(search, alive).build()
