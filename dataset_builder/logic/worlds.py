"""Finite worlds, which logicians call models. The word "model" is kept for neural networks here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, product
from typing import Any

Fact = tuple[str, tuple[int, ...]]
"""A word, and the individuals that it is said of."""
_LARGEST_TABLE = 1_000


@dataclass(frozen=True)
class World:
    """Some individuals, numbered from 0, and the facts about them. Whatever is not among the facts is false."""

    size: int
    facts: frozenset[Fact]
    values: Mapping[Fact, int] = field(default_factory=dict)
    """The individual that a function gives for some arguments. A proper name is a function of none."""
    defaults: Mapping[tuple[str, int], int] = field(default_factory=dict)
    """What a function gives wherever `values` does not say. The key is the function and its number of arguments."""

    def value(self, function: str, arguments: tuple[int, ...]) -> int | None:
        """What the function gives for these arguments, or None if the world does not say."""
        return self.values.get((function, arguments), self.defaults.get((function, len(arguments))))

    def with_whole_tables(self) -> "World":
        """The same world, with every value of a function listed, unless it has too many."""
        values, defaults = dict(self.values), {}
        for (function, arity), default in self.defaults.items():
            if self.size**arity > _LARGEST_TABLE:
                defaults[function, arity] = default
                continue
            for arguments in product(range(self.size), repeat=arity):
                values[function, arguments] = values.pop((function, arguments), default)
        return World(self.size, self.facts, values, defaults)

    @classmethod
    def of(cls, nouns: Sequence[Iterable[str]], verbs: Mapping[tuple[int, int], Iterable[str]]) -> "World":
        """Makes a world from the nouns of each individual, and the verbs of each pair of individuals."""
        facts: list[Fact] = [(noun, (individual,)) for individual, words in enumerate(nouns) for noun in words]
        return cls(len(nouns), frozenset(facts + [(verb, pair) for pair, words in verbs.items() for verb in words]))

    @cached_property
    def nouns(self) -> list[list[str]]:
        """The nouns that are true of each individual, in alphabetical order."""
        found: list[list[str]] = [[] for _ in range(self.size)]
        for word, individuals in self.facts:
            if len(individuals) == 1:
                found[individuals[0]].append(word)
        return [sorted(words, key=lambda word: (word.casefold(), word)) for words in found]

    @cached_property
    def acts(self) -> list[tuple[int, str, int]]:
        """The facts of two places, each as a subject, a verb and an object, in order."""
        return sorted((pair[0], word, pair[1]) for word, pair in self.facts if len(pair) == 2)

    def keeping(self, individuals: Sequence[int]) -> "World":
        """The world of only these individuals, in this order.

        An individual that is listed twice is copied. Only a formula with equality can tell that from the original.
        Where a function's value is dropped, the first individual takes its place.
        """
        places: dict[int, list[int]] = defaultdict(list)
        for place, individual in enumerate(individuals):
            places[individual].append(place)

        def moved(word: str, arguments: tuple[int, ...]) -> Iterator[Fact]:
            return ((word, new) for new in product(*[places[individual] for individual in arguments]))

        def new_place(individual: int) -> int:
            return places[individual][0] if places[individual] else 0

        facts = frozenset(new for fact in self.facts for new in moved(*fact))
        values = {new: new_place(value) for old, value in self.values.items() for new in moved(*old)}
        defaults = {function: new_place(value) for function, value in self.defaults.items()}
        return World(len(individuals), facts, values, defaults)

    def to_dict(self, names: Sequence[str] = ()) -> dict[str, Any]:
        """The world as JSON data. By default, the individuals are named a, b, c and so on."""
        names = names or [individual_name(index) for index in range(self.size)]

        def named(word: str, arguments: tuple[int, ...]) -> dict[str, Any]:
            return {"word": word, "of": [names[individual] for individual in arguments]}

        further = {
            "other_facts": [named(*fact) for fact in sorted(self.facts) if len(fact[1]) not in (1, 2)],
            "values": [named(*place) | {"is": names[value]} for place, value in self.values.items()],
            "default_values": [
                {"word": function, "places": arity, "is": names[value]}
                for (function, arity), value in self.defaults.items()
            ],
        }
        return {
            "individuals": {name: sorted(nouns) for name, nouns in zip(names, self.nouns, strict=True)},
            "facts": [[names[subject], verb, names[object_]] for subject, verb, object_ in self.acts],
            **{key: entries for key, entries in further.items() if entries},
        }


def individual_name(index: int) -> str:
    """The letters a to z for the first 26 individuals, and then a1, b1 and so on."""
    return f"{chr(ord('a') + index % 26)}{index // 26 or ''}"


def unused_letters(words: Collection[str]) -> Iterator[str]:
    """Names for individuals that cannot be mistaken for one of these words."""
    taken = {word.casefold() for word in words}
    return (name for name in map(individual_name, count()) if name not in taken)


def members(mask: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
