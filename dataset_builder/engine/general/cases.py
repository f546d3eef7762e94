"""Reasons from clauses as a person would: it takes the forced steps, and where none is left, it tries a case."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache

from dataset_builder.engine.drafts import Draft, Individual, contradiction_of, finished, given
from dataset_builder.engine.general.grounding import ALL, ATOM, Clause, Grounder
from dataset_builder.engine.sat import needed_groups
from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.proofs import Proof, Rule
from dataset_builder.support.budget import Budget, OverBudget

_DEEPEST_CASE = 200


def proof_by_cases(ground: Grounder, sentences: Mapping[int, Formula], words: Collection[str], budget: Budget) -> Proof:
    """A proof that the sentences conflict, which they must under the grounder's clauses.

    `sentences` are keyed by their literals. No individual gets a letter that is one of `words`.
    """
    cases = Cases(ground, ground.clauses, budget)
    contradiction = cases.begin(sentences)
    if not contradiction:  # It will take cases, and one about a clause that is not needed would be a detour.
        cases = Cases(ground, _needed_clauses(ground, sentences, budget), budget)
        contradiction = cases.begin(sentences) or cases.refute()
    return finished([contradiction], words)


def _needed_clauses(ground: Grounder, sentences: Iterable[int], budget: Budget) -> list[Clause]:
    # Later clauses are about later witnesses, so they are the first to be dropped.
    clauses = list(reversed(dict.fromkeys(ground.clauses)))
    units = [(literal,) for literal in sentences]
    needed = needed_groups(units, [[clause] for clause in clauses], ground.solver.size, budget)
    return [clauses[position] for position in reversed(needed)]


class Cases:
    """A search by cases that writes a step for everything that it finds.

    A clause that speaks of a witness counts only once a step has named that witness.
    """

    def __init__(self, ground: Grounder, clauses: Iterable[Clause], budget: Budget) -> None:
        self._ground, self._budget = ground, budget
        self.true: dict[int, Draft] = {}
        """The step that makes each literal true, in the order of the steps."""
        self.named: dict[str, Draft] = {}
        """The step that names each witness."""
        self._witnesses_in = cache(ground.witnesses_in)
        self._waits_for = {
            clause: {name for literal in clause for name in self._witnesses_in(abs(literal))} for clause in clauses
        }
        """The witnesses that each clause speaks of."""
        self._having: dict[int | str, list[Clause]] = defaultdict(list)
        """The clauses that have each literal, and those that speak of each witness."""
        for clause, names in self._waits_for.items():
            for key in list[int | str]([*clause, *names]):
                self._having[key].append(clause)
        budget.spend(10 * len(self._waits_for))
        self._witness_of = {
            witness.there_is: (name, witness.example)
            for name, witness in ground.witnesses.items()
            if witness and (-witness.there_is, witness.example) in self._waits_for
        }
        """For each "there is" whose witness is needed: its name, and the literal which says that it is one."""
        self._to_look_at: deque[Clause] = deque(self._waits_for)

    def begin(self, sentences: Mapping[int, Formula]) -> Draft | None:
        """Takes the sentences, by their literals, and the steps that they force. Gives a contradiction if one comes."""
        named_later = {name for name, _ in self._witness_of.values()}
        for name in self._ground.witnesses:
            if name in self._having and name not in named_later:
                self.name_anyone(name)
        for literal, step in [(literal, given(formula)) for literal, formula in sentences.items()]:
            if contradiction := self._take(literal, step):
                return contradiction
        return self.propagate()

    def refute(self, depth: int = 0) -> Draft:
        """A contradiction, given that the clauses have no model with what is true so far."""
        if depth > _DEEPEST_CASE:
            raise OverBudget
        while True:
            literal = self._likeliest_to_close()
            if not literal:
                contradiction = self.propagate()
            else:
                with self.for_now():
                    supposition, inner = self.suppose(literal)
                    inner = inner or self.refute(depth + 1)
                contradiction = self.discharge(literal, supposition, inner) if supposition in inner.rests_on else inner
            if contradiction:
                return contradiction

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """Forgets, at the end of the block, what was found in it."""
        before = dict(self.true), dict(self.named)
        self._budget.spend(len(self.true) // 20)
        yield
        self.true, self.named = before
        self._to_look_at.clear()

    def suppose(self, literal: int) -> tuple[Draft, Draft | None]:
        """The supposition, and a contradiction if the steps that it forces reach one."""
        step = self._step(Rule.SUPPOSE, literal, ())
        return step, self._take(literal, step) or self.propagate()

    def discharge(self, literal: int, supposition: Draft, contradiction: Draft) -> Draft | None:
        """Denies the literal, since supposing it failed. Gives a contradiction if that fails too."""
        step = self._step(Rule.DISCHARGE, -literal, [supposition, contradiction])
        return self._take(-literal, step) or self.propagate()

    def name_anyone(self, name: str) -> None:
        self.named[name] = Draft(Rule.NAME, lambda: None, (), [Individual()])
        self._to_look_at += self._having[name]

    def unmet(self) -> Iterator[list[int]]:
        """For each clause that counts and is not yet true, its literals that are still open."""
        self._budget.spend(2 * len(self._waits_for))
        true = self.true.keys()
        for clause, names in self._waits_for.items():
            if true.isdisjoint(clause) and names <= self.named.keys():
                yield [member for member in clause if -member not in true]

    def _likeliest_to_close(self) -> int | None:
        """The literal to suppose next: the one whose two cases force the most (Jeroslow and Wang).

        If no clause is open, it goes on to the next witness. It returns None if it has simply named that.
        """
        scores: dict[int, float] = defaultdict(float)
        for open_literals in self.unmet():
            for literal in open_literals:
                scores[-literal] += 4.0 ** -len(open_literals)

        def rank(literal: int) -> tuple[float, float]:
            if_true, if_false = scores[literal], scores[-literal]
            return if_true + if_false + 64 * if_true * if_false, if_true

        if scores:
            return max(list(scores), key=rank)
        unnamed = [(there_is, name) for there_is, (name, _) in self._witness_of.items() if name not in self.named]
        there_is, name = unnamed[0]
        if -there_is not in self.true:
            return there_is
        self.name_anyone(name)
        return None

    def propagate(self) -> Draft | None:
        """Takes every step that a clause forces. Returns a contradiction if one comes."""
        true = self.true
        while self._to_look_at:
            clause = self._to_look_at.popleft()
            still_open = [member for member in clause if -member not in true]
            if len(still_open) > 1 or (still_open and still_open[0] in true):
                continue
            if not self._waits_for[clause] <= self.named.keys():
                continue
            self._budget.spend(30)
            if not still_open and len(uses := list(dict.fromkeys(true[-member] for member in clause))) <= 2:
                return contradiction_of(uses)
            # A contradiction is easiest to see between two steps, so the denial of the newest is spelt out.
            forced = still_open[0] if still_open else max(clause, key=self._recency)
            step = self._step(Rule.FOLLOWS, forced, [true[-member] for member in clause if member != forced])
            if contradiction := self._take(forced, step):
                return contradiction
        return None

    def _recency(self, literal: int) -> tuple[bool, int]:
        """A sort key for the false literals of a clause. Atoms come last, in the order in which they became false."""
        return self._ground.propositions[abs(literal)].kind == ATOM, self.true[-literal].serial

    def _take(self, literal: int, step: Draft) -> Draft | None:
        """Records that the step makes the literal true. Returns a contradiction if one comes of that.

        The step also makes each part of an "and" true, and a "there is" gets its witness.
        """
        if -literal in self.true:
            return contradiction_of([self.true[-literal], step])
        if literal in self.true:
            return None
        self.true[literal] = step
        self._to_look_at += self._having[-literal]
        proposition = self._ground.propositions[abs(literal)]
        if literal in self._witness_of:
            name, example = self._witness_of[literal]
            self._to_look_at += self._having[name]
            return self._take(example, self._step(Rule.NAME, example, [step], name))
        for part in proposition.parts if proposition.kind == ALL and literal > 0 else ():
            if contradiction := self._take(part, step):
                return contradiction
        return None

    def _step(self, rule: Rule, literal: int, uses: Sequence[Draft], new_witness: str = "") -> Draft:
        """A step that says what the literal does, and that may name a new witness."""
        namings = {name: self.named[name] for name in self._witnesses_in(abs(literal)) if name != new_witness}
        individuals = {name: naming.introduces[0] for name, naming in namings.items()}
        introduces = []
        if new_witness:
            individuals[new_witness] = Individual()
            introduces.append(individuals[new_witness])
        ground = self._ground  # So that the step keeps no reference to this search.

        def say() -> Formula:
            return ground.formula(literal, {name: individual.name for name, individual in individuals.items()})

        step = Draft(rule, say, uses, introduces, list(namings.values()))
        if new_witness:
            self.named[new_witness] = step
        return step
