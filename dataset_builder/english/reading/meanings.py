"""What phrases mean, while a sentence is being read.

The grammar gives a *draft* of a sentence's formula. Its variables are named after the positions of their noun phrases,
and its predicates still have their parts of speech. "Every dog barks" is `∀?0 (noun:dog(?0) → verb:bark(?0))`.
symbols.py finishes the drafts once it has seen the whole argument.
"""

from collections.abc import Collection
from functools import cached_property, reduce
from typing import NamedTuple

from dataset_builder.lexicon.axioms import quantified
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Formula, Iff, Implies, Or, Truth, negated_if
from dataset_builder.logic.normal_forms import normal_form
from dataset_builder.logic.signed_words import SignedWord

NAME = SignedWord("name")
"""In place of a quantifier, for a noun phrase that stands for one individual."""
AS_NOUN, AS_ADJECTIVE, AS_VERB, AS_NOUN_OF, AS_STATE = "noun", "adjective", "verb", "noun of", "state"
"""The parts of speech. `AS_NOUN_OF` is for `friend of`, and `AS_STATE` for `fond of` or `in`."""

THING, PERSON = "thing", "person"
A_PERSON, SOMEONE = "a-person", "some-one"
"""In a draft, these stand for the `person` of "is a person", and for the `one` of `someone`."""


class Mention(NamedTuple):
    """A noun phrase that a pronoun might stand for, or the pronoun itself."""

    position: int
    word: str
    """Its noun, or the whole of it if it is one word."""


class Meaning:
    """One reading of a phrase."""

    def __init__(self, formula: Formula, joiner: str = "") -> None:
        self.formula = formula
        self.joiner = joiner
        """If it is a list that no `both`, `either` or `neither` opens: what joins its items."""

    @cached_property
    def key(self) -> object:
        """A value that two readings share if they differ only in how a list is grouped or spelt."""
        return normal_form(self.formula)


class NounPhraseMeaning(Meaning):
    """One reading of a noun phrase. Its `formula` is the restriction: for "every dog", `noun:dog(?0)`."""

    def __init__(self, quantifier: SignedWord, variable: str, restriction: Formula, numbers: Collection[str]) -> None:
        super().__init__(restriction)
        self.quantifier, self.variable, self.numbers = quantifier, variable, numbers

    @cached_property
    def key(self) -> object:
        return self.quantifier, self.variable, normal_form(self.formula)

    def over(self, scope: Formula) -> Formula:
        """The formula that says `scope` of these individuals. For "every dog" and `bark(?0)`: "every dog barks"."""
        word, negated = self.quantifier
        restriction = self.formula
        if self.quantifier == NAME:
            return scope
        if word == "only":
            return negated_if(negated, ForAll(self.variable, Implies(scope, restriction)))
        if type(restriction) is Truth:  # "Everyone sings"
            body = scope
        elif type(scope) is Truth and word != "all":  # "There is a dog"
            body = restriction
        else:
            return quantified(self.quantifier, self.variable, restriction, scope)
        quantifier = ForAll if word == "all" else Exists
        return negated_if(negated != (word == "no"), quantifier(self.variable, body))


def variable_at(position: int) -> str:
    return f"?{position}"


def is_a_variable(name: str) -> bool:
    """Whether `variable_at` made the name. Any other is a proper name."""
    return name.startswith("?")


def said(part_of_speech: str, lemma: str, *arguments: str) -> Atom:
    """An atom of a draft."""
    return Atom(f"{part_of_speech}:{lemma}", arguments)


def part_of_speech_of(atom: Atom) -> str:
    return atom.word.partition(":")[0]


def lemma_of(atom: Atom) -> str:
    return atom.word.partition(":")[2]


def narrowed(*formulas: Formula) -> Formula:
    """The conjunction of the formulas, without any that say nothing."""
    return reduce(And, [formula for formula in formulas if type(formula) is not Truth] or [Truth()])


def connected(joiner: str, left: Formula, right: Formula) -> Formula:
    """The formula of "LEFT JOINER RIGHT". For `nor` it is an "or", which the list's `neither` then denies."""
    if joiner in ("if", "unless"):
        return Implies(negated_if(joiner == "unless", right), left)
    return {"and": And, "or": Or, "nor": Or, "only if": Implies, "if and only if": Iff}[joiner](left, right)
