"""The rule for a *head*: a noun with the words before it, as in "dog", "big red dog" and "guard dog"."""

from collections.abc import Collection, Iterator

from dataset_builder.english.reading.grammar.chart import Chart, Context
from dataset_builder.english.reading.meanings import AS_ADJECTIVE, AS_NOUN, PERSON, THING, narrowed, said
from dataset_builder.english.words.unread import MOSTLY_VERBS, NOT_NARROWING, OF_DEGREE, TAKING_TWO
from dataset_builder.english.words.word_classes import ADJECTIVE, ADVERB, NOUN, inflections, is_proper_adjective, lemmas
from dataset_builder.english.words.word_forms import singular_of, with_article
from dataset_builder.logic.formulas import Formula, negated_if


def heads(
    chart: Chart, position: int, context: Context, number: str = ""
) -> Iterator[tuple[int, Formula, Collection[str]]]:
    """Yields the end, the formula and the grammatical numbers of each head. `number` is what its determiner needs."""
    words, vocabulary = chart.words, chart.vocabulary
    word = words[position]
    plain_word = word if vocabulary.is_listed(word) else word.removeprefix("non-")
    noun = vocabulary.noun(plain_word) if chart.content[position] else None
    if noun:
        yield position + 1, signed(word, AS_NOUN, noun.lemma, context.variable), (number,) if number else noun.numbers
    else:
        chart.expect(position, "a noun")

    # Each further word is tried as the noun, for as long as the words before it can be adjectives.
    modifiers, last = [], position
    while chart.content[last] and chart.content[chart.past(last + 1, ",")]:
        modifiers.append(last)
        last = chart.past(last + 1, ",")
        noun = vocabulary.noun(words[last])
        agrees = noun and (not number or number in noun.numbers)
        if noun and noun.is_sure and agrees and words[last - 1] != "," and not _may_be_a_verb(chart, last, number):
            head = _modified(chart, modifiers, last, noun.lemma, context)
            if head:
                yield last + 1, head, (number,) if number else noun.numbers
        if not vocabulary.adjective(words[modifiers[-1]].removeprefix("non-")):
            break


def signed(word: str, part_of_speech: str, lemma: str, variable: str) -> Formula:
    """The formula of one word, with the denial that a `non-` makes."""
    is_denied = word.startswith("non-") and not lemma.startswith("non-")
    return negated_if(is_denied, said(part_of_speech, lemma, variable))


def _modified(chart: Chart, modifiers: list[int], position: int, lemma: str, context: Context) -> Formula | None:
    """The formula of the noun at `position` with the words before it. None unless they have exactly one reading."""
    if chart.tokens.is_capitalised(position) and not is_proper_adjective(singular_of(chart.words[position])):
        return None  # It is a name.
    words = [chart.words[modifier] for modifier in modifiers]
    adjectives = [chart.vocabulary.adjective(word.removeprefix("non-")) for word in words]
    if problem := _problem_with_modifiers(chart, modifiers, position, lemma, are_adjectives=all(adjectives)):
        chart.object_to(position, problem)
        return None
    if not all(adjectives):
        return _compound(chart, position, lemma, context)
    properties = [
        signed(word, AS_ADJECTIVE, str(adjective), context.variable)
        for word, adjective in zip(words, adjectives, strict=True)
    ]
    return narrowed(*properties, said(AS_NOUN, lemma, context.variable))


def _problem_with_modifiers(
    chart: Chart, modifiers: list[int], position: int, lemma: str, are_adjectives: bool
) -> str | None:
    """Why "A B noun" may not mean "is A, is B and is a noun", if there is a reason."""
    words = chart.words
    whole = chart.written(modifiers[0], position + 1)
    hyphenated = "-".join(words[modifiers[-1] : position + 1])
    for word in (words[modifier] for modifier in modifiers):
        if word in NOT_NARROWING and lemma not in (THING, PERSON):  # "fake gun"
            return (
                f"{with_article(word).capitalize()} {lemma} need not be {word}, or {with_article(lemma)}. "
                f"Write '{hyphenated}' as one word, or '{lemma} that is {word}'."
            )
    if len(modifiers) > 1 and not are_adjectives:  # "old book shop"
        return f"{whole!r} can be grouped in two ways. Join two of the words with a hyphen, as in '{hyphenated}'."
    if any(words[modifier] in OF_DEGREE and words[modifier + 1] != "," for modifier in modifiers[:-1]):  # "dark red"
        return f"In {whole!r}, one adjective may go with the next. Part them with a comma, or join them with a hyphen."
    return None


def _compound(chart: Chart, position: int, lemma: str, context: Context) -> Formula | None:
    """Two nouns as one word, such as "guard dog". The second stands at `position`."""
    first, second = chart.words[position - 1 : position + 1]
    noun = chart.vocabulary.noun(first)
    if not noun or not noun.is_sure or (chart.vocabulary.is_clearly_plural(first) and first != "police"):
        return None
    # In "paints some door red" and "gives some dog food", the second word belongs to the verb.
    may_describe_the_act = context.governor and not {ADJECTIVE, ADVERB}.isdisjoint(lemmas(second))
    if ADJECTIVE in lemmas(first) or may_describe_the_act or context.governor in TAKING_TWO:
        whole = chart.written(position - 1, position + 1)
        chart.object_to(position, f"{whole!r} may be one noun or two phrases. For one noun, write '{first}-{second}'.")
        return None
    return said(AS_NOUN, f"{first} {lemma}", context.variable)


def _may_be_a_verb(chart: Chart, position: int, number: str) -> bool:
    """Whether a supposed noun could be the verb of the word before it, as in "Some dog needs water"."""
    before, word, following = chart.words[position - 1 : position + 2]
    verb, subject = chart.vocabulary.verb(word), chart.vocabulary.noun(before)
    if not (verb and verb.is_sure and subject and chart.content[position + 1]):
        return False
    if verb.number not in subject.numbers or number not in ("", verb.number):
        return False
    follows_an_adjective = any(inflections(before, ADJECTIVE)) or not subject.is_sure or is_proper_adjective(before)
    if follows_an_adjective and verb.lemma not in MOSTLY_VERBS:
        return False
    may_follow_a_verb = not lemmas(following) or not {NOUN, ADVERB, ADJECTIVE}.isdisjoint(lemmas(following))
    return may_follow_a_verb or chart.tokens.is_capitalised(position + 1)
