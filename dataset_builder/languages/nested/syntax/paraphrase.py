"""Random paraphrases, which have the same meaning and the same clauses.

Every quantifier is "some" with or without a `not` before it and a `not` after it: `all A P` is `not some A not P`.
Keeping those two negations, and choosing anew which words express them, gives a paraphrase.
"""

from typing import Any

from dataset_builder.languages.nested.syntax.sentences import (
    CONJUNCTIONS,
    QUANTIFIERS,
    Action,
    Coordination,
    NounPhrase,
    ObjectRelative,
    Statement,
    VerbPhrase,
    statement_of,
)
from dataset_builder.languages.sentence import Sentence
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.support.seeded_random import SeededRandom

NEGATIONS = {
    SignedWord(word, negated): (negated != (word != "some"), word == "all")
    for word in QUANTIFIERS
    for negated in (False, True)
}
"""For each quantifier, whether it has a `not` before "some", and one after it."""

_QUANTIFIERS_BY_NEGATIONS = {
    negations: [quantifier for quantifier in NEGATIONS if NEGATIONS[quantifier] == negations]
    for negations in NEGATIONS.values()
}
_OTHER_OPENER = {"both": "either", "either": "both"}


def quantifier_with(before: bool, after: bool, rng: SeededRandom) -> SignedWord:
    """A random quantifier that means "some" with these negations before and after it."""
    return rng.choice(_QUANTIFIERS_BY_NEGATIONS[before, after])


def negation(statement: Statement) -> Statement:
    quantifier, noun, clause = statement.subject
    return Statement(NounPhrase(~quantifier, noun, clause), statement.predicate)


def without_double_not(node: Any) -> Any:
    """The tree with each `not love not all` shortened to `love all`."""
    if isinstance(node, Action) and node.verb.negated and node.object.quantifier.negated:
        node = Action(~node.verb, node.object._replace(quantifier=~node.object.quantifier))
    has_branches = isinstance(node, tuple) and type(node) is not SignedWord
    return type(node)(*map(without_double_not, node)) if has_branches else node


def paraphrased(statement: Statement, rng: SeededRandom) -> Statement:
    """A random paraphrase. Wherever `moved` is true below, a `not` is put both on a quantifier and on its scope."""
    moved = rng.chance()
    return Statement(_noun_phrase(statement.subject, False, moved, rng), _verb_phrase(statement.predicate, moved, rng))


def _noun_phrase(phrase: NounPhrase, negate: bool, negate_scope: bool, rng: SeededRandom) -> NounPhrase:
    """A paraphrase of the phrase. `negate` adds a `not` before its quantifier, and `negate_scope` one after it."""
    (before, after), clause = NEGATIONS[phrase.quantifier], phrase.clause
    if isinstance(clause, ObjectRelative):
        moved = rng.chance()
        clause = ObjectRelative(_noun_phrase(clause.subject, False, moved, rng), ~clause.verb if moved else clause.verb)
    elif clause:
        clause = _verb_phrase(clause, False, rng)
    return NounPhrase(quantifier_with(before != negate, after != negate_scope, rng), phrase.noun, clause)


def _verb_phrase(phrase: VerbPhrase, negate: bool, rng: SeededRandom) -> VerbPhrase:
    """A paraphrase of the phrase, or with `negate`, of its negation."""
    if isinstance(phrase, Action):
        moved = rng.chance()
        return Action(~phrase.verb if moved else phrase.verb, _noun_phrase(phrase.object, negate != moved, False, rng))
    left, right = _verb_phrase(phrase.left, negate, rng), _verb_phrase(phrase.right, negate, rng)
    opener = _OTHER_OPENER[phrase.opener] if negate else phrase.opener
    return Coordination(opener, right, left) if rng.chance() else Coordination(opener, left, right)


# Training needs a paraphrase of every sentence in every step, so these skip the tree. A test compares both ways.

_WORDS_BY_NEGATIONS = {
    negations: list(map(str, quantifiers)) for negations, quantifiers in _QUANTIFIERS_BY_NEGATIONS.items()
}
_NOT = ("", "not ")


def paraphrased_text(sentence: Sentence, rng: SeededRandom) -> str:
    """The words of what `paraphrased` would give."""
    (subject, predicate), moved = statement_of(sentence), rng.chance()
    return f"{_noun_phrase_text(subject, False, moved, rng)} {_verb_phrase_text(predicate, moved, rng)}"


def _noun_phrase_text(phrase: NounPhrase, negate: bool, negate_scope: bool, rng: SeededRandom) -> str:
    quantifier, (noun, negated), clause = phrase
    if type(clause) is ObjectRelative:
        (subject, (verb, denied)), moved = clause, rng.chance()
        noun = f"{noun} that {_noun_phrase_text(subject, False, moved, rng)} {_NOT[denied != moved]}{verb}"
    elif clause:
        noun = f"{noun} that {_verb_phrase_text(clause, False, rng)}"
    before, after = NEGATIONS[quantifier]
    return f"{rng.choice(_WORDS_BY_NEGATIONS[before != negate, after != negate_scope])} {_NOT[negated]}{noun}"


def _verb_phrase_text(phrase: Any, negate: bool, rng: SeededRandom) -> str:
    if type(phrase) is Action:
        ((verb, denied), object_), moved = phrase, rng.chance()
        return f"{_NOT[denied != moved]}{verb} {_noun_phrase_text(object_, negate != moved, False, rng)}"
    left, right = _verb_phrase_text(phrase.left, negate, rng), _verb_phrase_text(phrase.right, negate, rng)
    opener = _OTHER_OPENER[phrase.opener] if negate else phrase.opener
    left, right = (right, left) if rng.chance() else (left, right)
    return f"{opener} {left} {CONJUNCTIONS[opener]} {right}"
