"""Reads the sentences of an argument, and says what is wrong with one that it cannot read."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dataset_builder.arguments import grammar
from dataset_builder.arguments.grammar import Parser
from dataset_builder.arguments.meanings import Statement
from dataset_builder.arguments.tokens import AUXILIARIES, DETERMINERS, JOINERS, RELATIVE_PRONOUNS, Tokens
from dataset_builder.arguments.vocabulary import AsSpelt, Vocabulary, look_alikes
from dataset_builder.errors import InputError, SentenceError
from dataset_builder.languages.nested.syntax.concepts import Concept, Conjunction, Phrase, signed
from dataset_builder.languages.nested.syntax.plain_english import PlainEnglish, as_sentence
from dataset_builder.languages.nested.syntax.reading import MAX_PHRASES
from dataset_builder.languages.word_forms import plain_form_of
from dataset_builder.logic.axioms import NOUNS, VERBS
from dataset_builder.logic.formulas import Atom, subformulas
from dataset_builder.logic.lexicon import Lexicon, fold

MAX_PREMISES, MAX_NOUNS = 500, 150
THEREFORE = re.compile(r"(?i)\s*(?:therefore\b|∴)[\s,:]*")
_SCOPE_MAY_SURPRISE = re.compile(r"^(?:an?|(?:all|every|each) \S+ (?:is|are|does|do) not) |\b(?:does|do) not \S+ some")


class Sentence(NamedTuple):
    label: str
    text: str
    statement: Statement


class Reading(NamedTuple):
    sentences: list[Sentence]
    """The premises, and then the conclusion if there is one."""
    nouns: list[str]
    names: list[str]
    english: PlainEnglish
    notes: list[str]


def read(premises: Sequence[str], conclusion: str | None, lexicon: Lexicon | None = None) -> Reading:
    if len(premises) > MAX_PREMISES:
        raise InputError(f"The argument has {len(premises):,} premises. The limit is {MAX_PREMISES}.")
    listed = [{fold(word): word for word in (lexicon[table].words if lexicon else ())} for table in (NOUNS, VERBS)]
    known, as_spelt = {*listed[0], *listed[1]}, AsSpelt(*listed)
    sentences = [Tokens(text, f"Premise {number}", known) for number, text in enumerate(premises, 1)]
    if conclusion is not None:
        opening = THEREFORE.match(conclusion)
        sentences.append(Tokens(conclusion[opening.end() if opening else 0 :], "The conclusion", known))

    words: dict[int, set[str]] = {1: set(), 2: set()}
    for sentence in sentences:
        for atom in subformulas(_readings(sentence, as_spelt)[0].formula):
            if isinstance(atom, Atom):
                words[len(atom.variables)].add(atom.word)
        _refuse_past_the_limit(len(words[1]) // 2, MAX_NOUNS, "nouns")  # Singulars and plurals are still apart.
    vocabulary = Vocabulary(as_spelt, sentences, words[1], words[2])
    statements = [_only_reading(sentence, vocabulary) for sentence in sentences]

    nouns, names = (
        sorted(set(vocabulary.nouns.values())),
        list(dict.fromkeys(one.claim.name for one in statements if one.claim.name)),
    )
    _refuse_past_the_limit(len(nouns), MAX_NOUNS, "nouns")
    phrases = {phrase for one in statements for phrase in _phrases(one.claim.concept)}
    _refuse_past_the_limit(len(phrases), MAX_PHRASES, "different phrases, such as 'trusts some judge'")
    for sentence, statement in zip(sentences, statements, strict=True):
        if statement.claim.name and vocabulary.noun_spelt_like(statement.claim.name):
            name = statement.claim.name
            advice = f"A name can only be a subject, with a singular verb. For a kind, write 'Every {name.lower()}'."
            raise sentence.fault(f"{name!r} is a name here, but a noun elsewhere. {advice}", 0)

    english = PlainEnglish(vocabulary.forms)
    groups = (nouns, listed[0].values()), (set(vocabulary.verbs.values()), listed[1].values()), (names, ())
    notes = [
        f"{one!r} and {other!r} were read as different words." for group in groups for one, other in look_alikes(*group)
    ]
    for sentence, (_, claim, subject) in zip(sentences, statements, strict=True):
        if claim.name != "A" and _SCOPE_MAY_SURPRISE.search(" ".join(sentence.words)):
            notes.append(f"{sentence.label} was read as: {as_sentence(english.claim(claim, subject))}")
    read_as = [Sentence(one.label, one.text, statement) for one, statement in zip(sentences, statements, strict=True)]
    return Reading(read_as, nouns, names, english, notes)


def _refuse_past_the_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"The argument has more than {limit} {what}, which is the limit: the work can double with each."
        )


def _phrases(concept: Concept) -> Iterator[str]:
    body = signed(concept)[1]
    if isinstance(body, Phrase):
        yield body.key
        yield from _phrases(body.filler)
    elif isinstance(body, Conjunction):
        for part in body.parts:
            yield from _phrases(part)


def _only_reading(sentence: Tokens, vocabulary: Vocabulary) -> Statement:
    first, *others = _readings(sentence, vocabulary)
    if not others:
        return first
    english = PlainEnglish(vocabulary.forms)
    spellings = " or ".join(repr(as_sentence(english.claim(one.claim, one.subject))) for one in (first, *others))
    at = max((at for at, word in enumerate(sentence.words) if word in JOINERS), default=0)
    raise sentence.fault(f"{sentence.tokens[at].written!r} lets it be read in two ways. Write {spellings}", at)


def _readings(sentence: Tokens, vocabulary: AsSpelt) -> list[Statement]:
    _refuse_past_the_limit(
        sum(map(RELATIVE_PRONOUNS.__contains__, sentence.words)), MAX_PHRASES, "clauses in a sentence"
    )
    parser = Parser(sentence, vocabulary)
    if readings := parser.readings():
        return readings
    raise _explained(sentence, parser.furthest, parser.expected)


def _explained(sentence: Tokens, at: int, expected: set[str]) -> SentenceError:
    written = [*(token.written for token in sentence.tokens), ""]
    at = min(at, len(sentence.words))
    found, before = written[at], written[at - 1] if at else ""
    if grammar.NEGATION in expected:
        return sentence.fault(f"{found!r} is clear only under a negation. Write 'some' or 'every'.", at)
    if at == 0 and written[1].endswith("ed"):
        return sentence.fault(
            f"{written[1]!r} looks like a past tense. Use the present, as in 'Socrates loves someone'.", 1
        )
    after_a_verb = grammar.QUANTIFIER in expected and at > 0 and sentence.is_content(at - 1)
    if after_a_verb and not found:
        kind = f"{plain_form_of(fold(before)).removesuffix('e')}er"
        return sentence.fault(
            f"{before!r} has no object. Give it one, as in '{before} someone', or use a noun, as in 'is a {kind}'.",
            at - 1,
        )
    if sentence.is_content(at) and grammar.QUANTIFIER in expected and at > 0 and found[0].isupper():
        advice = f"Make it the subject, or write a kind, as in 'some {found}' or 'every {found}'."
        return sentence.fault(
            f"{found!r} has no quantifier, and a name can only be the subject of a sentence. {advice}", at
        )
    if (
        after_a_verb
        and sentence.is_content(at)
        and (at + 1 == len(sentence.words) or not sentence.is_content(at + 1))
        and fold(written[at + 1]) not in (*AUXILIARIES, *DETERMINERS)
    ):
        return sentence.fault(f"{found!r} needs a quantifier. Write 'all {found}' or 'some {found}'.", at)
    # Two words in a row are most likely an adjective and its noun.
    for second in (at, at - 1):
        if second > 0 and sentence.is_content(second) and sentence.is_content(second - 1):
            one, other = written[second - 1 : second + 1]
            problem = f"'{one} {other}' is two words where one should be."
            return sentence.fault(f"{problem} Write '{one}-{other}', or '{other} that is {one}'.", second)
    wanted = " or ".join(sorted(expected - {grammar.END} or expected))
    problem = f"Expected {wanted}, but found {found!r}." if found else f"It ends where {wanted} should follow."
    if sentence.brackets:
        problem += " Parentheses must hold whole phrases."
    example = "A sentence has one subject, as in 'Every artist who admires some baker is a chemist'."
    return sentence.fault(f"{problem} {example}", at)
