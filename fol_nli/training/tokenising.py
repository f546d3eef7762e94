"""Pairs of sentences as padded tensors."""

from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dataset_builder.support.errors import InputError
from fol_nli.models import SiameseTokenizer


def encoded(tokenizer: Any, premises: list[str], hypotheses: list[str]) -> dict[str, Tensor]:
    try:
        arrays = tokenizer(premises, hypotheses, padding=True, return_tensors="np")
    except ValueError as error:
        raise InputError(str(error)) from None
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


class PlainWordEncoder:
    """A fast form of `encoded` for sentences in plain words, which is called at every step of training.

    Our own tokenizer has one token a word, so a cache of the words does its work in a tenth of the time.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._id_of = cache(self._look_up)

    def _look_up(self, word: str) -> int:
        try:
            (token_id,) = self._tokenizer(word, add_special_tokens=False)["input_ids"]
        except ValueError as error:
            raise InputError(str(error)) from None
        return int(token_id)

    def __call__(self, premises: list[str], hypotheses: list[str]) -> dict[str, Tensor]:
        tokenizer = self._tokenizer
        if type(tokenizer) is not SiameseTokenizer or tokenizer.padding_side != "right":
            return encoded(tokenizer, premises, hypotheses)
        opening, closing = ([tokenizer.cls_token], [tokenizer.sep_token]) if tokenizer.cls_token else ([], [])
        firsts = [opening + text.split() + closing for text in premises]
        rows = [first + text.split() + closing for first, text in zip(firsts, hypotheses, strict=True)]
        first_lengths = np.array(list(map(len, firsts)))[:, None]
        lengths = np.array(list(map(len, rows)))[:, None]
        places = np.arange(lengths.max())
        mask = places < lengths
        ids = np.full(mask.shape, tokenizer.pad_token_id, np.int64)
        ids[mask] = np.fromiter(map(self._id_of, chain.from_iterable(rows)), np.int64, mask.sum())
        arrays = {"input_ids": ids, "token_type_ids": mask & (places >= first_lengths), "attention_mask": mask}
        return {name: torch.from_numpy(array).long() for name, array in arrays.items()}
