"""Saves the charts of the results page. Each PNG records which numbers it shows, so a test can tell a stale one."""

import hashlib
import json
from pathlib import Path

from fol_nli.evaluation.plots import Series, bar_figure, depth_figure, save_figure


def plot_bars(title: str, bars: Series, path: Path) -> None:
    save_figure(bar_figure(title, bars), path, {"Description": fingerprint(title, bars)})


def plot_lines(title: str, bars: Series, path: Path) -> None:
    save_figure(depth_figure({title: bars}), path, {"Description": fingerprint(title, bars)})


def fingerprint(title: str, bars: Series) -> str:
    return hashlib.sha256(json.dumps([title, bars]).encode()).hexdigest()
