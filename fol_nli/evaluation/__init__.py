"""The metric, reports, plots, and tasks for language models."""

from pathlib import Path
from typing import Any

from fol_nli.extras import require_models_extra

METRIC = str(Path(__file__).with_name("metric"))
"""The folder to give to `evaluate.load`."""


def load_metric() -> Any:
    require_models_extra("evaluate")
    import evaluate

    return evaluate.load(METRIC)
