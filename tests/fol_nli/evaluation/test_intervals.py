"""Simulations in which the truth is known. With 600 trials, a true coverage of 95% shows as 93% to 97%."""

import numpy as np
import pytest
from scipy import stats

from fol_nli.evaluation.intervals import difference_interval, share_interval
from fol_nli.evaluation.scores import matrix_scores
from fol_nli.evaluation.splits import ScoredSplit

TRIALS = 600


def coverage(trial, truth, trials=TRIALS):
    dice = np.random.default_rng(0)
    return np.mean([low <= truth <= high for low, high in (trial(dice) for _ in range(trials))])


@pytest.mark.parametrize(
    ("count", "size", "truth"), [(400, 1, 0.8), (1000, 1, 0.995), (200, 2, 0.6), (60, 10, 0.85)],
    ids=["rows", "nearly perfect", "twins", "patterns"],
)  # fmt: skip
def test_a_share_is_covered(count, size, truth):
    groups = np.arange(count).repeat(size)

    def hits(dice):
        return dice.random(count * size) < dice.beta(truth, 1 - truth, count)[groups]

    assert 0.925 <= coverage(lambda dice: share_interval(hits(dice), groups), truth) <= 0.98
    if size == 10:
        assert coverage(lambda dice: share_interval(hits(dice), np.arange(len(groups))), truth, 200) < 0.8


@pytest.mark.parametrize("right", [0, 37, 50])
def test_independent_rows_get_scipys_wilson_interval(right):
    expected = stats.binomtest(right, 50).proportion_ci(method="wilson")
    assert share_interval(np.arange(50) < right, np.arange(50)) == pytest.approx(list(expected))


@pytest.mark.slow
def test_macro_f1_and_mcc_are_covered():
    cells = np.array([[0.4, 0.05, 0.05], [0.05, 0.2, 0.05], [0.02, 0.03, 0.15]])
    truths, dice, covered = matrix_scores(cells * 1000), np.random.default_rng(0), []
    rows = {"premise": [""] * 400, "hypothesis": [""] * 400}
    for _ in range(TRIALS):
        split = ScoredSplit(rows, "abc", *np.divmod(dice.choice(9, 400, p=cells.ravel()), 3), False, np.arange(400))
        found = split.scores({})["intervals"]
        covered.append([found[name][0] <= truths[name] <= found[name][1] for name in ("macro_f1", "mcc")])
    assert np.mean(covered, 0) == pytest.approx([0.95, 0.95], abs=0.025)


@pytest.mark.slow
@pytest.mark.parametrize(("seeds", "spread"), [(1, 0), (3, 0.05), (5, 0.05)])
def test_a_paired_difference_is_covered(seeds, spread):
    groups = np.arange(200).repeat(2)

    def trial(dice):
        hardness = dice.random(200)[groups]
        first, second = (hardness < dice.normal(skill, spread, (seeds, 1)) for skill in (0.7, 0.6))
        return difference_interval(first.astype(float), second.astype(float), groups)

    assert 0.925 <= coverage(trial, 0.1) <= 0.98


def test_a_difference_stays_within_what_shares_can_differ_by():
    unlike_seeds = np.stack([np.ones(100), np.zeros(100)])
    assert difference_interval(unlike_seeds, np.ones((1, 100)), np.arange(100)) == [-1, 1]
