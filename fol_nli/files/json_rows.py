"""Reads JSON Lines, and a JSON array of objects without loading it whole."""

import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from dataset_builder.support.errors import InputError
from fol_nli.files.batches import ABSENT, MAX_ROW_LENGTH, Batch, LongNumber, Table, batched, bounded_lines
from fol_nli.files.column_names import WantedColumn
from fol_nli.files.delimited import Opener

_SPACE = re.compile(r"\s*")
_DIGITS_OF_A_FLOAT = 17
_SHAPES = "Give a JSON array of objects, or one object a line."
_NO_OBJECT = f"a row is not an object. {_SHAPES}"
_BAD_LINE = "unreadable_line"
_ROWS_UNDER_A_KEY = re.compile(r'"([^"\n]{1,60})"\s*:\s*\[\s*\{')


def read_json(
    path: Path, open_text: Opener, wanted: Sequence[WantedColumn], is_array: bool, keep_bad_lines: bool = False
) -> Table:
    """The table of a JSON array or of JSON Lines.

    With `keep_bad_lines`, a line of JSON Lines that cannot be read is a row too, with its text in one more column.
    """

    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        with open_text() as file:
            for line, value in _Array(file, path) if is_array else _lines(file, path):
                if not isinstance(value, dict):
                    raise InputError(f"{path}, line {line}: {_NO_OBJECT}")
                if _BAD_LINE in value and not keep_bad_lines:
                    raise InputError(f"{path}, line {line}: {_fault_of_a_line(value[_BAD_LINE])}")
                if value:
                    yield line, value

    if not is_array:
        _refuse_an_object_of_several_lines(path, open_text, wanted)
    # Objects may differ in their keys, so the columns are known only after a first pass.
    keys: dict[str, Any] = {}
    for _, value in objects():
        keys.update(value)
    if list(keys) == [_BAD_LINE]:
        return read_json(path, open_text, wanted, is_array)  # It names the first line's fault.
    columns = sorted(keys, key=lambda key: key == _BAD_LINE)  # That column comes last.

    def fault_of(row: list[Any]) -> str | None:
        return _fault_of_a_line(row[-1]) if _BAD_LINE in keys and isinstance(row[-1], str) else None

    def batches() -> Iterator[Batch]:
        return batched((line, [value.get(key, ABSENT) for key in columns]) for line, value in objects())

    return Table(path, "json" if is_array else "jsonl", columns, batches, fault_of=fault_of)


def _refuse_an_object_of_several_lines(path: Path, open_text: Opener, wanted: Sequence[WantedColumn]) -> None:
    """Refuses valid JSON that is no table: an object of several lines, or one that holds all the rows.

    The second is common, as in {"results": [...]}.
    """
    with open_text() as file:
        start = file.read(MAX_ROW_LENGTH).strip()
    first_line, _, rest = start.partition("\n")
    wrapper = _ROWS_UNDER_A_KEY.search(start)
    try:
        value, end = _DECODER.raw_decode(start)
        has_several_lines = end > len(first_line)
        is_a_wrapper = not rest and not any(column.candidates(list(value)) for column in wanted)
    except (ValueError, RecursionError, TypeError):  # It may be longer than what was read.
        has_several_lines = first_line.rstrip().endswith(("{", "["))
        is_a_wrapper = False
    if wrapper and (has_several_lines or is_a_wrapper):
        raise InputError(f"{path} is one object, with a list of rows under the key {wrapper[1]!r}. {_SHAPES}")
    if has_several_lines:
        raise InputError(f"{path} has an object that takes several lines, and stands in no array. {_SHAPES}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {repeated!r} is given twice")
    return content


def _number(text: str) -> float | LongNumber:
    """The number as a float, unless that would lose some of it."""
    value = float(text)
    digits = text.lower().partition("e")[0].replace(".", "").strip("-0")
    fits = not digits or (len(digits) <= _DIGITS_OF_A_FLOAT and sys.float_info.min <= abs(value) < math.inf)
    return value if fits else LongNumber(text)


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_float=_number)


def _not_json(error: Exception) -> str:
    cause = "it nests too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", error)
    return f"not valid JSON ({cause}). {_SHAPES}"


def _malformed(path: Path, line: int, error: Exception) -> InputError:
    return InputError(f"{path}, line {line}: {_not_json(error)}")


def _fault_of_a_line(text: str) -> str:
    try:
        _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        return _not_json(error)
    return _NO_OBJECT


def _lines(file: TextIO, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. A line that is no JSON object comes as its text, under the key `_BAD_LINE`."""
    for number, line in enumerate(bounded_lines(file, path), 1):
        if line.strip():
            try:
                value = _DECODER.decode(line)
            except (ValueError, RecursionError):
                value = None
            yield number, value if isinstance(value, dict) else {_BAD_LINE: line.rstrip("\r\n")}


class _Array:
    """Decodes one element at a time from a window on the file, and counts lines, which streaming parsers do not."""

    def __init__(self, file: TextIO, path: Path) -> None:
        self._file = file
        self._path = path
        self._window = ""
        self._position = 0
        self._line = 1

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
            if len(self._window) - self._position < MAX_ROW_LENGTH and (more := self._file.read(MAX_ROW_LENGTH)):
                self._window = self._window[self._position :] + more
                self._position = 0
            space = _SPACE.match(self._window, self._position)
            if not space or space.end() == self._position:
                return self._window[self._position : self._position + 1]
            self._move_to(space.end())

    def _expect(self, characters: str) -> str:
        found = self._peek()
        if not found or found not in characters:
            raise _malformed(self._path, self._line, ValueError(f"expected {' or '.join(characters)}"))
        self._position += 1
        return found

    def _element(self) -> tuple[int, Any]:
        self._peek()
        line = self._line
        try:
            value, end = _DECODER.raw_decode(self._window, self._position)
        except (ValueError, RecursionError) as error:
            self._move_to(getattr(error, "pos", self._position))
            raise _malformed(self._path, self._line, error) from None
        self._move_to(end)
        return line, value

    def _move_to(self, position: int) -> None:
        self._line += self._window.count("\n", self._position, position)
        self._position = position
