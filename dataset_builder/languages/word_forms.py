"""The English endings of any nouns and verbs, for reading arguments and for writing evidence.

inflection.py has the fixed forms that released prompts use.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from dataset_builder.logic.axioms import Term
from dataset_builder.threads import MEMOS

_LETTERS = re.compile(r"[A-Za-z][A-Za-z-]*")
_LOOKS_SINGULAR = re.compile(r"(?i).*(?:ss|us|is)|.")


@dataclass(frozen=True)
class WordForms:
    """Nouns are plural, as in a lexicon, unless `singulars` lists them. Verbs are in their plain form."""

    singulars: Mapping[str, str] = field(default_factory=dict)
    adjectives: Collection[str] = ()
    """The nouns that take no article."""
    personal: bool = True
    """Whether to write `who` and `someone`, or `that` and `something`."""

    def singular(self, noun: Term) -> str:
        return f"{'non-' * noun.negated}{self.singulars.get(noun.word) or singular_of(noun.word)}"

    def indefinite(self, noun: Term) -> str:
        return self.singular(noun) if noun.word in self.adjectives else with_article(self.singular(noun))

    def third_person(self, verb: Term) -> str:
        return f"does not {verb.word}" if verb.negated else third_person_of(verb.word)


@lru_cache(maxsize=1 << 12)
def singular_of(noun: str) -> str:
    """The word itself if it does not look like a plural."""
    if _LOOKS_SINGULAR.fullmatch(noun) or not _LETTERS.fullmatch(noun):
        return noun
    return _inflected("singular_noun", noun) or _inflected("singular_noun", noun, classical=True) or noun


@lru_cache(maxsize=1 << 12)
def plurals_of(noun: str) -> frozenset[str]:
    irregular = (_inflected("plural_noun", noun, classical) for classical in (False, True))
    return frozenset([f"{noun}s", *(irregular if _LETTERS.fullmatch(noun) else ())])


@lru_cache(maxsize=1 << 12)
def with_article(noun: str) -> str:
    return _inflected("a", noun) if _LETTERS.fullmatch(noun) else f"a {noun}"


@lru_cache(maxsize=1 << 12)
def plain_form_of(verb: str) -> str:
    head, hyphen, rest = verb.partition("-")
    if _LOOKS_SINGULAR.fullmatch(head) or not head.endswith("s"):
        return verb
    plain = _inflected("plural_verb", head) if _LETTERS.fullmatch(head) else head[:-1]
    return f"{plain if third_person_of(plain) == head else head[:-1]}{hyphen}{rest}"


def third_person_of(verb: str) -> str:
    """`inflect` has this only the other way round. In `look-at`, the first part takes the ending."""
    head, hyphen, rest = verb.partition("-")
    if head == "have":
        head = "has"
    elif re.search("[^aeiou]y$", head):
        head = f"{head[:-1]}ies"
    else:
        head += "es" if re.search("([sxz]|[cs]h|[^o]o)$", head) else "s"
    return f"{head}{hyphen}{rest}"


def _inflected(method: str, word: str, classical: bool = False) -> str:
    with MEMOS:
        return getattr(_engine(classical), method)(word) or ""


@cache
def _engine(classical: bool) -> Any:
    from unittest.mock import patch

    # `inflect` has typeguard rewrite each of its methods on import, which takes two seconds and changes no result.
    with patch("typeguard.typechecked", lambda function: function):
        import inflect

    engine = inflect.engine()
    if classical:
        engine.classical(ancient=True)
    return engine
