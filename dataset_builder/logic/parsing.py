"""Reads a formula as people write it: in the symbols of FOLIO, or in the ASCII of NLTK and Prover9.

The grammar leaves each pair of brackets as a flat sequence of operands. `_grouped` then settles precedence and the
scope of quantifiers, which depends on where their variables occur.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, reduce
from itertools import pairwise
from typing import Any, NamedTuple

from dataset_builder.errors import SentenceError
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
    Truth,
    Xor,
    free_variables,
    joined,
    negated_if,
    parts,
)
from dataset_builder.logic.notation import SYMBOLS, TRUTH_VALUES, WORD

MAX_LENGTH, MAX_NESTING = 25_000, 100

_CONNECTIVES: dict[str, type[Connective]] = {
    **dict.fromkeys(("↔", "⟷", "⇔", "≡", "<->", "<=>"), Iff),
    **dict.fromkeys(("→", "⟶", "⇒", "⊃", "->", "=>"), Implies),
    **dict.fromkeys(("⊕", "⊻"), Xor),
    **dict.fromkeys(("∨", "||", "|"), Or),
    **dict.fromkeys(("∧", "&&", "&", "^"), And),
}
_VARIABLE = r"[u-z]\d*"
_FURTHER = rf"(?:\s*,\s*\w+|\s+{_VARIABLE}\b(?![-.']\w\(|\(|\s*(?:[=≠]|!=)))*"
_WORD = WORD.replace("/", r"\/")
_GRAMMAR = rf"""
    start: sequence "."?
    sequence: operand (CONNECTIVE operand)*
    operand: (NOT | QUANTIFIER)* (_bracketed | atom)
    _bracketed: "(" sequence ")" | "[" sequence "]"
    atom: term (EQUALS term)? | TRUTH
    term: NAME ("(" argument ("," argument)* ")")?
    argument: term | NAME NAME+

    QUANTIFIER.3: /[∀∃]\s*(?:[a-z]\d*(?=[A-Z])|\w+'*){_FURTHER}\s*[.:]?/
        | /(?:all|forall|exists?)\s+\w+(?:(?:\s+\w+)*\s*\.(?!\s*$)|{_FURTHER}\s*\.?)/
    CONNECTIVE.2: /{"|".join(map(re.escape, _CONNECTIVES))}/
    EQUALS.1: /==?|≠|!=/
    NOT: /[¬~!∼-]/
    TRUTH: /[⊤⊥]|\$[TF]\b/
    NAME: /"[^"]+"|“[^”"]+”|{_WORD}/
    %ignore /\s+/
"""
_LOOKS_LIKE_ONE = re.compile(
    rf"[∀∃¬∧∨⊕⊻→⟶⇒⊃↔⟷⇔≡=≠⊤⊥&|~^<>≤≥∈]|\w[(\[]|[-!]\s*\(|^[(\[\s]*[-!$]"
    rf"|^[(\[\s]*(?:all|forall|exists?) {_VARIABLE} ?[.(]"
    r'|^[(\[\s]*(?:[^\s"]+|"[^"]+")(?: \([\w, ]+\))?[)\]\s]*\.?$'
)
_CLOSERS = {"(": ")", "[": "]"}
_NO_ARITHMETIC = "There is no arithmetic and there are no sets. Write a predicate, such as Greater(x, y) or In(x, s)."
_ADVICE = {
    **dict.fromkeys("<>≤≥∈∉⊂⊆+*/{", _NO_ARITHMETIC),
    ",": "A comma only parts arguments. Join formulas with ∧.",
    **dict.fromkeys("∀∃", "A quantifier needs a variable, as in ∀x."),
}


class Parsed(NamedTuple):
    formula: Formula
    closed_over: list[str]
    """The variables that were free, and are now universal."""


class _Fault(Exception):
    """A problem, and where it starts and ends."""


def looks_like_a_formula(text: str) -> bool:
    """Whether it has a symbol of logic or a word applied to arguments, or is a single word."""
    return bool(_LOOKS_LIKE_ONE.search(text.strip()[:MAX_LENGTH]))


def parse_formula(text: str, label: str = "The formula") -> Parsed:
    """`label` opens each message.

    >>> from dataset_builder.logic.notation import readable
    >>> readable(parse_formula("all x. dog(x) -> likes(x, y)").formula)
    '∀y∀x(dog(x) → likes(x,y))'
    """
    if len(text) > MAX_LENGTH:
        raise SentenceError(f"{label} has {len(text):,} characters. The limit is {MAX_LENGTH:,}.")
    text = unicodedata.normalize("NFC", text).strip()
    try:
        _check_brackets(text)
        formula = _grouped(_tree(text).children[0].children, frozenset(), 0)
    except _Fault as fault:
        problem, start, end = fault.args
        raise SentenceError.pointing(f"{label}, at character {start + 1}: {problem}", text, start, end) from None
    free = [name for name in dict.fromkeys(free_variables(formula)) if re.fullmatch(_VARIABLE, name)]
    for name in reversed(free):
        formula = ForAll(name, formula)
    if _height(formula) > MAX_NESTING:
        raise SentenceError(f"{label} nests deeper than the limit of {MAX_NESTING} levels.")
    return Parsed(formula, free)


def _check_brackets(text: str) -> None:
    opened: list[int] = []
    for found in re.finditer(r'"[^"]*"|[][()]', text):
        if found[0] in _CLOSERS:
            opened.append(found.start())
            _check_nesting(len(opened), found.start())
        elif found[0] in _CLOSERS.values() and not (opened and _CLOSERS[text[opened.pop()]] == found[0]):
            raise _Fault(f"This {found[0]!r} closes nothing.", *found.span())
    if opened:
        raise _Fault(f"This {text[opened[-1]]!r} is never closed.", opened[-1], opened[-1] + 1)


def _check_nesting(depth: int, place: int) -> None:
    if depth > MAX_NESTING:
        raise _Fault(f"Here it nests deeper than the limit of {MAX_NESTING} levels.", place, place + 1)


def _height(formula: Formula) -> int:
    level, height = [formula], 0
    while level := [part for one in level for part in parts(one)]:
        height += 1
    return height


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _tree(text: str) -> Any:
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        advice = _ADVICE.get(error.char, "Put a name that has it in double quotes.")
        problem = f"{error.char!r} is not part of the notation. {advice}"
        raise _Fault(problem, place := error.pos_in_stream or 0, place + 1) from None
    except UnexpectedToken as error:
        token, follows_a_formula = error.token, "CONNECTIVE" in error.expected
        wanted = (
            "a connective (∧ ∨ ⊕ → ↔)" if follows_a_formula else "a formula" if "NOT" in error.expected else "a name"
        )
        if "COMMA" in error.expected and not follows_a_formula:
            wanted = "a comma or ')', since an argument is a name and no formula"
        if token.type == "$END":
            raise _Fault(f"It ends where {wanted} should follow.", len(text), len(text) + 1) from None
        problem = f"Expected {wanted}, but found {str(token)!r}. {_ADVICE.get(str(token), '')}"
        raise _Fault(problem.strip(), token.start_pos, token.end_pos) from None


def _grouped(items: list[Any], bound: frozenset[str], depth: int) -> Formula:
    """`items` are operands with connectives between them. A quantifier's scope is its own operand, unless that would
    leave its variable free further on. Then it is all the rest."""
    operands: list[Formula] = []
    connectives = [_CONNECTIVES[token] for token in items[1::2]]
    for at in range(0, len(items), 2):
        *prefixes, primary = items[at].children
        binders = [_variables(token) if token.type == "QUANTIFIER" else [] for token in prefixes]
        inner, inner_depth = bound.union(*binders), depth + len(prefixes) + 1
        if prefixes:
            _check_nesting(inner_depth, prefixes[0].start_pos)
        wide = [place for place, own in enumerate(binders) if _any_free(set(own) - bound, items[at + 2 :: 2])]
        if wide:
            first = type(items[at])("operand", [*prefixes[wide[-1] + 1 :], primary])
            del prefixes[wide[-1] + 1 :], binders[wide[-1] + 1 :]
            formula = _grouped([first, *items[at + 1 :]], bound.union(*binders), inner_depth)
        else:
            formula = (
                _grouped(primary.children, inner, inner_depth - 1)
                if primary.data == "sequence"
                else _atom(primary, inner)
            )
        for token, own in zip(reversed(prefixes), reversed(binders), strict=True):
            formula = formula if own else Not(formula)
            for variable in reversed(own):
                formula = (Exists if token[0] in "∃e" else ForAll)(variable, formula)
        operands.append(formula)
        if wide:
            break
    return _by_precedence(operands, connectives[: len(operands) - 1], list(SYMBOLS))


def _by_precedence(operands: list[Formula], between: list[type[Connective]], order: list[type[Connective]]) -> Formula:
    if not between:
        return operands[0]
    *tighter, loosest = order
    cuts = [0, *(at for at, one in enumerate(between, 1) if one is loosest), len(operands)]
    groups = [_by_precedence(operands[start:end], between[start : end - 1], tighter) for start, end in pairwise(cuts)]
    if loosest is Implies:
        _check_nesting(len(groups), 0)
        return reduce(lambda right, left: Implies(left, right), reversed(groups))
    return joined(loosest, groups)


def _variables(quantifier: str) -> list[str]:
    return re.findall(r"\w+'*", quantifier)[quantifier[0] not in "∀∃" :]


def _any_free(variables: set[str], trees: Sequence[Any]) -> bool:
    """Whether one of the variables occurs in these operands before any quantifier binds it anew."""
    for tree in trees if variables else ():
        if isinstance(tree, str):
            if tree.type == "NAME" and tree in variables:  # type: ignore[attr-defined]
                return True
        else:
            rebound = [one for one in tree.children if getattr(one, "type", "") == "QUANTIFIER"]
            variables = variables.difference(*map(_variables, rebound))
            if _any_free(variables, tree.children):
                return True
    return False


def _atom(tree: Any, bound: frozenset[str]) -> Formula:
    if len(tree.children) == 3:
        left, sign, right = tree.children
        return negated_if(sign[0] != "=", Equals((_designator(left, bound), _designator(right, bound))))
    (term,) = tree.children
    name, *arguments = getattr(term, "children", [term])
    if name in TRUTH_VALUES and not arguments:
        return negated_if(not TRUTH_VALUES[name], Truth())
    if name.casefold() in ("not", "and", "or", "all", "forall", "implies", "xor", "iff"):
        raise _Fault(f"{str(name)!r} would be read as a predicate. Use ¬ ∧ ∨ ⊕ → ↔ ∀ ∃.", name.start_pos, name.end_pos)
    if name in bound:
        raise _Fault(f"{str(name)!r} is a variable here, so it cannot be a predicate.", name.start_pos, name.end_pos)
    return Atom(name.strip('"“”'), tuple([_argument(one, bound) for one in arguments]))


def _argument(tree: Any, bound: frozenset[str]) -> Designator:
    if len(words := tree.children) == 1:
        return _designator(words[0], bound)
    if any(
        word in bound or word in ("or", "not") or re.fullmatch(_VARIABLE, word) or word[0] in '"“' for word in words
    ):
        problem = "These are several words. Part arguments with commas, or put one name in double quotes."
        raise _Fault(problem, words[0].start_pos, words[-1].end_pos)
    return " ".join(words)


def _designator(tree: Any, bound: frozenset[str]) -> Designator:
    written, *arguments = tree.children
    name = str(written).strip('"“”')
    if arguments:
        return Application(name, tuple([_argument(one, bound) for one in arguments]))
    # A name in quotes is never a variable, so it keeps them if it would be taken for one.
    return f'"{name}"' if name != written and (name in bound or re.fullmatch(_VARIABLE, name)) else name
