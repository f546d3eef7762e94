"""Other readings that a careful person might give an argument. If one has another verdict, the argument is refused.

Most come from one word that has become two symbols. `Ann is running` has the adjective `running`, and `Ann runs` the
verb. The rival reading has one more premise, a *link*: whoever is running runs, and conversely. With it, "Ann is
running, so Ann runs" is no longer neutral, so we refuse it. Where the link changes nothing, the verdict stands.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import combinations, permutations, product
from typing import NamedTuple

from dataset_builder.english.reading.meanings import (
    A_PERSON,
    AS_ADJECTIVE,
    AS_NOUN,
    AS_NOUN_OF,
    AS_STATE,
    AS_VERB,
    PERSON,
    SOMEONE,
)
from dataset_builder.english.reading.symbols import FOR_ANYTHING, SymbolTable, Use, words_of
from dataset_builder.english.words.word_classes import VERB, lemmas
from dataset_builder.english.words.word_forms import (
    PREPOSITIONS,
    plain_form_of,
    singular_of,
    singulars_of,
    with_article,
)
from dataset_builder.english.writing.voices import restriction_of
from dataset_builder.logic.formulas import (
    And,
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
    Xor,
    atoms,
    free_variables,
    parts,
    subformulas,
    substituted,
    subterms,
    with_parts,
)

_NEGATIVE_PREFIXES = ("non", "un", "in", "im", "il", "ir", "dis")
_IN_A_FORMULA = "formula"
"""In place of a part of speech."""


class Doubt(NamedTuple):
    """What to tell the user, and the word to point to."""

    problem: str
    word: str


class Rival(NamedTuple):
    """Another reading of the whole argument."""

    doubt: Doubt | None
    """What to tell the user if its verdict differs. None if only the links differ, each of which has its own."""
    changed: Mapping[str, Formula]
    """By their labels, the sentences that it reads otherwise."""
    links: Mapping[Formula, Doubt]
    """Its further premises, each with what to tell the user if it matters."""
    may_conflict: bool = False
    """Whether premises that conflict under it only show that it was not meant."""


class _Predicate(NamedTuple):
    symbol: str
    arity: int
    part_of_speech: str
    words: tuple[str, ...]

    def of(self, *arguments: str) -> Atom:
        return Atom(self.symbol, arguments)


def rivals_of(
    table: SymbolTable | None, drafts: Mapping[str, Formula], formulas: Mapping[str, Formula], conclusion: str
) -> list[Rival]:
    """The rival readings of an argument. `conclusion` is the label of its conclusion.

    `formulas` has every sentence by its label, and `drafts` has the English ones as the grammar gave them.
    """
    in_symbols = {label: formula for label, formula in formulas.items() if label not in drafts}
    rivals = list(_rivals_in_formulas(in_symbols, formulas))
    if not table:
        return rivals
    predicates = _predicates(table, list(in_symbols.values()))
    names = list(dict.fromkeys(name for formula in formulas.values() for name in free_variables(formula)))
    links = dict([*_links_of_predicates(predicates, table), *_links_of_names(names, predicates, table)])
    if links:
        rivals.append(Rival(None, {}, links))
    english = {label: formulas[label] for label in drafts}
    return [
        *rivals,
        *_rivals_for_people_and_things(table, drafts, formulas.get(conclusion), links),
        *_names_as_adjectives(english, formulas, conclusion),
        *_names_as_variables(english),
    ]


def _predicates(table: SymbolTable, in_symbols: Sequence[Formula]) -> list[_Predicate]:
    """The predicates of one or two places, both of the English sentences and of those `in_symbols`."""
    found = {
        (atom.word, len(atom.arguments)): (_IN_A_FORMULA, tuple(words_of(atom.word)))
        for formula in in_symbols
        for atom in atoms(formula)
    }
    for use, symbol in table.symbols.items():
        if use.part_of_speech != AS_NOUN or use.lemma not in (*table.for_anything, A_PERSON):
            found[symbol, use.arity] = use.part_of_speech, tuple(use.lemma.split("-"))
    return [
        _Predicate(symbol, arity, part_of_speech, words)
        for (symbol, arity), (part_of_speech, words) in found.items()
        if arity in (1, 2) and words
    ]


def _stems(predicate: _Predicate) -> set[tuple[str, str]]:
    """The words that it may come from, each with its class. The noun `fly` and the verb `fly` are two words."""
    words = predicate.words
    ends_in_a_preposition = predicate.arity == 2 and len(words) > 1 and words[-1] in PREPOSITIONS
    stem = "".join(words[:-1] if ends_in_a_preposition else words)
    verbs = {(AS_VERB, verb) for verb in (plain_form_of(stem), *lemmas(stem).get(VERB, ()))}
    if predicate.part_of_speech == AS_VERB:
        return {(AS_VERB, stem)}
    if predicate.part_of_speech == _IN_A_FORMULA:
        return verbs | {(AS_NOUN, stem), (AS_NOUN, singular_of(stem))}
    is_a_participle = predicate.part_of_speech in (AS_ADJECTIVE, AS_STATE) or stem.endswith("ing")
    if stem.endswith(("ing", "ed")) and not lemmas(stem):  # An invented verb has the regular endings.
        root = re.sub("(?:ing|ed)$", "", stem)
        verbs |= {(AS_VERB, form) for form in (root, f"{root}e", root[:-1])}
    return {(AS_NOUN, stem)} | (verbs if is_a_participle else set())


def _links_of_predicates(predicates: Sequence[_Predicate], table: SymbolTable) -> Iterator[tuple[Formula, Doubt]]:
    by_stem: dict[tuple[str, str], list[_Predicate]] = defaultdict(list)
    for predicate in predicates:
        for class_and_stem in sorted(_stems(predicate)):
            by_stem[class_and_stem].append(predicate)
    having = next((verb for verb in by_stem.get((AS_VERB, "have"), ()) if verb.arity == 2), None)
    for (word_class, stem), alike in by_stem.items():
        yield from _links_of_one_stem(stem, alike, having)
        for prefix in filter(stem.startswith, _NEGATIVE_PREFIXES):  # `unkind` may mean `not kind`.
            positives = by_stem.get((word_class, stem.removeprefix(prefix)), ())
            for positive, negative in product(positives, alike):
                if positive.arity == negative.arity:
                    variables = ("x", "y")[: positive.arity]
                    problem = f"{negative.symbol!r} is not linked to {positive.symbol!r}. Write 'not' in its place."
                    yield _for_all(Xor(negative.of(*variables), positive.of(*variables))), Doubt(problem, stem)
    yield from _links_of_compounds(by_stem, table)


def _links_of_one_stem(
    stem: str, predicates: Sequence[_Predicate], having: _Predicate | None
) -> Iterator[tuple[Formula, Doubt]]:
    for first, second in combinations(sorted(predicates, key=lambda predicate: predicate.arity), 2):
        if first.part_of_speech == second.part_of_speech == _IN_A_FORMULA:
            continue  # Whoever writes two symbols means two.
        if link := _link(first, second, having):
            advice = "Say it in one way throughout, with an object each time or never, or rename one of them."
            problem = f"{stem!r} is used in two ways, which are not linked: {first.symbol} and {second.symbol}."
            yield link, Doubt(f"{problem} {advice}", stem)


def _links_of_compounds(
    by_stem: Mapping[tuple[str, str], Sequence[_Predicate]], table: SymbolTable
) -> Iterator[tuple[Formula, Doubt]]:
    """A guard dog may be a dog, and a running dog a dog that runs. With a hyphen, a compound is meant as one word."""

    def said_of_x(word_class: str, stem: str) -> list[Atom]:
        return [predicate.of("x") for predicate in by_stem.get((word_class, stem), ()) if predicate.arity == 1]

    for use, typed in table.typed.items():
        modifier, _, head = typed.rpartition(" ")
        if use.part_of_speech != AS_NOUN or not modifier:
            continue
        problem = (
            f"{typed!r} is one word here, which says nothing about {head!r}. Write {use.lemma!r} throughout, "
            f"and if it is so, add 'Every {use.lemma} is {with_article(head)}'."
        )
        compound, doubt = Atom(table.symbols[use], ("x",)), Doubt(problem, modifier)
        verbs = [verb for verb in lemmas(modifier).get(VERB, ()) if verb != modifier]
        for noun in said_of_x(AS_NOUN, head):
            yield _for_all(Implies(compound, noun)), doubt
            for act in (act for verb in verbs for act in said_of_x(AS_VERB, verb)):
                yield _for_all(Iff(compound, And(noun, act))), doubt


def _link(first: _Predicate, other: _Predicate, having: _Predicate | None) -> Formula | None:
    """The premise that would tie two predicates of one stem together. The first has no more places than the other.

    `having` is the argument's verb `have`, if it has that: a friend of Ann is a friend whom Ann has.
    """
    if other.arity == 1:
        return _for_all(Iff(first.of("x"), other.of("x")))
    if first.arity == 2:
        prepositions = [PREPOSITIONS.intersection(predicate.words[1:]) for predicate in (first, other)]
        are_two_relations = all(prepositions) and prepositions[0] != prepositions[1]  # "Talks to" and "talks about".
        return None if are_two_relations else _for_all(Iff(first.of("x", "y"), other.of("x", "y")))
    if first.part_of_speech == AS_NOUN and having:
        return _for_all(Iff(other.of("x", "y"), And(first.of("x"), having.of("y", "x"))))
    if first.part_of_speech == AS_NOUN:
        is_linked = other.part_of_speech == AS_NOUN_OF  # A friend of Ann is read as a friend already.
        return None if is_linked else _for_all(Implies(other.of("x", "y"), first.of("x")))
    # To eat is to eat something, and to be loved is to be loved by someone.
    is_a_participle = other.part_of_speech == AS_VERB and first.part_of_speech != AS_VERB
    is_passive = is_a_participle and not first.words[0].endswith("ing")
    return _for_all(Iff(first.of("x"), Exists("y", other.of("y", "x") if is_passive else other.of("x", "y"))))


def _links_of_names(
    names: Sequence[str], predicates: Sequence[_Predicate], table: SymbolTable
) -> Iterator[tuple[Formula, Doubt]]:
    """`Smith` may be `Ann Smith`, and the name `Dog` may be the noun `dog`."""
    in_english = set(table.names.values())
    words = {name: set(words_of(name)) for name in names}
    for short, long in permutations(names, 2) if in_english else ():
        if words[short] <= words[long] and in_english.intersection((short, long)):
            problem = f"{long!r} may be {short!r} or another. Use one name, or say 'is' or 'is not' of the two."
            yield Equals((short, long)), Doubt(problem, long.split()[-1].lower())
    kinds = {stem: predicate for predicate in predicates if predicate.arity == 1 for _, stem in _stems(predicate)}
    for name in filter(in_english.__contains__, names):
        word = "".join(words_of(name))
        stems = (word, *singulars_of(word), *lemmas(word).get(VERB, ()))
        for kind in dict.fromkeys(kinds[stem] for stem in stems if stem in kinds):
            problem = f"{name!r} is a name here, but {kind.symbol!r} is said of individuals elsewhere."
            advice = "Write a common word without a capital or 'the', and give an individual another name."
            yield ForAll("x", Iff(kind.of("x"), Equals(("x", name)))), Doubt(f"{problem} {advice}", word)


def _rivals_for_people_and_things(
    table: SymbolTable, drafts: Mapping[str, Formula], conclusion: Formula | None, links: Mapping[Formula, Doubt]
) -> Iterator[Rival]:
    """`people` and `things` may be anyone at all, or one kind among others."""
    has_other_kinds = bool(table.nouns - {PERSON, SOMEONE, *FOR_ANYTHING})
    for word in (word for word in (PERSON, *FOR_ANYTHING) if word in table.nouns):
        kind = Atom(table.symbol(Use(AS_NOUN, word, 1)), ("x",))
        everyone = "everyone" if word == PERSON else "everything"
        advice = f"For anyone, write '{everyone} that is …'. For a kind, use another noun, such as 'human' or 'object'."
        doubt = Doubt(f"{word!r} may mean anyone at all, or one kind among others. {advice}", word)
        if word not in table.for_anything:  # We read it as a kind, so the rival says that everything is one.
            asks_who_is_one = conclusion is not None and any(atom.word == kind.word for atom in atoms(conclusion))
            if not (asks_who_is_one and (A_PERSON in table.nouns or word != PERSON)):
                yield Rival(doubt, {}, {ForAll("x", kind): doubt, **links}, may_conflict=True)
        elif has_other_kinds if word == PERSON else _is_a_kind_among_others(word, table, drafts.values()):
            # We read it as anyone at all, so the rival reads it as a kind.
            as_a_kind = copy(table)
            as_a_kind.for_anything = table.for_anything - {word, *([SOMEONE] if word == PERSON else [])}
            changed = {label: as_a_kind.finished(draft) for label, draft in drafts.items()}
            yield Rival(doubt, changed, {Exists("x", kind): doubt})


def _is_a_kind_among_others(noun: str, table: SymbolTable, drafts: Iterable[Formula]) -> bool:
    """Whether `thing` may be: it stands beside `person` as a kind, or is said of somebody, as in "Ann is a thing"."""
    if A_PERSON in table.nouns:
        return True
    for draft in drafts:
        restrictions = filter(None, map(restriction_of, subformulas(draft)))
        in_a_noun_phrase = {id(atom) for restriction in restrictions for atom in atoms(restriction)}
        if any(atom.word == f"{AS_NOUN}:{noun}" and id(atom) not in in_a_noun_phrase for atom in atoms(draft)):
            return True
    return False


def _names_as_adjectives(
    english: Mapping[str, Formula], formulas: Mapping[str, Formula], conclusion: str
) -> Iterator[Rival]:
    """A word with a capital after `is` may be an adjective, as in "Ann is Elvish"."""
    equated = [part for sentence in english.values() for part in subformulas(sentence) if isinstance(part, Equals)]
    others = {str(equation.arguments[0]) for equation in equated}
    others |= {name for sentence in formulas.values() for atom in atoms(sentence) for name in free_variables(atom)}
    for name in dict.fromkeys(str(equation.arguments[1]) for equation in equated):
        is_asserted = any(_asserts_to_be(name, sentence, label != conclusion) for label, sentence in english.items())
        if name not in others and not name.islower() and is_asserted:
            advice = f"For an adjective, write {name.lower()!r}. For a name, write it first once, as in '{name} is …'."
            doubt = Doubt(f"{name!r} may be a name or an adjective. {advice}", name.split()[0].lower())
            yield Rival(doubt, {label: _as_an_adjective(name, sentence) for label, sentence in english.items()}, {})


def _names_as_variables(english: Mapping[str, Formula]) -> Iterator[Rival]:
    """A letter in an `if` or an `or` may be a variable, as in "If X is a dog then X is an animal"."""
    advice = "For anyone, write it as in 'If something is a dog then it is an animal', or give a formula."
    changed, doubt = {}, Doubt("", "")
    for label, formula in english.items():
        stand_ins = [name for name in dict.fromkeys(free_variables(formula)) if _may_be_a_variable(name)]
        if stand_ins and type(formula) in (Implies, Iff, Or):
            variables = {name: f"{name} as a variable" for name in stand_ins}
            changed[label] = _for_all(substituted(formula, variables), list(variables.values()))
            first = stand_ins[0]
            doubt = Doubt(f"{first!r} may be one individual or anyone. {advice}", first.split()[-1].lower())
    if changed:
        yield Rival(doubt, changed, {})


def _may_be_a_variable(name: str) -> bool:
    return bool(re.fullmatch(r"\w\d?|(?:the|this) (?:person|thing|individual|one)", name))


def _asserts_to_be(name: str, formula: Formula, value: bool) -> bool:
    """Whether the formula, with this truth value, can make somebody the bearer of the name."""
    if isinstance(formula, Equals):
        return value and formula.arguments[1] == name
    if type(formula) in (Iff, Xor):
        return any(_asserts_to_be(name, part, either) for part in parts(formula) for either in (True, False))
    flips = [isinstance(formula, (Not, Implies)), False]  # Whether each part must have the opposite value.
    return any(_asserts_to_be(name, part, value != flip) for part, flip in zip(parts(formula), flips, strict=False))


def _as_an_adjective(name: str, formula: Formula) -> Formula:
    if isinstance(formula, Equals) and formula.arguments[1] == name:
        return Atom(name, formula.arguments[:1])
    return with_parts(formula, lambda part: _as_an_adjective(name, part))


def _rivals_in_formulas(written: Mapping[str, Formula], formulas: Mapping[str, Formula]) -> Iterator[Rival]:
    """A proposition such as `Fa` may be the predicate `F`, said of `a`."""
    propositions = {atom.word for sentence in written.values() for atom in atoms(sentence) if not atom.arguments}
    predicates = {atom.word for sentence in formulas.values() for atom in atoms(sentence) if atom.arguments}
    names = {name for sentence in formulas.values() for name in free_variables(sentence)}
    spelt_out = {
        word: Atom(word[0], tuple(word[1:]))
        for word in sorted(propositions)
        if re.fullmatch("[A-Z][a-t]{1,3}", word) and (word[0] in predicates or names.issuperset(word[1:]))
    }
    advice = "Put arguments in brackets, as in F(a) and R(a, b), or give the proposition a longer name."
    links: dict[Formula, Doubt] = {
        Iff(Atom(word, ()), atom): Doubt(f"{word!r} is one proposition here, with no name in it. {advice}", word)
        for word, atom in spelt_out.items()
    }
    if links:
        yield Rival(None, {}, links)


def predicate_inside_an_atom(formulas: Sequence[Formula]) -> Doubt | None:
    """The doubt about `If(Dog(a), Pet(a))`, where `Dog` is a predicate elsewhere: `If` was meant as an operator."""
    predicates = {(atom.word, len(atom.arguments)) for formula in formulas for atom in atoms(formula)}
    for atom in (atom for formula in formulas for atom in atoms(formula)):
        for term in subterms(atom.arguments):
            if isinstance(term, Application) and (term.function, len(term.arguments)) in predicates:
                problem = f"Inside {atom.word}(…), {term.function!r} is a function, and elsewhere it is a predicate."
                return Doubt(f"{problem} Join formulas with ¬ ∧ ∨ → ↔ ∀ ∃, or rename the function.", term.function)
    return None


def _for_all(formula: Formula, variables: Sequence[str] = ("x", "y")) -> Formula:
    """The formula with a "for all" for each of these variables that it has free."""
    for variable in reversed(variables):
        formula = ForAll(variable, formula) if variable in free_variables(formula) else formula
    return formula
