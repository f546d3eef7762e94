"""The charts of the results page."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from fol_nli.evaluation.plots import save_figure

Bars = Mapping[str, Mapping[str, Sequence[float]]]
"""For each series and each group, the value of every seed."""

_COLOURS = ("#1f5f99", "#e08a1e", "#8c8c8c", "#111111")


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


def plot_lines(title: str, bars: Bars, path: Path) -> None:
    """A line for each mean, and a band from the lowest seed to the highest. The groups are depths."""
    figure = Figure(figsize=(7.5, 3.6), layout="constrained")
    axes = figure.add_subplot()
    for (name, series), colour in zip(bars.items(), _COLOURS, strict=True):
        depths, values = list(map(int, series)), np.array(list(series.values()))
        axes.plot(
            depths, values.mean(1), "o-" if values.shape[1] > 1 else "--", color=colour, label=name, clip_on=False
        )
        axes.fill_between(depths, values.min(1), values.max(1), color=colour, alpha=0.2, linewidth=0)
    axes.set(ylim=(0, 100), xlabel="depth of the test pairs", ylabel="both twins right (%)", title=title)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    save_figure(figure, path, {"Description": fingerprint(title, bars)})


def fingerprint(title: str, bars: Bars) -> str:
    return hashlib.sha256(json.dumps([title, bars]).encode()).hexdigest()
