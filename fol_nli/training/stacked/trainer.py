"""Trains several seeds of one run at once. On a GPU each step is replayed as a CUDA graph."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import get_scheduler

from dataset_builder.support.permutations import shuffled_range
from dataset_builder.support.seeded_random import derive_key
from fol_nli.support.devices import choose_device
from fol_nli.training.data import PairTensors
from fol_nli.training.preparation import fresh_model, optimizer_for
from fol_nli.training.recipes import Recipe
from fol_nli.training.runs import Run
from fol_nli.training.stacked.layers import Stack, arranged

_NO_ROW = -1
_IGNORED_LABEL = -100
_EAGER_STEPS = 3
"""How many steps are run in the ordinary way before a CUDA graph is captured."""


class StackTrainer:
    """Trains runs that differ in their seeds alone. Each run's model is a member of one `Stack`."""

    def __init__(self, runs: Sequence[Run], device: str | None = None) -> None:
        self.runs = runs
        self.recipe = runs[0].recipe
        self.device = torch.device(device or choose_device(runs[0].device))
        self.members, tokenizers = zip(*map(fresh_model, runs), strict=True)
        self.tokenizer = tokenizers[0]
        self.stack = Stack(self.members).to(self.device)

        data = PairTensors(runs[0], self.tokenizer).tensors
        self.rows = len(data["labels"])
        sentences = arranged(data, self.members[0].config)
        self._premises, self._hypotheses = sentences.contiguous().to(self.device).chunk(2)
        self._labels = data["labels"].to(self.device)
        self.steps_per_epoch = math.ceil(self.rows / self.recipe.batch_size)

        optimizer_class, options = optimizer_for(self.recipe)
        # A graph replays the numbers that it captured, so a rate that changes must live in a tensor.
        self._rate = None
        if self.device.type == "cuda" and self.recipe.optimizer in ("adadelta", "adamw"):
            options["capturable"] = True
        if self.device.type == "cuda" and self.recipe.optimizer == "adamw":
            self._rate = options["lr"] = torch.tensor(self.recipe.learning_rate, device=self.device)
        self.optimizer = optimizer_class(self.stack.parameters(), **options)
        self._rate_factor = _rate_factor(self.recipe, self.steps_per_epoch * self.recipe.epochs)
        fixed_rate = self.recipe.schedule == "constant" and not self.recipe.warmup_steps
        graphed = self.device.type == "cuda" and (fixed_rate or self._rate is not None)
        self._graphed = _GraphedStep() if graphed else None
        self.steps = 0

    def batches(self, epoch: int) -> Tensor:
        """Row numbers (steps, members, batch). A member's order depends on its own seed alone."""
        orders = torch.full((len(self.runs), self.steps_per_epoch * self.recipe.batch_size), _NO_ROW)
        for order, run in zip(orders, self.runs, strict=True):
            order[: self.rows] = torch.from_numpy(shuffled_range(self.rows, derive_key(run.seed, "epoch", epoch)))
        return orders.view(len(self.runs), self.steps_per_epoch, -1).transpose(0, 1).contiguous().to(self.device)

    def train_epoch(self, epoch: int) -> list[float]:
        """Trains for one epoch, and returns each member's mean loss."""
        total = torch.zeros(len(self.runs), device=self.device)
        for rows in self.batches(epoch):
            total += self.step(rows)
        return (total / self.steps_per_epoch).tolist()

    def step(self, rows: Tensor) -> Tensor:
        """One update from the rows (members, batch), where -1 fills up a short batch. Returns each member's loss."""
        rate = self.recipe.learning_rate * self._rate_factor(self.steps)
        if self._rate is None:
            self.optimizer.param_groups[0]["lr"] = rate
        else:
            self._rate.fill_(rate)
        self.steps += 1
        return self._graphed(self._eager_update, rows) if self._graphed else self._eager_update(rows)

    def _eager_update(self, rows: Tensor) -> Tensor:
        self.optimizer.zero_grad()
        logits = self.stack(torch.cat([self._premises[rows], self._hypotheses[rows]], 1))
        labels = self._labels[rows].masked_fill(rows == _NO_ROW, _IGNORED_LABEL)
        by_row = nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
        losses = by_row.view_as(rows).sum(1) / (rows != _NO_ROW).sum(1)
        losses.sum().backward()
        if self.recipe.max_grad_norm:
            self._clip_each_member()
        self.optimizer.step()
        return losses.detach()

    def _clip_each_member(self) -> None:
        gradients = [parameter.grad for parameter in self.stack.parameters() if parameter.grad is not None]
        norms = torch.stack([gradient.flatten(1).norm(dim=1) for gradient in gradients]).norm(dim=0)
        scales = (self.recipe.max_grad_norm / (norms + 1e-6)).clamp(max=1)
        for gradient in gradients:
            gradient.mul_(scales.view(-1, *[1] * (gradient.dim() - 1)))

    def member(self, index: int) -> Any:
        """An ordinary model with this member's present weights."""
        self.members[index].load_state_dict(self.stack.member_weights(index))
        return self.members[index]

    def member_state(self, index: int) -> dict[str, Any]:
        """All that this member needs to go on, in any stack."""
        moments = self.optimizer.state_dict()["state"]
        return {
            "weights": _slice_of_member(self.stack.state_dict(), index),
            "moments": {number: _slice_of_member(tensors, index) for number, tensors in moments.items()},
            "steps": self.steps,
        }

    def restore(self, states: Sequence[dict[str, Any]]) -> None:
        """Goes on from each member's saved state. All must be at the same step."""
        self.stack.load_state_dict(_stacked_slices([state["weights"] for state in states]))
        moments = {
            number: _stacked_slices([state["moments"][number] for state in states]) for number in states[0]["moments"]
        }
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": moments})
        if self._rate is not None:
            self.optimizer.param_groups[0]["lr"] = self._rate
        self.steps = states[0]["steps"]


def _slice_of_member(tensors: dict[str, Tensor], index: int) -> dict[str, Tensor]:
    """One member's part of each tensor. A scalar, such as an optimiser's count of steps, is common to all."""
    return {name: (tensor[index] if tensor.dim() else tensor).to("cpu", copy=True) for name, tensor in tensors.items()}


def _stacked_slices(slices: Sequence[dict[str, Tensor]]) -> dict[str, Tensor]:
    return {
        name: torch.stack([of_member[name] for of_member in slices]) if first.dim() else first
        for name, first in slices[0].items()
    }


class _GraphedStep:
    """Runs a step eagerly until its memory is allocated, captures it once, and replays it from then on.

    It is handed the step each time and keeps no hold on its trainer. In a reference cycle an old graph would live until
    the garbage collector ran, which could be during the next capture, and that breaks the capture.
    """

    def __init__(self) -> None:
        self._calls = 0
        self._graph = torch.cuda.CUDAGraph()

    def __call__(self, update: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
        self._calls += 1
        if self._calls <= _EAGER_STEPS:
            side = torch.cuda.Stream()
            side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(side):
                losses = update(rows)
            torch.cuda.current_stream().wait_stream(side)
            return losses
        if self._calls == _EAGER_STEPS + 1:
            self._rows = rows.clone()
            with torch.cuda.graph(self._graph):
                self._losses = update(self._rows)
        self._rows.copy_(rows)
        self._graph.replay()
        return self._losses


def _rate_factor(recipe: Recipe, steps: int) -> Callable[[int], float]:
    """The Trainer's own schedule, as a function of the step."""
    scheduler = get_scheduler(recipe.scheduler_type, torch.optim.SGD([torch.zeros(1)]), recipe.warmup_steps, steps)
    factor: Callable[[int], float] = scheduler.lr_lambdas[0]
    return factor
