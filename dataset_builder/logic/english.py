"""Sentences and axioms in English that has one reading: each quantifier and `not` stands where its scope is."""

from collections.abc import Mapping
from dataclasses import dataclass

from dataset_builder.logic.axioms import NOUNS, VERBS, Axiom, Term
from dataset_builder.logic.sentences import FOL, Sentence

_DENIAL = "it is not the case that "
_ONE_BY_ONE = {"all": "every", "some": "at least one"}
_AS_A_GROUP = {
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


@dataclass(frozen=True)
class English:
    """Knows the forms of the built-in words. A substitute must be a regular plural noun or a regular verb."""

    substitution: Mapping[str, str]

    def sentence(self, sentence: Sentence) -> str:
        if sentence.grammar is not FOL:
            quantifier, first, second = sentence.terms
            return _finish(f"{_AS_A_GROUP[quantifier.word]} things that {_do(first)} are things that {_do(second)}")
        first, subject, verb, second, object_ = sentence.terms
        denials = _DENIAL * (verb.negated + second.negated)
        action = f"{denials}x {self._word(verb)}s {_ONE_BY_ONE[second.word]} {self._noun(object_)}"
        return _finish(f"{_DENIAL * first.negated}for {_ONE_BY_ONE[first.word]} {self._noun(subject)} x, {action}")

    def axiom(self, axiom: Axiom) -> str:
        if axiom.table == VERBS:
            parts = [f"x does not {self._word(t)} y" if t.negated else f"x {self._word(t)}s y" for t in axiom.terms]
            if axiom.universal:
                return _finish(f"whenever {', '.join(parts)}")
            return _finish(f"there are an x and a y such that {' and '.join(parts)}")
        if axiom.table == NOUNS:
            nouns = [self._noun(term) for term in axiom.terms]
            if axiom.universal:
                return _finish(f"every {nouns[0]} is {_a(nouns[1])}")
            if len(nouns) == 1:
                return _finish(f"there is at least one {nouns[0]}")
            return _finish(f"at least one {nouns[0]} is {_a(nouns[1])}")
        parts = list(map(_do, axiom.terms))
        if axiom.universal:
            return _finish(f"all things that {parts[0]} are things that {parts[1]}")
        return _finish(f"there are one or more things that {' and '.join(parts)}")

    def _word(self, term: Term) -> str:
        return self.substitution.get(term.word, term.word)

    def _noun(self, term: Term) -> str:
        plural = self._word(term)
        return "non-" * term.negated + ("child" if plural == "children" else plural.removesuffix("s"))


def _do(term: Term) -> str:
    """What several things do or are."""
    if term.word == "bark":
        return "do not bark" if term.negated else "bark"
    complement = _IRREGULAR_PLURALS.get(term.word, f"{term.word}s") if term.word in _COUNT_NOUNS else term.word
    return f"are {'not ' * term.negated}{complement}"


def _a(noun: str) -> str:
    return f"an {noun}" if noun[0] in "AEIOUaeiou" and not noun.startswith("Eu") else f"a {noun}"


def _finish(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
