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

    @classmethod
    def pointing(cls, problem: str, text: str, start: int, end: int) -> "SentenceError":
        """Shows the text, with a mark under the characters from `start` to `end`."""
        shown = "".join(character if character.isprintable() else " " for character in text)
        return cls(f"{problem}\n    {shown}\n    {' ' * start}{'^' * (end - start)}")


class NoRelationError(InputError):
    """One sentence of a pair is always true or always false, so none of the seven relations holds."""


class LeakError(RuntimeError):
    """The splits overlap where they must not. This is a fault of the builder, never of its input."""


class TooFewPairsError(InputError):
    """A sampler has given up, since the lexicon yields too few pairs of some kind."""


def own_fault(error: Exception) -> str:
    """What to say of a row on which our own code has failed. It is listed like a bad row, and the others go on."""
    return f"fol_nli failed on this row, which is a fault to report to its authors: {error!r:.300}"


def first_line(error: BaseException) -> str:
    """The opening of a library's error message, which may go on for a page."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]


def nearest(word: str, known: Iterable[str], likeness: float = 0) -> str | None:
    """The known word that is spelt most like `word`, if any has this `likeness`, on a scale from 0 to 1."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(word.casefold(), by_folded, n=1, cutoff=likeness)
    return by_folded[matches[0]] if matches else None


def look_up(table: Mapping[str, T], name: str, kind: str) -> T:
    """A row of one of our tables, or an error that lists the rows there are."""
    if name not in table:
        raise InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(table)}.")
    return table[name]


def refuse_unused(why: str, **arguments: object) -> None:
    """Raises an `InputError` if one of these arguments was given, since it would have no effect. None and False count
    as not given.
    """
    for name, value in arguments.items():
        if value is not None and value is not False:
            raise InputError(f"`{name}` (--{name.replace('_', '-')}) would be ignored: {why}.")
