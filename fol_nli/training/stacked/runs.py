"""Takes stacked runs from their folders' checkpoints to finished model folders.

Each member has a checkpoint of its own, because a restart may group the seeds in another way.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

import torch

from dataset_builder.support.atomic import replacing
from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress, silent
from fol_nli.training.preparation import all_finite, saving
from fol_nli.training.runs import Run, describe_hardware, record_divergence, write_record
from fol_nli.training.stacked.trainer import StackTrainer

CHECKPOINT = "stack-member.pt"


@dataclass
class _Member:
    """One run of a stack, with how far it has come."""

    run: Run
    folder: Path
    losses: list[float] = field(default_factory=list)
    """The mean loss of each finished epoch."""
    seconds: float = 0.0
    state: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, run: Run, folder: Path) -> "_Member":
        path = folder / CHECKPOINT
        if not path.exists():
            return cls(run, folder)
        try:
            return cls(run, folder, **torch.load(path, map_location="cpu"))
        except Exception:  # The zip reader and the unpickler each raise their own kinds.
            raise InputError(f"{path} is damaged. Delete it to train that seed from the start.") from None

    def add_epoch(self, loss: float, seconds: float, state: dict[str, Any]) -> None:
        self.losses.append(round(loss, 5))
        self.seconds += seconds
        self.state = state
        with saving(self.folder), replacing(self.folder / CHECKPOINT) as partial:
            torch.save({"losses": self.losses, "seconds": self.seconds, "state": self.state}, partial)


def train_stack(runs: Sequence[Run], folders: Sequence[Path], progress: Progress = silent) -> dict[int, InputError]:
    """Train the runs together, each from its last whole epoch, and save each as an ordinary model folder.

    A run that diverges does not hold up the others. Returns the errors of such runs, by seed.
    """
    torch.set_flush_denormal(True)
    members = [_Member.load(run, folder) for run, folder in zip(runs, folders, strict=True)]
    # Members that are behind catch up first, and the others join as they are reached. The last stack has them all.
    epochs_done = sorted({len(member.losses) for member in members})
    for start, stop in pairwise([*epochs_done, runs[0].recipe.epochs]):
        trainer = _advance([member for member in members if len(member.losses) == start], start, stop, progress)

    facts = {"engine": f"stack of {len(runs)}", "hardware": describe_hardware(runs[0].device)}
    diverged: dict[int, InputError] = {}
    for index, member in enumerate(members):
        model = trainer.member(index)
        if all_finite(model) and all(map(math.isfinite, member.losses)):
            with saving(member.folder):
                model.save_pretrained(member.folder)
                trainer.tokenizer.save_pretrained(member.folder)
            of_member = {"seconds": round(member.seconds), "epoch_losses": member.losses}
            write_record(member.run, member.folder, finished=True, **facts, **of_member)
        else:
            finite_epochs = len(list(takewhile(math.isfinite, member.losses)))
            epoch = min(finite_epochs + 1, len(member.losses))
            diverged[member.run.seed] = record_divergence(member.run, member.folder, epoch)
        (member.folder / CHECKPOINT).unlink()
    return diverged


def _advance(members: Sequence[_Member], start: int, stop: int, progress: Progress) -> StackTrainer:
    """Trains these members together from epoch `start` up to `stop`, with a checkpoint after each epoch."""
    trainer = StackTrainer([member.run for member in members])
    first = members[0].run
    for member in members:
        write_record(member.run, member.folder, finished=False)
    if start:
        trainer.restore([member.state for member in members])
    seeds = ", ".join(str(member.run.seed) for member in members)
    task = f"{first.model} on {first.config}, epochs of {'seeds' if len(members) > 1 else 'seed'} {seeds}"
    for epoch in range(start, stop):
        started = time.monotonic()
        losses = trainer.train_epoch(epoch)
        seconds = time.monotonic() - started
        for index, member in enumerate(members):
            member.add_epoch(losses[index], seconds, trainer.member_state(index))
        progress(task, epoch + 1, trainer.recipe.epochs)
    return trainer
