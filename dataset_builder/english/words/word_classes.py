"""Looks words up in lemminflect's tables of English word classes and word forms.

The tables are searched where they lie. Importing the library would load numpy, its guessers and perhaps spaCy.
"""

import gzip
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

NOUN, VERB, ADJECTIVE, ADVERB = "noun", "verb", "adj", "adv"


@lru_cache(maxsize=1 << 14)
def lemmas(word: str) -> dict[str, list[str]]:
    """For each class that the word can have, the words that it is a form of. Letter case does not count.

    >>> lemmas("flies"), lemmas("wumpus")
    ({'noun': ['fly'], 'verb': ['fly']}, {})
    """
    found: dict[str, list[str]] = {}
    for spelling in (word.lower(), word.capitalize()):
        for word_class, listed in _rows("lemma_lu", spelling):
            found[word_class] = list(dict.fromkeys([*found.get(word_class, ()), *listed.lower().split("/")]))
    return found


def is_always_capitalised(word: str) -> bool:
    return bool(lemmas(word)) and not any(_rows("lemma_lu", word.lower()))


def is_proper_adjective(word: str) -> bool:
    """Whether it is an adjective that is written with a capital, such as `Greek` or `Polish`."""
    return any(row[0] == ADJECTIVE for row in _rows("lemma_lu", word.capitalize()))


@lru_cache(maxsize=1 << 14)
def inflections(lemma: str, word_class: str) -> list[list[str]]:
    """The spellings of each form of a word, the usual one first.

    A noun has its plural, and an adjective its two degrees. A verb has its past, its two participles and its third
    person.
    """
    listed = next((forms for found, *forms in _rows("infl_lu", lemma) if found == word_class), [])
    return [form.split("/") if form else [] for form in listed]


def _rows(table: str, word: str) -> Iterator[list[str]]:
    """The table's rows for a word, each without the word itself. In the sorted lines, `-` comes straight after `,`."""
    lines = _lines(table)
    return (line.split(",")[1:] for line in lines[bisect_left(lines, f"{word},") : bisect_left(lines, f"{word}-")])


@cache
def _lines(table: str) -> list[str]:
    spec = find_spec("lemminflect")
    assert spec is not None
    path = Path(str(spec.origin)).with_name("resources") / f"{table}.csv.gz"
    return sorted(gzip.decompress(path.read_bytes()).decode().splitlines())
