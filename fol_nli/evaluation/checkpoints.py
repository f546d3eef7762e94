"""Loads a classifier from a folder or the Hub. The folder's own code runs only if the user says so."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import transformers
from transformers import AutoModelForSequenceClassification, AutoTokenizer, PreTrainedConfig, PreTrainedModel
from transformers.dynamic_module_utils import get_class_from_dynamic_module

from dataset_builder.support.errors import InputError, first_line
from fol_nli.models import SiameseConfig, SiameseForSequenceClassification, SiameseModel, SiameseTokenizer

_AUTO_CLASS = "AutoModelForSequenceClassification"
_OUR_CLASSES = (SiameseForSequenceClassification.__name__, SiameseModel.__name__)


class UntrustedCodeError(InputError):
    """The model can be loaded only by running the code in its folder."""


class MissingWeightsError(InputError):
    """The checkpoint has only a part of a classifier."""


def load_pretrained(
    name: str,
    hint: str = "",
    to_train: bool = False,
    trust_remote_code: bool = False,
    new_labels: Callable[[dict[int, str]], dict[str, Any]] = lambda id2label: {},
    **options: Any,
) -> tuple[Any, Any]:
    """A model and its tokenizer. Only a model `to_train` may lack weights.

    `new_labels` is given the checkpoint's `id2label`, and returns the settings that are to replace its labels, if any.
    """
    try:
        config = PreTrainedConfig.get_config_dict(name)[0]
        model_class, runs_its_code = _model_class(name, config, trust_remote_code)
        options |= new_labels({int(index): label for index, label in (config.get("id2label") or {}).items()})
        model, loading_info = model_class.from_pretrained(
            name, trust_remote_code=runs_its_code, output_loading_info=True, ignore_mismatched_sizes=to_train, **options
        )
        tokenizer = _tokenizer(name, model.config, trust_remote_code)
    except InputError:
        raise
    except Exception as error:  # Missing files, damaged files and the network each raise their own kinds.
        where = "that folder" if Path(name).is_dir() else "a folder or the Hub"
        cause = first_line(error)
        raise InputError(f"Cannot load {name!r} as a classifier from {where}: {cause} {hint}".strip()) from None
    if loading_info["missing_keys"] and not to_train:
        raise MissingWeightsError(
            f"{name} has no weights for {min(loading_info['missing_keys'])}, so its answers would be random. "
            "Fine-tune it first, with `fol-nli train`."
        )
    if tokenizer.pad_token is None:  # GPT-2 and its kin have none.
        tokenizer.pad_token = tokenizer.eos_token
        model.config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


def _model_class(name: str, config: dict[str, Any], trusted: bool) -> tuple[Any, bool]:
    """The class that loads the checkpoint, and whether it is to be given `trust_remote_code`.

    Left to itself, the Auto class would take a user's subclass of a known model for that model, and say nothing.
    """
    saved_as = (config.get("architectures") or [""])[0]
    class_in_folder = config.get("auto_map", {}).get(_AUTO_CLASS, "")
    has_custom_code = bool(class_in_folder) and not class_in_folder.endswith(_OUR_CLASSES)
    is_siamese = config.get("model_type") == SiameseConfig.model_type

    if saved_as in _OUR_CLASSES or (is_siamese and not saved_as):
        return AutoModelForSequenceClassification, False
    if trusted and has_custom_code:
        if is_siamese:
            return get_class_from_dynamic_module(class_in_folder, name), False
        return AutoModelForSequenceClassification, True
    if not saved_as or hasattr(transformers, saved_as):
        return AutoModelForSequenceClassification, False

    # A notebook may define its class many times. The latest one in each module counts.
    defined = {cls.__module__: cls for cls in _imported_models(PreTrainedModel) if cls.__name__ == saved_as}
    if len(defined) == 1:
        return next(iter(defined.values())), False
    if has_custom_code:
        raise UntrustedCodeError(
            f"{name} is a {saved_as}, whose code is in the folder. To run it, pass --trust-remote-code."
        )
    if is_siamese or defined or saved_as.endswith("ForSequenceClassification"):
        raise InputError(
            f"{name} is a {saved_as}, and the folder does not have its code. In Python, define or import that "
            "class first. For the commands, train it from a module of its own, which is saved with the weights."
        )
    return AutoModelForSequenceClassification, False


def _imported_models(base: Any) -> Iterator[Any]:
    """The subclasses of `base` that the user's program has defined, oldest first."""
    for subclass in base.__subclasses__():
        if not subclass.__module__.startswith(("transformers.", "transformers_modules.")):
            yield subclass
        yield from _imported_models(subclass)


def _tokenizer(name: str, config: Any, trusted: bool) -> Any:
    from transformers.models.auto.tokenization_auto import get_tokenizer_config

    if get_tokenizer_config(name).get("tokenizer_class") == SiameseTokenizer.__name__:
        return SiameseTokenizer.from_pretrained(name)
    return AutoTokenizer.from_pretrained(name, config=config, trust_remote_code=trusted)
