"""Reads an argument's file: a sentence a line, perhaps numbered. The conclusion opens with Therefore."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from dataset_builder.arguments.reading import THEREFORE
from dataset_builder.errors import InputError
from fol_nli.files.sources import byte_source

_MAX_BYTES = 2_000_000
_NUMBER = re.compile(r"(?i)^\s*(?:[-*•]\s|(?:premise\s*|p)?\d+\s*[.):\t]|\d+\s|[(\[]\d+[)\]])\s*")


def argument_lines(path: Path) -> list[str]:
    with byte_source(path)() as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {_MAX_BYTES:,} bytes for an argument.")
    try:
        lines = content.decode(json.detect_encoding(content)).splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    return [_NUMBER.sub("", line) for line in lines if line.strip() and not line.lstrip().startswith("#")]


def premises_and_conclusion(lines: Iterable[str], conclusion: str | None) -> tuple[list[str], str | None]:
    premises: list[str] = []
    conclusions = [] if conclusion is None else [conclusion]
    for line in lines:
        (conclusions if THEREFORE.match(line) else premises).append(line)
    if len(conclusions) > 1:
        raise InputError(
            f"An argument has one conclusion, but here are {conclusions[0]!r:.80} and {conclusions[1]!r:.80}."
        )
    return premises, next(iter(conclusions), None)
