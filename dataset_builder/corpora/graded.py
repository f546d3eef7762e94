"""The fixed tests of each kind of task that ships one, with a split for each level."""

from dataclasses import dataclass

from dataset_builder.languages.configs import Config, Corpus, Request, Split
from dataset_builder.languages.language import Language
from dataset_builder.tasks.kind import Item, Kind, split_name
from dataset_builder.tasks.kinds import KINDS
from dataset_builder.tasks.series import TaskSeries


@dataclass(frozen=True)
class TasksConfig(Config):
    kind: Kind

    languages = ("nested",)
    options = frozenset()
    layout = "tasks"
    is_slow = True

    def draw(self, language: Language, request: Request) -> Corpus:
        sizes = self.kind.tests.rows_by_level
        levels = [TaskSeries((level,), self.kind.name, request.seed, for_test=True) for level in self.kind.levels]
        jobs = [(series, numbers) for series in levels for numbers in series.batches(sizes[series.levels[0]])]
        found: dict[TaskSeries, list[Item]] = {series: [] for series in levels}
        for (series, _), items in zip(jobs, request.workers.map(_items, jobs), strict=True):
            found[series] += items
            request.progress(f"{self.name}: tasks", sum(map(len, found.values())), sum(sizes.values()))
        return {
            split_name(level): Split(
                language,
                language.columns.pairs((*pair, row["label"]) for row, pair in items if pair),
                "test",
                written=[row for row, _ in items],
            )
            for level, items in zip(self.kind.levels, found.values(), strict=True)
        }


TASK_CONFIGS = [
    TasksConfig(kind.tests.config, kind.tests.description, kind)
    for kind in reversed(KINDS.values())
    if kind.tests.config
]


def _items(job: tuple[TaskSeries, range]) -> list[Item]:
    series, numbers = job
    return series.items(numbers)
