"""A noun or a verb with its sign, as in `not Romans`."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from dataset_builder.logic.formulas import Atom, Formula, negated_if


class SignedWord(NamedTuple):
    """A word, with or without its own `not`."""

    word: str
    negated: bool = False

    @lru_cache(maxsize=1 << 12)  # noqa: B019 (These are small values, and looking one up is quicker than making it.)
    def __invert__(self) -> "SignedWord":
        return SignedWord(self.word, not self.negated)

    def substituted(self, substitution: Mapping[str, str]) -> "SignedWord":
        return SignedWord(substitution.get(self.word, self.word), self.negated)

    def __str__(self) -> str:
        return f"not {self.word}" if self.negated else self.word


def literal(term: SignedWord, *arguments: str) -> Formula:
    """The formula that says a signed word of these arguments, such as `¬Romans(x)`."""
    return negated_if(term.negated, Atom(term.word, arguments))
