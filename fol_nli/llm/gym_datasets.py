"""Our tasks as datasets of reasoning-gym. Only `register_with_reasoning_gym` imports this."""

from dataclasses import dataclass
from operator import index
from typing import Any, ClassVar

from reasoning_gym.dataset import ProceduralDataset

from dataset_builder.errors import InputError
from dataset_builder.tasks.items import COUNTEREXAMPLE, Series
from fol_nli.llm.rewards import NEEDED_COLUMNS, judge, text_of


@dataclass
class TaskConfig:
    level: int = 2
    seed: int | None = None
    size: int = 500


class Tasks(ProceduralDataset):
    """Item n is row n of `tasks` with the same seed."""

    kind: ClassVar[str]

    def __init__(self, config: TaskConfig) -> None:
        if config.size < 1:
            raise InputError(f"The size must be at least 1, not {config.size!r}.")
        super().__init__(config, config.seed, config.size)
        self._series = Series(config.level, self.kind, self.seed)

    @property
    def category(self) -> str:
        return "logic"

    def __getitem__(self, position: int) -> dict[str, Any]:
        row = self._series.item(number := range(self.size)[index(position)]).row
        metadata = {name: row[name] for name in ("kind", "solution", *NEEDED_COLUMNS[self.kind])}
        origin = {
            "source_dataset": f"fol_nli_{self.kind}",
            "source_index": number,
            "difficulty": {"level": row["level"]},
        }
        return {"question": row["prompt"], "answer": row["answer"], "metadata": origin | metadata}

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        """The default would pay a part for any reply that contains the stored answer, and nothing for another world."""
        return float(judge(text_of(answer), entry["metadata"]).right)


class RelationTasks(Tasks):
    kind = "relation"


class WorldTasks(Tasks):
    kind = "world"


class CounterexampleTasks(Tasks):
    kind = COUNTEREXAMPLE
