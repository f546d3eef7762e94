"""Writes formulas in the usual symbols. parsing.py reads them back."""

import re
from collections.abc import Collection, Sequence
from typing import assert_never

from dataset_builder.logic.formulas import (
    And,
    Application,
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
    Outnumbers,
    Term,
    Truth,
    Xor,
    subterms,
    symbols_of,
    terms_of,
)
from dataset_builder.logic.look_alikes import needs_quotes, problem_with_a_predicate

_LETTER = r"[^\s!-/:-@\[-^`{-~¬±×÷“”‘–—←-⋿⟰-⟿⨀-⫿]"
WORD = rf"{_LETTER}+(?:[-.']{_LETTER}+)*'*"
"""A name that needs no quotes, such as `lg-34` or `42.3billion`."""
TRUTH_VALUES = {
    "⊤": True,
    "$T": True,
    "True": True,
    "true": True,
    "⊥": False,
    "$F": False,
    "False": False,
    "false": False,
}
SYMBOLS: dict[type[Connective], str] = {And: "∧", Or: "∨", Xor: "⊕", Implies: "→", Iff: "↔"}
"""The symbol of each connective. The connective that binds tightest comes first."""

_IS_PLAIN = re.compile(rf'{WORD}|"[^"]*"').fullmatch


def readable(formula: Formula, bound: Collection[str] = ()) -> str:
    """The formula as text. `bound` are the variables of the quantifiers around it.

    >>> readable(Exists("x", And(Atom("dog", ("x",)), Not(Atom("bark", ("x",))))))
    '∃x(dog(x) ∧ ¬bark(x))'
    """
    match formula:
        case Atom(word, ()):
            return _spelt(word, word in TRUTH_VALUES or needs_quotes(word, bound, is_a_constant=False))
        case Atom(word, arguments):
            return _applied(word, arguments, bound, is_a_predicate=True)
        case Equals(sides):
            return " = ".join(written_term(side, bound) for side in sides)
        case Not(Equals(sides)):
            return " ≠ ".join(written_term(side, bound) for side in sides)
        case Truth():
            return "⊤"
        case Not(body):
            return f"¬{_operand(body, bound)}"
        case Connective(left, right):
            left_text = f"({readable(left, bound)})" if _would_reach(left, right, bound) else readable(left, bound)
            return f"({left_text} {SYMBOLS[type(formula)]} {readable(right, bound)})"
        case ForAll(variable, body):
            return f"∀{variable}{_scope(body, (*bound, variable))}"
        case Exists(variable, body, at_least):
            quantifier = "∃" if at_least == 1 else f"∃≥{at_least}"
            return f"{quantifier}{variable}{_scope(body, (*bound, variable))}"
        case Outnumbers(variable, left, right):
            return " > ".join(f"#{variable}{_scope(side, (*bound, variable))}" for side in (left, right))
    assert_never(formula)


def without_outer_brackets(formula: Formula, bound: Collection[str] = ()) -> str:
    return readable(formula, bound)[1:-1] if isinstance(formula, Connective) else readable(formula, bound)


def written_term(term: Term, bound: Collection[str] = ()) -> str:
    if isinstance(term, str):
        return _spelt(term, term not in bound and needs_quotes(term, bound, is_a_constant=True))
    return _applied(*term, bound, is_a_predicate=False)


def _applied(word: str, arguments: Sequence[Term], bound: Collection[str], is_a_predicate: bool) -> str:
    """A predicate or a function with its arguments. A predicate is quoted if the parser would refuse it bare."""
    in_quotes = is_a_predicate and word in bound
    if is_a_predicate and not in_quotes:
        has_a_compound = not all(isinstance(argument, str) for argument in arguments)
        terms = subterms(arguments) if has_a_compound else ()
        names = [term if isinstance(term, str) else term.function for term in terms]
        in_quotes = bool(problem_with_a_predicate(word, names, has_a_compound))
    return f"{_spelt(word, in_quotes)}({','.join(written_term(argument, bound) for argument in arguments)})"


def _spelt(name: str, in_quotes: bool) -> str:
    """The name, in double quotes if it is to be `in_quotes` or has a character that a bare name cannot."""
    is_plain = name.isalnum() or _IS_PLAIN(name)
    return name if (is_plain and not in_quotes) or name.startswith('"') else f'"{name}"'


def _would_reach(left: Formula, right: Formula, bound: Collection[str]) -> bool:
    """Whether a quantifier that opens the left side would be read as taking in the right, as in `∃a P(a) ∧ Q(a)`."""
    variables = set()
    while isinstance(left, (Not, ForAll, Exists)):
        if not isinstance(left, Not) and left.variable not in bound:
            variables.add(left.variable)
        left = left.body
    if not variables:
        return False
    functions = {term.function for term in terms_of(right) if isinstance(term, Application)}
    return not variables.isdisjoint(symbols_of([right]) | functions)


def _operand(body: Formula, bound: Collection[str]) -> str:
    """What follows a negation or a quantifier. An equation gets brackets there."""
    is_equation = isinstance(body.body if isinstance(body, Not) else body, Equals)
    return f"({readable(body, bound)})" if is_equation else readable(body, bound)


def _scope(body: Formula, bound: Collection[str]) -> str:
    """What follows a quantifier's variable, set off from it by a bracket or a space."""
    text = f"({readable(body, bound)})" if isinstance(body, Atom) and not body.arguments else _operand(body, bound)
    return text if text[0] in "(∀∃#" else f" {text}"
