"""The tasks of eval.yaml on local data, since Inspect reads that file only from the Hub."""

import yaml
from inspect_ai import Task, scorer, solver, task
from inspect_ai.dataset import Sample

import fol_nli
from dataset_builder.errors import look_up
from fol_nli.loading import SHIPPED


@task
def prompts(test: str = "fol", data: str | None = None) -> Task:
    """`test` is fol, monotonicity or nonce, and `data` a folder made by `fol-nli build prompts`."""
    specs = {spec["id"]: spec for spec in yaml.safe_load((SHIPPED / "eval.yaml").read_bytes())["tasks"]}
    spec = look_up(specs, test, "test")
    columns = spec["field_spec"]
    samples = [
        Sample(row[columns["input"]], row[columns["choices"]], chr(ord("A") + row[columns["target"]]), row["id"])
        for row in fol_nli.load(spec["config"], spec["split"], data=data)
    ]
    return Task(
        samples,
        solver=[getattr(solver, step["name"])() for step in spec["solvers"]],
        scorer=[getattr(scorer, step["name"])() for step in spec["scorers"]],
    )
