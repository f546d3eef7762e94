"""Frozen GloVe vectors, and new words for a model that was trained on them."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import torch
from torch import Tensor

from dataset_builder.support.errors import InputError
from dataset_builder.support.typechecks import typechecked

from .modeling_siamese import SiamesePreTrainedModel
from .tokenization_siamese import SiameseTokenizer

GLOVE_REPOSITORY = "stanfordnlp/glove"
GLOVE_FILE = "glove.6B.zip"

VectorSource = str | os.PathLike[str] | None
"""A text or zip file in GloVe's format. None stands for GloVe 6B on the Hub."""


def embedding_table(words: Sequence[str], size: int, source: VectorSource = None) -> Tensor:
    """A row of zeros for the padding, then each word's vector."""
    path = Path(source) if source is not None else _download()
    try:
        with _open(path, size) as lines:
            found = _find(lines, set(words), size, path)
    except (OSError, zipfile.BadZipFile, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read the word vectors in {path}: {error}.") from None
    if missing := [word for word in words if word not in found]:
        raise InputError(f"{path} has no vector for: {', '.join(missing[:20])}.")
    return torch.tensor([[0.0] * size, *(found[word] for word in words)])


@typechecked
def add_words(
    model: SiamesePreTrainedModel, tokenizer: SiameseTokenizer, words: Iterable[str], source: VectorSource = None
) -> SiameseTokenizer:
    """Give a model with frozen vectors those of more words. Returns the tokenizer that knows them."""
    if not model.config.frozen_embeddings:
        raise InputError("This model learnt its own word vectors, so it cannot take new words. Train `gru-glove`.")
    extended = SiameseTokenizer.from_words([*tokenizer.words, *words])
    embeddings = model.get_input_embeddings()
    table = embedding_table(extended.words, model.config.embedding_size, source).to(embeddings.weight)
    if not torch.allclose(table[: len(embeddings.weight)], embeddings.weight, atol=1e-4):
        raise InputError("These are not the word vectors that the model was trained on. Name the same file.")
    embeddings.weight = torch.cat([embeddings.weight, table[len(embeddings.weight) :]])
    model.config.vocab_size = len(table)
    return extended


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(GLOVE_REPOSITORY, GLOVE_FILE))
    except Exception as error:  # The client's errors share no base class with those of its HTTP library.
        raise InputError(
            f"Cannot download {GLOVE_FILE} from {GLOVE_REPOSITORY} ({type(error).__name__}). "
            "Name a GloVe text or zip file with --vectors."
        ) from None


@contextmanager
def _open(path: Path, size: int) -> Iterator[TextIO]:
    """The text of the file, or of the member of a zip archive that has vectors of this size."""
    if not zipfile.is_zipfile(path):
        with path.open(encoding="utf-8-sig") as file:
            yield file
        return
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".txt") and not name.startswith("__MACOSX")]
        fitting = names if len(names) == 1 else [name for name in names if name.endswith(f".{size}d.txt")]
        if len(fitting) != 1:
            raise InputError(
                f"{path} should hold one file named *.{size}d.txt, but holds: {', '.join(names) or 'none'}."
            )
        with archive.open(fitting[0]) as member:
            yield io.TextIOWrapper(member, encoding="utf-8-sig")


def _find(lines: Iterable[str], words: set[str], size: int, path: Path) -> dict[str, list[float]]:
    """The vector of each of the words that the file has."""
    found: dict[str, list[float]] = {}
    for number, line in enumerate(lines, 1):
        word, *rest = line.split(maxsplit=1) or [""]
        if word in words and word not in found:
            try:
                found[word] = [float(value) for value in "".join(rest).split()]
            except ValueError:
                raise InputError(f"{path}, line {number}: {word!r} is not followed by numbers alone.") from None
            if len(found[word]) != size:
                raise InputError(f"{path}, line {number}: {word!r} has {len(found[word])} numbers, not {size}.")
            if len(found) == len(words):
                break
    return found
