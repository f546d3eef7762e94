"""Decides whether some claims have a model, by type elimination: it removes the types that no individual can have.

docs/nested.md has the argument for why this is exact. Each elimination is recorded with its reason, so that a
refutation can be told as a proof.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from math import inf
from operator import or_
from typing import NamedTuple

from dataset_builder.languages.nested.decide.encoding import Constraint, Encoding, Universal
from dataset_builder.languages.nested.decide.type_sets import OverBudget, TypeSet, refuse_if_large


class Elimination(NamedTuple):
    """No individual is under the existential constraint and all the universal ones, which leave it no witness."""

    existential: Constraint
    universals: list[Constraint]


class Clash(NamedTuple):
    """Two universal constraints that no pair of individuals can both obey, as with "loves all" and "loves no"."""

    first: Constraint
    second: Constraint
    subjects: TypeSet
    """The types to which both apply as the verb's subject."""


class NoMember(NamedTuple):
    """A set of types that must have a member has none left."""

    required: TypeSet


class NoPair(NamedTuple):
    """No pair is left for an existential verb axiom. Each subject is ruled out by one list of universal constraints."""

    axiom: int
    obstacles: list[list[Constraint]]


class NoSubject(NamedTuple):
    """A clash has no subject. If it had one it would have no object, and `otherwise` refutes that."""

    clash: Clash
    otherwise: "Refutation"


class Refutation(NamedTuple):
    eliminations: list[Elimination | NoSubject]
    end: NoMember | NoPair


Values = Sequence[bool | None]
"""A truth value for each claim, or None for one that is left out."""

_STEPS_IN_A_BUDGET = 2_000


class Search:
    """For one assignment of truth values to the claims. `run` gives the types of a model, or a `Refutation`."""

    def __init__(self, encoding: Encoding, values: Values) -> None:
        self.encoding, self.nothing, self.values = encoding, encoding.nothing, values
        self._steps_left = _STEPS_IN_A_BUDGET if encoding.budgeted else inf
        self._limits_size = encoding.budgeted and type(encoding.nothing) is not int
        self.excluded: dict[int, TypeSet] = {}
        """By the position of each claim that says "nothing is": its types."""
        claimed: dict[int | str, TypeSet] = {}
        # A phrase that occurs only positively needs no universal constraint, and one that occurs only negatively no
        # existential one: marking it wrongly in the other direction cannot make a claim fail.
        positive = negative = 0
        for position, value in enumerate(values):
            if value is None:
                continue
            (something, _, name), types = encoding.claims[position], encoding.examples[position]
            polarity, asserted = encoding.polarities[position], something == value
            positive |= polarity.positive if asserted else polarity.negative
            negative |= polarity.negative if asserted else polarity.positive
            if name:
                own = types if asserted else encoding.everything ^ types
                claimed[name] = claimed.get(name, encoding.everything) & own
            elif asserted:
                claimed[position] = types
            else:
                self.excluded[position] = types
        self.claimed = claimed
        """By a name, or by the position of a claim that says "something is": that individual's possible types."""
        self.existentials = [one for one in encoding.constraints if one.bit & positive]
        self.universals = [one for one in encoding.constraints if one.bit & negative]
        implied = encoding.verb_theory.implied
        self.opposed = [(one, self.against(implied(one.literal), one.phrase.inverse)) for one in self.existentials]
        self.clashes = [
            (first, second)
            for first, second in combinations(self.universals, 2)
            if implied(first.literal ^ 1) >> second.literal & 1
        ]

    def against(self, description: int, inverse: bool) -> list[Universal]:
        """The universal constraints against a verb of this description. If `inverse`, the witness is the subject."""
        seen = self.encoding.seen_from_object if inverse else self.encoding.seen_from_subject
        return [seen[one] for one in self.universals if description >> one.literal & 1]

    def run(self) -> TypeSet | Refutation:
        encoding = self.encoding
        surviving = encoding.noun_axioms.allowed
        for types in self.excluded.values():
            surviving &= encoding.everything ^ types
        return self._search(surviving, [*self.claimed.values(), *encoding.noun_axioms.required, encoding.everything])

    def _search(self, surviving: TypeSet, required: list[TypeSet]) -> TypeSet | Refutation:
        surviving, eliminations, end = self._eliminate(surviving, required)
        if end:
            return Refutation(eliminations, end)
        self._spend(5 + len(self.clashes) // 4, surviving)
        for both in self.clashes:
            one, other = both
            subjects = surviving & one.subjects & other.subjects
            if subjects != self.nothing and (objects := surviving & one.objects & other.objects) != self.nothing:
                clash = Clash(one, other, one.subjects & other.subjects)
                first = self._search(surviving ^ subjects, required)
                if type(first) is not Refutation:
                    return first
                second = self._search(surviving ^ objects, [clash.subjects, *required])
                if type(second) is not Refutation:
                    return second
                # A clash that failed both ways is likely to fail again, so from now on it is tried before the others.
                self.clashes.sort(key=lambda others: others is not both)
                return Refutation([*eliminations, NoSubject(clash, second), *first.eliminations], first.end)
        return surviving

    def _eliminate(
        self, surviving: TypeSet, required: list[TypeSet]
    ) -> tuple[TypeSet, list[Elimination | NoSubject], NoMember | NoPair | None]:
        """Removes types that lack a witness until none does, or until something that must exist cannot."""
        eliminations: list[Elimination | NoSubject] = []
        settled = False
        while not settled:
            for types in required:
                if types & surviving == self.nothing:
                    return surviving, eliminations, NoMember(types)
            settled = True
            self._spend(len(self.opposed), surviving)
            for one, universals in self.opposed:
                if (holders := surviving & one.holders) == self.nothing:
                    continue
                for group, why in self.without_witness(holders, surviving & one.fillers, universals):
                    eliminations.append(Elimination(one, why))
                    surviving, settled = surviving ^ group, False
        for axiom in self.encoding.verb_projection.demands:
            universals = self.against(self.encoding.verb_theory.demands[axiom], False)
            groups = self.without_witness(surviving, surviving, universals)
            if groups and reduce(or_, (group for group, _ in groups)) == surviving:
                return surviving, eliminations, NoPair(axiom, [why for _, why in groups])
        return surviving, eliminations, None

    def without_witness(
        self, holders: TypeSet, candidates: TypeSet, universals: list[Universal]
    ) -> list[tuple[TypeSet, list[Constraint]]]:
        """The holders that have no witness among the candidates, in groups, each with a minimal set of reasons."""
        nothing, groups = self.nothing, []
        if (always_allowed := _allowed_by(universals, candidates)) != nothing:
            if self._limits_size:
                refuse_if_large(always_allowed)
            return []
        while holders != nothing:
            # Take holders under as many universal constraints as can be. A witness for them serves many others too.
            group, left, binding, others = holders, candidates, [], []
            for universal in universals:
                if left == nothing:
                    break
                if (smaller := group & universal.bound) != nothing:
                    group, left = smaller, left & universal.allowed
                    binding.append(universal)
                else:
                    others.append(universal)
            group = holders
            if left == nothing:
                for spared in binding[:-1]:
                    rest = [universal for universal in binding if universal is not spared]
                    binding = rest if _allowed_by(rest, candidates) == nothing else binding
                for universal in binding:
                    group &= universal.bound
                groups.append((group, [universal.constraint for universal in binding]))
            else:
                for universal in others:
                    if (fewer := left & universal.allowed) != nothing:
                        left = fewer
                    else:
                        group &= universal.unbound
            holders ^= group
            self._spend(2, holders)
            if self._limits_size:
                refuse_if_large(left)
        return groups

    def _spend(self, steps: int, types: TypeSet) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise OverBudget
        if self._limits_size:
            refuse_if_large(types)


def _allowed_by(universals: list[Universal], candidates: TypeSet) -> TypeSet:
    for universal in universals:
        candidates &= universal.allowed
    return candidates
