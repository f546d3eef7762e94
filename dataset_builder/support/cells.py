"""Reads a list of texts out of a table's cell, however a data frame or a CSV file has kept it."""

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*" """.strip()


def listed_in(cell: Any) -> list[str] | None:
    """The texts of a list or an array, or of one that JSON, pandas or numpy has written out. None for anything else."""
    if isinstance(cell, str):
        return _read_list(cell)
    if isinstance(cell, dict) or not isinstance(cell, Iterable):
        return None
    items = list(cell)
    return items if all(isinstance(item, str) for item in items) else None


def _read_list(text: str) -> list[str] | None:
    # numpy writes no commas between the strings, so they are read one by one.
    if re.fullmatch(rf"\s*\[\s*(?:(?:{_STRING})[\s,]*)*\]\s*", text):
        with suppress(ValueError, SyntaxError, RecursionError):
            strings = re.findall(_STRING, text)
            return [json.loads(string) if string[0] == '"' else ast.literal_eval(string) for string in strings]
    return None
