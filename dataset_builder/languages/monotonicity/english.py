"""Monotonicity sentences and axioms in English that has one reading. It knows the forms of the built-in words."""

from collections.abc import Sequence

from dataset_builder.logic.axioms import Axiom, Term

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


def sentence(terms: Sequence[Term]) -> str:
    quantifier, first, second = terms
    return f"{_QUANTIFIERS[quantifier.word].capitalize()} things that {_do(first)} are things that {_do(second)}."


def axiom(axiom: Axiom) -> str:
    parts = list(map(_do, axiom.terms))
    if axiom.universal:
        return f"All things that {parts[0]} are things that {parts[1]}."
    return f"There are one or more things that {' and '.join(parts)}."


def _do(term: Term) -> str:
    """A predicate as a plural verb phrase, such as `are not dogs`."""
    if term.word == "bark":
        return "do not bark" if term.negated else "bark"
    complement = _IRREGULAR_PLURALS.get(term.word, f"{term.word}s") if term.word in _COUNT_NOUNS else term.word
    return f"are not {complement}" if term.negated else f"are {complement}"
