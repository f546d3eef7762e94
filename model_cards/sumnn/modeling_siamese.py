"""The Siamese models of Mul and Zuidema (2019) and Bowman (2014)."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.modeling_outputs import BaseModelOutputWithPooling, SequenceClassifierOutput

from .configuration_siamese import SiameseConfig
from .encoders import build_encoder, left_align
from .layers import Combiner, FrozenEmbedding, TensorTerm


class SiamesePreTrainedModel(PreTrainedModel):
    config_class = SiameseConfig
    base_model_prefix = "siamese"
    # `forward` takes **kwargs, from which the Trainer would conclude that it scales the loss by itself.
    accepts_loss_kwargs = False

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


class SiameseModel(SiamesePreTrainedModel):
    """Sentence vectors."""

    _keys_to_ignore_on_load_unexpected: ClassVar = [r"^head\."]

    def __init__(self, config: SiameseConfig) -> None:
        super().__init__(config)
        embedding = FrozenEmbedding if config.frozen_embeddings else nn.Embedding
        self.embeddings = embedding(config.vocab_size, config.embedding_size)
        self.encoder = build_encoder(config)
        self.post_init()

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        **kwargs: Any,
    ) -> BaseModelOutputWithPooling:
        """One sentence a row, (batch, length) → `pooler_output` (batch, sentence_size)."""
        present = self.present(input_ids, attention_mask)
        if token_type_ids is not None and token_type_ids[present].any():
            raise ValueError("AutoModel encodes one sentence a row. For pairs, use AutoModelForSequenceClassification.")
        if not present.any(1).all():
            raise ValueError("A sentence is empty.")
        vectors = self.encode(self.sentences(input_ids, present))
        return BaseModelOutputWithPooling(last_hidden_state=vectors.unsqueeze(1), pooler_output=vectors)

    def present(self, input_ids: Tensor, attention_mask: Tensor | None) -> Tensor:
        present = input_ids != self.config.pad_token_id
        return present if attention_mask is None else present & attention_mask.bool()

    def sentences(self, input_ids: Tensor, chosen: Tensor) -> Tensor:
        """Each row's chosen tokens, as the encoder takes them. Choosing by mask makes the padding side harmless."""
        width = int(chosen.sum(1).max())
        return self.encoder.arrange(left_align(input_ids, chosen, width, self.config.pad_token_id))

    def encode(self, sentences: Tensor) -> Tensor:
        return self.encoder(self.embeddings.weight, sentences)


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
        self.siamese = SiameseModel(config)
        self.head = Head(config)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        **kwargs: Any,
    ) -> SequenceClassifierOutput:
        """One pair a row, (batch, length), with type 0 for the premise and 1 for the hypothesis → (batch, 7)."""
        logits = self.head(*self.siamese.encode(self.sentences(input_ids, attention_mask, token_type_ids)).chunk(2))
        loss: Any = None if labels is None else nn.functional.cross_entropy(logits, labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)

    def sentences(self, input_ids: Tensor, attention_mask: Tensor | None, token_type_ids: Tensor | None) -> Tensor:
        """All the premises and then all the hypotheses, as the encoder takes them."""
        present = self.siamese.present(input_ids, attention_mask)
        second = torch.zeros_like(present) if token_type_ids is None else token_type_ids.bool()
        chosen = torch.cat([present & ~second, present & second])
        if not chosen.any(1).all():
            raise ValueError(
                "A pair lacks its premise or its hypothesis. Call tokenizer(premise, hypothesis) and pass on its "
                'token_type_ids, or give a pipeline {"text": premise, "text_pair": hypothesis}.'
            )
        return self.siamese.sentences(input_ids.repeat(2, 1), chosen)
