"""Lists of any phrase: "a baker, a poet or a judge", "neither sings nor dances", "Ann sings if Bob dances"."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from dataset_builder.english.reading.grammar.chart import Chart, Context, GrammarRule, Parses, memoised
from dataset_builder.english.reading.meanings import Meaning, connected
from dataset_builder.english.reading.tokens import CONDITIONALS, JOINERS, NOT_BOTH, OPENERS, SEPARATORS
from dataset_builder.logic.formulas import Or, Xor, negated_if, parts

NO_MAY_REACH_OVER = (
    "'no' or 'not' may deny one of these or each. "
    "Repeat it, as in 'no dog and no cat', or write 'is neither a fool nor a saint'."
)
NEGATIVE_OPENINGS = ("no", "not", "noone", "nobody", "nothing")


class Items(NamedTuple):
    """A kind of phrase that can be listed."""

    rule: GrammarRule
    objection: Callable[[Chart, int, int], str | None] | None = None
    """Given where a list starts and where a joiner stands, it says why that joiner could be misread, if it could."""


def list_of(chart: Chart, items: Items, position: int, context: Context, *more: Any) -> Iterator[tuple[int, Meaning]]:
    """One item, or several that are joined. Where `and` and `or` are mixed, each grouping is a reading.

    `more` are further arguments for the items' rule.
    """
    for end, meaning in _sequences(chart, items, position, context, *more):
        lacks_its_neither = meaning.joiner == "nor"
        if not lacks_its_neither and chart.fits(position, end):
            yield end, meaning
            if exclusive := _but_not_both(chart, position, end, meaning):
                yield end + 1, exclusive


@memoised
def _sequences(chart: Chart, items: Items, position: int, context: Context, *more: Any) -> Parses[Meaning]:
    """Like `list_of`, but the whole may cross a parenthesis, as it does in `( both A ) ( and B )`.

    It finds the readings in the order of their ends. Where a joiner follows one, that reading and each sequence after
    the joiner make a longer one.
    """
    by_end: dict[int, list[Meaning]] = defaultdict(list)
    for end, first in items.rule(chart, position, context, *more):
        # A list inside an item is no part of this list, so its joiner is forgotten.
        chart.keep(by_end[end], Meaning(first.formula) if first.joiner else first)
    for end, opened in _opened(chart, items, position, context, *more):
        chart.keep(by_end[end], opened)

    while by_end:
        middle = min(by_end)
        lefts = by_end.pop(middle)
        for left in lefts:
            yield middle, left
        if (position, middle + 1) in chart.tokens.brackets:  # "(A or B but not both)" can be an item in its turn.
            for left in lefts:
                if exclusive := _but_not_both(chart, position, middle, left):
                    chart.keep(by_end[middle + 1], exclusive)
        for end, longer in _continued(chart, items, lefts, position, middle, context, *more):
            chart.keep(by_end[end], longer)


def _opened(chart: Chart, items: Items, position: int, context: Context, *more: Any) -> Parses[Meaning]:
    """A list that begins with `both`, `either` or `neither`. It counts as one item."""
    joiner = OPENERS.get(chart.words[position])
    if not joiner:
        return
    inner = context._replace(negative=True, denied=True) if joiner == "nor" else context
    for end, sequence in _sequences(chart, items, position + 1, inner, *more):
        if sequence.joiner == joiner:
            yield end, Meaning(negated_if(joiner == "nor", sequence.formula))


def _continued(
    chart: Chart, items: Items, lefts: list[Meaning], start: int, middle: int, context: Context, *more: Any
) -> Parses[Meaning]:
    """The `lefts`, which run from `start` to `middle`, joined to each sequence after the joiner at `middle`."""
    word = chart.words[middle]
    is_conditional = word in CONDITIONALS and not context.variable  # Only whole sentences take an `if`.
    if not (word in SEPARATORS or is_conditional) or not chart.fits(start, middle):
        return
    inner = context._replace(negative=True, supposed=True) if word in ("if", "only if", "unless") else context
    for end, right in _sequences(chart, items, middle + 1, inner, *more):
        joiner = _joiner_meant(word, right)
        if not joiner or not _may_join(chart, items, start, middle, end):
            continue
        for left in lefts:
            # "(A and B) and C" is found as "A and (B and C)" too, and one grouping is enough.
            regroups = left.joiner == joiner and (start, middle) not in chart.tokens.brackets
            if not regroups and left.joiner != "nor":
                yield end, Meaning(connected(joiner, left.formula, right.formula), joiner)


def _joiner_meant(word: str, rest: Meaning) -> str | None:
    """What a word between items means, given the rest of the list. None if it cannot stand before that."""
    if word == ",":  # It stands for the word that joins the rest of its list.
        return rest.joiner if rest.joiner in JOINERS else None
    if rest.joiner == "nor" and word != "nor":
        return None
    return JOINERS.get(word, word)


def _may_join(chart: Chart, items: Items, start: int, joiner: int, end: int) -> bool:
    if items.objection and (problem := items.objection(chart, start, joiner)):
        chart.object_to(end, problem)
        return False
    if not chart.fits(joiner + 1, end):
        return False
    return chart.words[joiner] not in CONDITIONALS or ends_a_condition(chart, joiner, end)


def ends_a_condition(chart: Chart, start: int, end: int) -> bool:
    """Whether an `if` at `start` can end here. It takes in all up to a parenthesis, a pause or the next `and if`."""
    words = chart.words
    closes_a_parenthesis = any(opening <= start and closing == end for opening, closing in chart.tokens.brackets)
    another_follows = words[end] in JOINERS and words[end + 1] == "if"
    return not words[end] or closes_a_parenthesis or end in chart.tokens.pauses or another_follows


def _but_not_both(chart: Chart, start: int, end: int, meaning: Meaning) -> Meaning | None:
    """The exclusive reading of "A or B", if "but not both" follows it."""
    if chart.words[end] != NOT_BOTH or type(meaning.formula) is not Or:
        return None
    if not chart.fits(start, end + 1) or not _has_two_items(chart, start, end):
        return None
    return Meaning(Xor(*parts(meaning.formula)))


def _has_two_items(chart: Chart, start: int, end: int) -> bool:
    """Whether these words have just one `or` or comma, outside the parentheses that lie within them."""
    outside = set(range(start, end))
    for opening, closing in chart.tokens.brackets:
        if start <= opening and closing <= end and (opening, closing) != (start, end):
            outside -= set(range(opening, closing))
    return sum(chart.words[position] in ("or", ",") for position in outside) == 1


def is_denied_before(chart: Chart, start: int, joiner: int, denials: tuple[str, ...]) -> bool:
    """Whether one of the `denials` opens the list, or the item just before the joiner."""
    items = [position + 1 for position in range(start, joiner) if chart.words[position] in SEPARATORS]
    last_item = items[-1] if items else start
    return chart.words[start] in denials or chart.words[last_item] in denials


def is_an_unmarked_alternative(chart: Chart, joiner: int) -> bool:
    """Whether an `or` or a comma leads to a noun that has no `no` or `some` of its own, as in "no dogs or cats"."""
    is_unmarked = chart.content[joiner + 1] or chart.words[joiner + 1] in ("a", "an", "any")
    return is_unmarked and chart.words[joiner] not in ("and", "but")
