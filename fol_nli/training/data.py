"""A run's training pairs as batches of tensors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import TrainerCallback

from dataset_builder.errors import InputError
from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.parser import parser_for
from dataset_builder.logic.relations import Relation
from dataset_builder.permutations import shuffled_range
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.seeded_random import SeededRandom, derive_key
from fol_nli.training.runs import Run

_CONVERSES = np.array([relation.converse.value for relation in Relation])


def training_rows(run: Run) -> tuple[list[str], list[str], list[int]]:
    """Premises, hypotheses and labels. Any `train_size` is the start of one fixed order, so the subsets are nested."""
    record = checked_config(run.data, run.config).first_split("train")
    if record is None:
        raise InputError(f"{run.config} has no training split.")
    table = read_split(run.data, record, ["premise", "hypothesis", "label"])
    if run.train_size:
        table = table.take(np.sort(shuffled_range(record.rows, derive_key("train size"))[: run.train_size]))
    premises, hypotheses, labels = table.to_pydict().values()
    return premises, hypotheses, labels


def _encoded(tokenizer: Any, premises: list[str], hypotheses: list[str]) -> dict[str, Tensor]:
    try:
        encoded = tokenizer(premises, hypotheses, padding=True, return_tensors="np")
    except ValueError as error:
        raise InputError(str(error)) from None
    return {name: torch.from_numpy(array) for name, array in encoded.items()}


class PairTensors(torch.utils.data.Dataset):
    """The training split, tokenised and padded once. A whole batch is one look-up in each tensor."""

    def __init__(self, run: Run, tokenizer: Any) -> None:
        premises, hypotheses, labels = training_rows(run)
        if run.recipe.mirror:
            premises, hypotheses = premises + hypotheses, hypotheses + premises
            labels += _CONVERSES[labels].tolist()
        self.tensors = _encoded(tokenizer, premises, hypotheses) | {"labels": torch.tensor(labels)}

    def __len__(self) -> int:
        return len(self.tensors["labels"])

    def __getitem__(self, row: int | Tensor) -> dict[str, Tensor]:
        return {name: tensor[row] for name, tensor in self.tensors.items()}

    def __getitems__(self, rows: Sequence[int]) -> dict[str, Tensor]:
        return self[torch.tensor(rows)]


class VariedPairs(torch.utils.data.Dataset, TrainerCallback):
    """For a curriculum or respelling. It is a callback too, by which it learns the epoch.

    Every epoch has equally many rows, so one that is kept to shallow pairs repeats them. A batch depends only on the
    seed, the epoch and its row numbers, so a resumed run sees what an unbroken one would.
    """

    def __init__(self, run: Run, tokenizer: Any) -> None:
        self._recipe, self._seed, self._tokenizer, self._language = run.recipe, run.seed, tokenizer, run.language()
        premises, hypotheses, self._labels = training_rows(run)
        parse = parser_for(self._language.lexicon).parse
        self._pairs = [
            (parse(premise, self._language), parse(hypothesis, self._language))
            for premise, hypothesis in zip(premises, hypotheses, strict=True)
        ]
        depths = np.array([max(premise.depth, hypothesis.depth) for premise, hypothesis in self._pairs])
        self._stages = [np.flatnonzero(depths <= depth).tolist() for depth in np.unique(depths)]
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
        return _encoded(self._tokenizer, premises, hypotheses) | {"labels": torch.tensor(labels)}

    def examples(self, rows: Sequence[int]) -> list[tuple[str, str, int]]:
        last, curriculum = len(self._stages) - 1, self._recipe.curriculum
        stage = self._stages[min(self.epoch // curriculum, last) if curriculum else last]
        rng, examples = SeededRandom(self._seed, "respell", self.epoch, rows[0]), []
        for row in rows:
            mirrored, place = divmod(row, len(self._pairs))
            chosen = stage[place % len(stage)]
            sides, label = self._pairs[chosen], self._labels[chosen]
            first, second = (str(self._paraphrased(one, rng) if self._paraphrased else one) for one in sides)
            examples.append((second, first, int(_CONVERSES[label])) if mirrored else (first, second, label))
        return examples
