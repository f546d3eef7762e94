"""What any way of training starts from: a fresh model, its tokenizer and its optimiser."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.errors import StrictDataclassError
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForSequenceClassification, set_seed

from dataset_builder.support.atomic import writing_to
from dataset_builder.support.errors import InputError, first_line, look_up
from fol_nli.evaluation.checkpoints import load_pretrained
from fol_nli.files.schemes import Scheme
from fol_nli.loading import baselines, model_location
from fol_nli.models import SiameseConfig, SiameseForSequenceClassification, SiameseTokenizer
from fol_nli.models.vectors import embedding_table
from fol_nli.training.heads import has_the_labels, label_names
from fol_nli.training.recipes import MODELS, OPTIMIZERS, Recipe
from fol_nli.training.runs import Run

_SET_BY_THE_VOCABULARY = ("vocab_size", "pad_token_id", "not_token_id", "token_roles")
MAX_WEIGHTS = 1_000_000_000
MAX_EXTRA_LAYERS = 1_000


def fresh_model(run: Run) -> tuple[Any, Any]:
    """The model as the run's seed initialises it, and its tokenizer."""
    set_seed(run.seed)
    if run.own_model and not run.is_built_here:
        return run.own_model.prepared(run.word_roles())
    if not run.is_built_here:
        hint = f"Our own models are: {', '.join(MODELS)}. The shipped baselines are: {', '.join(baselines())}."
        return load_pretrained(
            model_location(run.model),
            hint,
            to_train=True,
            trust_remote_code=run.trust_remote_code,
            new_labels=lambda id2label: {} if has_the_labels(id2label, run.scheme) else label_names(run.scheme),
            dtype=torch.float32,
        )

    roles = run.word_roles()
    tokenizer = SiameseTokenizer.from_words(roles, class_token=run.recipe.is_stock)
    if run.vectors and not run.recipe.frozen_embeddings:
        raise InputError(f"{run.model} learns its own word vectors, so --vectors does not apply. Train `gru-glove`.")
    if run.recipe.is_stock:
        return _stock_model(run.recipe, tokenizer, run.scheme), tokenizer
    config = _config(run.recipe, ["padding", "not", *roles.values()], run.scheme)
    if config.untied and "verb" in roles.values():
        raise InputError(f"The untied model is defined for the monotonicity configs only, not for {run.config}.")
    model = (run.own_model.model if run.own_model else SiameseForSequenceClassification)(config)
    if config.frozen_embeddings:
        model.siamese.embeddings.weight.copy_(embedding_table(tokenizer.words, config.embedding_size, run.vectors))
    return model, tokenizer


def optimizer_for(recipe: Recipe) -> tuple[type[torch.optim.Optimizer], dict[str, Any]]:
    options = {"lr": recipe.learning_rate, "weight_decay": recipe.weight_decay, "foreach": True}
    return getattr(torch.optim, OPTIMIZERS[recipe.optimizer]), options


def all_finite(model: torch.nn.Module) -> bool:
    return all(parameter.isfinite().all() for parameter in model.parameters())


@contextmanager
def saving(folder: Path, was_writing: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """Turns a failure to save into a message. torch and safetensors report a full disk without naming any file.

    `was_writing` tells whether an error came while saving, for a block that does other work too.
    """
    try:
        with writing_to(folder):
            yield
    except (RuntimeError, SafetensorError) as error:
        if not was_writing():
            raise
        raise InputError(f"Cannot write to {folder}. Is the disk full? ({first_line(error)})") from None


@contextmanager
def without_warning_of_unsaved_code() -> Iterator[None]:
    """Hides the warning that a class from a script is not saved. Loading the model says so, and in one line."""

    def is_other(record: logging.LogRecord) -> bool:
        return "defined in __main__" not in record.getMessage()

    logger = logging.getLogger("transformers.dynamic_module_utils")
    logger.addFilter(is_other)
    try:
        yield
    finally:
        logger.removeFilter(is_other)


def _config(recipe: Recipe, token_roles: list[str], scheme: Scheme) -> SiameseConfig:
    known = [setting.name for setting in fields(Recipe) if setting.name != "architecture"]
    known += [name for name in SiameseConfig.__annotations__ if name not in _SET_BY_THE_VOCABULARY]
    for name in recipe.architecture:
        look_up(dict.fromkeys(known), name, "setting")
    try:
        config = SiameseConfig(
            vocab_size=len(token_roles), token_roles=token_roles, **label_names(scheme), **recipe.architecture
        )
    except (ValueError, StrictDataclassError) as error:
        raise InputError(" ".join(str(error).split())) from None
    _refuse_if_huge(config, config.extra_layers)
    return config


def _stock_model(recipe: Recipe, tokenizer: Any, scheme: Scheme) -> Any:
    """A fresh model of one of the architectures that come with `transformers`."""
    fixed = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id, **label_names(scheme)}
    try:
        known = AutoConfig.for_model(recipe.architecture["model_type"]).to_dict().keys() - fixed.keys()
        for name in recipe.architecture:
            look_up(dict.fromkeys(sorted(known)), name, "setting")
        config = AutoConfig.for_model(**recipe.architecture, **fixed)
        _refuse_if_huge(config, config.num_hidden_layers)
        model = AutoModelForSequenceClassification.from_config(config)
        with torch.no_grad():  # Some sizes that do not go together show only now.
            model.eval()(input_ids=torch.ones(1, 2, dtype=torch.long))
    except InputError:
        raise
    except (ValueError, ZeroDivisionError, RuntimeError, StrictDataclassError) as error:
        raise InputError(f"These settings make no model: {' '.join(str(error).split())[:300]}") from None
    return model.train()


def _refuse_if_huge(config: Any, layers: int) -> None:
    if layers > MAX_EXTRA_LAYERS or _weight_count(config) > MAX_WEIGHTS:
        raise InputError(
            f"These settings are past the limit of {MAX_WEIGHTS:,} weights and {MAX_EXTRA_LAYERS:,} extra layers."
        )


def _weight_count(config: Any) -> float:
    """How many weights the model would have. It is built on the meta device, which takes no memory
    or random numbers.
    """
    try:
        with torch.device("meta"):
            return float(AutoModelForSequenceClassification.from_config(config).num_parameters())
    except (RuntimeError, TypeError):  # A size that does not fit in 64 bits.
        return math.inf
