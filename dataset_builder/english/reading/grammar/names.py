"""The rule for a name: "Ann", "New York", "the bald eagle"."""

from collections.abc import Iterator

from dataset_builder.english.reading.grammar.chart import Chart, Context
from dataset_builder.english.reading.grammar.nouns import heads
from dataset_builder.english.reading.meanings import Mention
from dataset_builder.english.reading.vocabulary import SINGULAR
from dataset_builder.english.words.unread import ADVERBS_FIRST
from dataset_builder.english.words.word_classes import (
    ADJECTIVE,
    ADVERB,
    is_always_capitalised,
    is_proper_adjective,
    lemmas,
)
from dataset_builder.english.words.word_forms import RELATIVE_PRONOUNS, singular_of

DEFINITE_ARTICLES = ("the", "this")


def names(chart: Chart, position: int) -> Iterator[tuple[int, str]]:
    """Yields the end and the spelling of each name that may begin here. Any content word alone may be one."""
    start = chart.past(position, *DEFINITE_ARTICLES)
    has_article = start > position
    if not chart.content[start]:
        return
    if chart.tokens.is_capitalised(start):
        found = _capitalised(chart, start, has_article)
    elif has_article:
        found = _descriptions(chart, position)
    else:
        found = [(position + 1, chart.written(position).title())]

    for end, name in found:
        if has_article and chart.words[end] in ("of", *RELATIVE_PRONOUNS):
            problem = "'the' says that there is just one, and nothing can be counted. Write 'some' or 'every'."
            chart.object_to(end, problem)
        chart.mentions.setdefault(name, Mention(position, chart.words[end - 1] if name.islower() else ""))
        yield end, name


def _capitalised(chart: Chart, start: int, has_article: bool) -> list[tuple[int, str]]:
    """The whole run of capitalised words: "New York", or after an article, "Bank of England"."""

    def is_part_of_it(position: int) -> bool:
        return chart.content[position] and chart.tokens.is_capitalised(position)

    end = start + 1
    while is_part_of_it(end) or (has_article and chart.words[end] == "of" and is_part_of_it(end + 1)):
        end += 1
    if start == 0 and end > 1 and _is_mostly_an_adverb(chart.words[0]):  # "Perhaps Ann sings"
        chart.object_to(end - 1, f"{chart.written(0)!r} is an adverb. Leave it out, or join a name with hyphens.")
        return []
    return [(end, chart.written(start, end))]


def _is_mostly_an_adverb(word: str) -> bool:
    classes = lemmas(word)
    return ADVERB in classes and (ADJECTIVE not in classes or word in ADVERBS_FIRST)


def _descriptions(chart: Chart, article: int) -> list[tuple[int, str]]:
    """The article with a singular noun, and at most one word between: "the eagle", "the bald eagle"."""
    start = article + 1
    found = [
        (end, " ".join(chart.words[article:end]))
        for end, _, numbers in heads(chart, start, Context(), SINGULAR)
        if SINGULAR in numbers and end - start <= 2 and not any(map(_compares, chart.words[start : end - 1]))
    ]
    noun = chart.words[start]
    if not found and chart.vocabulary.is_clearly_plural(noun):
        chart.object_to(start + 1, f"'the {noun}' may be all or some. Write 'all {noun}' or 'some {noun}'.")
    return found


def _compares(word: str) -> bool:
    """Whether it is a comparative or a superlative. "The tallest man" says more than a name does."""
    return ADJECTIVE in lemmas(word) and word not in lemmas(word)[ADJECTIVE]


def is_a_name_without_a_capital(chart: Chart, position: int) -> bool:
    """Whether a word that has no capital is a name: it is one elsewhere, or it is no common word."""
    word = chart.words[position]
    is_unknown = not lemmas(word) and singular_of(word) == word and not word.endswith("ly")
    is_uncommon = is_always_capitalised(word) or is_unknown
    return _is_a_name_elsewhere(chart, position) or (not chart.tokens.has_case and is_uncommon)


def is_a_name_after_is(chart: Chart, position: int, end: int) -> bool:
    """Whether the words after `is` are a name. `Tully` is, and `Greek` and the `B` of "Some A is B" are not."""
    word = chart.words[position]
    if end > position + 1 or _is_a_name_elsewhere(chart, position):
        return True
    is_a_kind = len(word) == 1 or is_proper_adjective(word) or chart.vocabulary.is_counted(word)
    return chart.tokens.is_capitalised(position) and not is_a_kind


def _is_a_name_elsewhere(chart: Chart, position: int) -> bool:
    """Whether the argument has the word where only a name can stand, and nothing here speaks against that.

    Beside the name `Rose`, `rose` is still a common word, if the sentence uses capitals in the usual way.
    """
    word = chart.words[position]
    is_common_here = chart.tokens.has_case and not chart.tokens.is_capitalised(position) and lemmas(word)
    return word in chart.vocabulary.names and not is_common_here
