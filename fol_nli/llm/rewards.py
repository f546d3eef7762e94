"""Judges replies to tasks. A reply is only ever searched as text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dataset_builder.errors import InputError, look_up
from dataset_builder.languages.parser import parser_for
from dataset_builder.logic.lexicon import as_lexicon
from dataset_builder.logic.relations import CASE_NAMES, Relation
from dataset_builder.tasks.texts import IMPOSSIBLE
from fol_nli.llm.replies import CHOICES, lines_of_the_answer, read_answer
from fol_nli.llm.worlds import read_world

MAX_REPLY_LENGTH = 1_000_000
_FOR_A_WORLD = ("case", "premise", "hypothesis", "lexicon")


class Verdict(NamedTuple):
    right: bool
    answered: bool


def reward(prompts: Any = None, completions: Sequence[Any] = (), **columns: Any) -> list[float]:
    """1.0 for each completion that answers its row rightly, and 0.0 for any other. TRL's trainers can call it as it is.

    A completion is text, or a list of chat messages. `columns` are those of `tasks`, each with a value for every
    completion; other keywords are ignored.
    """
    if isinstance(completions, str) or (prompts is not None and not len(completions)):
        raise InputError("Pass the replies as a list, by name: reward(completions=[...], **columns).")
    wanted = [
        "label",
        *(["kind"] if "kind" in columns else []),
        *(_FOR_A_WORLD if "world" in columns.get("kind", ()) else ()),
    ]
    for name in wanted:
        if isinstance(columns.get(name), str) or len(columns.get(name, ())) != len(completions):
            raise InputError(f"The reward needs the column {name!r}, with a value for each of the completions.")
    rows = (dict(zip(wanted, values, strict=True)) for values in zip(*map(columns.get, wanted), strict=True))
    return [float(judge(_text_of(completion), row).right) for completion, row in zip(completions, rows, strict=True)]


def judge(reply: str, row: Mapping[str, Any]) -> Verdict:
    label = Relation.parse(row["label"])
    if len(reply) > MAX_REPLY_LENGTH:
        return Verdict(False, False)
    if row.get("kind") != "world":
        answer = read_answer(reply)
        return Verdict(answer == CHOICES[label], answer is not None)
    case, lexicon = look_up(CASE_NAMES, row["case"], "case"), as_lexicon(row["lexicon"])
    if world := read_world(lines_of_the_answer(reply), lexicon):
        problem = parser_for(lexicon).problem(row["premise"], row["hypothesis"])
        return Verdict(world.satisfies(problem.formulas(case)), True)
    denied = read_answer(reply, [IMPOSSIBLE]) is not None
    return Verdict(denied and case in label.impossible_cases, denied)


def _text_of(completion: Any) -> str:
    """Of messages, the assistant's last. Its content may be a list of parts."""
    if isinstance(completion, str):
        return completion
    messages = completion if isinstance(completion, list | tuple) else [completion]
    own = [one for one in messages if isinstance(one, Mapping) and one.get("role", "assistant") == "assistant"]
    content = own[-1].get("content") if own else None
    if isinstance(content, list | tuple):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, Mapping))
    return content if isinstance(content, str) else ""
