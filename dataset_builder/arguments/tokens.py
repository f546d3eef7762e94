"""Splits a sentence of an argument into words, and refuses the words that its English does not have."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from dataset_builder.errors import SentenceError
from dataset_builder.logic.lexicon import MAX_WORD_LENGTH, fold, is_one_word

MAX_WORDS, MAX_CHARACTERS = 250, 25_000

DETERMINERS = {
    **dict.fromkeys(("all", "every", "each"), "all"),
    **dict.fromkeys(("some", "a", "an", "at least one"), "some"),
    "no": "no",
    "any": "any",
}
PRONOUNS = {
    f"{opening}{ending}": DETERMINERS[opening]
    for opening in ("every", "some", "no", "any")
    for ending in ("one", "body", "thing")
}
RELATIVE_PRONOUNS = ("who", "whom", "that", "which")
JOINERS = {"and": "and", "but": "and", "or": "or", "nor": "nor"}
OPENERS = {"both": "and", "either": "or", "neither": "nor"}
AUXILIARIES = ("is", "are", "does", "do")
DENIAL = "it is not the case that"
KEYWORDS = frozenset(
    [*DETERMINERS, *PRONOUNS, *RELATIVE_PRONOUNS, *JOINERS, *OPENERS, *AUXILIARIES, DENIAL, "not", "there", ","]
)

_RUNS = {
    tuple(DENIAL.split()): DENIAL,
    ("it", "is", "false", "that"): DENIAL,
    ("at", "least", "one"): "at least one",
    ("one", "or", "more"): "some",
    ("no", "one"): "noone",
    ("no-one",): "noone",
    ("every", "one"): "everyone",
}
_MODALS = "can could may might must shall should will would cannot can't won't"
_ADVICE = {
    "most many few several half exactly more fewer less one two three four five six seven eight nine ten": (
        "Nothing can be counted. Write 'some', 'every' or 'no', as in 'Some bakers are artists'."
    ),
    "only": "For 'Only artists are bakers', write 'All bakers are artists'.",
    "the this these those": "Write 'every' or 'some', as in 'Every baker is an artist', or give the subject a name.",
    "none": "Write 'no', as in 'No bakers are artists'.",
    "if then unless when whenever because whoever whatever except iff": (
        "Use a relative clause, as in 'Everyone who is a baker is an artist'."
    ),
    "he she it they him her them i you we us me his its their my your our whose himself herself itself themselves "
    "oneself other another else": "Nothing can refer back. Use a relative clause, as in 'Every baker who trusts some "
    "judge is an artist'.",
    "was were had did been be being am wasn't weren't didn't": "Use the present tense, as in 'Socrates is a man'.",
    _MODALS: "Say it as a property, as in 'All birds are fliers'.",
    "never always sometimes also very too often necessarily usually": "Leave it out, or use 'not', 'every' or 'some'.",
    "of in on at to by for from with without than as about into over under between": (
        "Join it to its word with a hyphen, as in 'Every baker talks-to some judge' or 'Socrates is a man-of-letters'."
    ),
    "therefore so hence thus": "Give the conclusion apart from the premises, as in --therefore 'Socrates is mortal'.",
}
_OUTSIDE = {word: advice for words, advice in _ADVICE.items() for word in words.split()}
_TOKEN = re.compile(r"[(),]|[^\s(),]+")
_LETTER = re.compile(r"[a-z]s?")


class Token(NamedTuple):
    word: str
    """In the form in which words are compared."""
    written: str
    start: int


class Tokens:
    """`label` opens each message, as in "Premise 2". The `known` words are a lexicon's, and are never refused."""

    def __init__(self, text: str, label: str, known: Collection[str] = ()) -> None:
        if len(text) > MAX_CHARACTERS:
            raise SentenceError(f"{label} has {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
        self.text, self.label = unicodedata.normalize("NFC", text).strip(), label
        self.tokens: list[Token] = []
        self.brackets: list[tuple[int, int]] = []
        """For each pair of parentheses, the range of tokens that it holds."""
        self._split(self.text.rstrip(".!").replace("’", "'"))
        self.words = [token.word for token in self.tokens]
        if not self.words:
            raise SentenceError(f"{label} is empty. Write a sentence, such as 'All men are mortal'.")
        if len(self.words) > MAX_WORDS:
            raise SentenceError(f"{label} has {len(self.words):,} words. The limit is {MAX_WORDS}.")
        self._has_letters = any(_LETTER.fullmatch(word) and word not in ("a", "as", "is") for word in self.words)
        for at, word in enumerate(self.words):
            if word not in known:
                self._check(at)

    def is_content(self, at: int) -> bool:
        """Whether the token can be a noun, a verb or a name. In 'All A are B', so can `A`."""
        if at >= len(self.words):
            return False
        return self.words[at] not in KEYWORDS or (self.words[at] == "a" and self._is_letter(at))

    def fault(self, problem: str, at: int) -> SentenceError:
        """The error that points to this token, or to the end."""
        _, written, start = self.tokens[at] if at < len(self.tokens) else ("", " ", len(self.text))
        return self._pointing(problem, start, len(written))

    def _split(self, text: str) -> None:
        opened = []
        for found in _TOKEN.finditer(text):
            word = fold(found[0])
            if word == "(":
                opened.append((len(self.tokens), found.start()))
            elif word == ")" and not opened:
                raise self._pointing("This parenthesis closes nothing.", found.start(), 1)
            elif word == ")":
                self.brackets.append((opened.pop()[0], len(self.tokens)))
            elif word.removesuffix("n't") in AUXILIARIES and word.endswith("n't"):
                self._add(Token(word.removesuffix("n't"), found[0], found.start()))
                self._add(Token("not", found[0], found.start()))
            else:
                self._add(Token(word, found[0], found.start()))
        if opened:
            raise self._pointing("This parenthesis is never closed.", opened[-1][1], 1)

    def _add(self, token: Token) -> None:
        tokens = self.tokens
        if token.word in JOINERS and tokens and tokens[-1].word == ",":
            tokens.pop()
        tokens.append(token)
        for run, word in _RUNS.items():
            if token.word == run[-1] and tuple(one.word for one in tokens[-len(run) :]) == run:
                start = tokens[-len(run)].start
                tokens[-len(run) :] = [Token(word, self.text[start : token.start + len(token.written)], start)]

    def _check(self, at: int) -> None:
        word, written, _ = self.tokens[at]
        before = self.words[at - 1] if at else ""
        if word in RELATIVE_PRONOUNS and before == ",":
            advice = "A clause can only narrow its noun, so leave the commas out, or write two premises."
            raise self.fault(f"A comma before {written!r} would make the clause an aside. {advice}", at)
        if word in KEYWORDS:
            return
        is_a_noun = (word in _MODALS.split() and before in DETERMINERS) or (word in ("as", "i") and self._is_letter(at))
        if word in _OUTSIDE and not is_a_noun:
            raise self.fault(f"{written!r} is outside this English. {_OUTSIDE[word]}", at)
        if word.isdecimal():
            raise self.fault(f"{written!r} is outside this English. {_OUTSIDE['two']}", at)
        if word.endswith(("'s", "s'", "n't")):
            raise self.fault(f"{written!r} is outside this English. Use 'is' or a verb, as in 'owns some dog'.", at)
        if not is_one_word(word):
            advice = f"A word has up to {MAX_WORD_LENGTH} letters, digits and hyphens, and a premise is one statement"
            raise self.fault(f"{written[:60]!r} is not a word. {advice}, such as 'All men are mortal'.", at)

    def _is_letter(self, at: int) -> bool:
        is_capital = self.tokens[at].written[0].isupper()
        following = self.words[at + 1] if at + 1 < len(self.words) else ""
        if self.words[at] == "i":
            return at > 0
        return self._has_letters or (is_capital and (at > 0 or following in AUXILIARIES))

    def _pointing(self, problem: str, start: int, length: int) -> SentenceError:
        return SentenceError.pointing(f"{self.label}: {problem}", self.text, start, start + length)
