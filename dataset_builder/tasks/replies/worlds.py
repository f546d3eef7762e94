"""Reads a world out of a reply, whole or not at all. It may be written in three ways, which can be mixed:

    cat(a), see(a, b), thing(c)          a: cat; sees b          cat = {a}, see = {(a, b)}

The text is read a *unit* at a time, which is a line or a sentence. The world ends at the first unit that is prose. But
prose that goes on from the world, such as "and everyone is a cat", may be meant as a part of it. To judge the rest
alone would be unfair, so then no world is read.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from dataset_builder.english.words.unread import words_in
from dataset_builder.english.words.word_forms import plurals_of, singular_of, third_person_of
from dataset_builder.lexicon.lexicon import fold
from dataset_builder.logic.worlds import Fact, World
from dataset_builder.tasks.replies.rule import Prose, Unreadable

MAX_INDIVIDUALS = 50
NO_KIND = "thing"
"""What a reply calls an individual of which no noun is true."""

_NAME = r"\w{1,30}'?"
_LETTER = re.compile(r"[a-z]\d{0,3}'?")
_UNIT = re.compile(r"(?<!\d)[.!] |[.!]?\n|[.!]\Z")
_NUMBERING = re.compile(r"\(?\d{1,3}[.)] ")
_HEADINGS = r"(?:nouns|verbs|facts|relations|predicates|properties|(?:the )?(?:world|counterexample|model))"
_DOMAIN = ("individuals", "domain", "universe")
_GOES_ON = words_in("and also plus but or except additionally moreover everyone everybody all both each every")
_NO_NAMES = words_in(f"is not does no so because since which {NO_KIND}") | _GOES_ON
_DENIAL = r"(?P<denied>(?:not \(? ?)*)"

_SEPARATOR = re.compile(rf"(?:[ ,;|()]|\band\b|\(?\d{{1,3}}[.)]|\b{_HEADINGS} ?:)*")
_ITEM_ENDS = re.compile(rf" ?(?:$|[,;|()—]|and\b)| (?:not )?{_NAME} ?(?:\(|:|=)")
_FACT = re.compile(
    rf"{_DENIAL}(?P<word>\w{{1,100}}) ?\( ?(?P<arguments>{_NAME}(?: ?, ?{_NAME})?) ?\)"
    r"(?: ?(?:[=:]|is\b) ?(?P<value>true|false))?"
)
"""Such as `cat(a)`, `not see(a, b)` or `cat(a) = false`."""
_HEAD = re.compile(rf"(?:(?:individual|person) )?({_NAME}) ?[:=]")
"""Such as the `a:` of an individual's entry, or the `cat =` of a list of cats."""
_PAIR = re.compile(rf"[ ,]*\(? ?({_NAME}) ?, ?({_NAME}) ?\)?")
_NO_MORE = re.compile(
    rf"(?:an? )?(?:{NO_KIND}|none|nothing(?: else)?|person|individual"
    r"|no (?:other )?(?:nouns|verbs|kinds?|properties|relations|facts))\b"
)
"""Such as `thing` or `no other facts`, which add nothing to an entry."""
_PROPERTY = re.compile(
    rf"(?:is |does |do )?{_DENIAL}(?P<article>an? )?(?P<word>\w{{1,100}})(?: ?[:=] ?(?P<value>true|false)\b)?"
)
"""Such as `is a cat`, `does not see` or `cat: true`, in an individual's entry."""
_CLAUSE = re.compile(rf"(?P<subject>{_LETTER.pattern}) (?:does not )?(?P<verb>\w{{1,100}})")
_NOBODY = re.compile(r"[ :]*(?:nobody|no ?one|none|nothing)\b")
_ANYBODY = re.compile(r" any(?:one|body|thing)\b")
_OBJECT = re.compile(
    rf"(?:[ ,:]|\band\b)+(?:(?:it|him|her|them)?sel(?:f|ves)|(?P<name>{_NAME}))(?![\w']| ?[:=]| ?\({_NAME}[,)])"
)
"""The next name in a list, unless that name opens an entry or a fact."""
_REMARK = re.compile(r"(?<=\()[^()]*\)|(?:—|so\b|because\b|since\b|which\b|not\b).*")
"""An aside in parentheses, or a reason at the end of a line."""


class GivenWorld(NamedTuple):
    """The world that a reply gives."""

    world: World
    names: list[str]
    """What the reply calls each individual."""

    def __str__(self) -> str:
        return as_facts(self.world, self.names)


class WorldReader:
    """Reads a world over a task's words. `nouns` and `verbs` map each spelling that a reply may use to its word."""

    def __init__(self, nouns: Mapping[str, str], verbs: Mapping[str, str]) -> None:
        self.nouns, self.verbs = nouns, verbs

    @classmethod
    def over(cls, nouns: Iterable[str], verbs: Iterable[str]) -> "WorldReader":
        """A reader that takes each noun in the singular or the plural, and each verb with or without its -s."""
        noun_forms = {}
        for noun in nouns:
            singular = singular_of(fold(noun))
            noun_forms.update(dict.fromkeys((fold(noun), singular, *plurals_of(singular)), noun))
        verb_forms = {form: verb for verb in verbs for form in (fold(verb), third_person_of(fold(verb)))}
        return cls(noun_forms, verb_forms)

    def __call__(self, text: str) -> GivenWorld | None:
        """The world with which the text begins, or None. Raises `Unreadable` if only a part of it can be read."""
        facts = _FactsSoFar(self)
        after_a_blank_line = False
        for numbered_unit in _UNIT.split(text):
            unit = numbered_unit[_after(_NUMBERING, numbered_unit, 0) :]
            if not unit:
                after_a_blank_line = True
                continue
            unread = facts.take(unit)
            if unread:
                is_a_part = _opens_an_entry(unit, facts.names) or (
                    not after_a_blank_line and self._goes_on(unit, facts)
                )
                if is_a_part and (facts.names or self.has_a_word(text[:2_000])):
                    has_begun = facts.names or _HEAD.match(unit) or _FACT.search(unit)
                    raise (Unreadable if has_begun else Prose)(f"the world cannot be read at {unread[:60]!r}")
                announces_the_world = not facts.names and unit.endswith(":")
                if not announces_the_world:
                    break
            after_a_blank_line = False
        return facts.world()

    def _goes_on(self, unit: str, facts: "_FactsSoFar") -> bool:
        """Whether a unit that cannot be read begins as a part of a world might, and speaks of the task."""
        first_word = re.split(r"[^\w']", unit.lstrip("( "))[0]
        is_like_a_fact = bool(_FACT.match(unit))
        begins_so = (
            first_word in (*_GOES_ON, *facts.names, "not")
            or self.is_word(first_word)
            or bool(_LETTER.fullmatch(first_word))
            or is_like_a_fact
        )
        is_about_the_task = self.has_a_word(unit) or first_word == "or" or (bool(facts.names) and is_like_a_fact)
        return begins_so and is_about_the_task

    def is_word(self, word: str) -> bool:
        return word in self.nouns or word in self.verbs

    def has_a_word(self, text: str) -> bool:
        return any(map(self.is_word, re.findall(r"\w+", text)))


def _opens_an_entry(unit: str, names: Collection[str]) -> bool:
    """Whether it begins like `c:`, for an individual that is not yet among these."""
    head = _HEAD.match(unit)
    return bool(head and _LETTER.fullmatch(head[1]) and head[1] not in names)


class _Assertion(NamedTuple):
    """That a word is true, or false, of some individuals. With no word, it says only that they exist."""

    word: str
    names: tuple[str, ...]
    value: bool


class _FactsSoFar:
    """The facts that have been read. A unit that cannot be read whole adds none.

    A unit is a sequence of *items*. Each method for one kind of item is given the position at which it should begin. It
    adds what the item says to `_pending` and returns where it ends, or else returns None.
    """

    def __init__(self, words: WorldReader) -> None:
        self._words = words
        self.names: dict[str, None] = {}
        self._values: dict[tuple[str, tuple[str, ...]], set[bool]] = defaultdict(set)
        """The truth values that each fact has been given. Two are a contradiction."""
        self._objects: set[str] = set()
        """The names that have stood in lists, where any stray word would pass for one."""
        self._subject = ""
        """The individual whose entry is open."""
        # These three are about the current unit.
        self._pending: list[_Assertion] = []
        self._objects_of_the_line: set[str] = set()
        self._has_another_subject = False

    def take(self, unit: str) -> str:
        """Adds the facts of one unit. Returns "" if it has done so, and otherwise the part that could not be read."""
        position, self._pending, self._objects_of_the_line = 0, [], set()
        self._has_another_subject = False
        while (position := _after(_SEPARATOR, unit, position)) < len(unit):
            end = self._item(unit, position)
            if end is None and (remark := _REMARK.match(unit, position)) and not self._words.has_a_word(remark[0]):
                end = remark.end()
            if end is None:
                return unit[position:]
            position = end
        self._objects |= self._objects_of_the_line
        for word, arguments, value in self._pending:
            self.names |= dict.fromkeys(arguments)
            self._values[word, arguments].add(value)
        if len(self.names) > MAX_INDIVIDUALS:
            raise Unreadable(f"the world has more than {MAX_INDIVIDUALS} individuals")
        if self._has_another_subject:  # A bare "judge" on the next line could then be said of either.
            self._subject = ""
        return ""

    def world(self) -> GivenWorld | None:
        if not self.names:
            return None
        described = {subject for _, (subject, *_) in self._values}
        if unknown := sorted(name for name in self._objects - described if not _LETTER.fullmatch(name)):
            raise Unreadable(f"{unknown[0]!r} is no individual of the world")
        numbers = {name: number for number, name in enumerate(sorted(self.names))}
        for (word, arguments), values in self._values.items():
            if len(values) > 1:
                raise Unreadable(f"{word}({', '.join(arguments)}) is both listed and denied")
        facts = [
            (word, tuple(numbers[name] for name in arguments))
            for (word, arguments), values in self._values.items()
            if word and True in values
        ]
        return GivenWorld(World(len(numbers), frozenset(facts)), list(numbers))

    def _item(self, unit: str, position: int) -> int | None:
        """Where the item that begins here ends, if it can be read."""
        before = len(self._pending)
        for read in (self._fact, self._clause, self._property, self._head):
            end = read(unit, position)
            if end is not None and (read == self._head or _ITEM_ENDS.match(unit, end)):
                return end
            del self._pending[before:]
        return None

    def _fact(self, unit: str, position: int) -> int | None:
        """An item such as `cat(a)` or `not see(a, b)`."""
        found = _FACT.match(unit, position)
        if not found:
            return None
        if "(" in found["denied"] and not unit.startswith(
            ")", found.end()
        ):  # `not (cat(a) and …` denies more than this.
            return None
        names = tuple(found["arguments"].replace(" ", "").split(","))
        spellings = self._words.nouns if len(names) == 1 else self._words.verbs
        word = spellings.get(found["word"], "")
        if not word and (found["word"], len(names)) != (NO_KIND, 1):
            return None
        if any(name in _GOES_ON or self._words.is_word(name) for name in names):  # `cat(everyone)`
            return None
        self._pending.append(_Assertion(word, names, _is_asserted(found)))
        self._has_another_subject |= names[0] != self._subject
        return found.end()

    def _clause(self, unit: str, position: int) -> int | None:
        """An item such as `a sees b`, in whichever entry it stands."""
        found = _CLAUSE.match(unit, position)
        if not found or found["verb"] not in self._words.verbs or not self._subject:
            return None
        before, self._subject = self._subject, found["subject"]
        end = self._property(unit, found.end("subject") + 1)
        if end is None:
            self._subject = before
        self._has_another_subject |= self._subject != before
        return end

    def _property(self, unit: str, position: int) -> int | None:
        """An item that is said of the open entry's individual, such as `cat` or `sees a, b`."""
        if not self._subject:
            return None
        if no_more := _NO_MORE.match(unit, position):
            return no_more.end()
        found = _PROPERTY.match(unit, position)
        if not found or "(" in found["denied"]:
            return None
        value = _is_asserted(found)
        if noun := self._words.nouns.get(found["word"]):
            self._pending.append(_Assertion(noun, (self._subject,), value))
            return found.end()
        verb = self._words.verbs.get(found["word"])
        if not verb or found["article"]:
            return None
        if nobody := (_NOBODY if value else _ANYBODY).match(unit, found.end()):  # "sees nobody", "does not see anybody"
            return nobody.end()
        objects, end = self._names(unit, found.end())
        self._pending += [_Assertion(verb, (self._subject, object_), value) for object_ in objects]
        return end if objects else None

    def _head(self, unit: str, position: int) -> int | None:
        """An item that begins with a word and a colon or an equals sign."""
        found = _HEAD.match(unit, position)
        if not found:
            return None
        word = found[1]
        if word in _DOMAIN or self._words.is_word(word):
            return self._extension(word, unit, found.end())
        return self._entry(word, unit, found.end())

    def _entry(self, name: str, unit: str, end: int) -> int | None:
        """Opens the entry of `a:` or `ann:`. A word such as `note:` is a name only if the task's words follow it."""
        is_a_letter = bool(_LETTER.fullmatch(name))
        if not (is_a_letter or self._words.has_a_word(unit[end : end + 40]) or _NO_MORE.match(unit, end + 1)):
            return None
        self._subject, self._has_another_subject = name, False
        self._pending.append(_Assertion("", (name,), True))
        is_a_heading = not is_a_letter and _FACT.match(unit, end + 1)  # "kinds: cat(a)"
        return None if is_a_heading else end

    def _extension(self, word: str, unit: str, start: int) -> int | None:
        """The list after `cat =`, `see =` or `individuals:`."""
        self._subject = ""
        if nobody := _NOBODY.match(unit, start):
            return nobody.end()
        if word in self._words.verbs:
            end = start
            while "(" in unit[end : end + 4] and (pair := _PAIR.match(unit, end)):
                self._pending.append(_Assertion(self._words.verbs[word], (pair[1], pair[2]), True))
                end = pair.end()
        else:
            # Each name must follow a separator, and the colon serves as the first.
            names, end = self._names(unit, start - 1 if unit[start - 1] == ":" else start)
            self._pending += [_Assertion(self._words.nouns.get(word, ""), (name,), True) for name in names]
        has_members = end > start or word in _DOMAIN
        return end if has_members and _ITEM_ENDS.match(unit, end) else None

    def _names(self, unit: str, position: int) -> tuple[list[str], int]:
        """The names that are listed from here on, and where they end."""
        names = []
        while (found := _OBJECT.match(unit, position)) and not self._opens_another_item(found):
            names.append(found["name"] or self._subject)
            position = found.end()
        self._objects_of_the_line.update(names)
        return names, position

    def _opens_another_item(self, found: re.Match[str]) -> bool:
        name = found["name"] or ""
        return self._words.is_word(name) or name in _NO_NAMES


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    """The position after the pattern if it matches here, and otherwise this position."""
    return found.end() if (found := pattern.match(text, position)) else position


def _is_asserted(found: re.Match[str]) -> bool:
    return (found["denied"].count("not") % 2 == 0) == (found["value"] != "false")


def as_facts(world: World, names: Sequence[str] = (), singular: Callable[[str], str] = str) -> str:
    """The world as in `cat(a), thing(b), see(a, b)`."""
    content = world.to_dict(names)
    kinds = (
        f"{word}({name})"
        for name, nouns in content["individuals"].items()
        for word in list(map(singular, nouns)) or [NO_KIND]
    )
    return ", ".join([*kinds, *(f"{verb}({subject}, {object_})" for subject, verb, object_ in content["facts"])])


def as_entries(facts: Sequence[Fact], names: Sequence[str]) -> str:
    """The facts as in `a: cat; sees a, b`, with a line for each individual. They keep their order."""
    lines = []
    for individual, name in enumerate(names):
        nouns = [word for word, arguments in facts if arguments == (individual,)]
        objects: dict[str, list[str]] = defaultdict(list)
        for word, arguments in facts:
            if len(arguments) == 2 and arguments[0] == individual:
                objects[third_person_of(word)].append(names[arguments[1]])
        acts = (f"{verb} {', '.join(listed)}" for verb, listed in objects.items())
        lines.append(f"{name}: {'; '.join([', '.join(nouns) or NO_KIND, *acts])}")
    return "\n".join(lines)
