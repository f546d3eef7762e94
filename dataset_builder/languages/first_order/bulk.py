"""Labels arrays of sentence codes by the argument of census.py.

That argument has two halves. One depends only on a pair's four nouns, and the other only on the two *frames*, which are
the sentences without their nouns. Each half takes few different values, so each value gets a number, and a chain of
memos leads from a pair to those two numbers and on to the label. The memos are filled as values are first met.

A memo's key packs several small numbers into one integer. The method that fills the memo unpacks them again.
"""

from collections.abc import Iterable
from functools import cache, partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from dataset_builder.languages.finite.slots import SlotLanguage
from dataset_builder.languages.first_order.census import (
    NormalForm,
    VerbHalf,
    claim_censuses,
    normal_form,
    noun_censuses,
    with_subject_among,
)
from dataset_builder.languages.first_order.sentences import has_existential_import
from dataset_builder.lexicon.axioms import NOUNS, VERBS, WordRelation, relation_axioms
from dataset_builder.lexicon.semantics import Semantics, axioms_between
from dataset_builder.lexicon.theory import Theory, Venn
from dataset_builder.logic.relations import CASES, NO_RELATION, Relation
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import members
from dataset_builder.support.arrays import ArrayMemo, Ints, Numbering, elementwise


def _label_ruling_out(cases: int) -> int:
    relation = Relation.ruling_out(frozenset(CASES[position] for position in members(cases)))
    return NO_RELATION if relation is None else relation


_LABEL_BY_CASES = np.array([_label_ruling_out(cases) for cases in range(16)])
"""The label id for each mask of impossible cases."""


def census_words(sets: Iterable[int]) -> NDArray[np.uint64]:
    """Each 256-bit set of censuses as a row of four 64-bit words."""
    return np.frombuffer(b"".join(censuses.to_bytes(32, "little") for censuses in sets), np.uint64).reshape(-1, 4)


def meet(by_nouns: NDArray[np.uint64], by_claims: NDArray[np.uint64]) -> Ints:
    """The label ids, from the censuses that the nouns admit, shaped (..., 4), and those of each case, (..., 4, 4)."""
    impossible = ~(by_nouns[..., None, :] & by_claims).any(axis=-1)
    labels: Ints = _LABEL_BY_CASES[impossible @ (1 << np.arange(len(CASES)))]
    return labels


class FolDecider:
    """Gives the label id of each pair of codes, under one semantics.

    A frame is a number that has, from the highest bits down, the verb's literal, the object's quantifier (2 bits) and
    the subject's (2 bits). Its lowest five bits are thus all of it but the verb's word, and are called its *signs*.
    """

    def __init__(self, language: SlotLanguage, semantics: Semantics) -> None:
        self.language = language
        self._paper = semantics is Semantics.PAPER
        self._nouns, self._verbs = language.lexicon[NOUNS], language.lexicon[VERBS]
        noun_axioms = (axiom for axiom in language.lexicon.complete_axioms if axiom.table == NOUNS)
        self.noun_theory = Theory(self._nouns.words, noun_axioms)

        self._venns: Numbering[Venn] = Numbering()
        self._noun_sets: Numbering[int] = Numbering()
        self._claim_sets: Numbering[tuple[int, ...]] = Numbering()
        self._venn_of = ArrayMemo(elementwise(self._venn))
        self._noun_set_of = ArrayMemo(elementwise(self._noun_set))
        self._verb_venn_of = ArrayMemo(elementwise(self._verb_venn))
        self._claim_set_of = ArrayMemo(elementwise(self._claim_set))
        self._label_memo = cache(lambda stride: ArrayMemo(partial(self._labels, stride)))
        self._form_of = cache(self._form)

    def __call__(self, premises: Ints, hypotheses: Ints) -> Ints:
        left_words, left_nots, left_frames = self._split(premises)
        right_words, right_nots, right_frames = self._split(hypotheses)
        venns = self._venn_of(left_words * len(self._nouns.words) ** 2 + right_words)
        noun_sets = self._noun_set_of(venns * 16 + left_nots + 2 * right_nots)
        claim_sets = self.claim_sets(left_frames, right_frames)
        stride = 1 << len(self._claim_sets.values).bit_length()
        return self._label_memo(stride)(noun_sets * stride + claim_sets)

    def join(self, subjects: Ints, objects: Ints, frames: Ints) -> Ints:
        """The codes of the sentences that have these noun literals in these frames."""
        return self.language.code([frames & 3, subjects, frames >> 4, frames >> 2 & 3, objects])

    def claim_sets(self, left_frames: Ints, right_frames: Ints) -> Ints:
        """For each pair of frames, the number of its *claim set*: the censuses that each of its four cases admits."""
        venns = self._verb_venn_of((left_frames >> 5) * len(self._verbs.words) + (right_frames >> 5))
        return self._claim_set_of(venns << 10 | (left_frames & 31) << 5 | right_frames & 31)

    def claim_words(self) -> NDArray[np.uint64]:
        """The claim sets that have been met so far, by their numbers, as `census_words`."""
        return census_words(chain.from_iterable(self._claim_sets.values)).reshape(-1, len(CASES), 4)

    def _split(self, codes: Ints) -> tuple[Ints, Ints, Ints]:
        """Each sentence's two noun words as one number, the bits of their `not`s, and its frame."""
        first, subject, verb, second, object_ = self.language.literals(codes)
        words = (subject >> 1) * len(self._nouns.words) + (object_ >> 1)
        return words, subject & 1 | (object_ & 1) << 2, verb << 4 | second << 2 | first

    def _venn(self, key: int) -> int:
        """The number of the Venn diagram of four nouns: the two subjects, and then the two objects."""
        count = len(self._nouns.words)
        of_premise, of_hypothesis = divmod(key, count**2)
        first_subject, first_object = divmod(of_premise, count)
        second_subject, second_object = divmod(of_hypothesis, count)
        positions = first_subject, second_subject, first_object, second_object
        if not self._paper:
            return self._venns(self.noun_theory.venn([2 * position for position in positions]))
        words = [self._nouns.words[position] for position in positions]
        relations = self._nouns.relation(*words[:2]), self._nouns.relation(*words[2:])
        return self._venns(_paper_venn("".join(str(words.index(word)) for word in words), relations))

    def _noun_set(self, key: int) -> int:
        """The number of the set of censuses that the nouns admit, from their Venn diagram and their four `not`s."""
        return self._noun_sets(noun_censuses(self._venns.values[key >> 4].negating(key & 15)))

    def _verb_venn(self, key: int) -> int:
        """The number of the Venn diagram of two verbs."""
        verbs = [self._verbs.words[position] for position in divmod(key, len(self._verbs.words))]
        theory = Theory(sorted(set(verbs)), axioms_between(self._verbs, *verbs)) if self._paper else self._verbs.theory
        return self._venns(theory.venn([theory.literal(SignedWord(verb)) for verb in verbs]))

    def _claim_set(self, key: int) -> int:
        """The number of a claim set, from the verbs' Venn diagram and the signs of the two frames."""
        (premise, left_imports), (hypothesis, right_imports) = self._form_of(key >> 5 & 31), self._form_of(key & 31)
        verbs = self._venns.values[key >> 10].negating(premise.verb.negated + 2 * hypothesis.verb.negated)
        # An existential import says only that a subject kind is inhabited. That names no noun, so it is
        # counted among the claims of the frame.
        imports = with_subject_among(0b1010) if left_imports else -1
        imports &= with_subject_among(0b1100) if right_imports else -1
        by_case = (claim_censuses(VerbHalf.of(verbs, premise, hypothesis, case)) & imports for case in CASES)
        return self._claim_sets(tuple(by_case))

    def _form(self, signs: int) -> tuple[NormalForm, bool]:
        """The normal form of a frame that has these signs, and whether its subject is presupposed to exist."""
        sentence = self.language.sentence(int(self.join(*np.array([0, 0, signs]))))
        return normal_form(sentence), self._paper and has_existential_import(sentence.terms)

    def _labels(self, stride: int, keys: Ints) -> Ints:
        return meet(census_words(self._noun_sets.values)[keys // stride], self.claim_words()[keys % stride])


@cache
def _paper_venn(names: str, relations: tuple[Relation, Relation]) -> Venn:
    """The Venn diagram of four nouns under `paper`, from how the subjects and how the objects are related.

    `names` has a digit for each noun, which is the same for the same word.
    """
    stated = WordRelation(names[0], relations[0], names[1]), WordRelation(names[2], relations[1], names[3])
    theory = Theory("0123", chain.from_iterable(relation_axioms(NOUNS, relation) for relation in stated))
    return theory.venn([theory.literal(SignedWord(name)) for name in names])
