"""Sentences and axioms in English that has one reading: each quantifier and `not` stands where its scope is.

A word must be built in, a regular plural noun or a regular verb.
"""

from collections.abc import Sequence

from dataset_builder.languages.inflection import denial, singular, with_article
from dataset_builder.logic.axioms import VERBS, Axiom, Term

_ONE_BY_ONE = {"all": "every", "some": "at least one"}


def sentence(terms: Sequence[Term]) -> str:
    first, subject, verb, second, object_ = terms
    action = f"{denial(verb)}{denial(second)}x {verb.word}s {_ONE_BY_ONE[second.word]} {singular(object_)}"
    text = f"{denial(first)}for {_ONE_BY_ONE[first.word]} {singular(subject)} x, {action}."
    return text[0].upper() + text[1:]


def axiom(axiom: Axiom) -> str:
    if axiom.table == VERBS:
        parts = [f"x does not {term.word} y" if term.negated else f"x {term.word}s y" for term in axiom.terms]
        return (
            f"Whenever {', '.join(parts)}."
            if axiom.universal
            else f"There are an x and a y such that {' and '.join(parts)}."
        )
    nouns = list(map(singular, axiom.terms))
    if axiom.universal:
        return f"Every {nouns[0]} is {with_article(nouns[1])}."
    return (
        f"There is at least one {nouns[0]}."
        if len(nouns) == 1
        else f"At least one {nouns[0]} is {with_article(nouns[1])}."
    )
