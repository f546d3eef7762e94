"""Reads plain or bracketed sentences, and says where a malformed one goes wrong."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NoReturn

from dataset_builder.errors import SentenceError
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.hints import unknown_word_hint
from dataset_builder.logic.lexicon import RESERVED_WORDS, Lexicon, fold
from dataset_builder.logic.sentences import FOL, GRAMMARS, Grammar, Language, Sentence, languages_of

MAX_LENGTH = 1_000
MAX_NESTING = 20

_TOKEN = re.compile(r"[()]|[^\s()]+")
Token = re.Match[str]


class Parser:
    def __init__(self, lexicon: Lexicon) -> None:
        self.languages = languages_of(lexicon)
        self._known = {fold(word): word for table in lexicon.tables for word in table.words}
        self._known.update({word: word for word in RESERVED_WORDS})

    def parse(self, text: object) -> Sentence:
        if not isinstance(text, str):
            raise SentenceError(f"A sentence must be text, not {text!r:.60}.")
        if len(text) > MAX_LENGTH:
            raise SentenceError(f"The sentence has {len(text):,} characters. The limit is {MAX_LENGTH:,}.")
        tokens = list(_TOKEN.finditer(text.rstrip().removesuffix(".")))
        groups = _bracket_groups(text, tokens)
        words = [token for token in tokens if token[0] not in "()"]
        folded = [fold(word[0]) for word in words]
        sentence = self._read(self._language_of(folded), text, words, folded)
        if groups:
            _check_groups(sentence, text, groups)
        return sentence

    def parse_pair(self, premise: object, hypothesis: object) -> tuple[Sentence, Sentence]:
        first, second = self.parse(premise), self.parse(hypothesis)
        if first.grammar is not second.grammar:
            raise SentenceError(
                f"The pair mixes the two languages: '{first}' is a {first.grammar.name} sentence, "
                f"and '{second}' is a {second.grammar.name} sentence."
            )
        if first.grammar is not FOL:
            shared = {first.terms[1].word, second.terms[1].word} & {first.terms[2].word, second.terms[2].word}
            if shared:
                raise SentenceError(
                    f"The pair uses {min(shared)!r} in both argument positions. The monotonicity semantics "
                    "keeps first and second arguments apart, so it gives such a pair no label."
                )
        return first, second

    def _language_of(self, folded: Sequence[str]) -> Language:
        """The number of words tells the language. A malformed sentence is blamed on the one it is closest to."""
        content = [word for word in folded if word != "not"]

        def fit(language: Language) -> tuple[int, bool]:
            in_place = sum(word in positions for word, positions in zip(content, language.positions, strict=False))
            return in_place, len(content) == len(language.positions)

        return max(self.languages.values(), key=fit)

    def _read(self, language: Language, text: str, words: Sequence[Token], folded: Sequence[str]) -> Sentence:
        grammar, terms, at = language.grammar, [], 0
        for slot, choices, positions in zip(grammar.slots, language.words, language.positions, strict=True):
            negated = slot.negatable and at < len(words) and folded[at] == "not"
            at += negated
            expected = f"a {slot.role}" if slot.table else f"a quantifier ({', '.join(choices)})"
            if at == len(words):
                self._refuse(f"The sentence ends where {expected} should follow.", text, None, grammar)
            if folded[at] not in positions:
                word = words[at][0]
                if folded[at] in self._known:
                    self._refuse(f"Expected {expected}, but found {word!r}.", text, words[at], grammar)
                hint = unknown_word_hint(word, choices, self._known.values())
                self._refuse(f"Unknown word {word!r}. {hint}", text, words[at], grammar)
            terms.append(Term(choices[positions[folded[at]]], negated))
            at += 1
        if at < len(words):
            self._refuse(f"The sentence should end before {words[at][0]!r}.", text, words[at], grammar)
        return Sentence(grammar, tuple(terms))

    def _refuse(self, problem: str, text: str, token: Token | None, grammar: Grammar) -> NoReturn:
        message = f"{_point(problem, text, token)}\nA {grammar.name} sentence is: {grammar.shape}"
        for absent in GRAMMARS.values():
            if absent not in self.languages:
                message += f"\nThis lexicon has no words for the {absent.name} language."
        raise SentenceError(message)


def _point(problem: str, text: str, token: Token | None) -> str:
    start, end = token.span() if token else (len(text.rstrip()) + 1, len(text.rstrip()) + 2)
    shown = "".join(character if character.isprintable() else " " for character in text)
    return f"{problem}\n    {shown}\n    {' ' * start}{'^' * (end - start)}"


def _bracket_groups(text: str, tokens: Sequence[Token]) -> list[tuple[Token, int, int]]:
    """Each pair of brackets: its opening token, and the range of words that it holds."""
    groups, opened, words = [], [], 0
    for token in tokens:
        if token[0] == "(":
            opened.append((token, words))
            if len(opened) > MAX_NESTING:
                raise SentenceError(f"The brackets nest deeper than the limit of {MAX_NESTING}.")
        elif token[0] != ")":
            words += 1
        elif opened:
            groups.append((*opened.pop(), words))
        else:
            raise SentenceError(_point("This bracket closes nothing.", text, token))
    if opened:
        raise SentenceError(_point("This bracket is never closed.", text, opened[-1][0]))
    return groups


def _check_groups(sentence: Sentence, text: str, groups: Sequence[tuple[Token, int, int]]) -> None:
    """Brackets may be left out or doubled. They may not suggest a scope that the sentence does not have."""
    starts = [0]
    for term in sentence.terms:
        starts.append(starts[-1] + 1 + term.negated)
    phrases = {(starts[first], starts[last + 1]) for first, last in sentence.grammar.phrases}
    phrases.update(pairwise(starts))
    for token, start, end in groups:
        if end - start != 1 and (start, end) not in phrases:
            problem = _point("This bracket groups words that are not a phrase.", text, token)
            raise SentenceError(f"{problem}\nThe sentence is bracketed: {sentence.bracketed}")


@lru_cache(maxsize=8)
def parser_for(lexicon: Lexicon) -> Parser:
    return Parser(lexicon)
