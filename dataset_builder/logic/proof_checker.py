"""Checks a proof step by step against the formulas that it refutes. It knows nothing of any decider.

A step may take a witness for one "there is" of the steps that it uses, say their "for all"s of that and of the named
individuals, and then reason with "and", "or" and "not".
Nothing more is allowed, so checking always ends, and each step is small enough to follow.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Formula, Implies, Not, Or, Truth, free_variables
from dataset_builder.logic.proofs import Proof, Rule, Step

Node = tuple[Any, ...]
"""("atom", word, arguments), ("not", node), ("and", set of nodes) or ("exists", node).

An argument is a name, or a number: how many quantifiers lie between it and its own. So formulas that differ only in
their bound variables, in the order of an "and", or in which connectives they are spelt with, are equal nodes.
"""


class ProofError(Exception):
    """The proof does not show what it should."""


def check(proof: Proof, formulas: Collection[Formula]) -> None:
    """Returns only if the proof shows that no world with an individual in it satisfies all the formulas.

    A free variable of a formula is a proper name.
    """
    proper_names = _names_in(step for step in proof.steps if step.rule is Rule.GIVEN)
    in_force: dict[int, tuple[Step, Node]] = {}
    suppositions: list[int] = []
    for number, step in enumerate(proof.steps, 1):
        if not all(used in in_force for used in step.uses):
            raise ProofError(f"Step {number} uses a step that is not in force.")
        named = proper_names.union(*(earlier.names for earlier, _ in in_force.values() if earlier.names))
        if step.names and (step.rule not in (Rule.NAME, Rule.SUPPOSE) or named & set(step.names)):
            raise ProofError(f"Step {number} may not introduce these names.")
        if not _names_in([step]) <= named | set(step.names):
            raise ProofError(f"Step {number} speaks of an individual that has not been named.")
        used, node = [in_force[one] for one in step.uses], _node(step.formula)
        if step.rule is Rule.SUPPOSE:
            suppositions.append(number)
            valid = True
        elif step.rule is Rule.DISCHARGE:
            valid = step.uses == (*suppositions[-1:], number - 1) and len(used) == 2
            valid = valid and used[1][0].rule is Rule.CONTRADICTION and node == _not(_closure(used[0][0]))
            for inside in range(suppositions.pop(), number) if valid else ():
                in_force.pop(inside, None)
        elif step.rule is Rule.GIVEN:
            valid = step.formula in formulas
        else:
            claim = {Rule.NAME: _closure(step), Rule.FOLLOWS: node, Rule.CONTRADICTION: _not(_TRUE)}[step.rule]
            valid = _entails([one for _, one in used], claim, _names_in([step, *(one for one, _ in used)]))
        if not valid:
            raise ProofError(f"Step {number} is not justified: {step.text}")
        in_force[number] = step, node
    if suppositions or not proof.steps or proof.steps[-1].rule is not Rule.CONTRADICTION:
        raise ProofError("The proof does not end in a contradiction that is free of suppositions.")


def follows(step: Step, used: Sequence[Step]) -> bool:
    """Whether the formula of a step follows in one step from those of the others."""
    return _entails([_node(one.formula) for one in used], _node(step.formula), _names_in([step, *used]))


def _names_in(steps: Iterable[Step]) -> set[str]:
    return {name for step in steps for name in (*step.names, *(free_variables(step.formula) if step.formula else ()))}


_TRUE: Node = ("and", frozenset())


def _not(node: Node) -> Node:
    return node[1] if node[0] == "not" else ("not", node)


def _and(nodes: Iterable[Node]) -> Node:
    parts = frozenset(part for node in nodes for part in (node[1] if node[0] == "and" else (node,)))
    return next(iter(parts)) if len(parts) == 1 else ("and", parts)


def _node(formula: Formula | None, bound: tuple[str, ...] = ()) -> Node:
    match formula:
        case None | Truth():
            return _TRUE
        case Atom(word, variables):
            return "atom", word, tuple(bound.index(name) if name in bound else name for name in variables)
        case Not(body):
            return _not(_node(body, bound))
        case And(left, right):
            return _and((_node(left, bound), _node(right, bound)))
        case Or(left, right):
            return _not(_and((_not(_node(left, bound)), _not(_node(right, bound)))))
        case Implies(left, right):
            return _not(_and((_node(left, bound), _not(_node(right, bound)))))
        case Exists(variable, body, 1):
            return "exists", _node(body, (variable, *bound))
        case ForAll(variable, body):
            return _not(("exists", _not(_node(body, (variable, *bound)))))
    raise ProofError("A proof cannot count individuals.")


def _closure(step: Step) -> Node:
    """The existential closure of a step over the individuals that it introduces."""
    node = _node(step.formula, step.names[::-1])
    for _ in step.names if step.formula else ():
        node = "exists", node
    return node


def _instance(node: Node, name: str, level: int = 0) -> Node:
    """The body of an "exists", instantiated with a name."""
    if node[0] == "atom":
        return "atom", node[1], tuple(name if argument == level else argument for argument in node[2])
    if node[0] == "and":
        return _and(_instance(part, name, level) for part in node[1])
    if node[0] == "not":
        return _not(_instance(node[1], name, level))
    return "exists", _instance(node[1], name, level + 1)


def _entails(premises: Sequence[Node], claim: Node, names: set[str]) -> bool:
    """Whether the claim follows by instantiating quantifiers with the names, and then propositional logic."""
    facts = [*premises, denial := _not(claim)]
    # To show a "for all", show it of individuals about which nothing is known.
    while denial[0] == "exists":
        names, denial = _with_witness(denial, names)
        facts.append(denial)
    if _contradictory(facts, names):
        return True
    conjuncts = (part for fact in facts for part in (fact[1] if fact[0] == "and" else (fact,)))
    witnesses = (_with_witness(part, names) for part in conjuncts if part[0] == "exists")
    return any(_contradictory([*facts, witness], more_names) for more_names, witness in witnesses)


def _with_witness(exists: Node, names: set[str]) -> tuple[set[str], Node]:
    """The names with a new one, and the body of the "exists" said of it."""
    unknown = "?" * (1 + max(map(len, names), default=0))
    return names | {unknown}, _instance(exists[1], unknown)


def _contradictory(facts: list[Node], names: set[str]) -> bool:
    instances = [lemma for fact in facts for lemma in _examples(fact, True, names)]
    return _refute([(fact, frozenset()) for fact in facts + instances], {}, []) is not None


def _examples(node: Node, asserted: bool, names: set[str]) -> Iterator[Node]:
    """Instances of ∃-introduction: for each "exists" that occurs negatively and each name, φ(name) → ∃x φ(x)."""
    if node[0] == "not":
        yield from _examples(node[1], not asserted, names)
    elif node[0] == "and":
        for part in node[1]:
            yield from _examples(part, asserted, names)
    elif node[0] == "exists" and not asserted:
        for example in (_instance(node[1], name) for name in names):
            yield _not(_and((example, _not(node))))
            if example[0] == "exists":
                yield from _examples(example, False, names)


Guesses = frozenset[Node]


def _refute(new: list[tuple[Node, Guesses]], true: dict[Node, Guesses], choices: list[Node]) -> Guesses | None:
    """A propositional tableau with backjumping. Returns the guesses behind a contradiction, if there is one."""
    while new:
        node, guesses = new.pop()
        if _not(node) in true:
            return guesses | true[_not(node)]
        if node not in true:
            true[node] = guesses
            if node[0] == "and":
                new += [(part, guesses) for part in node[1]]
            elif node[0] == "not" and node[1][0] == "and":
                choices = [*choices, node]
    choices = [node for node in choices if not any(_not(part) in true for part in node[1][1])]
    if not choices:
        return None
    choice = min(choices, key=lambda node: sum(part not in true for part in node[1][1]))
    blame = true[choice]
    for option in map(_not, choice[1][1]):
        found = _refute([(option, frozenset([option]))], dict(true), choices)
        if found is None or option not in found:  # Then the other options would fare no differently.
            return found
        blame |= found - {option}
    return blame
