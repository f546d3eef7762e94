"""What one step of a proof may do.

A step is checked by denying its claim and looking for a contradiction. The search for that is kept short:

- For an ordinary step it may take a witness for one "there is" of the cited steps. It may instantiate up to three
  nested "for all"s, with the terms that the steps speak of. It then reasons with the connectives and with equality.
- For a lemma it may only propagate units.

Nothing more is allowed, so checking always ends.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from dataset_builder.logic.congruence import conflicts_with_equality
from dataset_builder.logic.normal_forms import (
    FALSE,
    Node,
    atoms_of,
    conjuncts_of,
    implication,
    instance,
    negation,
    subterms_of,
)
from dataset_builder.support.budget import Budget, OverBudget

NESTED_INSTANCES = 3
_STEPS_FOR_ONE_INFERENCE = 3_000_000
_FEW_TERMS = 4

Guesses = frozenset[Node]
"""The formulas that the tableau has guessed to be true, and on which a result rests."""


def follows_by_unit_propagation(lemma: Sequence[Node], clauses: Sequence[Sequence[Node]], budget: Budget) -> bool:
    """Whether a clause follows from others. A clause is a list of formulas of which at least one is true.

    For the lemma `P ∨ R`, take P and R as false. The clause `P ∨ Q` then leaves Q true, and `¬Q ∨ R` has nothing left.
    """
    false = set(lemma)
    while True:
        budget.spend(20 + sum(map(len, clauses)))
        known_before = len(false)
        for clause in clauses:
            left = set(clause) - false
            if not left:
                return True
            if len(left) == 1:
                false.add(negation(left.pop()))
        if len(false) == known_before:
            return False


def follows_in_one_inference(claim: Node, facts: Sequence[Node], named: Collection[str], budget: Budget) -> bool:
    """Whether the claim follows from the facts by an ordinary step. Raises `OverBudget` if that takes too long to tell.

    `named` are the individuals that the facts introduce, whether or not they say anything of them.
    """
    with budget.at_most(_STEPS_FOR_ONE_INFERENCE):
        denial = negation(claim)
        terms = {*named, *_ground_terms([*facts, denial], budget)}
        # The instances multiply with each level, and most steps need only one.
        depths = [NESTED_INSTANCES] if len(terms) <= _FEW_TERMS else [1, NESTED_INSTANCES]
        return any(_refutes_the_denial(denial, [*facts, denial], set(terms), depth, budget) for depth in depths)
    raise OverBudget


def _refutes_the_denial(denial: Node, facts: list[Node], terms: set[object], depth: int, budget: Budget) -> bool:
    """Whether the facts, which include the denial, are contradictory. It tries three ways, the cheapest first."""
    if _are_contradictory(facts, terms, depth, budget):
        return True
    # To show a "for all", show it of individuals about which nothing is known.
    while denial[0] == "exists":
        arbitrary = object()
        terms.add(arbitrary)
        denial = instance(denial[1], arbitrary)
        facts.append(denial)
    witness = object()
    terms.add(witness)
    if _are_contradictory(facts, terms, depth, budget):
        return True
    # Last, let the witness be that of each "there is" in turn.
    for fact in facts:
        for conjunct in conjuncts_of(fact):
            match conjunct:
                case "exists", body:
                    if _are_contradictory([*facts, instance(body, witness)], terms, depth, budget):
                        return True
    return False


def _ground_terms(nodes: Iterable[Node], budget: Budget) -> list[object]:
    """The terms of these formulas that have no bound variable in them."""
    atoms = [atom for node in nodes for atom in atoms_of(node)]
    terms = subterms_of(term for _, _, arguments in atoms for term in arguments)
    budget.spend(30 + 10 * len(atoms) + 3 * len(terms))
    return [term for term in terms if isinstance(term, str) or _is_ground(term, budget)]


def _is_ground(term: Any, budget: Budget) -> bool:
    inside = subterms_of([term])
    budget.charge(len(inside))
    return not any(isinstance(subterm, int) for subterm in inside)


def _are_contradictory(facts: list[Node], terms: set[object], depth: int, budget: Budget) -> bool:
    """Whether the tableau refutes the facts, once their "for all"s are instantiated with the terms."""
    instances = [law for fact in facts for law in _instances(fact, True, terms, depth, budget)]
    return _Branch(budget).refutation([(node, frozenset()) for node in facts + instances]) is not None


def _instances(node: Node, is_asserted: bool, terms: set[object], depth: int, budget: Budget) -> Iterator[Node]:
    """Yields the laws φ(t) → ∃x φ(x), for each term t and each "exists" that the node may deny. Each is true in any
    world.

    A "for all" is a denied "exists", so these laws instantiate it: ¬∃x ¬P(x) and the law ¬P(a) → ∃x ¬P(x) give P(a).
    """
    match node:
        case "not", inner:
            yield from _instances(inner, not is_asserted, terms, depth, budget)
        case "and", parts:
            for part in parts:
                yield from _instances(part, is_asserted, terms, depth, budget)
        case "exists", body if not is_asserted and depth:
            budget.spend(20 * len(terms))
            for term in terms:
                example = instance(body, term)
                yield implication(example, node)
                if example[0] == "exists":
                    yield from _instances(example, False, terms, depth - 1, budget)


class _Branch:
    """A branch of a tableau for the connectives. It treats a quantified formula as one more atom.

    Each true formula is kept with the guesses that it rests on. So when a contradiction does not rest on a guess, the
    opposite guess need not be tried (backjumping).
    """

    def __init__(self, budget: Budget, parent: "_Branch | None" = None) -> None:
        self._budget = budget
        self._true: dict[Node, Guesses] = dict(parent._true) if parent else {}
        self._false_conjunctions: list[Node] = list(parent._false_conjunctions) if parent else []
        """The conjunctions that are false, though it is not yet known which of their parts is."""

    def refutation(self, new: list[tuple[Node, Guesses]]) -> Guesses | None:
        """Takes the `new` formulas as true too. Returns the guesses behind a contradiction, if there is one."""
        while True:
            while new:
                if (guesses := self._take_in(new)) is not None:
                    return guesses
                new = self._forced()
            if not self._false_conjunctions:
                has_a_conflict = conflicts_with_equality(self._true, self._budget)
                return frozenset().union(*self._true.values()) if has_a_conflict else None

            fewest_open_parts = min(map(self._parts_left, self._false_conjunctions), key=len)
            guess = fewest_open_parts[0]
            guesses = _Branch(self._budget, self).refutation([(guess, frozenset([guess]))])
            if guesses is None or guess not in guesses:  # Then its negation would fare no differently.
                return guesses
            new = [(negation(guess), guesses - {guess})]

    def _take_in(self, new: list[tuple[Node, Guesses]]) -> Guesses | None:
        """Adds the formulas and their parts to the true ones. Stops at a contradiction, and gives its guesses."""
        while new:
            node, guesses = new.pop()
            if node == FALSE:
                return guesses
            if (against := self._true.get(negation(node))) is not None:
                return guesses | against
            if node in self._true:
                continue
            self._true[node] = guesses
            match node:
                case "and", parts:
                    new += [(part, guesses) for part in parts]
                case "not", ("and", _) as conjunction:
                    self._false_conjunctions.append(conjunction)
                case "iff", left, right:
                    new += [(implication(left, right), guesses), (implication(right, left), guesses)]
                case "not", ("iff", left, right):
                    new += [
                        (implication(left, negation(right)), guesses),
                        (implication(negation(right), left), guesses),
                    ]
        return None

    def _forced(self) -> list[tuple[Node, Guesses]]:
        """The formulas that must now be true: where all parts of a false conjunction but one are true, that one is
        false.
        """
        self._budget.spend(5 * len(self._false_conjunctions))
        forced, still_open = [], []
        for conjunction in self._false_conjunctions:
            _, parts = conjunction
            if any(negation(part) in self._true for part in parts):
                continue
            still_open.append(conjunction)
            left = self._parts_left(conjunction)
            if len(left) <= 1:
                reasons = [self._true[part] for part in parts if part in self._true]
                guesses = self._true[negation(conjunction)].union(*reasons)
                forced.append((negation(left[0]) if left else FALSE, guesses))
        self._false_conjunctions = still_open
        return forced

    def _parts_left(self, conjunction: Node) -> list[Node]:
        _, parts = conjunction
        return [part for part in parts if part not in self._true]
