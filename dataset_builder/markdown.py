"""Markdown for the generated cards and pages."""

from collections.abc import Iterable, Sequence
from typing import Any

import yaml


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Iterable[object]) -> str:
        texts = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells)
        return "| " + " | ".join(text.replace("|", r"\|") for text in texts) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def front_matter(metadata: dict[str, Any]) -> str:
    return f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True, width=200)}---\n"
