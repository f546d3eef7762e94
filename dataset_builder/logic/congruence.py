"""Congruence closure: the proof checker's reasoning with equality."""

from collections.abc import Iterable

from dataset_builder.logic.normal_forms import EQUALITY, Node, subterms_of
from dataset_builder.support.budget import Budget


def conflicts_with_equality(true: Iterable[Node], budget: Budget) -> bool:
    """Whether the literals among the `true` formulas conflict, once equals are put for equals.

    For example, `a = b`, `P(f(a))` and `¬P(f(b))` conflict.
    """
    asserted, denied = [], []
    for node in true:
        match node:
            case "atom", predicate, terms:
                asserted.append((predicate, terms))
            case "not", ("atom", predicate, terms):
                denied.append((predicate, terms))
    classes = _Classes(subterms_of(term for _, terms in asserted + denied for term in terms), budget)
    classes.close([terms for predicate, terms in asserted if predicate is EQUALITY])

    holding = {classes.signature(predicate, terms) for predicate, terms in asserted}
    for predicate, terms in denied:
        if predicate is EQUALITY and classes.are_equal(*terms):
            return True
        if classes.signature(predicate, terms) in holding:
            return True
    return False


class _Classes:
    """Classes of equal terms, each known by a number."""

    def __init__(self, terms: list[object], budget: Budget) -> None:
        self._class_of = {term: number for number, term in enumerate(terms)}
        self._applications = [term for term in self._class_of if isinstance(term, tuple)]
        self._budget, self._size = budget, len(subterms_of(self._class_of))
        budget.spend(len(terms) + self._size)

    def are_equal(self, first: object, other: object) -> bool:
        return self._class_of[first] == self._class_of[other]

    def signature(self, symbol: object, terms: Iterable[object]) -> tuple[object, ...]:
        """A key that two applications of `symbol` share if their arguments are equal."""
        return symbol, *[self._class_of[term] for term in terms]

    def close(self, equations: list[tuple[object, object]]) -> None:
        """Merges the classes of each equation's sides, and then those of f(a) and f(b) wherever a = b."""
        while equations:
            self._budget.spend(self._size * (1 + len(equations)))
            for left, right in equations:
                self._merge(self._class_of[left], self._class_of[right])
            equations = self._new_congruences()

    def _merge(self, kept: int, merged: int) -> None:
        self._class_of = {term: kept if old == merged else old for term, old in self._class_of.items()}

    def _new_congruences(self) -> list[tuple[object, object]]:
        """The pairs of terms that have one function and equal arguments, but are not yet in one class."""
        first_by_signature: dict[object, object] = {}
        pairs: list[tuple[object, object]] = []
        for term in self._applications:
            first = first_by_signature.setdefault(self.signature(*term), term)
            if not self.are_equal(term, first):
                pairs.append((term, first))
        return pairs
