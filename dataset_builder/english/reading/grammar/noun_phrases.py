"""The rules for noun phrases: "Ann", "every baker who sings", "some friend of Bob", and such a phrase as an object."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import cast

from dataset_builder.english.reading.grammar.chart import Chart, Context, Parses, formulas, memoised
from dataset_builder.english.reading.grammar.lists import (
    NEGATIVE_OPENINGS,
    NO_MAY_REACH_OVER,
    Items,
    is_an_unmarked_alternative,
    is_denied_before,
    list_of,
)
from dataset_builder.english.reading.grammar.names import DEFINITE_ARTICLES, is_a_name_without_a_capital, names
from dataset_builder.english.reading.grammar.nouns import heads
from dataset_builder.english.reading.meanings import (
    A_PERSON,
    AS_NOUN,
    AS_NOUN_OF,
    AS_STATE,
    NAME,
    PERSON,
    SOMEONE,
    Meaning,
    Mention,
    NounPhraseMeaning,
    is_a_variable,
    lemma_of,
    narrowed,
    said,
    variable_at,
)
from dataset_builder.english.reading.tokens import DETERMINERS, POSSESSIVE, PRONOUNS, QUANTIFIER_WORDS, REFLEXIVES
from dataset_builder.english.reading.vocabulary import EITHER_NUMBER, PLURAL, SINGULAR
from dataset_builder.english.words.unread import FOR_ITS_KIND, INTENSIONAL, QUANTITIES, TIMES, words_in
from dataset_builder.english.words.word_classes import VERB, lemmas
from dataset_builder.english.words.word_forms import PREPOSITIONS, RELATIVE_PRONOUNS, singular_of
from dataset_builder.logic.formulas import Atom, Formula, Truth, negated_if, requirements, with_words
from dataset_builder.logic.signed_words import SignedWord

_Kinds = Iterator[tuple[int, Meaning, Collection[str]]]
"""The end, the meaning and the grammatical numbers of each reading of a noun with all that narrows it."""
_RelationTo = Callable[[str], Formula]
"""Given a variable or a name, the formula that says "is a friend of" it, or "is in" it."""

_NUMBER_AFTER = {
    **dict.fromkeys(("a", "an", "every", "each", "at least one", "a certain", "one"), SINGULAR),
    "all": PLURAL,
}
_OF_PLACE = PREPOSITIONS - words_in("of with for to by about after against into onto toward towards")


@memoised
def noun_phrase(chart: Chart, position: int, context: Context, is_subject: bool = False) -> Parses[NounPhraseMeaning]:
    """A pronoun, a name, or a phrase that begins with a quantifier."""
    word = chart.words[position]
    if word in PRONOUNS:
        variable = variable_at(position)
        chart.mentions[variable] = Mention(position, PRONOUNS[word])
        number = PLURAL if PRONOUNS[word] == "they" else SINGULAR
        yield position + 1, NounPhraseMeaning(NAME, variable, Truth(), (number,))
    for end, name in names(chart, position):
        is_marked = word in DEFINITE_ARTICLES or chart.tokens.is_capitalised(position)
        if is_subject or is_marked or is_a_name_without_a_capital(chart, position):
            yield end, NounPhraseMeaning(NAME, name, Truth(), (SINGULAR,))
    for end, phrase in _quantified(chart, position, context, is_subject):
        if chart.fits(position, end):
            yield end, phrase


def _quantified(chart: Chart, position: int, context: Context, is_subject: bool) -> Parses[NounPhraseMeaning]:
    """A noun phrase that begins with a quantifier: "every baker", "not all dogs", "someone who sings"."""
    determiner = chart.past(position, "not")
    negated, after = determiner > position, determiner + 1
    word = "a certain" if chart.words[determiner] == "certain" else chart.words[determiner]
    quantifier = DETERMINERS.get(word) or QUANTIFIER_WORDS.get(word)
    if not quantifier:
        chart.expect(determiner, "a quantifier or a name")
        return
    context = context._replace(negative=context.negative or negated)
    if problem := _problem_with_scope(chart, determiner, word, quantifier, context, is_subject):
        chart.object_to(after, problem)
        return
    if quantifier == "any":
        quantifier = "some" if context.negative else "all"

    variable = variable_at(position)
    chart.mentions[variable] = Mention(position, word)
    negative = quantifier != "all" and (context.negative or quantifier == "no")
    inner = Context(variable, (SINGULAR,), negative, context.governor)
    kinds: list[tuple[int, Meaning, Collection[str]]]
    if word in QUANTIFIER_WORDS:
        anyone = with_clauses(chart, after, _anyone(chart, word, variable), inner)
        kinds = [(end, meaning, (SINGULAR,)) for end, meaning in anyone]
    elif word == "only":
        kinds = list(_after_only(chart, after, inner))
    else:
        kinds = list(_after_a_determiner(chart, after, inner))
    for end, meaning, numbers in kinds:
        yield end, NounPhraseMeaning(SignedWord(quantifier, negated), variable, meaning.formula, numbers)


def _problem_with_scope(
    chart: Chart, position: int, word: str, quantifier: str, context: Context, is_subject: bool
) -> str | None:
    """Why the quantifier `word` could be taken in two ways at this position, if it could."""
    words = chart.words
    if word in ("a certain", "one") and words[position + 1] != "of":  # "Every baker trusts a certain judge"
        is_said_of_a_name = not is_a_variable(context.variable)
        has_a_clear_scope = not context.negative and (is_subject or (is_said_of_a_name and word != "one"))
        if not has_a_clear_scope:
            return f"{word!r} may mean one and the same throughout, or just one. Write 'some'."
    if quantifier == "any" and not context.negative:
        if not is_subject:  # "Ann trusts any judge"
            return f"{word!r} is clear only under a negation. Write 'some' or 'every'."
        if "if and only if" in words or "only if" in words[position:]:
            return f"{word!r} may mean 'some' or 'every' in this condition. Write which."
    if context.denied and word.startswith(("some", "at least")):  # "Ann does not trust some judge"
        advice = "For none, write 'any' or 'no'. For an exception, write 'not' with 'every'."
        return f"After 'not', {word!r} may have either scope. {advice}"
    return None


def _anyone(chart: Chart, word: str, variable: str) -> Formula:
    """What `someone` says of an individual. It matters only where the argument has `person` too."""
    is_marked = chart.vocabulary.has_person and not word.endswith("thing")
    return said(AS_NOUN, SOMEONE, variable) if is_marked else Truth()


def _after_a_determiner(chart: Chart, position: int, context: Context) -> _Kinds:
    """The rest of "every baker", "some of the bakers" or "all Ann's friends"."""
    determiner = chart.words[position - 1]
    past_of = chart.past(position, "of")
    if past_of > position or determiner == "all":
        for end, meaning in owned(chart, past_of, context._replace(numbers=EITHER_NUMBER)):
            yield end, meaning, EITHER_NUMBER
        if chart.words[past_of] == "the":
            for end, meaning, _ in kind(chart, past_of + 1, context):
                yield end, meaning, EITHER_NUMBER
    if determiner != "none":
        noun = chart.past(position, "not")  # The papers' languages have "all not Romans".
        yield from kind(chart, noun, context, _NUMBER_AFTER.get(determiner, ""), negated=noun > position)


def _after_only(chart: Chart, position: int, context: Context) -> _Kinds:
    """One plural. "Only big dogs bark" may deny it of small dogs alone, so nothing longer is taken."""
    for end, meaning, numbers in kind(chart, position, context):
        if end == position + 1 and chart.vocabulary.is_clearly_plural(chart.words[position]):
            yield end, meaning, numbers
        else:
            problem = "'only' takes one plural. Write 'Everything that barks is a big dog', or a formula with =."
            chart.object_to(end, problem)


def bare(chart: Chart, position: int, quantifier: SignedWord, context: Context) -> Parses[NounPhraseMeaning]:
    """A kind with no determiner, as in "Dogs bark" and "There are dogs". It is read as if it had this quantifier."""
    if not chart.content[position] or chart.words[position] == "certain":
        return
    variable = variable_at(position)
    chart.mentions.setdefault(variable, Mention(position, ""))
    for end, meaning, numbers in kind(chart, position, context._replace(variable=variable)):
        if end == position + 1 or PLURAL in numbers or not chart.content[position + 1]:
            yield end, NounPhraseMeaning(quantifier, variable, meaning.formula, (PLURAL,))


def owned(chart: Chart, position: int, context: Context) -> Parses[Meaning]:
    """A possessive. "Ann's friends" are friends of Ann."""
    if POSSESSIVE not in chart.words:
        return
    for middle, owner in names(chart, position):
        if chart.words[middle] == POSSESSIVE:
            for end, relation_to in _relational_heads(chart, middle + 1, context):
                yield from with_clauses(chart, end, relation_to(owner), context)


def kind(
    chart: Chart, position: int, context: Context, number: str = "", negated: bool = False, after_is: bool = False
) -> _Kinds:
    """A noun with all that narrows it: "old friend of Ann in some town who sings"."""
    for after_head, head, numbers in heads(chart, position, context, number):
        _, last_word = requirements(head)[-1]
        noun = cast(Atom, last_word)
        lemma = lemma_of(noun)
        if not after_is and context.variable in chart.mentions:
            chart.mentions[context.variable] = chart.mentions[context.variable]._replace(word=lemma)
        if after_is and lemma == PERSON:
            head = with_words(head, {noun.word: f"{AS_NOUN}:{A_PERSON}"})
        if context.governor and lemma in TIMES:  # "sings every day"
            chart.object_to(after_head, f"{lemma!r} tells when or how, and is no object. Leave it out.")
            continue

        inner = context._replace(numbers=numbers)
        phrases = []
        if after_head == position + 1 or not negated:  # A `not` goes only with a noun alone.
            phrases.append((after_head, negated_if(negated, head)))
        if chart.words[after_head] == "of" and not negated:
            phrases += _with_of(chart, position, after_head, inner)
        for after_phrase, phrase in phrases:
            for after_place, placed in _with_places(chart, after_phrase, phrase, inner):
                for end, meaning in with_clauses(chart, after_place, placed, inner):
                    yield end, meaning, numbers


def _with_of(chart: Chart, start: int, of_position: int, context: Context) -> Iterator[tuple[int, Formula]]:
    """A noun that is a relation, with what follows its `of`: "friend of Ann"."""
    noun = chart.words[of_position - 1]
    if noun.removesuffix("s") in QUANTITIES:
        problem = f"'{noun} of' is no relation. Write 'some' or 'every', or join the words with hyphens."
        chart.object_to(of_position, problem)
        return
    for after_head, relation_to in _relational_heads(chart, start, context):
        if after_head == of_position and not _may_not_exist(chart, of_position + 1, f"{singular_of(noun)} of"):
            for end, meaning in list_of(chart, Items(_related), of_position + 1, context, relation_to):
                has_an_idle_possessive = chart.words[end] == POSSESSIVE and not chart.content[end + 1]  # "of Ann's"
                yield end + 1 if has_an_idle_possessive else end, meaning.formula


def _relational_heads(chart: Chart, position: int, context: Context) -> Iterator[tuple[int, _RelationTo]]:
    """Each head that begins here, read as a relation to someone who is still to come."""
    words = chart.words
    for end, head, _ in heads(chart, position, context):
        *adjectives, (is_asserted, noun) = requirements(head)
        if not FOR_ITS_KIND.isdisjoint(words[position : end - 1]):
            chart.object_to(end, f"An old friend need not be old. Write '{'-'.join(words[position:end])}' as one word.")
        elif isinstance(noun, Atom) and end == position + 2 and chart.vocabulary.participle(words[position]):
            # An allied country of France is allied with France, so the two words are one relation.
            yield end, partial(_noun_of, [], f"{words[position]} {lemma_of(noun)}", context.variable)
        elif isinstance(noun, Atom) and is_asserted:
            narrowing = [negated_if(not value, adjective) for value, adjective in adjectives]
            yield end, partial(_noun_of, narrowing, lemma_of(noun), context.variable)


def _noun_of(adjectives: list[Formula], noun: str, variable: str, other: str) -> Formula:
    return narrowed(*adjectives, said(AS_NOUN_OF, noun, variable, other))


def _related(chart: Chart, position: int, context: Context, relation_to: _RelationTo) -> Parses[Meaning]:
    """The noun phrase after "friend of" or "baker in". It must be a name or have `some`.

    "A friend of every baker" may be one friend, or one for each.
    """
    for end, other in noun_phrase(chart, position, context):
        chart.ends_of_objects.add(end)
        if other.quantifier in (NAME, SignedWord("some")):
            yield end, Meaning(other.over(relation_to(other.variable)))
        else:
            problem = f"{chart.written(position)!r} may have either scope here. Write it first, or give a formula."
            chart.object_to(end, problem)


def _with_places(chart: Chart, position: int, head: Formula, context: Context) -> list[tuple[int, Formula]]:
    """The head alone, and with any place that follows it: "baker in some town"."""
    found = [(position, head)]
    word = chart.words[position]
    if word in _OF_PLACE and context.governor:  # "meets some baker in some town"
        problem = f"{word!r} may go with the verb or with the noun. For the noun, write 'that is {word}'."
        chart.object_to(position, problem)
    elif word in _OF_PLACE:
        places = _related(chart, position + 1, context, partial(said, AS_STATE, word, context.variable))
        found += [(end, narrowed(head, place)) for end, place in formulas(places)]
    return found


def with_clauses(chart: Chart, position: int, head: Formula, context: Context) -> Parses[Meaning]:
    """The head alone, and with any relative clauses that follow it."""
    yield position, Meaning(head)
    if chart.words[position] in RELATIVE_PRONOUNS:
        for end, clauses in list_of(chart, Items(chart.relative_clause), position, context._replace(denied=False)):
            yield end, Meaning(narrowed(head, clauses.formula))


def objects(
    chart: Chart, position: int, context: Context, part_of_speech: str, lemma: str, inverse: bool = False
) -> Parses[Meaning]:
    """The objects of a verb or a preposition. With `inverse` they are the agents of a passive, as in "loved by Ann"."""
    return list_of(chart, Items(_object, _objection_to_objects), position, context, part_of_speech, lemma, inverse)


def _object(
    chart: Chart, position: int, context: Context, part_of_speech: str, lemma: str, inverse: bool
) -> Parses[Meaning]:
    def act(other: str) -> Formula:
        subject, object_ = (other, context.variable) if inverse else (context.variable, other)
        return said(part_of_speech, lemma, subject, object_)

    negated = chart.words[position] == "not" and chart.words[position - 1] == "but"  # "loves Ann but not Bob"
    start = position + 1 if negated else position
    if not inverse and _may_not_exist(chart, start, lemma):
        return
    if chart.words[start] in REFLEXIVES:
        yield start + 1, Meaning(negated_if(negated, act(context.variable)))
    for end, phrase in noun_phrase(chart, start, context._replace(negative=context.negative or negated)):
        chart.ends_of_objects.add(end)
        yield end, Meaning(negated_if(negated, phrase.over(act(phrase.variable))))


def _objection_to_objects(chart: Chart, start: int, joiner: int) -> str | None:
    if chart.words[joiner] == "but" and chart.words[joiner + 1] not in ("not", "no"):  # "loves everyone but Bob"
        return "'but' here means 'except'. Write it as in 'loves everyone who is not a fool'."
    if is_denied_before(chart, start, joiner, NEGATIVE_OPENINGS) and is_an_unmarked_alternative(chart, joiner):
        return NO_MAY_REACH_OVER
    return None


def _may_not_exist(chart: Chart, position: int, relation: str) -> bool:
    """Whether the object that begins here is like the unicorn of "seeks a unicorn". If so, it objects."""
    article = chart.words[position]
    if article not in ("a", "an") or chart.content[position]:
        return False
    head, *rest = relation.replace("-", " ").split()
    spellings = ("-".join([form, *rest]) for form in (head, *lemmas(head).get(VERB, ())))
    if INTENSIONAL.isdisjoint(spellings):
        return False
    problem = f"After {relation!r}, {article!r} may not mean that there is one. If it does, write 'some'."
    chart.object_to(position + 1, problem)
    return True
