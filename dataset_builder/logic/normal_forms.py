"""A form in which formulas are equal if they differ only in their bound variables, in the order of an "and", or in
which connectives they are spelt with."""

from collections.abc import Iterable
from typing import Any

from dataset_builder.logic.formulas import (
    And,
    Atom,
    Connective,
    Designator,
    Equals,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    Xor,
)

Node = tuple[Any, ...]
"""("atom", word, arguments), ("not", node), ("and", set of nodes), ("iff", node, node) or ("exists", node).

Equality is the atom whose word is None. An argument is a name, a pair of a function and its arguments, or a number:
how many quantifiers lie between it and its own.
"""

TRUE: Node = ("and", frozenset())


def opposite_node(node: Node) -> Node:
    return node[1] if node[0] == "not" else ("not", node)


def all_nodes(nodes: Iterable[Node]) -> Node:
    parts = frozenset(part for node in nodes for part in (node[1] if node[0] == "and" else (node,)))
    return next(iter(parts)) if len(parts) == 1 else ("and", parts)


def normal_form(formula: Formula, bound: tuple[str, ...] = ()) -> Node:
    """`bound` are the variables of the quantifiers around it, innermost first."""
    match formula:
        case Atom(word, arguments):
            return "atom", word, tuple([_numbered(one, bound) for one in arguments])
        case Equals(arguments):
            return "atom", None, tuple([_numbered(one, bound) for one in arguments])
        case Truth():
            return TRUE
        case Not(body):
            return opposite_node(normal_form(body, bound))
        case Exists(variable, body, 1):
            return "exists", normal_form(body, (variable, *bound))
        case ForAll(variable, body):
            return "not", ("exists", opposite_node(normal_form(body, (variable, *bound))))
        case Connective(left, right):
            return _connected(type(formula), normal_form(left, bound), normal_form(right, bound))
    raise TypeError(f"{formula!r} is no formula of first-order logic.")


def instance(node: Node, individual: object, level: int = 0) -> Node:
    """The body of an "exists", said of an individual."""
    kind, *parts = node
    if kind == "atom":
        return kind, parts[0], tuple([_filled(one, individual, level) for one in parts[1]])
    if kind == "and":
        return all_nodes(instance(part, individual, level) for part in parts[0])
    if kind == "not":
        return opposite_node(instance(parts[0], individual, level))
    return kind, *(instance(part, individual, level + (kind == "exists")) for part in parts)


def _connected(connective: type[Connective], left: Node, right: Node) -> Node:
    if connective is And:
        return all_nodes((left, right))
    if connective in (Or, Implies):
        return opposite_node(all_nodes((opposite_node(left) if connective is Or else left, opposite_node(right))))
    return {Iff: ("iff", left, right), Xor: ("not", ("iff", left, right))}[connective]


def _numbered(designator: Designator, bound: tuple[str, ...]) -> object:
    if isinstance(designator, str):
        return bound.index(designator) if designator in bound else designator
    return designator.function, tuple([_numbered(one, bound) for one in designator.arguments])


def _filled(argument: object, individual: object, level: int) -> object:
    if isinstance(argument, tuple):
        return argument[0], tuple([_filled(one, individual, level) for one in argument[1]])
    return individual if argument == level else argument
