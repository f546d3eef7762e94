"""Removes the types that no individual can have, all at once, as bits. docs/engine.md says why this is exact."""

from functools import reduce
from operator import or_

from dataset_builder.engine.exact.constraints import Constraints
from dataset_builder.engine.exact.encoding import Constraint, Universal
from dataset_builder.engine.exact.refutations import Clash, Elimination, NoMember, NoPair, NoSubject, Refutation
from dataset_builder.support.budget import Budget

_BITS_IN_A_STEP = 30_000
_Eliminations = list[Elimination | NoSubject]


def eliminate(constraints: Constraints[int], budget: Budget) -> int | Refutation:
    """The types of a model, or a refutation."""
    encoding = constraints.encoding
    surviving = encoding.noun_axioms.allowed
    for types in constraints.excluded.values():
        surviving ^= surviving & types
    required = [*constraints.claimed.values(), *encoding.noun_axioms.required, encoding.everything]
    return _search(constraints, surviving, required, budget)


def _search(constraints: Constraints[int], surviving: int, required: list[int], budget: Budget) -> int | Refutation:
    """The types of a model among `surviving`, or a refutation. Each set in `required` must keep a member."""
    operations = 10 + len(constraints.claims) + len(constraints.encoding.constraints) ** 2
    budget.spend(operations * (1 + surviving.bit_length() // _BITS_IN_A_STEP))
    surviving, eliminations, end = _without_the_unwitnessed(constraints, surviving, required)
    if end:
        return Refutation(eliminations, end)
    for clash in constraints.clashes:
        first, second = clash
        subjects = surviving & first.subjects & second.subjects
        if not subjects:
            continue
        objects = surviving & first.objects & second.objects
        if not objects:
            continue
        # No model has both such a subject and such an object, so one or the other must go.
        without_subjects = _search(constraints, surviving ^ subjects, required, budget)
        if type(without_subjects) is not Refutation:
            return without_subjects
        all_subjects = first.subjects & second.subjects
        without_objects = _search(constraints, surviving ^ objects, [all_subjects, *required], budget)
        if type(without_objects) is not Refutation:
            return without_objects
        # A clash that failed both ways is likely to fail again, so from now on it is tried before the others.
        constraints.clashes.sort(key=lambda other: other is not clash)
        no_subject = NoSubject(Clash(first, second, all_subjects), without_objects)
        return Refutation([*eliminations, no_subject, *without_subjects.eliminations], without_subjects.end)
    return surviving


def _without_the_unwitnessed(
    constraints: Constraints[int], surviving: int, required: list[int]
) -> tuple[int, _Eliminations, NoMember | NoPair | None]:
    """Removes types that lack a witness until none does, or until something that must exist cannot.

    Returns the types that are left, the eliminations, and what cannot exist, if anything.
    """
    eliminations: _Eliminations = []
    settled = False
    while not settled:
        for types in required:
            if not types & surviving:
                return surviving, eliminations, NoMember(types)
        settled = True
        for existential, universals in constraints.opposed:
            if holders := surviving & existential.holders:
                for group, reasons in without_witness(holders, surviving & existential.fillers, universals):
                    eliminations.append(Elimination(existential, reasons))
                    surviving, settled = surviving ^ group, False
    for axiom in constraints.encoding.verb_projection.demands:
        universals = constraints.against(constraints.encoding.verb_theory.demands[axiom], False)
        groups = without_witness(surviving, surviving, universals)
        if groups and reduce(or_, (group for group, _ in groups)) == surviving:
            return surviving, eliminations, NoPair(axiom, [reasons for _, reasons in groups])
    return surviving, eliminations, None


def without_witness(
    holders: int, candidates: int, universals: list[Universal[int]]
) -> list[tuple[int, list[Constraint[int]]]]:
    """The holders that have no witness among the candidates, in groups, each with a minimal set of reasons.

    Whoever loves some poet and loves no Italian has no witness, if all the surviving poets are Italians. The reason is
    the universal constraint "loves no Italian". The holders are dealt with a group at a time, since there may be
    thousands.
    """
    groups: list[tuple[int, list[Constraint[int]]]] = []
    if _allowed_by(universals, candidates):
        return groups
    while holders:
        # Take holders under as many universal constraints as can be. A witness for them serves many others too.
        group, witnesses = holders, candidates
        binding, others = [], []
        for universal in universals:
            if not witnesses:
                break
            if smaller := group & universal.bound:
                group, witnesses = smaller, witnesses & universal.allowed
                binding.append(universal)
            else:
                others.append(universal)
        group = holders
        if witnesses:  # They have a witness. It serves every holder whose other constraints allow it too.
            for universal in others:
                if fewer := witnesses & universal.allowed:
                    witnesses = fewer
                else:
                    group &= universal.unbound
        else:  # They have none. Nor has any holder that is under the constraints which are really needed for that.
            for spared in binding[:-1]:
                rest = [universal for universal in binding if universal is not spared]
                if not _allowed_by(rest, candidates):
                    binding = rest
            for universal in binding:
                group &= universal.bound
            groups.append((group, [universal.constraint for universal in binding]))
        holders ^= group
    return groups


def _allowed_by(universals: list[Universal[int]], candidates: int) -> int:
    for universal in universals:
        candidates &= universal.allowed
    return candidates
