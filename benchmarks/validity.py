"""Validity tasks: how fast they are made and judged, what guesses earn, whether the verdict shows, and their memory."""

import re
import sys
import tempfile
from collections import Counter, defaultdict
from functools import partial
from itertools import combinations
from math import inf
from statistics import mean, median

import torch

from benchmarks.guesses import Guesser, Row, best_play, rewards
from benchmarks.measuring import FOL_NLI, measure, timed, verdict
from dataset_builder.logic.concepts import conjuncts, opposite
from fol_nli import llm
from fol_nli.cli.output import print_table

TIMED_ITEMS = {-3: 1_000, -2: 1_000, -1: 600, 0: 100, 1: 200, 2: 200, 3: 100, 4: 40, 5: 12, 6: 12}
ITEMS_A_SECOND = {-3: 200, -2: 200, -1: 200, 0: 10, 2: 20, 4: 1, 6: 1 / 15}
REWARD_SECONDS = {2: 0.05, 5: 1}
GUESSED_ROWS = {-3: 600, -2: 600, -1: 600, 0: 200, 1: 400, 2: 400, 3: 200}
CLASSIFIED_ROWS = {-3: 2_000, -2: 2_000, -1: 2_000, 1: 1_500, 2: 2_000, 3: 1_000}
OPENED_ROWS, MOST_TOLD = {0: 200, 1: 400, 2: 400}, 0.6


def speed() -> None:
    """Each reward is the first for its row, so it includes reading the premises."""
    table = []
    llm.judge("", llm.tasks(2, 0)[0])
    for level, count in TIMED_ITEMS.items():
        making, rows = timed(lambda: llm.tasks(count, level, seed=1))  # noqa: B023
        judging = median(timed(partial(llm.judge, row["solution"], row))[0] for row in rows)
        met = count / making >= ITEMS_A_SECOND.get(level, 0) and judging < REWARD_SECONDS.get(level, inf)
        sizes = (median(values) for values in (map(len, rows["premises"]), rows["limit"]))
        table.append((level, *sizes, f"{count / making:.2f}", 1000 * judging, verdict(met)))
    print_table(("level", "premises", "limit", "items a second", "median reward, ms", "targets"), table)


def guesses() -> None:
    drawn = [rewards(llm.tasks(size, level, seed=2).to_list()) for level, size in GUESSED_ROWS.items()]
    levels = list(map(str, GUESSED_ROWS))
    table = [(name, *(100.0 * mean(column[name]) for column in drawn)) for name in drawn[0]]
    print_table(("% earned at level", *levels), [("Rows", *GUESSED_ROWS.values()), *table])
    plays = list(map(best_play, drawn))
    cells = [(name, *(f"{100 * play[name][0]:.0f} ({100 * play[name][1]:.0f})" for play in plays)) for name in plays[0]]
    print_table(("% right (both twins) at level", *levels), cells)


def openings() -> None:
    """Do a solution's first lines tell its verdict? The first four name the witnesses, so ten are tried too."""
    table = []
    for level, size in OPENED_ROWS.items():
        rows = llm.tasks(size, level, seed=4).to_list()
        four, ten = (told_by_opening(rows, lines) for lines in (4, 10))
        table.append((level, size, 100 * four, verdict(four <= MOST_TOLD), 100 * ten))
    print_table(("level", "rows", "% told by four lines", "target", "by ten"), table)


def told_by_opening(rows: list[Row], lines: int) -> float:
    """The share of verdicts that are guessed rightly from the other pairs whose solutions open alike.

    Openings are alike in the kinds of their steps, or in all but the task's own words. The better of the two counts.
    """
    told = []
    for shape_of in (_kinds_of_steps, _without_words):
        shapes = [shape_of(row, [line for line in row["solution"].splitlines() if line][:lines]) for row in rows]
        alike = defaultdict(list)
        for row, shape in zip(rows, shapes, strict=True):
            alike[shape].append(row)
        right = 0.0
        for row, shape in zip(rows, shapes, strict=True):
            verdicts = Counter(other["verdict"] for other in alike[shape] if other["pair_id"] != row["pair_id"])
            lead = 2 * verdicts[row["verdict"]] - verdicts.total()
            right += 0.5 if lead == 0 else lead > 0
        told.append(right / len(rows))
    return max(told)


def _kinds_of_steps(row: Row, opening: list[str]) -> object:
    marks = r"suppose|contradiction|recall|let|premise|conclusion|answer"
    return tuple(frozenset(re.findall(marks, line.lower())) for line in opening)


def _without_words(row: Row, opening: list[str]) -> object:
    guesser = Guesser(row)
    words = "|".join(word[:-1] for word in (*guesser.nouns, *guesser.verbs))
    return re.sub(rf"\b(?:an? )?(?:{words})\w*|\d+", "_", "\n".join(opening))


def surface(row: Row) -> list[float]:
    """Lengths, counts of words, and how evenly the signs of each property are spread, overall and near the
    conclusion."""
    guesser, text = Guesser(row), " ".join(row["premises"])
    denied, *premises = ([part.key for part in conjuncts(claim.concept)] for claim in guesser.claims)
    signs = Counter(key for premise in premises for key in premise)
    other = {part.key: opposite(part).key for claim in guesser.claims for part in conjuncts(claim.concept)}
    votes = [abs(count - signs[other[key]]) for key, count in signs.items()]
    shared = Counter(len(set(denied) & set(premise)) for premise in premises)
    pairs = Counter(frozenset(pair) for premise in premises for pair in combinations(premise, 2))
    return [
        len(premises),
        row["limit"],
        len(text),
        *map(text.count, ("No ", "Every", " not ", " or ", " who ", " every ", " no ", "neither")),
        sum(votes),
        max(votes),
        sum(vote * vote for vote in votes),
        sum(count * signs[other[key]] for key, count in signs.items()),
        sum(signs[key] for key in denied),
        sum(signs[other[key]] for key in denied),
        *(shared[count] for count in range(4)),
        sum(count * count for count in pairs.values()),
        sum(
            len(set(a) & set(b)) == 2 and bool({other[key] for key in a} & set(b)) for a, b in combinations(premises, 2)
        ),
    ]


def classifier() -> None:
    """A linear model and a small network, each tested on every fifth of the pairs after learning from the rest."""
    table = []
    for level, size in CLASSIFIED_ROWS.items():
        rows = llm.tasks(size, level, seed=3)
        features, labels = (
            torch.tensor(list(map(surface, rows))).float(),
            torch.tensor([given == "valid" for given in rows["verdict"]]),
        )
        features, folds = (features - features.mean(0)) / (features.std(0) + 1e-6), torch.arange(size) // 2 % 5
        scores = []
        for hidden in (0, 32):
            right = 0
            for fold in range(5):
                torch.manual_seed(fold)
                layers = [torch.nn.LazyLinear(hidden), torch.nn.ReLU()] if hidden else []
                (model := torch.nn.Sequential(*layers, torch.nn.LazyLinear(1)))(features)
                optimiser = torch.optim.Adam(model.parameters(), 0.01, weight_decay=0.003)
                for _ in range(200):
                    optimiser.zero_grad()
                    logits = model(features[folds != fold])[:, 0]
                    torch.nn.functional.binary_cross_entropy_with_logits(
                        logits, labels[folds != fold].float()
                    ).backward()
                    optimiser.step()
                right += ((model(features[folds == fold])[:, 0] > 0) == labels[folds == fold]).sum().item()
            scores.append(100 * right / size)
        table.append((level, size, *scores, f"50 ± {98 / size**0.5:.1f}"))
    print_table(("level", "rows", "linear, % right", "network", "chance"), table)


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = FOL_NLI, "tasks", "--level", 1, "--workers", 1, "--out", f"{folder}/t.jsonl"
        few, many = (measure(*command, "--size", size).megabytes for size in (400, 4_000))
    print(f"{few:.0f} MB for 400 items, {many:.0f} MB for 4,000: {verdict(many <= 1.1 * few)}")


if __name__ == "__main__":
    parts = {"speed": speed, "guesses": guesses, "openings": openings, "classifier": classifier, "memory": memory}
    for part in sys.argv[1:] or parts:
        parts[part]()
