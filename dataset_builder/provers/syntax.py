"""Formulas as TPTP, LADR (Prover9 and Mace4) and SMT-LIB text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations

from dataset_builder.errors import InputError, look_up
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Formula, Implies, Not, Outnumbers
from dataset_builder.logic.problem import Problem
from dataset_builder.logic.relations import Case
from dataset_builder.logic.worlds import World


class InexpressibleError(InputError):
    """The target language cannot state the problem."""


@dataclass(frozen=True, eq=False)
class Notation:
    """How one language writes each connective."""

    atom: Callable[[str, Sequence[str]], str]
    negation: str
    conjunction: str
    implication: str
    universal: str
    existential: str
    different: str
    variable: Callable[[str], str] = str.lower


def _applied(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({','.join(arguments)})"


TPTP = Notation(
    _applied, "~ ({})", "({} & {})", "({} => {})", "(! [{}] : {})", "(? [{}] : {})", "({} != {})", str.upper
)
LADR = Notation(_applied, "-({})", "({} & {})", "({} -> {})", "(all {} {})", "(exists {} {})", "({} != {})")
SMT = Notation(
    lambda name, arguments: f"({name} {' '.join(arguments)})",
    "(not {})",
    "(and {} {})",
    "(=> {} {})",
    "(forall (({} Thing)) {})",
    "(exists (({} Thing)) {})",
    "(distinct {} {})",
)


def symbol(atom: Atom) -> str:
    """A plain ASCII name, different for different words. The prefix keeps it clear of keywords and variables."""
    spelt = "".join(c if c.isascii() and c.isalnum() else f"_{ord(c):x}_" for c in atom.word)
    return f"{'is' if len(atom.variables) == 1 else 'does'}_{spelt}"


@lru_cache(maxsize=1 << 15)
def render(formula: Formula, notation: Notation, suffix: str = "") -> str:
    """`suffix` tells apart the several variables that "at least two" needs."""
    match formula:
        case Atom(_, variables):
            return notation.atom(symbol(formula), [notation.variable(name + suffix) for name in variables])
        case Not(body):
            return notation.negation.format(render(body, notation, suffix))
        case And(left, right) | Implies(left, right):
            template = notation.conjunction if isinstance(formula, And) else notation.implication
            return template.format(render(left, notation, suffix), render(right, notation, suffix))
        case ForAll(variable, body):
            return notation.universal.format(notation.variable(variable), render(body, notation))
        case Exists(variable, body, at_least):
            suffixes = [str(number + 1) for number in range(at_least)] if at_least > 1 else [""]
            names = [notation.variable(variable + suffix) for suffix in suffixes]
            parts = [render(body, notation, suffix) for suffix in suffixes]
            parts += [notation.different.format(*pair) for pair in combinations(names, 2)]
            text = reduce(notation.conjunction.format, parts)
            for name in reversed(names):
                text = notation.existential.format(name, text)
            return text
        case Outnumbers():
            raise InexpressibleError("First-order logic cannot say 'most'. Use SMT-LIB or z3, which can count.")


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
    """The logic and the problem. One without verbs becomes arithmetic over the sizes of Venn regions."""
    atoms = {symbol(atom): atom for formula in formulas for atom in _atoms(formula)}
    if all(len(atom.variables) == 1 for atom in atoms.values()):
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


def _atoms(formula: Formula) -> Iterator[Atom]:
    match formula:
        case Atom():
            yield formula
        case Not(body) | ForAll(_, body) | Exists(_, body):
            yield from _atoms(body)
        case And(left, right) | Implies(left, right) | Outnumbers(_, left, right):
            yield from _atoms(left)
            yield from _atoms(right)


def _arithmetic(formulas: Sequence[Formula], atoms: Sequence[Atom]) -> str:
    regions = {}
    for bits in range(1 << len(atoms)):
        inside = [bits >> index & 1 for index in range(len(atoms))]
        words = frozenset(atom.word for atom, holds in zip(atoms, inside, strict=True) if holds)
        regions["n" + "".join(map(str, inside))] = World([words], {})

    def count(body: Formula) -> str:
        return f"(+ 0 0 {' '.join(name for name, inhabitant in regions.items() if inhabitant.holds(body))})"

    def translate(formula: Formula) -> str:
        match formula:
            case Not(body):
                return f"(not {translate(body)})"
            case ForAll(_, body):
                return f"(= {count(Not(body))} 0)"
            case Exists(_, body, at_least):
                return f"(>= {count(body)} {at_least})"
            case Outnumbers(_, left, right):
                return f"(> {count(left)} {count(right)})"
        raise TypeError(f"{formula} is not a sentence.")

    lines = [f"; Each constant counts a region. Its digits tell, in order: {', '.join(map(symbol, atoms))}"]
    lines += [f"(declare-const {name} Int) (assert (>= {name} 0))" for name in regions]
    lines += [f"(assert (>= (+ {' '.join(regions)}) 1))", *(f"(assert {translate(formula)})" for formula in formulas)]
    return "\n".join(lines) + "\n"
