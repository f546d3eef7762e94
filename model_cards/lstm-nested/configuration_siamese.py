"""The one config class of all the Siamese models."""

from difflib import get_close_matches
from typing import Any, Literal

from huggingface_hub.dataclasses import strict, validated_field
from transformers import PreTrainedConfig

LABELS = (
    "forward_entailment",
    "backward_entailment",
    "equivalence",
    "alternation",
    "negation",
    "cover",
    "independence",
)


def _at_least(least: int, default: float) -> Any:
    def check(value: float) -> None:
        if not value >= least:
            raise ValueError(f"It must be at least {least}, not {value!r}.")

    return validated_field(check, default=default)


@strict
class SiameseConfig(PreTrainedConfig):
    """One encoder reads both sentences, a comparison layer joins their vectors, and a linear layer classifies.

    The defaults are Mul and Zuidema's GRU.

    Args:
        encoder: `sum` of the word vectors, `tree`, or the last state of an `srn`, `gru` or `lstm`.
            A model class that has an `encoder_class` sets it to `custom`.
        hidden_size: The size of a recurrent or custom encoder's vector. The others keep `embedding_size`.
        backwards: Whether a recurrent encoder reads each sentence from its last word to its first.
        composition: How a tree joins two phrases; see `Combiner` and `GatedComposition`.
        untied: Whether a tree has separate compositions for negation, first argument and second argument.
        comparison: How the two sentence vectors are joined; see `Combiner`.
        extra_layers: Plain layers of `comparison_size` between the comparison and the classifier.
        initialization: `pytorch` for each layer's default, `small` for Mul and Zuidema's sum and tree models,
            or `uniform` for every parameter within ±`initializer_range`.
        frozen_embeddings: Whether the word vectors are given and never trained.
        token_roles: Each token's part of speech, with which a tree model refuses words that are out of place.
    """

    model_type = "fol_nli_siamese"

    vocab_size: int = _at_least(1, default=13)
    pad_token_id: int = _at_least(0, default=0)
    not_token_id: int = _at_least(0, default=1)
    embedding_size: int = _at_least(1, default=25)
    encoder: Literal["sum", "tree", "srn", "gru", "lstm", "custom"] = "gru"
    hidden_size: int = _at_least(1, default=128)
    backwards: bool = False
    composition: Literal["linear", "two_term", "tensor", "product", "gated"] = "linear"
    untied: bool = False
    comparison: Literal["linear", "two_term", "tensor", "product", "difference"] = "linear"
    comparison_size: int = _at_least(1, default=75)
    extra_layers: int = _at_least(0, default=0)
    initialization: Literal["pytorch", "small", "uniform"] = "pytorch"
    initializer_range: float | int = _at_least(0, default=0.1)
    frozen_embeddings: bool = False
    token_roles: list[str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        self._refuse_misspelt(kwargs)
        if self.id2label is None:  # type: ignore[has-type]
            self.id2label = dict(enumerate(LABELS))
            self.label2id = {label: index for index, label in enumerate(LABELS)}
        # Saving records only the class that was saved, so the others are listed beforehand.
        kwargs["auto_map"] = {
            "AutoConfig": "configuration_siamese.SiameseConfig",
            "AutoModel": "modeling_siamese.SiameseModel",
            "AutoModelForSequenceClassification": "modeling_siamese.SiameseForSequenceClassification",
            **(kwargs.get("auto_map") or {}),
        }
        super().__post_init__(**kwargs)

    @property
    def sentence_size(self) -> int:
        return self.embedding_size if self.encoder in ("sum", "tree") else self.hidden_size

    def _refuse_misspelt(self, other_keys: dict[str, Any]) -> None:
        """The base class silently keeps any key. Libraries add keys of their own, so only near misses are refused."""
        for key in other_keys:
            for meant in get_close_matches(key, SiameseConfig.__annotations__, n=1, cutoff=0.85):
                if not key.endswith("_token_id"):
                    raise ValueError(f"SiameseConfig has no setting {key!r}. Did you mean {meant!r}?")
