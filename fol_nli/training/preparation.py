"""What any way of training starts from: a fresh model, its tokenizer and its optimiser."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.errors import StrictDataclassError
from safetensors import SafetensorError
from transformers import set_seed

from dataset_builder.atomic import writing_to
from dataset_builder.errors import InputError, look_up
from dataset_builder.logic.relations import LABELS
from fol_nli.evaluation.checkpoints import load_pretrained
from fol_nli.models import SiameseConfig, SiameseForSequenceClassification, SiameseTokenizer
from fol_nli.models.vectors import embedding_table
from fol_nli.training.recipes import MODELS, OPTIMIZERS, Recipe
from fol_nli.training.runs import Run

_SET_BY_THE_VOCABULARY = ("vocab_size", "pad_token_id", "not_token_id", "token_roles")
MAX_WEIGHTS, MAX_EXTRA_LAYERS = 1_000_000_000, 1_000


def fresh_model(run: Run) -> tuple[Any, Any]:
    """The model as the run's seed initialises it, and its tokenizer."""
    set_seed(run.seed)
    if run.own and not run.is_built_here:
        return run.own.prepared(run.word_roles())
    if not run.is_built_here:
        names = {"id2label": dict(enumerate(LABELS)), "label2id": {name: index for index, name in enumerate(LABELS)}}
        hint = f"Our own models are: {', '.join(MODELS)}."
        return load_pretrained(
            run.model, hint, to_train=True, trust_remote_code=run.trust_remote_code, dtype=torch.float32, **names
        )

    roles = run.word_roles()
    tokenizer = SiameseTokenizer.from_words(roles)
    config = _config(run.recipe, ["padding", "not", *roles.values()])
    if config.untied and "verb" in roles.values():
        raise InputError(f"The untied model is defined for the monotonicity configs only, not for {run.config}.")
    model = (run.own.model if run.own else SiameseForSequenceClassification)(config)
    if config.frozen_embeddings:
        model.siamese.embeddings.weight.copy_(embedding_table(tokenizer.words, config.embedding_size, run.vectors))
    elif run.vectors:
        raise InputError(f"{run.model} learns its own word vectors, so --vectors does not apply. Train `gru-glove`.")
    return model, tokenizer


def optimizer_for(recipe: Recipe) -> tuple[type[torch.optim.Optimizer], dict[str, Any]]:
    options = {"lr": recipe.learning_rate, "weight_decay": recipe.weight_decay, "foreach": True}
    return getattr(torch.optim, OPTIMIZERS[recipe.optimizer]), options


def all_finite(model: torch.nn.Module) -> bool:
    return all(parameter.isfinite().all() for parameter in model.parameters())


@contextmanager
def saving(folder: Path, was_writing: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """torch and safetensors report a full disk with errors of their own, which name no file."""
    try:
        with writing_to(folder):
            yield
    except (RuntimeError, SafetensorError) as error:
        if not was_writing():
            raise
        raise InputError(f"Cannot write to {folder}. Is the disk full? ({str(error).splitlines()[0]})") from None


def _config(recipe: Recipe, token_roles: list[str]) -> SiameseConfig:
    known = [setting.name for setting in fields(Recipe) if setting.name != "architecture"]
    known += [name for name in SiameseConfig.__annotations__ if name not in _SET_BY_THE_VOCABULARY]
    for name in recipe.architecture:
        look_up(dict.fromkeys(known), name, "setting")
    try:
        config = SiameseConfig(vocab_size=len(token_roles), token_roles=token_roles, **recipe.architecture)
    except (ValueError, StrictDataclassError) as error:
        raise InputError(" ".join(str(error).split())) from None
    if config.extra_layers > MAX_EXTRA_LAYERS or _weight_count(config) > MAX_WEIGHTS:
        raise InputError(
            f"These settings are past the limit of {MAX_WEIGHTS:,} weights and {MAX_EXTRA_LAYERS:,} extra layers."
        )
    return config


def _weight_count(config: SiameseConfig) -> float:
    """Counted on the meta device, which takes no memory and no random numbers."""
    try:
        with torch.device("meta"):
            return float(SiameseForSequenceClassification(config).num_parameters())
    except (RuntimeError, TypeError):  # A size that does not fit in 64 bits.
        return math.inf
