"""Describes a world, and says why a sentence is true in it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from dataset_builder.english.words.word_forms import WordForms
from dataset_builder.english.writing.phrases import listed
from dataset_builder.english.writing.voices import English, Symbols, restriction_of
from dataset_builder.logic.formulas import (
    And,
    Application,
    Atom,
    Connective,
    Equals,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Truth,
    Xor,
    example_of,
    negated_if,
    parts,
    signed_body,
    substituted,
)
from dataset_builder.logic.model_checker import ModelChecker, Values
from dataset_builder.logic.notation import readable, written_term
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import World, members, unused_letters

_MOST_INDIVIDUALS = 20
"""Of a larger world, only so many individuals are described."""
_MOST_ITEMS = 12
"""A list that is too long is cut to so many items."""


class Scene(NamedTuple):
    """A world in words, to print or to draw."""

    names: Sequence[str]
    kinds: Sequence[Sequence[str]]
    """The nouns that are true of each individual."""
    acts: Mapping[tuple[int, int], Sequence[str]]
    lines: Sequence[str]
    """What is true in it."""
    reasons: Sequence[str]
    """Why each sentence is true or false in it."""

    def __str__(self) -> str:
        return "\n".join([*self.lines, *([""] if self.reasons else []), *self.reasons])


class Narrator:
    """Describes one world. Its individuals have their proper names, or else letters that are none of `words`."""

    def __init__(self, world: World, voice: Symbols, words: Collection[str] = ()) -> None:
        self._world, self._checker, self._voice = world, ModelChecker(world), voice
        proper_names: dict[int, str] = {}
        for (name, arguments), individual in world.values.items():
            if not arguments:
                proper_names.setdefault(individual, name)
        unused = unused_letters([*words, *proper_names.values()])
        letters = (letter for letter in unused if letter < "u")  # The later ones are variables.
        self.names = [proper_names.get(individual) or next(letters) for individual in range(world.size)]

    def scene(self, reasons: Sequence[str] = ()) -> Scene:
        world, forms = self._world, self._voice.forms if isinstance(self._voice, English) else None
        acts: dict[tuple[int, int], list[str]] = defaultdict(list)
        for subject, verb, object_ in world.acts:
            acts[subject, object_].append(forms.third_person(SignedWord(verb)) if forms else verb)
        kinds = [[forms.singular(SignedWord(noun)) if forms else noun for noun in nouns] for nouns in world.nouns]
        lines = [*(self._lines_in_english(forms) if forms else self._lines_in_symbols()), *self._values()]
        if world.size > _MOST_INDIVIDUALS:
            lines.append(
                f"That is a part of a world of {world.size:,} individuals. `to_dict` and --json give all of it."
            )
        return Scene(self.names, kinds, dict(acts), lines, reasons)

    def why(self, sentence: Formula) -> str:
        """Why a sentence is true in this world: its witness, or the individuals that it is about, none an exception."""
        value, body = signed_body(sentence)
        if not isinstance(body, (ForAll, Exists)) or isinstance(body, Exists) == value:
            return _joined(self._facts(sentence, {})) or f"there is {self.names[0]}"
        restriction = restriction_of(body)
        everyone = list(members(self._checker.who(restriction or Truth(), body.variable, {})))
        if restriction and not everyone:
            return self._voice.clause(Not(Exists(body.variable, restriction)))
        scope = body.body.right if restriction and isinstance(body.body, Connective) else body.body
        scope = negated_if(not value, scope)
        facts = _joined(fact for individual in everyone for fact in self._facts(scope, {body.variable: individual}))
        if not restriction:
            return facts
        return f"{self._voice.only(restriction, body.variable, self._named(everyone))}; {facts}"

    def _lines_in_english(self, forms: WordForms) -> Iterator[str]:
        for name, nouns in zip(self.names[:_MOST_INDIVIDUALS], self._world.nouns, strict=False):
            kinds = [forms.indefinite(SignedWord(noun)) for noun in nouns if (noun, 1) not in forms.predicates]
            said = [f"is {listed(kinds)}"] if kinds else []
            said += [forms.predicates[noun, 1][0] for noun in nouns if (noun, 1) in forms.predicates]
            yield f"{name} {listed(said or ['is of none of the kinds'])}."
        objects: dict[tuple[int, str], list[int]] = defaultdict(list)
        for subject, verb, object_ in self._world.acts:
            objects[subject, verb].append(object_)
        for (subject, verb), its_objects in objects.items():
            if subject < _MOST_INDIVIDUALS:
                does = forms.third_person(SignedWord(verb))
                yield f"{self.names[subject]} {does} {listed(self._named(its_objects))}."

    def _lines_in_symbols(self) -> Iterator[str]:
        yield f"The individuals are {listed(list(map(written_term, self._named(range(self._world.size)))))}."
        by_word: dict[str, list[str]] = defaultdict(list)
        for word, arguments in sorted(self._world.facts):
            if max(arguments, default=0) < _MOST_INDIVIDUALS:
                by_word[word].append(readable(Atom(word, tuple(self.names[individual] for individual in arguments))))
        yield from map(", ".join, by_word.values())

    def _values(self) -> Iterator[str]:
        """The second names of individuals, and what the functions give."""
        for (word, arguments), value in self._world.values.items():
            if (arguments or word != self.names[value]) and max((value, *arguments)) < _MOST_INDIVIDUALS:
                term = (
                    Application(word, tuple(self.names[individual] for individual in arguments)) if arguments else word
                )
                full_stop = "." if isinstance(self._voice, English) else ""
                yield self._voice.clause(Equals((term, self.names[value]))) + full_stop
        for (function, _), value in self._world.defaults.items():
            yield f"Everywhere else, {function} gives {self.names[value]}."

    def _facts(self, formula: Formula, values: Values) -> Iterator[str]:
        """What makes the formula true."""
        value, body = signed_body(formula)
        if type(body) in (Iff, Xor):
            for part in parts(body):
                yield from self._facts(negated_if(not self._checker.holds(part, values), part), values)
        elif isinstance(body, Connective):
            # Each side is signed as it would have to be, to help give the whole this value.
            left_value = not value if type(body) is Implies else value
            sides = [negated_if(not left_value, body.left), negated_if(not value, body.right)]
            helping = [side for side in sides if self._checker.holds(side, values)]
            needs_both = (type(body) is And) == value
            for side in helping if needs_both else helping[:1]:
                yield from self._facts(side, values)
        elif isinstance(body, (ForAll, Exists)) and isinstance(body, Exists) == value:
            witness = next(members(self._checker.who(example_of(body), body.variable, values)))
            yield from self._facts(example_of(body), {**values, body.variable: witness})
        elif not isinstance(body, Truth):
            names = {variable: self.names[individual] for variable, individual in values.items()}
            yield self._voice.clause(substituted(negated_if(not value, body), names)) + self._aside(body, values)

    def _aside(self, formula: Formula, values: Values) -> str:
        """After "a trusts every judge", it says who the judges are."""
        restriction = restriction_of(formula)
        if not restriction or not isinstance(formula, (ForAll, Exists)):
            return ""
        names = self._named(members(self._checker.who(restriction, formula.variable, values)))
        if not names:
            return " (there is none)"
        return f" (the only one is {names[0]})" if len(names) == 1 else f" (they are {listed(names)})"

    def _named(self, individuals: Iterable[int]) -> list[str]:
        names = [self.names[individual] for individual in individuals]
        if len(names) <= _MOST_INDIVIDUALS:
            return names
        return [*names[:_MOST_ITEMS], f"{len(names) - _MOST_ITEMS:,} others"]


def _joined(facts: Iterable[str]) -> str:
    """The facts as one clause, without repeats. There may be millions, so only the first are looked at."""
    first = list(islice(facts, 10 * _MOST_ITEMS))
    distinct = list(dict.fromkeys(first))
    if len(distinct) > _MOST_ITEMS or len(first) == 10 * _MOST_ITEMS:
        distinct[_MOST_ITEMS:] = ["so on"]
    return f"{', '.join(distinct[:-1])}, and {distinct[-1]}" if len(distinct) > 1 else "".join(distinct)
