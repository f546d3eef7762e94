"""Our tasks as datasets of reasoning-gym. Only `register_with_reasoning_gym` imports this."""

from dataclasses import dataclass
from operator import index
from typing import Any, ClassVar

from reasoning_gym.coaching import BaseCurriculum, ScalarAttributeDefinition
from reasoning_gym.dataset import ProceduralDataset

from dataset_builder.support.errors import InputError
from dataset_builder.tasks.kind import Kind
from dataset_builder.tasks.kinds import KINDS
from dataset_builder.tasks.series import TaskSeries
from fol_nli.llm.messages import text_of
from fol_nli.llm.rewards import judge


@dataclass
class TaskConfig:
    level: int = 2
    seed: int | None = None
    size: int = 500

    kind: ClassVar[Kind]

    def validate(self) -> None:
        TaskSeries((self.level,), self.kind.name)
        if self.size < 1:
            raise InputError(f"The size must be at least 1, not {self.size!r}.")


class Tasks(ProceduralDataset):
    """The tasks of one kind and level. Item n is row n of `tasks` with the same seed."""

    def __init__(self, config: TaskConfig) -> None:
        super().__init__(config, config.seed, config.size)

    @property
    def category(self) -> str:
        return "logic"

    def __getitem__(self, position: int) -> dict[str, Any]:
        kind = self.config.kind
        number = range(self.size)[index(position)]  # As for a list, a negative position counts from the end.
        ((row, _),) = TaskSeries((self.config.level,), kind.name, self.seed).items(range(number, number + 1))
        metadata = {name: row[name] for name in ("kind", "solution", *kind.needs)}
        origin = {
            "source_dataset": f"fol_nli_{kind.name}",
            "source_index": number,
            "difficulty": {"level": row["level"]},
        }
        return {"question": row["prompt"], "answer": row["answer"], "metadata": origin | metadata}

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        """1.0 for a right answer, and 0.0 for any other.

        The default would pay a part for any reply that contains the stored answer, and nothing for another world.
        """
        reply = text_of(answer)
        judgement = judge(reply, entry["metadata"])
        if not judgement.answer:  # reasoning-gym's callers cut the answer out of its tags, so it gets a marker back.
            judgement = judge(f"Answer: {reply}", entry["metadata"])
        return float(judgement.right)


class Levels(BaseCurriculum):
    config_class: ClassVar[type[TaskConfig]]

    def __init__(self) -> None:
        super().__init__(type(self).__name__, self.config_class)
        levels = list(self.config_class.kind.levels)
        self._define_attributes(ScalarAttributeDefinition(name="level", field_name="level", levels=levels))


def _class(name: str, base: type, **attributes: Any) -> Any:
    """A new subclass of `base`. It gets a name in this module, by which a worker process finds it."""
    globals()[name] = type(name, (base,), {"__module__": __name__, **attributes})
    return globals()[name]


def _classes(kind: Kind) -> tuple[Any, Any, Any]:
    """The dataset, config and curriculum that reasoning-gym wants for a kind of task."""
    title = kind.name.title()
    config = _class(f"{title}Config", TaskConfig, kind=kind)
    return _class(f"{title}Tasks", Tasks), config, _class(f"{title}Levels", Levels, config_class=config)


CLASSES = {f"fol_nli_{name}": _classes(kind) for name, kind in KINDS.items()}
