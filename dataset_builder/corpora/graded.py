"""The config `prompts-graded`: a fixed test of relation tasks at each level."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Config, Corpus, Request, Split
from dataset_builder.languages.language import Language
from dataset_builder.tasks.items import LANGUAGE, LEVELS, Series

ROWS_PER_LEVEL = 280


@dataclass(frozen=True)
class GradedConfig(Config):
    languages = (LANGUAGE,)
    options = frozenset()
    layout = "tasks"
    is_slow = True

    def draw(self, language: Language, request: Request) -> Corpus:
        corpus = {}
        request.progress(f"{self.name}: levels", 0, len(LEVELS))
        for level, (pairs, rows) in enumerate(request.workers.map(partial(_level, language, request.seed), LEVELS)):
            corpus[f"test_level{level}"] = Split(language, pairs, "test", written=rows)
            request.progress(f"{self.name}: levels", level + 1, len(LEVELS))
        return corpus


GRADED = GradedConfig("prompts-graded", "Questions at depths 0 to 5, each over invented words, with worked solutions")


def _level(language: Language, seed: int, level: int) -> tuple[Pairs, list[dict[str, Any]]]:
    problems, rows = zip(*map(Series(level, "relation", seed, for_test=True).item, range(ROWS_PER_LEVEL)), strict=True)
    labelled = ((one.premise, one.hypothesis, row["label"]) for one, row in zip(problems, rows, strict=True))
    return language.columns.pairs(labelled), list(rows)
