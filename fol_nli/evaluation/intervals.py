"""95% intervals that hold for few rows, for rows that come in groups, and for scores near 100%.

Independent rows get Clopper and Pearson's interval. The rest get its generalisation to any bounded mean (Gaffke 2005):
a Bayesian bootstrap over the groups, with one more group that has the worst outcome or the best. That group stands for
what a small sample may have missed, so no interval has zero width, and one more error never raises a bound.

Taking the worst for the lower bound and the best for the upper errs on the wide side. Shares and differences take each
half of the time, which is Lancaster's mid-p correction.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from dataset_builder.support.arrays import Ints

Floats = NDArray[np.float64]

CONFIDENCE = 0.95
_TAILS = (1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2
_RESAMPLES = 2_000
_RESAMPLES_WHEN_CHEAP = 40_000
_CHEAP_SIZE = 50
"""A resample is cheap if the different groups, times the columns, are no more than this."""


def numbered(keys: Iterable[Hashable]) -> Ints:
    """The keys as numbers, in the order in which they first occur.

    >>> numbered(["b", "a", "b"]).tolist()
    [0, 1, 0]
    """
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def share_interval(hits: Any, groups: Ints) -> list[float] | None:
    """The interval for the share of rows that are hits. None if there are no rows."""
    if not len(hits):
        return None
    if len(np.unique(groups)) == len(groups):
        return _clopper_pearson(int(np.sum(hits)), len(hits))
    # Each group keeps its own weights, so that the bounds move with the hits and not with the resampling.
    return _bootstrap(_with_count(hits), groups, _mean, [[0, 1], [1, 1]], merge_equal_groups=False)


def mean_interval(values: Floats, groups: Ints) -> list[float] | None:
    """The interval for the mean of values between 0 and 1, such as each row's share of right replies."""
    if len(np.unique(groups)) == len(groups) and np.isin(values, (0, 1)).all():
        return share_interval(values, groups)
    return _bootstrap(_with_count(values), groups, _mean, [[0, 1], [1, 1]])


def confusion_interval(truth: Ints, predicted: Ints, groups: Ints, score: Callable[[Floats], Floats]) -> list[float]:
    """The interval for a score that is computed from the confusion matrix, such as macro-F1.

    The added group is spread evenly over the labels. Each label's share of it would then be too small for an average
    over labels, which a rare one can sway, so it is scaled by the square root of their number.
    """
    labels, ids = np.unique([truth, predicted], return_inverse=True)
    true_ids, predicted_ids = ids.reshape(2, -1)
    count = max(len(labels), 2)
    worst = (1 - np.eye(count)) / (count - 1) / np.sqrt(count)
    best = np.eye(count) / np.sqrt(count)
    # Each row as a flattened confusion matrix that has a single 1.
    cells = np.eye(count**2, dtype=np.int8)[true_ids * count + predicted_ids]
    return _bootstrap(cells, groups, lambda totals: score(totals.reshape(-1, count, count)), (worst, best), mid_p=False)


def difference_interval(first: Floats, second: Floats, groups: Ints) -> list[float]:
    """The interval for the mean of `first` less that of `second`. Both are (seeds, rows), and of the same rows.

    For one seed each and independent rows, this excludes zero just when McNemar's mid-p test rejects. Seeds are a
    second source of chance, whose variance is added on each side (MOVER), with Welch's degrees of freedom.
    """
    by_row = first.mean(0) - second.mean(0)
    difference = by_row.mean()
    over_rows = _bootstrap(_with_count(by_row), groups, _mean, [[-1, 1], [1, 1]])

    # For each model that has several seeds: the variance of their mean, and its degrees of freedom.
    over_seeds = [
        (np.var(hits.mean(1), ddof=1) / len(hits), len(hits) - 1) for hits in (first, second) if len(hits) > 1
    ]
    seed_variance = sum(variance for variance, _ in over_seeds)
    if not seed_variance:
        return over_rows
    row_variances = ((np.array(over_rows) - difference) / special.ndtri(_TAILS)) ** 2  # One for each end.
    variances = row_variances + seed_variance
    freedom = variances**2 / sum(variance**2 / degrees for variance, degrees in over_seeds)
    return np.clip(difference + special.stdtrit(freedom, _TAILS) * np.sqrt(variances), -1, 1).tolist()


def _clopper_pearson(hits: int, rows: int) -> list[float]:
    """The exact binomial interval, from beta quantiles. `scipy.stats.binomtest` finds it far more slowly."""
    low = special.betaincinv(hits, rows - hits + 1, _TAILS[0]) if hits else 0
    high = special.betaincinv(hits + 1, rows - hits, _TAILS[1]) if hits < rows else 1
    return [float(low), float(high)]


def _with_count(values: Any) -> Floats:
    """Each value beside a 1, so that the totals of the two columns are a sum and a count."""
    return np.stack([values, np.ones(len(values))], 1)


def _mean(totals: Floats) -> Floats:
    return totals[:, 0] / totals[:, 1]


def _bootstrap(
    values: Any,
    groups: Ints,
    score: Callable[[Floats], Floats],
    extremes: Any,
    mid_p: bool = True,
    merge_equal_groups: bool = True,
) -> list[float]:
    """The interval for a score, by a Bayesian bootstrap over the groups.

    `values` are (rows, columns), and `score` takes the weighted totals of the columns, for many resamples at once.
    `extremes` are the worst row that there could be, and the best.
    """
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    sums = np.stack([np.bincount(groups, column) for column in values.T], 1)
    random = np.random.default_rng(0)
    if merge_equal_groups:  # There are few outcomes, and the weights of equal groups add up to one gamma variate.
        groups_with = Counter(map(tuple, sums.tolist()))
        outcomes = sorted(groups_with)
        sums = np.array(outcomes)
        resamples = _RESAMPLES_WHEN_CHEAP if sums.size <= _CHEAP_SIZE else _RESAMPLES
        weights = random.standard_gamma([groups_with[outcome] for outcome in outcomes], (resamples, len(outcomes)))
    else:
        weights = random.standard_exponential((_RESAMPLES, len(sums)))
    totals = weights @ sums

    # The added group has as many rows as the group of an average row.
    added_weight = random.standard_exponential((len(weights), 1)) * (sizes @ sizes / sizes.sum())
    with_worst, with_best = (score(totals + added_weight * np.ravel(row)) for row in extremes)
    if mid_p:
        low, high = np.quantile([with_worst, with_best], _TAILS)
    else:
        low, high = np.quantile(with_worst, _TAILS[0]), np.quantile(with_best, _TAILS[1])
    observed = score(values.sum(0, keepdims=True, dtype=float))[0]
    return [float(min(low, observed)), float(max(high, observed))]
