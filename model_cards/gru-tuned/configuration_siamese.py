"""The one config class of all the Siamese models."""

from difflib import get_close_matches
from typing import Any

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
COMBINERS = ("linear", "two_term", "tensor", "product")
CHOICES = {
    "encoder": ("sum", "tree", "srn", "gru", "lstm"),
    "composition": COMBINERS,
    "comparison": COMBINERS,
    "initialization": ("pytorch", "small", "uniform"),
}


class SiameseConfig(PreTrainedConfig):
    """One encoder reads both sentences, a comparison layer joins their vectors, and a linear layer classifies.

    The defaults are Mul and Zuidema's GRU.

    Args:
        encoder: `sum` of the word vectors, `tree`, or the last state of an `srn`, `gru` or `lstm`.
        hidden_size: The size of a recurrent state. The other encoders keep `embedding_size`.
        composition: How a tree joins two phrases; see `Combiner`.
        untied: Whether a tree has separate compositions for negation, first argument and second argument.
        comparison: How the two sentence vectors are joined; see `Combiner`.
        extra_layers: Plain layers of `comparison_size` between the comparison and the classifier.
        initialization: `pytorch` for each layer's default, `small` for Mul and Zuidema's sum and tree models,
            or `uniform` for every parameter within ±`initializer_range`.
        frozen_embeddings: Whether the word vectors are given and never trained.
        token_roles: Each token's part of speech, with which a tree model refuses words that are out of place.
    """

    model_type = "fol_nli_siamese"

    vocab_size: int = 13
    pad_token_id: int = 0
    not_token_id: int = 1
    embedding_size: int = 25
    encoder: str = "gru"
    hidden_size: int = 128
    composition: str = "linear"
    untied: bool = False
    comparison: str = "linear"
    comparison_size: int = 75
    extra_layers: int = 0
    initialization: str = "pytorch"
    initializer_range: float = 0.1
    frozen_embeddings: bool = False
    token_roles: list[str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        self._check(kwargs)
        if self.id2label is None:  # type: ignore[has-type]
            self.id2label = dict(enumerate(LABELS))
            self.label2id = {label: index for index, label in enumerate(LABELS)}
        # Saving records only the class that was saved, so the others are listed beforehand.
        kwargs["auto_map"] = {
            "AutoConfig": "configuration_siamese.SiameseConfig",
            "AutoModel": "modeling_siamese.SiameseModel",
            "AutoModelForSequenceClassification": "modeling_siamese.SiameseForSequenceClassification",
        }
        super().__post_init__(**kwargs)

    @property
    def sentence_size(self) -> int:
        return self.embedding_size if self.encoder in ("sum", "tree") else self.hidden_size

    def _check(self, other_keys: dict[str, Any]) -> None:
        """The base class takes any key and any type without a word. Libraries add keys, so only near misses fail."""
        settings = SiameseConfig.__annotations__
        for key in other_keys:
            for meant in get_close_matches(key, settings, n=1, cutoff=0.85):
                if not key.endswith("_token_id"):
                    raise ValueError(f"SiameseConfig has no setting {key!r}. Did you mean {meant!r}?")
        for key, kind in settings.items():
            if key == "token_roles":
                continue
            value = getattr(self, key)
            if type(value) is not kind and not (kind is float and type(value) is int):
                raise ValueError(f"{key} must be of type {kind.__name__}, not {value!r}.")
            if key in CHOICES and value not in CHOICES[key]:
                raise ValueError(f"{key} must be one of {', '.join(CHOICES[key])}, not {value!r}.")
            if kind in (int, float) and value < (least := int(key.endswith("_size"))):
                raise ValueError(f"{key} must be at least {least}, not {value!r}.")
