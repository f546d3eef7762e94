"""The fixed tests of tasks at each level: the configs `prompts-graded` and `prompts-counterexample`."""

from dataclasses import dataclass

from dataset_builder.languages.configs import Config, Corpus, Request, Split
from dataset_builder.languages.language import Language
from dataset_builder.tasks.items import COUNTEREXAMPLE, LANGUAGE, LEVELS, Item, Series


@dataclass(frozen=True)
class TasksConfig(Config):
    kind: str
    rows_by_level: tuple[int, ...]

    languages = (LANGUAGE,)
    options = frozenset()
    layout = "tasks"
    is_slow = True

    def draw(self, language: Language, request: Request) -> Corpus:
        levels = [Series(level, self.kind, request.seed, for_test=True) for level in LEVELS[self.kind]]
        jobs = [(one, numbers) for one in levels for numbers in one.batches(self.rows_by_level[one.level])]
        found: dict[int, list[Item]] = {one.level: [] for one in levels}
        for (series, _), items in zip(jobs, request.workers.map(_items, jobs), strict=True):
            found[series.level] += items
            request.progress(f"{self.name}: tasks", sum(map(len, found.values())), sum(self.rows_by_level))
        return {
            f"test_level{level}": Split(
                language,
                language.columns.pairs((*pair, row["label"]) for pair, row in items if pair),
                "test",
                written=[row for _, row in items],
            )
            for level, items in found.items()
        }


GRADED = TasksConfig(
    "prompts-graded",
    "Questions at depths 0 to 5, each over invented words, with worked solutions",
    "relation",
    (280,) * 6,
)
COUNTEREXAMPLES = TasksConfig(
    "prompts-counterexample",
    "Arguments of a dozen to over 400 sentences, to be refuted by a world",
    COUNTEREXAMPLE,
    (100,) * 6 + (25,) * 2,
)


def _items(job: tuple[Series, range]) -> list[Item]:
    series, numbers = job
    return list(map(series.item, numbers))
