"""The forms that an answer can have: a relation's name, or a world such as `cat(a), see(a, b), thing(c)`."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from dataset_builder.logic.axioms import NOUNS, VERBS
from dataset_builder.logic.lexicon import Lexicon, fold
from dataset_builder.logic.worlds import World
from dataset_builder.tasks.prompts import ANYTHING, CHOICES, IMPOSSIBLE, MAX_INDIVIDUALS
from fol_nli.llm.compact import CompactNotation
from fol_nli.llm.replies import Answer


class Names:
    """One of some names. With `letters`, A stands for the first, and so on."""

    def __init__(self, names: Sequence[str], letters: bool = False) -> None:
        self._by_letter = dict(zip(ascii_lowercase, names, strict=False)) if letters else {}
        letter = rf"|(?<!')[{''.join(self._by_letter)}](?= ?(?:$|[.!?):(–—]|, (?:because|since)))" if letters else ""
        self.part = re.compile(rf"\b(?:(?:{'|'.join(map(re.escape, names))})\b{letter})", re.MULTILINE)

    def normalised(self, text: str) -> str:
        return text

    def key(self, mention: str) -> Hashable:
        return self._by_letter.get(mention, mention)

    def read(self, text: str, start: int) -> tuple[Answer | None, int]:
        found = self.part.match(text, start)
        return (frozenset([self.key(found[0])]), found.end()) if found else (None, start)


RELATIONS = Names(CHOICES)


class _Fact(NamedTuple):
    word: str
    individuals: tuple[str, ...]


_ARGUMENTS = r"\([\w' ]{1,30}(?:,[\w' ]{1,30})?\)"
_HEADING = r"\b(?:nouns|verbs|individuals|facts|relations) ?:"
_BETWEEN_FACTS = rf"(?:[\s,;.|—]|\band\b|\(?\d{{1,3}}[.)]|{_HEADING}){{0,16}}"
_GOES_ON_IN_WORDS = re.compile(r" (?!and\b|not\b)[a-z]{1,101}\b(?! ?\()")


class Worlds:
    """A list of all that is true in a world, on one line or on several, or else `impossible`."""

    def __init__(self, nouns: Mapping[str, str], verbs: Mapping[str, str]) -> None:
        """Each maps the spellings that a cleaned reply may have to their word."""
        self._nouns, self._verbs, self._compact = nouns, verbs, CompactNotation(nouns, verbs)
        # A space before the bracket makes a fact only of a known word. After any other, the bracket opens a remark.
        known = "|".join(map(re.escape, [*self._nouns, *self._verbs, ANYTHING]))
        fact = rf"\b(?:(?:{known}) |\w{{1,101}}){_ARGUMENTS}"
        self.part = re.compile(rf"{fact}|\b{IMPOSSIBLE}\b")
        self._listed_fact = re.compile(rf"{_BETWEEN_FACTS}(?P<denied>not )?(?P<fact>{fact})")

    @classmethod
    def over(cls, lexicon: Lexicon) -> "Worlds":
        """For invented words, which are all regular."""
        return cls(
            {form: noun for noun in lexicon[NOUNS].words for form in (fold(noun), fold(noun).removesuffix("s"))},
            {form: verb for verb in lexicon[VERBS].words for form in (fold(verb), f"{fold(verb)}s")},
        )

    def normalised(self, text: str) -> str:
        pieces = re.split(r"(?=\banswer\b)", text)  # An answer may name its individuals otherwise than the reasoning.
        return "".join(self._compact.expanded(one, has_facts=bool(self.part.search(one))) for one in pieces)

    def key(self, mention: str) -> Hashable:
        if mention == IMPOSSIBLE:
            return IMPOSSIBLE
        word, _, names = mention.replace(" ", "").removesuffix(")").partition("(")
        individuals = tuple(names.split(","))
        return _Fact((self._nouns if len(individuals) == 1 else self._verbs).get(word, word), individuals)

    def read(self, text: str, start: int) -> tuple[Answer | None, int]:
        if (found := self.part.match(text, start)) and found[0] == IMPOSSIBLE:
            return frozenset([IMPOSSIBLE]), found.end()
        true, false, end = set[Hashable](), set[Hashable](), start
        while item := self._listed_fact.match(text, end):
            opens_sentence = not {".", "\n"}.isdisjoint(text[end : item.start("fact")])
            if opens_sentence and _GOES_ON_IN_WORDS.match(text, item.end()):  # An explanation has begun.
                break
            (false if item["denied"] else true).add(self.key(item["fact"]))
            end = item.end()
        true |= {_Fact(ANYTHING, (one,)) for fact in true if isinstance(fact, _Fact) for one in fact.individuals}
        return frozenset(true) if true and true.isdisjoint(false) else None, end

    def world(self, answer: Answer) -> World | None:
        """None for `impossible`, an unknown word, or too many individuals."""
        facts = [part for part in answer if isinstance(part, _Fact)]
        numbers = {
            name: number for number, name in enumerate(sorted({one for fact in facts for one in fact.individuals}))
        }
        if not 0 < len(numbers) <= MAX_INDIVIDUALS:
            return None
        nouns: list[set[str]] = [set() for _ in numbers]
        verbs: dict[tuple[int, int], set[str]] = defaultdict(set)
        for word, (first, *second) in facts:
            if second and fold(word) in self._verbs:
                verbs[numbers[first], numbers[second[0]]].add(word)
            elif not second and fold(word) in self._nouns:
                nouns[numbers[first]].add(word)
            elif second or word != ANYTHING:
                return None
        return World(list(map(frozenset, nouns)), {pair: frozenset(done) for pair, done in verbs.items()})
