"""95% intervals, by a bootstrap over groups of rows that are not independent of each other."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from dataset_builder.arrays import Ints

Floats = NDArray[np.float64]

CONFIDENCE, RESAMPLES = 0.95, 2_000


def numbered(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def resampled_totals(values: Any, groups: Ints) -> Floats:
    """(rows, columns) → (resamples, columns): each column's sum, when the groups are drawn with replacement."""
    _, groups = np.unique(groups, return_inverse=True)
    sums = np.zeros((groups.max() + 1, values.shape[1]))
    np.add.at(sums, groups, values)
    # Most groups are alike, as there are few outcomes. So it is enough to draw how many of each kind there are.
    kinds, counts = np.unique(sums, axis=0, return_counts=True)
    draws = stats.multinomial.rvs(len(sums), counts / len(sums), RESAMPLES, random_state=np.random.default_rng(0))
    return np.asarray(draws @ kinds)


def percentiles(samples: Floats) -> list[float]:
    return np.quantile(samples, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()


def share_interval(hits: Any, groups: Ints) -> list[float] | None:
    """For the share of rows that are hits. None if there are no rows.

    Percentiles of a bootstrap are too narrow for few rows, and have no width at 0 or 100%. So the bootstrap's spread
    only says how many independent rows these are worth, and Wilson's interval for that many is taken.
    """
    if not len(hits):
        return None
    share, count = float(np.mean(hits)), len(np.unique(groups))
    worth = float(count)
    if count < len(hits) and 0 < share < 1 and count > 1:
        totals = resampled_totals(np.stack([hits, np.ones(len(hits))], 1), groups)
        variance = np.var(totals[:, 0] / totals[:, 1]) * count / (count - 1)
        # With few groups the spread is itself uncertain, for which Student's t allows.
        allowance = (stats.norm.ppf((1 + CONFIDENCE) / 2) / stats.t.ppf((1 + CONFIDENCE) / 2, count - 1)) ** 2
        worth = min(share * (1 - share) / max(variance, 1e-12), 2 * len(hits)) * allowance
    return _wilson(share, worth)


def _wilson(share: float, rows: float) -> list[float]:
    """scipy's own takes only whole numbers of rows."""
    squared = stats.norm.ppf((1 + CONFIDENCE) / 2) ** 2 / rows
    middle, half = share + squared / 2, np.sqrt(squared * (share * (1 - share) + squared / 4))
    return [
        max(min(float((middle - half) / (1 + squared)), share), 0.0),
        min(max(float((middle + half) / (1 + squared)), share), 1.0),
    ]


def difference_interval(first: Floats, second: Floats, groups: Ints) -> list[float]:
    """For the mean of `first` less that of `second`. Each is (seeds, rows), and both are of the same rows.

    Rows and seeds are two sources of chance, whose variances add. Welch's rule gives the degrees of freedom.
    """
    by_row, count = first.mean(0) - second.mean(0), len(np.unique(groups))
    totals = resampled_totals(np.stack([by_row, np.ones(len(by_row))], 1), groups)
    parts = [(np.var(totals[:, 0] / totals[:, 1]) * count / max(count - 1, 1), max(count - 1, 1))]
    parts += [(np.var(one.mean(1), ddof=1) / len(one), len(one) - 1) for one in (first, second) if len(one) > 1]
    variance, difference = sum(part for part, _ in parts), float(by_row.mean())
    if variance < 1e-18:
        return [difference, difference]
    freedom = variance**2 / sum(part**2 / own for part, own in parts)
    ends = stats.t.interval(CONFIDENCE, freedom, difference, np.sqrt(variance))
    return np.clip(ends, -1, 1).tolist()  # Two unlike seeds can give a wider interval than shares can differ by.
