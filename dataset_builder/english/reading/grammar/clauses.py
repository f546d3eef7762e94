"""The rules for whole sentences: a subject with its verb phrases, "There is …", and "If …, then …"."""

from dataset_builder.english.reading.grammar.chart import Chart, Context, Parses
from dataset_builder.english.reading.grammar.lists import (
    NEGATIVE_OPENINGS,
    NO_MAY_REACH_OVER,
    Items,
    ends_a_condition,
    is_an_unmarked_alternative,
    is_denied_before,
    list_of,
)
from dataset_builder.english.reading.grammar.noun_phrases import bare, noun_phrase
from dataset_builder.english.reading.grammar.verb_phrases import (
    has_a_singular_verb,
    is_a_verb,
    main_verb,
    relative_clause,
    verb_phrases,
)
from dataset_builder.english.reading.meanings import NAME, Meaning, NounPhraseMeaning, connected
from dataset_builder.english.reading.tokens import CONDITIONALS, DENIAL, OPENERS, PRONOUNS, SEPARATORS, Tokens
from dataset_builder.english.reading.vocabulary import Vocabulary
from dataset_builder.english.words.word_forms import PREPOSITIONS, is_its_own_past, is_progressive
from dataset_builder.logic.formulas import Formula, Not, Truth, free_variables
from dataset_builder.logic.signed_words import SignedWord

_ALL, _SOME = SignedWord("all"), SignedWord("some")


def parse(tokens: Tokens, vocabulary: Vocabulary) -> tuple[list[Formula], Chart]:
    """The different formulas that the sentence can mean, and its chart. If there are none, the chart says why."""
    chart = Chart(tokens, vocabulary, relative_clause)
    readings: list[Meaning] = []
    for end, meaning in _sentences(chart, 0, Context()):
        chart.expect(end, "the end")
        if not chart.words[end]:
            chart.keep(readings, Meaning(meaning.formula))
    return [meaning.formula for meaning in readings], chart


def _sentences(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    return list_of(chart, Items(_sentence), position, context)


def _sentence(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    word, following = chart.words[position : position + 2]
    if word == DENIAL:
        for end, denied in _sentences(chart, position + 1, context._replace(negative=True)):
            yield end, Meaning(Not(denied.formula))
    elif word in ("if", "unless"):
        yield from _conditional(chart, position, context)
    elif word == "there" and following in ("is", "are", "exists", "exist"):
        things = Items(_what_there_is, _objection_to_what_there_is)
        # With a variable, its items are not taken for whole sentences, which an `if` could join.
        yield from list_of(chart, things, position + 2, context._replace(variable="there"))
    else:
        yield from _clause(chart, position, context)


def _conditional(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    """The sentences "If A, then B" and "Unless A, B"."""
    for middle, condition in _sentences(chart, position + 1, Context(negative=True, supposed=True)):
        for end, result in _sentences(chart, chart.past(middle, "then", ","), context):
            chart.expect(end, "the end")
            if ends_a_condition(chart, position, end):
                yield end, Meaning(connected(chart.words[position], result.formula, condition.formula))


def _what_there_is(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    """What follows "There is" or "There are"."""
    inner = Context(negative=context.negative or chart.words[position] == "not")
    is_an_adjective = chart.content[position] and chart.vocabulary.adjective(chart.words[position])
    bare_nouns = [
        (end, phrase)
        for end, phrase in bare(chart, position, _SOME, inner)
        if end > position + 1 or not is_an_adjective
    ]
    for end, phrase in [*noun_phrase(chart, position, inner), *bare_nouns]:
        if phrase.quantifier.word in ("some", "no"):
            yield end, Meaning(phrase.over(Truth()))


def _objection_to_what_there_is(chart: Chart, start: int, joiner: int) -> str | None:
    """Refuses "There are no dogs or cats", and also "There are no dogs and cats"."""
    goes_on_unmarked = chart.content[joiner + 1] or is_an_unmarked_alternative(chart, joiner)
    return NO_MAY_REACH_OVER if goes_on_unmarked and is_denied_before(chart, start, joiner, NEGATIVE_OPENINGS) else None


def _clause(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    """A subject and its verb phrases."""
    for after_subject, subject in _subjects(chart, position, context):
        quantifier, negated = subject.quantifier
        negative = quantifier != "all" and (context.negative or negated or quantifier in ("no", "only"))
        inner = Context(subject.variable, subject.numbers, negative)
        for end, predicate in verb_phrases(chart, chart.past(after_subject, ","), inner):
            meant = _as_meant(chart, subject, position, after_subject, context)
            if meant:
                yield end, Meaning(meant.over(predicate.formula))
            elif not chart.words[end]:
                chart.object_to(len(chart.words), _all_or_some(chart, position, after_subject))


def _subjects(chart: Chart, position: int, context: Context) -> Parses[NounPhraseMeaning]:
    """The readings of a subject. Only the verb's number tells a name from a plural that has no determiner."""
    word, vocabulary = chart.words[position], chart.vocabulary
    for end, phrase in noun_phrase(chart, position, context, is_subject=True):
        if phrase.quantifier != NAME or word in PRONOUNS or has_a_singular_verb(chart, end):
            yield end, phrase
        else:
            _explain_the_verb(chart, position, end)
    for end, phrase in bare(chart, position, _ALL, Context()):
        verb = main_verb(chart, end)
        is_plural = any(map(vocabulary.is_clearly_plural, chart.words[position:end]))
        may_be_a_name = not vocabulary.is_known(word) and is_its_own_past(verb)  # "Jonas hit Bob"
        if verb in ("are", "do") or (is_plural and not has_a_singular_verb(chart, end) and not may_be_a_name):
            yield end, phrase


def _as_meant(
    chart: Chart, subject: NounPhraseMeaning, start: int, verb: int, context: Context
) -> NounPhraseMeaning | None:
    """The subject as a careful reader takes it before this verb. None if it could mean all of its kind or some.

    "A dog is an animal" is about all dogs, but "A dog barks" may be about one. "Dogs are animals" is about all, but
    "Dogs are in the garden" and "Dogs are barking" may be about some.
    """
    words = chart.words
    if _opens_with_an_article(chart, start) and not context.supposed:
        is_a_definition = words[verb] == "is" and words[chart.past(verb + 1, "not")] in ("a", "an")
        is_general = set(free_variables(subject.formula)) == {subject.variable}  # Unlike "a friend of Ann".
        if is_a_definition and is_general and not context.negative:
            return NounPhraseMeaning(_ALL, subject.variable, subject.formula, subject.numbers)
        return None
    is_a_bare_plural = subject.quantifier == _ALL and chart.content[start]
    is_for_now = words[verb] == "are" and (words[verb + 1] in PREPOSITIONS or is_progressive(words[verb + 1]))
    return None if is_a_bare_plural and is_for_now else subject


def _opens_with_an_article(chart: Chart, start: int) -> bool:
    return chart.words[start] in ("a", "an") and not chart.content[start]


def _all_or_some(chart: Chart, start: int, end: int) -> str:
    """The message for a subject that `_as_meant` has refused."""
    subject = chart.written(start, end)
    if _opens_with_an_article(chart, start):
        noun = chart.written(start + 1, end)
        return f"{subject!r} may mean all of them or some. Write 'Every {noun}' or 'Some {noun}'."
    return f"{subject!r} may mean all of them or some. Write 'All {subject.lower()}' or 'Some {subject.lower()}'."


def _explain_the_verb(chart: Chart, start: int, end: int) -> None:
    """Notes why the words from `start` to `end` are no name with a verb that agrees."""
    word, name = chart.words[end], chart.written(start, end)
    opens_a_clause = start == 0 or chart.words[start - 1] in (*CONDITIONALS, *OPENERS, "then")
    if word in SEPARATORS and opens_a_clause:
        chart.object_to(end, "Subjects cannot be joined. Write 'Ann sings and Bob sings', or a premise for each.")
    elif chart.words[start] == "the" and word in ("are", "do"):
        advice = f"Write 'All {name.lower()}' or 'Some of {name.lower()}'."
        chart.object_to(end, f"{name!r} may mean all of them or some. {advice}")
    elif is_a_verb(chart, end):
        chart.expect(end, "a verb")
        chart.object_to(end, f"{word!r} is a past tense, or does not agree with {name!r}. Write it as in 'Ann sings'.")
