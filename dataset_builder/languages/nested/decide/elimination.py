"""Decides whether a case has a model, by removing the types that no individual can have.

docs/nested.md has the argument for why this is exact. What is removed, and why, is recorded, so that a failure can be
told as a proof.
"""

from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from dataset_builder.languages.nested.decide.encoding import Rule, Space
from dataset_builder.languages.nested.decide.type_sets import TypeSet
from dataset_builder.logic.relations import Case

Ban = tuple[Rule, TypeSet, TypeSet, TypeSet]
"""A rule as a seeker of a partner meets it: the rule, the seekers that it binds, the other seekers, and the partners
that it leaves to those that it binds."""


class Removal(NamedTuple):
    """Nothing has the rule's phrase and is bound by all these bans, as they leave it no partner."""

    rule: Rule
    bans: list[Rule]


class Clash(NamedTuple):
    """Two rules that together would leave no way for one of `subjects` to stand to an object of them both."""

    first: Rule
    second: Rule
    subjects: TypeSet


class Unmet(NamedTuple):
    """No type is left in a set that must have a member."""

    need: TypeSet


class Unpaired(NamedTuple):
    """No pair is left for an existential verb axiom. Each subject is bound by one of these lists of bans."""

    axiom: int
    obstacles: list[list[Rule]]


class Branching(NamedTuple):
    clash: Clash
    without_subjects: "Refutation"
    without_objects: "Refutation"
    """This one may take it that there is such a subject."""


class Refutation(NamedTuple):
    removals: list[Removal]
    end: Unmet | Unpaired | Branching


class Search:
    """For one case. `run` gives the types of a model, or a `Refutation`."""

    def __init__(self, space: Space, case: Case) -> None:
        self.space, self.nothing = space, space.nothing
        self.alive, self.sentence_needs = space.noun_axioms.allowed, []
        # If the case gains nothing from a phrase being true, it is no harm for it to be true and marked false.
        # So only the phrases that the case wants true need partners, and only those that it wants false ban anything.
        wanted_true = wanted_false = 0
        for claim, value, examples, (_, even, odd) in zip(
            space.claims, case, space.examples, space.contents, strict=True
        ):
            if claim.something == value:
                self.sentence_needs.append(examples)
                wanted_true, wanted_false = wanted_true | even, wanted_false | odd
            else:
                self.alive &= space.everything ^ examples
                wanted_true, wanted_false = wanted_true | odd, wanted_false | even
        self.demanding = [rule for rule in space.rules if rule.bit & wanted_true]
        self.banning = [rule for rule in space.rules if rule.bit & wanted_false]
        implied = space.verb_theory.implied
        self._demands = [(rule, self.bans(implied(rule.literal), rule.phrase.inverse)) for rule in self.demanding]
        self._clashes = [
            (first, second)
            for first, second in combinations(self.banning, 2)
            if implied(first.literal ^ 1) >> second.literal & 1
        ]

    def bans(self, description: int, inverse: bool) -> list[Ban]:
        """Those that forbid a verb that follows from this description of a pair. If `inverse`, the object seeks."""
        return [
            (rule, rule.objects, rule.not_objects, rule.not_subjects)
            if inverse
            else (rule, rule.subjects, rule.not_subjects, rule.not_objects)
            for rule in self.banning
            if description >> rule.literal & 1
        ]

    def run(self) -> TypeSet | Refutation:
        return self._search(self.alive, [*self.sentence_needs, *self.space.noun_axioms.needs, self.space.everything])

    def _search(self, alive: TypeSet, needs: list[TypeSet]) -> TypeSet | Refutation:
        nothing, space = self.nothing, self.space
        removals: list[Removal] = []
        settled = False
        while not settled:
            for need in needs:
                if need & alive == nothing:
                    return Refutation(removals, Unmet(need))
            settled = True
            for rule, bans in self._demands:
                for stranded, why in self.stranded(alive & rule.holders, alive & rule.partners, bans):
                    removals.append(Removal(rule, why))
                    alive, settled = alive ^ stranded, False

        for axiom in space.verb_projection.demands:
            groups = self.stranded(alive, alive, self.bans(space.verb_theory.demands[axiom], False))
            if groups and reduce(or_, (stranded for stranded, _ in groups)) == alive:
                return Refutation(removals, Unpaired(axiom, [why for _, why in groups]))

        for rules in self._clashes:
            one, other = rules
            subjects = alive & one.subjects & other.subjects
            if subjects != nothing and (objects := alive & one.objects & other.objects) != nothing:
                clash = Clash(one, other, one.subjects & other.subjects)
                first = self._search(alive ^ subjects, needs)
                if type(first) is not Refutation:
                    return first
                second = self._search(alive ^ objects, [clash.subjects, *needs])
                if type(second) is not Refutation:
                    return second
                # A clash that failed both ways is likely to fail again, so from now on it is tried before the others.
                self._clashes.sort(key=lambda others: others is not rules)
                return Refutation(removals, Branching(clash, first, second))
        return alive

    def stranded(self, seekers: TypeSet, candidates: TypeSet, bans: list[Ban]) -> list[tuple[TypeSet, list[Rule]]]:
        """The seekers that have no partner among the candidates, in groups, each with the fewest bans that cause it."""
        nothing, groups = self.nothing, []
        if _left_by(bans, candidates) != nothing:
            return []
        while seekers != nothing:
            # Take seekers that are under as many bans as can be. A partner for them serves many others too.
            group, left, binding, others = seekers, candidates, [], []
            for ban in bans:
                if left == nothing:
                    break
                _, bound, _, allowed = ban
                if (smaller := group & bound) != nothing:
                    group, left = smaller, left & allowed
                    binding.append(ban)
                else:
                    others.append(ban)
            group = seekers
            if left == nothing:
                for spared in binding[:-1]:
                    fewer_bans = [ban for ban in binding if ban is not spared]
                    binding = fewer_bans if _left_by(fewer_bans, candidates) == nothing else binding
                for _, bound, _, _ in binding:
                    group &= bound
                groups.append((group, [rule for rule, *_ in binding]))
            else:
                for _, _, unbound, allowed in others:
                    if (fewer := left & allowed) != nothing:
                        left = fewer
                    else:
                        group &= unbound
            seekers ^= group
        return groups


def _left_by(bans: list[Ban], candidates: TypeSet) -> TypeSet:
    for _, _, _, allowed in bans:
        candidates &= allowed
    return candidates
