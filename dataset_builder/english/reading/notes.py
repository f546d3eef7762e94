"""Notes on how an argument was read, for what may surprise its author."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dataset_builder.english.reading.symbols import words_of
from dataset_builder.english.words.word_classes import lemmas
from dataset_builder.english.writing.phrases import listed
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.lexicon import Lexicon, fold
from dataset_builder.logic.formulas import (
    Application,
    Formula,
    atoms,
    free_variables,
    terms_of,
)
from dataset_builder.logic.parsing import Parsed
from dataset_builder.support.errors import nearest

_ALIKE = 0.8


def notes_on_a_formula(label: str, parsed: Parsed) -> Iterator[str]:
    if parsed.closed_over:
        yield f"{label} has {listed(parsed.closed_over)} free, which was read as 'for all'."
    if parsed.widened:
        yield f"{label} has {listed(parsed.widened)} beyond the next connective, so its quantifier takes in the rest."


def notes_on_symbols(formulas: Sequence[Formula], lexicon: Lexicon | None) -> list[str]:
    """Notes on a symbol that is used in two ways, and on two symbols that may be one word in two spellings."""
    roles = _roles_of_symbols(formulas)
    notes = [
        f"{symbol!r} is {listed(list(its_roles))}. These were read as different symbols."
        for symbol, its_roles in roles.items()
        if len(its_roles) > 1
    ]
    notes += [
        f"{name!r} was read as a name. A variable without a quantifier has at most one digit."
        for name in roles
        if re.fullmatch(r"[u-z]\d\d", name) and "a name" in roles[name]
    ]
    seen_by_role: dict[str, dict[str, str]] = defaultdict(dict)
    if lexicon:
        for table, role in (NOUNS, "a predicate of 1"), (VERBS, "a predicate of 2"):
            seen_by_role[role] = {fold(word): word for word in lexicon[table].words}
    for symbol in sorted(roles):
        seen = seen_by_role[next(iter(roles[symbol]))]
        is_numbered = symbol[-1].isdigit()  # Numbered words are meant to differ.
        if seen.get(fold(symbol)) != symbol and len(symbol) > 3 and not is_numbered:
            similar = nearest(fold(symbol), seen, _ALIKE)
            if similar and not _are_two_words(seen[similar], symbol):
                notes.append(f"{seen[similar]!r} and {symbol!r} were read as different words.")
        seen[fold(symbol)] = symbol
    return notes


def _roles_of_symbols(formulas: Sequence[Formula]) -> dict[str, dict[str, None]]:
    """What each symbol is used as, such as "a name" or "a predicate of 2", in order of appearance."""
    roles: dict[str, dict[str, None]] = defaultdict(dict)
    for formula in formulas:
        for name in free_variables(formula):
            roles[name]["a name"] = None
        for atom in atoms(formula):
            roles[atom.word][f"a predicate of {len(atom.arguments)}"] = None
        for term in terms_of(formula):
            if isinstance(term, Application):
                roles[term.function][f"a function of {len(term.arguments)}"] = None
    return roles


def _are_two_words(symbol: str, other: str) -> bool:
    """Whether they differ in words of the dictionary that are no forms of each other, as `Female` and `Male` do."""
    first, second = set(words_of(symbol)), set(words_of(other))
    if not all(map(lemmas, first ^ second)):
        return False
    first_stems, second_stems = (
        {stem for word in words for stems in lemmas(word).values() for stem in stems}
        for words in (first - second, second - first)
    )
    return bool(first_stems and second_stems) and first_stems.isdisjoint(second_stems)
