"""Tells what a user's file holds: pairs, arguments or tasks. It is settled here, once, from the first rows."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from dataset_builder.languages.labeller import Labeller
from dataset_builder.logic.parsing import looks_like_a_formula
from dataset_builder.logic.relations import NO_RELATION
from dataset_builder.support.cells import listed_in
from dataset_builder.tasks.kinds import KINDS
from fol_nli.files.pair_files import OpenFile

_ROWS_TO_TELL_BY = 50


class Contents(Enum):
    PAIRS = "pairs"
    ARGUMENTS = "arguments"
    TASKS = "tasks"
    """Tasks that state an argument. Such a file may have pairs among them."""


def contents_of(opened: OpenFile, labeller: Callable[[], Labeller]) -> Contents:
    """What the file holds. It is arguments if the columns' names or the premises suggest that, and no row is a pair."""
    table, (premise, hypothesis, *_) = opened
    rows = [row for row in table.first_rows(_ROWS_TO_TELL_BY) if not table.fault_of(row)]
    if rows and states_an_argument(dict(zip(table.columns, rows[0], strict=False))):
        return Contents.TASKS
    premises = [row[premise] for row in rows]
    hypotheses = [row[hypothesis] for row in rows]
    names_suggest_arguments = (
        table.columns[premise].casefold().startswith("premises") or "conclusion" in table.columns[hypothesis].casefold()
    )
    most_premises_suggest_arguments = sum(map(_is_more_than_a_sentence, premises)) > len(rows) / 2
    if not names_suggest_arguments and not most_premises_suggest_arguments:
        return Contents.PAIRS
    texts = [[cell if isinstance(cell, str) else None for cell in side] for side in (premises, hypotheses)]
    has_a_pair = (labeller().label_where_possible(*texts) != NO_RELATION).any()
    return Contents.PAIRS if has_a_pair else Contents.ARGUMENTS


def states_an_argument(row: Mapping[str, Any]) -> bool:
    """Whether the row is a task of a kind that is about no pair."""
    kind = KINDS.get(str(row.get("kind")))
    return bool(kind and kind.find_fault)


def _is_more_than_a_sentence(cell: Any) -> bool:
    """Whether the cell is a list, a formula or several sentences."""
    if listed_in(cell) is not None:
        return True
    is_text = isinstance(cell, str) and not cell.strip().isalnum()
    return is_text and (looks_like_a_formula(cell) or bool(re.search(r"(?:\. |\n)\S", cell)))
