"""Gives the words of an argument their symbols, and turns the grammar's drafts into finished formulas.

`noun:dog` becomes `dog`, unless the argument has a formula with `Dog(x)`, whose symbol it then takes. A word that would
mean two things under one symbol is refused. rivals.py looks for the opposite fault: one word that has become two
symbols.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

from dataset_builder.english.reading.meanings import (
    A_PERSON,
    AS_ADJECTIVE,
    AS_NOUN,
    AS_NOUN_OF,
    AS_VERB,
    PERSON,
    SOMEONE,
    THING,
    lemma_of,
    part_of_speech_of,
)
from dataset_builder.english.reading.tokens import QUANTIFIER_WORDS
from dataset_builder.english.reading.vocabulary import Vocabulary
from dataset_builder.english.words.unread import FOR_ITS_KIND, PERSONS_TOO
from dataset_builder.english.words.word_classes import VERB, is_always_capitalised, is_proper_adjective, lemmas
from dataset_builder.english.words.word_forms import (
    WordForms,
    plain_form_of,
    singular_of,
    singulars_of,
    third_person_of,
    with_article,
)
from dataset_builder.lexicon.lexicon import fold
from dataset_builder.logic.formulas import (
    And,
    Atom,
    Connective,
    Equals,
    Exists,
    ForAll,
    Formula,
    Implies,
    Not,
    Truth,
    atoms,
    free_variables,
    requirements,
    subformulas,
    variable_names,
)

_FOR_THINGS = {word for word in QUANTIFIER_WORDS if word.endswith("thing")}
_PERSONAL = {"who", "whom", "he", "she", "they", "people", *(QUANTIFIER_WORDS.keys() - _FOR_THINGS)}
_IMPERSONAL = {"that", "which", "it", "thing", "things", *_FOR_THINGS}
FOR_ANYTHING = (THING, "being", "entity")


class Use(NamedTuple):
    """One way in which a word is used, such as `love` as a verb of two places."""

    part_of_speech: str
    lemma: str
    """The word's plain form. If that has several words, hyphens part them, however they were typed."""
    arity: int


class Mismatch(Exception):
    """A word would mean two things. The arguments are the problem, and the word to point to."""


class SymbolTable:
    """The symbols of one argument. Making it raises `Mismatch` if one of them would have two meanings.

    `drafts` are the English sentences as the grammar gives them, `words` are all their words, and `formulas` are the
    sentences that the user wrote in symbols.
    """

    def __init__(
        self, drafts: Sequence[Formula], formulas: Sequence[Formula], vocabulary: Vocabulary, words: set[str]
    ) -> None:
        self._vocabulary = vocabulary
        self.typed: dict[Use, str] = {}
        """Each use of a word, with the spaces or hyphens that it was typed with."""
        self._uses = {(atom.word, len(atom.arguments)): self._use(atom) for draft in drafts for atom in atoms(draft)}
        self.nouns = {use.lemma for use in self.typed if use.part_of_speech == AS_NOUN}
        self._in_formulas = _by_likeness(formulas)
        self.for_anything = self._nouns_for_anything()
        """The nouns that are true of every individual, and so get no symbol."""
        self._capitalised = {singular_of(word) for word in vocabulary.capitalised}
        self.symbols = {use: self.symbol(use) for use in self.typed}
        names = [name for draft in drafts for name in free_variables(draft)]
        spellings = {fold(name): name for name in reversed(names)}
        self.names = {name: self._in_formulas.get((_run_together(name), 0), spellings[fold(name)]) for name in names}
        """The symbol of each name: that of a formula, or else the name as it was first spelt."""
        self._refuse_two_meanings()
        self._refuse_names_of_kinds(list(spellings.values()))
        self._refuse_shifting_standards(drafts)
        self.forms = self._forms(personal=not words.isdisjoint(_PERSONAL) or words.isdisjoint(_IMPERSONAL))

    def finished(self, draft: Formula, letters: Mapping[str, str] | None = None) -> Formula:
        """The draft with its symbols, and with as few letters for its variables as will do.

        `letters` are those of the variables of the quantifiers around it.
        """
        letters = letters or {}
        if isinstance(draft, (Atom, Equals)):
            terms = map(str, draft.arguments)  # A draft has no functions.
            arguments: Any = tuple([letters.get(term) or self.names.get(term, term) for term in terms])
            return self._atom(draft, arguments) if isinstance(draft, Atom) else Equals(arguments)
        if isinstance(draft, (ForAll, Exists)):
            taken = {letters.get(name) for name in draft.free}
            letter = next(name for name in variable_names() if name not in taken)
            return type(draft)(letter, self.finished(draft.body, {**letters, draft.variable: letter}))
        if isinstance(draft, Connective):  # A noun for anything has become ⊤, which is left out where it says nothing.
            left, right = self.finished(draft.left, letters), self.finished(draft.right, letters)
            if type(left) is Truth and type(draft) in (And, Implies):
                return right
            if type(right) is Truth and type(draft) is And:
                return left
            return type(draft)(left, right)
        return Not(self.finished(draft.body, letters)) if isinstance(draft, Not) else draft

    def _use(self, atom: Atom) -> Use:
        """The use that an atom of a draft makes of its word. It is added to `typed`."""
        typed = lemma_of(atom)
        use = Use(part_of_speech_of(atom), typed.replace(" ", "-"), len(atom.arguments))
        self.typed.setdefault(use, typed)
        return use

    def _atom(self, atom: Atom, arguments: tuple[str, ...]) -> Formula:
        use = self._uses.get((atom.word, len(arguments))) or self._use(atom)
        if use.part_of_speech == AS_NOUN and use.lemma in self.for_anything:
            return Truth()
        whole = Atom(self.symbols.get(use) or self.symbol(use), arguments)
        if use.part_of_speech == AS_NOUN_OF and use.lemma in self.nouns:  # A friend of Ann is a friend.
            return And(Atom(self.symbol(Use(AS_NOUN, use.lemma, 1)), arguments[:1]), whole)
        return whole

    def _nouns_for_anything(self) -> set[str]:
        """The nouns that are true of every individual.

        `things` are anything. `people` are anyone, unless the argument says who is a person, or has other kinds and no
        such word as `everyone`. Either is an ordinary noun if a lexicon or a formula has it.
        """
        has_other_kinds = bool(self.nouns - {PERSON, SOMEONE, *FOR_ANYTHING})
        is_a_kind = A_PERSON in self.nouns or (has_other_kinds and SOMEONE not in self.nouns)
        return {SOMEONE} | {
            word
            for word in (*FOR_ANYTHING, *([] if is_a_kind else [PERSON]))
            if not self._vocabulary.is_listed(word) and (_likeness(word), 1) not in self._in_formulas
        }

    def symbol(self, use: Use) -> str:
        """The symbol for a use of a word: that of a formula if one is like it, and otherwise our own spelling."""
        spelling = self._spelling(use)
        in_a_formula = self._in_formulas.get((_likeness(spelling), use.arity), spelling)
        if use.part_of_speech == AS_ADJECTIVE and _run_together(in_a_formula) != _run_together(spelling):
            return spelling  # An adjective has no endings: `new` is not `News`.
        return in_a_formula

    def _spelling(self, use: Use) -> str:
        """Such as `love` for "loves Ann", `sings` for "sings", `friend-of` for "friend of Ann" and `dog` for "dogs"."""
        part_of_speech, lemma, arity = use
        if part_of_speech == AS_VERB:
            return self._vocabulary.listed_verbs.get(lemma, lemma) if arity == 2 else third_person_of(lemma)
        if arity == 2:
            return f"{lemma}-of" if part_of_speech == AS_NOUN_OF else lemma
        lemma = PERSON if lemma in (A_PERSON, SOMEONE) else lemma
        return self._vocabulary.listed_spelling(lemma) or self._with_its_capital(lemma)

    def _with_its_capital(self, lemma: str) -> str:
        """The word with a capital if it had one, is a letter, or is like `Greek`."""
        is_like_greek = is_proper_adjective(lemma) and is_always_capitalised(lemma)
        has_a_capital = lemma in self._capitalised or len(lemma) == 1 or is_like_greek
        return lemma[0].upper() + lemma[1:] if has_a_capital else lemma

    def _forms(self, personal: bool) -> WordForms:
        """How to say the symbols in English again."""
        singulars, predicates = {}, {}
        for use, symbol in self.symbols.items():
            typed = PERSON if use.lemma in (A_PERSON, SOMEONE) else self.typed[use]
            if use.part_of_speech == AS_VERB:
                verb, *rest = typed.split()
                predicates[symbol, use.arity] = " ".join([third_person_of(verb), *rest]), f"does not {typed}"
            elif use.arity == 2:
                state = f"{with_article(typed)} of" if use.part_of_speech == AS_NOUN_OF else typed
                predicates[symbol, 2] = f"is {state}", f"is not {state}"
            else:
                singulars[symbol] = self._with_its_capital(typed)
        singulars = {word: singular_of(word) for word in self._vocabulary.listed_nouns.values()} | singulars
        adjectives = {
            symbol
            for use, symbol in self.symbols.items()
            if use.part_of_speech == AS_ADJECTIVE and use.lemma not in self.nouns
        }
        return WordForms(adjectives, personal, singulars, predicates)

    def _refuse_two_meanings(self) -> None:
        """Refuses one symbol for two parts of speech, as for `patient` the adjective and `patient` the noun."""
        first_uses: dict[tuple[str, int], Use] = {}
        for use, symbol in self.symbols.items():
            first = first_uses.setdefault((symbol, use.arity), use)
            word, classes = use.lemma, {first.part_of_speech, use.part_of_speech}
            if classes == {AS_ADJECTIVE, AS_NOUN}:
                means_the_same = word in PERSONS_TOO or not lemmas(word) or is_proper_adjective(word)
                if not means_the_same:
                    problem = (
                        f"{word!r} is both an adjective and a noun here, which may differ in meaning. "
                        f"If they are one, write 'is {with_article(word)}' throughout. "
                        f"If not, write '{word}-one' for the noun."
                    )
                    raise Mismatch(problem, word)
            elif len(classes) > 1 and AS_VERB in classes and use.arity == 1:  # A formula's `Fly` may take in both.
                raise Mismatch(f"{symbol!r} would be both a verb and a noun or adjective. Rename one of them.", word)

    def _refuse_names_of_kinds(self, names: list[str]) -> None:
        """Refuses a name that is a kind elsewhere in the argument.

        "The whale is a mammal" is about no one whale, and in "a person … the person" there is no name.
        """
        adjectives = {use.lemma for use in self.typed if use.part_of_speech == AS_ADJECTIVE}
        kinds = self.nouns | adjectives
        for name in names:
            words = fold(name).split()
            if name.islower():  # It begins with `the`.
                clash = next((word for word in (*words[1:], "-".join(words[1:])) if word in kinds), None)
            elif fold(name) in self._vocabulary.capitalised and not _may_have_a_capital(singular_of(fold(name))):
                clash = None  # Its capital in mid-sentence sets `Baker` apart from the bakers.
            else:
                clash = next((word for word in singulars_of(fold(name)) if word in kinds - self.for_anything), None)
            if clash:
                advice = (
                    f"For the kind, write 'every {clash}' or 'some {clash}', and to refer back, a pronoun. "
                    f"For one individual, give another name, as in 'Tom is {with_article(clash)}'."
                )
                raise Mismatch(f"{name!r} is a name here, but {clash!r} is a kind elsewhere. {advice}", words[-1])

    def _refuse_shifting_standards(self, drafts: Sequence[Formula]) -> None:
        """Refuses `small elephant` beside `small animal`, where another sentence relates elephants to animals."""
        for adjective, nouns in self._nouns_by_relative_adjective(drafts).items():
            for draft in drafts:
                words = set(map(lemma_of, atoms(draft)))
                linked = sorted(nouns & words)
                if adjective not in words and len(linked) > 1:
                    first, second = (with_article(f"{adjective} {noun}") for noun in linked[:2])
                    problem = f"{first.capitalize()} and {second} may be judged by two standards."
                    advice = f"Write '{adjective}-{linked[0]}' as one word, or 'that is {adjective}'."
                    raise Mismatch(f"{problem} {advice}", adjective)

    def _nouns_by_relative_adjective(self, drafts: Sequence[Formula]) -> dict[str, set[str]]:
        """For each adjective such as `small`, the nouns that it stands before."""
        nouns: dict[str, set[str]] = defaultdict(set)
        for part in chain.from_iterable(map(subformulas, drafts)):
            if type(part) is not And:
                continue
            conjuncts = [conjunct for _, conjunct in requirements(part) if type(conjunct) is Atom]
            for first, second in pairwise(conjuncts):
                adjective, noun = lemma_of(first), lemma_of(second)
                is_such_a_phrase = part_of_speech_of(first) == AS_ADJECTIVE and part_of_speech_of(second) == AS_NOUN
                if is_such_a_phrase and adjective in FOR_ITS_KIND and noun not in self.for_anything:
                    nouns[adjective].add(noun)
        return nouns


def _may_have_a_capital(word: str) -> bool:
    """Whether the word could have a capital as a kind: `Greek`, the `B` of a syllogism, or an invented word."""
    return is_proper_adjective(word) or len(word) == 1 or not lemmas(word) or is_always_capitalised(word)


def words_of(symbol: str) -> list[str]:
    """The words that a symbol is made of, in lower case, and without `is` and `the`.

    >>> words_of("IsPoliceOfficer"), words_of("police_officers")
    (['police', 'officer'], ['police', 'officers'])
    """
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", symbol).lower())
    return [word for word in words if word not in ("is", "the")] or words


def _run_together(symbol: str) -> str:
    """A key that `New York`, `NewYork` and `new_york` share."""
    return "".join(words_of(symbol))


def _likeness(predicate: str) -> str:
    """A key that ignores endings too. `IsPoliceOfficer`, `police_officers` and `police-officer` share one."""
    return "".join(plain_form_of(word) if VERB in lemmas(word) else singular_of(word) for word in words_of(predicate))


def _by_likeness(formulas: Iterable[Formula]) -> dict[tuple[str, int], str]:
    """The symbols of the user's formulas, each under its key and its number of places. A name has no places."""
    found: dict[tuple[str, int], str] = {}
    for formula in formulas:
        for name in free_variables(formula):  # A name has no endings: `adam` is not `Adams`.
            found.setdefault((_run_together(name), 0), name)
        for atom in atoms(formula):
            if atom.arguments:
                found.setdefault((_likeness(atom.word), len(atom.arguments)), atom.word)
    return found
