"""Formulas as TPTP, LADR (Prover9 and Mace4) and SMT-LIB text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations, compress
from typing import assert_never

from dataset_builder.logic.formulas import (
    And,
    Atom,
    Connective,
    Equals,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Outnumbers,
    Quantified,
    Term,
    Truth,
    Xor,
    atoms,
    free_variables,
    parts,
    subformulas,
    terms_of,
)
from dataset_builder.logic.model_checker import ModelChecker
from dataset_builder.logic.worlds import World, members
from dataset_builder.support.errors import InputError, look_up

_MAX_VENN_WORDS = 10


class InexpressibleError(InputError):
    """The target language cannot state the problem."""


@dataclass(frozen=True, eq=False)
class Syntax:
    """How one language writes each connective."""

    atom: Callable[[str, Sequence[str]], str]
    negation: str
    conjunction: str
    disjunction: str
    implication: str
    universal: str
    existential: str
    equivalence: str
    equal: str
    truth: str
    variable: Callable[[str], str] = str.lower


def _applied(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({','.join(arguments)})" if arguments else name


TPTP = Syntax(
    atom=_applied,
    negation="~ ({})",
    conjunction="({} & {})",
    disjunction="({} | {})",
    implication="({} => {})",
    universal="(! [{}] : {})",
    existential="(? [{}] : {})",
    equivalence="({} <=> {})",
    equal="({} = {})",
    truth="$true",
    variable=str.upper,
)
LADR = Syntax(
    atom=_applied,
    negation="-({})",
    conjunction="({} & {})",
    disjunction="({} | {})",
    implication="({} -> {})",
    universal="(all {} {})",
    existential="(exists {} {})",
    equivalence="({} <-> {})",
    equal="({} = {})",
    truth="$T",
)
SMT = Syntax(
    atom=lambda name, arguments: f"({name} {' '.join(arguments)})" if arguments else name,
    negation="(not {})",
    conjunction="(and {} {})",
    disjunction="(or {} {})",
    implication="(=> {} {})",
    universal="(forall (({} Thing)) {})",
    existential="(exists (({} Thing)) {})",
    equivalence="(= {} {})",
    equal="(= {} {})",
    truth="true",
)


def symbol(owner: Atom | Term) -> str:
    """The prover's name for a predicate, a function or a proper name, such as `is_dog`, `f1_father` or `c_ann`.

    It is plain ASCII, and different for different words. The prefix keeps it clear of keywords and variables.
    """
    if isinstance(owner, Atom):
        places = len(owner.arguments)
        word, prefix = owner.word, {1: "is", 2: "does"}.get(places, f"p{places}")
    elif isinstance(owner, str):
        word, prefix = owner, "c"
    else:
        word, prefix = owner.function, f"f{len(owner.arguments)}"
    escaped = (letter if letter.isascii() and letter.isalnum() else f"_{ord(letter):x}_" for letter in word)
    return f"{prefix}_{''.join(escaped)}"


@lru_cache(maxsize=1 << 15)
def render(sentence: Formula, syntax: Syntax) -> str:
    return _render(sentence, syntax, {}, 0)


def _render(formula: Formula, syntax: Syntax, names: dict[str, str], bound: int) -> str:
    """The formula as text. A variable is named by how many are `bound` around it, so no name can capture another."""
    match formula:
        case Atom():
            return _applied_to(formula, syntax, names)
        case Equals(sides):
            return syntax.equal.format(*(_applied_to(side, syntax, names) for side in sides))
        case Truth():
            return syntax.truth
        case Not() | Connective():
            templates = {
                Not: syntax.negation,
                And: syntax.conjunction,
                Or: syntax.disjunction,
                Implies: syntax.implication,
                Iff: syntax.equivalence,
                Xor: syntax.negation.format(syntax.equivalence),
            }
            return templates[type(formula)].format(*(_render(part, syntax, names, bound) for part in parts(formula)))
        case ForAll(variable, body):
            name = _variable_name(bound, syntax)
            return syntax.universal.format(name, _render(body, syntax, names | {variable: name}, bound + 1))
        case Exists(variable, body, at_least):
            witnesses = [_variable_name(bound + number, syntax) for number in range(at_least)]
            claims = [_render(body, syntax, names | {variable: name}, bound + at_least) for name in witnesses]
            claims += [syntax.negation.format(syntax.equal.format(*pair)) for pair in combinations(witnesses, 2)]
            text = reduce(syntax.conjunction.format, claims)
            for name in reversed(witnesses):
                text = syntax.existential.format(name, text)
            return text
        case Outnumbers():
            raise InexpressibleError("First-order logic cannot say 'most'. Use SMT-LIB or z3, which can count.")
    assert_never(formula)


def _applied_to(owner: Atom | Term, syntax: Syntax, names: dict[str, str]) -> str:
    if isinstance(owner, str):
        return names.get(owner) or symbol(owner)
    return syntax.atom(symbol(owner), [_applied_to(argument, syntax, names) for argument in owner.arguments])


def _variable_name(number: int, syntax: Syntax) -> str:
    return syntax.variable("xyz"[number] if number < 3 else f"x{number}")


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
    """The name of the SMT logic, and the problem's declarations and assertions.

    A problem that only counts the Venn regions of a few nouns becomes arithmetic over their sizes, which can say
    `most`.
    """
    owners = {name: owner for formula in formulas for name, owner in _symbols(formula).items()}
    nouns = [owner for owner in owners.values() if isinstance(owner, Atom) and len(owner.arguments) == 1]
    if 0 < len(nouns) == len(owners) <= _MAX_VENN_WORDS and all(map(_only_counts, formulas)):
        return "QF_LIA", _arithmetic(formulas, nouns)
    lines = ["(declare-sort Thing 0)"]
    for name, owner in owners.items():
        arguments = " ".join("Thing" for _ in getattr(owner, "arguments", ()))
        lines.append(f"(declare-fun {name} ({arguments}) {'Bool' if isinstance(owner, Atom) else 'Thing'})")
    lines += [f"(assert {render(formula, SMT)})" for formula in formulas]
    return "UF", "\n".join(lines) + "\n"


EXPORTS = {"tptp": ("%", tptp), "ladr": ("%", ladr), "smt2": (";", smt2)}


def export(formulas: Sequence[Formula], heading: Sequence[str], syntax: str) -> str:
    """A whole input file, with the heading as its comments. It is refutable exactly if the formulas have no model."""
    comment, write = look_up(EXPORTS, syntax, "format")
    comments = "".join(f"{comment} {' '.join(line.split())}\n" for line in heading)
    return comments.encode("ascii", "backslashreplace").decode() + write(formulas)


@lru_cache(maxsize=1 << 15)
def _symbols(formula: Formula) -> dict[str, Atom | Term]:
    """Each predicate, function and proper name, by its name in the prover's language."""
    owners: list[Atom | Term] = [*atoms(formula), *(term for term in terms_of(formula) if not isinstance(term, str))]
    return {symbol(owner): owner for owner in (*owners, *free_variables(formula))}


def _only_counts(formula: Formula) -> bool:
    """Whether it has no quantifier inside another, and none but the plainest connectives."""
    scopes = (scope for outer in subformulas(formula) if isinstance(outer, Quantified) for scope in parts(outer))
    nests = any(isinstance(inner, Quantified) for scope in scopes for inner in subformulas(scope))
    return not nests and not any(isinstance(part, (Equals, Iff, Xor, Truth)) for part in subformulas(formula))


def _arithmetic(formulas: Sequence[Formula], nouns: Sequence[Atom]) -> str:
    # One individual stands for each region, so the model checker can tell which regions a quantifier counts.
    digits = [[bits >> index & 1 for index in range(len(nouns))] for bits in range(1 << len(nouns))]
    regions = ["n" + "".join(map(str, inside)) for inside in digits]
    nouns_of_regions = [[atom.word for atom in compress(nouns, inside)] for inside in digits]
    diagram = ModelChecker(World.of(nouns_of_regions, {}))

    def count(variable: str, body: Formula) -> str:
        return f"(+ 0 0 {' '.join(regions[region] for region in members(diagram.who(body, variable, {})))})"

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

    lines = [f"; Each constant counts a region. Its digits tell, in order: {', '.join(map(symbol, nouns))}"]
    lines += [f"(declare-const {name} Int) (assert (>= {name} 0))" for name in regions]
    lines += [f"(assert (>= (+ {' '.join(regions)}) 1))", *(f"(assert {translate(formula)})" for formula in formulas)]
    return "\n".join(lines) + "\n"
