"""What the baselines of fol-nested train with: quick tokenising, batches of similar length, and a stock Transformer."""

from collections import Counter

import pytest
import torch
from transformers import BertConfig, BertForSequenceClassification, RoFormerForSequenceClassification, pipeline

import fol_nli
from fol_nli.evaluation.checkpoints import load_pretrained
from fol_nli.models import SiameseTokenizer
from fol_nli.training.data import VariedPairs
from fol_nli.training.recipes import recipe_for
from fol_nli.training.runs import Run
from fol_nli.training.tokenising import PlainWordEncoder, encoded
from fol_nli.training.trainer import make_trainer
from tests.support import rows

WORDS = Run("lstm", "fol-nested").word_roles()


@pytest.mark.parametrize("class_token", [False, True])
def test_the_quick_encoder_gives_what_the_tokenizer_does(class_token):
    tokenizer, table = SiameseTokenizer.from_words(WORDS, class_token), rows("fol-nested", "validation")[:50]
    sides = [[row[side] for row in table] for side in ("premise", "hypothesis")]
    torch.testing.assert_close(PlainWordEncoder(tokenizer)(*sides), encoded(tokenizer, *sides))


def test_batches_of_similar_length_have_every_row_once_and_change_each_epoch(tmp_path):
    run = Run("lstm", "fol-nested", 0, "nested", {"curriculum": 0, "respell": False, "batch_size": 32}, train_size=500)
    pairs = VariedPairs(run, SiameseTokenizer.from_words(WORDS))
    first = pairs.examples(range(1000))
    pairs.epoch = 1
    second = pairs.examples(range(1000))
    assert (first != second, Counter(first) == Counter(second)) == (True, True)
    assert {row[:2] for row in first} >= {(row["premise"], row["hypothesis"]) for row in run.training_pairs.to_pylist()}
    masks = [batch["attention_mask"] for batch in make_trainer(run, tmp_path).get_train_dataloader()]
    assert sum(mask.sum() for mask in masks) / sum(mask.numel() for mask in masks) > 0.9


def test_the_transformer_gets_the_rows_and_the_curriculum_of_the_lstm():
    lstm, transformer = (
        recipe_for("lstm", "nested").to_dict(),
        recipe_for("transformer", "nested-transformer").to_dict(),
    )
    assert {name for name in lstm if lstm[name] != transformer[name]} == {"learning_rate", "architecture"}


@pytest.mark.slow
def test_the_transformer_is_a_stock_model(cli, tmp_path):
    command = "train", "transformer", "--config", "fol-nested", "--recipe", "nested-transformer", "--train-size", 64
    assert cli(*command, "--epochs", 1, "--set", "num_hidden_layers=1", "--out", tmp_path / "a").status == 0
    model, tokenizer = load_pretrained(str(tmp_path / "a"))
    assert (type(model), model.config.num_hidden_layers) == (RoFormerForSequenceClassification, 1)
    pair = {"text": "all Romans love no Germans", "text_pair": "no Romans love some Germans"}
    assert pipeline("text-classification", str(tmp_path / "a"))(pair)["label"] in model.config.label2id
    assert tokenizer.convert_ids_to_tokens(tokenizer("all", "no")["input_ids"]) == [
        "[CLS]",
        "all",
        "[SEP]",
        "no",
        "[SEP]",
    ]
    assert cli("evaluate", tmp_path / "a", "--sample", 4).status == 0
    for setting, said in (
        ("hiden_size=8", "hidden_size"),
        ("hidden_size=63", "no model"),
        ("hidden_size=4000000", "limit"),
    ):
        outcome = cli(*command, "--set", setting, "--out", tmp_path / "b")
        assert (outcome.status, said in outcome.err) == (2, True)


@pytest.mark.parametrize("vocab_size", [13, 40])
def test_a_new_bert_pools_on_a_class_token(small_build, tmp_path, vocab_size):
    """13 is room for the words alone."""
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = BertForSequenceClassification(BertConfig(vocab_size=vocab_size, num_labels=7, **sizes))
    folder = fol_nli.train(model, "fol-random", data=small_build, out=tmp_path, epochs=1, train_size=32)
    model, tokenizer = load_pretrained(str(folder))
    found = tokenizer("all Romans", "some Germans")
    assert (found["input_ids"][0], found["token_type_ids"]) == (tokenizer.cls_token_id, [0, 0, 0, 0, 1, 1, 1])
    assert model.config.vocab_size == max(vocab_size, 15)
