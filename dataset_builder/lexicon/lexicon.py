"""Lexicons: tables of words and the relations declared between them."""

import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from dataset_builder.lexicon.axioms import (
    NOUNS,
    PREDICATES,
    VERBS,
    Axiom,
    WordRelation,
    existence_axioms,
    relation_axioms,
)
from dataset_builder.lexicon.conflicts import describe_conflict
from dataset_builder.lexicon.theory import AxiomSet, Theory
from dataset_builder.logic.relations import Relation
from dataset_builder.support.errors import LexiconError, nearest
from dataset_builder.support.typechecks import typechecked

FORMAT_VERSION = 1
RESERVED_WORDS = ("not", "all", "some", "no", "most", "two", "three")
MAX_WORDS = 10_000  # Four literals must fit one 64-bit key.
MAX_WORD_LENGTH = 100

_RELATION = re.compile(r"\s*([^\s<>=|^]+)(?:\s*([<>=|^])\s*|\s+([vV])\s+)([^\s<>=|^]+)\s*")
_as_array = json.JSONEncoder(ensure_ascii=False).encode


def fold(word: str) -> str:
    """The form in which words are compared: letter case and the way accents are stored do not count."""
    return unicodedata.normalize("NFC", word.casefold())


@dataclass(frozen=True)
class WordTable:
    """The nouns, the verbs or the predicates."""

    name: str
    words: tuple[str, ...]
    relations: tuple[WordRelation, ...]

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # What is cached stays behind: it is large, and another process hashes strings differently.
        return WordTable, (self.name, self.words, self.relations)

    @cached_property
    def _hash(self) -> int:
        """Tables key many caches, so the words and relations are hashed only once."""
        return hash((self.name, self.words, self.relations))

    @cached_property
    def axioms(self) -> list[Axiom]:
        return [axiom for stated in self.relations for axiom in relation_axioms(self.name, stated)]

    @cached_property
    def theory(self) -> Theory:
        return Theory(self.words, self.axioms)

    def relation(self, left: str, right: str) -> Relation:
        """The relation of two words, declared or derived: Romans < Italians | Germans gives Romans | Germans."""
        derived = self.theory.relation(left, right)
        if derived is None:
            raise LexiconError(f"[{self.name}] makes {left!r} or {right!r} true of nothing or of everything.")
        return derived


@dataclass(frozen=True)
class Lexicon:
    """Nouns and verbs for the first-order language, predicates for the monotonicity one, or all three."""

    tables: tuple[WordTable, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared_lexicon, (self.tables,)

    @cached_property
    def complete_axioms(self) -> AxiomSet:
        """The axioms of the `complete` semantics: each declared relation, and that no noun is empty or universal."""
        existence = [axiom for noun in self[NOUNS].words for axiom in existence_axioms(NOUNS, noun)]
        axioms = AxiomSet(self[NOUNS].axioms + self[VERBS].axioms + existence)
        axioms.theory(VERBS, self[VERBS].words)  # Or the theory would be made anew for each verb that no axiom has.
        return axioms

    def __contains__(self, name: str) -> bool:
        return any(table.name == name for table in self.tables)

    def __getitem__(self, name: str) -> WordTable:
        for table in self.tables:
            if table.name == name:
                return table
        raise KeyError(name)

    @classmethod
    @typechecked
    def load(cls, path: str | os.PathLike[str]) -> "Lexicon":
        """Read a TOML lexicon file."""
        try:
            content = Path(path).read_bytes()
            return cls.from_dict(tomllib.loads(content.decode(json.detect_encoding(content))))
        except OSError as error:
            raise LexiconError(f"Cannot read the lexicon {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise LexiconError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise LexiconError(f"{path} is not valid TOML: {error}.") from None
        except LexiconError as error:
            raise LexiconError(f"{path}: {error}") from None

    @classmethod
    def from_toml(cls, text: str) -> "Lexicon":
        """Read the text of a lexicon file, as the `lexicon` column of a task has it."""
        try:
            return cls.from_dict(tomllib.loads(text))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise LexiconError(f"The lexicon is not valid TOML: {error}.") from None

    @classmethod
    @typechecked
    def from_dict(cls, content: Mapping[str, Any]) -> "Lexicon":
        """Check and read what a lexicon file holds."""
        if content.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise LexiconError(f"Lexicon version {content['version']!r} is unknown; this release reads version 1.")
        names = set(content) - {"version"}
        if names not in ({NOUNS, VERBS}, {PREDICATES}, {NOUNS, VERBS, PREDICATES}):
            found = ", ".join(f"[{name}]" for name in sorted(names)) or "no table"
            raise LexiconError(f"A lexicon has [nouns] and [verbs], or [predicates], but this one has {found}.")
        lexicon = cls(tuple(_read_table(name, content[name]) for name in (NOUNS, VERBS, PREDICATES) if name in names))
        if NOUNS in lexicon:
            _refuse_duplicates(lexicon[NOUNS].words + lexicon[VERBS].words, "both [nouns] and [verbs]")
        return lexicon

    def to_dict(self) -> dict[str, Any]:
        return {
            table.name: {"words": list(table.words), "relations": [str(stated) for stated in table.relations]}
            for table in self.tables
        }

    def to_toml(self) -> str:
        tables = (
            f"[{name}]\n" + "".join(f"{key} = {_as_array(items)}\n" for key, items in table.items())
            for name, table in self.to_dict().items()
        )
        return "\n".join([f"version = {FORMAT_VERSION}\n", *tables])


@lru_cache(maxsize=4)
def _shared_lexicon(tables: tuple[WordTable, ...]) -> Lexicon:
    """Unpickles equal lexicons as one object, so that a worker keeps its caches from job to job."""
    return Lexicon(tables)


@cache
def builtin_lexicon() -> Lexicon:
    """The words of both papers."""
    folder = Path(__file__).parent / "lexicons"
    return Lexicon(Lexicon.load(folder / "fol.toml").tables + Lexicon.load(folder / "monotonicity.toml").tables)


LexiconSource = Lexicon | str | os.PathLike[str] | None


def is_lexicon_text(value: object) -> bool:
    """Whether a value is the text of a lexicon and not a file's name. The text always has a line break."""
    return isinstance(value, str) and "\n" in value and "[" in value


def as_lexicon(source: LexiconSource) -> Lexicon:
    """The lexicon that a user means: itself, its text, its file, or for None the built-in one."""
    if source is None or isinstance(source, Lexicon):
        return source or builtin_lexicon()
    return Lexicon.from_toml(os.fspath(source)) if is_lexicon_text(os.fspath(source)) else Lexicon.load(source)


def _read_table(name: str, content: object) -> WordTable:
    if not isinstance(content, Mapping):
        raise LexiconError(f"[{name}] must be a table with the keys `words` and `relations`.")
    for key, value in content.items():
        if key not in ("words", "relations"):
            raise LexiconError(f"[{name}] has the unknown key {key!r}. Its keys are `words` and `relations`.")
        if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
            raise LexiconError(f"[{name}] `{key}` must be a list of strings.")
    words = tuple(unicodedata.normalize("NFC", word.strip()) for word in content.get("words", ()))
    if not 0 < len(words) <= MAX_WORDS:
        raise LexiconError(f"[{name}] lists {len(words):,} words, and must list between 1 and {MAX_WORDS:,}.")
    for word in words:
        _check_word(name, word)
    _refuse_duplicates(words, f"[{name}] twice")
    spellings = {fold(word): word for word in words}
    relations = tuple(_read_relation(name, text, spellings) for text in content.get("relations", ()))
    table = WordTable(name, words, relations)
    if conflict := describe_conflict(table.theory, table.relations):
        raise LexiconError(f"These [{name}] relations conflict: {conflict}.")
    _refuse_repeated_relations(table)
    return table


def is_one_word(word: str) -> bool:
    """Whether a lexicon may list this as a word."""
    is_well_spelt = word.isalnum() or all(map(_may_be_in_a_word, word))
    return is_well_spelt and word[:1].isalnum() and len(word) <= MAX_WORD_LENGTH


def _may_be_in_a_word(character: str) -> bool:
    # Combining marks and the two joiners are part of ordinary spelling in many scripts.
    is_a_letter_mark_or_digit = unicodedata.category(character)[0] in "LMN"
    return is_a_letter_mark_or_digit or character in "-_'’\u200c\u200d"


def _check_word(table: str, word: str) -> None:
    if fold(word) in RESERVED_WORDS:
        raise LexiconError(f"[{table}] lists {word!r}, which is reserved ({', '.join(RESERVED_WORDS)}).")
    if not is_one_word(word):
        raise LexiconError(
            f"[{table}] lists {word[:MAX_WORD_LENGTH]!r}, which is not one word. A word has at most "
            f"{MAX_WORD_LENGTH} letters and digits of any script, and may hold - _ or ' after the first."
        )


def _refuse_duplicates(words: Sequence[str], where: str) -> None:
    seen = set()
    for word in words:
        if fold(word) in seen:
            raise LexiconError(f"Duplicate word: {word!r} is in {where} (letter case does not count).")
        seen.add(fold(word))


def _read_relation(table: str, text: str, spellings: Mapping[str, str]) -> WordRelation:
    match = _RELATION.fullmatch(text)
    if not match:
        raise LexiconError(f"[{table}] relation {text!r} is not WORD SYMBOL WORD, with one of < > = | ^ v.")
    left, right = match[1], match[4]
    for word in (left, right):
        if fold(word) not in spellings:
            raise LexiconError(
                f"[{table}] relation {text!r} has the unknown word {word!r}. "
                f"The nearest listed word is {nearest(word, spellings.values())!r}."
            )
    if fold(left) == fold(right):
        raise LexiconError(f"[{table}] relation {text!r} relates a word to itself.")
    return WordRelation(spellings[fold(left)], Relation.parse(match[2] or match[3]), spellings[fold(right)])


def _refuse_repeated_relations(table: WordTable) -> None:
    seen: dict[frozenset[str], WordRelation] = {}
    for stated in table.relations:
        earlier = seen.setdefault(frozenset({stated.left, stated.right}), stated)
        if earlier is not stated:
            raise LexiconError(f"Duplicate relation in [{table.name}]: '{stated}' repeats '{earlier}'.")
