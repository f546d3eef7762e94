"""Decides whether two first-order sentences can be true together, exactly and without search.

Every sentence has the normal form ±∃x∈A ±∃y∈B V(x, y), where A, B and V may be negated words. For example, `all Romans
love some Germans` says that there is no x among the Romans that has no y among the Germans to love.

Take two sentences. An individual in the place of x matters only by its *subject kind*: whether it is in the first A, in
the second, in both or in neither. In the place of y it matters only by its *object kind*. The *census* of a world tells
which subject kinds and which object kinds are inhabited. There are 16 × 16 censuses, and the question falls into two
halves:

- The noun axioms *admit* a census if they hold once we inhabit every allowed region whose two kinds are in it, and if
  every kind in it gets an inhabitant that way. More inhabitants never break an existential axiom. So if any world with
  that census obeys the noun axioms, this one does.
- The verb axioms and the sentences admit a census if verb facts can be laid over it. Nouns and verbs share no axiom, so
  only the kinds matter here. An x has one of four *profiles*, which are the truth values of the two formulas
  ∃y∈B V(x, y). The logic has no equality, so individuals can be copied. Hence each x can pick its profile by itself,
  and each thing that must exist gets a copy of its own.

A world gives a census that both halves admit, and any such census can be filled in to a world. So the sentences are
satisfiable exactly when the two sets of censuses meet.

The lexicon's other words matter only through the Venn regions that they allow or demand of these four nouns and two
verbs. lexicon/theory.py works that out.

Kinds and profiles are two-bit numbers, with bit i for sentence i. So is a *verb state*, which tells which of the two
verbs hold from an x to a y. A set of censuses is a 256-bit mask, with bit 16 × (mask of subject kinds) + (mask of
object kinds).
"""

from functools import cache, lru_cache, reduce
from operator import or_
from typing import NamedTuple

from dataset_builder.languages.finite.slots import terms_of
from dataset_builder.languages.sentence import Sentence
from dataset_builder.lexicon.theory import Theory, Venn
from dataset_builder.logic.relations import Case
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import members

KINDS = PROFILES = range(4)

_WITH_SUBJECT_KIND = [sum(1 << census for census in range(256) if census >> 4 + kind & 1) for kind in KINDS]
_WITH_OBJECT_KIND = [sum(1 << census for census in range(256) if census >> kind & 1) for kind in KINDS]
_OBJECT_KINDS_ARE = [sum(1 << census for census in range(kinds, 256, 16)) for kinds in range(16)]


class NormalForm(NamedTuple):
    """[There is / there is no] x in `subject` that [has / has no] y in `object` with `verb`(x, y)."""

    there_is: bool
    subject: SignedWord
    has: bool
    object: SignedWord
    verb: SignedWord


def normal_form(sentence: Sentence) -> NormalForm:
    """Rewrite each ∀ as ¬∃¬, and cancel the negations that meet."""
    first, subject, verb, second, object_ = terms_of(sentence)
    first_all, second_all = first.word == "all", second.word == "all"
    lacks = first_all ^ verb.negated ^ second.negated ^ second_all
    return NormalForm(first.negated == first_all, subject, not lacks, object_, SignedWord(verb.word, second_all))


class VerbHalf(NamedTuple):
    """What the verb half of the argument needs to know of one case.

    `there_is` and `has` are as in `NormalForm`, with a bit for each sentence.
    """

    verbs: Venn
    there_is: int
    has: int

    @staticmethod
    def of(verbs: Venn, premise: NormalForm, hypothesis: NormalForm, case: Case) -> "VerbHalf":
        return VerbHalf(
            verbs,
            there_is=(premise.there_is == case.premise) + 2 * (hypothesis.there_is == case.hypothesis),
            has=premise.has + 2 * hypothesis.has,
        )

    def examples(self, subject_kind: int, profile: int) -> int:
        """The mask of the sentences for whose outer ∃ an x of this kind and profile is a witness."""
        return subject_kind & ~(profile ^ self.has)

    def profiles(self, subject_kind: int, object_kinds: int) -> dict[int, int]:
        """The profiles open to an x of this kind among these object kinds, each with the verb states it can show."""
        possible = _possible_profiles(self.verbs.allowed, object_kinds)
        # A profile is closed to it if that would make it a witness of a sentence which says that there is none.
        return {
            profile: states
            for profile, states in possible.items()
            if not self.examples(subject_kind, profile) & ~self.there_is
        }


def verb_states(allowed: int, profile: int, object_kind: int) -> list[int]:
    """The verb states that an x of this profile may have towards a y of this kind."""
    return [state for state in members(allowed) if not state & object_kind & ~profile]


@cache
def _possible_profiles(allowed: int, object_kinds: int) -> dict[int, int]:
    """The profiles that an x can have: it needs a verb state towards every kind of y, and a witness for each ∃y."""
    possible = {}
    for profile in PROFILES:
        options = {kind: verb_states(allowed, profile, kind) for kind in members(object_kinds)}
        made_true = reduce(or_, (state & kind for kind, states in options.items() for state in states), 0)
        if all(options.values()) and made_true == profile:
            possible[profile] = reduce(or_, (1 << state for states in options.values() for state in states))
    return possible


def noun_literals(nouns: Theory, premise: NormalForm, hypothesis: NormalForm) -> list[int]:
    """The two subjects and then the two objects, so that a Venn region's number is subject kind + 4 × object kind."""
    return [nouns.literal(term) for term in (premise.subject, hypothesis.subject, premise.object, hypothesis.object)]


@lru_cache(maxsize=1 << 16)
def noun_censuses(nouns: Venn) -> int:
    """The censuses that the noun axioms admit."""
    admitted = -1
    for demand in nouns.demands:
        admitted &= _inhabiting(demand)
    for kind in KINDS:  # If a census has a kind, some allowed region of that kind must fit the census.
        of_this_subject_kind, of_this_object_kind = 0x1111 << kind, 0xF << (4 * kind)
        admitted &= ~_WITH_SUBJECT_KIND[kind] | _inhabiting(nouns.allowed & of_this_subject_kind)
        admitted &= ~_WITH_OBJECT_KIND[kind] | _inhabiting(nouns.allowed & of_this_object_kind)
    return admitted


@cache
def claim_censuses(claims: VerbHalf) -> int:
    """The censuses that the sentences and the verb axioms admit."""
    admitted = 0
    for object_kinds in range(1, 16):
        # Each of these is a mask of subject kinds.
        possible = 0  # Those that can exist at all.
        examples = [0, 0]  # For each sentence, those that can be its witness.
        shows = dict.fromkeys(claims.verbs.demands, 0)  # For each verb state that must occur, those that can have it.
        for kind in KINDS:
            for profile, states in claims.profiles(kind, object_kinds).items():
                possible |= 1 << kind
                for sentence in (0, 1):
                    examples[sentence] |= (claims.examples(kind, profile) >> sentence & 1) << kind
                for demand in shows:
                    shows[demand] |= bool(states & demand) << kind
        found = _OBJECT_KINDS_ARE[object_kinds] & ~with_subject_among(15 & ~possible)
        for needed in (*shows.values(), *(examples[sentence] for sentence in members(claims.there_is))):
            found &= with_subject_among(needed)
        admitted |= found
    return admitted


@cache
def with_subject_among(kinds: int) -> int:
    """The censuses that have at least one of these subject kinds."""
    return reduce(or_, (_WITH_SUBJECT_KIND[kind] for kind in members(kinds)), 0)


def censuses(nouns: Theory, verbs: Theory, premise: NormalForm, hypothesis: NormalForm, case: Case) -> int:
    """The censuses of all the worlds in which the case holds. Zero means that it has no model."""
    by_nouns = noun_censuses(nouns.venn(noun_literals(nouns, premise, hypothesis)))
    verb_venn = verbs.venn([verbs.literal(premise.verb), verbs.literal(hypothesis.verb)])
    return by_nouns & claim_censuses(VerbHalf.of(verb_venn, premise, hypothesis, case))


@cache
def _inhabiting(regions: int) -> int:
    """The censuses in which an individual could live in one of these Venn regions."""
    found = 0
    for region in members(regions):
        found |= _WITH_SUBJECT_KIND[region & 3] & _WITH_OBJECT_KIND[region >> 2]
    return found
