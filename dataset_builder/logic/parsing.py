"""Reads a formula as people write it: in the symbols of FOLIO, or in the ASCII of NLTK and Prover9.

It works in two stages. A Lark grammar first reads what stands in each pair of brackets as a flat sequence of operands
and connectives. `_grouped` then settles precedence and the scope of quantifiers. A grammar cannot, since the scope
depends on where a variable occurs: the quantifier of `∀x P(x) → Q(x)` takes in Q(x), but that of `∀x P(x) → Q(a)` ends
at the arrow.
"""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache, reduce
from itertools import pairwise
from typing import Any, NamedTuple

from dataset_builder.logic import look_alikes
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
    Term,
    Truth,
    Xor,
    free_variables,
    joined,
    negated_if,
    parts,
)
from dataset_builder.logic.look_alikes import VARIABLE
from dataset_builder.logic.notation import SYMBOLS, TRUTH_VALUES, WORD
from dataset_builder.support.errors import SentenceError

MAX_LENGTH, MAX_NESTING = 25_000, 100

_CONNECTIVES: dict[str, type[Connective]] = {
    **dict.fromkeys(("↔", "⟷", "⇔", "≡", "<->", "<=>"), Iff),
    **dict.fromkeys(("→", "⟶", "⇒", "⊃", "->", "=>"), Implies),
    **dict.fromkeys(("⊕", "⊻"), Xor),
    **dict.fromkeys(("∨", "||", "|"), Or),
    **dict.fromkeys(("∧", "&&", "&", "^"), And),
}
_FURTHER_VARIABLES = r"(?:\s*,\s*\w+'*|\s+[u-z]\d*\b'*+(?![-.']\w\(|\(|\s*(?:[=≠]|!=)))*"
"""The y and z of `∀x, y, z` or `∀x y z`. A letter before a bracket or an equals sign opens the body instead."""
_WORD = WORD.replace("/", r"\/")
_GRAMMAR = rf"""
    start: sequence "."?
    sequence: operand (CONNECTIVE operand)*
    operand: (NOT | QUANTIFIER)* (_bracketed | atom)
    _bracketed: "(" sequence ")" | "[" sequence "]"
    atom: term (EQUALS term)? | TRUTH
    term: NAME ("(" argument ("," argument)* ")")?
    argument: term | NAME NAME+

    QUANTIFIER.3: /[∀∃]\s*(?:[a-z]\d*(?=[A-Z])|\w+'*){_FURTHER_VARIABLES}\s*[.:]?/
        | /(?:all|forall|exists?)\s+\w+'*(?:(?:\s+\w+)*\s*\.(?!\s*$)|{_FURTHER_VARIABLES}\s*\.?)/
    CONNECTIVE.2: /{"|".join(map(re.escape, _CONNECTIVES))}/
    EQUALS.1: /==?|≠|!=/
    NOT: /[¬~!∼-]/
    TRUTH: /[⊤⊥]|\$[TF]\b/
    NAME: /"[^"]+"|“[^”"]+”|{_WORD}/
    %ignore /\s+/
"""
_LOOKS_LIKE_A_FORMULA = re.compile(
    r"[∀∃¬∧∨⊕⊻→⟶⇒⊃↔⟷⇔≡=≠⊤⊥&|~^<>≤≥∈\\]"  # A symbol of logic or of mathematics
    r"|\w[(\[]"  # dog(x)
    r"|[-!]\s*\(|^[(\[\s]*[-!$]"  # -(p), !p or $T
    r"|^[(\[\s]*(?:all|forall|exists?) [u-zU-Z]\d* ?[.(]"  # all x.
    r"|^\W*\w+(?:\W* v \W*\w+)+\W*$"  # p v q
    r'|^[(\[\s]*(?:[^\s"]+|"[^"]+")(?: \([\w, ]+\))?[)\]\s]*\.?$'  # One word, or dog (x)
)
_CLOSERS = {"(": ")", "[": "]"}
_NO_ARITHMETIC = "There is no arithmetic and there are no sets. Write a predicate, such as Greater(x, y) or In(x, s)."
_ADVICE = {
    **dict.fromkeys("<>≤≥∈∉⊂⊆+*/{", _NO_ARITHMETIC),
    **dict.fromkeys(("v", "V", "\\", "/\\"), "For 'or' write ∨ or |, and for 'and' write ∧ or &."),
    ",": "A comma only parts arguments. Join formulas with ∧.",
    **dict.fromkeys("∀∃", "A quantifier needs a variable, as in ∀x."),
}


class Parsed(NamedTuple):
    """A formula, and what the reader had to decide about it."""

    formula: Formula
    closed_over: list[str]
    """The variables that were free, and are now universal."""
    widened: list[str]
    """The variables whose quantifiers reach past the next connective."""


class _Scope(NamedTuple):
    """What surrounds a part of a formula."""

    bound: frozenset[str]
    idle: frozenset[str]
    """The bound variables that occur nowhere."""
    depth: int
    widened: list[str]
    """One list for the whole formula, to which each part adds."""


class _Fault(Exception):
    """A problem, and where it starts and ends."""


def looks_like_a_formula(text: str) -> bool:
    """Whether it has a symbol of logic or a word applied to arguments, or is a single word."""
    return bool(_LOOKS_LIKE_A_FORMULA.search(text.strip()[:MAX_LENGTH]))


def parse_formula(text: str, label: str = "The formula") -> Parsed:
    """Reads a formula, or raises a `SentenceError` that points at the fault. `label` opens each message.

    >>> from dataset_builder.logic.notation import readable
    >>> readable(parse_formula("all x. dog(x) -> likes(x, y)").formula)
    '∀y∀x(dog(x) → likes(x,y))'
    """
    if len(text) > MAX_LENGTH:
        raise SentenceError(f"{label} has {len(text):,} characters. The limit is {MAX_LENGTH:,}.")
    text = unicodedata.normalize("NFC", text).strip()
    try:
        _check_brackets(text)
        outermost = _Scope(frozenset(), frozenset(), 0, [])
        (sequence,) = _tree(text).children
        formula = _grouped(sequence.children, outermost)
    except _Fault as fault:
        problem, start, end = fault.args
        raise SentenceError.pointing(f"{label}, at character {start + 1}: {problem}", text, start, end) from None
    names = list(dict.fromkeys(free_variables(formula)))
    free = [name for name in names if re.fullmatch(VARIABLE, name)]
    for name in names:
        # Alone, x10 is a constant. Beside a free x9 it may well be meant as a variable.
        if re.fullmatch(r"[u-z]\d\d", name) and any(len(other) == 2 and other[0] == name[0] for other in free):
            raise SentenceError(
                f"{label}: {name!r} may be a variable or a constant. Bind the variables, as in ∀{name}."
            )
    for name in reversed(free):
        formula = ForAll(name, formula)
    if _height(formula) > MAX_NESTING:
        raise SentenceError(f"{label} nests deeper than the limit of {MAX_NESTING} levels.")
    return Parsed(formula, free, list(dict.fromkeys(outermost.widened)))


def _check_brackets(text: str) -> None:
    """Points at a bracket that has no partner. The grammar would notice it only further on."""
    opened: list[int] = []
    for found in re.finditer(r'"[^"]*"|[][()]', text):
        symbol = found[0]
        if symbol in _CLOSERS:
            opened.append(found.start())
            _check_nesting(len(opened), found.start())
        elif symbol in _CLOSERS.values():
            awaited = _CLOSERS[text[opened.pop()]] if opened else None
            if symbol != awaited:
                raise _Fault(f"This {symbol!r} closes nothing.", *found.span())
    if opened:
        raise _Fault(f"This {text[opened[-1]]!r} is never closed.", opened[-1], opened[-1] + 1)


def _check_nesting(depth: int, place: int) -> None:
    if depth > MAX_NESTING:
        raise _Fault(f"Here it nests deeper than the limit of {MAX_NESTING} levels.", place, place + 1)


def _height(formula: Formula) -> int:
    level, height = [formula], 0
    while level := [part for node in level for part in parts(node)]:
        height += 1
    return height


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _tree(text: str) -> Any:
    """Lark's parse tree of the text."""
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        place = error.pos_in_stream or 0
        symbol = text[place : place + 2] if text[place : place + 2] in _ADVICE else error.char
        advice = _ADVICE.get(symbol, "Put a name that has it in double quotes.")
        raise _Fault(f"'{symbol}' is not part of the notation. {advice}", place, place + len(symbol)) from None
    except UnexpectedToken as error:
        token, wanted = error.token, _in_words(error.expected)
        if token.type == "$END":
            raise _Fault(f"It ends where {wanted} should follow.", len(text), len(text) + 1) from None
        problem = f"Expected {wanted}, but found {str(token)!r}. {_ADVICE.get(str(token), '')}"
        raise _Fault(problem.strip(), token.start_pos, token.end_pos) from None


def _in_words(expected: Collection[str]) -> str:
    """What the grammar wanted, from the names of the tokens that it would have taken."""
    if "CONNECTIVE" in expected:
        return "a connective (∧ ∨ ⊕ → ↔)"
    if "COMMA" in expected:
        return "a comma or ')', since an argument is a name and no formula"
    return "a formula" if "NOT" in expected else "a name"


def _grouped(items: list[Any], scope: _Scope) -> Formula:
    """The formula of a sequence, whose `items` are operands and connectives in turn.

    A quantifier's scope is its own operand, unless that would leave its variable free further on. Then it is all the
    rest.
    """
    operands: list[Formula] = []
    for position in range(0, len(items), 2):
        operand, takes_the_rest = _operand(items[position], items[position + 1 :], scope)
        operands.append(operand)
        if takes_the_rest:
            break
    connectives = [_CONNECTIVES[token] for token in items[1::2]]
    return _by_precedence(operands, connectives[: len(operands) - 1], list(SYMBOLS))


def _operand(tree: Any, rest: list[Any], scope: _Scope) -> tuple[Formula, bool]:
    """The operand's formula, and whether one of its quantifiers has taken in the `rest` of the sequence.

    An operand is an atom or a bracket, after any number of *prefixes*, which are negations and quantifiers.
    """
    *prefixes, primary = tree.children
    if not prefixes:
        return _primary(primary, scope), False
    depth = scope.depth + len(prefixes)
    _check_nesting(depth + 1, prefixes[0].start_pos)

    later_operands = rest[1::2]
    reaching = {
        place: variable
        for place, prefix in enumerate(prefixes)
        for variable in _variables(prefix)
        if variable not in scope.bound and _occurs_free(variable, later_operands)
    }
    scope.widened.extend(reaching.values())
    if reaching:  # The prefixes up to the last that reaches govern the whole rest. The others stay with the operand.
        cut = max(reaching) + 1
        outer, inner = prefixes[:cut], prefixes[cut:]
        body = [type(tree)("operand", [*inner, primary]), *rest]
        depth += 1
    else:
        outer = prefixes
        body = [type(tree)("operand", [primary])]

    formula = _grouped(body, _scope_under(outer, body[::2], scope._replace(depth=depth)))
    for prefix in reversed(outer):
        if prefix.type == "NOT":
            formula = Not(formula)
        quantifier = Exists if prefix.startswith(("∃", "exist")) else ForAll
        for variable in reversed(_variables(prefix)):
            formula = quantifier(variable, formula)
    return formula, bool(reaching)


def _scope_under(prefixes: list[Any], operands: list[Any], scope: _Scope) -> _Scope:
    """The scope with the variables that these prefixes bind in the operands. Refuses one that looks like a slip."""
    binders = [(variable, prefix) for prefix in prefixes for variable in _variables(prefix)]
    bound = scope.bound.union(variable for variable, _ in binders)
    idle = scope.idle
    for variable, prefix in binders:
        if not _occurs_free(variable, operands):
            idle |= {variable}
            free = [name for name in _names_in(operands) - bound if _occurs_free(name, operands)]
            _refuse(look_alikes.problem_with_a_variable(variable, free), prefix)
    return _Scope(bound, idle, scope.depth, scope.widened)


def _primary(tree: Any, scope: _Scope) -> Formula:
    return _grouped(tree.children, scope) if tree.data == "sequence" else _atom(tree, scope)


def _by_precedence(operands: list[Formula], between: list[type[Connective]], order: list[type[Connective]]) -> Formula:
    """Joins operands by the connectives `between` them. `order` has the connectives from tightest to loosest."""
    if not between:
        return operands[0]
    *tighter, loosest = order
    cuts = [0, *(position for position, connective in enumerate(between, 1) if connective is loosest), len(operands)]
    groups = [_by_precedence(operands[start:end], between[start : end - 1], tighter) for start, end in pairwise(cuts)]
    if loosest is Implies:  # The only one that groups to the right.
        _check_nesting(len(groups), 0)
        return reduce(lambda right, left: Implies(left, right), reversed(groups))
    return joined(loosest, groups)


def _variables(prefix: Any) -> list[str]:
    """The variables that a quantifier binds. A negation has none."""
    if prefix.type != "QUANTIFIER":
        return []
    words = re.findall(r"\w+'*", prefix)
    return words if prefix[0] in "∀∃" else words[1:]  # The first word is `all` or `exists`.


def _occurs_free(variable: str, trees: Sequence[Any]) -> bool:
    """Whether the variable occurs in these operands before any quantifier binds it anew."""
    for tree in trees:
        if isinstance(tree, str):
            if tree == variable:
                return True
        elif any(variable in _variables(child) for child in tree.children if isinstance(child, str)):
            return False
        elif _occurs_free(variable, tree.children):
            return True
    return False


def _names_in(trees: Sequence[Any]) -> set[str]:
    return {str(token) for tree in trees for token in tree.scan_values(lambda token: token.type == "NAME")}


def _refuse(problem: str | None, token: Any) -> None:
    """Raises the problem, if there is one and the token is not in quotes."""
    if problem and token[0] not in '"“':
        raise _Fault(problem, token.start_pos, token.end_pos)


def _atom(tree: Any, scope: _Scope) -> Formula:
    """An equation, a truth value, a proposition, or a predicate with its arguments."""
    if len(tree.children) == 3:
        left, sign, right = tree.children
        return negated_if(sign[0] != "=", Equals((_term(left, scope), _term(right, scope))))
    (term,) = tree.children
    name, *arguments = getattr(term, "children", [term])
    if name in TRUTH_VALUES and not arguments:
        return negated_if(not TRUTH_VALUES[name], Truth())
    if name in scope.bound:
        _refuse(f"{str(name)!r} is a variable here, so it cannot be a predicate.", name)
    has_a_compound = any(len(getattr(argument.children[0], "children", ())) > 1 for argument in arguments)
    inner_names = _names_in(arguments) if has_a_compound else ()
    _refuse(look_alikes.problem_with_a_predicate(name.value, inner_names, has_a_compound), name)
    if not arguments:
        _refuse(look_alikes.problem_with_a_proposition(name.value, scope.bound, scope.idle), name)
    return Atom(name.strip('"“”'), tuple([_argument(argument, scope) for argument in arguments]))


def _argument(tree: Any, scope: _Scope) -> Term:
    """A term, or several words that make one name, as in `livesIn(x, New York)`."""
    words = tree.children
    if len(words) == 1:
        return _term(words[0], scope)
    for word in words:
        is_a_variable = word in scope.bound or re.fullmatch(VARIABLE, word.removesuffix("'s").removesuffix("’s"))
        if is_a_variable or word in ("or", "not") or word[0] in '"“':
            problem = "These are several words. Part arguments with commas, or put one name in double quotes."
            raise _Fault(problem, words[0].start_pos, words[-1].end_pos)
    return " ".join(words)


def _term(tree: Any, scope: _Scope) -> Term:
    written, *arguments = tree.children
    name = written.value.strip('"“”')
    if arguments:
        return Application(name, tuple([_argument(argument, scope) for argument in arguments]))
    if name in scope.bound or re.fullmatch(VARIABLE, name):
        # A name in quotes is never a variable, so it keeps them where it would be taken for one.
        return name if name == written else f'"{name}"'
    _refuse(look_alikes.problem_with_a_constant(name, scope.bound, scope.idle), written)
    return name
