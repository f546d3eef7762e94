"""Names the things that `compare` is given. Those that get the same name are pooled as the seeds of one model."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dataset_builder.support.errors import InputError
from fol_nli.dispatch.options import ScoringOptions
from fol_nli.dispatch.sources import Model, open_sources
from fol_nli.evaluation.provenance import Settings, differing_settings
from fol_nli.evaluation.replies.logs import ModelLogs
from fol_nli.evaluation.report import Report
from fol_nli.training.settings import seeded_run

_SETTINGS_IN_A_NAME = 3


class ComparisonEntry(NamedTuple):
    """One run of a model, under the model's name."""

    name: str
    source: Any
    """What the user gave. After `opened`, a `Source` or a `Report`."""
    is_named_by_user: bool
    """If so, the name is never changed."""


def entries_of(given: Mapping[str, Any] | Sequence[str | os.PathLike[str]]) -> list[ComparisonEntry]:
    """An entry for each run in the first argument of `compare`."""
    entries = list(_from_mapping(given) if isinstance(given, Mapping) else _from_paths(given))
    paths = [Path(entry.source).resolve() for entry in entries if isinstance(entry.source, str | os.PathLike)]
    if len(set(paths)) < len(paths):
        raise InputError("A model is given twice, which would count as two seeds that agree.")
    return entries


def opened(entries: list[ComparisonEntry], options: ScoringOptions) -> list[ComparisonEntry]:
    """The entries with their sources opened, and renamed where a log or a record knows better than the path did."""
    with_sources = [part for entry in entries for part in _opened(entry, options)]
    return _with_experiments_apart(_with_logs_joined(with_sources))


def _from_mapping(sources: Mapping[str, Any]) -> Iterator[ComparisonEntry]:
    for name, given in sources.items():
        is_list = isinstance(given, list | tuple)
        is_model_and_tokenizer = is_list and len(given) == 2 and hasattr(given[1], "pad_token")
        runs = given if is_list and not is_model_and_tokenizer else [given]
        if not runs:
            raise InputError(f"The list of reports of {name} is empty.")
        for source in runs:
            for seed in _seeds(source):
                yield ComparisonEntry(str(name), seed, is_named_by_user=True)


def _from_paths(sources: Sequence[str | os.PathLike[str]]) -> Iterator[ComparisonEntry]:
    """Each is a path, or NAME=PATH. A path's name is the path without its `seedN`, so that seeds get the same name."""
    for given in sources:
        source = os.fspath(given)
        if "=" in source and not Path(source).exists():
            name, path = source.split("=", 1)
        else:
            name, path = "", source
        without_seed = re.sub(r"[-_./]?seed\d+", "", path.rstrip("/")) or path
        for seed in _seeds(path):
            yield ComparisonEntry(name or without_seed, seed, is_named_by_user=bool(name))


def _seeds(source: Any) -> list[Any]:
    """The runs in a folder that `train --seeds` filled, or else the source alone."""
    if not isinstance(source, str | os.PathLike) or Path(source, "config.json").exists():
        return [source]
    return [str(record.parent) for record in sorted(Path(source).glob("seed*/run.json"))] or [source]


def _opened(entry: ComparisonEntry, options: ScoringOptions) -> list[ComparisonEntry]:
    if isinstance(entry.source, Report):
        return [entry]
    sources = open_sources(entry.source, options)
    if len(sources) > 1 and entry.is_named_by_user:
        models = " and ".join(source.name for source in sources)
        raise InputError(f"{entry.source} has logs of {models}, so it cannot have the one name {entry.name}.")
    return [entry._replace(source=source) for source in sources]


def _with_logs_joined(entries: list[ComparisonEntry]) -> list[ComparisonEntry]:
    """The entries, with one model's logs of different tasks joined into one run. The order stays."""
    groups: dict[object, list[ComparisonEntry]] = {}
    for index, entry in enumerate(entries):
        if isinstance(entry.source, ModelLogs):
            users_name = entry.name if entry.is_named_by_user else None
            groups.setdefault((users_name, entry.source.name), []).append(entry)
        else:
            groups[index] = [entry]
    return [entry for group in groups.values() for entry in _joined(group)]


def _joined(group: list[ComparisonEntry]) -> list[ComparisonEntry]:
    """One entry for a model's logs, named as the logs name the model.

    Logs that answer the same task twice are different runs. They stay apart, and their paths go into their names.
    """
    first = group[0]
    if not isinstance(first.source, ModelLogs):
        return group
    logs = [log for entry in group for log in entry.source.logs]
    repeats_a_task = len({log.first_task["id"] for log in logs}) < len(logs)
    if len(group) == 1 or not repeats_a_task:
        name = first.name if first.is_named_by_user else first.source.name
        return [first._replace(name=name, source=ModelLogs(logs))]
    if first.is_named_by_user:
        return group
    return [entry._replace(name=f"{entry.source.name} ({entry.name})") for entry in group]


def _with_experiments_apart(entries: list[ComparisonEntry]) -> list[ComparisonEntry]:
    """The entries, renamed if their paths look like seeds of one model but their settings differ.

    Two runs of `gru` might become `gru (epochs=5)` and `gru (epochs=50)`.
    """
    settings = [_settings_of(entry) for entry in entries]
    by_name: dict[str, list[Settings]] = {}
    for entry, of_entry in zip(entries, settings, strict=True):
        if of_entry is not None:
            by_name.setdefault(entry.name, []).append(of_entry)

    renamed = []
    for entry, of_entry in zip(entries, settings, strict=True):
        if of_entry is None or not (differing := differing_settings(*by_name[entry.name])):
            renamed.append(entry)
            continue
        # So short a name could still be that of two experiments. `Comparison` refuses those.
        shown = (f"{name}={of_entry.get(name, 'default')!s:.12}" for name in differing[:_SETTINGS_IN_A_NAME])
        renamed.append(entry._replace(name=f"{entry.name} ({', '.join(shown)})"))
    return renamed


def _settings_of(entry: ComparisonEntry) -> Settings | None:
    """How a model was trained. None if that is not recorded, or if the entry has to keep its name in any case."""
    if isinstance(entry.source, Model) and not entry.is_named_by_user and entry.source.run:
        return seeded_run(entry.source.run).settings
    return None
