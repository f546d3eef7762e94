"""Finds names that the parser would take for one thing, and a logician for another.

A logician reads the `Fx` of `∃x Fx` as F(x). The parser would read one proposition, and prove the wrong thing. So each
`problem_with_…` function returns a message that gives a spelling which works, or None if the name is safe. A name in
double quotes is always safe.

`bound` are always the variables of the quantifiers around the name. `idle` are those of them that occur nowhere in
their scope, which is a sign that they hide in a name.
"""

import re
from collections.abc import Collection

VARIABLE = r"[u-z]\d?"
"""Where no quantifier binds it, such a name is universal. `y1984` is a constant."""
_LIKE_A_VARIABLE = re.compile(r"[U-Z]\d?'*|[u-z]\d?'+|[u-zU-Z](?:_\d|[₀-₉])|_\w*")
_TEXTBOOK_ATOM = re.compile(r"[^\W\d]_?(?:(?:[a-z]\d?'*){1,2}|(?:[a-xz]\d?){3}|(?:[a-du-z]\d?){3,4})|[a-z][A-Z][a-z]")
"""Such as `Fx`, `Rxy` and `xRy`. Many an English word ends in y, so `Busy` is none."""
_ATOM_WITH_FREE_VARIABLES = re.compile(r"[A-Z]_?(?:[u-z]\d?)+|[u-z][A-Z][u-z]")
_BINDER_WORDS = re.compile(r"(?i)(?:there_?)?exists?|exists?_?[u-z]|(?:for_?)?(?:some|each|every|any)|for_?all.*")
_OPERATOR_WORDS = frozenset(["not", "and", "or", "all", "forall", "implies", "xor", "iff", "exists", "exist"])


def problem_with_a_proposition(name: str, bound: Collection[str], idle: Collection[str]) -> str | None:
    """Refuses a proposition that seems to have a variable in it, such as `Fx`, `xRy` or `Dog_x`."""
    seems_to_have_a_variable = (
        _has_a_bound_variable(name, bound)
        or _has_an_idle_variable(name, bound, idle)
        or _ATOM_WITH_FREE_VARIABLES.fullmatch(name)
    )
    if not seems_to_have_a_variable:
        return None
    return (
        f"{name!r} would be one proposition, with no variable in it. Put arguments in brackets, as in F(x) and "
        f'R(x, y). If it is a proposition, write "{name}".'
    )


def _has_a_bound_variable(name: str, bound: Collection[str]) -> bool:
    """As `Rxy` and `Dog_x` have x."""
    letters = ""
    if _TEXTBOOK_ATOM.fullmatch(name):
        letters = name[1:] if name[0].isupper() else name
    return any(variable in letters or variable in _pieces(name) for variable in bound)


def _has_an_idle_variable(name: str, bound: Collection[str], idle: Collection[str]) -> bool:
    """As `Dogx` and `XIsDog` have x."""
    ending = name.removesuffix("y") if "y" in bound else name  # `Lovesxy` has x and y, but `Sunny` has no y.
    words = re.findall(r"[A-Z][a-z]*", name)
    for variable in idle:
        ends_with_it = variable != "y" and ending.endswith(variable)
        has_it_as_a_word = len(words) > 1 and variable.upper() in words
        if ends_with_it or has_it_as_a_word:
            return True
    return False


def problem_with_a_constant(name: str, bound: Collection[str], idle: Collection[str]) -> str | None:
    """Refuses a constant that seems to be a variable, such as `X`, or to have one in it, such as `fatherOfX`."""
    has_one_as_a_word = any(variable in _pieces(name) or name.endswith(f"Of{variable.upper()}") for variable in bound)
    likely_variables = [variable for variable in bound if variable in idle or variable in "xyz"]
    is_a_letter_and_a_variable = len(name) == 2 and any(variable in name for variable in likely_variables)  # `fx`
    is_all_variables = len(name) > 1 and all(letter in bound for letter in name)  # The `xy` of `R(xy)`
    if has_one_as_a_word or is_a_letter_and_a_variable or is_all_variables:
        return (
            f"{name!r} would be a constant, with no variable in it. Write a function with brackets, as in f(x), and "
            f'part arguments with commas. If it is a constant, write "{name}".'
        )
    if _LIKE_A_VARIABLE.fullmatch(name):
        return f'{name!r} may be a variable or a constant. Bind it, as in ∀{name}, or write "{name}" for a constant.'
    return None


def problem_with_a_variable(variable: str, names_in_its_scope: Collection[str]) -> str | None:
    """Refuses an idle variable that looks like a slip, as in `∀X P(x)` and `∃xy R(x, y)`. Others are legal."""
    if variable.swapcase() in names_in_its_scope and re.fullmatch(VARIABLE, variable.swapcase()):
        return f"{variable!r} does not bind {variable.swapcase()!r}. Write the variable in one letter case."
    letters = re.findall(r"[^\W\d]\d*'*", variable)
    if len(letters) > 1 and any(letter in names_in_its_scope for letter in letters):
        return f"{variable!r} would be one variable. Give each its own quantifier, as in ∃x ∃y R(x, y)."
    return None


def problem_with_a_predicate(name: str, names_in_its_arguments: Collection[str], has_a_compound: bool) -> str | None:
    """Refuses a predicate that is meant as a connective or a quantifier, as in `Not(p)` and `Exists(x, Dog(x))`.

    `has_a_compound` tells whether some argument is more than a name.
    """
    binds = _BINDER_WORDS.fullmatch(name) or (name[0] in "AE" and name[1:] in names_in_its_arguments)
    is_an_operator = name.casefold() in _OPERATOR_WORDS - {"exists", "exist"}
    if is_an_operator or (has_a_compound and binds):
        return f"{name!r} would be read as a predicate. Use ¬ ∧ ∨ ⊕ → ↔ ∀ ∃, as in ∃x Dog(x)."
    if name in names_in_its_arguments:
        return f"{name!r} would be a predicate and its own argument. Give each variable a quantifier, as in ∀x ∀{name}."
    return None


def needs_quotes(name: str, bound: Collection[str], is_a_constant: bool) -> bool:
    """Whether a constant or a proposition, written bare under these quantifiers, might be refused or misread."""
    if name.lower() in _OPERATOR_WORDS:
        return True
    if is_a_constant:
        return bool(problem_with_a_constant(name, bound, bound))
    return name in bound or bool(problem_with_a_proposition(name, bound, bound))


def _pieces(name: str) -> list[str]:
    """The parts of a name between its underscores and other marks, and the name without its last prime."""
    return re.split(r"[\W_]+", name) + re.findall(r"^\w+'*(?=')", name)
