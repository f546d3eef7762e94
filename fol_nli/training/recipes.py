"""The table of models and the table of recipes."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from dataset_builder.support.errors import InputError, look_up

OPTIMIZERS = {"adadelta": "Adadelta", "adagrad": "Adagrad", "adamw": "AdamW", "sgd": "SGD"}
SCHEDULES = ("constant", "linear", "cosine")
_LEAST_VALUES = {
    "learning_rate": 0,
    "weight_decay": 0,
    "warmup_steps": 0,
    "max_grad_norm": 0,
    "batch_size": 1,
    "epochs": 1,
    "curriculum": 0,
}


@dataclass(frozen=True)
class Recipe:
    """How to train. The defaults are Mul and Zuidema's."""

    optimizer: str = "adadelta"
    learning_rate: float = 1.0
    weight_decay: float = 0.0
    """It applies to every parameter, biases included."""
    schedule: str = "constant"
    warmup_steps: int = 0
    max_grad_norm: float = 0.0
    """Zero means no clipping."""
    batch_size: int = 32
    """The size of a batch over all processes together."""
    epochs: int = 50
    mirror: bool = False
    """Whether each training pair is also shown swapped, with the converse label."""
    architecture: Mapping[str, Any] = field(default_factory=dict)
    """Settings of `SiameseConfig`, or with a `model_type`, those of that config of `transformers`."""
    curriculum: int = 0
    """Epochs on the shallowest pairs alone, and as many again each time that the next depth is added."""
    respell: bool = False
    """Whether each sentence is replaced by a random paraphrase whenever it is drawn."""
    group_by_length: bool = False
    """Whether each batch has pairs of similar length, so that little of it is padding."""

    def __post_init__(self) -> None:
        look_up(OPTIMIZERS, self.optimizer, "optimizer")
        look_up(dict.fromkeys(SCHEDULES), self.schedule, "schedule")
        for name, least in _LEAST_VALUES.items():
            value = getattr(self, name)
            if not least <= value < math.inf:
                raise InputError(f"{name} must be at least {least}, not {value}.")

    def to_dict(self) -> dict[str, Any]:
        """The recipe as a record holds it. Settings that the first release lacked are left out when unused, so that its
        runs still match.
        """
        later = ("curriculum", "respell", "group_by_length")
        return {name: value for name, value in asdict(self).items() if value or name not in later}

    @property
    def varies_pairs(self) -> bool:
        """Whether the training pairs or their batches depend on the epoch."""
        return self.respell or bool(self.curriculum) or self.group_by_length

    @property
    def is_stock(self) -> bool:
        """Whether the model is one of `transformers`' own, and not Siamese."""
        return "model_type" in self.architecture

    @property
    def frozen_embeddings(self) -> bool:
        return bool(self.architecture.get("frozen_embeddings"))

    @property
    def scheduler_type(self) -> str:
        """The schedule's name in `transformers`, whose plain `constant` ignores the warm-up."""
        return "constant_with_warmup" if self.schedule == "constant" else self.schedule

    def overriding(self, settings: Mapping[str, Any]) -> "Recipe":
        """The recipe with some settings changed. A setting that recipes do not have goes to the architecture."""
        types = {setting.name: setting.type for setting in fields(self) if setting.name != "architecture"}
        of_training = {name: value for name, value in settings.items() if name in types}
        for name, value in of_training.items():
            if type(value) is not types[name] and not (types[name] is float and type(value) is int):
                raise InputError(f"{name} must be of type {getattr(types[name], '__name__', '')}, not {value!r}.")
        of_architecture = {name: value for name, value in settings.items() if name not in types}
        return replace(self, **of_training, architecture={**self.architecture, **of_architecture})


def _small(weight_decay: float, **architecture: str) -> Recipe:
    return Recipe(weight_decay=weight_decay, architecture={"initialization": "small", **architecture})


_RNTN = Recipe(
    optimizer="adagrad",
    learning_rate=0.2,
    weight_decay=2e-4,
    epochs=40,
    mirror=True,
    architecture={
        "encoder": "tree",
        "composition": "tensor",
        "comparison": "tensor",
        "embedding_size": 16,
        "comparison_size": 45,
        "initialization": "uniform",
        "initializer_range": 0.1,
    },
)

FINE_TUNING = Recipe("adamw", 1e-4, weight_decay=0.01, schedule="linear", warmup_steps=100, max_grad_norm=1.0, epochs=3)
"""The recipe of any model that is not in the table: a pretrained classifier from the Hub or a folder."""

# RoFormer is BERT with rotary positions. They are relative, so a sentence longer than any in training has no new ones.
_TRANSFORMER = {
    "model_type": "roformer",
    "hidden_size": 64,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 128,
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
    "max_position_embeddings": 512,
    "initializer_range": 0.15,  # The usual 0.02 is for wide models. With it, this one learns only the commonest label.
}

MODELS = {
    "sumnn": _small(3e-4, encoder="sum"),
    "trnn": _small(1e-3, encoder="tree"),
    "trntn": _small(3e-4, encoder="tree", composition="two_term", comparison="two_term"),
    "srn": Recipe(architecture={"encoder": "srn"}),
    "gru": Recipe(architecture={"encoder": "gru"}),
    "lstm": Recipe(architecture={"encoder": "lstm"}),
    "gru-glove": Recipe(architecture={"encoder": "gru", "embedding_size": 50, "frozen_embeddings": True}),
    "rntn": _RNTN,
    "rntn-untied": _RNTN.overriding({"untied": True}),
    "rntn-deep": _RNTN.overriding({"extra_layers": 1}),
    "rntn-deeper": _RNTN.overriding({"extra_layers": 2}),
    "transformer": replace(FINE_TUNING, learning_rate=1e-3, batch_size=128, epochs=20, architecture=_TRANSFORMER),
}
"""Each model with its default recipe, which is its paper's if it has one."""

_TUNED = {
    "optimizer": "adamw",
    "learning_rate": 1e-2,
    "weight_decay": 0.3,
    "schedule": "cosine",
    "batch_size": 256,
    "epochs": 20,
    "mirror": True,
    "comparison": "product",
    "comparison_size": 256,
    "extra_layers": 1,
    "initialization": "pytorch",
}

_NESTED = {
    **_TUNED,
    "learning_rate": 8e-3,
    "weight_decay": 0.05,
    "warmup_steps": 300,
    "max_grad_norm": 1.0,
    "batch_size": 128,
    "epochs": 10,
    "curriculum": 2,
    "respell": True,
    "group_by_length": True,
    "embedding_size": 32,
    "hidden_size": 96,
    "backwards": True,
    "comparison": "difference",
    "comparison_size": 192,
}

RECIPES: dict[str, Mapping[str, Any]] = {
    "paper": {},
    "bowman-code": {"embedding_size": 11, "weight_decay": 2e-5, "initializer_range": 0.01, "epochs": 30},
    "tuned": _TUNED,
    "tuned-tree": {**_TUNED, "embedding_size": 48, "composition": "product", "comparison_size": 128},
    "gated-tree": {
        **_TUNED,
        "weight_decay": 0.05,
        "warmup_steps": 100,
        "max_grad_norm": 1.0,
        "epochs": 12,
        "curriculum": 1,
        "respell": True,
        "embedding_size": 64,
        "composition": "gated",
        "comparison": "difference",
    },
    "nested": _NESTED,
    "nested-transformer": {**_NESTED, "learning_rate": 1e-3},
    "nested-no-curriculum": {**_NESTED, "curriculum": 0},
    "nested-no-respelling": {**_NESTED, "respell": False},
    "nested-product-head": {**_NESTED, "comparison": "product"},
}
"""What each named recipe changes in a model's own."""


def recipe_for(
    model: str, name: str | None = None, settings: Mapping[str, Any] | None = None, siamese: bool = False
) -> Recipe:
    """A model's default recipe, changed by the named recipe and then by `settings`.

    `siamese` says that a model which is not in the table is built from our config, and so takes its settings. A model
    that is not Siamese takes from a named recipe only how to train.
    """
    named = look_up(RECIPES, name or "paper", "recipe")
    default = MODELS.get(model, Recipe())
    if default.is_stock:
        return replace(default.overriding(named), architecture=default.architecture).overriding(settings or {})
    if model in MODELS or siamese:
        return default.overriding({**named, **(settings or {})})
    recipe = replace(Recipe().overriding(named), architecture={}) if name else FINE_TUNING
    recipe = recipe.overriding(settings or {})
    if recipe.architecture:
        raise InputError(f"A pretrained model has no setting {next(iter(recipe.architecture))!r}.")
    return recipe


def default_config(model: str) -> str:
    return "monotonicity-random" if model in MODELS and model.startswith("rntn") else "fol-random"
