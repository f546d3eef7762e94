"""Classification scores, all from the confusion matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def classification_scores(predictions: ArrayLike, references: ArrayLike, names: Sequence[str]) -> dict[str, Any]:
    """Accuracy, macro-F1, MCC, each label's scores, and the confusion matrix, with a row for each true label.

    Macro-F1 averages over the labels that occur or are predicted.
    """
    count = len(names)
    predicted_ids, true_ids = np.asarray(predictions, np.int64), np.asarray(references, np.int64)
    if not len(true_ids) or predicted_ids.shape != true_ids.shape:
        raise ValueError("Predictions and references must be equally long, and not empty.")
    for ids in (predicted_ids, true_ids):
        if ids.min() < 0 or ids.max() >= count:
            raise ValueError(f"Label ids must be between 0 and {count - 1}.")
    confusion = np.bincount(true_ids * count + predicted_ids, minlength=count**2).reshape(count, count)
    scores = matrix_scores(confusion)
    per_relation = {}
    for label, name in enumerate(names):
        of_label = {score: float(scores[score][label]) for score in ("precision", "recall", "f1")}
        per_relation[name] = {**of_label, "rows": int(confusion[label].sum())}
    return {
        **{name: float(scores[name]) for name in ("accuracy", "macro_f1", "mcc")},
        "per_relation": per_relation,
        "confusion_matrix": confusion.tolist(),
    }


def matrix_scores(confusion: NDArray[Any]) -> dict[str, NDArray[np.float64]]:
    """The scores of one confusion matrix, or of many that are stacked along leading dimensions."""
    confusion = confusion.astype(float)
    # For each label: how many rows are right, how many have it, and how many are given it.
    right = confusion.diagonal(0, -2, -1)
    true = _total(confusion)
    predicted = np.einsum("...ij->...j", confusion)
    total = _total(true)
    f1 = _ratio(2 * right, true + predicted)
    spread = np.sqrt(((total**2 - _total(predicted**2)) * (total**2 - _total(true**2))).clip(0))
    return {
        "accuracy": _total(right) / total,
        "macro_f1": _total(f1) / _total(np.sign(true + predicted)),
        "mcc": _ratio(_total(right) * total - _total(predicted * true), spread),
        "precision": _ratio(right, predicted),
        "recall": _ratio(right, true),
        "f1": f1,
    }


def _total(values: Any) -> NDArray[np.float64]:
    """The sum over the last axis. On an axis as short as ours, `sum` is several times slower."""
    return np.asarray(np.einsum("...i->...", values))


def _ratio(above: Any, below: Any) -> NDArray[np.float64]:
    """`above / below`, or zero where `below` is zero."""
    return np.asarray(above / np.where(below, below, np.inf))
