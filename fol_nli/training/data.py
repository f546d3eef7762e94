"""A run's training pairs as batches of tensors."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import TrainerCallback

from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.parser import parser_for
from dataset_builder.logic.relations import Relation
from dataset_builder.support.arrays import Ints
from dataset_builder.support.errors import InputError
from dataset_builder.support.permutations import shuffled, shuffled_range
from dataset_builder.support.seeded_random import SeededRandom, derive_key
from fol_nli.training.runs import Run
from fol_nli.training.tokenising import PlainWordEncoder, encoded

_CONVERSES = np.array([relation.converse.value for relation in Relation])
_RELATION_IDS = np.arange(len(Relation))
_BATCHES_SORTED_TOGETHER = 50


def training_rows(run: Run) -> tuple[list[str], list[str], list[int]]:
    """The run's premises, hypotheses and label ids."""
    premises, hypotheses, labels = run.training_pairs.to_pydict().values()
    return premises, hypotheses, labels


class PairTensors(torch.utils.data.Dataset):
    """The training split, tokenised and padded once. A whole batch is one look-up in each tensor.

    `targets` has, for each relation, the output of the model that stands for it.
    """

    def __init__(self, run: Run, tokenizer: Any, targets: Ints = _RELATION_IDS) -> None:
        premises, hypotheses, labels = training_rows(run)
        if run.recipe.mirror:
            premises, hypotheses = premises + hypotheses, hypotheses + premises
            labels += _CONVERSES[labels].tolist()
        self.tensors = encoded(tokenizer, premises, hypotheses) | {"labels": torch.tensor(targets[labels])}

    def __len__(self) -> int:
        return len(self.tensors["labels"])

    def __getitem__(self, row: int | Tensor) -> dict[str, Tensor]:
        return {name: tensor[row] for name, tensor in self.tensors.items()}

    def __getitems__(self, rows: Sequence[int]) -> dict[str, Tensor]:
        return self[torch.tensor(rows)]


class VariedPairs(torch.utils.data.Dataset, TrainerCallback):
    """Training pairs that change from epoch to epoch: by a curriculum, by respelling, or by sorting by length.

    It is a callback too, by which it learns the epoch. Every epoch has equally many rows, so one that is kept to
    shallow pairs repeats them. A batch depends only on the seed, the epoch and its row numbers, so a resumed run sees
    what an unbroken one would.
    """

    def __init__(self, run: Run, tokenizer: Any, targets: Ints = _RELATION_IDS) -> None:
        self._recipe = run.recipe
        self._seed = run.seed
        self._language = run.language()
        self._encode = PlainWordEncoder(tokenizer)
        self._targets = targets
        premises, hypotheses, self._labels = training_rows(run)
        texts = list(zip(premises, hypotheses, strict=True))
        parse = parser_for(self._language.lexicon).parse
        self._pairs = [
            (parse(premise, self._language), parse(hypothesis, self._language)) for premise, hypothesis in texts
        ]
        self._lengths = np.array([f"{premise} {hypothesis}".count(" ") for premise, hypothesis in texts])
        # A stage of the curriculum lists the pairs up to some depth.
        depths = np.array([max(premise.depth, hypothesis.depth) for premise, hypothesis in self._pairs])
        self._stages = [np.flatnonzero(depths <= depth).tolist() for depth in np.unique(depths)]
        self._orders: dict[int, list[int]] = {}
        self.epoch = 0
        self._paraphrased = GENERATORS[self._language.name].paraphrased if run.recipe.respell else None
        if run.recipe.respell and not self._paraphrased:
            raise InputError(f"The {self._language.name} language has no way to respell its sentences.")

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.epoch = int(state.epoch or 0)

    def __len__(self) -> int:
        return len(self._pairs) * (2 if self._recipe.mirror else 1)

    def __getitems__(self, rows: Sequence[int]) -> dict[str, Tensor]:
        premises, hypotheses, labels = map(list, zip(*self.examples(rows), strict=True))
        return self._encode(premises, hypotheses) | {"labels": torch.tensor(self._targets[labels])}

    def examples(self, rows: Sequence[int]) -> list[tuple[str, str, int]]:
        """The premise, hypothesis and label that each row number stands for in this epoch."""
        stage = self._stage()
        rng = SeededRandom(self._seed, "respell", self.epoch, rows[0])
        if self._recipe.group_by_length:
            order = self._order()
            rows = [order[row] for row in rows]
        examples = []
        for row in rows:
            is_mirrored, place = divmod(row, len(self._pairs))
            index = stage[place % len(stage)]
            premise, hypothesis = (
                self._paraphrased(sentence, rng) if self._paraphrased else str(sentence)
                for sentence in self._pairs[index]
            )
            label = self._labels[index]
            if is_mirrored:
                examples.append((hypothesis, premise, int(_CONVERSES[label])))
            else:
                examples.append((premise, hypothesis, label))
        return examples

    def _stage(self) -> list[int]:
        """The indices of the pairs that the curriculum allows in this epoch."""
        if not self._recipe.curriculum:
            return self._stages[-1]
        return self._stages[min(self.epoch // self._recipe.curriculum, len(self._stages) - 1)]

    def _order(self) -> list[int]:
        """The epoch's rows, for a Trainer that takes them in sequence: shuffled batches, each of similar lengths."""
        if self.epoch not in self._orders:
            self._orders = {self.epoch: self._grouped_by_length()}
        return self._orders[self.epoch]

    def _grouped_by_length(self) -> list[int]:
        batch_size = self._recipe.batch_size
        key = derive_key(self._seed, "batches", self.epoch)
        rows, short_batch = np.split(shuffled_range(len(self), key), [len(self) // batch_size * batch_size])
        stage = np.array(self._stage())
        lengths = self._lengths[stage[rows % len(self._pairs) % len(stage)]]
        # Rows are sorted only within a pool, so that the same ones do not meet in every epoch.
        pools = np.arange(len(rows)) // (batch_size * _BATCHES_SORTED_TOGETHER)
        batches = rows[np.lexsort((lengths, pools))].reshape(-1, batch_size)
        return [*chain.from_iterable(shuffled(batches.tolist(), key)), *short_batch.tolist()]
