"""The Python functions for your own pairs: their relations, and the evidence for them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from dataset_builder.lexicon.lexicon import LexiconSource, as_lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.relations import Relation
from dataset_builder.support.errors import InputError, SentenceError
from dataset_builder.support.typechecks import typechecked

if TYPE_CHECKING:
    from dataset_builder.evidence.explanation import Explanation
    from dataset_builder.languages.labeller import Labeller
    from dataset_builder.languages.language import Problem
    from dataset_builder.languages.sentence import Sentence
    from dataset_builder.support.arrays import Ints

Text = Annotated[str, SentenceError]
Texts = Annotated[Iterable[str], lambda message: InputError(f"{message} For one pair, use `relation`.")]


@typechecked
def relation(premise: Text, hypothesis: Text, semantics: str = "complete", lexicon: LexiconSource = None) -> Relation:
    """The exact relation of two sentences, plain or bracketed, of any language.

    >>> relation("all Germans love all Romans", "some Europeans like some Italians").symbol
    '<'

    `semantics` is "complete" or "paper", and `lexicon` a `Lexicon` or the path of a lexicon file.
    A pair that is malformed or has no relation raises an `InputError`, which is a `ValueError`.
    """
    return _problem(premise, hypothesis, semantics, lexicon).relation()


@typechecked
def relations(premises: Texts, hypotheses: Texts, semantics: str = "complete", lexicon: LexiconSource = None) -> "Ints":
    """`relation` for many pairs at once, as an array of label ids. An error names the pair's index."""
    return labeller(semantics, lexicon).relations(premises, hypotheses)


@typechecked
def explain(
    premise: Text, hypothesis: Text, semantics: str = "complete", lexicon: LexiconSource = None
) -> "Explanation":
    """The relation with its evidence: for each of the four `cases`, a `world`, or else `axioms` and a `proof`.

    Print the result to read it, or call its `to_dict` or `export`.
    """
    from dataset_builder.evidence import explanation

    return explanation.explain(_problem(premise, hypothesis, semantics, lexicon))


@typechecked
def parse(text: Text, lexicon: LexiconSource = None) -> "Sentence":
    """A sentence of any language, plain or bracketed.

    >>> sentence = parse("no Romans that love some children fear all Germans")
    >>> sentence.language, sentence.depth, sentence.subject, sentence.verb, sentence.object
    ('nested', 1, 'Romans', 'fear', 'Germans')

    It also has its `words`, `tree` and `formula`. A malformed sentence raises a `SentenceError` that shows where.
    """
    from dataset_builder.languages.parser import parser_for

    return parser_for(as_lexicon(lexicon)).parse(text)


def labeller(semantics: str, lexicon: LexiconSource) -> "Labeller":
    from dataset_builder.languages.labeller import labeller_for

    return labeller_for(as_lexicon(lexicon), Semantics.parse(semantics))


def _problem(premise: str, hypothesis: str, semantics: str, lexicon: LexiconSource) -> "Problem":
    """The logical problem that a pair poses. This avoids `labeller`, so that one pair need not wait
    for numpy to load.
    """
    from dataset_builder.languages.parser import parser_for

    return parser_for(as_lexicon(lexicon)).problem(premise, hypothesis, Semantics.parse(semantics))
