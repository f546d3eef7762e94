"""Formulas as TPTP, LADR (Prover9 and Mace4) and SMT-LIB text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations, compress
from typing import assert_never

from dataset_builder.errors import InputError, look_up
from dataset_builder.languages.language import Problem
from dataset_builder.logic.formulas import (
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Implies,
    Not,
    Or,
    Outnumbers,
    Quantified,
    Truth,
    parts,
    subformulas,
)
from dataset_builder.logic.relations import Case
from dataset_builder.logic.worlds import World

_MAX_VENN_WORDS = 10


class InexpressibleError(InputError):
    """The target language cannot state the problem."""


@dataclass(frozen=True, eq=False)
class Notation:
    """How one language writes each connective."""

    atom: Callable[[str, Sequence[str]], str]
    negation: str
    conjunction: str
    disjunction: str
    implication: str
    universal: str
    existential: str
    different: str
    truth: str
    variable: Callable[[str], str] = str.lower


def _applied(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({','.join(arguments)})"


TPTP = Notation(
    _applied,
    "~ ({})",
    "({} & {})",
    "({} | {})",
    "({} => {})",
    "(! [{}] : {})",
    "(? [{}] : {})",
    "({} != {})",
    "$true",
    str.upper,
)
LADR = Notation(
    _applied, "-({})", "({} & {})", "({} | {})", "({} -> {})", "(all {} {})", "(exists {} {})", "({} != {})", "$T"
)
SMT = Notation(
    lambda name, arguments: f"({name} {' '.join(arguments)})",
    "(not {})",
    "(and {} {})",
    "(or {} {})",
    "(=> {} {})",
    "(forall (({} Thing)) {})",
    "(exists (({} Thing)) {})",
    "(distinct {} {})",
    "true",
)


def symbol(atom: Atom) -> str:
    """A plain ASCII name, different for different words. The prefix keeps it clear of keywords and variables."""
    spelt = "".join(c if c.isascii() and c.isalnum() else f"_{ord(c):x}_" for c in atom.word)
    return f"{'is' if len(atom.variables) == 1 else 'does'}_{spelt}"


@lru_cache(maxsize=1 << 15)
def render(sentence: Formula, notation: Notation) -> str:
    return _render(sentence, notation, {}, 0)


def _render(formula: Formula, notation: Notation, names: dict[str, str], bound: int) -> str:
    """Variables are named by how many are bound around them, so no name can capture another."""
    match formula:
        case Atom(_, variables):
            return notation.atom(symbol(formula), [names[variable] for variable in variables])
        case Truth():
            return notation.truth
        case Not() | And() | Or() | Implies():
            templates = {
                Not: notation.negation,
                And: notation.conjunction,
                Or: notation.disjunction,
                Implies: notation.implication,
            }
            return templates[type(formula)].format(*(_render(part, notation, names, bound) for part in parts(formula)))
        case ForAll(variable, body):
            name = _variable_name(bound, notation)
            return notation.universal.format(name, _render(body, notation, names | {variable: name}, bound + 1))
        case Exists(variable, body, at_least):
            witnesses = [_variable_name(bound + number, notation) for number in range(at_least)]
            claims = [_render(body, notation, names | {variable: name}, bound + at_least) for name in witnesses]
            claims += [notation.different.format(*pair) for pair in combinations(witnesses, 2)]
            text = reduce(notation.conjunction.format, claims)
            for name in reversed(witnesses):
                text = notation.existential.format(name, text)
            return text
        case Outnumbers():
            raise InexpressibleError("First-order logic cannot say 'most'. Use SMT-LIB or z3, which can count.")
    assert_never(formula)


def _variable_name(number: int, notation: Notation) -> str:
    return notation.variable("xyz"[number] if number < 3 else f"x{number}")


def tptp(formulas: Sequence[Formula]) -> str:
    return "".join(f"fof(f{number}, axiom, {render(formula, TPTP)}).\n" for number, formula in enumerate(formulas, 1))


def ladr(formulas: Sequence[Formula]) -> str:
    lines = "".join(f"  {render(formula, LADR)}.\n" for formula in formulas)
    # By default Prover9 takes each negative clause for a goal of its own, and reports failure unless it proves all.
    return f"if(Prover9).\n  clear(auto_denials).\nend_if.\nformulas(assumptions).\n{lines}end_of_list.\n"


def smt2(formulas: Sequence[Formula]) -> str:
    logic, statements = smt2_statements(formulas)
    return f"(set-logic {logic})\n{statements}(check-sat)\n"


def smt2_statements(formulas: Sequence[Formula]) -> tuple[str, str]:
    """The logic and the problem. One that only counts a few words' Venn regions becomes arithmetic over their sizes."""
    atoms = {symbol(atom): atom for formula in formulas for atom in _atoms(formula)}
    unary = all(len(atom.variables) == 1 for atom in atoms.values())
    if unary and len(atoms) <= _MAX_VENN_WORDS and not any(map(_nests_quantifiers, formulas)):
        return "QF_LIA", _arithmetic(formulas, list(atoms.values()))
    lines = ["(declare-sort Thing 0)"]
    lines += [
        f"(declare-fun {name} ({' '.join('Thing' for _ in atom.variables)}) Bool)" for name, atom in atoms.items()
    ]
    lines += [f"(assert {render(formula, SMT)})" for formula in formulas]
    return "UF", "\n".join(lines) + "\n"


SYNTAXES = {"tptp": ("%", tptp), "ladr": ("%", ladr), "smt2": (";", smt2)}


def export(problem: Problem, case: Case, syntax: str) -> str:
    """A whole input file. It is satisfiable if the case has a model, and refutable if not."""
    comment, write = look_up(SYNTAXES, syntax, "format")
    heading = (
        f"{comment} premise: {problem.premise}\n{comment} hypothesis: {problem.hypothesis}\n{comment} case: {case}\n"
    )
    return heading.encode("ascii", "backslashreplace").decode() + write(problem.formulas(case))


@lru_cache(maxsize=1 << 15)
def _atoms(formula: Formula) -> list[Atom]:
    return [part for part in subformulas(formula) if isinstance(part, Atom)]


def _nests_quantifiers(formula: Formula) -> bool:
    scopes = (scope for outer in subformulas(formula) if isinstance(outer, Quantified) for scope in parts(outer))
    return any(isinstance(inner, Quantified) for scope in scopes for inner in subformulas(scope))


def _arithmetic(formulas: Sequence[Formula], atoms: Sequence[Atom]) -> str:
    # One individual stands for each region, so the model checker can tell which regions a quantifier counts.
    digits = [[bits >> index & 1 for index in range(len(atoms))] for bits in range(1 << len(atoms))]
    regions = ["n" + "".join(map(str, inside)) for inside in digits]
    diagram = World([frozenset(atom.word for atom in compress(atoms, inside)) for inside in digits], {})

    def count(variable: str, body: Formula) -> str:
        return f"(+ 0 0 {' '.join(regions[region] for region in diagram.satisfying(body, variable))})"

    def translate(formula: Formula) -> str:
        match formula:
            case Not(body):
                return f"(not {translate(body)})"
            case And() | Or() | Implies():
                template = {And: SMT.conjunction, Or: SMT.disjunction, Implies: SMT.implication}[type(formula)]
                return template.format(*map(translate, parts(formula)))
            case ForAll(variable, body):
                return f"(= {count(variable, Not(body))} 0)"
            case Exists(variable, body, at_least):
                return f"(>= {count(variable, body)} {at_least})"
            case Outnumbers(variable, left, right):
                return f"(> {count(variable, left)} {count(variable, right)})"
        raise TypeError(f"{formula} is not a sentence.")

    lines = [f"; Each constant counts a region. Its digits tell, in order: {', '.join(map(symbol, atoms))}"]
    lines += [f"(declare-const {name} Int) (assert (>= {name} 0))" for name in regions]
    lines += [f"(assert (>= (+ {' '.join(regions)}) 1))", *(f"(assert {translate(formula)})" for formula in formulas)]
    return "\n".join(lines) + "\n"
