"""Type elimination that looks only at the types which a model would need, and asks a SAT solver for each.

It starts from the individuals that must exist, and finds witnesses for them, and for those. Where there is none, the
solver's unsatisfiable core gives an elimination, as general as those of elimination.py. If every type that is reached
has its witnesses, and no clash has both a subject and an object among them, they make a model.

A clash is decided as having a subject and no object. As in a SAT solver, each lemma records the decisions that it rests
on. So a refutation undoes only those, and what was learnt without them is kept.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from dataset_builder.engine.exact.constraints import Constraints
from dataset_builder.engine.exact.encoding import Universal
from dataset_builder.engine.exact.refutations import Clash, Elimination, NoMember, NoPair, NoSubject, Refutation
from dataset_builder.engine.exact.type_sets import Cube
from dataset_builder.engine.sat import Assignment, Circuit
from dataset_builder.logic.concepts import Named
from dataset_builder.logic.minimal import minimal_subset


@dataclass(eq=False)
class _Derivation:
    """A lemma of the search, with what it rests on. It is a claim, a decision, or something derived from those."""

    serial: int
    content: "Elimination | Clash | NoMember | NoPair | None" = None
    """A `Clash` stands for the lemma that it has no subject. Then `uses` is the contradiction that shows it."""
    uses: "list[_Derivation]" = field(default_factory=list)
    decisions: frozenset[int] = frozenset()
    """The serial numbers of the decisions that it rests on."""
    claims: frozenset[int] = frozenset()
    """The positions of the claims that it rests on."""


class _Type:
    """One type that the solver has found."""

    def __init__(self, circuit: Circuit, assignment: Assignment) -> None:
        self._circuit, self._size = circuit, circuit.size
        self._true = {variable if assignment[variable] else -variable for variable in range(1, self._size + 1)}

    def has(self, literals: Iterable[int]) -> bool:
        """Whether all these literals of the circuit are true of the type."""
        while self._size < self._circuit.size:  # Gates that were made after this type was found.
            self._size += 1
            self._true.add(self._size if self._circuit.inputs_of[self._size] <= self._true else -self._size)
        return self._true.issuperset(literals)


class LazySearch:
    """The search for one set of claims. The constraints' sets of types are `Cube`s of the circuit."""

    def __init__(self, constraints: Constraints[Cube], circuit: Circuit) -> None:
        self.constraints, self._circuit = constraints, circuit
        encoding = constraints.encoding
        self._serials = count()
        self._lemmas = {circuit.all_of(encoding.noun_axioms.allowed.literals): self._given()}
        """The lemmas in force. The key of each is the literal that is true of the types which it allows."""
        for position, types in constraints.excluded.items():
            self._lemmas.setdefault(-self._circuit.all_of(types.literals), self._given(position))
        self._required = [(types, self._given(*self._claims_about(who))) for who, types in constraints.claimed.items()]
        self._required += [(types, self._given()) for types in (*encoding.noun_axioms.required, encoding.everything)]
        self._decided: dict[int, Clash] = {}
        self._surviving: dict[_Type, None] = {}
        self._witnesses: dict[tuple[_Type, int], _Type] = {}
        """The witness that was last found for a type and an existential constraint, which is given by its position."""
        # A false phrase needs no witness, and a true one forbids nothing.
        existentials, universals = set(constraints.existentials), set(constraints.universals)
        self._preferred = [
            (-1 if constraint in existentials else 1) * circuit.all_of(constraint.holders.literals)
            for constraint in encoding.constraints
            if (constraint in existentials) != (constraint in universals)
        ]
        self.claims_used: frozenset[int] = frozenset()
        """After a refutation: the positions of claims that are enough for it."""

    def run(self) -> list[dict[str, bool]] | Refutation:
        """The types of a model, or a refutation. A type is given as a truth value for the key of each noun and phrase.

        If it raises `OverBudget`, a further call goes on from there.
        """
        while True:
            found = self._reach()
            if isinstance(found, list) and not self._decide_a_clash(found):
                variables = self.constraints.encoding.variables.items()
                return [{key: type_.has(types.literals) for key, types in variables} for type_ in found]
            if isinstance(found, _Derivation):
                if not found.decisions:
                    self.claims_used = found.claims
                    return _refutation(found, None)
                self._backjump(found)

    def _reach(self) -> list[_Type] | _Derivation | None:
        """Follows the witnesses from everything that must exist.

        Returns the types that it reached, if all have their witnesses. If one has none, that is eliminated, and it
        returns None. If something that must exist has no type left, it returns that contradiction.
        """
        reached: list[_Type] = []
        for types, reason in self._required:
            if not (member := self._member(types.literals)):
                return self._derived(NoMember(types), [reason, *self._core()])
            reached.append(member)
        for axiom in self.constraints.encoding.verb_projection.demands:
            if isinstance(pair := self._pair_for(axiom), _Derivation):
                return pair
            reached += pair
        reached, seen = list(dict.fromkeys(reached)), set(reached)
        for holder in reached:  # The list grows as witnesses are found.
            self._circuit.budget.spend(2 + len(self.constraints.opposed))
            for position, (existential, universals) in enumerate(self.constraints.opposed):
                if not holder.has(existential.holders.literals):
                    continue
                witness = self._witnesses.get((holder, position))
                if witness not in self._surviving:
                    binding = [universal for universal in universals if holder.has(universal.bound.literals)]
                    witness = self._member(_allowed(existential.fillers, binding))
                    if not witness:
                        binding, uses = self._why_none(existential.fillers, binding)
                        elimination = Elimination(existential, [universal.constraint for universal in binding])
                        self._eliminate(_bound(existential.holders, binding), self._derived(elimination, uses))
                        return None
                    self._witnesses[holder, position] = witness
                if witness not in seen:
                    seen.add(witness)
                    reached.append(witness)
        return reached

    def _pair_for(self, axiom: int) -> list[_Type] | _Derivation:
        """A subject and an object for an existential verb axiom, or a contradiction."""
        encoding = self.constraints.encoding
        universals = self.constraints.against(encoding.verb_theory.demands[axiom], False)
        subjects, obstacles, uses = encoding.everything, [], []
        while subject := self._member(subjects.literals):
            binding = [universal for universal in universals if subject.has(universal.bound.literals)]
            if object_ := self._member(_allowed(encoding.everything, binding)):
                return [subject, object_]
            binding, more = self._why_none(encoding.everything, binding)
            subjects &= encoding.algebra.complement(_bound(encoding.everything, binding))
            obstacles.append([universal.constraint for universal in binding])
            uses += more
        return self._derived(NoPair(axiom, obstacles), uses + self._core())

    def _decide_a_clash(self, reached: list[_Type]) -> bool:
        """Whether some clash has both a subject and an object among these types. If so, it rules out the objects."""

        def mask(types: Cube) -> int:
            return sum(type_.has(types.literals) << position for position, type_ in enumerate(reached))

        self._circuit.budget.spend(len(reached) * len(self.constraints.universals) + len(self.constraints.clashes))
        masks = {rule: (mask(rule.subjects), mask(rule.objects)) for rule in self.constraints.universals}
        for first, second in self.constraints.clashes:
            (first_subjects, first_objects), (second_subjects, second_objects) = masks[first], masks[second]
            if first_subjects & second_subjects and first_objects & second_objects:
                serial = next(self._serials)
                subjects = first.subjects & second.subjects
                self._decided[serial] = Clash(first, second, subjects)
                decision = _Derivation(serial, decisions=frozenset([serial]))
                self._required.append((subjects, decision))
                self._eliminate(first.objects & second.objects, decision)
                return True
        return False

    def _backjump(self, contradiction: _Derivation) -> None:
        """Undoes the last decision that the contradiction rests on, and all after it. That clash has no subject."""
        last = max(contradiction.decisions)
        clash = self._decided[last]

        def stands(lemma: _Derivation) -> bool:
            return max(lemma.decisions, default=-1) < last

        self._lemmas = {literal: lemma for literal, lemma in self._lemmas.items() if stands(lemma)}
        self._required = [(types, reason) for types, reason in self._required if stands(reason)]
        lemma = self._derived(clash, [contradiction])
        lemma.decisions -= {last}
        self._eliminate(clash.first.subjects & clash.second.subjects, lemma)

    def _eliminate(self, types: Cube, lemma: _Derivation) -> None:
        self._lemmas.setdefault(-self._circuit.all_of(types.literals), lemma)
        self._surviving = {type_: None for type_ in self._surviving if not type_.has(types.literals)}

    def _member(self, literals: frozenset[int]) -> _Type | None:
        """A surviving type with these literals: one that is known already, if there is any."""
        self._circuit.budget.spend(2 + len(self._surviving) // 2)
        if known := next((type_ for type_ in self._surviving if type_.has(literals)), None):
            return known
        assumed, preferred = [*self._lemmas, *literals], self._preferred
        while not (assignment := self._circuit.solve([*assumed, *preferred])):
            core = self._circuit.core().difference(assumed)
            if not core:
                return None
            preferred = [literal for literal in preferred if literal not in core]
        found = _Type(self._circuit, assignment)
        self._surviving[found] = None
        return found

    def _why_none(
        self, candidates: Cube, binding: list[Universal[Cube]]
    ) -> tuple[list[Universal[Cube]], list[_Derivation]]:
        """Explains why `_member` has just failed: a minimal set of constraints that leave no witness, and the lemmas
        used.
        """

        def leave_none(fewer: list[Universal[Cube]]) -> bool:
            return not self._circuit.allows([*self._lemmas, *_allowed(candidates, fewer)])

        core = self._circuit.core()
        in_the_core = [universal for universal in binding if not core.isdisjoint(universal.allowed.literals)]
        binding = minimal_subset(in_the_core, leave_none)
        leave_none(binding)  # Asked once more, so that the solver's core is for just this set.
        return binding, self._core()

    def _core(self) -> list[_Derivation]:
        """The lemmas that the solver needed for its last "no"."""
        return [self._lemmas[literal] for literal in self._circuit.core() if literal in self._lemmas]

    def _given(self, *claims: int) -> _Derivation:
        return _Derivation(next(self._serials), claims=frozenset(claims))

    def _derived(self, content: Elimination | Clash | NoMember | NoPair, uses: list[_Derivation]) -> _Derivation:
        decisions = frozenset[int]().union(*(used.decisions for used in uses))
        claims = frozenset[int]().union(*(used.claims for used in uses))
        return _Derivation(next(self._serials), content, uses, decisions, claims)

    def _claims_about(self, who: int | str) -> list[int]:
        if isinstance(who, int):
            return [who]
        return [
            position
            for position, claim in enumerate(self.constraints.claims)
            if type(claim) is Named and claim.name == who
        ]


def _allowed(candidates: Cube, binding: list[Universal[Cube]]) -> frozenset[int]:
    """The literals of the candidates that these constraints allow as a witness."""
    return candidates.literals.union(*(universal.allowed.literals for universal in binding))


def _bound(holders: Cube, binding: list[Universal[Cube]]) -> Cube:
    """The holders to which all these constraints apply."""
    for universal in binding:
        holders &= universal.bound
    return holders


def _refutation(contradiction: _Derivation, decision: int | None) -> Refutation:
    """The refutation that ends in this contradiction.

    It has the lemmas whose last decision is `decision`. The others belong to a refutation further out or further in.
    """
    waiting, used = [contradiction], set[_Derivation]()
    while waiting:
        new = set(waiting.pop().uses) - used
        used |= new
        waiting += new
    eliminations: list[Elimination | NoSubject] = []
    for lemma in sorted(used, key=lambda lemma: lemma.serial):
        if max(lemma.decisions, default=None) == decision:
            if isinstance(lemma.content, Elimination):
                eliminations.append(lemma.content)
            elif isinstance(lemma.content, Clash):
                (inner,) = lemma.uses
                eliminations.append(NoSubject(lemma.content, _refutation(inner, max(inner.decisions))))
    assert isinstance(contradiction.content, NoMember | NoPair)
    return Refutation(eliminations, contradiction.content)
