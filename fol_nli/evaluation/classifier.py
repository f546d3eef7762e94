"""Any sequence-classification model, ours or pretrained, as a function from pairs to label ids."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from dataset_builder.arrays import Ints
from dataset_builder.errors import InputError
from dataset_builder.workers import Progress, silent
from fol_nli.evaluation.label_names import match_labels
from fol_nli.evaluation.report import Rows
from fol_nli.loading import baselines, model_location
from fol_nli.models import SiameseForSequenceClassification, SiameseTokenizer
from fol_nli.models.vectors import VectorSource, add_words


def load_pretrained(name: str, hint: str = "", to_train: bool = False, **options: Any) -> tuple[Any, Any]:
    """A model and its tokenizer, from a folder or the Hub. Only a model `to_train` may lack weights."""
    try:
        model, loaded = AutoModelForSequenceClassification.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True, ignore_mismatched_sizes=to_train, **options
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # Missing files, damaged files and the network each raise their own kinds.
        where = "that folder" if Path(name).is_dir() else "a folder or the Hub"
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise InputError(f"Cannot load {name!r} as a classifier from {where}: {cause} {hint}".strip()) from None
    if loaded["missing_keys"] and not to_train:
        raise InputError(
            f"{name} has no weights for {min(loaded['missing_keys'])}, so its answers would be random. "
            "Fine-tune it first, with `fol-nli train`."
        )
    if tokenizer.pad_token is None:  # GPT-2 and its kin have none.
        tokenizer.pad_token = tokenizer.eos_token
        model.config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


def require_numbers(outputs: torch.Tensor) -> None:
    """The largest of several NaNs is the first, which would be scored as an answer."""
    if outputs.isnan().any():
        raise InputError(
            "This model's outputs are not numbers (NaN), so it cannot be scored. Did its training diverge?"
        )


class Classifier:
    source_column = None

    def __init__(self, model: Any, tokenizer: Any, vectors: VectorSource = None) -> None:
        self.model = model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        self.tokenizer = tokenizer
        self.column, self.label_ids = match_labels(model.config.id2label)
        self._vectors = vectors

    @classmethod
    def load(cls, name: str | Path, vectors: VectorSource = None) -> "Classifier":
        """`name` is a folder, a shipped baseline, or a model on the Hub."""
        hint = f"The shipped baselines are: {', '.join(baselines())}."
        model, tokenizer = load_pretrained(model_location(name), hint)
        return cls(model, tokenizer, vectors)

    @property
    def is_siamese(self) -> bool:
        return isinstance(self.model, SiameseForSequenceClassification) and isinstance(self.tokenizer, SiameseTokenizer)

    def prepare(self, splits: dict[str, Rows]) -> None:
        """Fetch frozen vectors for the words that are new to a Siamese model."""
        sentences = (text for rows in splits.values() for text in rows["premise"] + rows["hypothesis"])
        if self.is_siamese and (unknown := self.tokenizer.unknown_words(dict.fromkeys(sentences))):
            if not self.model.config.frozen_embeddings:
                raise InputError(
                    f"This model does not know the word {unknown[0]!r}. It reads only the words that it was trained "
                    "on; for fol-unseen-words, train `gru-glove`."
                )
            self.tokenizer = add_words(self.model, self.tokenizer, unknown, self._vectors)

    def covers(self, rows: Rows) -> bool:
        return True

    @torch.inference_mode()
    def predict(self, rows: Rows, progress: Progress = silent, task: str = "") -> Ints:
        """Ids of the dataset's `column`, whatever order the model has its labels in."""
        premises, hypotheses = rows["premise"], rows["hypothesis"]
        size, outputs = 1024 if self.is_siamese else 32, []
        for start in range(0, len(premises), size):
            batch = premises[start : start + size], hypotheses[start : start + size]
            try:
                encoded = self.tokenizer(*batch, padding=True, return_tensors="np")
                inputs = {name: torch.from_numpy(array).to(self.model.device) for name, array in encoded.items()}
                logits = self.model(**inputs).logits
            except ValueError as error:
                raise InputError(f"This model cannot read these pairs. {error}") from None
            require_numbers(logits)
            outputs.append(logits.argmax(-1).cpu().numpy())
            progress(task, start + len(batch[0]), len(premises))
        return self.label_ids[np.concatenate(outputs)]
