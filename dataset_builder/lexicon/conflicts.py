"""Finds word relations that cannot all hold, and says which are to blame."""

from collections.abc import Sequence
from typing import NamedTuple

from dataset_builder.lexicon.axioms import WordRelation, relation_axioms
from dataset_builder.lexicon.theory import Theory
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.signed_words import SignedWord

MAX_LISTED = 30


class _Conflict(NamedTuple):
    effect: str
    culprits: list[WordRelation]


def describe_conflict(theory: Theory, relations: Sequence[WordRelation]) -> str | None:
    """A message that names relations which cannot all hold, and what they imply. None if there are no such."""
    conflict = _find(theory, relations)
    if conflict is None:
        return None
    if len(conflict.culprits) <= MAX_LISTED:
        culprits = minimal_subset(conflict.culprits, lambda fewer: _find_among(fewer) is not None)
        conflict = _Conflict((_find_among(culprits) or conflict).effect, culprits)
    listed = [f"'{stated}'" for stated in conflict.culprits]
    if len(listed) > MAX_LISTED:
        listed[MAX_LISTED // 2 : -MAX_LISTED // 2] = [f"{len(listed) - MAX_LISTED:,} more"]
    return f"{', '.join(listed)}. Together {conflict.effect}"


def _find_among(relations: Sequence[WordRelation]) -> _Conflict | None:
    words = dict.fromkeys(word for stated in relations for word in (stated.left, stated.right))
    axioms = [axiom for stated in relations for axiom in relation_axioms("", stated)]
    return _find(Theory(list(words), axioms), relations)


def _find(theory: Theory, relations: Sequence[WordRelation]) -> _Conflict | None:
    """Finds a word that must be empty or universal, or a declared relation that differs from the derived one."""

    def stated_along(start: int, goal: int, *also: WordRelation) -> list[WordRelation]:
        """The declarations behind the shortest chain from one literal to another, and `also` these."""
        reasons = {axiom.reason for axiom in theory.chain(start, goal)}.union(map(str, also))
        return [stated for stated in relations if str(stated) in reasons]

    # Whatever lies below an impossible word is impossible too. The one that implies least is nearest to the cause.
    impossible = [literal for literal in range(2 * len(theory.words)) if theory.implies(literal, literal ^ 1)]
    if impossible:
        literal = min(impossible, key=lambda literal: theory.implied(literal).bit_count())
        word, negated = theory.term(literal)
        effect = f"they make {word!r} true of {'everything' if negated else 'nothing'}"
        return _Conflict(effect, stated_along(literal, literal ^ 1))
    for stated in relations:
        derived = theory.relation(stated.left, stated.right)
        if derived is not None and derived is not stated.relation:
            # This case is ruled out though the declaration allows it. So one word's value forces the other's opposite.
            left_value, right_value = min(derived.impossible_cases - stated.relation.impossible_cases)
            start = theory.literal(SignedWord(stated.left, negated=not left_value))
            goal = theory.literal(SignedWord(stated.right, negated=right_value))
            effect = f"they give '{stated._replace(relation=derived)}', not '{stated}'"
            return _Conflict(effect, stated_along(start, goal, stated))
    return None
