"""The layers that composition and comparison share. They take any leading dimensions."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class TensorTerm(nn.Linear):
    """A linear layer over the flattened outer product of two vectors. Its class tells initialisation what it is."""


class Combiner(nn.Module):
    """Joins two vectors l and r into one, with activation f.

    - `linear`: f(W[l; r] + b)
    - `two_term`: f(W[l; r] + b) + f(T(l ⊗ r) + c), Mul and Zuidema's tRNTN
    - `tensor`: f(W[l; r] + b + T(l ⊗ r)), Bowman's RNTN
    - `product`: f(W[l; r; l · r] + b)
    """

    def __init__(self, kind: str, input_size: int, output_size: int, activation: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.kind = kind
        self.activation = activation
        self.linear = nn.Linear((3 if kind == "product" else 2) * input_size, output_size)
        if kind in ("two_term", "tensor"):
            self.tensor = TensorTerm(input_size**2, output_size, bias=kind == "two_term")

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        """(..., input_size) twice → (..., output_size)"""
        linear = self.linear(torch.cat([left, right, left * right] if self.kind == "product" else [left, right], -1))
        if self.kind in ("linear", "product"):
            return self.activation(linear)
        bilinear = self.tensor((left.unsqueeze(-1) * right.unsqueeze(-2)).flatten(-2))
        if self.kind == "tensor":
            return self.activation(linear + bilinear)
        return self.activation(linear) + self.activation(bilinear)


class FrozenEmbedding(nn.Module):
    """Word vectors as a buffer. A frozen parameter would be trainable again after loading."""

    weight: Tensor

    def __init__(self, vocab_size: int, embedding_size: int) -> None:
        super().__init__()
        self.register_buffer("weight", torch.zeros(vocab_size, embedding_size))


def look_up(table: Tensor, rows: Tensor) -> Tensor:
    """(rows, size)[...] → (..., size). A stack of tables, (models, rows, size), takes (models, ...)."""
    if table.dim() == 3:
        starts = torch.arange(len(table), device=rows.device) * table.shape[1]
        rows, table = rows + starts.view(-1, *[1] * (rows.dim() - 1)), table.flatten(0, 1)
    return nn.functional.embedding(rows, table)
