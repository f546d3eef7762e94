"""Splits a sentence into words, and refuses those that this English does not have."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from dataset_builder.english.words.unread import ADVICE, MODALS
from dataset_builder.english.words.word_forms import PREPOSITIONS, RELATIVE_PRONOUNS, plain_form_of
from dataset_builder.lexicon.lexicon import MAX_WORD_LENGTH, fold, is_one_word
from dataset_builder.support.errors import SentenceError

MAX_WORDS, MAX_CHARACTERS = 250, 25_000

DETERMINERS = {
    **dict.fromkeys(("all", "every", "each"), "all"),
    **dict.fromkeys(("some", "a", "an", "at least one", "a certain", "one"), "some"),
    **dict.fromkeys(("no", "none"), "no"),
    "any": "any",
    "only": "only",
}
QUANTIFIER_WORDS = {
    f"{opening}{ending}": DETERMINERS[opening]
    for opening in ("every", "some", "no", "any")
    for ending in ("one", "body", "thing")
}
"""The words that are a determiner and a noun in one, such as `everybody`, each with its quantifier."""
PRONOUNS = {"he": "he", "him": "he", "she": "she", "her": "she", "it": "it", "they": "they", "them": "they"}
REFLEXIVES = ("himself", "herself", "itself", "themselves", "themself")
JOINERS = {"and": "and", "but": "and", "or": "or", "nor": "nor"}
SEPARATORS = frozenset([*JOINERS, ","])
"""What may stand between the items of a list."""
CONDITIONALS = ("if", "only if", "if and only if", "unless")
OPENERS = {"both": "and", "either": "or", "neither": "nor"}
AUXILIARIES = ("is", "are", "does", "do")
DENIAL, NOT_BOTH, POSSESSIVE = "it is not the case that", "but not both", "'s"
KEYWORDS = frozenset().union(
    DETERMINERS,
    QUANTIFIER_WORDS,
    RELATIVE_PRONOUNS,
    PRONOUNS,
    REFLEXIVES,
    SEPARATORS,
    CONDITIONALS,
    OPENERS,
    AUXILIARIES,
    PREPOSITIONS,
    (DENIAL, NOT_BOTH, POSSESSIVE, "not", "there", "then", "the", "this"),
)
"""The words of the grammar itself. Any other is a content word."""

_RUNS = {
    **{tuple(run.split()): run for run in (DENIAL, NOT_BOTH, "at least one", "a certain", "only if")},
    ("if", "and", "only if"): "if and only if",
    ("iff",): "if and only if",
    ("it", "is", "false", "that"): DENIAL,
    ("it", "is", "not", "true", "that"): DENIAL,
    ("one", "or", "more"): "some",
    ("no", "one"): "noone",
    ("no-one",): "noone",
    ("every", "one"): "everyone",
}
"""Runs of words that become one token."""
_ENDS_OF_RUNS = {run[-1] for run in _RUNS}
_TOKEN = re.compile(r"[(),]|[^\s(),]+")
_LETTER = re.compile(r"[a-z]s?")


class Token(NamedTuple):
    word: str
    """The word in lower case, which is the form in which words are compared."""
    written: str
    start: int


class Tokens:
    """One sentence, as words. Making it raises a `SentenceError` if a word is outside this English.

    `label` opens each message, as in "Premise 2". The `known` words are a lexicon's, and are never refused.
    """

    def __init__(self, text: str, label: str, known: Collection[str] = ()) -> None:
        if len(text) > MAX_CHARACTERS:
            raise SentenceError(f"{label} has {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
        self.text, self.label = unicodedata.normalize("NFC", text).strip(), label
        self.tokens: list[Token] = []
        self.brackets: list[tuple[int, int]] = []
        """For each pair of parentheses, the range of tokens that it holds."""
        self.pauses: set[int] = set()
        """The positions of the joiners that have a comma before them. That comma is no token."""
        self._split(self.text.rstrip(".!").replace("’", "'"))
        self.words = words = [token.word for token in self.tokens]
        if not words:
            raise SentenceError(f"{label} is empty. Write a sentence, such as 'All men are mortal'.")
        if len(words) > MAX_WORDS:
            raise SentenceError(f"{label} has {len(words):,} words. The limit is {MAX_WORDS}.")
        shouts = any(word in (*AUXILIARIES, "not") and written[0].isupper() for word, written, _ in self.tokens)
        self.has_case = not shouts and not self.text.isupper() and not self.text.islower()
        """Whether it uses capitals in the usual way, so that they mark names."""
        self._has_letters = any(_LETTER.fullmatch(word) and word not in ("a", "as", "is") for word in words)
        self.content = [
            (word in known or word not in KEYWORDS or self._is_letter(position)) for position, word in enumerate(words)
        ]
        """Whether each token can be a noun, a verb, an adjective or a name. In 'All A are B', so can `A`."""
        for position, word in enumerate(words):
            if word not in known:
                self._check(position)

    def is_capitalised(self, position: int) -> bool:
        return self.has_case and self.tokens[position].written[0].isupper()

    def word_at(self, position: int) -> str:
        """The word at this position, or "" if that is outside the sentence."""
        return self.words[position] if 0 <= position < len(self.words) else ""

    def fault(self, problem: str, position: int) -> SentenceError:
        """The error that points to this token, or to the end."""
        if position >= len(self.tokens):
            return self._pointing(problem, len(self.text), 1)
        token = self.tokens[position]
        return self._pointing(problem, token.start, len(token.written))

    def _split(self, text: str) -> None:
        opened = []
        for found in _TOKEN.finditer(text):
            word, written, start = fold(found[0]), found[0], found.start()
            if word == "(":
                opened.append((len(self.tokens), start))
            elif word == ")" and not opened:
                raise self._pointing("This parenthesis closes nothing.", start, 1)
            elif word == ")":
                self.brackets.append((opened.pop()[0], len(self.tokens)))
            elif word.endswith("n't") and len(word) > 3:
                self._add(Token({"ca": "can", "wo": "will"}.get(word[:-3], word[:-3]), written, start))
                self._add(Token("not", written, start))
            elif owner := re.fullmatch(r"(.+)'s|(.+s)'", written, re.IGNORECASE):
                self._add(Token(fold(owner[1] or owner[2]), owner[1] or owner[2], start))
                self._add(Token(POSSESSIVE, "'s", found.end() - 2))
            else:
                self._add(Token(word, written, start))
        if opened:
            raise self._pointing("This parenthesis is never closed.", opened[-1][1], 1)

    def _add(self, token: Token) -> None:
        """Appends a token. It drops an `also` and a comma that say nothing, and merges a run such as `no one`."""
        tokens = self.tokens
        before = tokens[-1].word if tokens else ""
        if token.word == "also" and before in (*AUXILIARIES, "and", "but"):
            return
        if before == "," and token.word in (*JOINERS, "if", "only", "unless", "then"):
            tokens.pop()
            self.pauses.add(len(tokens))
        tokens.append(token)
        if token.word not in _ENDS_OF_RUNS:
            return
        for run, word in _RUNS.items():
            if tuple(earlier.word for earlier in tokens[-len(run) :]) == run:
                start = tokens[-len(run)].start
                tokens[-len(run) :] = [Token(word, self.text[start : token.start + len(token.written)], start)]

    def _check(self, position: int) -> None:
        """Raises a `SentenceError` if the word at this position is outside this English."""
        word, written = self.words[position], self.tokens[position].written
        before, after = self.word_at(position - 1), self.word_at(position + 1)
        if word in RELATIVE_PRONOUNS and before == ",":
            advice = "A clause can only narrow its noun, so leave the commas out, or write two premises."
            raise self.fault(f"A comma before {written!r} would make the clause an aside. {advice}", position)
        if word in KEYWORDS:
            return
        has_a_singular_verb = after in ("is", "does") or plain_form_of(after) != after
        is_a_name = self.is_capitalised(position) and (position > 0 or has_a_singular_verb)
        only_looks_like_a_modal = word in MODALS and (is_a_name or before in DETERMINERS)  # "Will sings", "every can"
        if word in ADVICE and not self._is_letter(position) and not only_looks_like_a_modal:
            raise self.fault(f"{written!r} is outside this English. {ADVICE[word]}", position)
        if word.isdecimal():
            raise self.fault(f"{written!r} is outside this English. {ADVICE['two']}", position)
        if not is_one_word(word) or word.endswith(("'ll", "'d", "'ve", "'re", "'m")):
            advice = f"A word has up to {MAX_WORD_LENGTH} letters, digits and hyphens, and a premise is one statement"
            raise self.fault(f"{written[:60]!r} is not a word. {advice}, such as 'All men are mortal'.", position)

    def _is_letter(self, position: int) -> bool:
        """Whether `a`, `as` or `i` is a letter that stands for a noun here, as in "All As are Bs" and "No B is A"."""
        word = self.words[position]
        if word not in ("a", "as", "i"):
            return False
        is_capital = self.tokens[position].written[0].isupper()
        before, after = self.word_at(position - 1), self.word_at(position + 1)
        if word != "a":
            return before in DETERMINERS or (is_capital and self._has_letters and before in ("is", "are", "not"))
        if is_capital and position > 0 and self.has_case:
            return True
        is_last_of_its_phrase = not after or (after in KEYWORDS and after != "not")
        precedes_a_noun = self.word_at(position + 2) in (*AUXILIARIES, *RELATIVE_PRONOUNS, "of")
        precedes_its_verb = is_capital and after != plain_form_of(after) and not precedes_a_noun  # "A loves B"
        return is_last_of_its_phrase or precedes_its_verb

    def _pointing(self, problem: str, start: int, length: int) -> SentenceError:
        return SentenceError.pointing(f"{self.label}: {problem}", self.text, start, start + length)
