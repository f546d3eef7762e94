"""Translates formulas into the concepts of concepts.py, where they fit, and concepts back into formulas."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from dataset_builder.logic.concepts import (
    Claim,
    Concept,
    Conjunction,
    Named,
    Negation,
    Nominal,
    Nothing,
    Noun,
    Phrase,
    Something,
    conjunction,
    disjunction,
    opposite,
    signed,
)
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
    Truth,
    Xor,
    example_of,
    free_variables,
    negated_if,
    signed_body,
    subformulas,
)
from dataset_builder.logic.signed_words import SignedWord, literal

ITSELF = Nominal("")
"""Stands for the object of a reflexive verb, as in "loves itself"."""
_FITS_IN_A_KEY = re.compile(r"[^][()<>!&=:]+").fullmatch


class _NoConcept(Exception):
    """The formula says more than a concept can."""


def as_claim(formula: Formula, nominals: bool = False) -> Claim | None:
    """The sentence as a claim, or None if no claim says the same. With `nominals`, names may stand anywhere in it."""
    value, body = signed_body(formula)
    with suppress(_NoConcept):
        if isinstance(body, (ForAll, Exists)) and (nominals or not body.free):
            concept = _concept(example_of(body), body.variable, nominals)
            has_an_example = value if type(body) is Exists else not value
            return Something(concept) if has_an_example else Nothing(concept)
        names = free_variables(formula)
        if names and _FITS_IN_A_KEY(names[0]):
            return Named(_concept(formula, names[0], nominals), names[0])
    return None


def as_concept(formula: Formula, variable: str) -> Concept | None:
    """What the formula says of the variable, with nominals, if a concept can say it."""
    with suppress(_NoConcept):
        return _concept(formula, variable, True)
    return None


def _concept(formula: Formula, about: str, nominals: bool, bound: tuple[str, ...] = ()) -> Concept:
    """What the formula says of the variable `about`. `bound` are outer variables, of which a concept cannot speak."""
    if type(formula) is Not:
        return opposite(_concept(formula.body, about, nominals, bound))
    if isinstance(formula, Connective):
        return _connected(formula, about, nominals, bound)
    if isinstance(formula, (Atom, Equals)):
        return _atomic(formula, about, nominals, bound)
    if isinstance(formula, Truth):
        return conjunction(())
    if isinstance(formula, (ForAll, Exists)) and formula.variable != about:
        having_an_example = _having_an_example(formula, about, nominals, bound)
        return having_an_example if type(formula) is Exists else opposite(having_an_example)
    raise _NoConcept


def _connected(formula: Connective, about: str, nominals: bool, bound: tuple[str, ...]) -> Concept:
    connective = type(formula)
    if connective in (Iff, Xor) and any(type(inner) in (Iff, Xor) for inner in subformulas(formula)[1:]):
        raise _NoConcept  # Each would double the concept's size.
    left = _concept(formula.left, about, nominals, bound)
    right = _concept(formula.right, about, nominals, bound)
    if connective is And:
        return conjunction((left, right))
    if connective is Or:
        return disjunction((left, right))
    if connective is Implies:
        return disjunction((opposite(left), right))
    if connective is Iff:
        right = opposite(right)  # P ↔ Q is P ⊕ ¬Q.
    return disjunction((conjunction((left, opposite(right))), conjunction((opposite(left), right))))


def _having_an_example(formula: ForAll | Exists, about: str, nominals: bool, bound: tuple[str, ...]) -> Concept:
    """The concept of having a witness of the "there is", or an exception to the "for all".

    Exactly one verb must link the two variables, as `love` does in `∃y (German(y) ∧ love(x, y))`.
    """
    other = formula.variable
    links, about_the_other, about_itself = [], [], []
    for value, part, free in formula.example_requirements:
        if type(part) is Atom and part.arguments in ((about, other), (other, about)) and _FITS_IN_A_KEY(part.word):
            links.append((SignedWord(part.word, not value), part.arguments[0] == other))
        elif other in free:
            about_the_other.append(_concept(negated_if(not value, part), other, nominals, (*bound, about)))
        else:
            about_itself.append(_concept(negated_if(not value, part), about, nominals, bound))
    if len(links) != 1:
        raise _NoConcept
    ((verb, inverse),) = links
    return conjunction([*about_itself, Phrase(verb, inverse, conjunction(about_the_other))])


def _atomic(atom: Atom | Equals, about: str, nominals: bool, bound: tuple[str, ...]) -> Concept:
    if isinstance(atom, Atom) and atom.arguments == (about,) and _FITS_IN_A_KEY(atom.word):
        return Noun(atom.word)
    if nominals and len(atom.arguments) == 2 and about in atom.arguments:
        inverse = atom.arguments[0] != about
        other = atom.arguments[0 if inverse else 1]
        if isinstance(other, str) and (other == about or other not in bound):
            nominal = ITSELF if other == about else Nominal(other)
            return Phrase(SignedWord(atom.word), inverse, nominal) if isinstance(atom, Atom) else nominal
    raise _NoConcept


def formula_of(concept: Concept, name: str) -> Formula:
    """The concept as a formula about `name`, with negations moved inwards to match the English."""
    negated, body = signed(concept)
    if isinstance(body, Noun):
        return literal(SignedWord(body.word, negated), name)
    if isinstance(body, Conjunction):
        parts = [formula_of(opposite(part) if negated else part, name) for part in nouns_first(body.parts)]
        return reduce(Or if negated else And, parts) if parts else negated_if(negated, Truth())

    other = "x" if name == "y" else "y"
    pair = (other, name) if body.inverse else (name, other)
    filler = formula_of(body.filler, other)
    is_about_anyone = filler == Truth()
    if negated and body.verb.negated:  # "Fails to love no German" is "loves all Germans".
        plain_verb = Atom(body.verb.word, pair)
        return ForAll(other, plain_verb if is_about_anyone else Implies(filler, plain_verb))
    verb = literal(body.verb, *pair)
    return negated_if(negated, Exists(other, verb if is_about_anyone else And(filler, verb)))


def rule_formula(parts: Sequence[Concept]) -> Formula:
    """The claim that nothing is all these parts, as an implication. "Nothing is A and not B" is `∀x (A(x) → B(x))`."""
    negations_last = sorted(nouns_first(parts), key=lambda part: isinstance(part, Negation))
    *conditions, last = negations_last or [conjunction(())]
    conclusion = formula_of(opposite(last), "x")
    if not conditions:
        return ForAll("x", conclusion)
    condition = reduce(And, [formula_of(part, "x") for part in conditions])
    return ForAll("x", Implies(condition, conclusion))


def nouns_first(parts: Sequence[Concept]) -> list[Concept]:
    return sorted(parts, key=lambda part: type(part.body if type(part) is Negation else part) is not Noun)


def sentence_of(claim: Something | Nothing) -> Formula:
    return negated_if(isinstance(claim, Nothing), Exists("x", formula_of(claim.concept, "x")))
