"""Sentence encoders. Each turns word vectors (vocabulary, size) and sentences into (sentences, sentence_size)."""

import torch
from torch import Tensor, nn

from .configuration_siamese import SiameseConfig
from .layers import Combiner, look_up

_SHAPES = (
    ("quantifier", "noun", "verb", "quantifier", "noun"),
    ("quantifier", "predicate", "predicate", "padding", "padding"),
)


class Encoder(nn.Module):
    def __init__(self, config: SiameseConfig) -> None:
        super().__init__()
        self.config = config

    def arrange(self, tokens: Tensor) -> Tensor:
        """Token ids (sentences, length), padded on the right → what `forward` takes. No weights are involved."""
        return tokens


class SumEncoder(Encoder):
    def forward(self, vectors: Tensor, tokens: Tensor) -> Tensor:
        return (look_up(vectors, tokens) * (tokens != self.config.pad_token_id).unsqueeze(-1)).sum(-2)


class RecurrentEncoder(Encoder):
    def __init__(self, config: SiameseConfig) -> None:
        super().__init__(config)
        cell = {"srn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}[config.encoder]
        self.rnn = cell(config.embedding_size, config.hidden_size)

    def forward(self, vectors: Tensor, tokens: Tensor) -> Tensor:
        states, _ = self.rnn(look_up(vectors, tokens.T))
        last = (tokens != self.config.pad_token_id).sum(1) - 1
        return states[last, torch.arange(len(tokens), device=tokens.device)]


class TreeEncoder(Encoder):
    """Composes a batch level by level. Once each `not` is joined to its word, only two trees remain:

    ((Q N) (V (Q N))) for a first-order sentence, and ((Q A) B) for a monotonicity one.
    """

    def __init__(self, config: SiameseConfig) -> None:
        super().__init__(config)
        size = config.embedding_size
        self.compositions = nn.ModuleList(
            Combiner(config.composition, size, size, torch.tanh) for _ in range(3 if config.untied else 1)
        )

    def arrange(self, tokens: Tensor) -> Tensor:
        """→ (sentences, 3 or 5) leaves: a word's id, plus the vocabulary's size if it is negated."""
        is_not = tokens == self.config.not_token_id
        is_word = (tokens != self.config.pad_token_id) & ~is_not
        negated = nn.functional.pad(is_not, (1, -1)) & is_word
        counts = is_word.sum(1)
        well_formed = ((counts == 3) | (counts == 5)) & (is_not.sum(1) == negated.sum(1))
        if not (well_formed.all() and self._in_place(left_align(tokens, is_word, 5, self.config.pad_token_id))):
            raise ValueError(
                "A tree model needs sentences of the shape `[not] Q [not] N [not] V [not] Q [not] N` "
                "or `Q [not] A [not] B`, and one in this batch has neither."
            )
        width = int(counts.max())
        if self.config.untied and width == 5:
            raise ValueError("The untied model is defined for monotonicity sentences only.")
        return left_align(tokens + negated * self.config.vocab_size, is_word, width, self.config.pad_token_id)

    def _in_place(self, words: Tensor) -> bool:
        """Whether each of the (sentences, 5) words has the role that its place calls for, as far as roles are known."""
        if self.config.token_roles is None:
            return True
        # A word that was added after training has no role, and may stand anywhere.
        roles = self.config.token_roles + [""] * (self.config.vocab_size - len(self.config.token_roles))
        fits = words.new_tensor([[[role in (wanted, "") for wanted in shape] for role in roles] for shape in _SHAPES])
        return bool(fits[:, words, range(5)].all(2).any(0).all())

    def forward(self, vectors: Tensor, leaves: Tensor) -> Tensor:
        negate, restrict, apply = list(self.compositions) * (3 // len(self.compositions))
        # `not` + word depends on the word alone, so it is composed once for the vocabulary.
        not_vector = vectors.narrow(-2, self.config.not_token_id, 1).expand_as(vectors)
        terms = look_up(torch.cat([vectors, negate(not_vector, vectors)], -2), leaves).unbind(-2)
        if len(terms) == 3:
            return apply(restrict(terms[0], terms[1]), terms[2])
        quantifiers, nouns = torch.cat([terms[0], terms[3]], -2), torch.cat([terms[1], terms[4]], -2)
        subject, object_ = restrict(quantifiers, nouns).chunk(2, -2)
        has_object = leaves[..., 3:4] != self.config.pad_token_id
        return apply(subject, torch.where(has_object, apply(terms[2], object_), terms[2]))


def left_align(values: Tensor, chosen: Tensor, width: int, filler: int) -> Tensor:
    """Move the chosen values of each row to its front: (rows, length) → (rows, width)."""
    places = torch.where(chosen, chosen.cumsum(1) - 1, width)
    return values.new_full((len(values), width + 1), filler).scatter_(1, places, values)[:, :width]


def build_encoder(config: SiameseConfig) -> Encoder:
    return {"sum": SumEncoder, "tree": TreeEncoder}.get(config.encoder, RecurrentEncoder)(config)
