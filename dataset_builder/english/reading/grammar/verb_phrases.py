"""The rules for verb phrases, such as "is a baker" and "does not love Ann", and for relative clauses."""

from collections.abc import Iterator

from dataset_builder.english.reading.grammar.chart import Chart, Context, Parses
from dataset_builder.english.reading.grammar.complements import complements
from dataset_builder.english.reading.grammar.lists import Items, list_of
from dataset_builder.english.reading.grammar.noun_phrases import noun_phrase, objects
from dataset_builder.english.reading.meanings import AS_VERB, Meaning, said
from dataset_builder.english.reading.tokens import AUXILIARIES, JOINERS, KEYWORDS, OPENERS, SEPARATORS
from dataset_builder.english.reading.vocabulary import PLURAL, SINGULAR
from dataset_builder.english.words.word_classes import ADVERB, VERB, lemmas
from dataset_builder.english.words.word_forms import PREPOSITIONS, RELATIVE_PRONOUNS
from dataset_builder.logic.formulas import And, Not, joined, negated_if, requirements


def verb_phrases(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    return list_of(chart, Items(_verb_phrase), position, context)


def relative_clause(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    """A clause that lacks its subject, as "who loves Ann" does, or its object, as "whom Ann loves" does."""
    if chart.words[position] not in RELATIVE_PRONOUNS:
        return
    context = context._replace(governor="")
    if chart.words[position] != "whom":
        yield from verb_phrases(chart, position + 1, context)
    for after_subject, subject in noun_phrase(chart, position + 1, context):
        after_do = chart.past(after_subject, "does", "do")
        verb = chart.past(after_do, "not")
        if is_a_verb(chart, verb):
            for end, lemma in _transitive_forms(chart, verb):
                act = said(AS_VERB, lemma, subject.variable, context.variable)
                yield end, Meaning(subject.over(negated_if(verb > after_do, act)))


def _verb_phrase(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    if chart.words[position] in ("is", "are"):
        return _with_a_copula(chart, position, context)
    return _with_a_verb(chart, position, context)


def _with_a_copula(chart: Chart, copula: int, context: Context) -> Parses[Meaning]:
    yield from complements(chart, copula + 1, context, copula)
    if chart.words[copula + 1] == "not":  # "is not a baker or a dancer" may deny the whole list, too.
        for end, whole in complements(chart, copula + 2, context._replace(negative=True, denied=True), copula):
            if {"not", "but"}.isdisjoint(chart.words[copula + 2 : end]):
                yield end, Meaning(Not(whole.formula))


def _with_a_verb(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    after_do = chart.past(position, "does", "do")
    verb = chart.past(after_do, "not")
    has_do, negated = after_do > position, verb > after_do
    if not is_a_verb(chart, verb):
        return
    if not negated:
        yield from _action(chart, verb, context, has_auxiliary=has_do)
        return
    if not has_do and _goes_on_from_is(chart, position):
        return

    # A `not` without `does` is the nested language's, whose scopes all run from left to right.
    under_not = context._replace(negative=True, denied=has_do)
    for end, action in _action(chart, verb, under_not, has_auxiliary=True):
        yield end, Meaning(Not(action.formula))
        if action.joiner == "and":  # "does not love Ann and Bob" may also deny each.
            denials = [negated_if(value, part) for value, part in requirements(action.formula)]
            yield end, Meaning(joined(And, denials))
    if has_do:  # "do not love any cat or hate any dog" may deny the whole list.
        for end, whole in verb_phrases(chart, verb, under_not._replace(numbers=(PLURAL,))):
            later_verbs = [joiner + 1 for joiner in range(verb, end) if chart.words[joiner] in JOINERS]
            if whole.joiner and not any(_stands_by_itself(chart, later) for later in later_verbs):
                yield end, Meaning(Not(whole.formula))


def _goes_on_from_is(chart: Chart, position: int) -> bool:
    """Whether the `not` here is like that of "is red and not white", though the word after it could be a verb."""
    word, following = chart.words[position + 1 : position + 3]
    is_surely_a_verb = word in chart.vocabulary.listed_verbs or following in ("all", "every", "some", "no", "not")
    return chart.words[position - 1] in SEPARATORS and not is_surely_a_verb


def _stands_by_itself(chart: Chart, position: int) -> bool:
    """Whether an earlier `does not` cannot reach this verb. `hates` is such in "does not love Ann and hates Bob"."""
    return chart.words[position] in (*AUXILIARIES, "not") or has_a_singular_verb(chart, position)


def _action(chart: Chart, position: int, context: Context, has_auxiliary: bool) -> Parses[Meaning]:
    """A verb with its objects, or alone."""
    word, vocabulary = chart.words[position], chart.vocabulary
    verb = vocabulary.verb(word)
    assert verb
    for start, lemma in _transitive_forms(chart, position):
        yield from objects(chart, start, context._replace(governor=lemma), AS_VERB, lemma)
    if chart.content[position + 1] and not chart.tokens.is_capitalised(position + 1):
        _explain_the_object(chart, position + 1)

    agrees = has_auxiliary or verb.number in context.numbers
    needs_an_object = word in vocabulary.listed_verbs or verb.lemma == "have"
    if not agrees or not verb.is_sure or needs_an_object:
        return
    # After `and`, a word that can go on with the list before it does: "is tall and clean", "owns a cat and dogs".
    if not has_auxiliary and chart.words[position - 1] in SEPARATORS:
        if vocabulary.adjective(word):
            return
        noun = vocabulary.noun(word)
        if noun and noun.is_sure and position - 1 in chart.ends_of_objects:
            problem = f"{word!r} may be a noun or a verb. Write 'some {word}', or 'does {verb.lemma}'."
            chart.object_to(position + 1, problem)
            return
    yield position + 1, Meaning(said(AS_VERB, verb.lemma, context.variable))


def _transitive_forms(chart: Chart, position: int) -> Iterator[tuple[int, str]]:
    """Yields the end and the lemma of the verb alone, and of the verb with a preposition, as in "talks to"."""
    verb = chart.vocabulary.verb(chart.words[position])
    assert verb
    yield position + 1, verb.lemma
    if chart.words[position + 1] in PREPOSITIONS and verb.is_sure:
        yield position + 2, f"{verb.lemma} {chart.words[position + 1]}"


def main_verb(chart: Chart, position: int) -> str:
    """The word that should be the verb, if a verb phrase begins here."""
    return next(word for word in chart.words[position:] if word not in (*OPENERS, "not", ","))


def has_a_singular_verb(chart: Chart, position: int) -> bool:
    word = main_verb(chart, position)
    verb = chart.vocabulary.verb(word) if word and word not in KEYWORDS else None
    return word in ("is", "does") or bool(verb and verb.number == SINGULAR)


def is_a_verb(chart: Chart, position: int) -> bool:
    """Whether a verb in the present tense stands here. If not, it notes why, for the message."""
    word = chart.words[position]
    is_a_common_word = chart.content[position] and not chart.tokens.is_capitalised(position)
    if is_a_common_word and chart.vocabulary.verb(word):
        return True
    chart.expect(position, "a verb")
    if not is_a_common_word:
        return False
    if VERB in lemmas(word) or (word.endswith("ed") and not lemmas(word)):
        chart.object_to(position, f"{word!r} is not in the present tense. Write it as in 'Socrates loves someone'.")
    elif not chart.vocabulary.noun(word) or word.endswith("ly"):
        chart.object_to(position, f"{word!r} is an adverb, or no verb. Leave it out, or use 'not', 'every' or 'some'.")
    return False


def _explain_the_object(chart: Chart, position: int) -> None:
    """Notes why a common word straight after a verb is no object."""
    word, following = chart.words[position : position + 2]
    if ADVERB in lemmas(word) or (word.endswith("ly") and not lemmas(word)):
        chart.object_to(position, f"{word!r} is an adverb. Leave it out, or join it to its verb with a hyphen.")
    elif not following or following in (*JOINERS, *RELATIVE_PRONOUNS):
        problem = f"{word!r} needs a quantifier. Write 'all {word}' or 'some {word}'. A name has a capital."
        chart.object_to(position, problem)
