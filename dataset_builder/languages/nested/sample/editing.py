"""Small random changes to a sentence."""

from collections.abc import Sequence
from typing import Any

from dataset_builder.languages.nested.sample.growing import Grower
from dataset_builder.languages.nested.syntax.constructions import Site, sites
from dataset_builder.languages.nested.syntax.paraphrase import NEGATIONS, quantifier_with
from dataset_builder.languages.nested.syntax.sentences import (
    QUANTIFIERS,
    Action,
    Coordination,
    Node,
    NounPhrase,
    ObjectRelative,
    Statement,
)
from dataset_builder.logic.axioms import NOUNS, VERBS, Term

_EXCHANGE, _RELATED_WORD = 0.06, 0.85


def edited(statement: Statement, grower: Grower, depth: int) -> Statement:
    """One edit: another word or quantifier, a clause or conjunct more or fewer, or subject and object swapped."""
    rng = grower.rng
    if rng.chance(_EXCHANGE) and (exchanged := _exchanged(statement, grower)):
        return exchanged
    site = rng.choice(sites(statement))
    node, kind = site.node, rng.below(10)
    new: Node
    if isinstance(node, NounPhrase):
        if kind < 5:
            new = node._replace(noun=_related(node.noun, grower.nouns, NOUNS, grower))
        elif kind < 8 or site.level == depth:
            new = node._replace(quantifier=quantifier_with(rng.chance(), rng.chance(), rng))
        else:
            new = node._replace(clause=None if node.clause else grower.clause(0, site.in_object_relative))
    elif isinstance(node, Coordination):
        other = "either" if node.opener == "both" else "both"
        new = node._replace(opener=other) if kind < 5 else rng.choice([node.left, node.right])
    elif isinstance(node, Action):
        new = grower.joined(node, site.level) if kind < 1 else _with_related_verb(node, site, grower)
    else:
        assert isinstance(node, ObjectRelative)
        new = node._replace(verb=_related(node.verb, grower.verbs(site.level), VERBS, grower))
    return _replaced(statement, site.path, new)


def one_word_changed(statement: Statement, grower: Grower, level: int | None) -> Statement | None:
    """Replaces one word, or adds or removes one `not`, at this level of nesting or, without one, anywhere."""
    places = [
        (site, field)
        for site in sites(statement)
        if level is None or site.level == level
        for field in _WORD_FIELDS[type(site.node)]
    ]
    if not places:
        return None
    site, field = grower.rng.choice(places)
    node: Any = site.node
    term = getattr(node, field)
    choices = {"quantifier": QUANTIFIERS, "noun": grower.nouns, "verb": grower.verbs(site.level)}[field]
    others = [word for word in choices if word != term.word]
    new = Term(grower.rng.choice(others), term.negated) if others and grower.rng.chance(0.75) else ~term
    return _replaced(statement, site.path, node._replace(**{field: new}))


def without_clauses(statement: Statement, level: int) -> Statement:
    """Removes the relative clauses at this level of nesting, counted from 1."""
    for node, path, own_level, _ in sites(statement):
        if isinstance(node, NounPhrase) and own_level == level - 1:
            statement = _replaced(statement, path, node._replace(clause=None))
    return statement


_WORD_FIELDS = {NounPhrase: ("quantifier", "noun"), Action: ("verb",), ObjectRelative: ("verb",), Coordination: ()}


def _replaced(node: Any, path: Sequence[int], new: Node) -> Any:
    if not path:
        return new
    fields = list(node)
    fields[path[0]] = _replaced(fields[path[0]], path[1:], new)
    return type(node)(*fields)


def _related(term: Term, words: Sequence[str], table: str, grower: Grower) -> Term:
    """A replacement for a term. It is mostly one that implies it or follows from it, to keep the pair related."""
    theory = grower.lexicon.complete_axioms.theory(table, (term.word,))
    literal = theory.literal(term)
    plain = [theory.literal(Term(word)) for word in words if word != term.word]
    others = [one + negated for one in plain for negated in (0, 1)]
    wider, narrower = theory.implied(literal), theory.implied(literal ^ 1)
    related = [one for one in others if (wider >> one | narrower >> (one ^ 1)) & 1]
    choices = related if related and grower.rng.chance(_RELATED_WORD) else [*others, literal ^ 1]
    return theory.term(grower.rng.choice(choices))


def _with_related_verb(action: Action, site: Site, grower: Grower) -> Action:
    """Replaces the verb. A verb cannot be negated alone, so for `love` → `not hate` the quantifier changes too."""
    verb = _related(Term(action.verb.word), grower.verbs(site.level), VERBS, grower)
    before, after = NEGATIONS[action.object.quantifier]
    quantifier = quantifier_with(before, after != verb.negated, grower.rng)
    return Action(Term(verb.word, action.verb.negated), action.object._replace(quantifier=quantifier))


def _exchanged(statement: Statement, grower: Grower) -> Statement | None:
    """`some A love some B that P` → `some B that some A love P`"""
    subject, predicate = statement
    if not isinstance(predicate, Action) or not isinstance(clause := predicate.object.clause, Action | Coordination):
        return None
    denied, verb_negated = NEGATIONS[subject.quantifier][0], NEGATIONS[predicate.object.quantifier][1]
    relative = ObjectRelative(subject._replace(quantifier=Term("some")), Term(predicate.verb.word, verb_negated))
    return Statement(NounPhrase(quantifier_with(denied, False, grower.rng), predicate.object.noun, relative), clause)
