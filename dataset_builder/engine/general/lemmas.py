"""Writes a refutation that would take too many cases, as a chain of lemmas.

A proof by cases finds the same fact again in case after case. Here each clause that is needed is stated once, and each
clause that clause_learning.py learns is one step, which later ones cite. No step stands under a supposition, so each
witness is named at the start, as "such that, if anything is a baker, it is one".
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

from dataset_builder.engine.drafts import Draft, Individual, contradiction_of, finished, given
from dataset_builder.engine.general.clause_learning import refutation_by_learning
from dataset_builder.engine.general.grounding import Clause, Grounder
from dataset_builder.engine.sat import needed_groups
from dataset_builder.logic.formulas import Exists, Formula, Not, Or, free_variables, joined, variable_names
from dataset_builder.logic.proofs import Proof, Rule
from dataset_builder.support.budget import Budget

_STEPS_FOR_A_STEP = 60


def proof_with_lemmas(
    ground: Grounder, sentences: Mapping[int, Formula], words: Collection[str], budget: Budget
) -> Proof:
    """A proof that the sentences conflict, which they must under the grounder's clauses.

    `sentences` are keyed by their literals. No individual gets a letter that is one of `words`.
    """
    writer = _LemmaSteps(ground, sentences)
    clauses = [*((literal,) for literal in sentences), *_about_the_needed_witnesses(ground, sentences, writer, budget)]
    learnt = refutation_by_learning(clauses, budget)

    needed = {len(clauses) + len(learnt) - 1}  # The empty clause, and then all that it rests on.
    for position, (_, reasons) in reversed(list(enumerate(learnt, len(clauses)))):
        if position in needed:
            needed.update(reasons)
    steps: dict[int, Draft] = {}
    for position in sorted(needed):
        budget.spend(_STEPS_FOR_A_STEP)
        if position < len(clauses):
            steps[position] = writer.stated(clauses[position])
        else:
            clause, reasons = learnt[position - len(clauses)]
            budget.charge(4 * len(clause) + 2 * len(reasons))
            uses = [steps[reason] for reason in reasons]
            steps[position] = writer.step(Rule.LEMMA, clause, uses) if clause else contradiction_of(uses)
    return finished([steps[max(needed)]], words)


def _about_the_needed_witnesses(
    ground: Grounder, sentences: Collection[int], writer: "_LemmaSteps", budget: Budget
) -> list[Clause]:
    """The clauses, less those about witnesses that can be done without. The newest are the first to go."""
    age = {name: position for position, name in enumerate(ground.witnesses)}
    by_newest: dict[int, list[Clause]] = defaultdict(list)
    budget.spend(5 * len(ground.clauses))
    for clause in dict.fromkeys(ground.clauses):
        by_newest[max((age[name] for name in writer.witnesses_in(clause)), default=-1)].append(clause)
    about_none = by_newest.pop(-1, [])
    groups = [by_newest[newest] for newest in sorted(by_newest, reverse=True)]
    kept = needed_groups([*((literal,) for literal in sentences), *about_none], groups, ground.solver.size, budget)
    return [*about_none, *(clause for position in reversed(kept) for clause in groups[position])]


class _LemmaSteps:
    """Makes the step for each clause, and names the witnesses that the clause speaks of."""

    def __init__(self, ground: Grounder, sentences: Mapping[int, Formula]) -> None:
        self._ground = ground
        self._given = {literal: given(formula) for literal, formula in sentences.items()}
        self._witnesses_in = cache(ground.witnesses_in)
        self._individuals = {name: Individual() for name in ground.witnesses}
        self._witness_of = {
            (-witness.there_is, witness.example): name for name, witness in ground.witnesses.items() if witness
        }
        """The name of each witness, by the clause that says that it is one if anything is."""
        self._naming = cache(self._named)
        self._formula = cache(self._formula_of_a_literal)

    def witnesses_in(self, clause: Clause) -> list[str]:
        return list(dict.fromkeys(name for literal in clause for name in self._witnesses_in(abs(literal))))

    def stated(self, clause: Clause) -> Draft:
        """A step for a sentence, or for a clause of the grounder's."""
        if len(clause) == 1 and clause[0] in self._given:
            return self.step(Rule.FOLLOWS, clause, [self._given[clause[0]]])
        if clause in self._witness_of:
            return self._naming(self._witness_of[clause])
        return self.step(Rule.FOLLOWS, clause, [])

    def step(self, rule: Rule, clause: Clause, uses: Sequence[Draft]) -> Draft:
        return Draft(rule, self._content(clause), uses, after=list(map(self._naming, self.witnesses_in(clause))))

    def _named(self, witness: str) -> Draft:
        """The step that names a witness: "there is an individual that is a baker if anything is; call it A".

        That takes a small proof. Suppose that there is no such individual. Then something is a baker, and yet nothing
        is.
        """
        individual, purpose = self._individuals[witness], self._ground.witnesses[witness]
        if not purpose:
            return Draft(Rule.NAME, lambda: None, (), [individual])
        there_is, example = purpose
        said = self._content((-there_is, example))
        after = [self._naming(name) for name in self.witnesses_in((there_is,))]

        def there_is_one() -> Formula:
            names = {name: self._individuals[name].name for name in self.witnesses_in((there_is,))}
            exists = self._ground.formula(there_is, names)
            variable = next(name for name in variable_names() if name not in free_variables(exists))
            return Exists(variable, Or(Not(exists), self._ground.formula(example, names | {witness: variable})))

        supposition = Draft(Rule.SUPPOSE, lambda: Not(there_is_one()), after=after)
        some_is = Draft(Rule.FOLLOWS, self._content((there_is,)), [supposition])
        discharge = Draft(Rule.DISCHARGE, there_is_one, [supposition, contradiction_of([supposition, some_is])])
        return Draft(Rule.NAME, said, [discharge], [individual])

    def _content(self, clause: Clause) -> Callable[[], Formula]:
        return lambda: joined(Or, list(map(self._formula, clause)))

    def _formula_of_a_literal(self, literal: int) -> Formula:
        """The checker takes a lemma apart at each `∨`, so a literal that is an "or" stands behind two negations."""
        names = {name: self._individuals[name].name for name in self._witnesses_in(abs(literal))}
        formula = self._ground.formula(literal, names)
        return Not(Not(formula)) if isinstance(formula, Or) else formula
