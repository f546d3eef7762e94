import json
import sys
from importlib import import_module

import pytest
import torch
from transformers import AutoModelForSequenceClassification, BertConfig, BertForSequenceClassification

import fol_nli
from dataset_builder.languages.parser import parser_for
from fol_nli.models import SiameseTokenizer
from fol_nli.training.data import VariedPairs, training_rows
from fol_nli.training.preparation import fresh_model
from fol_nli.training.runs import Run
from fol_nli.training.trainer import make_trainer
from tests.support import warm_python

ENCODER = """
import pathlib

from fol_nli.models import Encoded, Encoder, SiameseForSequenceClassification

pathlib.Path("code-was-run").touch()


class Largest(Encoder):
    def forward(self, sentences):
        return Encoded(sentences.vectors.masked_fill(~sentences.mask[..., None], -1e9).amax(1))


class Pooling(SiameseForSequenceClassification):
    encoder_class = Largest
"""

STANDALONE = """
import pathlib

from torch import nn
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import SequenceClassifierOutput

pathlib.Path("code-was-run").touch()


class BagConfig(PreTrainedConfig):
    model_type = "bag"


class Bag(PreTrainedModel):
    config_class = BagConfig

    def __init__(self, config):
        super().__init__(config)
        self.words = nn.Embedding(40, config.num_labels)
        self.post_init()

    def forward(self, input_ids, attention_mask, token_type_ids, labels=None):
        logits = (self.words(input_ids + 20 * token_type_ids) * attention_mask[..., None]).sum(1)
        loss = None if labels is None else nn.functional.cross_entropy(logits, labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "code").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "code")

    def define(name, source):
        (tmp_path / "code" / f"{name}.py").write_text(source)
        sys.modules.pop(name, None)
        return import_module(name)

    return define


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["encoder", "standalone"])
def test_a_saved_model_runs_its_code_only_when_trusted(module, small_build, tmp_path, kind):
    options = {"data": small_build, "recipe": "tuned", "epochs": 2}
    if kind == "encoder":
        folder = fol_nli.train(module("pooling", ENCODER).Pooling, **options, hidden_size=25)
        with pytest.raises(ValueError, match="an encoder of its own"):
            AutoModelForSequenceClassification.from_pretrained(folder)
    else:
        own = module("bag", STANDALONE)
        folder = fol_nli.train(own.Bag(own.BagConfig(num_labels=7)), **options)
    expected = fol_nli.evaluate(folder, data=small_build).to_dict()

    (tmp_path / "code-was-run").unlink()
    command = "-m", "fol_nli", "evaluate", folder, "--data", small_build, "--json"
    refusal = warm_python(*command, check=False)
    assert (refusal.returncode, "--trust-remote-code" in refusal.stderr) == (2, True), refusal.stderr
    assert not (tmp_path / "code-was-run").exists()
    assert json.loads(warm_python(*command, "--trust-remote-code").stdout) == expected
    assert (tmp_path / "code-was-run").exists()


def test_a_changed_class_is_not_taken_for_a_finished_run(module, small_build):
    options = {"data": small_build, "epochs": 1, "hidden_size": 25}
    first = fol_nli.train(module("changing", ENCODER).Pooling, **options)
    assert fol_nli.train(module("changing", ENCODER).Pooling, **options) == first
    with pytest.raises(fol_nli.InputError, match="another model_hash"):
        fol_nli.train(module("changing", ENCODER.replace("amax(1)", "amax(1) * 2")).Pooling, **options)


SCALED = (
    ENCODER.replace("amax(1))", "amax(1) * self.scale * SCALE * Helper.scale)\n\n    scale = 1")
    + """
SCALE = 1


class Helper:
    scale = 1
"""
)


@pytest.mark.parametrize("named_folder", [False, True])
def test_no_edit_brings_back_the_old_weights(module, small_build, named_folder):
    own = module("scaled", SCALED)
    options = {"data": small_build, "epochs": 1, "hidden_size": 25, "out": "mine" if named_folder else None}
    weights, folders = [], []
    for owner, name in ((None, None), (own.Largest, "scale"), (own, "SCALE"), (own.Helper, "scale")):
        if owner:
            setattr(owner, name, 2)
        folders.append(fol_nli.train(own.Pooling, **options))
        weights.append((folders[-1] / "model.safetensors").read_bytes())
    assert len(set(weights)) == 4
    if not named_folder:
        assert [(folder / "model.safetensors").read_bytes() for folder in folders] == weights


def test_a_run_from_a_folder_that_has_changed_is_not_finished(small_build, tmp_path):
    start = fol_nli.train(small_bert(), data=small_build, epochs=1, out=tmp_path / "start")
    options = {"data": small_build, "epochs": 1, "out": tmp_path / "tuned"}
    fol_nli.train(start, **options)
    small_bert().save_pretrained(start)
    with pytest.raises(fol_nli.InputError, match="another source_hash"):
        fol_nli.train(start, **options)


def small_bert(**changes):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    return BertForSequenceClassification(BertConfig(**{"vocab_size": 13, "num_labels": 7, **sizes, **changes}))


def test_a_ready_model_is_trained_in_place_with_any_recipe(small_build, tmp_path):
    model, again = small_bert(), small_bert()
    for one in (model, again):
        folder = fol_nli.train(one, data=small_build, recipe="tuned", epochs=2, out=tmp_path / "run")
    assert not torch.equal(model.classifier.weight, small_bert().classifier.weight)
    torch.testing.assert_close(again.state_dict(), model.state_dict())
    assert json.loads((folder / "run.json").read_text())["recipe"]["mirror"]
    in_memory = fol_nli.evaluate(model, data=small_build, tokenizer=SiameseTokenizer.from_pretrained(folder))
    assert in_memory.to_dict() == fol_nli.evaluate(folder, data=small_build).to_dict()


@pytest.mark.parametrize(("changes", "said"), [({"num_labels": 2}, "num_labels=7"), ({"vocab_size": 5}, "15 tokens")])
def test_a_model_that_does_not_fit_is_refused(small_build, tmp_path, changes, said):
    with pytest.raises(fol_nli.InputError, match=said):
        fol_nli.train(small_bert(**changes), data=small_build, out=tmp_path / "run")


def test_training_sizes_are_nested_and_seeds_have_folders_of_their_own(cli, small_build, tmp_path):
    small, large, whole = (
        set(zip(*training_rows(Run("gru", "fol-random", data=small_build, train_size=n)), strict=True))
        for n in (20, 100, None)
    )
    assert (len(small), len(large)) == (20, 100)
    assert small < large < whole
    command = "train", "sumnn", "--data", small_build, "--epochs", 1, "--out", tmp_path / "runs", "--seeds", 2
    assert cli(*command, "--train-size", 20).out.split() == [
        str(tmp_path / "runs" / name) for name in ("seed0", "seed1")
    ]
    assert "another train_size" in cli(*command).err
    assert "between 1 and 300" in cli(*command, "--train-size", 301).err
    (model,) = json.loads(cli("compare", tmp_path / "runs", "--data", small_build, "--json").out)["models"].values()
    assert model["seeds"] == 2


def test_a_curriculum_and_respelling_keep_meanings_and_constructions():
    run = Run("trnn", "fol-nested", recipe_name="gated-tree", train_size=300)
    pairs, language = VariedPairs(run, fresh_model(run)[1]), run.language()

    def meanings(examples):
        parse = parser_for(language.lexicon).parse
        sides = ((parse(p, language), parse(h, language)) for p, h, *_ in examples)
        return {(frozenset(map(language.paraphrase_key, both)), language.pattern(*both, None)) for both in sides}

    original = list(zip(*training_rows(run), strict=True))
    for pairs.epoch, deepest in enumerate([0, 1, 2, 2]):
        examples = pairs.examples(range(len(pairs)))
        premises, hypotheses, labels = map(list, zip(*examples, strict=True))
        assert max(fol_nli.parse(text).depth for text in premises) == deepest
        assert fol_nli.relations(premises, hypotheses).tolist() == labels
        assert meanings(examples) <= meanings(original)
        assert len(set(examples) & set(original)) < 20


def test_the_trainer_takes_one_device_and_finds_unused_weights_only_in_other_models(small_build, tmp_path):
    ours = make_trainer(Run("gru", "fol-random", data=small_build), tmp_path).args
    ours._n_gpu = 3
    assert (ours.n_gpu, ours.train_batch_size, ours.ddp_find_unused_parameters) == (1, 32, False)
    folder = fol_nli.train(small_bert(), data=small_build, epochs=1, out=tmp_path / "bert")
    assert make_trainer(Run(str(folder), "fol-random", data=small_build), tmp_path).args.ddp_find_unused_parameters


@pytest.mark.parametrize("command", [["train", "gru"], ["evaluate", "gru"], ["reproduce", "table4"]])
def test_a_device_that_is_not_there(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "finds no cuda device" in cli(*command, "--device", "cuda").err
    assert "cpu, cuda, mps" in cli(*command, "--device", "tpu").err
