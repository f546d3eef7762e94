"""Small random changes to a sentence."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from dataset_builder.languages.nested.sample.growing import Grower
from dataset_builder.languages.nested.syntax.constructions import sites
from dataset_builder.languages.nested.syntax.paraphrase import NEGATIONS, quantifier_with
from dataset_builder.languages.nested.syntax.sentences import (
    QUANTIFIERS,
    Action,
    Coordination,
    NounPhrase,
    ObjectRelative,
    Statement,
    SyntaxNode,
)
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.theory import Theory
from dataset_builder.logic.signed_words import SignedWord

_CHANCE_OF_AN_EXCHANGE = 0.06
_CHANCE_OF_A_RELATED_WORD = 0.85
_WORD_FIELDS = {NounPhrase: ("quantifier", "noun"), Action: ("verb",), ObjectRelative: ("verb",), Coordination: ()}


def edited(statement: Statement, grower: Grower, depth: int) -> Statement:
    """The sentence after one random edit, which nests no deeper than `depth`.

    An edit is another word or quantifier, a clause or a conjunct more or fewer, or subject and object exchanged.
    """
    rng = grower.rng
    if rng.chance(_CHANCE_OF_AN_EXCHANGE) and (exchanged := _exchanged(statement, grower)):
        return exchanged
    node, path, level, in_object_relative = rng.choice(sites(statement))
    roll = rng.below(10)
    new: SyntaxNode
    if isinstance(node, NounPhrase):
        quantifier, noun, clause = node
        if roll < 5:
            noun = _related(noun, grower.nouns, NOUNS, grower)
        elif roll < 8 or level == depth:
            quantifier = quantifier_with(rng.chance(), rng.chance(), rng)
        else:
            clause = None if clause else grower.clause(0, in_object_relative)
        new = NounPhrase(quantifier, noun, clause)
    elif isinstance(node, Coordination):
        other = "either" if node.opener == "both" else "both"
        new = node._replace(opener=other) if roll < 5 else rng.choice([node.left, node.right])
    elif isinstance(node, Action):
        new = grower.joined(node, level) if roll < 1 else _with_related_verb(node, level, grower)
    else:
        assert isinstance(node, ObjectRelative)
        new = ObjectRelative(node.subject, _related(node.verb, grower.verbs(level), VERBS, grower))
    return _replaced(statement, path, new)


def one_word_changed(statement: Statement, grower: Grower, level: int | None) -> Statement | None:
    """The sentence with one word replaced, or with one `not` more or fewer. None if it has no word at that level.

    The change is at this `level` of nesting, or for None anywhere.
    """
    places = [
        (node, path, its_level, field)
        for node, path, its_level, _ in sites(statement)
        if level is None or its_level == level
        for field in _WORD_FIELDS[type(node)]
    ]
    if not places:
        return None
    node, path, its_level, field = grower.rng.choice(places)
    term = getattr(node, field)
    choices = {"quantifier": QUANTIFIERS, "noun": grower.nouns, "verb": grower.verbs(its_level)}[field]
    others = [word for word in choices if word != term.word]
    new = SignedWord(grower.rng.choice(others), term.negated) if others and grower.rng.chance(0.75) else ~term
    return _replaced(statement, (*path, node._fields.index(field)), new)


def without_clauses(statement: Statement, level: int) -> Statement:
    """The sentence without its relative clauses at this level of nesting, counted from 1."""
    for node, path, its_level, _ in sites(statement):
        if isinstance(node, NounPhrase) and its_level == level - 1:
            statement = _replaced(statement, path, NounPhrase(node.quantifier, node.noun))
    return statement


def _replaced(node: Any, path: Sequence[int], new: SyntaxNode | SignedWord) -> Any:
    """The tree with `new` in the place that the path leads to."""
    if not path:
        return new
    fields = list(node)
    fields[path[0]] = _replaced(fields[path[0]], path[1:], new)
    return tuple.__new__(type(node), fields)  # This is `_make` without its check, which would slow a build.


def _related(term: SignedWord, words: Sequence[str], table: str, grower: Grower) -> SignedWord:
    """A replacement for a term. It is mostly one that implies it or follows from it, to keep the pair related."""
    related, others = _replacements(grower.lexicon.complete_axioms.theory(table, (term.word,)), term, *words)
    return grower.rng.choice(related if related and grower.rng.chance(_CHANCE_OF_A_RELATED_WORD) else others)


@lru_cache(maxsize=128)
def _replacements(theory: Theory, term: SignedWord, *words: str) -> tuple[list[SignedWord], list[SignedWord]]:
    """The terms of the other words that imply this one or follow from it, and then all other terms."""
    literal = theory.literal(term)
    plain = [theory.literal(SignedWord(word)) for word in words if word != term.word]
    others = [word + negated for word in plain for negated in (0, 1)]
    related = [other for other in others if theory.implies(literal, other) or theory.implies(other, literal)]
    return list(map(theory.term, related)), [*map(theory.term, others), ~term]


def _with_related_verb(action: Action, level: int, grower: Grower) -> Action:
    """The action with another verb. A verb has no `not` of its own, so for `not hate` the quantifier changes too."""
    verb = _related(SignedWord(action.verb.word), grower.verbs(level), VERBS, grower)
    before, after = NEGATIONS[action.object.quantifier]
    quantifier = quantifier_with(before, after != verb.negated, grower.rng)
    return Action(SignedWord(verb.word, action.verb.negated), action.object._replace(quantifier=quantifier))


def _exchanged(statement: Statement, grower: Grower) -> Statement | None:
    """The sentence told from its object, if that has a clause: `some A love some B that P` → `some B that some A love
    P`.
    """
    subject, predicate = statement
    if not isinstance(predicate, Action) or not isinstance(clause := predicate.object.clause, Action | Coordination):
        return None
    denied, _ = NEGATIONS[subject.quantifier]
    _, verb_negated = NEGATIONS[predicate.object.quantifier]
    some_subject = subject._replace(quantifier=SignedWord("some"))
    relative = ObjectRelative(some_subject, SignedWord(predicate.verb.word, verb_negated))
    return Statement(NounPhrase(quantifier_with(denied, False, grower.rng), predicate.object.noun, relative), clause)
