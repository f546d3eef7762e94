"""Fits the options to the sources: refuses those that would have no effect, and settles which config is meant."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from dataset_builder.release.manifest import Manifest
from dataset_builder.support.errors import InputError, refuse_unused
from fol_nli.dispatch.options import ScoringOptions
from fol_nli.dispatch.sources import LabelFunction, Model, Predictions, Source
from fol_nli.evaluation.replies.report import OWN_TASKS
from fol_nli.evaluation.replies.sources import ReplyFile, ReplySource
from fol_nli.evaluation.report import REPLIES, Report
from fol_nli.loading import data_folder, only_config


def settled(options: ScoringOptions, sources: Collection[Source]) -> ScoringOptions:
    """The options, checked against these sources, with the folder of the data and the config filled in."""
    _refuse_unused_options(options, sources)
    for source in sources:
        if isinstance(source, Model):
            source.require_finished_run()
    if options.data_is_a_file:
        return options
    folder = data_folder(options.data)
    return replace(options, config=options.config or _default_config(options, folder, sources), data=folder)


def on_the_rows_of(report: Report, options: ScoringOptions) -> ScoringOptions:
    """The options that would score another source on the same rows as this report."""
    if report.config == OWN_TASKS:
        return options
    if Path(report.config).is_file():
        return replace(options, data=report.config, sample=report.sample)
    splits = options.splits if report.column == REPLIES else list(report.splits)
    return replace(options, config=report.config, splits=splits, sample=report.sample)


def require_same_rows(report: Report, options: ScoringOptions) -> None:
    """Refuses a report that was made on other rows than the options ask for."""

    def require(option: str, asked: object, found: object) -> None:
        if asked is not None and asked != found:
            raise InputError(f"{report!r} is scored already, with another `{option}`. Pass that to `evaluate` instead.")

    require("config", options.config, report.config)
    require("split", set(options.splits) or None, set(report.splits))
    require("sample", options.sample, report.sample)
    if options.data_is_a_file:
        require("data", Path(str(options.data)).resolve(), Path(report.config).resolve())
    elif options.data is not None:
        require("data", Manifest.load(data_folder(options.data)).config(report.config).rows_hash, report.data_hash)


def _refuse_unused_options(options: ScoringOptions, sources: Collection[Source]) -> None:
    def has(*types: type) -> bool:
        return any(isinstance(source, types) for source in sources)

    files = options.files
    if not has(Model):
        refuse_unused("there is no model to load", **vars(options.loading))
    if not has(ReplySource):
        refuse_unused(
            "there are no replies", reasoning_delimiters=options.reasoning_delimiters, num_proc=options.num_proc
        )
    if not has(Predictions, ReplyFile):
        refuse_unused(
            "it goes with --predictions, a file of predictions or replies",
            id_column=files.id_column,
            prediction_column=files.prediction_column,
            encoding=None if options.data_is_a_file else files.encoding,
        )
    if options.data_is_a_file:
        refuse_unused("the pairs come from a file", config=options.config, split=options.splits or None)
        return
    if files.labels and not has(Predictions, LabelFunction):
        raise InputError("--labels goes with --predictions or --data FILE. A model names its labels in its config.")
    refuse_unused(
        "it goes with --data FILE",
        premise_column=files.premise_column,
        hypothesis_column=files.hypothesis_column,
        label_column=files.label_column,
    )


def _default_config(options: ScoringOptions, folder: Path, sources: Collection[Source]) -> str | None:
    """The config that the sources belong to, or else the build's only one, or else fol-random.

    Replies have no default. With None, they are judged on the tasks that they come with.
    """
    configs = sorted(set(filter(None, map(_config_of, sources))))
    if len(configs) > 1:
        raise InputError(f"These models belong to {' and '.join(configs)}. Choose the rows with --config.")
    if not configs:
        has_replies = any(isinstance(source, ReplySource) for source in sources)
        return only_config(folder) or (None if has_replies else "fol-random")
    if configs[0] not in Manifest.load(folder).configs:
        raise InputError(
            f"The model was trained on {configs[0]}, which is not in {options.data or 'the shipped data'}. Name the "
            "folder of its build with `data` (--data), or name another config with `config` (--config)."
        )
    return configs[0]


def _config_of(source: Source) -> str | None:
    """The config that a model was trained on, or that a log answers."""
    if isinstance(source, Model) and source.run:
        return str(source.run.record["config"])
    return source.config if isinstance(source, ReplySource) else None
