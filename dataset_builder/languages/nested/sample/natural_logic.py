"""A sound but incomplete solver, which compares two sentences phrase by phrase.

It knows the relations between words, which way each position is monotone, the duality of the quantifiers and of `and`
and `or`, and that every noun is true of something. It cannot combine two phrases, or turn one round.
"""

from dataset_builder.languages.nested.syntax.meaning import claim_of
from dataset_builder.languages.nested.syntax.sentences import Statement
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.lexicon.theory import Theory
from dataset_builder.logic.concepts import (
    Claim,
    Concept,
    Conjunction,
    Negation,
    Noun,
    Phrase,
    Something,
    conjunction,
    conjuncts,
    opposite,
)
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.signed_words import SignedWord


class NaturalLogic:
    def __init__(self, lexicon: Lexicon) -> None:
        self._nouns, self._verbs = lexicon[NOUNS].theory, lexicon[VERBS].theory

    def relation(self, premise: Statement, hypothesis: Statement) -> Relation:
        """The relation that it can prove, or else independence."""
        found = Relation.ruling_out(self.impossible_cases(premise, hypothesis))
        return Relation.INDEPENDENCE if found is None else found

    def impossible_cases(self, premise: Statement, hypothesis: Statement) -> frozenset[Case]:
        first, second = claim_of(premise), claim_of(hypothesis)
        return frozenset(case for case in CASES if self.rules_out(first, second, case))

    def rules_out(self, first: Claim, second: Claim, case: Case) -> bool:
        """Whether it can prove that the case is impossible for these two claims."""
        # In this case, does each claim's concept have an instance?
        has_first = (type(first) is Something) == case.premise
        has_second = (type(second) is Something) == case.hypothesis
        if has_first != has_second:
            present, absent = (first, second) if has_first else (second, first)
            return self._entails(present.concept, absent.concept)
        return not has_first and self._one_has_an_example(first.concept, second.concept)

    def _entails(self, narrow: Concept, wide: Concept) -> bool:
        """Whether it can prove that whatever is `narrow` is `wide`. An "or" is a denied conjunction."""
        if narrow.key == wide.key:
            return True
        if type(wide) is Conjunction:
            return all(self._entails(narrow, part) for part in wide.parts)
        if type(narrow) is Phrase and type(wide) is Phrase:
            return self._does(narrow.verb, narrow, wide) and self._entails(narrow.filler, wide.filler)

        denied_by_narrow = narrow.body if type(narrow) is Negation else None
        denied_by_wide = wide.body if type(wide) is Negation else None
        if type(denied_by_narrow) is Conjunction:
            return all(self._entails(opposite(part), wide) for part in denied_by_narrow.parts)
        if type(narrow) is Conjunction and any(self._entails(part, wide) for part in narrow.parts):
            return True
        if type(denied_by_wide) is Conjunction:
            return any(self._entails(narrow, opposite(part)) for part in denied_by_wide.parts)

        first, second = denied_by_narrow or narrow, denied_by_wide or wide
        if type(first) is Noun and type(second) is Noun:
            narrow_term = SignedWord(first.word, negated=first is not narrow)
            wide_term = SignedWord(second.word, negated=second is not wide)
            return _implies(self._nouns, narrow_term, wide_term)
        if denied_by_narrow and denied_by_wide:
            return self._entails(denied_by_wide, denied_by_narrow)
        if (
            type(denied_by_narrow) is Phrase and type(wide) is Phrase
        ):  # "Loves all Romans" entails "loves some Italian".
            every = denied_by_narrow
            return self._does(~every.verb, every, wide) and self._overlap(every.filler, wide.filler)
        return False

    def _does(self, verb: SignedWord, phrase: Phrase, other: Phrase) -> bool:
        """Whether this verb implies the other phrase's, and the two phrases run in the same direction."""
        return phrase.inverse == other.inverse and _implies(self._verbs, verb, other.verb)

    def _overlap(self, first: Concept, second: Concept) -> bool:
        """Whether something must be both concepts: one is a plain noun, so has a member, and entails the other."""
        return any(_is_noun(noun) and self._entails(noun, other) for noun, other in ((first, second), (second, first)))

    def _one_has_an_example(self, first: Concept, second: Concept) -> bool:
        """Whether one of two concepts must have an instance.

        It must, if something has both head nouns, and the rest of the one is true wherever the rest of the other is
        not.
        """
        heads = [conjunction(filter(_is_noun, conjuncts(concept))) for concept in (first, second)]
        rests = [conjunction(part for part in conjuncts(concept) if not _is_noun(part)) for concept in (first, second)]
        return self._overlap(*heads) and self._entails(opposite(rests[0]), rests[1])


def _is_noun(concept: Concept) -> bool:
    """Whether it is a noun or the negation of one."""
    return type(concept.body if type(concept) is Negation else concept) is Noun


def _implies(theory: Theory, first: SignedWord, second: SignedWord) -> bool:
    return theory.implies(theory.literal(first), theory.literal(second))
