"""Builds a world for a case that has one. This is the constructive half of the argument in census.py."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from dataset_builder.languages.first_order import census
from dataset_builder.languages.language import Problem
from dataset_builder.logic.axioms import NOUNS, VERBS
from dataset_builder.logic.relations import Case
from dataset_builder.logic.theory import Theory, members
from dataset_builder.logic.worlds import World

_BY_SIZE = sorted(range(256), key=int.bit_count)


@dataclass(eq=False)
class _Individual:
    region: int
    description: int
    profiles: Sequence[int] = ()
    """The profiles that it may still be given. In the end it is given the first."""


def build_world(problem: Problem, case: Case) -> World | None:
    """A world in which the axioms and the case hold, or None if there is none."""
    nouns, verbs = problem.theories[NOUNS], problem.theories[VERBS]
    forms = census.normal_form(problem.premise), census.normal_form(problem.hypothesis)
    admitted = census.censuses(nouns, verbs, *forms, case)
    if not admitted:
        return None
    subject_kinds, object_kinds = divmod(next(small for small in _BY_SIZE if admitted >> small & 1), 16)
    people = _populate(nouns, census.noun_literals(nouns, *forms), subject_kinds, object_kinds)

    verb_literals = [verbs.literal(form.verb) for form in forms]
    claims = census.Claims.of(verbs.venn(verb_literals), *forms, case)
    for person in people:
        person.profiles = list(claims.profiles(person.region & 3, object_kinds))
    for sentence in members(claims.there_is):
        _reserve(people, partial(_is_example, claims, sentence))
    done = _Actions(people, verbs, verb_literals, claims.verbs.allowed).lay_out()
    return World([nouns.complete(person.description) for person in people], done)


def _is_example(claims: census.Claims, sentence: int, person: _Individual, profile: int) -> bool:
    return bool(claims.examples(person.region & 3, profile) >> sentence & 1)


def _populate(nouns: Theory, literals: Sequence[int], subject_kinds: int, object_kinds: int) -> list[_Individual]:
    """A witness for each existential axiom and an inhabitant for each kind, sharing individuals where they can."""
    regions = {
        region: description
        for region in range(16)
        if subject_kinds >> (region & 3) & object_kinds >> (region >> 2) & 1
        if nouns.consistent(description := nouns.describe_region(literals, region))
    }
    demands = sorted(nouns.demands, key=int.bit_count, reverse=True)
    demands += [nouns.describe_region(literals[:2], kind) for kind in members(subject_kinds)]
    demands += [nouns.describe_region(literals[2:], kind) for kind in members(object_kinds)]
    people: list[_Individual] = []
    for demand in demands:
        person = next((person for person in people if nouns.consistent(person.description | demand)), None)
        if person is None:
            person = next(_Individual(*entry) for entry in regions.items() if nouns.consistent(entry[1] | demand))
            people.append(person)
        person.description |= demand
    return people


def _reserve(people: list[_Individual], suits: Callable[[_Individual, int], bool]) -> int:
    """The index of an individual all of whose remaining profiles are suitable.

    If there is none, one is copied and the copy's profiles are narrowed, since a later demand may want the others.
    """
    person = next(person for person in people if any(suits(person, profile) for profile in person.profiles))
    suitable = [profile for profile in person.profiles if suits(person, profile)]
    if len(suitable) == len(person.profiles):
        return people.index(person)
    people.append(replace(person, profiles=suitable))
    return len(people) - 1


class _Actions:
    """Decides who does what to whom, so that each individual has its profile and each verb axiom holds."""

    def __init__(self, people: list[_Individual], verbs: Theory, literals: Sequence[int], allowed: int) -> None:
        self._people, self._verbs, self._literals = people, verbs, literals
        self._states = cache(partial(self._describe_states, allowed))
        self._cells: dict[tuple[int, int], int] = {}

    def lay_out(self) -> dict[tuple[int, int], frozenset[str]]:
        """The verbs between each two individuals. It may add copies of individuals."""
        people = self._people
        actors = [_reserve(people, partial(self._can_show, demand)) for demand in self._verbs.demands]
        for x, demand in zip(actors, self._verbs.demands, strict=True):
            self._place(x, demand, range(4))
        # The list grows as copies are made, and the loop reaches those too.
        for x, person in enumerate(people):
            for sentence in members(person.profiles[0]):
                in_object_set = [kind for kind in census.KINDS if kind >> sentence & 1]
                self._place(x, self._verbs.implied(self._literals[sentence]), in_object_set)

        complete = cache(self._verbs.complete)

        @cache
        def quietest(profile: int, kind: int) -> frozenset[str]:
            return min(map(complete, self._states(profile, kind)), key=len)

        return {
            (x, y): complete(self._cells[x, y])
            if (x, y) in self._cells
            else quietest(one.profiles[0], other.region >> 2)
            for x, one in enumerate(people)
            for y, other in enumerate(people)
        }

    def _describe_states(self, allowed: int, profile: int, object_kind: int) -> list[int]:
        states = census.verb_states(allowed, profile, object_kind)
        return [self._verbs.describe_region(self._literals, state) for state in states]

    def _options(self, profile: int, other: _Individual, demand: int) -> list[int]:
        states = self._states(profile, other.region >> 2)
        return [state | demand for state in states if self._verbs.consistent(state | demand)]

    def _can_show(self, demand: int, person: _Individual, profile: int) -> bool:
        return any(self._options(profile, other, demand) for other in self._people)

    def _place(self, x: int, demand: int, object_kinds: Sequence[int]) -> None:
        """Makes `demand` true of x and some y of these kinds. If it conflicts with every existing pair, y is a new
        copy.
        """
        people, profile = self._people, self._people[x].profiles[0]
        fitting = [
            y
            for y, other in enumerate(people)
            if other.region >> 2 in object_kinds and self._options(profile, other, demand)
        ]
        for y in fitting:
            if options := self._options(profile, people[y], demand | self._cells.get((x, y), 0)):
                self._cells[x, y] = options[0]
                return
        people.append(replace(people[fitting[0]]))
        self._cells[x, len(people) - 1] = self._options(profile, people[-1], demand)[0]
