"""The form in which the proof checker compares formulas.

Two formulas have one normal form if they differ only in the names of their bound variables, in the order of an "and",
or in which connectives they are spelt with. `∀x (P(x) → Q(x))` and `¬∃y (¬Q(y) ∧ P(y))` both become

    ("not", ("exists", ("and", {("atom", "P", (0,)), ("not", ("atom", "Q", (0,)))})))
"""

from collections.abc import Iterable, Iterator
from typing import Any

from dataset_builder.logic.formulas import (
    And,
    Atom,
    Connective,
    Equals,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Term,
    Truth,
    Xor,
)

Node = tuple[Any, ...]
"""("atom", predicate, terms), ("not", node), ("and", set of nodes), ("iff", node, node) or ("exists", node).

A term is a name, a pair of a function and its terms, or a bound variable. That is written as its de Bruijn index: the
number of quantifiers between it and its own.
"""

EQUALITY = None
"""The predicate of an equation."""
TRUE: Node = ("and", frozenset())
FALSE: Node = ("not", TRUE)


def negation(node: Node) -> Node:
    return node[1] if node[0] == "not" else ("not", node)


def conjuncts_of(node: Node) -> Iterable[Node]:
    return node[1] if node[0] == "and" else (node,)


def conjunction_of(nodes: Iterable[Node]) -> Node:
    parts = frozenset([part for node in nodes for part in conjuncts_of(node)])
    return next(iter(parts)) if len(parts) == 1 else ("and", parts)


def implication(condition: Node, result: Node) -> Node:
    return negation(conjunction_of((condition, negation(result))))


def normal_form(formula: Formula, bound: tuple[str, ...] = ()) -> Node:
    """The formula as a `Node`. `bound` are the variables of the quantifiers around it, innermost first."""
    match formula:
        case Atom(predicate, terms):
            return "atom", predicate, tuple([_indexed(term, bound) for term in terms])
        case Not(body):
            return negation(normal_form(body, bound))
        case Connective(left, right):
            return _connected(type(formula), normal_form(left, bound), normal_form(right, bound))
        case Exists(variable, body, 1):
            return "exists", normal_form(body, (variable, *bound))
        case ForAll(variable, body):
            return "not", ("exists", negation(normal_form(body, (variable, *bound))))
        case Equals(terms):
            return "atom", EQUALITY, tuple([_indexed(term, bound) for term in terms])
        case Truth():
            return TRUE
    raise TypeError(f"{formula!r} is no formula of first-order logic.")


def instance(body: Node, term: object, index: int = 0) -> Node:
    """The body of an "exists", with a term in place of its variable, which has this de Bruijn index."""
    match body:
        case "atom", predicate, terms:
            return "atom", predicate, tuple([_replaced(argument, term, index) for argument in terms])
        case "not", inner:
            return negation(instance(inner, term, index))
        case "and", parts:
            return conjunction_of([instance(part, term, index) for part in parts])
        case "exists", inner:
            return "exists", instance(inner, term, index + 1)
    _, left, right = body
    return "iff", instance(left, term, index), instance(right, term, index)


def atoms_of(node: Node) -> Iterator[Node]:
    match node:
        case "atom", _, _:
            yield node
        case "and", parts:
            for part in parts:
                yield from atoms_of(part)
        case _, *parts:
            for part in parts:
                yield from atoms_of(part)


def subterms_of(terms: Iterable[Any]) -> list[Any]:
    """The terms, and all that stand inside them."""
    found = list(terms)
    for term in found:  # The list grows as it is gone through.
        if isinstance(term, tuple):
            _, arguments = term
            found += arguments
    return found


def _connected(connective: type[Connective], left: Node, right: Node) -> Node:
    if connective is And:
        return conjunction_of((left, right))
    if connective is Or:
        return implication(negation(left), right)
    if connective is Implies:
        return implication(left, right)
    return {Iff: ("iff", left, right), Xor: ("not", ("iff", left, right))}[connective]


def _indexed(term: Term, bound: tuple[str, ...]) -> object:
    """The term with each bound variable replaced by its de Bruijn index."""
    if isinstance(term, str):
        return bound.index(term) if term in bound else term
    return term.function, tuple([_indexed(argument, bound) for argument in term.arguments])


def _replaced(term: object, replacement: object, index: int) -> object:
    if isinstance(term, tuple):
        function, arguments = term
        return function, tuple([_replaced(argument, replacement, index) for argument in arguments])
    return replacement if term == index else term
