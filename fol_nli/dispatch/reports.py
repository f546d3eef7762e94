"""Has one source scored, and adds to its report what is known of the model's training."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from dataset_builder.support.errors import InputError, look_up, refuse_unused
from dataset_builder.support.progress import Progress
from dataset_builder.support.threads import LIBRARIES
from dataset_builder.support.workers import Workers, core_count
from fol_nli.dispatch.options import ScoringOptions
from fol_nli.dispatch.sources import LabelSource, Model, Predictions, Source
from fol_nli.evaluation.functions import FunctionPredictor
from fol_nli.evaluation.own_pairs import SPLIT, OwnPairs
from fol_nli.evaluation.predictions import PredictionFile, ids_of
from fol_nli.evaluation.replies.report import ReplyScoring
from fol_nli.evaluation.replies.sources import ReplySource
from fol_nli.evaluation.report import Predictor, Report, evaluate_config
from fol_nli.files.pair_files import PairFile
from fol_nli.files.schemes import SCHEMES
from fol_nli.loading import data_folder
from fol_nli.support.progress import progress_display
from fol_nli.training.leaks import doubts_about_config, doubts_about_file
from fol_nli.training.lineage import RecordedRun, trainings_of
from fol_nli.training.settings import seeded_run


def report_of(source: Source, options: ScoringOptions) -> Report:
    """The source's report. The options must have been `settled`."""
    # A function may call us back from threads of its own, so only models take turns.
    with LIBRARIES if isinstance(source, Model) else nullcontext(), progress_display() as progress:
        if isinstance(source, ReplySource):
            report = _report_of_replies(source, options, progress)
        elif options.data_is_a_file:
            report = _report_on_own_pairs(source, options, progress)
        else:
            report = _report_on_config(source, options, progress)
    for warning in report.warnings:
        options.warn(f"Warning: {source.name} {warning}")
    return report


def _report_of_replies(source: ReplySource, options: ScoringOptions, progress: Progress) -> Report:
    if options.data_is_a_file:
        raise InputError("--data FILE holds pairs for a classifier. To judge tasks of your own, add a `reply` column.")
    with Workers(options.num_proc or core_count()) as workers:
        scoring = ReplyScoring(source, options.splits, options.reasoning_delimiters, workers, progress)
        if options.config:
            return scoring.on_config(data_folder(options.data), options.config, options.sample)
        if not source.has_tasks:
            raise InputError(f"Name the config that {source.name} replies to, as in --config prompts-validity.")
        refuse_unused("it goes with --config", split=options.splits or None, sample=options.sample)
        return scoring.on_its_own_tasks()


def _report_on_own_pairs(source: LabelSource, options: ScoringOptions, progress: Progress) -> Report:
    files = options.files
    path = data_folder(options.data)
    file = PairFile(path, files.premise_column, files.hypothesis_column, files.label_column, files.encoding)
    scheme = look_up(SCHEMES, files.labels, "label scheme") if files.labels else None
    pairs = OwnPairs(file, scheme, options.warn)
    predictor = _predictor(source, options, lambda: pairs.ids)
    report = pairs.report(predictor, options.sample, progress, source.identity())

    if not (run := _run_of(source)):
        return report.with_training(None, [], was_checked=False)
    doubts = doubts_about_file(trainings_of(run), SPLIT, report.splits[SPLIT].rows)
    # We do not know what a user's file is meant to hold out, so we never say that it holds.
    return report.with_training(seeded_run(run), list(doubts), was_checked=False)


def _report_on_config(source: LabelSource, options: ScoringOptions, progress: Progress) -> Report:
    folder = data_folder(options.data)
    config = options.config or "fol-random"
    predictor = _predictor(source, options, lambda: ids_of(folder, config))
    report = evaluate_config(predictor, folder, config, options.splits, options.sample, progress, source.identity())

    if not (run := _run_of(source)):
        return report.with_training(None, [], was_checked=False)
    doubts = doubts_about_config(trainings_of(run), folder, config, report.splits, progress)
    return report.with_training(seeded_run(run), list(doubts), was_checked=True)


def _run_of(source: LabelSource) -> RecordedRun | None:
    return source.run if isinstance(source, Model) else None


def _predictor(source: LabelSource, options: ScoringOptions, known_ids: Callable[[], set[str]]) -> Predictor:
    """`known_ids` is a function, since only a file of predictions needs the ids, and they take time to gather."""
    files = options.files
    if isinstance(source, Model):
        return source.load(options.loading)
    if isinstance(source, Predictions):
        return PredictionFile(
            Path(source.given),
            known_ids(),
            options.warn,
            files.id_column,
            files.prediction_column,
            files.encoding,
            files.labels,
        )
    return FunctionPredictor(source.given, files.labels)
