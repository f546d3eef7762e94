"""What the tests of each release share."""

import hashlib
import json
from pathlib import Path

import pytest
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

import fol_nli.models


def assert_includes(found, expected):
    """A later release may add keys, and may change none."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_includes(found[key], value)
    elif isinstance(expected, list):
        for own, value in zip(found, expected, strict=True):
            assert_includes(own, value)
    else:
        assert found == (pytest.approx(expected) if isinstance(expected, float) else expected)


def digest(rows):
    return hashlib.sha256(json.dumps(rows.to_list()).encode()).hexdigest()


def row_digests(config, folder):
    return {name: digest(rows) for name, rows in fol_nli.load(config, data=folder).items()}


def assert_same_outputs(name, expected):
    folder = name if Path(name).is_dir() else fol_nli.baseline(name)
    tokenizer, options = AutoTokenizer.from_pretrained(folder), {"padding": True, "return_tensors": "pt"}
    pairs = tokenizer(expected["premises"], expected["hypotheses"], **options)
    logits = AutoModelForSequenceClassification.from_pretrained(folder)(**pairs).logits
    encoded = AutoModel.from_pretrained(folder)(**tokenizer(expected["premises"], **options))
    torch.testing.assert_close(logits, torch.tensor(expected["logits"]), rtol=1e-4, atol=1e-4)
    torch.testing.assert_close(encoded.pooler_output[:, :4], torch.tensor(expected["vector_starts"]), rtol=0, atol=1e-4)
    assert list(encoded.last_hidden_state.shape) == expected["state_shape"]
