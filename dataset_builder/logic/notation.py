"""Writes formulas in the usual symbols. parsing.py reads them back."""

import re
from typing import assert_never

from dataset_builder.logic.formulas import (
    And,
    Application,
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
    Outnumbers,
    Truth,
    Xor,
)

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
"""The one that binds tightest comes first."""

_IS_PLAIN = re.compile(rf'{WORD}|"[^"]*"').fullmatch


def readable(formula: Formula) -> str:
    match formula:
        case Atom(word, ()):
            return f'"{word}"' if word in TRUTH_VALUES else _spelt(word)
        case Atom(word, arguments):
            return designated(Application(word, arguments))
        case Equals(sides):
            return " = ".join(map(designated, sides))
        case Not(Equals(sides)):
            return " ≠ ".join(map(designated, sides))
        case Truth():
            return "⊤"
        case Not(body):
            return f"¬{_operand(body)}"
        case Connective(left, right):
            return f"({readable(left)} {SYMBOLS[type(formula)]} {readable(right)})"
        case ForAll(variable, body):
            return f"∀{variable}{_scope(body)}"
        case Exists(variable, body, at_least):
            return f"∃{variable}{_scope(body)}" if at_least == 1 else f"∃≥{at_least}{variable}{_scope(body)}"
        case Outnumbers(variable, left, right):
            return f"#{variable}{_scope(left)} > #{variable}{_scope(right)}"
    assert_never(formula)


def without_outer_brackets(formula: Formula) -> str:
    return readable(formula)[1:-1] if isinstance(formula, Connective) else readable(formula)


def designated(designator: Designator) -> str:
    if isinstance(designator, str):
        return _spelt(designator)
    return f"{_spelt(designator.function)}({','.join(map(designated, designator.arguments))})"


def _spelt(name: str) -> str:
    return name if name.isalnum() or _IS_PLAIN(name) else f'"{name}"'


def _operand(body: Formula) -> str:
    is_equation = isinstance(body.body if isinstance(body, Not) else body, Equals)
    return f"({readable(body)})" if is_equation else readable(body)


def _scope(body: Formula) -> str:
    text = f"({readable(body)})" if isinstance(body, Atom) and not body.arguments else _operand(body)
    return text if text[0] in "(∀∃#" else f" {text}"
