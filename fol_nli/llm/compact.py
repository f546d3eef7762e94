"""Rewrites `a: artist, baker; trusts b` as `artist(a), baker(a), trusts(a, b)`, so that one rule reads both."""

import re
from collections.abc import Collection

from dataset_builder.tasks.prompts import ANYTHING

_LETTER = r"[a-z]\d{0,3}'?"
_ANY_NAME = r"(?!(?:answer|nouns|verbs|individuals|facts|relations|world|counterexample|and|or|not)\b)\w{1,30}"
_SEPARATOR = r"(?:[ ,;]|\band\b){0,8}"
_WORD_ENDS = r"(?![\w']| ?:| ?\(\w{1,3}[,)])"
"""What follows would otherwise make it the name of the next entry, or a fact in the other notation."""
_NO_KIND = rf"\(?(?:{ANYTHING}|none|nothing|person|individual|no (?:nouns|kinds?|properties))\)?"
_ITEM = re.compile(
    rf"{_SEPARATOR}(?:is |does |do )?(?P<denial>not )?(?:an? )?(?:{_NO_KIND}|(?P<word>\w{{1,101}})){_WORD_ENDS}"
)
_NOBODY = re.compile(r" (?:nobody|no ?one|none|nothing)\b")
_SELF = r"(?:it|him|her|them)?sel(?:f|ves)"
_MARKER = re.compile(r"answer ?:")
_LIST_ENDS = re.compile(r"$| ?[.|]| \w{1,101} ?\(", re.MULTILINE)


class CompactNotation:
    """An entry is a name, a colon, and a list of nouns and of verbs with their objects. It ends with its line."""

    def __init__(self, nouns: Collection[str], verbs: Collection[str]) -> None:
        self._nouns, self._verbs = nouns, verbs

    def expanded(self, text: str, has_facts: bool) -> str:
        """Most words before a colon are no individuals. So names are letters, unless the text then has no fact."""
        lettered = self._with_names(text, _LETTER)
        return lettered if has_facts or lettered != text else self._with_names(text, _ANY_NAME)

    def _with_names(self, text: str, names: str) -> str:
        pieces, described = [], set()
        done = marker.end() if (marker := _MARKER.match(text)) else 0
        pieces.append(text[:done])
        for entry in re.finditer(rf"(?<![\w'])(?:(?:individual|person) )?({names}) ?:", text):
            if entry.start() < done:
                continue
            # `a: ok` is a remark, but not where a world begins or goes on.
            goes_on = names == _LETTER and done > 0 and entry[1] not in described and entry.start() - done < 3
            facts, end = self._entry(text, entry.end(), entry[1], names, goes_on)
            if facts or (names == _LETTER and _LIST_ENDS.match(text, end)):
                pieces += [text[done : entry.start()], ", ".join(facts) or f"{ANYTHING}({entry[1]})"]
                done = end
                described.add(entry[1])
        return "".join([*pieces, text[done:]])

    def _entry(self, text: str, start: int, name: str, names: str, is_known: bool) -> tuple[list[str], int]:
        """Its facts and its end. An unknown word among known ones is a fact too, so that it is not overlooked."""
        facts, at, end = [], start, start
        while found := _ITEM.match(text, at):
            word, denial, at = found["word"] or ANYTHING, found["denial"] or "", found.end()
            if word == ANYTHING or word in self._nouns:
                facts.append(f"{denial}{word}({name})")
            elif word in self._verbs and (objects := self._objects(text, at, name, names)):
                facts += [f"{denial}{word}({name}, {one})" for one in objects[0]]
                at = objects[1]
            elif text.startswith((",", ";"), at) or _LIST_ENDS.match(text, at):
                facts.append(f"{word}({name})")
            else:
                break
            end, is_known = at, is_known or self._is_word(word)
        return (facts or [f"{ANYTHING}({name})"], end) if is_known and end > start else ([], start)

    def _objects(self, text: str, at: int, subject: str, names: str) -> tuple[list[str], int] | None:
        if nobody := _NOBODY.match(text, at):
            return [], nobody.end()
        following, objects = re.compile(rf"(?:[ ,]|\band\b){{1,6}}(?:{_SELF}|(?P<name>{names})){_WORD_ENDS}"), []
        while (found := following.match(text, at)) and not self._is_word(found["name"]):
            objects.append(found["name"] or subject)
            at = found.end()
        return (objects, at) if objects else None

    def _is_word(self, word: str) -> bool:
        return word == ANYTHING or word in self._nouns or word in self._verbs
