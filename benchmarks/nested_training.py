"""Where the time of a training step on fol-nested goes, and how much of a batch is padding, on one core."""

import tempfile
import time
from pathlib import Path

import torch
from transformers import TrainerCallback

from benchmarks.measuring import verdict
from fol_nli.cli.output import print_table
from fol_nli.training.data import VariedPairs
from fol_nli.training.runs import Run
from fol_nli.training.trainer import make_trainer

STEPS = 200


class Meter(TrainerCallback):
    """Wraps the dataset's method that respells and tokenises a batch."""

    def __init__(self, pairs: VariedPairs) -> None:
        self._make, pairs.__getitems__ = pairs.__getitems__, self._timed
        self.batch_seconds = self.started = self.padding = 0.0

    def on_train_begin(self, *arguments: object, **options: object) -> None:
        self.started = time.process_time()

    def _timed(self, rows: list[int]) -> dict[str, torch.Tensor]:
        started = time.process_time()
        batch = self._make(rows)
        self.batch_seconds += time.process_time() - started
        self.padding += 1 - batch["attention_mask"].float().mean().item()
        return batch


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    table = []
    for model, recipe in (("lstm", "nested"), ("transformer", "nested-transformer")):
        for grouped in (True, False):
            run = Run(model, "fol-nested", 0, recipe, {"curriculum": 0, "group_by_length": grouped}, train_size=20_000)
            with tempfile.TemporaryDirectory() as folder:
                trainer = make_trainer(run, Path(folder), max_steps=STEPS, save_strategy="no", use_cpu=True)
                trainer.add_callback(meter := Meter(trainer.train_dataset))
                trainer.train()
            seconds = time.process_time() - meter.started
            share = meter.batch_seconds / seconds
            table.append(
                (
                    model,
                    str(grouped),
                    1000 * seconds / STEPS,
                    100 * share,
                    verdict(share < 0.2),
                    100 * meter.padding / STEPS,
                )
            )
    print_table(("model", "grouped by length", "ms a step", "making the batch %", "under a fifth", "padding %"), table)


if __name__ == "__main__":
    main()
