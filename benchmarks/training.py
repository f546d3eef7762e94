"""A step through our Trainer beside a bare loop and recursion per example, and stacks beside the stock Trainer.

On a CPU it uses one core. With a GPU, only the comparison of stacks is made.
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
import torch
from torch import Tensor, nn
from transformers import PrinterCallback, Trainer, TrainerCallback

from benchmarks.measuring import verdict
from fol_nli.cli.output import note, print_table
from fol_nli.experiments.definitions import EXPERIMENTS
from fol_nli.loading import SHIPPED
from fol_nli.training.preparation import fresh_model
from fol_nli.training.runs import Run
from fol_nli.training.stacked.trainer import StackTrainer
from fol_nli.training.trainer import make_trainer

ROWS = pq.read_table(SHIPPED / "data/fol-random/train.parquet").to_pydict()
ROUNDS, STEPS_PER_ROUND = 12, 25
STACK_TARGETS, TABLE4_TARGET = {5: 40, 30: 150}, 300

Step = Callable[[int], object]


def now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def milliseconds(step: Step, numbers: Iterator[int], steps: int) -> float:
    started = now()
    for _ in range(steps):
        step(next(numbers))
    return 1000 * (now() - started) / steps


def as_stock_trainer(ours: Trainer) -> Trainer:
    """The stock Trainer, with the same model, data and settings."""
    parts = ours.model, ours.args, ours.data_collator, ours.train_dataset
    stock = Trainer(*parts, optimizer_cls_and_kwargs=ours.optimizer_cls_and_kwargs)
    stock.remove_callback(PrinterCallback)
    return stock


def beside_the_trainer(
    model: str, other: Step, steps: int = STEPS_PER_ROUND, stock: bool = False
) -> tuple[float, float]:
    """Median milliseconds a step. The two take turns, so that a busy machine slows both alike."""
    ours: list[float] = []
    theirs: list[float] = []
    numbers = count()

    class TakeTurns(TrainerCallback):
        started = now()

        def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
            if state.global_step % STEPS_PER_ROUND == 0:
                ours.append(1000 * (now() - self.started) / STEPS_PER_ROUND)
                theirs.append(milliseconds(other, numbers, steps))
                self.started = now()

    with tempfile.TemporaryDirectory() as folder:
        trainer = make_trainer(
            Run(model, "fol-random"), Path(folder), max_steps=ROUNDS * STEPS_PER_ROUND, save_strategy="no"
        )
        if stock:
            trainer = as_stock_trainer(trainer)
        trainer.add_callback(TakeTurns())
        trainer.train()
    return statistics.median(ours[1:]), statistics.median(theirs[1:])


def bare_gru() -> Step:
    """Plain PyTorch on tensors that were padded beforehand, with the two sides of a batch encoded together."""
    tokenizer = fresh_model(Run("gru", "fol-random"))[1]
    sides = torch.stack(
        [tokenizer(ROWS[side], padding=True, return_tensors="pt").input_ids for side in ("premise", "hypothesis")]
    )
    last, labels, order = (
        (sides != 0).sum(-1) - 1,
        torch.tensor(ROWS["label"]),
        torch.randperm(len(ROWS["label"])).split(32),
    )
    embed, gru = nn.Embedding(len(tokenizer), 25), nn.GRU(25, 128)
    head = nn.Sequential(nn.Linear(256, 75), nn.LeakyReLU(), nn.Linear(75, 7))
    optimizer = torch.optim.Adadelta(nn.ModuleList([embed, gru, head]).parameters())

    def step(number: int) -> None:
        rows = order[number]
        states = gru(embed(sides[:, rows].flatten(0, 1).T))[0][last[:, rows].flatten(), torch.arange(64)]
        optimizer.zero_grad()
        nn.functional.cross_entropy(head(torch.cat(states.chunk(2), 1)), labels[rows]).backward()
        optimizer.step()

    return step


def recursive_trntn() -> Step:
    """The same layers and the same batch of 32, with each tree walked on its own."""
    model, tokenizer = fresh_model(Run("trntn", "fol-random"))
    vocabulary, (compose,) = tokenizer.get_vocab(), model.siamese.encoder.compositions
    optimizer = torch.optim.Adadelta(model.parameters(), weight_decay=3e-4)

    def encode(tokens: Iterator[str]) -> Tensor:
        if (token := next(tokens)) != "(":
            return model.siamese.embeddings.weight[vocabulary[token]]
        left, right, _ = encode(tokens), encode(tokens), next(tokens)
        return compose(left, right)

    def step(number: int) -> None:
        rows = slice(32 * number, 32 * number + 32)
        sides = (ROWS[f"{side}_parse"][rows] for side in ("premise", "hypothesis"))
        vectors = [torch.stack([encode(iter(parse.lower().split())) for parse in side]) for side in sides]
        optimizer.zero_grad()
        nn.functional.cross_entropy(model.head(*vectors), torch.tensor(ROWS["label"][rows])).backward()
        optimizer.step()

    return step


def stack(model: str, members: int) -> Step:
    trainer = StackTrainer([Run(model, "fol-random", seed) for seed in range(members)])
    batches = trainer.batches(0)
    return lambda number: trainer.step(batches[number])


def stack_against_the_trainer(members: int) -> tuple[float, float]:
    """Milliseconds a step: of one run in the stock Trainer, and of this many in a stack."""
    steps = STEPS_PER_ROUND if torch.cuda.is_available() else 2
    return beside_the_trainer("gru", stack("gru", members), steps, stock=True)


def table4_seconds() -> float:
    from fol_nli.experiments.reproduce import Plan, reproduce

    with tempfile.TemporaryDirectory() as folder:
        started = now()
        reproduce([EXPERIMENTS["table4"]], Plan(), Path(folder), Path(folder, "results.json"), announce=note)
        return now() - started


def main() -> None:
    on_gpu, table = torch.cuda.is_available(), []
    torch.set_flush_denormal(True)
    if not on_gpu:
        torch.set_num_threads(1)
        ours, bare = beside_the_trainer("gru", bare_gru())
        table.append(
            ("GRU, bare loop", ours, bare, f"{ours / bare:.2f}× its time", "1.2× at most", verdict(ours <= 1.2 * bare))
        )
        ours, slow = beside_the_trainer("trntn", recursive_trntn(), steps=2)
        table.append(("tRNTN, recursion", ours, slow, f"{slow / ours:.1f}× as fast", "15×", verdict(slow >= 15 * ours)))
    for members, target in STACK_TARGETS.items():
        ours, stacked = stack_against_the_trainer(members)
        gain = members * ours / stacked
        judged = verdict(gain >= target) if on_gpu else "no GPU"
        table.append(
            (f"GRU, stack of {members}", ours, stacked, f"{gain:.1f}× the throughput", f"{target}× on a GPU", judged)
        )
    print_table(("beside", "Trainer ms", "other ms", "ratio", "target", ""), table)
    if on_gpu:
        seconds = table4_seconds()
        print(f"All of Table 4: {seconds:.0f} s, against {TABLE4_TARGET} s: {verdict(seconds <= TABLE4_TARGET)}")


if __name__ == "__main__":
    main()
