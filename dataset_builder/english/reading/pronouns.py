"""Finds what each pronoun stands for: an earlier phrase of its own sentence, where only one will do.

"If a farmer owns a donkey then he is rich" is about every farmer who owns one. So a "there is" that a pronoun reaches
is taken out of its condition, and becomes a "for all" around the whole.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from dataset_builder.english.reading.meanings import Mention, is_a_variable
from dataset_builder.english.reading.tokens import QUANTIFIER_WORDS
from dataset_builder.english.words.unread import PERSONS
from dataset_builder.logic.formulas import (
    And,
    Atom,
    Equals,
    Exists,
    ForAll,
    Formula,
    Implies,
    atoms,
    free_variables,
    subformulas,
    substituted,
    with_parts,
)

_PERSONAL_ENDINGS = ("er", "or", "ist", "ian", "man", "ant", "ent", "ess", "ee")


class Unbound(Exception):
    """A pronoun has no one phrase to stand for. It holds the pronoun's position."""


def with_pronouns_bound(formula: Formula, mentions: Mapping[str, Mention], has_earlier_names: bool) -> Formula:
    """The draft with each pronoun replaced by the variable or name that it stands for. Raises `Unbound` if in doubt.

    With `has_earlier_names`, a pronoun could mean someone of the sentence before, so it may stand for no name.
    """

    def position_of(name: str) -> int:
        return mentions[name].position

    free = set(free_variables(formula))
    pronouns = sorted(filter(is_a_variable, free), key=position_of)  # No quantifier binds a pronoun yet.
    quantified = {part.variable for part in subformulas(formula) if isinstance(part, (ForAll, Exists))}
    phrases = sorted((free | quantified) - set(pronouns), key=position_of)

    meant: dict[str, str] = {}
    for pronoun in pronouns:
        word = mentions[pronoun].word
        # "Ann loves her" is not about Ann twice. That would be "herself".
        neighbours = [str(term) for atom in atoms(formula) if pronoun in atom.arguments for term in atom.arguments]
        excluded = {meant.get(neighbour, neighbour) for neighbour in neighbours}
        earlier = [name for name in phrases if position_of(name) < position_of(pronoun) and name not in excluded]
        referent = _referent(word, earlier, mentions)
        has_another_pronoun = any(meant[other] == referent and mentions[other].word != word for other in meant)
        if referent is None or has_another_pronoun or (has_earlier_names and not is_a_variable(referent)):
            raise Unbound(position_of(pronoun))
        meant[pronoun] = referent

    widened = _widened(formula, set(filter(is_a_variable, meant.values())))
    bound = _with_atoms_renamed(widened, meant)
    for pronoun in pronouns:
        if is_a_variable(meant[pronoun]) and meant[pronoun] in free_variables(bound):
            raise Unbound(position_of(pronoun))  # It lies outside the scope of its quantifier.
    return bound


def _with_atoms_renamed(formula: Formula, names: Mapping[str, str]) -> Formula:
    """The formula with some variables renamed. Unlike `substituted`, it lets a quantifier capture the new names."""
    if isinstance(formula, (Atom, Equals)):
        return substituted(formula, names)
    return with_parts(formula, lambda part: _with_atoms_renamed(part, names))


def _referent(pronoun: str, earlier: list[str], mentions: Mapping[str, Mention]) -> str | None:
    """Which of the earlier phrases the pronoun stands for, or None if that is in doubt."""
    words = {name: mentions[name].word for name in earlier}
    fitting = [name for name in earlier if _can_stand_for(pronoun, name, words[name])]
    if len(fitting) < 2:
        return next(iter(fitting), None)
    first, *others = fitting
    if pronoun in ("it", "they"):  # "If something chases the cat then it is rough", as the templated datasets have it.
        is_a_subject = words[first] in QUANTIFIER_WORDS and first == earlier[0]
        return first if is_a_subject and not any(words[name] in QUANTIFIER_WORDS for name in others) else None
    is_a_person = [_is_a_person(name, words[name]) or words[name].endswith(_PERSONAL_ENDINGS) for name in fitting]
    return first if is_a_person[0] and not any(is_a_person[1:]) else None


def _can_stand_for(pronoun: str, name: str, word: str) -> bool:
    if pronoun == "it":
        return not _is_a_person(name, word)
    if pronoun == "they":
        return is_a_variable(name)
    return not word.endswith("thing") and PERSONS.get(word, "") in ("", pronoun)


def _is_a_person(name: str, word: str) -> bool:
    return word in PERSONS or (word in QUANTIFIER_WORDS and not word.endswith("thing")) or name[0].isupper()


def _widened(formula: Formula, reached: Collection[str]) -> Formula:
    """The formula with each "there is" of these variables moved out of its condition, as a "for
    all" around the whole.
    """
    formula = with_parts(formula, lambda part: _widened(part, reached))
    if type(formula) is not Implies:
        return formula
    condition, variables = _opened(formula.left, reached)
    whole: Formula = Implies(condition, formula.right)
    for variable in reversed(variables):
        whole = ForAll(variable, whole)
    return whole


def _opened(condition: Formula, reached: Collection[str]) -> tuple[Formula, list[str]]:
    """The condition without the "there is" of these variables, and the variables that it has thereby freed.

    It looks only under "and" and "there is". From anywhere else, a quantifier could not be moved out.
    """
    if type(condition) is And:
        left, freed_left = _opened(condition.left, reached)
        right, freed_right = _opened(condition.right, reached)
        return And(left, right), freed_left + freed_right
    if type(condition) is not Exists:
        return condition, []
    body, freed = _opened(condition.body, reached)
    if condition.variable in reached:
        return body, [condition.variable, *freed]
    return replace(condition, body=body), freed
