"""The endings of nouns and verbs: from the table where it has the word, and otherwise the regular ones."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

from dataset_builder.english.words.unread import words_in
from dataset_builder.english.words.word_classes import NOUN, VERB, inflections, lemmas
from dataset_builder.logic.signed_words import SignedWord

RELATIVE_PRONOUNS = ("who", "whom", "that", "which")
PREPOSITIONS = words_in(
    """about above across after against along among around at behind below beside beyond by for from in inside into near
    of on onto outside over through to toward towards under upon with within"""
)
_PLURAL_ENDINGS = (("children", "child"), ("men", "man"), ("ies", "y"), ("es", ""), ("s", ""), ("i", "us"), ("ae", "a"))
_LOOKS_SINGULAR = re.compile(r".*(?:ss|us|is)|.")
_TAKES_ES = re.compile(r"(?:[sxz]|[cs]h)$")
_TAKES_AN = re.compile(
    r"(?i)(?!eu|uni[^nm]|unan|u[b-df-hj-lr-t][aeiou]|one\b|once|ewe)[aeiou]|hour|hono|honest|heir|[fhlmnrsx]\b"
)


@dataclass(frozen=True)
class WordForms:
    """How to say the symbols of formulas. A verb is in its plain form."""

    adjectives: Collection[str] = ()
    """The predicates of one place that take no article."""
    personal: bool = True
    """Whether to write `who` and `someone`, or `that` and `something`."""
    singulars: Mapping[str, str] | None = None
    """The singular of each noun whose symbol is not that. If it is None, all symbols are plurals, as in a lexicon."""
    predicates: Mapping[tuple[str, int], tuple[str, str]] = field(default_factory=dict)
    """How to assert and how to deny any other predicate. ("fond-of", 2) has "is fond of" and "is not fond of"."""

    def singular(self, noun: SignedWord) -> str:
        spelt = singular_of(noun.word) if self.singulars is None else self.singulars.get(noun.word, noun.word)
        return f"{'non-' * noun.negated}{spelt}"

    def indefinite(self, noun: SignedWord) -> str:
        return self.singular(noun) if noun.word in self.adjectives else with_article(self.singular(noun))

    def third_person(self, verb: SignedWord) -> str:
        if (verb.word, 2) in self.predicates:
            return self.predicates[verb.word, 2][verb.negated]
        return f"does not {verb.word}" if verb.negated else third_person_of(verb.word)


def with_article(noun: str) -> str:
    return f"{'an' if _TAKES_AN.match(noun) else 'a'} {noun}"


def split_at_ending(word: str) -> tuple[str, str, str]:
    """What stands before, in and after the part that takes the ending: `own` in `co-own`, `look` in `look-at`."""
    parts = word.split("-")
    head = 0
    while head + 1 < len(parts) and parts[head + 1] not in PREPOSITIONS and parts[head + 1] not in ("up", "out"):
        head += 1
    before = "".join(f"{part}-" for part in parts[:head])
    after = "".join(f"-{part}" for part in parts[head + 1 :])
    return before, parts[head], after


@lru_cache(maxsize=1 << 12)
def singulars_of(noun: str) -> list[str]:
    """The singulars that a word in lower case may be a form of, the likeliest first. It may be one of them."""
    before, head, after = ("", noun, "") if lemmas(noun) else split_at_ending(noun)
    if head.endswith("people"):
        found = [f"{head.removesuffix('people')}person"]
    else:
        found = lemmas(head).get(NOUN) or _guessed_singulars(head)
    return [f"{before}{form}{after}" for form in found if form]


def _guessed_singulars(noun: str) -> list[str]:
    """The same, for a word that the table lacks."""
    found = [noun.removesuffix(plural) + singular for plural, singular in _PLURAL_ENDINGS if noun.endswith(plural)]
    if noun.endswith("es") and not noun.endswith("ies") and not _TAKES_ES.search(noun[:-2]):
        found.reverse()  # `blickes` is more likely from `blicke` than from `blick`.
    is_plural = noun.endswith(("s", "men", "children")) and not _LOOKS_SINGULAR.fullmatch(noun)
    return [*found, noun] if is_plural else [noun, *found]


@lru_cache(maxsize=1 << 12)
def singular_of(noun: str) -> str:
    """The noun's singular, with its capitals kept. A word that does not look like a plural is left as it is."""
    singular = singulars_of(noun.lower())[0]
    same = len(singular)  # The length of the beginning that the two have in common.
    while not noun.lower().startswith(singular[:same]):
        same -= 1
    return noun[:same] + singular[same:]


@lru_cache(maxsize=1 << 12)
def plurals_of(noun: str) -> frozenset[str]:
    before, head, after = split_at_ending(noun)
    listed = chain.from_iterable(inflections(head, NOUN))
    return frozenset([f"{noun}s", *(f"{before}{form}{after}" for form in (*listed, _with_s(head)))])


@lru_cache(maxsize=1 << 12)
def plain_form_of(verb: str) -> str:
    """The plain form of a verb in the third person: `love` for `loves`. Any other word is left as it is."""
    before, head, after = split_at_ending(verb)
    guesses = [] if _LOOKS_SINGULAR.fullmatch(head) else [f"{head[:-3]}y", head[:-2], head[:-1]]
    candidates = lemmas(head).get(VERB) or [form for form in guesses if _with_s(form) == head]
    plain = next((form for form in candidates if form != head and head.endswith("s")), head)
    return f"{before}{plain}{after}"


@lru_cache(maxsize=1 << 12)
def third_person_of(verb: str) -> str:
    before, head, after = split_at_ending(verb)
    *_, listed = inflections(head, VERB) or [[]]
    return f"{before}{listed[0] if listed else _with_s(head)}{after}"


def is_progressive(word: str) -> bool:
    """Whether it is the -ing form of a verb. `living` is taken as an adjective."""
    return word.endswith("ing") and word not in lemmas(word).get(VERB, [word]) and word != "living"


def is_its_own_past(verb: str) -> bool:
    """Whether the verb is spelt the same in the past tense, as `hit` and `read` are."""
    past, *_ = inflections(verb, VERB) or [[]]
    return verb in past


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if _TAKES_ES.search(word) else "s")
