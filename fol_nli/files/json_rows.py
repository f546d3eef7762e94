"""Reads JSON Lines, and a JSON array of objects without loading it whole."""

import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from dataset_builder.errors import InputError
from fol_nli.files.batches import ABSENT, MAX_ROW_LENGTH, LongNumber, Table, batched, bounded_lines
from fol_nli.files.delimited import Opener

_SPACE = re.compile(r"\s*")
_DIGITS_OF_A_FLOAT = 17
_SHAPES = "Give a JSON array of objects, or one object a line."


def read_json(path: Path, open_text: Opener, is_array: bool) -> Table:
    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        with open_text() as file:
            for line, value in _Array(file, path) if is_array else _lines(file, path):
                if not isinstance(value, dict):
                    raise InputError(f"{path}, line {line}: a row is not an object. {_SHAPES}")
                if value:
                    yield line, value

    # Objects may differ in their keys, so the columns are known only after a first pass.
    keys: dict[str, Any] = {}
    for _, value in objects():
        keys.update(value)
    columns = list(keys)
    return Table(
        path,
        "json" if is_array else "jsonl",
        columns,
        lambda: batched((line, [value.get(key, ABSENT) for key in columns]) for line, value in objects()),
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is given twice")
    return content


def _number(text: str) -> float | LongNumber:
    value, digits = float(text), text.lower().partition("e")[0].replace(".", "").strip("-0")
    fits = not digits or (len(digits) <= _DIGITS_OF_A_FLOAT and sys.float_info.min <= abs(value) < math.inf)
    return value if fits else LongNumber(text)


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_float=_number)


def _malformed(path: Path, line: int, error: Exception) -> InputError:
    cause = "it nests too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", error)
    return InputError(f"{path}, line {line}: not valid JSON ({cause}). {_SHAPES}")


def _lines(file: TextIO, path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(bounded_lines(file, path), 1):
        if line.strip():
            try:
                yield number, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                raise _malformed(path, number, error) from None


class _Array:
    """Decodes one element at a time from a window on the file, and counts lines, which streaming parsers do not."""

    def __init__(self, file: TextIO, path: Path) -> None:
        self._file, self._path = file, path
        self._window, self._at, self._line = "", 0, 1

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        self._expect("[")
        if self._peek() == "]":
            self._expect("]")
        else:
            yield self._element()
            while self._expect(",]") == ",":
                yield self._element()
        if self._peek():
            raise _malformed(self._path, self._line, ValueError("there is more after the array"))

    def _peek(self) -> str:
        """The next character that is not a space. At least one whole row lies ahead of it in the window."""
        while True:
            if len(self._window) - self._at < MAX_ROW_LENGTH and (more := self._file.read(MAX_ROW_LENGTH)):
                self._window, self._at = self._window[self._at :] + more, 0
            space = _SPACE.match(self._window, self._at)
            if not space or space.end() == self._at:
                return self._window[self._at : self._at + 1]
            self._move_to(space.end())

    def _expect(self, characters: str) -> str:
        found = self._peek()
        if not found or found not in characters:
            raise _malformed(self._path, self._line, ValueError(f"expected {' or '.join(characters)}"))
        self._at += 1
        return found

    def _element(self) -> tuple[int, Any]:
        self._peek()
        line = self._line
        try:
            value, end = _DECODER.raw_decode(self._window, self._at)
        except (ValueError, RecursionError) as error:
            self._move_to(getattr(error, "pos", self._at))
            raise _malformed(self._path, self._line, error) from None
        self._move_to(end)
        return line, value

    def _move_to(self, position: int) -> None:
        self._line += self._window.count("\n", self._at, position)
        self._at = position
