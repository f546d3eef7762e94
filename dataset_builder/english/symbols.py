"""Gives the words of an argument their symbols, and refuses uses of one word that a reader would link and we do not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise, product
from typing import Any, NamedTuple

from dataset_builder.english.meanings import AS_ADJECTIVE, AS_NOUN, AS_NOUN_OF, AS_STATE, AS_VERB
from dataset_builder.english.nouns import PERSON, THING
from dataset_builder.english.tokens import QUANTIFIER_WORDS
from dataset_builder.english.unread import FOR_ITS_KIND, PERSONS_TOO
from dataset_builder.english.vocabulary import Vocabulary
from dataset_builder.english.word_classes import VERB, is_always_capitalised, is_proper_adjective, lemmas
from dataset_builder.english.word_forms import (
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

_PERSONAL = {
    "who",
    "whom",
    "he",
    "she",
    "they",
    "people",
    *(word for word in QUANTIFIER_WORDS if not word.endswith("thing")),
}
_IMPERSONAL = {"that", "which", "it", "thing", "things", *(word for word in QUANTIFIER_WORDS if word.endswith("thing"))}
_FOR_ANYTHING = (THING, "being", "entity")


class Use(NamedTuple):
    part_of_speech: str
    lemma: str
    """Its words are parted by hyphens, however they were typed."""
    arity: int


class Mismatch(Exception):
    """A problem, and the word to point to."""


class SymbolTable:
    """`drafts` are the formulas of the English sentences as the grammar gives them, and `formulas` the user's own."""

    def __init__(
        self, drafts: Sequence[Formula], formulas: Sequence[Formula], vocabulary: Vocabulary, words: set[str]
    ) -> None:
        self._vocabulary, self.notes = vocabulary, list[str]()
        self._typed: dict[Use, str] = {}
        self._uses = {(one.word, len(one.arguments)): self._use(one) for draft in drafts for one in atoms(draft)}
        self._nouns = {use.lemma for use in self._typed if use.part_of_speech == AS_NOUN}
        self._for_anything = {word for word in _FOR_ANYTHING if not vocabulary.is_listed(word)} | self._person(words)
        self._capitalised = {singular_of(word) for word in vocabulary.capitalised}
        self._theirs = _by_likeness(formulas)
        self._symbols = {use: self._symbol(use) for use in self._typed}
        names = [name for draft in drafts for name in free_variables(draft)]
        spellings = {fold(name): name for name in reversed(names)}
        self._names = {name: self._theirs.get((_likeness(name), 0), spellings[fold(name)]) for name in names}
        self._refuse_lost_links(list(spellings.values()))
        self._refuse_shifting_standards(drafts)
        self.forms = self._forms(personal=not words.isdisjoint(_PERSONAL) or words.isdisjoint(_IMPERSONAL))

    def finished(self, draft: Formula, variables: Mapping[str, str] | None = None) -> Formula:
        """With its symbols, and with as few letters for its variables as will do."""
        variables = variables or {}
        if isinstance(draft, (Atom, Equals)):
            arguments: Any = tuple(
                [variables.get(str(one)) or self._names.get(str(one), one) for one in draft.arguments]
            )
            return self._atom(draft, arguments) if isinstance(draft, Atom) else Equals(arguments)
        if isinstance(draft, (ForAll, Exists)):
            taken = {variables.get(name) for name in draft.free}
            letter = next(one for one in variable_names() if one not in taken)
            return type(draft)(letter, self.finished(draft.body, {**variables, draft.variable: letter}))
        if isinstance(draft, Connective):
            left, right = self.finished(draft.left, variables), self.finished(draft.right, variables)
            if type(left) is Truth and type(draft) in (And, Implies):
                return right
            return left if type(right) is Truth and type(draft) is And else type(draft)(left, right)
        return Not(self.finished(draft.body, variables)) if isinstance(draft, Not) else draft

    def _use(self, atom: Atom) -> Use:
        part_of_speech, _, typed = atom.word.partition(":")
        use = Use(part_of_speech, typed.replace(" ", "-"), len(atom.arguments))
        self._typed.setdefault(use, typed)
        return use

    def _atom(self, atom: Atom, arguments: tuple[str, ...]) -> Formula:
        use = self._uses.get((atom.word, len(arguments))) or self._use(atom)
        if use.part_of_speech == AS_NOUN and use.lemma in self._for_anything:
            return Truth()
        whole = Atom(self._symbols.get(use) or self._symbol(use), arguments)
        if use.part_of_speech == AS_NOUN_OF and use.lemma in self._nouns:  # A friend of Ann is a friend.
            return And(Atom(self._symbol(Use(AS_NOUN, use.lemma, 1)), arguments[:1]), whole)
        return whole

    def _person(self, words: set[str]) -> set[str]:
        """`people` is anyone, as `everyone` is, unless the argument tells people from other kinds."""
        has_other_kinds = bool(self._nouns - {PERSON, *_FOR_ANYTHING}) and words.isdisjoint(
            _PERSONAL & QUANTIFIER_WORDS.keys()
        )
        if "a-person" in self._nouns or self._vocabulary.is_listed(PERSON):
            return set()
        if has_other_kinds and PERSON in self._nouns:
            self.notes.append("'people' was read as one kind among others. For anyone at all, write 'everyone'.")
        return set() if has_other_kinds else {PERSON}

    def _symbol(self, use: Use) -> str:
        part_of_speech, lemma, arity = use
        if part_of_speech == AS_VERB:
            own = self._vocabulary.listed_verbs.get(lemma, lemma) if arity == 2 else third_person_of(lemma)
        elif arity == 2:
            own = f"{lemma}-of" if part_of_speech == AS_NOUN_OF else lemma
        else:
            own = self._vocabulary.listed_spelling(lemma) or self._spelt(PERSON if lemma == "a-person" else lemma)
        return self._theirs.get((_likeness(own), arity), own)

    def _spelt(self, lemma: str) -> str:
        is_proper = (
            lemma in self._capitalised
            or len(lemma) == 1
            or (is_proper_adjective(lemma) and is_always_capitalised(lemma))
        )
        return lemma[0].upper() + lemma[1:] if is_proper else lemma

    def _forms(self, personal: bool) -> WordForms:
        singulars, predicates = {}, {}
        for use, symbol in self._symbols.items():
            typed = PERSON if use.lemma == "a-person" else self._typed[use]
            if use.part_of_speech == AS_VERB:
                verb, *rest = typed.split()
                predicates[symbol, use.arity] = " ".join([third_person_of(verb), *rest]), f"does not {typed}"
            elif use.arity == 2:
                state = f"{with_article(typed)} of" if use.part_of_speech == AS_NOUN_OF else typed
                predicates[symbol, 2] = f"is {state}", f"is not {state}"
            else:
                singulars[symbol] = self._spelt(typed)
        singulars = {word: singular_of(word) for word in self._vocabulary.listed_nouns.values()} | singulars
        adjectives = {
            symbol
            for use, symbol in self._symbols.items()
            if use.part_of_speech == AS_ADJECTIVE and use.lemma not in self._nouns
        }
        return WordForms(adjectives, personal, singulars, predicates)

    def _refuse_lost_links(self, names: list[str]) -> None:
        vocabulary = self._vocabulary
        adjectives = {use.lemma for use in self._typed if use.part_of_speech == AS_ADJECTIVE}
        for word in sorted(adjectives & self._nouns - PERSONS_TOO):
            if lemmas(word) and not is_proper_adjective(word):
                advice = f"If they are one, write 'is a {word}' throughout. If not, write '{word}-one' for the noun."
                raise Mismatch(
                    f"{word!r} is both an adjective and a noun here, which may differ in meaning. {advice}", word
                )
        relations = {
            use.lemma.split("-")[0]: use for use in self._typed if use.arity == 2 and use.part_of_speech != AS_NOUN_OF
        }
        actions = {use.lemma for use in self._typed if use[::2] == (AS_VERB, 1)}
        for word in sorted(actions | adjectives):
            stems = {word} if word in actions else {word, *lemmas(word).get(VERB, ())}
            is_a_verb_too = word in adjectives and not actions.isdisjoint(stems - {word})
            related = [
                relations[one]
                for one in stems & relations.keys()
                if word in actions or one != word or relations[one].part_of_speech == AS_STATE
            ]
            if related or is_a_verb_too:
                advice = (
                    "Use it in one way: give it an object throughout, as in 'eats something' or 'is loved by someone'."
                )
                raise Mismatch(f"{word!r} is used in two ways that would not be linked. {advice}", word)
        kinds, whole_names = (self._nouns - self._for_anything) | adjectives, {fold(name) for name in names}
        for name in names:
            words = fold(name).split()
            if name.islower():
                clash = next((word for word in (*words[1:], "-".join(words[1:])) if word in kinds), None)
            else:
                is_surely_a_name = fold(name) in vocabulary.capitalised and singular_of(
                    fold(name)
                ) not in self._capitalised_kinds(kinds)
                clash = (
                    None if is_surely_a_name else next((one for one in singulars_of(fold(name)) if one in kinds), None)
                )
            if clash:
                advice = (
                    f"For the kind, write 'every {clash}' or 'some {clash}'. For one individual, "
                    f"give another name, as in 'Tom is a {clash}'."
                )
                raise Mismatch(f"{name!r} is a name here, but {clash!r} is a kind elsewhere. {advice}", words[-1])
            shorter = " ".join([words[0], *words[2:]] if name.islower() else words[1:])
            if len(words) > 1 and shorter in whole_names and (name.islower() or lemmas(words[0])):
                raise Mismatch(
                    f"{name!r} may be {shorter!r} or another. Use one name, or join its words with hyphens.", words[-1]
                )
        for noun in sorted(self._nouns):
            if (head := noun.rpartition("-")[2]) != noun and head in self._nouns and noun != "a-person":
                self.notes.append(
                    f"{self._typed[Use(AS_NOUN, noun, 1)]!r} was read as one word, which says nothing about {head!r}."
                )

    def _refuse_shifting_standards(self, drafts: Sequence[Formula]) -> None:
        """Such as `small elephant` and `small animal`, where a sentence relates elephants to animals."""
        measured: dict[str, set[str]] = defaultdict(set)
        for part in chain.from_iterable(map(subformulas, drafts)):
            said = (
                [one.word.partition(":") for _, one in requirements(part) if type(one) is Atom]
                if type(part) is And
                else []
            )
            for (kind, _, adjective), (next_kind, _, noun) in pairwise(said):
                if (
                    (kind, next_kind) == (AS_ADJECTIVE, AS_NOUN)
                    and adjective in FOR_ITS_KIND
                    and noun not in self._for_anything
                ):
                    measured[adjective].add(noun)
        for (adjective, nouns), draft in product(measured.items(), drafts):
            words = {one.word.partition(":")[2] for one in atoms(draft)}
            if adjective not in words and len(linked := sorted(nouns & words)) > 1:
                problem = f"A {adjective} {linked[0]} and a {adjective} {linked[1]} may be judged by two standards."
                raise Mismatch(
                    f"{problem} Write '{adjective}-{linked[0]}' as one word, or 'that is {adjective}'.", adjective
                )

    def _capitalised_kinds(self, kinds: set[str]) -> set[str]:
        return {
            word
            for word in kinds
            if is_proper_adjective(word) or len(word) == 1 or not lemmas(word) or is_always_capitalised(word)
        }


def _likeness(symbol: str) -> str:
    """`IsPoliceOfficer`, `police_officers` and `police-officer` are one."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", symbol).lower())
    words = [word for word in words if word not in ("is", "the")] or words
    return "".join(plain_form_of(word) if VERB in lemmas(word) else singular_of(word) for word in words)


def _by_likeness(formulas: Iterable[Formula]) -> dict[tuple[str, int], str]:
    """The symbols of the user's formulas, by what an English word must be like to be taken for them."""
    found: dict[tuple[str, int], str] = {}
    for formula in formulas:
        symbols = [(name, 0) for name in free_variables(formula)]
        for symbol, arity in symbols + [(atom.word, len(atom.arguments)) for atom in atoms(formula) if atom.arguments]:
            found.setdefault((_likeness(symbol), arity), symbol)
    return found
