"""Splits a sentence into words and brackets, and points to where it goes wrong."""

import re
from collections.abc import Mapping, Sequence

from dataset_builder.languages.hints import unknown_word_hint
from dataset_builder.languages.sentence import Sentence, Tree
from dataset_builder.lexicon.lexicon import fold
from dataset_builder.support.errors import SentenceError

# A nested sentence at its own limit fits within these, fully bracketed and in the longest words that a lexicon allows.
MAX_LENGTH = 25_000
MAX_NESTING = 150

_WORD, _TOKEN = re.compile(r"[^\s()]+"), re.compile(r"[()]|[^\s()]+")


class Words:
    """The tokens of one sentence. `known` maps each word of any language, case-folded, to its usual spelling."""

    def __init__(self, text: object, known: Mapping[str, str]) -> None:
        if not isinstance(text, str):
            raise SentenceError(f"A sentence must be text, not {text!r:.60}.")
        if len(text) > MAX_LENGTH:
            raise SentenceError(f"The sentence has {len(text):,} characters. The limit is {MAX_LENGTH:,}.")
        self.text, self._known = text.rstrip().removesuffix("."), known
        self.folded = fold(self.text).replace("(", " ").replace(")", " ").split()
        """The words, in the form in which they are compared."""
        self.without_not = [word for word in self.folded if word != "not"]
        self._groups = self._bracket_groups() if "(" in text or ")" in text else []

    def expected(self, position: int, what: str, choices: Sequence[str]) -> SentenceError:
        """The error for a position that should have one of the `choices`. `what` describes them, as in "a noun"."""
        if position == len(self.folded):
            return self.fault(f"The sentence ends where {what} should follow.", position)
        word = self.as_written(position)
        if self.folded[position] in self._known:
            return self.fault(f"Expected {what}, but found {word!r}.", position)
        return self.fault(f"Unknown word {word!r}. {unknown_word_hint(word, choices, self._known.values())}", position)

    def require_end(self, position: int) -> None:
        if position < len(self.folded):
            raise self.fault(f"The sentence should end before {self.as_written(position)!r}.", position)

    def as_written(self, position: int) -> str:
        return str(_WORD.findall(self.text)[position])

    def fault(self, problem: str, position: int) -> SentenceError:
        """The error that points to the word at this position, or to the end."""
        spans = [word.span() for word in _WORD.finditer(self.text)] + [(len(self.text) + 1, len(self.text) + 2)]
        return self._pointing(problem, *spans[position])

    def check_brackets(self, sentence: Sentence) -> None:
        """Refuses brackets that suggest a scope which the sentence does not have. Missing or doubled ones are fine."""
        if not self._groups:
            return
        phrases: set[tuple[int, int]] = set()
        _collect_phrases(sentence.tree, 0, phrases)
        for place, start, end in self._groups:
            if (start, end) not in phrases:
                problem = self._pointing("This bracket groups words that are not a phrase.", place, place + 1)
                raise SentenceError(f"{problem}\nThe sentence is bracketed: {sentence.bracketed}")

    def _bracket_groups(self) -> list[tuple[int, int, int]]:
        """Each pair of brackets: where in the text it opens, and the range of words that it holds."""
        groups, opened, words = [], [], 0
        for token in _TOKEN.finditer(self.text):
            if token[0] == "(":
                opened.append((token.start(), words))
                if len(opened) > MAX_NESTING:
                    raise SentenceError(f"The brackets nest deeper than the limit of {MAX_NESTING}.")
            elif token[0] != ")":
                words += 1
            elif opened:
                groups.append((*opened.pop(), words))
            else:
                raise self._pointing("This bracket closes nothing.", *token.span())
        if opened:
            raise self._pointing("This bracket is never closed.", opened[-1][0], opened[-1][0] + 1)
        return groups

    def _pointing(self, problem: str, start: int, end: int) -> SentenceError:
        return SentenceError.pointing(problem, self.text, start, end)


def _collect_phrases(tree: Tree, start: int, phrases: set[tuple[int, int]]) -> int:
    """Adds the range of words of every node to `phrases`, and returns where this node ends."""
    if isinstance(tree, str):
        end = start + 1
    else:
        end = start
        for branch in tree:
            end = _collect_phrases(branch, end, phrases)
    phrases.add((start, end))
    return end
