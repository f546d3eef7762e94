"""What a nested sentence claims, straight from its syntax tree. Bulk labelling has no time for formulas."""

from functools import lru_cache

from dataset_builder.languages.nested.syntax.sentences import (
    Coordination,
    NounPhrase,
    ObjectRelative,
    RelativeClause,
    Statement,
)
from dataset_builder.logic.concepts import (
    Claim,
    Concept,
    Negation,
    Nothing,
    Phrase,
    Something,
    conjunction,
    disjunction,
    noun_concept,
    opposite,
)
from dataset_builder.logic.signed_words import SignedWord


@lru_cache(maxsize=16)  # An edit changes only one sentence of a pair.
def claim_of(statement: Statement) -> Claim:
    """The sentence as a claim. `all A P` says that nothing is A and not P, and `some A P` that something is both."""
    quantifier, noun, clause = statement.subject
    predicate = _meaning(statement.predicate)
    parts = [noun_concept(noun), opposite(predicate) if quantifier.word == "all" else predicate]
    if clause:
        parts.append(_meaning(clause))
    return Something(conjunction(parts)) if says_there_is(quantifier) else Nothing(conjunction(parts))


def restriction(phrase: NounPhrase) -> Concept:
    noun = noun_concept(phrase.noun)
    return conjunction((noun, _meaning(phrase.clause))) if phrase.clause else noun


def _meaning(clause: RelativeClause) -> Concept:
    if isinstance(clause, Coordination):
        parts = _meaning(clause.left), _meaning(clause.right)
        return conjunction(parts) if clause.opener == "both" else disjunction(parts)
    # The `not` of an object relative negates the verb alone. Any other negates the whole phrase.
    if isinstance(clause, ObjectRelative):
        phrase, inverse, negated = clause.subject, True, False
    else:
        phrase, inverse, negated = clause.object, False, clause.verb.negated
    verb = ~clause.verb if negated else clause.verb
    if phrase.quantifier.word == "all":  # "Loves all Germans" denies "fails to love some German".
        verb = ~verb
    concept = Phrase(verb, inverse, restriction(phrase))
    return concept if says_there_is(phrase.quantifier) != negated else Negation(concept)


def says_there_is(quantifier: SignedWord) -> bool:
    """Whether the quantifier asserts a witness, as `some`, `not no` and `not all` do. The others deny one."""
    return (quantifier.word == "some") != quantifier.negated
