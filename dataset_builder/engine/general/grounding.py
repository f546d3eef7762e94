"""Turns formulas, said of particular individuals, into clauses.

A variable of the solver stands for a formula whose free variables are filled in with ground terms. So `∀x P(x)` is only
one more atom, until `instance` adds a clause such as `¬∀x P(x) ∨ P(a)`. A quantified formula's variable always stands
for its "there is" form, so that of `∀x P(x)` is true if there is an exception.

Each clause is true in every world, except the one that names a witness. Each is one step that the proof checker
accepts.
"""

from collections.abc import Mapping, Sequence
from operator import neg
from typing import Any, NamedTuple

from dataset_builder.engine.sat import Solver
from dataset_builder.logic.formulas import (
    Application,
    Atom,
    Equals,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Signed,
    Term,
    Xor,
    example_of,
    filled_in,
    free_variables,
    negated_if,
    requirements,
    signed_body,
    substituted,
    subterms,
)
from dataset_builder.logic.normal_forms import Node, normal_form

Filling = Mapping[str, Term]
"""The ground term that stands for each free variable."""
Clause = tuple[int, ...]
GroundAtom = tuple[str | None, tuple[Term, ...]]
"""A word and its arguments. The word of equality is None."""

ATOM, ALL, SAME, SOME = "atom", "all of its parts", "both parts or neither", "there is"
"""The kinds of proposition. An "or" is a denied `ALL`, an "iff" is `SAME`, and a "for all" is a denied `SOME`."""
_STEPS_FOR_A_PROPOSITION = 4
_STEPS_FOR_A_LITERAL = 2


class Proposition(NamedTuple):
    """What a variable stands for: that `formula`, filled in, has this `value`."""

    kind: str
    formula: Formula
    value: bool
    filling: Filling
    parts: Clause = ()


class Witness(NamedTuple):
    """What a witness was named for. If `there_is` is true, so is `example`. Both are literals."""

    there_is: int
    example: int


class Grounder:
    """Gives formulas their variables in a SAT solver, and keeps the clauses that tie those together."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.clauses: list[Clause] = []
        self.propositions: dict[int, Proposition] = {}
        self.atoms: dict[GroundAtom, int] = {}
        self.quantified: list[int] = []
        """The literals of quantified formulas that something may make true."""
        self.witnesses: dict[str, Witness | None] = {}
        """The individuals that it has named. None is for one that is just anyone."""
        self.applications: dict[Application, None] = {}
        """The terms of the atoms that are no names, each after its own arguments."""
        self.symbols = 0
        """The number of symbols in those terms, which is the cost of going through them all."""
        self._variables: dict[object, int] = {}
        self._defined: set[int] = set()
        self._shapes: dict[int, tuple[int, Formula]] = {}
        self._bodies: dict[tuple[int, int], tuple[list[str], list[Signed], int]] = {}
        self._shape_numbers: dict[Node, int] = {}

    def asserted(self, formula: Formula) -> int:
        """A literal to assume, so that the sentence must be true."""
        literal = self.literal(formula, {})
        self._define(literal)
        return literal

    def literal(self, formula: Formula, filling: Filling, value: bool = True) -> int:
        """The literal which says that the formula, filled in, has this value."""
        if type(formula) is Not:
            return self.literal(formula.body, filling, not value)
        if isinstance(formula, (Atom, Equals)):
            word = formula.word if isinstance(formula, Atom) else None
            arguments = tuple([filling.get(term) or filled_in(term, filling) for term in formula.arguments])  # type: ignore[arg-type]
            variable = self.atoms.get((word, arguments)) or self.atom(word, arguments)
            return variable if value else -variable
        # `polarity` is the formula's value when its variable is true. Formulas with one `key` share a variable.
        key: object
        parts: Clause = ()
        if isinstance(formula, (ForAll, Exists)):
            kind, polarity = SOME, isinstance(formula, Exists)
            filling = {name: filling.get(name, name) for name in formula.free}
            key = self._shape(formula), *filling.values()
        elif isinstance(formula, (Iff, Xor)):
            kind, polarity = SAME, isinstance(formula, Iff)
            parts = self.literal(formula.left, filling), self.literal(formula.right, filling)
            key = SAME, parts
        else:
            kind, polarity = ALL, not isinstance(formula, (Or, Implies))
            required = requirements(formula, polarity)
            parts = tuple([self.literal(part, filling, part_value) for part_value, part in required])
            key = frozenset(parts)
        if key not in self._variables:
            self._variables[key] = self._new(Proposition(kind, formula, polarity, filling, parts))
        return self._variables[key] if value == polarity else -self._variables[key]

    def atom(self, word: str | None, arguments: tuple[Term, ...]) -> int:
        """The variable of a ground atom. `a = b` and `b = a` share one."""
        if (variable := self.atoms.get((word, arguments))) is not None:
            return variable
        if word is None and (variable := self.atoms.get((word, arguments[::-1]))) is not None:
            return variable
        formula = Equals((arguments[0], arguments[1])) if word is None else Atom(word, arguments)
        variable = self.atoms[word, arguments] = self._new(Proposition(ATOM, formula, True, {}))
        if Application in map(type, arguments):
            self._note_applications(arguments)
        return variable

    def atom_of(self, variable: int) -> GroundAtom:
        formula = self.propositions[variable].formula
        assert isinstance(formula, (Atom, Equals))
        return formula.word if isinstance(formula, Atom) else None, formula.arguments

    def add(self, *clause: int) -> None:
        """Adds a clause. Its first literal must deny a condition, and the others are what may then have to be made
        true.
        """
        self.solver.budget.charge(_STEPS_FOR_A_LITERAL * len(clause))
        clause = tuple(dict.fromkeys(clause))
        self.clauses.append(clause)
        self.solver.require(*clause)
        for literal in clause[1:]:
            if literal not in self._defined:
                self._define(literal)

    def block(self, variable: int) -> list[ForAll | Exists]:
        """The quantifiers of one kind that open this formula, as the three of `∀x∀y∀z` do."""
        found: list[Any] = [self.propositions[variable].formula]
        while True:
            value, inner = signed_body(example_of(found[-1]))
            if not isinstance(inner, Exists if value else ForAll):
                return found
            found.append(inner)

    def instance(self, variable: int, individuals: Sequence[Term]) -> Clause:
        """Instantiates a "for all": adds the clause that either it has an exception, or these individuals are none.

        The individuals fill in the first variables of its `block`. Returns the literals that say that they are none.
        """
        proposition = self.propositions[variable]
        key = id(proposition.formula), len(individuals)
        if key not in self._bodies:
            block = self.block(variable)[: len(individuals)]
            variables = [quantifier.variable for quantifier in block]
            self._bodies[key] = variables, requirements(example_of(block[-1])), block[-1].size
        variables, required, size = self._bodies[key]
        filling = {**proposition.filling, **dict(zip(variables, individuals, strict=True))}
        self.solver.budget.charge(_STEPS_FOR_A_LITERAL * size)
        failing = [self.literal(part, filling, not value) for value, part in required]
        self.add(variable, *failing)
        return tuple(failing)

    def example(self, variable: int, individual: Term) -> int:
        """The literal which says that the individual is a witness of this "there is"."""
        proposition = self.propositions[variable]
        formula = proposition.formula
        assert isinstance(formula, (ForAll, Exists))
        literal = self.literal(example_of(formula), {**proposition.filling, formula.variable: individual})
        self._define(literal)
        return literal

    def witness(self, variable: int | None) -> str:
        """Names a new individual, and adds that it is a witness of this "there is" if anything is. For None, it is just
        anyone.
        """
        name = f'"{len(self.witnesses)}'  # No name of a user's has a single quotation mark.
        self.witnesses[name] = None
        if variable is not None:
            example = self.example(variable, name)
            self.witnesses[name] = Witness(variable, example)
            self.add(-variable, example)
        return name

    def witnesses_in(self, literal: int) -> list[str]:
        """The names of the witnesses that the literal speaks of."""
        if not self.witnesses:
            return []
        proposition = self.propositions[abs(literal)]
        spoken_of = subterms([proposition.filling.get(name, name) for name in free_variables(proposition.formula)])
        return [term for term in spoken_of if isinstance(term, str) and term in self.witnesses]

    def formula(self, literal: int, names: Filling) -> Formula:
        """What the literal says, with witnesses called by these `names`."""
        proposition = self.propositions[abs(literal)]
        formula, filling = proposition.formula, proposition.filling
        called = {name: filled_in(filling.get(name, name), names) for name in free_variables(formula)}
        return negated_if(proposition.value != (literal > 0), substituted(formula, called))

    def _note_applications(self, terms: Sequence[Term]) -> None:
        for term in terms:
            if isinstance(term, Application):
                size = len(subterms([term]))
                self.solver.budget.charge(size)
                self.symbols += size
                if term not in self.applications:
                    self._note_applications(term.arguments)
                    self.applications[term] = None

    def _new(self, proposition: Proposition) -> int:
        self.solver.budget.charge(_STEPS_FOR_A_PROPOSITION)
        variable = self.solver.variable()
        self.propositions[variable] = proposition
        return variable

    def _shape(self, formula: ForAll | Exists) -> int:
        """A number that is the same for quantified formulas which say the same of their free variables."""
        if id(formula) not in self._shapes:
            node = normal_form(Exists(formula.variable, example_of(formula)), formula.free)
            self._shapes[id(formula)] = self._shape_numbers.setdefault(node, len(self._shape_numbers)), formula
        return self._shapes[id(formula)][0]

    def _define(self, literal: int) -> None:
        """Adds what follows if the literal is true. What follows if it is false can wait until that is needed."""
        if literal in self._defined:
            return
        self._defined.add(literal)
        proposition = self.propositions[abs(literal)]
        kind, parts = proposition.kind, proposition.parts
        if kind == SOME:
            self.quantified.append(literal)
        elif kind == SAME:
            left, right = parts[0], parts[1] if literal > 0 else -parts[1]
            self.add(-literal, -left, right)
            self.add(-literal, left, -right)
        elif kind == ALL and literal > 0:
            for part in parts:
                self.add(-literal, part)
        elif kind == ALL:
            self.add(-literal, *map(neg, parts))
