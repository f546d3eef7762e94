"""The forms of nouns and verbs in English sentences about one individual."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from dataset_builder.logic.axioms import NOUNS, VERBS, Term
from dataset_builder.logic.lexicon import builtin_lexicon


def singular(noun: Term) -> str:
    """The singular of a built-in noun, or of one whose plural ends in a plain s."""
    word = "child" if noun.word == "children" else noun.word.removesuffix("s")
    return f"non-{word}" if noun.negated else word


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "AEIOUaeiou" and not noun.startswith("Eu") else f"a {noun}"


def denial(term: Term) -> str:
    return "it is not the case that " if term.negated else ""


@dataclass(frozen=True)
class Inflection:
    """Lexicons list nouns in the plural and verbs in their plain form.

    The other forms are known only for the words in `regular`. Any other word is left as it is, in a phrase that needs
    no ending: `member of mice`, `does catch`.
    """

    regular: Collection[str]

    def singular(self, noun: Term) -> str:
        return singular(noun) if noun.word in self.regular else f"{'non-' if noun.negated else ''}member of {noun.word}"

    def indefinite(self, noun: Term) -> str:
        return with_article(self.singular(noun))

    def third_person(self, verb: Term) -> str:
        if verb.negated:
            return f"does not {verb.word}"
        return f"{verb.word}s" if verb.word in self.regular else f"does {verb.word}"


@cache
def builtin_inflection() -> Inflection:
    return Inflection(frozenset(builtin_lexicon()[NOUNS].words + builtin_lexicon()[VERBS].words))
