"""A sound but incomplete solver, which compares two sentences phrase by phrase.

It knows the relations between words, which way each position is monotone, the duality of the quantifiers and of `and`
and `or`, and that every noun is true of something. It cannot combine two phrases, or turn one round.
"""

from dataset_builder.languages.nested.syntax.concepts import (
    Claim,
    Concept,
    Conjunction,
    Negation,
    Noun,
    Phrase,
    conjunction,
    conjuncts,
    normal_form,
    opposite,
)
from dataset_builder.languages.nested.syntax.sentences import Statement
from dataset_builder.logic.axioms import NOUNS, VERBS, Term
from dataset_builder.logic.lexicon import Lexicon
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.theory import Theory


class NaturalLogic:
    def __init__(self, lexicon: Lexicon) -> None:
        self._nouns, self._verbs = lexicon[NOUNS].theory, lexicon[VERBS].theory

    def relation(self, premise: Statement, hypothesis: Statement) -> Relation:
        """The relation that it can prove, or else independence."""
        found = Relation.ruling_out(self.impossible_cases(premise, hypothesis))
        return Relation.INDEPENDENCE if found is None else found

    def impossible_cases(self, premise: Statement, hypothesis: Statement) -> frozenset[Case]:
        first, second = normal_form(premise), normal_form(hypothesis)
        return frozenset(case for case in CASES if self.rules_out(first, second, case))

    def rules_out(self, first: Claim, second: Claim, case: Case) -> bool:
        has_first, has_second = first.something == case.premise, second.something == case.hypothesis
        if has_first != has_second:
            present, absent = (first, second) if has_first else (second, first)
            return self._entails(present.concept, absent.concept)
        return not has_first and self._one_has_an_example(first.concept, second.concept)

    def _entails(self, narrow: Concept, wide: Concept) -> bool:
        if narrow.key == wide.key:
            return True
        if isinstance(narrow, Phrase) and isinstance(wide, Phrase):
            return self._does(narrow.verb, narrow, wide) and self._entails(narrow.filler, wide.filler)
        if isinstance(wide, Conjunction):
            return all(self._entails(narrow, part) for part in wide.parts)
        if isinstance(narrow, Negation) and isinstance(narrow.body, Conjunction):
            return all(self._entails(opposite(part), wide) for part in narrow.body.parts)
        if isinstance(narrow, Conjunction) and any(self._entails(part, wide) for part in narrow.parts):
            return True
        if isinstance(wide, Negation) and isinstance(wide.body, Conjunction):
            return any(self._entails(narrow, opposite(part)) for part in wide.body.parts)
        if (first := _noun(narrow)) and (second := _noun(wide)):
            return _implies(self._nouns, first, second)
        if isinstance(narrow, Negation) and isinstance(wide, Negation):
            return self._entails(wide.body, narrow.body)
        if isinstance(narrow, Negation) and isinstance(every := narrow.body, Phrase) and isinstance(wide, Phrase):
            return self._does(~every.verb, every, wide) and self._overlap(every.filler, wide.filler)
        return False

    def _does(self, verb: Term, phrase: Phrase, other: Phrase) -> bool:
        return phrase.inverse == other.inverse and _implies(self._verbs, verb, other.verb)

    def _overlap(self, first: Concept, second: Concept) -> bool:
        """Whether something must be both concepts: one is a plain noun, so has a member, and entails the other."""
        return any(_noun(one) and self._entails(one, other) for one, other in ((first, second), (second, first)))

    def _one_has_an_example(self, first: Concept, second: Concept) -> bool:
        """Whether one of two concepts must have an instance: something has both head nouns, and the rests cover all
        cases.
        """
        heads = [conjunction(filter(_noun, conjuncts(one))) for one in (first, second)]
        rests = [conjunction(part for part in conjuncts(one) if not _noun(part)) for one in (first, second)]
        return self._overlap(*heads) and self._entails(opposite(rests[0]), rests[1])


def _noun(concept: Concept) -> Term | None:
    body = concept.body if isinstance(concept, Negation) else concept
    return Term(body.word, body is not concept) if isinstance(body, Noun) else None


def _implies(theory: Theory, first: Term, second: Term) -> bool:
    return bool(theory.implied(theory.literal(first)) >> theory.literal(second) & 1)
