"""Gives an argument its verdict, the premises that this needs, and evidence that the checkers have accepted."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from dataset_builder.engine.reasoner import Reasoner, Refuted, Satisfied, Unknown
from dataset_builder.english.reading.rivals import Rival, predicate_inside_an_atom
from dataset_builder.english.reading.sentences import ReadArgument, ReadSentence, read
from dataset_builder.english.writing.proof_text import worded
from dataset_builder.english.writing.voices import English
from dataset_builder.evidence.checked_argument import Argument, Example, Side
from dataset_builder.evidence.shrinking import shrunk
from dataset_builder.lexicon.axioms import NOUNS, Axiom, axiom_formula
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.formulas import Formula, Not, atoms
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.model_checker import is_model
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import World
from dataset_builder.support.budget import Budget, OverBudget
from dataset_builder.support.errors import InputError, LexiconError

STEPS = 24_000_000
"""The budget of one whole argument, unless the user gives another."""
_FOR_EVIDENCE = 0.25
"""The share of the budget that is kept back for building and checking a world or a proof."""
_FOR_CONSISTENCY = 0.15
"""The share that may go to showing that the premises are consistent, once the verdict is known."""
_FOR_TIDYING = 0.05
"""The share that may go to one attempt at dropping a premise, or at shrinking a world."""

_OUT_OF_STEPS = (
    "The search ended after {used:,.0f} steps, of a budget of {steps:,}. Some formulas have only infinite worlds, and "
    "some proofs are too long. Give more steps, or export the argument to another prover."
)
_CONSISTENCY_UNKNOWN = (
    "No finite world of the premises was found, and no conflict among them. They may be inconsistent."
)
_MAY_NEED_FEWER = "Fewer premises may be enough: the search could not tell for each of these."


def check_argument(
    premises: Sequence[str], conclusion: str | None, lexicon: Lexicon | None, nonempty: bool, steps: int | None = None
) -> Argument:
    """Reads an argument and judges it. With `nonempty`, every noun is taken to be true of something."""
    if lexicon and NOUNS not in lexicon:
        raise LexiconError("An argument takes a lexicon's [nouns] and [verbs], and this one has only [predicates].")
    if not premises and conclusion is None:
        raise InputError("Give at least one premise, or a conclusion.")
    if steps is not None and steps < 1:
        raise InputError(f"The budget must be at least 1 step, not {steps!r}.")
    reading = read(premises, conclusion, lexicon)
    axioms = [*(lexicon.complete_axioms if lexicon else ()), *(_existence(reading) if nonempty else ())]
    return Examination(reading, len(premises), AxiomSet(axioms), steps).argument()


def _existence(reading: ReadArgument) -> list[Axiom]:
    """An axiom for each noun of the argument, which says that it is true of something."""
    verbs = reading.voice.forms.predicates if isinstance(reading.voice, English) else {}
    words = {atom.word for formula in reading.formulas for atom in atoms(formula) if len(atom.arguments) == 1}
    return [
        Axiom(NOUNS, False, (SignedWord(word),), "every noun has a member")
        for word in sorted(words)
        if (word, 1) not in verbs
    ]


class Decision(NamedTuple):
    """A verdict whose evidence has not been asked for yet."""

    verdict: str
    models: dict[Side, Satisfied]
    refuted: Refuted | None = None


class Examination:
    """The work on one argument.

    The engine is asked about two *sides*: the premises with the conclusion, and the premises with its denial. If the
    second has no world, the conclusion follows. If the first has none, it is contradicted. If both have one, it is
    neutral.
    """

    def __init__(
        self,
        reading: ReadArgument,
        premise_count: int,
        axioms: AxiomSet,
        steps: int | None = None,
        budget: Budget | None = None,
    ) -> None:
        """To share the steps with another examination, give its `budget`."""
        self._reading, self._axioms, self._steps = reading, axioms, steps or STEPS
        self._budget = budget or Budget(self._steps)
        self._premises = reading.formulas[:premise_count]
        self._assumed: dict[Side, list[Formula]] = {None: []}
        """What each side adds to the premises."""
        if len(reading.sentences) > premise_count:
            conclusion = reading.formulas[premise_count]
            self._assumed = {True: [conclusion], False: [Not(conclusion)]}
        self._reasoner = Reasoner([*self._premises, *chain(*self._assumed.values())], axioms, self._budget)
        self._notes: list[str] = []

    def argument(self) -> Argument:
        """The checked argument. Its verdict is `unknown` if the steps run out."""
        sentences, count = self._reading.sentences, len(self._premises)
        conclusion = sentences[count] if len(sentences) > count else None
        undecided = Argument("unknown", [], sentences[:count], conclusion, self._reading.find_notes(), self._axioms)
        with suppress(OverBudget):
            decision = self.decision()
            if decision.verdict != "unknown":
                self._refuse_if_a_rival_reading_differs(decision.verdict)
                result = self._with_evidence(undecided, decision)
                return replace(result, notes=result.notes + self._notes)
        note = _OUT_OF_STEPS.format(used=self._budget.used, steps=self._steps)
        return replace(undecided, notes=[*undecided.notes, note])

    def decision(self) -> Decision:
        """The verdict. The sides take turns, since the search may have no end for either one."""
        models: dict[Side, Satisfied] = {}
        refuted: dict[Side, Refuted] = {}
        open_sides = list(reversed(self._assumed))
        while open_sides:
            steps = self._budget.left - _FOR_EVIDENCE * self._steps
            if refuted:  # The verdict is known, unless the premises are inconsistent.
                steps = min(steps, _FOR_CONSISTENCY * self._steps)
            questions = [self._premises + self._assumed[side] for side in open_sides]
            position, outcome = self._reasoner.decide_one_of(questions, steps)
            if isinstance(outcome, Satisfied):
                models[open_sides.pop(position)] = outcome
            elif isinstance(outcome, Refuted):
                refuted[open_sides.pop(position)] = outcome
            else:
                break

        if len(models) == len(self._assumed):
            return Decision("consistent" if None in models else "neutral", models)
        if len(refuted) == len(self._assumed):
            conflict = refuted.get(None) or self._reasoner.decide(self._premises)
            return Decision("inconsistent", {}, conflict) if isinstance(conflict, Refuted) else Decision("unknown", {})
        if not refuted:
            return Decision("unknown", {})
        return Decision("entailment" if False in refuted else "contradiction", models, *refuted.values())

    def _refuse_if_a_rival_reading_differs(self, verdict: str) -> None:
        """Raises a `SentenceError` if another fair reading of the sentences would give another verdict."""
        has_no_proof = verdict in ("neutral", "consistent")
        if has_no_proof and (doubt := predicate_inside_an_atom(self._reading.formulas)):
            raise self._reading.refusal(doubt)
        for rival in self._reading.find_rivals():
            if not rival.changed and not has_no_proof:  # Further premises take no proof away.
                continue
            other = self._decision_under(rival)
            if other.verdict == "unknown":
                raise OverBudget
            if other.verdict == verdict or (rival.may_conflict and other.verdict == "inconsistent"):
                continue
            used = other.refuted.used if other.refuted else []
            doubts = [rival.doubt] if rival.doubt else [doubt for link, doubt in rival.links.items() if link in used]
            raise self._reading.refusal(doubts[0])

    def _decision_under(self, rival: Rival) -> Decision:
        links = [ReadSentence("", "", link) for link in rival.links]
        sentences = [
            sentence._replace(formula=rival.changed.get(sentence.label, sentence.formula))
            for sentence in self._reading.sentences
        ]
        reading = replace(self._reading, sentences=links + sentences)
        premise_count = len(links) + len(self._premises)
        return Examination(reading, premise_count, self._axioms, self._steps, self._budget).decision()

    def _with_evidence(self, result: Argument, decision: Decision) -> Argument:
        """The result with the decision's verdict, and with its worlds or its proof."""
        if not decision.refuted:
            worlds = {side: decision.models[side].world() for side in self._assumed}
            examples = [self._example(world, side) for side, world in worlds.items()]
            return replace(result, verdict=decision.verdict, examples=examples, possible=list(worlds))

        side = {"entailment": False, "contradiction": True}.get(decision.verdict)
        assumed, texts = self._assumed.get(side, []), self._texts(side)
        refuted, proof = self._leanest_proof(decision.refuted, assumed)
        # A world for the other side shows that the verdict does not rest on inconsistent premises.
        possible = []
        with suppress(OverBudget):
            possible = [other for other, model in decision.models.items() if model.world()]
        if side is not None and not possible:
            self._note(_CONSISTENCY_UNKNOWN)

        given, used = proof.given, set(map(id, refuted.used))
        premises = [premise for premise in self._premises if id(premise) in used and premise not in assumed]
        needed = {premise for premise in premises if premise in given}
        texts = {formula: text for formula, text in texts.items() if formula in needed or formula in assumed}
        axioms = {axiom_formula(axiom): axiom for axiom in self._axioms}
        return replace(
            result,
            verdict=decision.verdict,
            needed=sorted(map(self._premises.index, needed)),
            proof=worded(proof, self._reading.voice, texts),
            axioms=[axiom for formula, axiom in axioms.items() if formula in given and formula not in texts],
            possible=possible,
        )

    def _leanest_proof(self, first: Refuted, assumed: list[Formula]) -> tuple[Refuted, Proof]:
        """A proof from as few premises as can be. Fewer may need a far longer proof, and then the first one stands."""
        leanest = self._leanest(first, assumed)
        if leanest is not first:
            with suppress(OverBudget), self._budget.at_most(self._budget.left * 2 / 3):
                return leanest, leanest.proof()
            self._note(_MAY_NEED_FEWER)
        return first, first.proof()

    def _note(self, note: str) -> None:
        if note not in self._notes:
            self._notes.append(note)

    def _leanest(self, refuted: Refuted, assumed: list[Formula]) -> Refuted:
        """A refutation from premises of which none can be dropped.

        Each refutation on the way says which premises it used, so any set that has those need not be asked about.
        """
        stop_at = self._budget.used + self._budget.left / 3

        def suffice(latest_first: list[Formula]) -> bool:
            nonlocal refuted
            question = latest_first[::-1] + assumed
            if set(map(id, refuted.used)) <= set(map(id, question)):
                return True
            steps = min(stop_at - self._budget.used, _FOR_TIDYING * self._steps)
            outcome = self._reasoner.decide(question, steps) if steps > 0 else Unknown()
            if isinstance(outcome, Unknown):
                self._note(_MAY_NEED_FEWER)
            if isinstance(outcome, Refuted):
                refuted = outcome
            return isinstance(outcome, Refuted)

        # Later premises are the first to be dropped.
        used = set(map(id, refuted.used))
        minimal_subset([premise for premise in reversed(self._premises) if id(premise) in used], suffice, monotone=True)
        return refuted

    def _texts(self, side: Side) -> dict[Formula, str]:
        """How a proof states each sentence that it may take as given."""
        premises = self._reading.sentences[: len(self._premises)]
        texts = {formula: f"{label}: {text.rstrip('.!')}." for label, text, formula in reversed(premises)}
        for formula in self._assumed.get(side, []):
            clause = self._reading.voice.clause(formula)
            texts[formula] = f"Assume that the conclusion is {str(side).lower()}: {clause}."
        return texts

    def _example(self, world: World, side: Side) -> Example:
        """The world of one side, made as small as the steps allow."""
        true = self._premises + self._assumed[side]
        with suppress(OverBudget), self._budget.at_most(_FOR_TIDYING * self._steps):  # A large world is as good a one.
            smaller = shrunk(world, true, self._axioms, self._budget)
            if not is_model(smaller, [*true, *map(axiom_formula, self._axioms)], self._budget):
                raise RuntimeError("The model checker has rejected a shrunken world. This is a fault of fol_nli.")
            world = smaller
        return Example(side, world.with_whole_tables(), self._reading)
