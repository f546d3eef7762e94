"""Which constructions a sentence has. Splits hold some of them out."""

from functools import lru_cache
from typing import Any, NamedTuple

from dataset_builder.languages.nested.syntax.sentences import (
    Action,
    Coordination,
    NounPhrase,
    ObjectRelative,
    Statement,
    SyntaxNode,
)

SUBJECT_RELATIVE, OBJECT_RELATIVE, CENTRE_EMBEDDING, COORDINATION = KINDS = (
    "subject relative",
    "object relative",
    "centre embedding",
    "coordination",
)


Site = tuple[SyntaxNode, tuple[int, ...], int, bool]
"""A node, the fields that lead to it from the statement, how many relative clauses it lies in, and whether one of them
is an object relative. A build makes ten million of these, and a plain tuple is much quicker than a named one."""


@lru_cache(maxsize=8)  # One sentence is edited several times in a row.
def sites(statement: Statement) -> list[Site]:
    """Every node of the syntax tree, from left to right."""
    found = []
    waiting: list[Site] = [(statement.predicate, (1,), 0, False), (statement.subject, (0,), 0, False)]
    while waiting:
        site = waiting.pop()
        found.append(site)
        node, path, level, inside = site
        if type(node) is NounPhrase:
            if node.clause:
                waiting.append((node.clause, (*path, 2), level + 1, inside))
        elif type(node) is Action:
            waiting.append((node.object, (*path, 1), level, inside))
        elif type(node) is ObjectRelative:
            waiting.append((node.subject, (*path, 0), level, True))
        elif type(node) is Coordination:
            waiting += [(node.right, (*path, 2), level, inside), (node.left, (*path, 1), level, inside)]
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


@lru_cache(maxsize=16)  # An edit changes only one sentence of a pair.
def survey(statement: Statement) -> Survey:
    """The sentence's `Survey`. It goes through the noun phrases, each with the clause that it belongs to."""
    depth, phrases, kinds, verbs = 0, 0, set(), set()
    waiting: list[tuple[Any, int, bool]] = [(statement.subject, 0, False), (statement.predicate, 0, False)]
    for node, level, in_object_relative in waiting:
        if type(node) is Action:
            phrase = node.object
        elif type(node) is Coordination:
            kinds.add(COORDINATION)
            waiting += (node.left, level, in_object_relative), (node.right, level, in_object_relative)
            continue
        elif type(node) is ObjectRelative:
            kinds.add(CENTRE_EMBEDDING if in_object_relative else OBJECT_RELATIVE)
            phrase, in_object_relative = node.subject, True
        else:
            phrase = node
        phrases += 1
        if level:
            verbs.add(node.verb.word)
        if clause := phrase.clause:
            if level == depth:
                depth += 1
            if type(clause) is not ObjectRelative:
                kinds.add(SUBJECT_RELATIVE)
            waiting.append((clause, level + 1, in_object_relative))
    return _shared_survey(depth, phrases, frozenset(kinds), frozenset(verbs))


def pattern(premise: Survey, hypothesis: Survey) -> str:
    """The pair's `pattern` column: the constructions that either sentence has."""
    return ", ".join(kind for kind in KINDS if kind in premise.kinds or kind in hypothesis.kinds) or "flat"
