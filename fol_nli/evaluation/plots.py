"""The plot of a report. It draws on a figure of its own, and leaves matplotlib's global state alone."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from dataset_builder.atomic import replacing
from dataset_builder.errors import InputError, look_up
from fol_nli.evaluation.label_names import NAMES


def image_format(path: Path) -> str:
    if not path.suffix:
        raise InputError(f"End the name {path} with .png, .svg or .pdf.")
    return look_up({".png": "png", ".svg": "svg", ".pdf": "pdf"}, path.suffix.lower(), "image type")


def plot_confusion(report: Mapping[str, Any], path: Path) -> None:
    """One panel a split. The colour is the share of the row, and the number the count."""
    names, splits = NAMES[report["column"]], report["splits"]
    across = min(len(splits), 4)
    down = -(-len(splits) // across)
    figure = Figure(figsize=(5.6 * across, 5.2 * down), layout="constrained")
    for number, (split, scores) in enumerate(splits.items(), 1):
        axes, counts = figure.add_subplot(down, across, number), np.array(scores["confusion_matrix"])
        shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, str(count), ha="center", va="center", color=colour, fontsize=9)
        axes.set_xticks(range(len(names)), names, rotation=40, ha="right")
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="predicted", ylabel="true", title=f"{split}: {scores['accuracy']:.1%}")
    save_figure(figure, path)


def save_figure(figure: Figure, path: Path, metadata: dict[str, str] | None = None) -> None:
    with replacing(path) as partial:
        figure.savefig(partial, format=image_format(path), dpi=110, metadata=metadata)
