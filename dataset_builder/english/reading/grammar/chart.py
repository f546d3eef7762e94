"""What the rules of the grammar share while they read one sentence, from the top down."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from dataset_builder.english.reading.meanings import Meaning, Mention
from dataset_builder.english.reading.tokens import Tokens
from dataset_builder.english.reading.vocabulary import Vocabulary
from dataset_builder.logic.formulas import Formula
from dataset_builder.support.budget import Budget

M = TypeVar("M", bound=Meaning)
Parses = Iterable[tuple[int, M]]
"""The readings of a phrase, each with the position after its last word."""
GrammarRule = Callable[..., Parses[Meaning]]

_MEANINGS_KEPT = 2
"""Two readings of a phrase are enough to tell that it has more than one."""
_STEPS_FOR_A_SENTENCE = 1_000_000
_LOOK_AHEAD = 4
"""So many empty words follow a sentence, so that a rule can look past its end."""


class Context(NamedTuple):
    """What a rule must know of the phrases around it."""

    variable: str = ""
    """Stands for the individual that the phrase is about. A whole sentence has none."""
    numbers: Collection[str] = ()
    """Whether that individual is spoken of in the singular, the plural or either."""
    negative: bool = False
    """Whether the phrase lies under a negation or in a condition, where `any` means `some`."""
    governor: str = ""
    """The verb whose object the phrase is."""
    supposed: bool = False
    """Whether the phrase lies in a condition."""
    denied: bool = False
    """Whether its own clause has `does not`, `is not` or `neither` before it."""


class Chart:
    """One sentence, the phrases that have been found in it, and why others failed. A position is the index of a word.

    A noun phrase may have a relative clause, which has noun phrases in its turn. So that the modules need not import
    each other, the chart is given the rule for a `relative_clause`.
    """

    def __init__(self, tokens: Tokens, vocabulary: Vocabulary, relative_clause: GrammarRule) -> None:
        self.tokens, self.vocabulary, self.relative_clause = tokens, vocabulary, relative_clause
        self.words = [*tokens.words, *[""] * _LOOK_AHEAD]
        self.content = [*tokens.content, *[False] * _LOOK_AHEAD]
        """Whether each word is a content word, such as a noun or a verb, and no word of the grammar itself."""
        self.memo: dict[tuple[Any, ...], list[Any]] = {}
        self.mentions: dict[str, Mention] = {}
        """The noun phrases so far, by their variables or names."""
        self.ends_of_objects: set[int] = set()
        """The positions at which the object of some verb or preposition may end."""
        self.furthest = 0
        """The position at which the most promising attempt failed."""
        self.expected: set[str] = set()
        """What would have let that attempt go on."""
        self.objections: dict[int, str] = {}
        """By position, why a reading that the words would allow was not taken."""
        self._budget = Budget(_STEPS_FOR_A_SENTENCE)

    def keep(self, kept: list[M], meaning: M) -> None:
        """Adds a meaning to others of the same words, unless enough of them, or an equal one, are there."""
        rivals = [rival for rival in kept if rival.joiner == meaning.joiner]
        if len(rivals) >= _MEANINGS_KEPT:
            self._budget.spend(10)
            return
        if rivals:
            self._budget.spend(2 * len(self.words))
            if any(rival.key == meaning.key for rival in rivals):
                return
        kept.append(meaning)

    def fits(self, start: int, end: int) -> bool:
        """Whether a phrase from `start` to `end` would cross no parenthesis."""
        for opening, closing in self.tokens.brackets:
            if opening < start < closing < end or start < opening < end < closing:
                return False
        return True

    def expect(self, position: int, what: str) -> None:
        """Notes what would have let the parse go on here, for the message if it fails."""
        if position > self.furthest:
            self.furthest, self.expected = position, set()
        if position == self.furthest:
            self.expected.add(what)

    def object_to(self, position: int, problem: str) -> None:
        """Notes why a reading that the words allow was not taken, for the message if no other is left."""
        self.objections.setdefault(position, problem)

    def past(self, position: int, *optional: str) -> int:
        """The position after the word here if that is one of the optional words, and otherwise this position."""
        return position + 1 if self.words[position] in optional else position

    def written(self, start: int, end: int | None = None) -> str:
        """The word at `start`, or the words up to `end`, as the user wrote them."""
        return " ".join(token.written for token in self.tokens.tokens[start : start + 1 if end is None else end])


def memoised(rule: Callable[..., Parses[M]]) -> Callable[..., list[tuple[int, M]]]:
    """Makes a rule work out its readings at each position only once. Otherwise the time would be exponential."""

    @wraps(rule)
    def remembering(chart: Chart, *arguments: Any, **options: Any) -> list[tuple[int, M]]:
        key = rule, *arguments, *options.items()
        found = chart.memo.get(key)
        if found is None:
            by_end: dict[int, list[M]] = {}
            for end, meaning in rule(chart, *arguments, **options):
                chart.keep(by_end.setdefault(end, []), meaning)
            found = chart.memo[key] = [(end, meaning) for end, meanings in by_end.items() for meaning in meanings]
        return found

    return remembering


def formulas(parses: Iterable[tuple[Any, ...]]) -> Iterator[tuple[int, Formula]]:
    """The end and the formula of each parse."""
    return ((end, meaning.formula) for end, meaning, *_ in parses)
