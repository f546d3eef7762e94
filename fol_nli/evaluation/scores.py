"""Classification scores, all from the confusion matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def classification_scores(predictions: ArrayLike, references: ArrayLike, names: Sequence[str]) -> dict[str, Any]:
    """The matrix has a row for each true label. Macro-F1 averages over the labels that occur or are predicted."""
    count = len(names)
    predicted_ids, true_ids = np.asarray(predictions, np.int64), np.asarray(references, np.int64)
    if not len(true_ids) or predicted_ids.shape != true_ids.shape:
        raise ValueError("Predictions and references must be equally long, and not empty.")
    for ids in (predicted_ids, true_ids):
        if ids.min() < 0 or ids.max() >= count:
            raise ValueError(f"Label ids must be between 0 and {count - 1}.")
    confusion = np.bincount(true_ids * count + predicted_ids, minlength=count**2).reshape(count, count)
    right, true, predicted = (part.astype(float) for part in (confusion.diagonal(), confusion.sum(1), confusion.sum(0)))
    total = true.sum()
    precision, recall = right / np.maximum(predicted, 1), right / np.maximum(true, 1)
    f1 = 2 * right / np.maximum(true + predicted, 1)
    spread = np.sqrt((total**2 - predicted @ predicted) * (total**2 - true @ true))
    return {
        "accuracy": float(right.sum() / total),
        "macro_f1": float(f1[true + predicted > 0].mean()),
        "mcc": float((right.sum() * total - predicted @ true) / spread) if spread else 0.0,
        "per_relation": {
            name: {
                "precision": float(precision[i]),
                "recall": float(recall[i]),
                "f1": float(f1[i]),
                "rows": int(true[i]),
            }
            for i, name in enumerate(names)
        },
        "confusion_matrix": confusion.tolist(),
    }
