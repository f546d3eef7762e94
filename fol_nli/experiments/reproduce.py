"""Runs experiments: plans their runs, skips the finished ones, and records each as it ends."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from dataset_builder import __version__
from dataset_builder.support.atomic import lock_for
from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress, silent
from dataset_builder.support.workers import process_pool
from fol_nli.experiments.definitions import Entry, Experiment
from fol_nli.experiments.results import Results
from fol_nli.loading import SHIPPED
from fol_nli.support.devices import choose_device
from fol_nli.training.recipes import MODELS, recipe_for
from fol_nli.training.records import read_record
from fol_nli.training.runs import DivergedError, Run, describe_hardware, is_finished

QUICK_EPOCHS = 1
QUICK_SEEDS = 2
QUICK_SAMPLE = 20
_NOT_IN_RESULTS = ("format_version", "finished", "epoch_losses")


class IncompleteError(InputError):
    """Some runs could not be done. All the others are recorded."""


@dataclass(frozen=True)
class Plan:
    """How to carry out experiments. `seeds` replaces each entry's own number."""

    seeds: int | None = None
    quick: bool = False
    data: Path = SHIPPED
    vectors: Path | None = None
    device: str | None = None
    stacked: bool = True
    """Whether the seeds of a model are trained together where they can be."""

    def runs(self, entry: Entry) -> list[Run]:
        count = self.seeds or (min(entry.seeds, QUICK_SEEDS) if self.quick else entry.seeds)
        settings = {**entry.settings, **({"epochs": QUICK_EPOCHS} if self.quick else {})}
        vectors = self.vectors if recipe_for(entry.model, entry.recipe, settings).frozen_embeddings else None
        seeds = range(1 if entry.untrained_sample else count)
        first = Run(entry.model, entry.config, 0, entry.recipe, settings, self.data, vectors, device=self.device)
        return [replace(first, seed=seed) for seed in seeds]

    def stacks(self, run: Run) -> bool:
        """Whether the run can be trained in a stack: one of our models on fixed rows, and if a tree, of one plain
        shape.
        """
        if not self.stacked or run.model not in MODELS or run.recipe.varies_pairs or run.recipe.is_stock:
            return False
        architecture = run.recipe.architecture
        is_plain = not run.language().is_recursive and architecture.get("composition") != "gated"
        return is_plain or architecture.get("encoder") != "tree"

    def sample(self, entry: Entry) -> int | None:
        """On how many rows of each split an untrained model is scored. None for one that is trained."""
        return QUICK_SAMPLE if self.quick and entry.untrained_sample else entry.untrained_sample

    def identity(self, entry: Entry, run: Run) -> dict[str, Any]:
        """What tells the run from all others in the results file."""
        untrained = {"recipe": {"sample": self.sample(entry)}, "recipe_name": "no training"}
        return run.identity() | (untrained if entry.untrained_sample else {})

    def records(self, entry: Entry, results: Results) -> list[dict[str, Any]]:
        """The records of those of the entry's runs that are done."""
        return [record for run in self.runs(entry) if (record := results.find(self.identity(entry, run)))]


@dataclass(frozen=True)
class _Job:
    """The runs that one worker trains together."""

    entry: Entry
    runs: list[Run]


_Outcome = list[dict[str, Any] | InputError]
"""For each of a job's runs, its record or why there is none."""


def reproduce(
    experiments: Sequence[Experiment],
    plan: Plan,
    out: Path,
    results_path: Path,
    workers: int = 1,
    announce: Callable[[str], None] = lambda message: None,
    progress: Progress = silent,
) -> None:
    """Does the runs that the results file lacks, in folders under `out`, and adds their scores to that file.

    `progress` is called in the worker processes, so it must be picklable. On a GPU there is one worker.
    """
    workers = workers if choose_device(plan.device) == "cpu" else 1
    jobs = _enough_for(workers, list(_jobs(experiments, plan, Results.load(results_path))))
    to_go = sum(len(job.runs) for job in jobs)
    announce("1 run to go." if to_go == 1 else f"{to_go} runs to go.")
    results_path.parent.mkdir(parents=True, exist_ok=True)
    failures = []
    for number, (job, outcome) in enumerate(_carry_out(jobs, partial(_attempt, plan, out, progress), workers), 1):
        errors = [str(record) for record in outcome if isinstance(record, InputError)]
        for error in dict.fromkeys(errors):
            failures.append(f"{job.entry.model} on {job.entry.config}: {error}")
            announce(f"Skipped {failures[-1]}")
        if len(errors) == len(outcome):
            continue
        _save(job, outcome, plan, results_path)
        announce(f"Finished {job.entry.model} on {job.entry.config} ({number} of {len(jobs)}).")
    if failures:
        heading = f"The other runs are in {results_path}, but these could not be done:"
        raise IncompleteError("\n".join([heading, *failures]))


def _save(job: _Job, outcome: _Outcome, plan: Plan, results_path: Path) -> None:
    with lock_for(results_path):
        results = Results.load(results_path)
        for run, record in zip(job.runs, outcome, strict=True):
            # Another process may have been quicker.
            if isinstance(record, dict) and not results.find(plan.identity(job.entry, run)):
                results.runs.append(record)
        results.save(results_path)


def _jobs(experiments: Sequence[Experiment], plan: Plan, done: Results) -> Iterator[_Job]:
    """The work that is left. A run that two experiments share comes once, or two workers would
    train into one folder.
    """
    planned: list[dict[str, Any]] = []
    for entry in (entry for experiment in experiments for entry in experiment.entries):
        runs = []
        for run in plan.runs(entry):
            identity = plan.identity(entry, run)
            if not done.find(identity) and identity not in planned:
                planned.append(identity)
                runs.append(run)
        if runs and plan.stacks(runs[0]):
            yield _Job(entry, runs)
        else:
            yield from (_Job(entry, [run]) for run in runs)


def _enough_for(workers: int, jobs: list[_Job]) -> list[_Job]:
    """The jobs, with the largest stacks halved until no worker would be idle."""
    while 0 < len(jobs) < workers:
        largest = max(jobs, key=lambda job: len(job.runs))
        if len(largest.runs) == 1:
            break
        halves = [replace(largest, runs=largest.runs[start::2]) for start in (0, 1)]
        jobs = [job for job in jobs if job is not largest] + halves
    return jobs


def _carry_out(
    jobs: list[_Job], work: Callable[[_Job, bool], _Outcome], workers: int
) -> Iterator[tuple[_Job, _Outcome]]:
    """Each job with its outcome, as it ends. `work` is also told whether it shares the cores with other workers."""
    if workers == 1 or len(jobs) <= 1:
        yield from ((job, work(job, False)) for job in jobs)
        return
    # Otherwise glibc hands a step's tensors back to the system, and every step faults them in again.
    for name in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
        os.environ.setdefault(name, str(1 << 28))
    with process_pool(min(workers, len(jobs))) as pool:
        futures = {pool.submit(work, job, True): job for job in jobs}
        yield from ((futures[future], future.result()) for future in as_completed(futures))


def _attempt(plan: Plan, out: Path, progress: Progress, job: _Job, one_thread: bool) -> _Outcome:
    try:
        return _work(plan, out, progress, job, one_thread)
    except InputError as error:  # A missing download should not cost the other experiments.
        return [error] * len(job.runs)


def _work(plan: Plan, out: Path, progress: Progress, job: _Job, one_thread: bool) -> _Outcome:
    import torch
    from transformers.utils.logging import disable_progress_bar

    from fol_nli.experiments.scores import scores_of

    disable_progress_bar()
    if one_thread:
        torch.set_num_threads(1)
    if sample := plan.sample(job.entry):
        run = job.runs[0]
        facts = {"version": __version__, "hardware": describe_hardware(plan.device), "quick": plan.quick}
        return [plan.identity(job.entry, run) | facts | {"scores": scores_of(run, run.model, sample, progress)}]

    diverged = _train(job.runs, plan, out, progress)
    records: _Outcome = []
    for run in job.runs:
        if run.seed in diverged:
            records.append(diverged[run.seed])
            continue
        record = read_record(out / run.name) or {}
        kept = {key: value for key, value in record.items() if key not in _NOT_IN_RESULTS}
        records.append(kept | {"quick": plan.quick, "scores": scores_of(run, out / run.name, None, progress)})
    return records


def _train(runs: list[Run], plan: Plan, out: Path, progress: Progress) -> dict[int, InputError]:
    """Trains the runs that are not finished. Returns the errors of those that diverge, by seed."""
    from fol_nli.training.stacked.runs import train_stack
    from fol_nli.training.trainer import CHECKPOINTS, train

    diverged: dict[int, InputError] = {}
    for run in runs:
        # The Trainer takes the models that cannot be stacked, and the runs that `fol-nli train` began.
        if not plan.stacks(run) or (out / run.name / CHECKPOINTS).is_dir():
            try:
                train(run, out / run.name, progress)
            except DivergedError as error:
                diverged[run.seed] = error
    if pending := [run for run in runs if run.seed not in diverged and not is_finished(run, out / run.name)]:
        diverged |= train_stack(pending, [out / run.name for run in pending], progress)
    return diverged
