"""Shows the tables of `reproduce`."""

from collections.abc import Sequence
from pathlib import Path

from fol_nli.cli.output import print_json, print_table
from fol_nli.experiments.definitions import Experiment
from fol_nli.experiments.reproduce import Plan
from fol_nli.experiments.results import Results
from fol_nli.experiments.summary import HEADER, summarise


def print_experiments(experiments: Sequence[Experiment], plan: Plan, results_path: Path, as_json: bool) -> None:
    results = Results.load(results_path)
    tables = {experiment.name: summarise(experiment, results, plan) for experiment in experiments}
    if as_json:
        rows = {name: [dict(zip(HEADER, row, strict=True)) for row in table] for name, table in tables.items()}
        return print_json({"quick": plan.quick, "experiments": rows})
    for experiment in experiments:
        print(experiment.title + (" [QUICK: one epoch, not comparable with the paper]" if plan.quick else ""))
        print_table(HEADER, tables[experiment.name])
        print()
