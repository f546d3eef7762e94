"""Reads the sentences of an argument, each English or a formula, and says what is wrong with one that it cannot."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from dataset_builder.budget import OverBudget
from dataset_builder.english.grammar import Grammar
from dataset_builder.english.phrases import as_sentence, listed
from dataset_builder.english.pronouns import Unbound, with_pronouns_bound
from dataset_builder.english.symbols import Mismatch, SymbolTable
from dataset_builder.english.tokens import CONDITIONALS, DENIAL, JOINERS, OPENERS, PRONOUNS, RELATIVE_PRONOUNS, Tokens
from dataset_builder.english.unread import ADVERBS_FIRST
from dataset_builder.english.vocabulary import Vocabulary
from dataset_builder.english.word_classes import ADVERB, lemmas
from dataset_builder.english.word_forms import PREPOSITIONS
from dataset_builder.english.writing import English, Symbols
from dataset_builder.errors import InputError, SentenceError
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.lexicon import Lexicon, fold
from dataset_builder.logic.formulas import (
    Application,
    Atom,
    Formula,
    atoms,
    designators_in,
    free_variables,
    subformulas,
)
from dataset_builder.logic.notation import readable
from dataset_builder.logic.parsing import looks_like_a_formula, parse_formula

MAX_PREMISES = 500
THEREFORE = re.compile(
    r"(?i)\s*(?:(?:therefore|so|hence|thus|consequently|ergo|it follows that)(?=[\s,:]|$)|conclusion\s*:|∴|⊢)[\s,:]*"
)
_MOST_CLAUSES, _ALIKE = 40, 0.8
_SCOPE_MAY_SURPRISE = re.compile(r"^(?:an?|(?:all|every|each) \S+ (?:is|are|does|do) not) |\b(?:does|do) not \S+ some")


class ReadSentence(NamedTuple):
    label: str
    text: str
    formula: Formula


@dataclass(frozen=True)
class Reading:
    sentences: list[ReadSentence]
    """The premises, and then the conclusion if there is one."""
    voice: Symbols
    """English if all the sentences are."""
    find_notes: Callable[[], list[str]]

    @property
    def formulas(self) -> list[Formula]:
        return [sentence.formula for sentence in self.sentences]


def read(premises: Sequence[str], conclusion: str | None, lexicon: Lexicon | None = None) -> Reading:
    if len(premises) > MAX_PREMISES:
        raise InputError(f"The argument has {len(premises):,} premises. The limit is {MAX_PREMISES}.")
    texts = {f"Premise {number}": text.strip() for number, text in enumerate(premises, 1)}
    if conclusion is not None:
        opening = THEREFORE.match(conclusion)
        texts["The conclusion"] = conclusion[opening.end() if opening else 0 :].strip()
    return read_labelled({label: unicodedata.normalize("NFC", text) for label, text in texts.items()}, lexicon)


def read_labelled(texts: Mapping[str, str], lexicon: Lexicon | None = None) -> Reading:
    """`texts` has each sentence under the label that messages give it."""
    parsed = {label: parse_formula(text, label) for label, text in texts.items() if looks_like_a_formula(text)}
    formulas = {label: one.formula for label, one in parsed.items()}
    notes = [
        f"{label} has {listed(one.closed_over)} free, which was read as 'for all'."
        for label, one in parsed.items()
        if one.closed_over
    ]
    voice = Symbols()
    if len(parsed) < len(texts):
        _refuse_stray_words(formulas)
        known = {fold(word) for table in (NOUNS, VERBS) for word in (lexicon[table].words if lexicon else ())}
        english = _EnglishReading(
            [Tokens(text, label, known) for label, text in texts.items() if label not in parsed],
            list(formulas.values()),
            lexicon,
        )
        formulas |= english.formulas
        voice, notes = voice if parsed else english.voice, notes + english.notes
    sentences = [ReadSentence(label, text, formulas[label]) for label, text in texts.items()]
    return Reading(sentences, voice, lambda: notes + _notes_on_symbols(list(formulas.values()), lexicon))


def _refuse_stray_words(formulas: Mapping[str, Formula]) -> None:
    """Among English sentences, a word alone is more often a title than a formula."""
    for label, formula in formulas.items():
        is_a_word = isinstance(formula, Atom) and not formula.arguments
        if is_a_word and all(one == formula or formula not in atoms(one) for one in formulas.values()):
            raise SentenceError(f"{label} is only the word {readable(formula)!r}, which no other formula has.")


class _EnglishReading:
    def __init__(self, sentences: list[Tokens], formulas: list[Formula], lexicon: Lexicon | None) -> None:
        vocabulary = Vocabulary(sentences, lexicon)
        drafts: list[list[Formula]] = []
        for sentence in sentences:
            drafts.append(_readings(sentence, vocabulary, set(free_variables(drafts[-1][0])) if drafts else set()))
        try:
            table = SymbolTable(
                [one for own in drafts for one in own[:1]],
                formulas,
                vocabulary,
                {word for one in sentences for word in one.words},
            )
        except Mismatch as mismatch:
            problem, word = mismatch.args
            places = (
                (one, at)
                for one in reversed(sentences)
                for at, own in enumerate(one.words)
                if own.startswith(word[:-1] or word)
            )
            sentence, at = next(places, (sentences[-1], 0))
            raise sentence.fault(problem, at) from None
        self.voice, self.notes, self.formulas = English(table.forms), table.notes, dict[str, Formula]()
        for sentence, own in zip(sentences, drafts, strict=True):
            if len(own) > 1:
                raise _ambiguous(sentence, own, vocabulary)
            formula = self.formulas[sentence.label] = table.finished(own[0])
            if _SCOPE_MAY_SURPRISE.search(" ".join(sentence.words)) and not sentence.content[0]:
                self.notes.append(f"{sentence.label} was read as: {as_sentence(self.voice.clause(formula))}")


def _readings(sentence: Tokens, vocabulary: Vocabulary, earlier_names: set[str]) -> list[Formula]:
    if (
        sum(word in (*RELATIVE_PRONOUNS, *OPENERS, *PREPOSITIONS, *CONDITIONALS, DENIAL) for word in sentence.words)
        > _MOST_CLAUSES
    ):
        raise SentenceError(f"{sentence.label} has more than {_MOST_CLAUSES} clauses, which is the limit.")
    grammar = Grammar(sentence, vocabulary)
    try:
        readings = grammar.readings()
        if PRONOUNS.keys().isdisjoint(sentence.words) and readings:
            return readings
        readings = [
            with_pronouns_bound(one, grammar.mentions, not earlier_names <= set(free_variables(one)))
            for one in readings
        ]
    except (OverBudget, RecursionError):
        raise sentence.fault(
            "Its phrases can be grouped in too many ways. Write several premises, or use parentheses.", 0
        ) from None
    except Unbound as unbound:
        (at,) = unbound.args
        advice = "Write the name, or use a relative clause, as in 'Every baker who trusts some judge is an artist'."
        raise sentence.fault(f"It is not clear what {sentence.tokens[at].written!r} stands for. {advice}", at) from None
    if not readings:
        raise _explained(grammar)
    return readings


def _ambiguous(sentence: Tokens, drafts: list[Formula], vocabulary: Vocabulary) -> SentenceError:
    def spelling(draft: Formula) -> str:
        table = SymbolTable([draft], [], vocabulary, set(sentence.words))
        formula = table.finished(draft)
        english = as_sentence(English(table.forms).clause(formula))
        return repr(readable(formula) if re.search(r"(?i)\bfor (?:every|some) [u-z]\b", english) else english)

    spellings = []
    for draft in drafts:
        with suppress(Mismatch):
            spellings.append(spelling(draft))
    at = max(
        (at for at, word in enumerate(sentence.words) if word in (*JOINERS, *CONDITIONALS, *RELATIVE_PRONOUNS)),
        default=0,
    )
    return sentence.fault(
        f"{sentence.tokens[at].written!r} lets it be read in two ways. Write {' or '.join(spellings)}", at
    )


def _explained(grammar: Grammar) -> SentenceError:
    sentence, at = grammar.tokens, min(grammar.furthest, len(grammar.tokens.words))
    if (place := max(grammar.objections, default=-1)) >= at or (
        place >= 0 and place == at - 1 and sentence.content[place]
    ):
        return sentence.fault(grammar.objections[place], place if place <= len(sentence.words) else 0)
    for place, word in enumerate(sentence.words[: at + 1]):
        if sentence.content[place] and (lemmas(word).keys() == {ADVERB} or word in ADVERBS_FIRST):
            return sentence.fault(f"{grammar.written(place)!r} is an adverb. Leave it out, or use 'not'.", place)
    wanted = " or ".join(sorted(grammar.expected - {"the end"} or grammar.expected))
    found = grammar.written(at)
    problem = f"Expected {wanted}, but found {found!r}." if found else f"It ends where {wanted} should follow."
    if sentence.brackets:
        problem += " Parentheses must hold whole phrases."
    example = "A verb has one subject and at most one object, as in 'Every artist who admires some baker is a chemist'."
    return sentence.fault(f"{problem} {example}", at)


def _notes_on_symbols(formulas: Sequence[Formula], lexicon: Lexicon | None) -> list[str]:
    """On one symbol that is used in two ways, and on two that may be one in two spellings."""
    uses: dict[str, dict[str, None]] = defaultdict(dict)
    for formula in formulas:
        for name in free_variables(formula):
            uses[name]["a name"] = None
        for part in subformulas(formula):
            if isinstance(part, Atom):
                uses[part.word][f"a predicate of {len(part.arguments)}"] = None
            for one in designators_in(getattr(part, "arguments", ())):
                if isinstance(one, Application):
                    uses[one.function][f"a function of {len(one.arguments)}"] = None
    notes = [
        f"{symbol!r} is {listed(list(own))}. These were read as different symbols."
        for symbol, own in uses.items()
        if len(own) > 1
    ]
    notes += [
        f"{name!r} was read as a name. Only a small letter from u to z is a variable."
        for name in uses
        if re.fullmatch(r"[U-Z]\d*", name) and "a name" in uses[name]
    ]
    earlier: dict[str, dict[str, str]] = defaultdict(dict)
    for table, use in ((NOUNS, "a predicate of 1"), (VERBS, "a predicate of 2")) if lexicon else ():
        earlier[use] = {fold(word): word for word in (lexicon[table].words if lexicon else ())}
    for symbol in sorted(uses):
        others = earlier[next(iter(uses[symbol]))]
        if (
            others.get(fold(symbol)) != symbol and len(symbol) > 3 and not symbol[-1].isdigit()
        ):  # Numbered words are meant to differ.
            notes += [
                f"{others[one]!r} and {symbol!r} were read as different words."
                for one in get_close_matches(fold(symbol), others, 1, _ALIKE)
            ]
        others[fold(symbol)] = symbol
    return notes
