"""The errors that bad input raises. The command line shows each as one message and exits with 2."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""


class LexiconError(InputError):
    """A lexicon is malformed or contradicts itself."""


class SentenceError(InputError):
    """A sentence is malformed, or two sentences do not form a pair."""


class NoRelationError(InputError):
    """One sentence of a pair is always true or always false, so none of the seven relations holds."""


class LeakError(RuntimeError):
    """The splits overlap where they must not. This is a fault of the builder, never of its input."""


def nearest(word: str, known: Iterable[str]) -> str:
    """The known word that is spelt most like `word`."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    return by_folded[get_close_matches(word.casefold(), by_folded, n=1, cutoff=0)[0]]


def look_up(table: Mapping[str, T], name: str, kind: str) -> T:
    """A row of one of our tables, or an error that lists the rows there are."""
    if name not in table:
        raise InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(table)}.")
    return table[name]


class TooFewPairsError(InputError):
    """A sampler has given up, since the lexicon yields too few pairs of some kind."""
