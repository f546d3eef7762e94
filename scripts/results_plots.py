"""The bar charts of the results page."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from fol_nli.evaluation.plots import save_figure

Bars = Mapping[str, Mapping[str, Sequence[float]]]
"""For each series and each group, the value of every seed."""

_COLOURS = ("#1f5f99", "#e08a1e", "#8c8c8c")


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
    save_figure(figure, path, {"Description": fingerprint(title, bars)})


def fingerprint(title: str, bars: Bars) -> str:
    return hashlib.sha256(json.dumps([title, bars]).encode()).hexdigest()
