"""The plots of reports and comparisons. Each has a figure of its own, and leaves matplotlib's global state alone."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from dataset_builder.support.atomic import replacing
from dataset_builder.support.errors import InputError, look_up
from fol_nli.evaluation.label_names import NAMES

Series = Mapping[str, Mapping[str, Sequence[float]]]
"""For each model and each group, such as a split or a depth, the value of every seed."""

_COLOURS = ("#1f5f99", "#e08a1e", "#8c8c8c", "#111111", "#2a9d6f", "#c2457e", "#56b4e9", "#8a5a2b")
_MARKERS = "os^Dv"
_HATCHES = ("", "//", "..", "xx", "--")


def image_format(path: Path) -> str:
    if not path.suffix:
        raise InputError(f"End the name {path} with .png, .svg or .pdf.")
    return look_up({".png": "png", ".svg": "svg", ".pdf": "pdf"}, path.suffix.lower(), "image type")


def plot_confusion(report: Mapping[str, Any], path: Path) -> None:
    """Saves a confusion matrix for each split. A cell's colour is its share of the row, and its number the count."""
    names, splits = NAMES[report["column"]], report["splits"]
    across = min(len(splits), 4)
    down = ceil(len(splits) / across)
    figure = Figure(figsize=(5.6 * across, 5.2 * down), layout="constrained")
    for number, (split, scores) in enumerate(splits.items(), 1):
        axes = figure.add_subplot(down, across, number)
        counts = np.array(scores["confusion_matrix"])
        shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, str(count), ha="center", va="center", color=colour, fontsize=9)
        axes.set_xticks(range(len(names)), names, rotation=40, ha="right")
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="predicted", ylabel="true", title=f"{split}: {scores['accuracy']:.1%}")
    save_figure(figure, path)


def bar_figure(title: str, bars: Series, axis: str = "accuracy (%)") -> Figure:
    """A bar for each mean, and a dot for each seed."""
    groups = list(dict.fromkeys(group for series in bars.values() for group in series))
    figure = Figure(figsize=(8, 1.2 + 0.26 * (len(groups) * (len(bars) + 0.6) + len(bars) // 3)), layout="constrained")
    axes = figure.add_subplot()
    height = 0.84 / len(bars)
    handles = []
    for index, series in enumerate(bars.values()):
        places = [groups.index(group) + (index - (len(bars) - 1) / 2) * height for group in series]
        means = [np.mean(values) for values in series.values()]
        colour, hatch = _style(index, _HATCHES)
        handles.append(axes.barh(places, means, height, color=colour, hatch=hatch))
        for place, values in zip(places, series.values(), strict=True):
            axes.text(101.5, place, f"{np.mean(values):.1f}", va="center", fontsize=8)
            if len(values) > 1:
                axes.plot(values, [place] * len(values), "k.", markersize=3, clip_on=False)
    axes.set_yticks(range(len(groups)), groups)
    axes.set(xlim=(0, 100), ylim=(len(groups) - 0.5, -0.5), xlabel=axis)
    axes.set_title(title, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    _add_legend(figure, handles, list(bars), loc="outside lower center", ncols=max(min(80 // _widest(bars), 3), 1))
    return figure


def depth_figure(panels: Mapping[str, Series], axis: str = "both twins right (%)") -> Figure:
    """For each title, a line for each model's mean, and a band from its lowest seed to its highest."""
    names = list(next(iter(panels.values())))
    width = max(5.5, 3 * len(panels)) + 0.6 + 0.08 * _widest(names)
    figure = Figure(figsize=(width, max(3.6, 0.25 * len(names))), layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, lines) in zip(row, panels.items(), strict=True):
        handles = []
        for index, series in enumerate(lines.values()):
            depths = list(map(int, series))
            values = np.array(list(series.values()))  # (depths, seeds)
            colour, marker = _style(index, _MARKERS)
            line = "-" if values.shape[1] > 1 else "--"
            handles += axes.plot(depths, values.mean(1), marker + line, color=colour, markersize=4, clip_on=False)
            axes.fill_between(depths, values.min(1), values.max(1), color=colour, alpha=0.2, linewidth=0)
        axes.set(ylim=(0, 100), xticks=depths, xlabel="depth of the test pairs", title=title)
        axes.spines[["top", "right"]].set_visible(False)
    row[0].set_ylabel(axis)
    _add_legend(figure, handles, names, loc="outside right center")
    return figure


class LevelPoint(NamedTuple):
    """One model's figures at one level. Scores are in %."""

    level: int
    accuracy: float
    low: float
    high: float
    length: float
    """The mean length of its right replies. NaN if it has none."""

    @classmethod
    def of(cls, split: Mapping[str, Any], unit: str) -> "LevelPoint":
        """The point for the figures that a comparison has of a split."""
        accuracy = 100 * split["accuracy"]["mean"]
        low, high = (100 * end for end in split["accuracy"]["interval"])
        return cls(split["level"], accuracy, low, high, split["right_length"][unit] or np.nan)


def level_figure(title: str, curves: Mapping[str, Sequence[LevelPoint]], length_unit: str) -> Figure:
    """Accuracy against level, with its intervals, and beside it the length of the right replies."""
    columns = max(min(100 // _widest(curves), 4), 1)
    figure = Figure(figsize=(9, 3.6 + 0.22 * (len(curves) // columns)), layout="constrained")
    left, right = figure.subplots(1, 2, sharex=True)
    handles = []
    for index, points in enumerate(curves.values()):
        levels, accuracy, low, high, lengths = np.array(sorted(points)).T
        places = levels + (index - (len(curves) - 1) / 2) * 0.2 / len(curves)  # So that no bar hides another.
        style: dict[str, Any] = {"color": _COLOURS[index % len(_COLOURS)], "marker": _MARKERS[index % len(_MARKERS)]}
        errors = accuracy - low, high - accuracy
        handles.append(left.errorbar(places, accuracy, np.abs(errors), capsize=2, markersize=4, **style))
        right.plot(places, lengths, markersize=4, **style)
    left.set(ylim=(-2, 102), ylabel="accuracy (%), with 95% intervals")
    right.set_ylabel(f"mean length of right replies ({length_unit})")
    known = [point.length for points in curves.values() for point in points if point.length > 0]
    if not known:
        right.text(0.5, 0.5, "no right replies", ha="center", transform=right.transAxes)
        right.set_yticks([])
    elif max(known) > 30 * min(known):
        right.set_yscale("log")
    else:
        right.set_ylim(0, 1.08 * max(known))
    for axes in (left, right):
        axes.set(xticks=levels, xlabel="level")
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(title, parse_math=False)
    _add_legend(figure, handles, list(curves), loc="outside lower center", ncols=columns)
    return figure


def _style(index: int, patterns: Sequence[str]) -> tuple[str, str]:
    """The colour and the pattern of a series. The pattern changes each time that the colours run out."""
    rounds, place = divmod(index, len(_COLOURS))
    return _COLOURS[place], patterns[rounds % len(patterns)]


def _widest(names: Iterable[str]) -> int:
    return max(map(len, names)) + 1


def _add_legend(figure: Figure, handles: list[Any], names: list[str], **options: Any) -> None:
    """Adds a legend with the names as they are. matplotlib would drop `_name`, and read `$` as a formula."""
    legend = figure.legend(handles, ["name"] * len(names), frameon=False, **options)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)


def save_figure(figure: Figure, path: Path, metadata: dict[str, str] | None = None) -> None:
    with replacing(path) as partial:
        figure.savefig(partial, format=image_format(path), dpi=110, metadata=metadata)
