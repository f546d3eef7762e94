"""Sentence encoders: the part of a Siamese model that turns each sentence into one vector."""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from .configuration_siamese import SiameseConfig
from .layers import Combiner, GatedComposition
from .trees import levels

_SHORT, _GROUPS = 16, 4


class Sentences(NamedTuple):
    """What an encoder is given. Each sentence is padded on the right."""

    vectors: Tensor
    """(sentences, length, embedding_size)"""
    mask: Tensor
    """(sentences, length): True for a word, and False for padding."""
    token_ids: Tensor | None
    """(sentences, length), unless the model was given only `inputs_embeds`."""
    wants_states: bool


class Encoded(NamedTuple):
    vectors: Tensor
    """(sentences, sentence_size)"""
    states: Tensor | None = None
    """(sentences, length, any size): one for each token. It may be left out unless `wants_states`."""
    spans: Tensor | None = None
    """(sentences, length, 2): the first and last token that each state covers, if that is not plain."""


class Encoder(nn.Module):
    def __init__(self, config: SiameseConfig) -> None:
        super().__init__()
        self.config = config

    def forward(self, sentences: Sentences) -> Encoded:
        raise NotImplementedError


class SumEncoder(Encoder):
    """A token's state is the sum so far."""

    def forward(self, sentences: Sentences) -> Encoded:
        words = sentences.vectors * sentences.mask.unsqueeze(-1)
        return Encoded(words.sum(1), words.cumsum(1) if sentences.wants_states else None)


class RecurrentEncoder(Encoder):
    def __init__(self, config: SiameseConfig) -> None:
        super().__init__(config)
        cell = {"srn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}[config.encoder]
        self.rnn = cell(config.embedding_size, config.hidden_size)

    def train(self, mode: bool = True) -> Self:
        """cuDNN gives no gradients in eval mode, and attributions need them. Without dropout the modes are equal."""
        super().train(mode)
        self.rnn.train()
        return self

    def forward(self, sentences: Sentences) -> Encoded:
        vectors, lengths = sentences.vectors, sentences.mask.sum(1)
        if sentences.wants_states or vectors.shape[1] <= _SHORT or not vectors.is_cpu:
            return self._read(vectors, lengths, sentences.wants_states)
        # Nested sentences differ much in length, and a CPU would spend most of its time on the padding.
        order = lengths.argsort(stable=True)
        groups = [self._read(vectors[rows, : lengths[rows[-1]]], lengths[rows]) for rows in order.chunk(_GROUPS)]
        return Encoded(torch.cat([group.vectors for group in groups])[order.argsort()])

    def _read(self, vectors: Tensor, lengths: Tensor, wants_states: bool = False) -> Encoded:
        states, _ = self.rnn(self._in_reading_order(vectors, lengths).transpose(0, 1))
        last = states[lengths - 1, torch.arange(len(lengths), device=lengths.device)]
        return Encoded(last, self._in_reading_order(states.transpose(0, 1), lengths) if wants_states else None)

    def _in_reading_order(self, by_token: Tensor, lengths: Tensor) -> Tensor:
        """Reverses each sentence, if the config says so, and leaves its padding at the end."""
        if not self.config.backwards:
            return by_token
        places = (lengths[:, None] - 1 - torch.arange(by_token.shape[1], device=lengths.device)) % by_token.shape[1]
        return by_token.gather(1, places[..., None].expand_as(by_token))


class TreeEncoder(Encoder):
    """Composes each sentence along its brackets: all the batch's nodes of one level at a time.

    A tree over n words has n − 1 nodes. A node's state stands at the first token of its right branch, and the
    sentence's first token has its own vector as its state.
    """

    def __init__(self, config: SiameseConfig) -> None:
        super().__init__(config)
        size = config.embedding_size
        kind = config.composition
        self.compositions = nn.ModuleList(
            GatedComposition(size) if kind == "gated" else Combiner(kind, size, size, torch.tanh)
            for _ in range(3 if config.untied else 1)
        )

    def forward(self, sentences: Sentences) -> Encoded:
        if sentences.token_ids is None:
            raise ValueError("A tree model finds the brackets from the words, so pass input_ids beside inputs_embeds.")
        mask, device = sentences.mask.cpu().numpy(), sentences.vectors.device
        words = _rows(sentences.vectors.flatten(0, 1), np.flatnonzero(mask))
        # `phrases` are those that wait to be joined, and `firsts` has the first word of each.
        phrases, firsts, places = words, np.arange(len(words)), np.arange(len(words))
        nodes = []
        for number, level in enumerate(levels(sentences.token_ids.cpu().numpy(), mask, self.config)):
            count, lefts, rights = len(level.lefts), places[level.lefts], places[level.rights]
            waiting = np.ones(len(phrases), bool)
            waiting[lefts] = waiting[rights] = False
            order = np.concatenate([lefts, rights, np.flatnonzero(waiting)])
            left, right, rest = _rows(phrases, order).split([count, count, len(order) - 2 * count])
            # The untied model has a composition for each of its three levels: `not`, first argument, second argument.
            joined = self.compositions[number % len(self.compositions)](left, right)
            phrases, firsts = torch.cat([joined, rest]), np.concatenate([level.lefts, firsts[waiting]])
            places[firsts] = np.arange(len(firsts))
            nodes.append((level, joined))
        vectors = _rows(phrases, np.argsort(firsts))
        if not sentences.wants_states:
            return Encoded(vectors)

        lefts, rights, ends = map(np.concatenate, zip(*(level for level, _ in nodes), strict=True))
        states = words.index_copy(0, torch.from_numpy(rights).to(device), torch.cat([joined for _, joined in nodes]))
        positions = mask.nonzero()[1]
        spans = np.stack([positions, positions], 1)
        spans[rights] = np.stack([positions[lefts], positions[ends - 1]], 1)
        return Encoded(vectors, *(_padded(one, sentences.mask) for one in (states, torch.from_numpy(spans).to(device))))


def _rows(tensor: Tensor, which: np.ndarray) -> Tensor:
    return tensor.index_select(0, torch.from_numpy(which).to(tensor.device))


def _padded(by_word: Tensor, mask: Tensor) -> Tensor:
    return by_word.new_zeros(*mask.shape, by_word.shape[1]).masked_scatter(mask.unsqueeze(-1), by_word)


def build_encoder(config: SiameseConfig) -> Encoder:
    if config.encoder == "custom":
        raise ValueError("This model has an encoder of its own. Load it with the class that it was trained as.")
    return {"sum": SumEncoder, "tree": TreeEncoder}.get(config.encoder, RecurrentEncoder)(config)
