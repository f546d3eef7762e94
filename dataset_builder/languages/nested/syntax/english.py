"""Nested sentences in English that has one reading.

Each quantifier and each denial stands where its scope begins, each individual has a letter, and a relative clause or a
conjunct stands in parentheses.
"""

from dataset_builder.languages.inflection import Inflection, denial
from dataset_builder.languages.nested.syntax.sentences import (
    Clause,
    Coordination,
    NounPhrase,
    ObjectRelative,
    Statement,
)
from dataset_builder.logic.axioms import Term

NOTE = (
    'A "non-N" is any individual that is not an N. Different letters may stand for the same individual. A claim about '
    '"every" individual of some kind is true if there is none, and "either ... or" allows both.'
)
_QUANTIFIERS = {"all": "every", "some": "at least one", "no": "no"}
_LETTERS = "xyzwuvst"


class English:
    def __init__(self, inflection: Inflection) -> None:
        self._words = inflection

    def sentence(self, statement: Statement) -> str:
        text = f"{self._opening(statement.subject, 0, 1)}, {self._clause(statement.predicate, 0, 1)}."
        return text[0].upper() + text[1:]

    def _opening(self, phrase: NounPhrase, own: int, unused: int) -> str:
        """A quantifier with its restriction. `own` is the number of its variable, and `unused` that of the first free
        one.
        """
        head = f"{denial(phrase.quantifier)}for {self._head(phrase)} {_letter(own)}"
        return f"{head} such that ({self._clause(phrase.clause, own, unused)})" if phrase.clause else head

    def _clause(self, clause: Clause, about: int, unused: int) -> str:
        if isinstance(clause, Coordination):
            left, right = (self._clause(part, about, unused) for part in (clause.left, clause.right))
            return f"both ({left}) and ({right})" if clause.opener == "both" else f"either ({left}) or ({right})"
        if isinstance(clause, ObjectRelative):
            act = f"{_letter(unused)} {self._words.third_person(clause.verb)} {_letter(about)}"
            return f"{self._opening(clause.subject, unused, unused + 1)}, {act}"
        object_, act = clause.object, f"{_letter(about)} {self._words.third_person(Term(clause.verb.word))}"
        if object_.clause:
            return f"{denial(clause.verb)}{self._opening(object_, unused, unused + 1)}, {act} {_letter(unused)}"
        return f"{denial(clause.verb)}{denial(object_.quantifier)}{act} {self._head(object_)}"

    def _head(self, phrase: NounPhrase) -> str:
        return f"{_QUANTIFIERS[phrase.quantifier.word]} {self._words.singular(phrase.noun)}"


def _letter(number: int) -> str:
    return f"{_LETTERS[number % len(_LETTERS)]}{number // len(_LETTERS) or ''}"
