"""A model that a user hands to `fol_nli.train` as a Python object."""

import hashlib
import inspect
from collections.abc import Mapping
from typing import Any

import torch
from transformers import PreTrainedModel

from dataset_builder.support.errors import InputError
from fol_nli.files.schemes import SEVEN_WAY, Scheme
from fol_nli.models import SiameseForSequenceClassification, SiameseTokenizer
from fol_nli.training.heads import has_the_labels, label_names


class OwnModel:
    """A subclass of our Siamese model, which each run builds afresh, or a ready model, which is trained in place."""

    def __init__(self, model: Any, tokenizer: Any = None, scheme: Scheme = SEVEN_WAY) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.is_class = isinstance(model, type) and issubclass(model, SiameseForSequenceClassification)
        if not self.is_class and not isinstance(model, PreTrainedModel):
            raise InputError(
                "A model is a name, a folder, a PreTrainedModel, or a subclass of SiameseForSequenceClassification, "
                f"not {model!r:.60}."
            )
        if self.is_class and tokenizer is not None:
            raise InputError("A Siamese class gets a tokenizer for the config's words, so it takes none.")
        self.name: str = (model if self.is_class else type(model)).__name__
        if not self.is_class:
            _name_the_labels(model.config, scheme)
        self.hash = self._hash()

    def prepared(self, words: Mapping[str, str]) -> tuple[Any, Any]:
        """The ready model and its tokenizer. If it came without one, it gets a token for each word."""
        if self.tokenizer is None and self.model.name_or_path:
            raise InputError(f"{self.model.name_or_path} has a vocabulary of its own, so pass its tokenizer too.")
        tokenizer = self.tokenizer or self._tokenizer_for(words)
        vocab_size = getattr(self.model.config, "vocab_size", None) or len(tokenizer)
        if vocab_size < len(tokenizer):
            raise InputError(f"The model's vocab_size is {vocab_size}, but its tokenizer has {len(tokenizer)} tokens.")
        if _is_users(type(self.model)):  # Then its module is saved beside the weights, if it has one.
            self.model.register_for_auto_class("AutoModelForSequenceClassification")
            if _is_users(type(self.model.config)):
                self.model.config.register_for_auto_class()
        return self.model, tokenizer

    def _tokenizer_for(self, words: Mapping[str, str]) -> SiameseTokenizer:
        """A tokenizer of these words. A model that reads both sentences together gets a class token and a separator."""
        plain, with_markers = (SiameseTokenizer.from_words(words, class_token) for class_token in (False, True))
        if isinstance(self.model, SiameseForSequenceClassification):
            return plain
        if len(plain) <= (getattr(self.model.config, "vocab_size", None) or 0) < len(with_markers):
            if _is_users(type(self.model)):  # We cannot know all that depends on its vocabulary's size.
                return plain
            self.model.resize_token_embeddings(len(with_markers), mean_resizing=False)
        return with_markers

    def _hash(self) -> str:
        """A hash of its methods and first weights, so that a plainly different model does not take another's folder.

        It cannot see all that a model depends on, such as a constant or a helper, so it never justifies reusing a run.
        """
        if self.is_class:
            parts = [self.model, self.model.encoder_class]
        else:
            parts = list(dict.fromkeys(map(type, self.model.modules())))
        digest = hashlib.sha256()
        for part in filter(None, parts):
            for cls in filter(_is_users, part.__mro__):
                digest.update(_code_of(cls).encode())
        if not self.is_class:
            for tensor in self.model.state_dict().values():
                digest.update(tensor.detach().cpu().flatten().contiguous().view(torch.uint8).numpy())
        return digest.hexdigest()


def _is_users(cls: type) -> bool:
    """Whether the user's program defines the class, and not one of the libraries that we know."""
    return cls.__module__.partition(".")[0] not in ("builtins", "torch", "transformers", "huggingface_hub", "fol_nli")


def _code_of(cls: type) -> str:
    """The source of a class's methods. Python finds that of a notebook's functions, but not of its classes."""
    sources = []
    for method in filter(inspect.isfunction, vars(cls).values()):
        try:
            sources.append(inspect.getsource(method))
        except OSError:  # It was typed at a prompt.
            constants = [constant for constant in method.__code__.co_consts if not inspect.iscode(constant)]
            sources.append(repr((method.__code__.co_code, constants)))
    return "".join(sources)


def _name_the_labels(config: Any, scheme: Scheme) -> None:
    """Gives a model's unnamed outputs the scheme's labels. A model with other labels is refused."""
    if has_the_labels(config.id2label, scheme):
        return
    names = [config.id2label[index] for index in range(config.num_labels)]
    if names != [f"LABEL_{index}" for index in range(len(scheme.names))]:
        raise InputError(
            f"The model's outputs are {', '.join(names[:10])}. Build it with num_labels={len(scheme.names)}, "
            f"and if you name them, use these names: {', '.join(scheme.names)}."
        )
    config.update(label_names(scheme))
