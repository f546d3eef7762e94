"""Sentences and axioms as formulas, translated word by word. The deciders never look at these."""

from dataclasses import dataclass
from functools import lru_cache

from dataset_builder.logic.axioms import VERBS, Axiom, Term
from dataset_builder.logic.sentences import FOL, Sentence


@dataclass(frozen=True, slots=True)
class Atom:
    word: str
    variables: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Not:
    body: "Formula"


@dataclass(frozen=True, slots=True)
class And:
    left: "Formula"
    right: "Formula"


@dataclass(frozen=True, slots=True)
class Implies:
    left: "Formula"
    right: "Formula"


@dataclass(frozen=True, slots=True)
class ForAll:
    variable: str
    body: "Formula"


@dataclass(frozen=True, slots=True)
class Exists:
    variable: str
    body: "Formula"
    at_least: int = 1


@dataclass(frozen=True, slots=True)
class Outnumbers:
    """More individuals satisfy `left` than `right`. This is `most`, which first-order logic cannot say."""

    variable: str
    left: "Formula"
    right: "Formula"


Formula = Atom | Not | And | Implies | ForAll | Exists | Outnumbers


@lru_cache(maxsize=1 << 14)
def sentence_formula(sentence: Sentence) -> Formula:
    if sentence.grammar is not FOL:
        quantifier, first, second = sentence.terms
        return _quantified(quantifier, "x", _literal(first, "x"), _literal(second, "x"))
    first, subject, verb, second, object_ = sentence.terms
    predicate = _quantified(second, "y", _literal(object_, "y"), Atom(verb.word, ("x", "y")))
    # The `not` before the verb takes scope over the object's quantifier.
    return _quantified(first, "x", _literal(subject, "x"), negated_if(verb.negated, predicate))


@lru_cache(maxsize=1 << 14)
def axiom_formula(axiom: Axiom) -> Formula:
    variables = ("x", "y") if axiom.table == VERBS else ("x",)
    formula, *others = (_literal(term, *variables) for term in axiom.terms)
    for other in others:
        formula = Implies(formula, other) if axiom.universal else And(formula, other)
    for variable in reversed(variables):
        formula = ForAll(variable, formula) if axiom.universal else Exists(variable, formula)
    return formula


def negated_if(condition: bool, formula: Formula) -> Formula:
    return Not(formula) if condition else formula


def readable(formula: Formula) -> str:
    match formula:
        case Atom(word, variables):
            return f"{word}({','.join(variables)})"
        case Not(body):
            return f"¬{readable(body)}"
        case And(left, right):
            return f"({readable(left)} ∧ {readable(right)})"
        case Implies(left, right):
            return f"({readable(left)} → {readable(right)})"
        case ForAll(variable, body):
            return f"∀{variable}{_scope(body)}"
        case Exists(variable, body, at_least):
            return f"∃{variable}{_scope(body)}" if at_least == 1 else f"∃≥{at_least}{variable}{_scope(body)}"
        case Outnumbers(variable, left, right):
            return f"#{variable}{_scope(left)} > #{variable}{_scope(right)}"


def _scope(body: Formula) -> str:
    return f" {readable(body)}" if isinstance(body, Atom | Not) else readable(body)


def _literal(term: Term, *variables: str) -> Formula:
    return negated_if(term.negated, Atom(term.word, variables))


def _quantified(quantifier: Term, variable: str, restriction: Formula, scope: Formula) -> Formula:
    both = And(restriction, scope)
    meanings: dict[str, Formula] = {
        "all": ForAll(variable, Implies(restriction, scope)),
        "some": Exists(variable, both),
        "no": Not(Exists(variable, both)),
        "most": Outnumbers(variable, both, And(restriction, scope.body if isinstance(scope, Not) else Not(scope))),
        "two": Exists(variable, both, at_least=2),
        "three": Exists(variable, both, at_least=3),
    }
    return negated_if(quantifier.negated, meanings[quantifier.word])
