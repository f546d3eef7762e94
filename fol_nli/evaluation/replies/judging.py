"""Matches a stream of replies with their rows, and judges it on all cores."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice, tee
from typing import NamedTuple

from dataset_builder.release.rows import row_id
from dataset_builder.support.errors import InputError
from dataset_builder.support.workers import Workers
from dataset_builder.tasks.kind import Judgement
from dataset_builder.tasks.kinds import kind_of
from fol_nli.evaluation.replies.sources import Reply, Task
from fol_nli.llm.messages import is_missing
from fol_nli.llm.rewards import judge

_FEW_REPLIES = 100
_REPLIES_IN_A_JOB = 16


class TaskFacts(NamedTuple):
    """What the scores need to know of a task."""

    id: str
    kind: str
    level: int | None
    verdict: str | None
    pair_id: str | None

    @classmethod
    def of(cls, task: Task) -> "TaskFacts":
        """The facts of a task. The id is made from its content, since two users' files may give one id to different
        tasks.
        """
        given = {name: value for name, value in task.items() if not is_missing(value) and value != ""}
        kind = kind_of(given)
        stated = given.get("prompt") or [given.get(name) for name in (*kind.needs, "premise", "hypothesis")]
        try:
            level = int(float(given["level"])) if "level" in given else None
        except (TypeError, ValueError):
            raise InputError(f"The column 'level' should hold a whole number, not {given['level']!r:.40}.") from None
        identity = row_id(kind.name, _with_unix_line_ends(stated))
        return cls(identity, kind.name, level, given.get("verdict"), given.get("pair_id"))


def matched(replies: Iterable[Reply], config: str, tasks: Mapping[str, Task]) -> Iterator[Reply]:
    """Each reply with the config's own row as its task. A reply to any other row, or other prompt, is refused."""
    for reply in replies:
        given_id = str(reply.task.get("id")).strip().lower()
        task = tasks.get(given_id)
        prompt = reply.task.get("prompt")
        if not task:
            raise InputError(
                f"{reply.place}: no row of {config} has the id {given_id[:40]!r}. An id changes with its prompt, so "
                "this reply is to another config, another version of the prompts, or another build (see --data)."
            )
        if isinstance(prompt, str) and prompt and _with_unix_line_ends(prompt) != task["prompt"]:
            raise InputError(
                f"{reply.place}: its prompt is not that of {config}'s row {given_id}. It is from another version of "
                "the prompts, or another build. Run the model again, or name that build with --data."
            )
        yield reply._replace(task=task)


def judged(replies: Iterable[Reply], workers: Workers) -> Iterator[tuple[Reply, Judgement]]:
    """Each reply with its judgement, in order. The first few are judged here, which is faster than starting workers."""
    waiting = iter(replies)
    for reply in islice(waiting, _FEW_REPLIES):
        yield reply, _judgement(reply)
    kept, sent = tee(waiting)
    yield from zip(kept, workers.map(_judgement, sent, _REPLIES_IN_A_JOB), strict=True)


@contextmanager
def naming_the_place(reply: Reply) -> Iterator[None]:
    """Puts the reply's place in its file before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{reply.place}: {error}") from None


def _judgement(reply: Reply) -> Judgement:
    with naming_the_place(reply):
        return judge(reply.completion, reply.task, reply.reasoning_delimiters)


def _with_unix_line_ends(text: object) -> str:
    return str(text).replace("\r\n", "\n")
