"""Says formulas: in English, or in symbols for those who wrote symbols. Proofs and scenes take either voice."""

from collections.abc import Sequence
from typing import cast

from dataset_builder.english.words.word_forms import RELATIVE_PRONOUNS, WordForms
from dataset_builder.english.writing.phrases import Phrases, listed
from dataset_builder.logic.concepts import Concept, Named, Phrase, signed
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
    Or,
    Xor,
    denial,
    free_variables,
    joined,
    negated_if,
    parts,
    requirements,
    signed_body,
)
from dataset_builder.logic.notation import without_outer_brackets
from dataset_builder.logic.translation import as_claim, as_concept

_JOINERS: dict[type[Connective], str] = {
    And: "{} and {}",
    Or: "{} or {}",
    Implies: "if {} then {}",
    Iff: "{} if and only if {}",
    Xor: "{} or {} but not both",
}


class Symbols:
    """The voice of formulas."""

    def clause(self, formula: Formula) -> str:
        return without_outer_brackets(formula)

    def only(self, formula: Formula, variable: str, names: Sequence[str]) -> str:
        """The clause that says that the formula is true of these individuals alone."""
        return f"{without_outer_brackets(formula, [variable])} holds only where {variable} is {listed(names, 'or')}"

    def naming(self, formula: Formula, names: Sequence[str]) -> str:
        """A sentence that introduces individuals of which the formula is true."""
        return f"Let {listed(names)} be such that {self.clause(formula)}."


class English(Symbols):
    """The voice of English. Wherever the grammar has a sentence for a formula, it writes one that
    reads back the same.
    """

    def __init__(self, forms: WordForms) -> None:
        self.forms, self._phrases = forms, Phrases(forms)

    def clause(self, formula: Formula) -> str:
        """The formula as a clause, in the plainest of the forms that fit it."""
        value, body = signed_body(formula)
        if isinstance(body, Equals) and all(isinstance(side, str) for side in body.arguments):
            left, right = body.arguments
            return f"{left} is {right}" if value else f"{left} is not {right}"
        if isinstance(body, (ForAll, Exists)) and body.free:
            # "Ann helps every judge" is plainer than "every judge is someone whom Ann helps".
            name = body.free[0]
            concept = as_concept(formula, name)
            if concept and _is_an_act(concept):
                return self._phrases.claim(Named(concept, name))
        if not _is_about_several(body) and (claim := as_claim(formula, nominals=True)):
            return self._phrases.claim(claim, _subject(body))
        if isinstance(body, Connective) and value:
            sides = self._side(body.left, body, is_last=False), self._side(body.right, body, is_last=True)
            return _JOINERS[type(body)].format(*sides)
        if isinstance(body, Connective):
            return self.clause(_denial_inwards(body))
        if isinstance(body, (ForAll, Exists)):
            return self._with_variables(body, value)
        return without_outer_brackets(formula)

    def only(self, formula: Formula, variable: str, names: Sequence[str]) -> str:
        if not (concept := as_concept(formula, variable)):
            return f"only where {variable} is {listed(names, 'or')} is it true that {self.clause(formula)}"
        kind = self._phrases.noun_phrase("a", concept, is_subject=True)
        return f"only {listed(names)} {'is' if len(names) == 1 else 'are each'} {kind}"

    def naming(self, formula: Formula, names: Sequence[str]) -> str:
        """Such as "Let B be a judge such that A trusts B." What is about B alone goes into the noun phrase."""
        conjuncts = [negated_if(not value, part) for value, part in requirements(formula)]
        about_it_alone = [part for part in conjuncts if set(free_variables(part)) == set(names)]
        concept = as_concept(joined(And, about_it_alone), names[0]) if len(names) == 1 and about_it_alone else None
        if not concept:
            return super().naming(formula, names)
        kind = self._phrases.noun_phrase("a", concept, is_subject=True)
        others = [part for part in conjuncts if part not in about_it_alone]
        if not others:
            return f"Let {names[0]} be {kind}."
        pause = "," if kind.count(" ") > 1 else ""
        return f"Let {names[0]} be {kind}{pause} such that {self.clause(joined(And, others))}."

    def _side(self, part: Formula, whole: Connective, is_last: bool) -> str:
        """One side of a connective, in parentheses if it could be misread without them."""
        text = self.clause(part)
        has_a_relative_clause = not set(RELATIVE_PRONOUNS).isdisjoint(text.split())
        may_swallow = ", and " in text or (type(whole) in (And, Or) and has_a_relative_clause)
        return text if _reads_on(part, whole, is_last) and not may_swallow else f"({text})"

    def _with_variables(self, formula: ForAll | Exists, value: bool) -> str:
        """The formula as a mathematician would put it, "for every x and y, …", where no relative clause can say it."""
        variables, body = list[str](), cast(Formula, formula)
        while isinstance(body, (ForAll, Exists)) and type(body) is type(formula):
            variables, body = [*variables, body.variable], body.body
        quantifier = "every" if isinstance(formula, ForAll) == value else "some"
        return f"for {quantifier} {listed(variables)}, {self.clause(negated_if(not value, body))}"


def _is_an_act(concept: Concept) -> bool:
    """Whether it makes its individual the subject of a verb."""
    _, body = signed(concept)
    return isinstance(body, Phrase) and not body.inverse


def _is_about_several(formula: Formula) -> bool:
    """Whether it joins whole sentences, and not things that are said of one subject."""
    if type(formula) in (Implies, Iff, Xor):
        return True
    if not isinstance(formula, Connective):
        return False
    sides = [signed_body(part)[1] for part in parts(formula)]
    return any(map(_is_about_several, sides)) or len({free_variables(side)[:1] for side in sides}) > 1


def _reads_on(part: Formula, whole: Connective, is_last: bool) -> bool:
    """Whether the part has the same meaning without parentheses."""
    value, body = signed_body(part)
    if type(whole) is Xor:
        return isinstance(body, (Atom, Equals))
    if isinstance(body, Connective):
        is_a_list = value and type(body) in (And, Or)
        return is_a_list and (type(whole) in (Implies, type(body)))
    has_a_clear_end = is_last or type(whole) is Implies
    return isinstance(body, (Atom, Equals)) or has_a_clear_end or bool(as_claim(part, nominals=True))


def _denial_inwards(formula: Connective) -> Formula:
    """The formula's negation, with the "not" moved onto its sides."""
    connective, left, right = type(formula), formula.left, formula.right
    if connective is Iff:
        return Xor(left, right)
    if connective is Xor:
        return Iff(left, right)
    if connective is Implies:
        return And(left, denial(right))
    return (Or if connective is And else And)(denial(left), denial(right))


def restriction_of(formula: Formula) -> Formula | None:
    """The B of "every B is C" and of "some B is C"."""
    match formula:
        case ForAll(_, Implies(restriction, _)) | Exists(_, And(restriction, _)):
            return restriction
    return None


def _subject(formula: Formula) -> Concept | None:
    restriction = restriction_of(formula)
    return as_concept(restriction, formula.variable) if restriction and isinstance(formula, (ForAll, Exists)) else None
