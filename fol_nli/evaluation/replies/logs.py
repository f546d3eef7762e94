"""Reads the logs of lm-evaluation-harness and Inspect, as those tools write them.

Only the replies are taken from a log. They are judged again, so that all logs are scored by one version of the judge.
"""

import json
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dataset_builder.support.errors import InputError
from dataset_builder.tasks.kinds import KINDS
from dataset_builder.tasks.prompts import CHOICES
from fol_nli.evaluation.replies.sources import OUT_OF_ROOM, Reply, ReplySource, Task
from fol_nli.llm.messages import after_reasoning

_SAMPLES_NAME = re.compile(r"samples_.+_(?P<date>\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl")
_START_OF_SAMPLES = re.compile(rb'\s*\{\s*"doc_id"\s*:')
_START_OF_RESULTS = re.compile(rb'\s*\{\s*"results"\s*:\s*\{\s*"fol_nli_')
_START_OF_INSPECT_JSON = re.compile(rb'\s*\{\s*"version"\s*:\s*\d+,\s*"status"\s*:')


class Log(ABC):
    """One model's replies to one task."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    @abstractmethod
    def model(self) -> str:
        """The model's name, as the log gives it."""

    @abstractmethod
    def replies(self) -> Iterator[Reply]:
        """Its replies, each with the task that the harness logged beside it."""

    @cached_property
    def first_task(self) -> Task:
        return next((reply.task for reply in self.replies()), {})

    @property
    def is_ours(self) -> bool:
        """Whether it answers a task of fol_nli. A harness's folder may hold the logs of other benchmarks too."""
        return "prompt" in self.first_task and bool(re.fullmatch("[0-9a-f]{16}", str(self.first_task.get("id"))))

    @property
    def config(self) -> str | None:
        """The config that it answers. None for a kind of task whose test is drawn, and not shipped."""
        kind = KINDS.get(self.first_task.get("kind", ""))
        return kind.tests.config if kind else "prompts"


class LmEvalLog(Log):
    """A file that `--log_samples` wrote. The run's settings are in the results file beside it."""

    @cached_property
    def _results(self) -> dict[str, Any]:
        """The content of the results file that has the same date in its name, or nothing if there is none."""
        named = _SAMPLES_NAME.fullmatch(self.path.name)
        beside = sorted(self.path.parent.glob(f"*_{named['date']}.json")) if named else []
        try:
            return dict(json.loads(beside[0].read_bytes())) if beside else {}
        except ValueError as error:
            raise InputError(f"{beside[0]} is damaged: {error}") from None

    @cached_property
    def _model_arguments(self) -> Mapping[str, Any]:
        """What was passed as `--model_args`. The harness hands these to every task as its metadata."""
        tasks = list(self._results.get("configs", {}).values())
        return dict(tasks[0].get("metadata", {})) if tasks else {}

    @property
    def model(self) -> str:
        name, revision = self._results.get("model_name"), self._model_arguments.get("revision")
        return f"{name}@{revision}" if revision else name or self.path.resolve().parent.name

    def replies(self) -> Iterator[Reply]:
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                place = f"{self.path}, line {number}"
                try:
                    if line.strip():
                        yield from self._replies_in(json.loads(line), place)
                except (ValueError, KeyError, TypeError, IndexError):
                    raise InputError(f"{place}: this is no whole sample of lm-eval. Was the file cut short?") from None

    def _replies_in(self, sample: dict[str, Any], place: str) -> Iterator[Reply]:
        task, responses = sample["doc"], sample["resps"]
        blank = Reply(None, task, place, str(self.path))
        if "choices" in task and not isinstance(responses[0][0], str):  # Each choice has its log-likelihood.
            likelihoods = [float(response[0][0]) for response in responses]
            choice = task["choices"][likelihoods.index(max(likelihoods))]
            yield blank._replace(completion=f"Answer: {choice}", shown=choice)
            return
        for repeat, text in enumerate(responses[0]):
            reply = blank._replace(
                completion=text, shown=text, reasoning_delimiters=self._model_arguments.get("reasoning_delimiters")
            )
            if "choices" in task:  # The prompt ends in "Answer:".
                reply = reply._replace(completion=f"Answer: {text}")
            elif self._model_arguments.get("think_end_token") and sample.get("answered"):
                # The harness took the reasoning out, unless it filled the whole reply. That reply had no answer.
                reply = reply._replace(completion=after_reasoning(text))
            if repeat == 0 and "cut_off" in sample:  # The harness measures only the first of its repeats.
                tokens = sample.get("right_tokens")
                known = None if tokens is None or math.isnan(tokens) else int(tokens)
                reply = reply._replace(tokens=known, reached_the_limit=bool(sample["cut_off"]))
            yield reply


class InspectLog(Log):
    """An .eval or .json log. Each epoch is one more reply to its row."""

    @cached_property
    def _header(self) -> Any:
        if not find_spec("inspect_ai"):
            raise InputError(f"{self.path} is a log of Inspect, which reads it. Run: pip install 'fol-nli[llm]'")
        from inspect_ai.log import read_eval_log

        try:
            return read_eval_log(self.path, header_only=True)
        except Exception as error:  # Inspect lets through those of its zip, JSON and validation libraries.
            raise InputError(f"{self.path} is no whole log of Inspect: {error!s:.200}") from None

    @property
    def model(self) -> str:
        """Inspect's name for the model, with its path and revision. Any model from a folder is called `hf/local`."""
        run = self._header.eval
        parts = [run.model, run.model_args.get("model_path"), run.model_args.get("revision")]
        return " ".join(str(part) for part in parts if part)

    def replies(self) -> Iterator[Reply]:
        delimiters = self._header.eval.task_args.get("reasoning_delimiters")
        from inspect_ai.log import read_eval_log_samples

        from fol_nli.evaluation.harness.inspect_tasks import chosen, completion_of

        for sample in read_eval_log_samples(self.path, all_samples_required=False):
            task = {"id": sample.id, "prompt": sample.input} | sample.metadata
            reply = Reply(None, task, f"{self.path}, sample {sample.id}", str(self.path))
            if sample.error or not sample.output.choices:
                yield reply
                continue
            output = sample.output
            # Not every provider says why a reply ended, so our scorer also compares its length with the limit.
            score = next(iter((sample.scores or {}).values()), None)
            was_cut_off = bool(score and (score.metadata or {}).get("cut_off"))
            if sample.choices:
                completion = f"Answer: {chosen(output.completion, CHOICES) or ''}"
            else:
                completion = completion_of(output)
            yield reply._replace(
                completion=completion,
                shown=output.completion,
                tokens=output.usage.output_tokens if output.usage else None,
                reached_the_limit=was_cut_off or output.stop_reason in OUT_OF_ROOM,
                reasoning_delimiters=[delimiters] if isinstance(delimiters, str) else delimiters,
            )


class ModelLogs(ReplySource):
    """One model's logs of one config, as a source of replies."""

    has_tasks = True

    def __init__(self, logs: Sequence[Log]) -> None:
        self.logs = logs
        self.name = logs[0].model
        self.config = logs[0].config

    def replies(self, asked: Mapping[str, Sequence[Task]]) -> Iterator[Reply]:
        for log in self.logs:
            yield from log.replies()

    def test_size(self, kind: str, level: int) -> int | None:
        """The size of our own test, since that is what a harness is given."""
        return KINDS[kind].tests.rows_by_level.get(level)


def logs_by_model(path: Path, config: str | None) -> list[ModelLogs]:
    """The logs that a file is, or that a folder holds. Of a folder, only the logs of `config`, if that is given."""
    logs = _logs_at(path)
    if not logs:
        return []
    if not (logs := [log for log in logs if log.is_ours]):
        raise InputError(f"{path} holds no logged reply to a task of fol_nli.")
    configs = sorted({log.config or "world tasks" for log in logs})
    if config is None and len(configs) > 1:
        raise InputError(f"{path} has logs of {' and '.join(configs)}. Choose one with --config.")
    if config is not None and config not in configs:
        raise InputError(f"{path} has replies to {' and '.join(configs)}, and none to {config}.")
    by_model: dict[str, list[Log]] = {}
    for log in logs:
        if config is None or log.config == config:
            by_model.setdefault(log.model, []).append(log)
    return list(map(ModelLogs, by_model.values()))


def _logs_at(path: Path) -> list[Log]:
    """The logs at a path, told from other files by their first bytes."""
    if path.is_dir() and not (path / "config.json").exists():  # A folder with that file is a model.
        files = sorted(file for pattern in ("*.eval", "*.json", "*.jsonl") for file in path.rglob(pattern))
    else:
        files = [path] if path.is_file() else []
    logs: list[Log] = []
    results_files = []
    for file in files:
        with file.open("rb") as opened:
            start = opened.read(200)
        if file.suffix == ".eval" or _START_OF_INSPECT_JSON.match(start):
            logs.append(InspectLog(file))
        elif _START_OF_SAMPLES.match(start):
            logs.append(LmEvalLog(file))
        elif _START_OF_RESULTS.match(start):
            results_files.append(file)
    if results_files and not logs:
        raise InputError(
            f"{results_files[0]} has lm-eval's scores, and no replies. Run lm-eval with --log_samples, and give the "
            "folder that it writes."
        )
    return logs
