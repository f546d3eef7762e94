"""Reads the sentences of an argument, each English or a formula, and says what is wrong with one that it cannot."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from dataset_builder.english.reading.grammar.chart import Chart
from dataset_builder.english.reading.grammar.clauses import parse
from dataset_builder.english.reading.meanings import PERSON
from dataset_builder.english.reading.notes import notes_on_a_formula, notes_on_symbols
from dataset_builder.english.reading.pronouns import Unbound, with_pronouns_bound
from dataset_builder.english.reading.rivals import Doubt, Rival, rivals_of
from dataset_builder.english.reading.symbols import Mismatch, SymbolTable
from dataset_builder.english.reading.tokens import CONDITIONALS, DENIAL, JOINERS, OPENERS, PRONOUNS, Tokens
from dataset_builder.english.reading.vocabulary import Vocabulary
from dataset_builder.english.words.unread import ADVERBS_FIRST
from dataset_builder.english.words.word_classes import ADVERB, lemmas
from dataset_builder.english.words.word_forms import PREPOSITIONS, RELATIVE_PRONOUNS
from dataset_builder.english.writing.phrases import as_sentence
from dataset_builder.english.writing.voices import English, Symbols
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.lexicon import Lexicon, fold
from dataset_builder.logic.formulas import (
    Atom,
    Formula,
    atoms,
    free_variables,
)
from dataset_builder.logic.notation import readable
from dataset_builder.logic.parsing import looks_like_a_formula, parse_formula
from dataset_builder.support.budget import OverBudget
from dataset_builder.support.errors import InputError, SentenceError

MAX_PREMISES = 500
THEREFORE = re.compile(
    r"(?i)\s*(?:(?:therefore|so|hence|thus|consequently|ergo|it follows that)(?=[\s,:]|$)|conclusion\s*:|∴|⊢)[\s,:]*"
)
_MOST_CLAUSES = 40
CONCLUSION = "The conclusion"
_OPEN_A_CLAUSE = frozenset([*RELATIVE_PRONOUNS, *OPENERS, *PREPOSITIONS, *CONDITIONALS, DENIAL])
_SCOPE_MAY_SURPRISE = re.compile(r"^(?:an?|(?:all|every|each) \S+ (?:is|are|does|do) not) ")


class ReadSentence(NamedTuple):
    label: str
    text: str
    formula: Formula


@dataclass(frozen=True)
class ReadArgument:
    """The sentences of an argument as formulas, with what is needed to talk to its author about them."""

    sentences: list[ReadSentence]
    """The premises, and then the conclusion if there is one."""
    voice: Symbols
    """How to say a formula back: in English if all the sentences were, and otherwise in symbols."""
    find_notes: Callable[[], list[str]]
    find_rivals: Callable[[], list[Rival]]
    refusal: Callable[[Doubt], SentenceError]
    """The error for a doubt, which points to its word."""

    @property
    def formulas(self) -> list[Formula]:
        return [sentence.formula for sentence in self.sentences]


def read(premises: Sequence[str], conclusion: str | None, lexicon: Lexicon | None = None) -> ReadArgument:
    """Reads an argument. Raises a `SentenceError` that points at the cause if a sentence has no reading, or several.

    >>> readable(read(["Every dog barks."], None).formulas[0])
    '∀x(dog(x) → barks(x))'
    """
    if len(premises) > MAX_PREMISES:
        raise InputError(f"The argument has {len(premises):,} premises. The limit is {MAX_PREMISES}.")
    texts = {f"Premise {number}": text.strip() for number, text in enumerate(premises, 1)}
    if conclusion is not None:
        opening = THEREFORE.match(conclusion)
        texts[CONCLUSION] = conclusion[opening.end() if opening else 0 :].strip()
    return read_labelled({label: unicodedata.normalize("NFC", text) for label, text in texts.items()}, lexicon)


def read_labelled(texts: Mapping[str, str], lexicon: Lexicon | None = None) -> ReadArgument:
    """Like `read`, for sentences that come under the labels which messages are to give them."""
    parsed = {label: parse_formula(text, label) for label, text in texts.items() if looks_like_a_formula(text)}
    formulas = {label: written.formula for label, written in parsed.items()}
    notes = [note for label, written in parsed.items() for note in notes_on_a_formula(label, written)]
    voice, english = Symbols(), None
    if len(parsed) < len(texts):
        known = {fold(word) for table in (NOUNS, VERBS) for word in (lexicon[table].words if lexicon else ())}
        tokens = [Tokens(text, label, known) for label, text in texts.items() if label not in parsed]
        english = _EnglishReading(tokens, list(formulas.values()), lexicon)
        _refuse_stray_words(formulas)
        formulas |= english.formulas
        notes += english.notes
        if not parsed:
            voice = english.voice
    return ReadArgument(
        [ReadSentence(label, text, formulas[label]) for label, text in texts.items()],
        voice,
        lambda: notes + notes_on_symbols(list(formulas.values()), lexicon),
        lambda: rivals_of(english.table if english else None, english.drafts if english else {}, formulas, CONCLUSION),
        partial(_refusal, texts),
    )


def _refusal(texts: Mapping[str, str], doubt: Doubt) -> SentenceError:
    """The error for a doubt. It points to the last place that has the word, or else a form of it."""
    word = "pe(?:rson|ople)" if doubt.word == PERSON else re.escape(doubt.word)
    for pattern in (rf"{word}\b", word, re.escape(doubt.word[:-1])):
        for label, text in reversed(list(texts.items())):
            if found := re.search(rf"(?i)\b{pattern}[\w-]*", text):
                return SentenceError.pointing(f"{label}: {doubt.problem}", text, *found.span())
    return SentenceError(doubt.problem)


def _refuse_stray_words(formulas: Mapping[str, Formula]) -> None:
    """Refuses a word alone that no other formula has. Among English sentences, it is most likely a title."""
    for label, formula in formulas.items():
        is_a_word = isinstance(formula, Atom) and not formula.arguments
        if is_a_word and all(other == formula or formula not in atoms(other) for other in formulas.values()):
            raise SentenceError(f"{label} is only the word {readable(formula)!r}, which no other formula has.")


class _EnglishReading:
    """The English sentences of an argument. `formulas` are its other sentences, whose symbols they may share."""

    def __init__(self, sentences: list[Tokens], formulas: list[Formula], lexicon: Lexicon | None) -> None:
        vocabulary = Vocabulary(sentences, lexicon)
        readings: dict[str, list[Formula]] = {}
        earlier_names: set[str] = set()
        for sentence in sentences:
            readings[sentence.label] = _readings(sentence, vocabulary, earlier_names)
            earlier_names = set(free_variables(readings[sentence.label][0]))
        self.drafts = {label: drafts[0] for label, drafts in readings.items()}

        words = {word for sentence in sentences for word in sentence.words}
        try:
            self.table = table = SymbolTable(list(self.drafts.values()), formulas, vocabulary, words)
        except Mismatch as mismatch:
            texts = {sentence.label: sentence.text for sentence in sentences}
            raise _refusal(texts, Doubt(*mismatch.args)) from None
        self.voice = English(table.forms)

        self.notes: list[str] = []
        if PERSON in table.nouns - table.for_anything and not vocabulary.is_listed(PERSON):
            self.notes.append("'people' was read as one kind among others. For anyone at all, write 'everyone'.")
        self.formulas: dict[str, Formula] = {}
        for sentence in sentences:
            label = sentence.label
            if len(readings[label]) > 1:
                raise _ambiguous(sentence, readings[label], vocabulary)
            self.formulas[label] = table.finished(self.drafts[label])
            if _SCOPE_MAY_SURPRISE.search(" ".join(sentence.words)) and not sentence.content[0]:
                self.notes.append(f"{label} was read as: {as_sentence(self.voice.clause(self.formulas[label]))}")


def _readings(sentence: Tokens, vocabulary: Vocabulary, earlier_names: set[str]) -> list[Formula]:
    """The drafts of what the sentence can mean. There is at least one. `earlier_names` are the previous sentence's."""
    if sum(word in _OPEN_A_CLAUSE for word in sentence.words) > _MOST_CLAUSES:
        raise SentenceError(f"{sentence.label} has more than {_MOST_CLAUSES} clauses, which is the limit.")
    try:
        drafts, chart = parse(sentence, vocabulary)
        if not PRONOUNS.keys().isdisjoint(sentence.words):
            drafts = [
                with_pronouns_bound(draft, chart.mentions, not earlier_names <= set(free_variables(draft)))
                for draft in drafts
            ]
    except (OverBudget, RecursionError):
        problem = "Its phrases can be grouped in too many ways. Write several premises, or use parentheses."
        raise sentence.fault(problem, 0) from None
    except Unbound as unbound:
        (position,) = unbound.args
        problem = f"It is not clear what {sentence.tokens[position].written!r} stands for."
        advice = "Write the name, or use a relative clause, as in 'Every baker who trusts some judge is an artist'."
        raise sentence.fault(f"{problem} {advice}", position) from None
    if not drafts:
        raise _not_understood(chart)
    return drafts


def _ambiguous(sentence: Tokens, drafts: list[Formula], vocabulary: Vocabulary) -> SentenceError:
    """The error for a sentence that has several readings. It spells each out, and points at the last joining word."""

    def spelling(draft: Formula) -> str:
        table = SymbolTable([draft], [], vocabulary, set(sentence.words))
        formula = table.finished(draft)
        english = as_sentence(English(table.forms).clause(formula))
        return repr(readable(formula) if re.search(r"(?i)\bfor (?:every|some) [u-z]\b", english) else english)

    spellings = []
    for draft in drafts:
        with suppress(Mismatch):
            spellings.append(spelling(draft))
    joining = (*JOINERS, *CONDITIONALS, *RELATIVE_PRONOUNS)
    position = max((position for position, word in enumerate(sentence.words) if word in joining), default=0)
    problem = f"{sentence.tokens[position].written!r} lets it be read in two ways. Write {' or '.join(spellings)}"
    return sentence.fault(problem, position)


def _not_understood(chart: Chart) -> SentenceError:
    """The error for a sentence that has no reading. It explains the attempt that got furthest."""
    sentence = chart.tokens
    position = min(chart.furthest, len(sentence.words))
    if chart.objections:
        place = max(chart.objections)
        if place >= position or (place == position - 1 and sentence.content[place]):
            is_about_the_whole = place > len(sentence.words)
            return sentence.fault(chart.objections[place], 0 if is_about_the_whole else place)

    for place, word in enumerate(sentence.words[: position + 1]):
        if sentence.content[place] and (lemmas(word).keys() == {ADVERB} or word in ADVERBS_FIRST):
            return sentence.fault(f"{chart.written(place)!r} is an adverb. Leave it out, or use 'not'.", place)

    wanted = " or ".join(sorted(chart.expected - {"the end"} or chart.expected))
    found = chart.written(position)
    if not wanted:  # A rule has failed without saying what it wanted.
        problem = f"{chart.written(position, position + 2)!r} begins no phrase of this English."
    elif found:
        problem = f"Expected {wanted}, but found {found!r}."
    else:
        problem = f"It ends where {wanted} should follow."
    if sentence.brackets:
        problem += " Parentheses must hold whole phrases."
    example = "A verb has one subject and at most one object, as in 'Every artist who admires some baker is a chemist'."
    return sentence.fault(f"{problem} {example}", position)
