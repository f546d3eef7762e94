"""The rules for what follows `is` or `are`: "tall", "a baker", "in some town", "loved by Ann", "Tully".

That verb is called the *copula*. The rules are given its position, since in a list it is not the word just before.
"""

from collections.abc import Iterator

from dataset_builder.english.reading.grammar.chart import Chart, Context, Parses, formulas
from dataset_builder.english.reading.grammar.lists import (
    NO_MAY_REACH_OVER,
    Items,
    is_an_unmarked_alternative,
    is_denied_before,
    list_of,
)
from dataset_builder.english.reading.grammar.names import is_a_name_after_is, names
from dataset_builder.english.reading.grammar.noun_phrases import kind, objects, owned, with_clauses
from dataset_builder.english.reading.grammar.nouns import signed
from dataset_builder.english.reading.meanings import AS_ADJECTIVE, AS_STATE, AS_VERB, Meaning
from dataset_builder.english.reading.tokens import DETERMINERS, QUANTIFIER_WORDS, SEPARATORS
from dataset_builder.english.reading.vocabulary import PLURAL, SINGULAR
from dataset_builder.english.words.unread import QUANTITIES
from dataset_builder.english.words.word_forms import PREPOSITIONS, is_progressive
from dataset_builder.logic.formulas import Equals, Formula, Truth, negated_if

_Formulas = Iterator[tuple[int, Formula]]


def complements(chart: Chart, position: int, context: Context, copula: int) -> Parses[Meaning]:
    return list_of(chart, Items(_complement, _objection), position, context, copula)


def _objection(chart: Chart, start: int, joiner: int) -> str | None:
    """Refuses "is no fool or saint"."""
    may_reach_over = is_denied_before(chart, start, joiner, ("no",)) and is_an_unmarked_alternative(chart, joiner)
    return NO_MAY_REACH_OVER if may_reach_over else None


def _complement(chart: Chart, position: int, context: Context, copula: int) -> Parses[Meaning]:
    """One complement, with any `not` or `no` before it."""
    chart.expect(position, "a noun")
    start = chart.past(position, "not", "no")
    negated = start > position
    context = context._replace(negative=context.negative or negated, denied=context.denied or negated, governor="")
    for end, formula in _unsigned(chart, start, context, copula, after_no=chart.words[position] == "no"):
        yield end, Meaning(negated_if(negated, formula))


def _unsigned(chart: Chart, position: int, context: Context, copula: int, after_no: bool) -> _Formulas:
    words = chart.words
    word = words[position]
    indefinite = ("some", "any") if context.negative else ("some",)

    yield from formulas(owned(chart, position, context))  # "is Ann's friend"
    if QUANTIFIER_WORDS.get(word) in indefinite:  # "is someone who sings"
        for end, formula in formulas(with_clauses(chart, position + 1, Truth(), context)):
            if words[end] != "but":
                yield end, formula
    elif word in PREPOSITIONS and not chart.content[position]:  # "is in some town"
        yield from formulas(objects(chart, position + 1, context, AS_STATE, word))

    if after_no:  # "is no fool"
        yield from formulas(kind(chart, position, context, after_is=True))
    elif DETERMINERS.get(word) in indefinite and word not in ("a certain", "one"):  # "is a baker"
        yield from formulas(kind(chart, position + 1, context, after_is=True))
    if words[position : position + 2] == ["one", "of"]:  # "is one of Ann's friends", "is one of the bakers"
        yield from formulas(owned(chart, position + 2, context))
        for end, formula in formulas(kind(chart, position + 3, context, after_is=True)):
            if words[position + 2] == "the":
                yield end, formula

    identities = [  # "is Tully"
        (end, Equals((context.variable, name)))
        for end, name in names(chart, position)
        if words[copula] == "is" and is_a_name_after_is(chart, position, end)
    ]
    yield from identities
    if chart.content[position] and not identities and not after_no:
        yield from _adjectives(chart, position, context)
        yield from _bare_nouns(chart, position, context, copula)


def _adjectives(chart: Chart, position: int, context: Context) -> _Formulas:
    """A complement such as "tall", "taller-than Bob", "afraid of Bob" or "loved by Ann"."""
    word, following = chart.words[position : position + 2]
    head, hyphen, last = word.rpartition("-")
    if hyphen and (last in PREPOSITIONS or last == "than"):
        yield from formulas(objects(chart, position + 1, context, AS_STATE, f"{head} {last}"))

    adjective = chart.vocabulary.adjective(word.removeprefix("non-"))
    if not adjective:
        return
    yield position + 1, signed(word, AS_ADJECTIVE, adjective, context.variable)
    if following == "by" and (verb := chart.vocabulary.participle(word)):
        yield from formulas(objects(chart, position + 2, context, AS_VERB, verb, inverse=True))
    elif following in PREPOSITIONS and not (word in QUANTITIES and following == "of"):  # Not "is kind of tall".
        yield from formulas(objects(chart, position + 2, context, AS_STATE, f"{adjective} {following}"))


def _bare_nouns(chart: Chart, position: int, context: Context, copula: int) -> _Formulas:
    """A noun with no article, as in "are bakers" and "is gold"."""
    words = chart.words
    word = words[position]
    if is_progressive(word) and chart.content[position + 1]:
        chart.object_to(position + 1, f"'{words[copula]} {word}' is a tense. Write it as in 'Ann bakes some cake'.")
        return

    is_an_adjective = bool(chart.vocabulary.adjective(word.removeprefix("non-")))
    is_listed = words[position - 1] in SEPARATORS
    modifier = position - 3  # In "are big cats and dogs", the dogs may be big too.
    follows_a_modified_noun = is_listed and modifier > copula and all(chart.content[modifier : modifier + 2])
    if follows_a_modified_noun and not is_an_adjective:
        chart.object_to(position, f"{words[modifier]!r} may go with {word!r} too. Repeat it, or put {word!r} first.")
        return

    for end, meaning, numbers in kind(chart, position, context, after_is=True):
        is_alone = end == position + 1
        if words[copula] == "is":
            agrees = SINGULAR in numbers and not chart.content[position + 1]
        else:
            agrees = PLURAL in numbers or (is_alone and not is_listed)
        is_read_as_an_adjective = is_an_adjective and (is_alone or words[position + 1] in PREPOSITIONS)
        if agrees and not is_read_as_an_adjective:
            yield end, meaning.formula
