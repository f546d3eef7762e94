import json
import zipfile

import pytest
import torch
from transformers import AutoModelForSequenceClassification

import fol_nli
from fol_nli.models.vectors import embedding_table
from tests.support import KNOWN, write_vectors


def test_text_and_zip_give_the_same_table(tmp_path):
    text = write_vectors(tmp_path / "vectors.txt")
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("glove.6B.100d.txt", "love 1")
        archive.write(text, "glove.6B.50d.txt")
    assert torch.equal(embedding_table(["love"], 50, tmp_path / "glove.zip"), embedding_table(["love"], 50, text))
    for words, size, said in ((["amour"], 50, "no vector for: amour"), (["love"], 25, "line 9: 'love' has 50 numbers")):
        with pytest.raises(fol_nli.InputError, match=said):
            embedding_table(words, size, text)
    with pytest.raises(fol_nli.InputError, match=r"stanfordnlp/glove.*--vectors"):
        embedding_table(["love"], 50)


def test_frozen_vectors_from_training_to_unseen_words(cli, small_build, tmp_path):
    vectors, model = write_vectors(tmp_path / "vectors.txt"), tmp_path / "model"
    assert (
        cli("train", "gru-glove", "--data", small_build, "--epochs", 3, "--vectors", vectors, "--out", model).status
        == 0
    )
    loaded = AutoModelForSequenceClassification.from_pretrained(model)
    assert torch.equal(loaded.siamese.embeddings.weight, embedding_table(KNOWN, 50, vectors))
    assert not loaded.siamese.embeddings.weight.requires_grad

    command = "evaluate", model, "--config", "fol-unseen-words", "--data", small_build, "--json", "--vectors"
    splits = json.loads(cli(*command, vectors).out)["splits"]
    assert len(splits) == 20
    assert all(split["accuracy"] == split["accuracy_before"] for split in splits.values())
    other = cli(*command, write_vectors(tmp_path / "other.txt", seed=1))
    assert (other.status, "not the word vectors" in other.err) == (2, True)
