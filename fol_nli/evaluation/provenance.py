"""What a report knows of a model's training: its settings, and whether the test rows were held out from it."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple

Status = Literal["holds", "broken", "unknown"]


Settings = dict[str, Any]


class SeededRun(NamedTuple):
    """What a model's record says of how it was trained."""

    seed: int
    settings: Settings
    """All else that decided its weights."""


def differing_settings(*runs: Settings) -> list[str]:
    """The names of the settings that are not the same in all the runs."""
    names = dict.fromkeys(name for settings in runs for name in settings)
    return [name for name in names if any(settings.get(name) != runs[0].get(name) for settings in runs)]


class HoldOutDoubt(NamedTuple):
    """A reason why some splits were not held out from a model, or may not have been."""

    status: Status
    splits: Collection[str]
    reason: str
    """The rest of a sentence that begins with the model's name."""


def status_of(split: str, doubts: Sequence[HoldOutDoubt], was_checked: bool) -> Status:
    """Whether a split was held out. It `holds` only if the model's training was checked, and left no doubt."""
    statuses = {doubt.status for doubt in doubts if split in doubt.splits}
    if "broken" in statuses:
        return "broken"
    return "holds" if was_checked and not statuses else "unknown"
