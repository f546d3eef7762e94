"""Which constructions a sentence has. Splits hold some of them out."""

from functools import lru_cache
from typing import NamedTuple

from dataset_builder.languages.nested.syntax.sentences import (
    Action,
    Coordination,
    Node,
    NounPhrase,
    ObjectRelative,
    Statement,
)

SUBJECT_RELATIVE, OBJECT_RELATIVE, CENTRE_EMBEDDING, COORDINATION = KINDS = (
    "subject relative",
    "object relative",
    "centre embedding",
    "coordination",
)


class Site(NamedTuple):
    """A node of the syntax tree, and where it stands."""

    node: Node
    path: tuple[int, ...]
    """The fields that lead to it from the statement."""
    level: int
    """How many relative clauses it lies in."""
    in_object_relative: bool


@lru_cache(maxsize=8)  # One sentence is edited several times in a row.
def sites(statement: Statement) -> list[Site]:
    found = []
    waiting = [Site(statement.predicate, (1,), 0, False), Site(statement.subject, (0,), 0, False)]
    while waiting:
        found.append(site := waiting.pop())
        node, path, level, inside = site
        if type(node) is NounPhrase:
            if node.clause:
                waiting.append(Site(node.clause, (*path, 2), level + 1, inside))
        elif type(node) is Action:
            waiting.append(Site(node.object, (*path, 1), level, inside))
        elif type(node) is ObjectRelative:
            waiting.append(Site(node.subject, (*path, 0), level, True))
        elif type(node) is Coordination:
            waiting += [Site(node.right, (*path, 2), level, inside), Site(node.left, (*path, 1), level, inside)]
    return found


class Survey(NamedTuple):
    """A sentence's depth, number of quantified phrases, and constructions."""

    depth: int
    phrases: int
    kinds: frozenset[str]
    relative_verbs: frozenset[str]
    """The verbs that it has inside a relative clause."""

    def __reduce__(self) -> tuple[object, ...]:
        """So that the many surveys which workers send back share a few objects."""
        return _shared_survey, tuple(self)


@lru_cache(maxsize=1 << 12)
def _shared_survey(depth: int, phrases: int, kinds: frozenset[str], relative_verbs: frozenset[str]) -> Survey:
    return Survey(depth, phrases, kinds, relative_verbs)


_PLAIN_PHRASE = Survey(0, 1, frozenset(), frozenset())


@lru_cache(maxsize=16)  # An edit changes only one sentence of a pair.
def survey(statement: Statement) -> Survey:
    return _joined(_survey(statement.subject, False), _survey(statement.predicate, False))


@lru_cache(maxsize=1 << 12)
def _survey(node: Node, in_clause: bool) -> Survey:
    if isinstance(node, NounPhrase):
        if node.clause is None:
            return _PLAIN_PHRASE
        inner = _survey(node.clause, True)
        kinds = {OBJECT_RELATIVE if isinstance(node.clause, ObjectRelative) else SUBJECT_RELATIVE}
        if OBJECT_RELATIVE in kinds & inner.kinds:
            kinds.add(CENTRE_EMBEDDING)
        return Survey(inner.depth + 1, inner.phrases + 1, inner.kinds | kinds, inner.relative_verbs)
    if isinstance(node, Coordination):
        both = _joined(_survey(node.left, in_clause), _survey(node.right, in_clause))
        return both._replace(kinds=both.kinds | {COORDINATION})
    assert not isinstance(node, Statement)
    depth, phrases, kinds_inside, verbs = _survey(node.object if isinstance(node, Action) else node.subject, in_clause)
    return Survey(depth, phrases, kinds_inside, verbs | {node.verb.word} if in_clause else verbs)


@lru_cache(maxsize=1 << 12)  # Which also lets the many sentences of a corpus share a few objects.
def _joined(first: Survey, second: Survey) -> Survey:
    depth, phrases = max(first.depth, second.depth), first.phrases + second.phrases
    return Survey(depth, phrases, first.kinds | second.kinds, first.relative_verbs | second.relative_verbs)


def pattern(premise: Survey, hypothesis: Survey) -> str:
    return ", ".join(kind for kind in KINDS if kind in premise.kinds or kind in hypothesis.kinds) or "flat"
