import re

from dataset_builder.logic.relations import LABELS
from fol_nli.hub.model_card import model_card
from fol_nli.training.records import read_record


def test_the_card_of_a_model_over_other_words_runs_and_says_so(cli, capfd, pets, tmp_path):
    data, model = tmp_path / "data", tmp_path / "model"
    assert cli("build", "fol-random", "--lexicon", pets, "--size", 100, "--out", data).status == 0
    assert cli("train", "sumnn", "--data", data, "--epochs", 1, "--out", model).status == 0
    card = model_card("pets", read_record(model), repr(str(model)))
    assert ("--data DIR" in card, "not the shipped rows" in card) == (True, True)
    exec(re.search(r"```python\n(.*?)```", card, re.DOTALL)[1], {})
    assert re.search(r"'label': '(\w+)'", capfd.readouterr().out)[1] in LABELS
