"""The table of the kinds of task, and judging by it. A new kind is one module and one more row."""

from collections.abc import Sequence

from dataset_builder.support.errors import InputError, look_up
from dataset_builder.tasks.counterexample import COUNTEREXAMPLE
from dataset_builder.tasks.kind import Judgement, Kind, TaskRow
from dataset_builder.tasks.relation import RELATION, read_relation
from dataset_builder.tasks.replies.cleaning import addressed_text
from dataset_builder.tasks.replies.rule import Unreadable
from dataset_builder.tasks.validity import VALIDITY
from dataset_builder.tasks.world import WORLD

KINDS = {kind.name: kind for kind in (VALIDITY, COUNTEREXAMPLE, RELATION, WORLD)}
MAX_REPLY_LENGTH = 1_000_000


def kind_of(row: TaskRow) -> Kind:
    """The kind of a row. Raises an `InputError` if the row lacks a column that judging that kind needs."""
    kind = look_up(KINDS, str(row["kind"]), "kind") if row.get("kind") else _kind_by_columns(row)
    for name in kind.needs:
        if _is_empty(row.get(name)):
            raise missing_column(name)
    return kind


def _kind_by_columns(row: TaskRow) -> Kind:
    """The most demanding kind whose columns the row has, unless its prompt or its answer speaks against that."""
    fitting = [kind for kind in KINDS.values() if not any(_is_empty(row.get(name)) for name in kind.needs)]
    likeliest = max(fitting, key=lambda kind: len(kind.needs), default=RELATION)
    asked = [kind for kind in KINDS.values() if kind.question in str(row.get("prompt"))]
    answer = row.get("answer")
    has_another_answer = likeliest is RELATION and isinstance(answer, str) and not read_relation(answer)
    if asked not in ([], [likeliest]) or has_another_answer:
        raise missing_column("kind")
    return likeliest


def judged(reply: str, row: TaskRow, reasoning_delimiters: Sequence[str] | None = None) -> Judgement:
    """Whether a reply to the row's task is right. With `reasoning_delimiters`, only what follows the last is read."""
    kind = kind_of(row)
    if len(reply) > MAX_REPLY_LENGTH:
        return Judgement(False, None, f"the reply is longer than the limit of {MAX_REPLY_LENGTH:,} characters")
    try:
        return kind.judge(addressed_text(reply, reasoning_delimiters), row)
    except Unreadable as error:
        return Judgement(False, None, str(error))


def missing_column(name: str) -> InputError:
    return InputError(f"The reward needs the column {name!r}, with a value for each of the completions.")


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value)
