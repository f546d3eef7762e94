"""The benchmark's scores as a local `evaluate` metric. Load it with `fol_nli.evaluation.load_metric()`."""

from typing import Any

import datasets
import evaluate
import numpy as np

from dataset_builder.logic.relations import LABELS
from fol_nli.evaluation.scores import classification_scores

_INPUTS = """
Args:
    predictions, references: label ids.
    label_names: what the ids stand for. Default: the seven relations.
Returns:
    accuracy, macro_f1, mcc, per_relation (precision, recall, f1, rows) and confusion_matrix (a row per true label).
"""


class _PerRelation(dict[str, dict[str, float]]):
    """Each label's scores. To numpy it is a matrix, since the evaluator's bootstrap wants numbers for every value."""

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array([list(scores.values()) for scores in self.values()], dtype)


class FolNli(evaluate.Metric):
    def _info(self) -> Any:
        return evaluate.MetricInfo(
            description="Accuracy, macro-F1, MCC, per-relation scores and the confusion matrix.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": datasets.Value("int64"), "references": datasets.Value("int64")}),
        )

    def _compute(self, predictions: Any, references: Any, label_names: tuple[str, ...] = LABELS) -> dict[str, Any]:
        scores = classification_scores(list(predictions), list(references), label_names)
        return scores | {"per_relation": _PerRelation(scores["per_relation"])}
