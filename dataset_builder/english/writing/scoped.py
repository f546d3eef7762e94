"""The formula of a first-order or nested sentence, in English that has one reading.

Each quantifier and each denial stands where its scope begins, each individual has a letter, and a relative clause or a
conjunct stands in parentheses.
"""

from collections.abc import Mapping

from dataset_builder.english.words.word_forms import WordForms
from dataset_builder.english.writing.phrases import as_sentence
from dataset_builder.logic.formulas import (
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Implies,
    Not,
    Or,
    Term,
    parts,
    signed_body,
)
from dataset_builder.logic.signed_words import SignedWord

HOW_TO_READ = (
    'A "non-N" is any individual that is not an N. Different letters may stand for the same individual. A claim about '
    '"every" individual of some kind is true if there is none, and "either ... or" allows both.'
)
_LETTERS = "xyzwuvst"


def scoped(formula: Formula, forms: WordForms) -> str:
    """The formula as a sentence in which each quantifier has a letter, and so a plain scope."""
    return as_sentence(_clause(formula, forms, {}, 0))


def _clause(formula: Formula, forms: WordForms, letters: Mapping[Term, str], depth: int) -> str:
    match formula:
        case Atom(verb, (subject, object_)) | Not(Atom(verb, (subject, object_))):
            does = forms.third_person(SignedWord(verb, isinstance(formula, Not)))
            return f"{letters[subject]} {does} {letters[object_]}"
        case Not(Not(body)):
            return _clause(body, forms, letters, depth)
        case Not(body):
            return f"it is not the case that {_clause(body, forms, letters, depth)}"
        case And(left, right) | Or(left, right):
            template = "both ({}) and ({})" if isinstance(formula, And) else "either ({}) or ({})"
            return template.format(*(_clause(part, forms, letters, depth) for part in (left, right)))
        case ForAll(variable, Implies(restriction, scope)) | Exists(variable, And(restriction, scope)):
            restricting = parts(restriction) if isinstance(restriction, And) else (restriction,)
            noun_with_its_sign, *clauses = restricting
            value, noun = signed_body(noun_with_its_sign)
            assert isinstance(noun, Atom)
            quantifier = "every" if isinstance(formula, ForAll) else "at least one"
            head = f"{quantifier} {forms.singular(SignedWord(noun.word, not value))}"
            if not clauses and isinstance(scope, Atom) and scope.arguments[1] == variable:
                return f"{letters[scope.arguments[0]]} {forms.third_person(SignedWord(scope.word))} {head}"
            inner = {**letters, variable: f"{_LETTERS[depth % len(_LETTERS)]}{depth // len(_LETTERS) or ''}"}
            such = f" such that ({_clause(clauses[0], forms, inner, depth + 1)})" if clauses else ""
            return f"for {head} {inner[variable]}{such}, {_clause(scope, forms, inner, depth + 1)}"
    raise TypeError(f"{formula!r} is not the formula of a sentence with a subject and a verb.")
