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
    - `difference`: f(W relu[l − r; r − l; l + r; −l − r] + b), which has a part for each of the four cases
    """

    def __init__(self, kind: str, input_size: int, output_size: int, activation: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.kind = kind
        self.activation = activation
        self.linear = nn.Linear({"product": 3, "difference": 4}.get(kind, 2) * input_size, output_size)
        if kind in ("two_term", "tensor"):
            self.tensor = TensorTerm(input_size**2, output_size, bias=kind == "two_term")

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        """(..., input_size) twice → (..., output_size)"""
        if self.kind == "difference":
            half = torch.cat([left - right, left + right], -1)
            return self.activation(self.linear(torch.cat([half, -half], -1).relu()))
        linear = self.linear(torch.cat([left, right, left * right] if self.kind == "product" else [left, right], -1))
        if self.kind in ("linear", "product"):
            return self.activation(linear)
        bilinear = self.tensor((left.unsqueeze(-1) * right.unsqueeze(-2)).flatten(-2))
        if self.kind == "tensor":
            return self.activation(linear + bilinear)
        return self.activation(linear) + self.activation(bilinear)


class GatedComposition(nn.Module):
    """norm(A(l) · r + B(l) + MLP[l; r]): the left phrase scales the right one, dimension by dimension.

    A scale can change signs, so what `not` and the quantifiers do is within easy reach of training.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.gate = nn.Linear(size, 2 * size)
        self.mixer = nn.Sequential(nn.Linear(2 * size, 2 * size), nn.GELU(), nn.Linear(2 * size, size))
        self.norm = nn.LayerNorm(size)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        scale, shift = self.gate(left).chunk(2, -1)
        return self.norm(torch.addcmul(shift, scale, right) + self.mixer(torch.cat([left, right], -1)))


class FrozenEmbedding(nn.Module):
    """Word vectors as a buffer. A frozen parameter would be trainable again after loading."""

    weight: Tensor

    def __init__(self, vocab_size: int, embedding_size: int) -> None:
        super().__init__()
        self.register_buffer("weight", torch.zeros(vocab_size, embedding_size))

    def forward(self, input_ids: Tensor) -> Tensor:
        return nn.functional.embedding(input_ids, self.weight)
