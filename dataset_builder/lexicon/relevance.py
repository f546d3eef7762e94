"""Cuts a lexicon's axioms down to the few that bear on one pair.

A pair sees the universal axioms only through the implications among its own words. It sees an existential axiom only
through what that says about those words (see theory.py). So it is enough to keep one existential axiom for each thing
that can be said, and one chain of implications for each fact. A chain is then treated as a single link: for a pair
about Romans and Europeans, `Romans < Italians` and `Italians < Europeans` become "all Romans are Europeans".
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from dataset_builder.lexicon.axioms import Axiom
from dataset_builder.lexicon.theory import AxiomSet, Theory
from dataset_builder.logic.signed_words import SignedWord


class Link(NamedTuple):
    """An axiom, or a chain of implications summed up as one."""

    summary: Axiom
    axioms: Sequence[Axiom]
    """In the order in which they lead from the summary's first term to its second."""


def relevant_links(axioms: AxiomSet, words: Mapping[str, Collection[str]]) -> list[Link]:
    """A small set of links that has the same consequences as `axioms` for sentences over these words."""
    links = []
    for table, table_words in words.items():
        links += _joined(_relevant(axioms.theory(table, table_words), sorted(table_words)), table_words)
    return links


def _relevant(theory: Theory, words: Sequence[str]) -> list[Axiom]:
    """The axioms of one table that bear on these words."""
    literals = [theory.literal(SignedWord(word, negated)) for word in words for negated in (False, True)]
    visible = sum(1 << literal for literal in literals)
    # Of the axioms that say the same, those about the pair's own words come first, as they need the shortest chains.
    by_content: dict[int, Axiom] = {}
    demand_of = dict(zip(theory.existential, theory.demands, strict=True))
    for axiom in sorted(demand_of, key=lambda axiom: any(term.word not in words for term in axiom.terms)):
        by_content.setdefault(demand_of[axiom] & visible, axiom)
    by_content.pop(0, None)  # These say nothing about the words.

    kept = dict.fromkeys(by_content.values())
    starts = literals + [theory.literal(term) for axiom in kept for term in axiom.terms]
    for goal in literals:
        steps = theory.chains_to(goal)
        for literal in starts:
            while literal in steps:
                axiom, literal = steps.pop(literal)
                kept[axiom] = None
    return list(kept)


def _joined(axioms: Sequence[Axiom], words: Collection[str]) -> list[Link]:
    """Merges implications into chains, at each word that occurs in just two of them and is not the pair's own."""
    uses: dict[str, list[Axiom]] = defaultdict(list)
    for axiom in axioms:
        for term in axiom.terms:
            uses[term.word].append(axiom)

    def onwards(last: Axiom, reached: SignedWord) -> tuple[list[Axiom], SignedWord]:
        """The implications that continue a chain after the axiom `last`, and the term at which they end."""
        chain = []
        while reached.word not in words and len(uses[reached.word]) == 2:
            (last,) = (axiom for axiom in uses[reached.word] if axiom is not last)
            following = last.applied_to(reached)
            if following is None or last in joined:
                break
            joined.add(last)
            chain.append(last)
            reached = following
        return chain, reached

    links, joined = [], set()
    for axiom in axioms:
        if not axiom.universal:
            links.append(Link(axiom, [axiom]))
        elif axiom not in joined:
            joined.add(axiom)
            condition, result = axiom.terms
            after, end = onwards(axiom, result)
            before, not_start = onwards(axiom, ~condition)  # The contrapositives lead backwards.
            links.append(Link(axiom._replace(terms=(~not_start, end)), [*reversed(before), axiom, *after]))
    return links


def follows_from(link: Link, given: Collection[Axiom]) -> bool:
    """Whether the summary follows from the given axioms. `verify` asks, so that it need not trust the code above."""
    if not all(axiom in given and axiom.table == link.summary.table for axiom in link.axioms):
        return False
    if not link.summary.universal:
        return link.summary in link.axioms
    reached: SignedWord | None = link.summary.terms[0]
    for axiom in link.axioms:
        reached = reached and axiom.applied_to(reached)
    return reached == link.summary.terms[1]


def summaries(links: Iterable[Link]) -> AxiomSet:
    return AxiomSet(link.summary for link in links)
