"""Checks a proof step by step against the formulas that it refutes. It knows nothing of how the proof was found.

A step may take a witness for one "there is" of the steps that it uses, say up to three nested "for all"s of the
individuals that those speak of, and then reason with the connectives and with equality. Nothing more is allowed, so
checking always ends, and each step is small enough to follow.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from dataset_builder.budget import Budget
from dataset_builder.logic.formulas import Formula, free_variables
from dataset_builder.logic.normal_forms import TRUE, Node, all_nodes, instance, normal_form, opposite_node
from dataset_builder.logic.proofs import Proof, Rule, Step

NESTED_INSTANCES = 3
_STEPS_FOR_ONE_INFERENCE = 3_000_000


class ProofError(Exception):
    """The proof does not show what it should."""


def check(proof: Proof, formulas: Collection[Formula]) -> None:
    """Returns only if the proof shows that no world with an individual in it satisfies all the formulas."""
    if check_steps(proof, formulas) or not proof.steps or proof.steps[-1].rule is not Rule.CONTRADICTION:
        raise ProofError("The proof does not end in a contradiction that is free of suppositions.")


def checked(proof: Proof, formulas: Collection[Formula]) -> Proof:
    check(proof, formulas)
    return proof


def check_steps(proof: Proof, formulas: Collection[Formula]) -> list[int]:
    """Returns only if each step is justified. Gives the numbers of the suppositions that are still open."""
    introduced = {name for step in proof.steps for name in step.names}
    in_force: dict[int, Step] = {}
    named: dict[str, int] = {}
    suppositions: list[int] = []
    for number, step in enumerate(proof.steps, 1):
        if not all(used in in_force for used in step.uses):
            fault = "It uses a step that is not in force."
        elif fault_of_names := _fault_of_names(step, introduced, {one for one in named if named[one] in in_force}):
            fault = fault_of_names
        elif step.rule is Rule.GIVEN:
            fault = "" if step.formula in formulas else "Its formula is not given."
        elif step.rule is Rule.DISCHARGE:
            fault = _fault_of_discharge(step, (*suppositions[-1:], number - 1), in_force)
        else:
            is_justified = step.rule is Rule.SUPPOSE or follows(step, [in_force[used] for used in step.uses])
            fault = "" if is_justified else "It does not follow from the steps that it uses."
        if fault:
            raise ProofError(f"Step {number} is not justified. {fault} {step.text}".strip())
        if step.rule is Rule.SUPPOSE:
            suppositions.append(number)
        elif step.rule is Rule.DISCHARGE:
            for inside in range(suppositions.pop(), number):
                in_force.pop(inside, None)
        in_force[number] = step
        named |= dict.fromkeys(step.names, number)
    return suppositions


def _fault_of_names(step: Step, introduced: set[str], named: set[str]) -> str:
    """A name that no step introduces is a proper name. Any other may be used only while its step is in force."""
    if step.names and (step.rule not in (Rule.NAME, Rule.SUPPOSE) or named.intersection(step.names)):
        return "It may not introduce these names."
    allowed = set() if step.rule is Rule.GIVEN else named.union(step.names)
    if step.formula and not introduced.intersection(free_variables(step.formula)) <= allowed:
        return "It speaks of an individual that has not been named."
    return ""


def _fault_of_discharge(step: Step, block: tuple[int, ...], in_force: Mapping[int, Step]) -> str:
    if len(block) != 2 or step.uses != block:
        return "It does not close the last supposition."
    supposition, last = (in_force[number] for number in block)
    if last.rule is not Rule.CONTRADICTION:
        return "Its block does not end in a contradiction."
    return "" if _claim(step) == opposite_node(_claim(supposition)) else "It does not deny what was supposed."


def _claim(step: Step) -> Node:
    """What a step says. Of the individuals that it introduces, it says only that there are such."""
    if step.rule is Rule.CONTRADICTION:
        return opposite_node(TRUE)
    node = normal_form(step.formula, step.names[::-1]) if step.formula else TRUE
    for _ in step.names if step.formula else ():
        node = "exists", node
    return node


def follows(step: Step, used: Sequence[Step]) -> bool:
    """Whether what a step claims follows from the others in one inference. Raises `OverBudget` if that is huge."""
    facts = [normal_form(one.formula) if one.formula else _claim(one) for one in used]
    facts.append(denied := opposite_node(_claim(step)))
    individuals = {*(name for one in used for name in one.names), *chain.from_iterable(map(_individuals, facts))}
    budget = Budget(_STEPS_FOR_ONE_INFERENCE)
    if _contradictory(facts, individuals, budget):
        return True
    # To show a "for all", show it of individuals about which nothing is known.
    while denied[0] == "exists":
        individuals.add(unknown := object())
        facts.append(denied := instance(denied[1], unknown))
    conjuncts = (part for fact in facts for part in (fact[1] if fact[0] == "and" else (fact,)))
    witness = object()
    attempts = [[], *([instance(part[1], witness)] for part in conjuncts if part[0] == "exists")]
    return any(_contradictory(facts + more, individuals | {witness}, budget) for more in attempts)


def _individuals(node: Any) -> Iterator[object]:
    """The names in a node, and the values of functions that have no variable in them."""
    if node[0] != "atom":
        for part in node[1] if node[0] == "and" else node[1:]:
            yield from _individuals(part)
    else:
        yield from (one for one in _within(node[2]) if not any(isinstance(own, int) for own in _within([one])))


def _within(arguments: Iterable[Any]) -> Iterator[Any]:
    for argument in arguments:
        yield argument
        if isinstance(argument, tuple):
            yield from _within(argument[1])


def _contradictory(facts: list[Node], individuals: set[object], budget: Budget) -> bool:
    examples = [lemma for fact in facts for lemma in _examples(fact, True, individuals, NESTED_INSTANCES, budget)]
    return _refute([(fact, frozenset()) for fact in facts + examples], {}, [], budget) is not None


def _examples(node: Node, asserted: bool, individuals: set[object], depth: int, budget: Budget) -> Iterator[Node]:
    """Instances of ∃-introduction, φ(a) → ∃x φ(x), for each "exists" that occurs negatively and each individual."""
    if node[0] == "not":
        yield from _examples(node[1], not asserted, individuals, depth, budget)
    elif node[0] == "and":
        for part in node[1]:
            yield from _examples(part, asserted, individuals, depth, budget)
    elif node[0] == "exists" and not asserted and depth:
        budget.spend(20 * len(individuals))
        for example in (instance(node[1], one) for one in individuals):
            yield opposite_node(all_nodes((example, opposite_node(node))))
            if example[0] == "exists":
                yield from _examples(example, False, individuals, depth - 1, budget)


Guesses = frozenset[Node]


def _refute(
    new: list[tuple[Node, Guesses]], true: dict[Node, Guesses], choices: list[Node], budget: Budget
) -> Guesses | None:
    """A tableau with backjumping. Returns the guesses behind a contradiction, if there is one.

    Each of the `choices` is an "and" that is false, so that one of its parts must be.
    """
    while True:
        if (clash := _take_in(new, true, choices := list(choices))) is not None:
            return clash
        budget.spend(5 * len(choices))
        choices = [node for node in choices if not any(opposite_node(part) in true for part in node[1])]
        open_parts = {node: [part for part in node[1] if part not in true] for node in choices}
        for node, parts in open_parts.items():
            if len(parts) <= 1:
                guesses = true["not", node].union(*(true[part] for part in node[1] if part in true))
                new.append((opposite_node(parts[0] if parts else TRUE), guesses))
        if not new:
            break
    if not choices:
        return frozenset().union(*true.values()) if _breaks_equality(true) else None
    guess = min(open_parts.values(), key=len)[0]
    found = _refute([(guess, frozenset([guess]))], dict(true), choices, budget)
    if found is None or guess not in found:  # Then its opposite would fare no differently.
        return found
    return _refute([(opposite_node(guess), found - {guess})], true, choices, budget)


def _take_in(new: list[tuple[Node, Guesses]], true: dict[Node, Guesses], choices: list[Node]) -> Guesses | None:
    """Adds the new nodes to the true ones, with their parts. Returns the guesses behind a clash, if there is one."""
    while new:
        node, guesses = new.pop()
        if (opposite := opposite_node(node)) in true or opposite == TRUE:
            return guesses | true.get(opposite, guesses)
        if node in true:
            continue
        true[node] = guesses
        if node[0] == "and":
            new += [(part, guesses) for part in node[1]]
        elif opposite[0] == "and":
            choices.append(opposite)
        elif "iff" in (node[0], opposite[0]):
            _, left, right = node if node[0] == "iff" else (*opposite[:2], opposite_node(opposite[2]))
            for one, other in ((left, right), (right, left)):
                new.append((opposite_node(all_nodes((one, opposite_node(other)))), guesses))
    return None


def _breaks_equality(true: Collection[Node]) -> bool:
    """Whether the literals conflict once equals are put for equals. This is congruence closure."""
    asserted = [node for node in true if node[0] == "atom"]
    denied = [node[1] for node in true if node[0] == "not" and node[1][0] == "atom"]
    kinds = {one: one for atom in asserted + denied for one in _within(atom[2])}

    def reduced(word: object, arguments: Iterable[object]) -> tuple[object, ...]:
        return word, *map(kinds.__getitem__, arguments)

    equal = [atom[2] for atom in asserted if atom[1] is None]
    while equal:
        kept, merged = map(kinds.__getitem__, equal.pop())
        kinds = {one: kept if kind == merged else kind for one, kind in kinds.items()}
        values = {reduced(*one): one for one in kinds if isinstance(one, tuple)}
        alike = ((one, values[reduced(*one)]) for one in kinds if isinstance(one, tuple))
        equal = equal or [(one, other) for one, other in alike if kinds[one] != kinds[other]]
    holding = {reduced(*atom[1:]) for atom in asserted} | {(None, kind, kind) for kind in kinds.values()}
    return any(reduced(*atom[1:]) in holding for atom in denied)
