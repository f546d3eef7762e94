"""The Python function that compares models. It scores any that are not scored yet."""

import os
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dataset_builder.errors import InputError, refuse_unused
from dataset_builder.typechecks import typechecked
from fol_nli.loading import Folder
from fol_nli.modelling import config_to_score, evaluate, prediction_file, trained_on

if TYPE_CHECKING:
    from fol_nli.evaluation.comparison import Comparison
    from fol_nli.evaluation.report import Report


@typechecked
def compare(
    reports: Mapping[str, Any] | Sequence[str | os.PathLike[str]],
    config: str | None = None,
    split: str | Sequence[str] | None = None,
    data: Folder = None,
    *,
    by_depth: bool = False,
    sample: int | None = None,
    labels: str | None = None,
    id_column: str | None = None,
    prediction_column: str | None = None,
    encoding: str | None = None,
    vectors: Folder = None,
    device: str | None = None,
    trust_remote_code: bool = False,
    warn: Callable[[str], None] = warnings.warn,
) -> "Comparison":
    """Models by splits, with the difference between each two. Print it, or call `plot`, `to_latex` and the like.

    `reports` maps each model's name to a report, to anything that `evaluate` takes, or to a list of these, one for each
    seed. Or it lists paths, as the command takes them. Whatever is not scored yet is scored on the rows of the reports
    beside it. Reports of different test rows are refused, as is one of other rows than `config`, `split`, `data` or
    `sample` ask for.
    """
    from fol_nli.evaluation.comparison import Comparison
    from fol_nli.evaluation.report import Report

    named = list(_from_mapping(reports) if isinstance(reports, Mapping) else _from_paths(reports))
    paths = [Path(source).resolve() for _, source in named if isinstance(source, str | os.PathLike)]
    if len(set(paths)) < len(paths):
        raise InputError("A model is given twice, which would count as two seeds that agree.")
    for report in (source for _, source in named if isinstance(source, Report)):
        _require_rows(report, config, split, data, sample)
    if like := next((source for _, source in named if isinstance(source, Report)), None):
        config, split, sample = config or like.config, split or list(like.splits), sample or like.to_dict()["sample"]
    if len(own := {trained_on(source) for _, source in named} - {None}) > 1 and not config:
        raise InputError(
            f"These models belong to {' and '.join(sorted(map(str, own)))}. Choose the rows with --config."
        )
    config = config_to_score(None, config or next(iter(own), None), data)
    loading: dict[str, Any] = {"vectors": vectors, "device": device, "trust_remote_code": trust_remote_code}
    columns = {"id_column": id_column, "prediction_column": prediction_column, "encoding": encoding, "labels": labels}
    kinds = {_kind(source) for _, source in named}
    if "model" not in kinds:
        refuse_unused("there is no model to load", **loading)
    if "file" not in kinds:
        refuse_unused("there is no file of predictions", **columns | {"labels": "function" not in kinds and labels})
    scored: dict[str, list[Report]] = {}
    for name, source in named:
        if (kind := _kind(source)) == "file":
            source = prediction_file(Path(source), config, data, warn, **columns)
        if kind != "report":
            options = {"model": loading, "function": {"labels": labels}, "file": {}}[kind]
            source = evaluate(source, config, split, data, sample=sample, warn=warn, **options)
        scored.setdefault(name, []).append(source)
    return Comparison(scored, by_depth)


def _kind(source: Any) -> str:
    from fol_nli.evaluation.report import Report

    if isinstance(source, Report):
        return "report"
    if isinstance(source, str | os.PathLike) and Path(source).is_file():
        return "file"
    return "function" if callable(source) and not hasattr(source, "tokenizer") else "model"


def _require_rows(
    report: "Report", config: str | None, split: str | Sequence[str] | None, data: Folder, sample: int | None
) -> None:
    from dataset_builder.release.manifest import Manifest

    build = None if data is None else Manifest.load(Path(data)).config(report.config).rows_hash
    splits = None if split is None else {split} if isinstance(split, str) else set(split)
    for name, asked, found in (
        ("config", config, report.config),
        ("split", splits, set(report.splits)),
        ("sample", sample, report.to_dict()["sample"]),
        ("data", build, report.data_hash),
    ):
        if asked is not None and asked != found:
            raise InputError(f"{report!r} is scored already, with another `{name}`. Pass that to `evaluate` instead.")


def _from_mapping(sources: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, own in sources.items():
        is_one = not isinstance(own, list | tuple) or (len(own) == 2 and hasattr(own[1], "pad_token"))
        if not is_one and not own:
            raise InputError(f"The list of reports of {name} is empty.")
        for source in [own] if is_one else own:
            yield from ((str(name), seed) for seed in _seeds(source))


def _from_paths(sources: Sequence[str | os.PathLike[str]]) -> Iterator[tuple[str, Any]]:
    """Paths that differ only in `seedN` are seeds of one model, as are those given one name by NAME=PATH."""
    for source in [os.fspath(one) for one in sources]:
        name, _, location = ("", "", source) if Path(source).exists() or "=" not in source else source.partition("=")
        name = name or re.sub(r"[-_./]?seed\d+", "", location.rstrip("/")) or location
        yield from ((name, seed) for seed in _seeds(location))


def _seeds(source: Any) -> list[Any]:
    """A folder that `train --seeds` filled stands for them all."""
    if not isinstance(source, str | os.PathLike) or Path(source, "config.json").exists():
        return [source]
    return [str(record.parent) for record in sorted(Path(source).glob("seed*/run.json"))] or [source]
