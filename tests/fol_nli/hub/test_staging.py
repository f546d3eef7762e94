import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from huggingface_hub import ModelCard
from transformers import BertweetTokenizer, RobertaConfig, RobertaForSequenceClassification

import fol_nli
from dataset_builder.release.manifest import Manifest
from fol_nli.hub.links import inspect_tasks
from fol_nli.hub.staging import listing, staged_model
from fol_nli.loading import SHIPPED, baselines
from tests.fol_nli.training.test_own_models import STANDALONE, small_bert
from tests.hub_specs import check_file
from tests.support import rows, warm_python


def test_the_shipped_files_meet_the_hubs_specs():
    for path in (SHIPPED / "eval.yaml", SHIPPED / "README.md"):
        check_file("dataset", path.name, path.read_text(encoding="utf-8"))
    for folder in baselines().values():
        check_file("model", "README.md", (folder / "README.md").read_text(encoding="utf-8"))
    for task in inspect_tasks()["tasks"]:
        assert task["split"] in Manifest.load(SHIPPED).configs[task["config"]].splits
        assert set(task["field_spec"].values()) <= set(rows(task["config"], task["split"])[0])


@pytest.mark.slow
def test_a_users_own_code_is_staged_with_what_it_imports(small_build, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/bag.py").write_text("from .sizes import SIZE\n" + STANDALONE.replace("(40,", "(SIZE,"))
    (tmp_path / "mine/sizes.py").write_text("SIZE = 40\n")
    training = f"fol_nli.train(Bag(BagConfig(num_labels=7)), data={str(small_build)!r}, epochs=1, out='model')"
    warm_python("-c", f"import fol_nli; from mine.bag import *; {training}", cwd=tmp_path)
    (tmp_path / "model/secrets.py").touch()
    (tmp_path / "code-was-run").unlink()
    command = "-m", "fol_nli", "push", "model", "model", "me/bag", "--dry-run"
    done = warm_python(*command, cwd=tmp_path)
    assert [name in done.stdout for name in ("bag.py", "sizes.py", "secrets.py")] == [True, True, False]
    assert ("--trust-remote-code" in done.stderr, (tmp_path / "code-was-run").exists()) == (True, False)
    (tmp_path / "model/sizes.py").unlink()
    assert "sizes.py, which is not there" in warm_python(*command, cwd=tmp_path, check=False).stderr


def test_a_tokenizers_own_files_are_staged(tmp_path):
    (tmp_path / "vocab.txt").write_text("all 1\n")
    (tmp_path / "bpe.codes").write_text("a l 1\n")
    BertweetTokenizer(str(tmp_path / "vocab.txt"), str(tmp_path / "bpe.codes")).save_pretrained(tmp_path / "model")
    config = RobertaConfig(vocab_size=9, hidden_size=4, num_hidden_layers=1, num_attention_heads=1, intermediate_size=4)
    RobertaForSequenceClassification(config).save_pretrained(tmp_path / "model")
    with staged_model(tmp_path / "model", "me/tweets", print) as stage:
        assert set(listing(stage)) == {path.name for path in (tmp_path / "model").iterdir()} >= {"bpe.codes"}


@pytest.mark.parametrize(
    ("name", "damage", "said"),
    [
        ("model.safetensors", lambda content: content[:-100], "model.safetensors is missing or damaged"),
        ("config.json", lambda content: content[:-10], "config.json is missing or damaged"),
        ("config.json", lambda content: content.replace(b'"hidden_size": 128', b'"hidden_size": 64'), "Cannot load"),
        ("config.json", lambda content: content.replace(b'"gru"', b'"cnn"'), "Cannot load"),
        ("tokenizer.json", lambda content: b"{}", "Cannot load"),
        ("README.md", lambda content: b"---\n[: no\n---\n", "cannot be read as a card"),
    ],
)
def test_a_dry_run_refuses_a_folder_that_would_not_load(cli, tmp_path, name, damage, said):
    folder = shutil.copytree(fol_nli.baseline("gru"), tmp_path / "model")
    (folder / "run.json").unlink()
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    outcome = cli("push", "model", folder, "me/gru", "--dry-run", "--dataset", "me/logic")
    assert (outcome.status, said in outcome.err, outcome.out) == (2, True, ""), outcome.err


def test_the_card_names_its_dataset_its_base_and_its_scores(small_build, tmp_path):
    model, report = small_bert(), tmp_path / "report.json"
    tokenizer = fol_nli.models.SiameseTokenizer.from_pretrained(fol_nli.baseline("gru"))
    model.name_or_path = "some-lab/small-bert"
    folder = fol_nli.train(model, tokenizer=tokenizer, data=small_build, epochs=1, out=tmp_path / "model")
    scored = fol_nli.evaluate(folder, "prompts", "test_fol", warn=print).to_dict()
    report.write_text(json.dumps(scored))
    with staged_model(folder, "me/tuned", print, "me/logic", [report]) as stage:
        texts = {
            name: Path(stage, name).read_text(encoding="utf-8") for name in ("README.md", ".eval_results/fol_nli.yaml")
        }
    for name, text in texts.items():
        check_file("model", name, text)
    data, accuracy = ModelCard(texts["README.md"]).data, round(scored["splits"]["test_fol"]["accuracy"], 4)
    assert (data.base_model, data.datasets) == ("some-lab/small-bert", ["me/logic"])
    assert [(result.dataset_type, result.metric_value) for result in data.eval_results] == [("me/logic", accuracy)]
    assert yaml.safe_load(texts[".eval_results/fol_nli.yaml"]) == [
        {"dataset": {"id": "me/logic", "task_id": "fol"}, "value": accuracy}
    ]

    report.write_text(json.dumps(scored | {"sample": 10}))
    with (
        pytest.raises(fol_nli.InputError, match="of a sample"),
        staged_model(folder, "me/tuned", print, "me/logic", [report]),
    ):
        pass


def test_a_score_on_other_rows_is_not_published_as_the_shipped_datasets(cli, small_build, tmp_path):
    own, shipped = tmp_path / "own.json", tmp_path / "shipped.json"
    own.write_text(json.dumps(fol_nli.evaluate("gru", split="test", data=small_build, warn=print).to_dict()))
    shipped.write_text(json.dumps(fol_nli.evaluate("gru", split="validation").to_dict()))
    push = "push", "model", fol_nli.baseline("gru"), "me/gru", "--dry-run", "--report"
    outcome = cli(*push, own)
    assert (outcome.status, "not of the shipped rows" in outcome.err) == (2, True)
    assert cli(*push, own, "--dataset", "me/mine").status == 0
    assert cli(*push, shipped).status == 0
    shipped.write_text(re.sub(r'"accuracy": [\d.]+', '"accuracy": NaN', shipped.read_text()))
    assert "not between 0 and 1" in cli(*push, shipped).err
