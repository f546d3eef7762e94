"""Decides whether some claims have a model, by type elimination: it removes the types that no individual can have.

docs/nested.md has the argument for why this is exact. Each elimination is recorded with its reason, so that a
refutation can be told as a proof.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from dataset_builder.languages.nested.decide.encoding import Constraint, Encoding
from dataset_builder.languages.nested.decide.type_sets import TypeSet


class Universal(NamedTuple):
    """A universal constraint, seen from an individual that is looking for a witness."""

    constraint: Constraint
    bound: TypeSet
    """The types of such individuals that it applies to."""
    unbound: TypeSet
    allowed: TypeSet
    """The types that a bound individual's witness may still have."""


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


class Branching(NamedTuple):
    """A proof by cases: either the clash has no subject, or it has a subject and so no object."""

    clash: Clash
    without_subjects: "Refutation"
    without_objects: "Refutation"


class Refutation(NamedTuple):
    eliminations: list[Elimination]
    end: NoMember | NoPair | Branching


class Search:
    """For one assignment of truth values to the claims. `run` gives the types of a model, or a `Refutation`."""

    def __init__(self, encoding: Encoding, values: Sequence[bool]) -> None:
        self.encoding, self.nothing = encoding, encoding.nothing
        self.initial, self.claimed = encoding.noun_axioms.allowed, []
        # A phrase that occurs only positively needs no universal constraint, and one that occurs only negatively no
        # existential one: marking it wrongly in the other direction cannot make a claim fail.
        positive = negative = 0
        for claim, value, examples, polarity in zip(
            encoding.claims, values, encoding.examples, encoding.polarities, strict=True
        ):
            if claim.something == value:
                self.claimed.append(examples)
                positive, negative = positive | polarity.positive, negative | polarity.negative
            else:
                self.initial &= encoding.everything ^ examples
                positive, negative = positive | polarity.negative, negative | polarity.positive
        self.existentials = [one for one in encoding.constraints if one.bit & positive]
        self.universals = [one for one in encoding.constraints if one.bit & negative]
        implied = encoding.verb_theory.implied
        self._opposed = [(one, self.against(implied(one.literal), one.phrase.inverse)) for one in self.existentials]
        self._clashes = [
            (first, second)
            for first, second in combinations(self.universals, 2)
            if implied(first.literal ^ 1) >> second.literal & 1
        ]

    def against(self, description: int, inverse: bool) -> list[Universal]:
        """The universal constraints against a verb of this description. If `inverse`, the witness is the subject."""
        return [
            Universal(one, one.objects, one.not_objects, one.not_subjects)
            if inverse
            else Universal(one, one.subjects, one.not_subjects, one.not_objects)
            for one in self.universals
            if description >> one.literal & 1
        ]

    def run(self) -> TypeSet | Refutation:
        return self._search(
            self.initial, [*self.claimed, *self.encoding.noun_axioms.required, self.encoding.everything]
        )

    def _search(self, surviving: TypeSet, required: list[TypeSet]) -> TypeSet | Refutation:
        surviving, eliminations, end = self._eliminate(surviving, required)
        if end:
            return Refutation(eliminations, end)
        for both in self._clashes:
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
                self._clashes.sort(key=lambda others: others is not both)
                return Refutation(eliminations, Branching(clash, first, second))
        return surviving

    def _eliminate(
        self, surviving: TypeSet, required: list[TypeSet]
    ) -> tuple[TypeSet, list[Elimination], NoMember | NoPair | None]:
        """Removes types that lack a witness until none does, or until something that must exist cannot."""
        eliminations: list[Elimination] = []
        settled = False
        while not settled:
            for types in required:
                if types & surviving == self.nothing:
                    return surviving, eliminations, NoMember(types)
            settled = True
            for one, universals in self._opposed:
                for group, why in self.without_witness(surviving & one.holders, surviving & one.fillers, universals):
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
        if _allowed_by(universals, candidates) != nothing:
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
        return groups


def _allowed_by(universals: list[Universal], candidates: TypeSet) -> TypeSet:
    for universal in universals:
        candidates &= universal.allowed
    return candidates
