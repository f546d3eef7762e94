"""Many models of one architecture as one module, with each weight stacked along a new first dimension.

Every product becomes a batched one, so a step for all the members costs about as many operations as
a step for one. No value passes from one member to another.
"""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from fol_nli.models import SiameseForSequenceClassification
from fol_nli.models.encoders import RecurrentEncoder, SumEncoder, TreeEncoder
from fol_nli.models.modeling_siamese import sentence_places, sides_of
from fol_nli.training.stacked.prefixes import prefix_tree


class _Stacked(nn.Module):
    """Holds the members' tensors under their own names. Matrices are kept transposed, as products want them."""

    def __init__(self, members: Sequence[nn.Module], transpose: bool) -> None:
        super().__init__()
        self.transpose = transpose
        for name, first in members[0].state_dict(keep_vars=True).items():
            stacked = self.reoriented(torch.stack([getattr(member, name).detach() for member in members])).contiguous()
            if isinstance(first, nn.Parameter):
                self.register_parameter(name, nn.Parameter(stacked))
            else:
                self.register_buffer(name, stacked)

    def reoriented(self, tensors: Tensor) -> Tensor:
        """The stacked tensors, turned from a member's layout into ours, or back."""
        return tensors.mT if self.transpose and tensors.dim() == 3 else tensors


class _StackedLinear(_Stacked):
    weight: Tensor

    def forward(self, inputs: Tensor) -> Tensor:
        """(members, rows, in) → (members, rows, out)"""
        return _affine(inputs, self.weight, getattr(self, "bias", None))


def _affine(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.bmm(inputs, weight) if bias is None else torch.baddbmm(bias.unsqueeze(1), inputs, weight)


def look_up(tables: Tensor, rows: Tensor) -> Tensor:
    """Each member's rows of its own table: (members, rows, size) and (members, ...) → (members, ..., size)."""
    starts = torch.arange(len(tables), device=rows.device) * tables.shape[1]
    return nn.functional.embedding(rows + starts.view(-1, *[1] * (rows.dim() - 1)), tables.flatten(0, 1))


class _StackedSum(nn.Module):
    """The sum encoder. Like the other stacked encoders, it takes the members' word vectors and what
    `arranged` gives.
    """

    def __init__(self, members: Sequence[Any]) -> None:
        super().__init__()
        self.config = members[0].config

    def forward(self, vectors: Tensor, tokens: Tensor) -> Tensor:
        return (look_up(vectors, tokens) * (tokens != self.config.pad_token_id).unsqueeze(-1)).sum(-2)


class _StackedTree(nn.Module):
    """The tree encoder, for the two languages that do not nest.

    Once each `not` is joined to its word, all of a language's trees have one shape: ((Q N) (V (Q N))) for a first-order
    sentence, and ((Q A) B) for a monotonicity one.
    """

    def __init__(self, members: Sequence[Any]) -> None:
        super().__init__()
        self.config = members[0].config
        self.compositions: Any = _stack([member.compositions for member in members])

    def forward(self, vectors: Tensor, leaves: Tensor) -> Tensor:
        # An untied model has three compositions, and any other uses its one composition three times.
        negate, restrict, apply = list(self.compositions) * (3 // len(self.compositions))
        # `not` + word depends on the word alone, so it is composed once for the vocabulary.
        not_vector = vectors.narrow(-2, self.config.not_token_id, 1).expand_as(vectors)
        terms = look_up(torch.cat([vectors, negate(not_vector, vectors)], -2), leaves).unbind(-2)
        if len(terms) == 3:
            return apply(restrict(terms[0], terms[1]), terms[2])
        quantifiers, nouns = torch.cat([terms[0], terms[3]], -2), torch.cat([terms[1], terms[4]], -2)
        subject, object_ = restrict(quantifiers, nouns).chunk(2, -2)
        return apply(subject, apply(terms[2], object_))


def arranged(pairs: dict[str, Tensor], config: Any) -> Tensor:
    """All the premises and then all the hypotheses, as token ids padded on the right.

    For a tree they are its 3 or 5 leaves: a word's id, plus the size of the vocabulary if it is negated.
    """
    places, mask = sentence_places(sides_of(pairs["attention_mask"].bool(), pairs["token_type_ids"]))
    tokens = pairs["input_ids"].flatten()[places].masked_fill(~mask, config.pad_token_id)
    if config.encoder != "tree":
        return tokens
    is_not = tokens == config.not_token_id
    leaves = tokens + nn.functional.pad(is_not, (1, -1)) * config.vocab_size
    return leaves[mask & ~is_not].view(len(tokens), -1)


class _StackedRecurrent(nn.Module):
    """PyTorch's SRN, GRU and LSTM equations. On a CPU, sentences that begin alike share their first states."""

    def __init__(self, members: Sequence[Any]) -> None:
        super().__init__()
        self.config = members[0].config
        self.rnn: Any = _Stacked([member.rnn for member in members], transpose=True)

    def forward(self, vectors: Tensor, tokens: Tensor) -> Tensor:
        return (self.over_prefixes if tokens.is_cpu else self.over_positions)(vectors, tokens)

    def over_positions(self, vectors: Tensor, tokens: Tensor) -> Tensor:
        """Steps through all the sentences word by word. Its shapes do not depend on the tokens, as
        a CUDA graph needs.
        """
        by_position = zip(*(look_up(table, tokens).unbind(2) for table in self._word_tables(vectors)), strict=True)
        present = (tokens != self.config.pad_token_id).unsqueeze(-1).unbind(2)
        state = self._step(next(by_position), [])
        last = state[0]
        for inputs, is_word in zip(by_position, present[1:], strict=True):
            state = self._step(inputs, state)
            last = torch.where(is_word, state[0], last)
        return last

    def over_prefixes(self, vectors: Tensor, tokens: Tensor) -> Tensor:
        """Computes one state for each distinct prefix in a member's batch, which is about half the arithmetic."""

        def pick(rows: Tensor, which: Tensor) -> Tensor:
            return rows.index_select(0, which).view(len(tokens), -1, rows.shape[1])

        words, parents, ends = prefix_tree(tokens.numpy(), self.config.vocab_size, self.config.pad_token_id)
        tables = [table.flatten(0, 1) for table in self._word_tables(vectors)]
        levels: list[list[Tensor]] = [[]]
        for word, parent in zip(words, parents, strict=True):
            state = self._step([pick(table, word) for table in tables], [pick(part, parent) for part in levels[-1]])
            levels.append([part.flatten(0, 1) for part in state])
        return pick(torch.cat([state[0] for state in levels[1:]]), ends)

    def _word_tables(self, vectors: Tensor) -> list[Tensor]:
        """What each word of the vocabulary adds to a step's recurrent product. It is the same
        wherever the word stands.
        """
        inputs = _affine(vectors, self.rnn.weight_ih_l0, self.rnn.bias_ih_l0)
        bias = self.rnn.bias_hh_l0.unsqueeze(1)
        if self.config.encoder != "gru":
            return [inputs + bias]
        # A GRU's reset gate scales the recurrent part of the new state, so the word's part is kept apart.
        gates, new = inputs.split(2 * self.config.hidden_size, -1)
        return [nn.functional.pad(gates, (0, self.config.hidden_size)) + bias, new]

    def _step(self, inputs: Sequence[Tensor], state: list[Tensor]) -> list[Tensor]:
        """The state after one more word: [hidden], or [hidden, cell] for an LSTM. An empty list is the zero state."""
        total = torch.baddbmm(inputs[0], state[0], self.rnn.weight_hh_l0) if state else inputs[0]
        if self.config.encoder == "srn":
            return [total.tanh()]
        if self.config.encoder == "gru":
            reset, update, recalled = total.chunk(3, -1)
            new = torch.addcmul(inputs[1], reset.sigmoid(), recalled).tanh()
            return [torch.lerp(new, state[0] if state else torch.zeros_like(new), update.sigmoid())]
        input_gate, forget_gate, new, output_gate = total.chunk(4, -1)
        cell = input_gate.sigmoid() * new.contiguous().tanh()  # `tanh` is several times slower on a slice.
        if state:
            cell = torch.addcmul(cell, forget_gate.sigmoid(), state[1])
        return [output_gate.sigmoid() * cell.tanh(), cell]


class Stack(nn.Module):
    """Several Siamese classifiers as one. Its tensors have the same names as a member's."""

    def __init__(self, members: Sequence[SiameseForSequenceClassification]) -> None:
        super().__init__()
        self.siamese: Any = _stack([member.siamese for member in members])
        self.head = _stack([member.head for member in members])

    def forward(self, sentences: Tensor) -> Tensor:
        """Each member's premises and then its hypotheses, (members, 2 × batch, width) → (members, batch, labels)."""
        return self.head(*self.siamese.encoder(self.siamese.embeddings.weight, sentences).chunk(2, 1))

    def member_weights(self, index: int) -> dict[str, Tensor]:
        return {
            f"{prefix}.{name}": module.reoriented(tensors)[index].contiguous()
            for prefix, module in self.named_modules()
            if isinstance(module, _Stacked)
            for name, tensors in module.state_dict().items()
        }


_ENCODERS: dict[type, type[nn.Module]] = {
    SumEncoder: _StackedSum,
    TreeEncoder: _StackedTree,
    RecurrentEncoder: _StackedRecurrent,
}


def _stack(members: Sequence[nn.Module]) -> nn.Module:
    """One module that does the work of these, which are the same part of each member."""
    first = members[0]
    if isinstance(first, nn.Linear):
        return _StackedLinear(members, transpose=True)
    if type(first) in _ENCODERS:
        return _ENCODERS[type(first)](members)
    if hasattr(first, "weight"):
        return _Stacked(members, transpose=False)
    # The other modules have no weights of their own, and their code takes any leading dimensions.
    stacked = copy.deepcopy(first)
    for name, _ in first.named_children():
        stacked.add_module(name, _stack([member.get_submodule(name) for member in members]))
    return stacked
