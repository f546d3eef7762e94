"""Plots. They draw on figures of their own, and leave matplotlib's global state alone."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from dataset_builder.atomic import replacing
from dataset_builder.errors import InputError, look_up
from fol_nli.evaluation.labels import NAMES

Bars = Mapping[str, Mapping[str, Sequence[float]]]
"""For each series and each group, the value of every seed."""

_COLOURS = ("#1f5f99", "#e08a1e", "#8c8c8c")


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
    _save(figure, path)


def plot_bars(title: str, bars: Bars, path: Path) -> None:
    """A bar for each mean and a dot for each seed. The PNG records which numbers it shows."""
    groups = list(dict.fromkeys(group for series in bars.values() for group in series))
    figure = Figure(figsize=(8, 1.2 + 0.26 * len(groups) * (len(bars) + 0.6)), layout="constrained")
    axes, height = figure.add_subplot(), 0.84 / len(bars)
    for index, ((name, series), colour) in enumerate(zip(bars.items(), _COLOURS, strict=False)):
        places = [groups.index(group) + (index - (len(bars) - 1) / 2) * height for group in series]
        axes.barh(places, [np.mean(values) for values in series.values()], height, color=colour, label=name)
        for place, values in zip(places, series.values(), strict=True):
            axes.text(101.5, place, f"{np.mean(values):.1f}", va="center", fontsize=8)
            if len(values) > 1:
                axes.plot(values, [place] * len(values), "k.", markersize=3, clip_on=False)
    axes.set_yticks(range(len(groups)), groups)
    axes.set(xlim=(0, 100), ylim=(len(groups) - 0.5, -0.5), xlabel="accuracy (%)", title=title)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(bars), frameon=False)
    _save(figure, path, {"Description": fingerprint(title, bars)})


def fingerprint(title: str, bars: Bars) -> str:
    return hashlib.sha256(json.dumps([title, bars]).encode()).hexdigest()


def _save(figure: Figure, path: Path, metadata: dict[str, str] | None = None) -> None:
    with replacing(path) as partial:
        figure.savefig(partial, format=image_format(path), dpi=110, metadata=metadata)
