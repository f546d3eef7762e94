"""Any sequence-classification model, ours or pretrained, as a function from pairs to label ids."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from dataset_builder.support.arrays import Ints
from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress, silent
from fol_nli.evaluation.checkpoints import load_pretrained
from fol_nli.evaluation.label_names import match_labels
from fol_nli.evaluation.splits import Rows
from fol_nli.loading import baselines, model_location
from fol_nli.models import SiameseForSequenceClassification, SiameseTokenizer
from fol_nli.models.vectors import VectorSource, add_words
from fol_nli.support.devices import choose_device


def require_numbers(outputs: torch.Tensor) -> None:
    """Refuses outputs with NaN in them. Their argmax would be the first label, and be scored as an answer."""
    if outputs.isnan().any():
        raise InputError(
            "This model's outputs are not numbers (NaN), so it cannot be scored. Did its training diverge?"
        )


class Classifier:
    """A model and its tokenizer, as a `Predictor`."""

    source_column = None

    def __init__(self, model: Any, tokenizer: Any, vectors: VectorSource = None, device: str | None = None) -> None:
        self.model = model.to(choose_device(device)).eval()
        self.tokenizer = tokenizer
        self.column, self.label_ids = match_labels(model.config.id2label)
        self._vectors = vectors

    @classmethod
    def load(
        cls, name: str | Path, vectors: VectorSource = None, device: str | None = None, trust_remote_code: bool = False
    ) -> "Classifier":
        """Loads a folder, a shipped baseline, or a model on the Hub."""
        hint = f"The shipped baselines are: {', '.join(baselines())}."
        model, tokenizer = load_pretrained(model_location(name), hint, trust_remote_code=trust_remote_code)
        return cls(model, tokenizer, vectors, device)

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
        batch_size = 1024 if self.is_siamese else 32
        outputs = []
        for start in range(0, len(premises), batch_size):
            batch = premises[start : start + batch_size], hypotheses[start : start + batch_size]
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
