"""Scores models.

Start at report.py, which makes the report on a config. Its predictions come from classifier.py, functions.py or
predictions.py. splits.py turns them into figures, with scores.py and intervals.py.

comparison.py compares reports, once pairing.py has put them on the same rows. replies/ makes a report of a language
model's replies, and harness/ has the tasks for lm-evaluation-harness and Inspect.
"""

from pathlib import Path
from typing import Any

from dataset_builder.support.threads import LIBRARIES
from fol_nli.support.extras import require_models_extra

METRIC = str(Path(__file__).with_name("metric"))
"""The folder to give to `evaluate.load`."""


def load_metric() -> Any:
    require_models_extra("evaluate")
    with LIBRARIES:
        import evaluate

        # Metrics with one id share a cache file, so two that are in use at once would take each other's rows.
        return evaluate.load(METRIC, keep_in_memory=True)
