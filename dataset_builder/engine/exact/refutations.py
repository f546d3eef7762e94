"""Why some claims have no model. Each elimination is recorded with its reason, so that it can be told as a proof."""

from typing import Any, NamedTuple

from dataset_builder.engine.exact.encoding import Constraint
from dataset_builder.engine.exact.type_sets import Cube


class Elimination(NamedTuple):
    """No individual is under the existential constraint and all the universal ones, which leave it no witness."""

    existential: Constraint[Any]
    universals: list[Constraint[Any]]


class Clash(NamedTuple):
    """Two universal constraints that no pair of individuals can both obey, as with "loves all" and "loves no"."""

    first: Constraint[Any]
    second: Constraint[Any]
    subjects: int | Cube
    """The types to which both apply as the verb's subject."""


class NoMember(NamedTuple):
    """A set of types that must have a member has none left."""

    required: int | Cube


class NoPair(NamedTuple):
    """No pair is left for an existential verb axiom. Each subject is ruled out by one list of universal constraints."""

    axiom: int
    obstacles: list[list[Constraint[Any]]]


class NoSubject(NamedTuple):
    """A clash has no subject. If it had one it would have no object, and `otherwise` refutes that."""

    clash: Clash
    otherwise: "Refutation"


class Refutation(NamedTuple):
    """Eliminations, in order, after which something that must exist cannot."""

    eliminations: list[Elimination | NoSubject]
    end: NoMember | NoPair
