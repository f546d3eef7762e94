"""The Siamese models of Mul and Zuidema (2019) and Bowman (2014)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.modeling_outputs import BaseModelOutputWithPooling, SequenceClassifierOutput
from transformers.utils import can_return_tuple

from .configuration_siamese import SiameseConfig
from .encoders import Sentences, build_encoder
from .layers import Combiner, FrozenEmbedding, TensorTerm


class SiamesePreTrainedModel(PreTrainedModel):
    config_class = SiameseConfig
    base_model_prefix = "siamese"
    # `forward` takes **kwargs, from which the Trainer would conclude that it scales the loss by itself.
    accepts_loss_kwargs = False
    encoder_class: ClassVar[type[nn.Module] | None] = None
    """A subclass sets this to an `Encoder` of its own, in place of the one that the config names."""

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        """Copies the loaded weights, so that the model computes exactly what it did before it was saved.

        They are mapped straight from the file, at any byte offset, and a CPU rounds differently on unaligned memory.
        """
        loaded = super().from_pretrained(*args, **kwargs)
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        for tensor in (*model.parameters(), *model.buffers()):
            if tensor.is_cpu:
                tensor.data = tensor.data.clone()
        return loaded

    def _init_weights(self, module: nn.Module) -> None:
        """Only `reset_parameters` and whole-tensor `nn.init` calls: any other write would hit loaded weights too."""
        if not isinstance(module, nn.Linear | nn.Embedding | nn.RNNBase):
            return
        scheme = self.config.initialization
        if scheme == "uniform":
            for parameter in module.parameters():
                nn.init.uniform_(parameter, -self.config.initializer_range, self.config.initializer_range)
        elif scheme == "pytorch" or isinstance(module, TensorTerm | nn.RNNBase):
            module.reset_parameters()
        elif isinstance(module, nn.Embedding):
            nn.init.uniform_(module.weight, -0.01, 0.01)
        else:
            nn.init.uniform_(module.weight, -0.05, 0.05)
            nn.init.zeros_(module.bias)


@dataclass
class SentenceOutput(BaseModelOutputWithPooling):
    spans: Tensor | None = None


@dataclass
class PairOutput(SequenceClassifierOutput):
    spans: Tensor | None = None


class SiameseModel(SiamesePreTrainedModel):
    """Sentence vectors."""

    _keys_to_ignore_on_load_unexpected: ClassVar = [r"^head\."]

    def __init__(self, config: SiameseConfig, encoder_class: type[nn.Module] | None = None) -> None:
        super().__init__(config)
        embedding = FrozenEmbedding if config.frozen_embeddings else nn.Embedding
        self.embeddings = embedding(config.vocab_size, config.embedding_size)
        if own := encoder_class or self.encoder_class:
            config.encoder = "custom"  # So that the checkpoint is never taken for one of ours.
            config.auto_map.pop("AutoModel", None)
        self.encoder = (own or build_encoder)(config)
        self.post_init()

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings

    def set_input_embeddings(self, embeddings: Any) -> None:
        self.embeddings = embeddings

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        output_hidden_states: bool | None = None,
        **kwargs: Any,
    ) -> SentenceOutput:
        """One sentence a row, (batch, length) → `pooler_output` (batch, sentence_size).

        `hidden_states` are the word vectors and the encoder's states, each (batch, length, size) and in line with the
        input. A tree model adds `spans` (batch, length, 2): the first and last token that each state covers.
        """
        present = self.present(input_ids, attention_mask, inputs_embeds)
        if token_type_ids is not None and token_type_ids[present].any():
            raise ValueError("AutoModel encodes one sentence a row. For pairs, use AutoModelForSequenceClassification.")
        if not present.any(1).all():
            raise ValueError("A sentence is empty.")
        vectors, details = self.encode(input_ids, inputs_embeds, present.unsqueeze(0), output_hidden_states)
        return SentenceOutput(last_hidden_state=vectors.unsqueeze(1), pooler_output=vectors, **details)

    def present(self, input_ids: Tensor | None, attention_mask: Tensor | None, inputs_embeds: Tensor | None) -> Tensor:
        """(batch, length): which tokens are words."""
        if input_ids is None:
            if inputs_embeds is None:
                raise ValueError("Pass input_ids or inputs_embeds.")
            everywhere = inputs_embeds.new_ones(inputs_embeds.shape[:2])
            return (everywhere if attention_mask is None else attention_mask).bool()
        present = input_ids != self.config.pad_token_id
        if attention_mask is None:
            return present
        # Attribution methods take as their baseline a row of nothing but padding, under the real row's mask.
        return (present | ~present.any(1, keepdim=True)) & attention_mask.bool()

    def encode(
        self, input_ids: Tensor | None, inputs_embeds: Tensor | None, chosen: Tensor, wants_states: bool | None
    ) -> tuple[Tensor, dict[str, Any]]:
        """`chosen` (sides, batch, length) marks each row's sentences. Returns their vectors, side after side.

        Choosing by mask makes the padding side harmless.
        """
        wants_states = self.config.output_hidden_states if wants_states is None else wants_states
        words = self.embeddings(input_ids) if inputs_embeds is None else inputs_embeds
        _, batch, length = chosen.shape
        places, mask = sentence_places(chosen)
        vectors = words.flatten(0, 1).index_select(0, places.flatten()).unflatten(0, places.shape)
        padding = self.config.pad_token_id
        token_ids = None if input_ids is None else input_ids.flatten()[places].masked_fill(~mask, padding)
        encoded = self.encoder(Sentences(vectors, mask, token_ids, wants_states))
        if not wants_states:
            return encoded.vectors, {}
        if encoded.states is None:
            raise ValueError(f"{type(self.encoder).__name__} gives no states, so there are no hidden states to return.")

        def in_line(values: Tensor) -> Tensor:
            blank = values.new_zeros(batch * length, values.shape[2])
            return blank.index_copy(0, places[mask], values[mask]).unflatten(0, (batch, length))

        details: dict[str, Any] = {"hidden_states": (words, in_line(encoded.states))}
        if encoded.spans is not None:
            details["spans"] = in_line(places.gather(1, encoded.spans.flatten(1)).view_as(encoded.spans) % length)
        return encoded.vectors, details


def sentence_places(chosen: Tensor) -> tuple[Tensor, Tensor]:
    """(sides, batch, length) → each sentence's tokens as places in the flattened batch, and which places are real."""
    _, batch, length = chosen.shape
    chosen = chosen.flatten(0, 1)
    counts = chosen.sum(1, keepdim=True)
    mask = torch.arange(int(counts.max()), device=chosen.device) < counts
    places = torch.zeros_like(mask, dtype=torch.long)
    return places.masked_scatter_(mask, chosen.flatten().nonzero() % (batch * length)), mask


class Head(nn.Module):
    """The comparison layer and the classifier: two sentence vectors → logits."""

    def __init__(self, config: SiameseConfig) -> None:
        super().__init__()
        size = config.comparison_size
        self.comparison = Combiner(config.comparison, config.sentence_size, size, nn.functional.leaky_relu)
        self.layers = nn.ModuleList(nn.Linear(size, size) for _ in range(config.extra_layers))
        self.classifier = nn.Linear(size, config.num_labels)

    def forward(self, premises: Tensor, hypotheses: Tensor) -> Tensor:
        return self.classify(self.comparison(premises, hypotheses))

    def classify(self, compared: Tensor) -> Tensor:
        for layer in self.layers:
            compared = nn.functional.leaky_relu(layer(compared))
        return self.classifier(compared)


class SiameseForSequenceClassification(SiamesePreTrainedModel):
    """The relation between two sentences."""

    def __init__(self, config: SiameseConfig) -> None:
        super().__init__(config)
        self.siamese = SiameseModel(config, self.encoder_class)
        self.head = Head(config)
        self.post_init()

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        output_hidden_states: bool | None = None,
        **kwargs: Any,
    ) -> PairOutput:
        """One pair a row, (batch, length), with type 0 for the premise and 1 for the hypothesis → (batch, 7).

        `hidden_states` and `spans` are as for `SiameseModel`.
        """
        chosen = sides_of(self.siamese.present(input_ids, attention_mask, inputs_embeds), token_type_ids)
        vectors, details = self.siamese.encode(input_ids, inputs_embeds, chosen, output_hidden_states)
        logits = self.head(*vectors.chunk(2))
        loss: Any = None if labels is None else nn.functional.cross_entropy(logits, labels)
        return PairOutput(loss=loss, logits=logits, **details)


def sides_of(present: Tensor, token_type_ids: Tensor | None) -> Tensor:
    """(2, batch, length): the tokens of the premises, and those of the hypotheses."""
    second = torch.zeros_like(present) if token_type_ids is None else token_type_ids.bool()
    chosen = torch.stack([present & ~second, present & second])
    if not chosen.any(2).all():
        raise ValueError(
            "A pair lacks its premise or its hypothesis. Call tokenizer(premise, hypothesis) and pass on its "
            'token_type_ids, or give a pipeline {"text": premise, "text_pair": hypothesis}.'
        )
    return chosen
