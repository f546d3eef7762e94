"""Finds the prefixes that sentences share, so that a recurrent model computes the state after each one only once."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dataset_builder.support.arrays import Ints


class PrefixTree(NamedTuple):
    """A node for each distinct prefix of each member's sentences. Level n has the prefixes of n + 1 words.

    Within a level, the members' nodes follow each other, and each member has equally many. Spare ones are computed
    and never read.
    """

    words: list[Tensor]
    """For each level, each node's last word, as a row of the members' stacked vocabularies."""
    parents: list[Tensor]
    """For each level, each node's parent, as a node of the level before."""
    ends: Tensor
    """For each sentence, the node of the whole sentence, counted over all levels."""


def prefix_tree(tokens: Ints, vocab_size: int, pad: int) -> PrefixTree:
    """The tree of token ids that have the shape (members, sentences, length).

    One member's sentences 5 6, 5 7 and 5 share their first word, so three nodes do for their five words:

    >>> tree = prefix_tree(np.array([[[5, 6], [5, 7], [5, 0]]]), vocab_size=8, pad=0)
    >>> [level.tolist() for level in tree.words], tree.ends.tolist()
    ([[5], [6, 7]], [1, 2, 0])
    """
    members, sentences, length = tokens.shape
    member = np.arange(members)[:, None]

    # Sorting brings equal prefixes together. The key is a number whose digits are as many words as fit in 64 bits.
    digits = min(length, 63 // vocab_size.bit_length())
    order = np.argsort(tokens[..., :digits] @ vocab_size ** np.arange(digits)[::-1], axis=1)
    tokens = tokens[member, order]

    # A word opens a node if its sentence differs from the one above it, at this word or before.
    is_word = tokens != pad
    opens_node = is_word.copy()
    opens_node[:, 1:] &= np.logical_or.accumulate(tokens[:, 1:] != tokens[:, :-1], axis=2)

    # Each word's node: among those of its member and level, and then among all those of its level.
    node_in_member = opens_node.cumsum(axis=1) - 1
    nodes_a_member = node_in_member[:, -1].max(axis=0) + 1
    node_in_level = node_in_member + member[..., None] * nodes_a_member
    level_sizes = members * nodes_a_member
    level_starts = np.concatenate([[0], np.cumsum(level_sizes)])

    words, parents = np.zeros((2, level_starts[-1]), np.int64)
    opened = (node_in_level + level_starts[:-1])[opens_node]
    words[opened] = (tokens + member[..., None] * vocab_size)[opens_node]
    roots = np.broadcast_to(member[..., None], (members, sentences, 1))
    parents[opened] = np.concatenate([roots, node_in_level[..., :-1]], 2)[opens_node]

    last_word = is_word.sum(axis=2) - 1
    ends = np.empty((members, sentences), np.int64)
    ends[member, order] = node_in_level[member, np.arange(sentences), last_word] + level_starts[last_word]

    def by_level(array: Ints) -> list[Tensor]:
        return list(torch.from_numpy(array).split(level_sizes[level_sizes > 0].tolist()))

    return PrefixTree(by_level(words), by_level(parents), torch.from_numpy(ends.ravel()))
