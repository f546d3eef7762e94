"""Monotonicity sentences and axioms in English that has one reading. It knows the forms of the built-in words."""

from collections.abc import Sequence

from dataset_builder.english.words.word_forms import with_article
from dataset_builder.lexicon.axioms import Axiom
from dataset_builder.logic.model_checker import ModelChecker
from dataset_builder.logic.signed_words import SignedWord, literal
from dataset_builder.logic.worlds import World, individual_name, members

_QUANTIFIERS = {
    "all": "all",
    "some": "one or more",
    "no": "no",
    "most": "more than half of the",
    "two": "at least two",
    "three": "at least three",
}
# Bowman's other predicates are adjectives, but for the verb `bark`.
_COUNT_NOUNS = (
    *("animal", "ape", "bench", "bird", "bush", "cat", "couch", "crow", "dog", "feline", "hippo", "human"),
    *("invertebrate", "mammal", "non-ape", "oak", "plant", "puppy", "seat", "snail", "sofa", "tree", "vertebrate"),
)
_IRREGULAR_PLURALS = {"bench": "benches", "bush": "bushes", "couch": "couches", "puppy": "puppies"}


def sentence(terms: Sequence[SignedWord]) -> str:
    quantifier, first, second = terms
    return f"{_QUANTIFIERS[quantifier.word].capitalize()} things that {_do(first)} are things that {_do(second)}."


def axiom(axiom: Axiom) -> str:
    parts = list(map(_do, axiom.terms))
    if axiom.universal:
        return f"All things that {parts[0]} are things that {parts[1]}."
    return f"There are one or more things that {' and '.join(parts)}."


def described(world: World) -> list[str]:
    return [
        f"{individual_name(number)} {' and '.join(map(_does, map(SignedWord, sorted(words)))) or 'is none of these'}."
        for number, words in enumerate(world.nouns)
    ]


def counted(terms: Sequence[SignedWord], world: World) -> str:
    """Says which individuals a sentence is about, and of which of them it holds. That settles any quantifier."""
    _, first, second = terms
    about, fitting = (ModelChecker(world).who(literal(term, "x"), "x", {}) for term in (first, second))
    holds = about & fitting

    def names(individuals: int) -> str:
        return ", ".join(map(individual_name, members(individuals))) or "none"

    return f"The things that {_do(first)}: {names(about)}. Of these, those that {_do(second)}: {names(holds)}"


def _does(term: SignedWord) -> str:
    if term.word == "bark":
        return "barks"
    return f"is {with_article(term.word) if term.word in _COUNT_NOUNS else term.word}"


def _do(term: SignedWord) -> str:
    """A predicate as a plural verb phrase, such as `are not dogs`."""
    if term.word == "bark":
        return "do not bark" if term.negated else "bark"
    complement = _IRREGULAR_PLURALS.get(term.word, f"{term.word}s") if term.word in _COUNT_NOUNS else term.word
    return f"are not {complement}" if term.negated else f"are {complement}"
