"""What is generated from docs/results.json says what that file says, and the file says what the weights do."""

import json
import re

import pytest
from huggingface_hub import ModelCard
from PIL import Image

from dataset_builder.lexicon.lexicon import builtin_lexicon
from dataset_builder.logic.relations import LABELS
from fol_nli.evaluation.classifier import Classifier
from fol_nli.evaluation.exhaustive import score_whole_language
from fol_nli.experiments.definitions import EXPERIMENTS
from fol_nli.experiments.reproduce import Plan
from fol_nli.experiments.results import Results
from fol_nli.loading import SHIPPED, baselines
from scripts import results_page
from scripts.results_plots import fingerprint
from tests.support import ROOT

pytestmark = pytest.mark.slow

RESULTS = Results.load(ROOT / "docs/results.json")
DRIFT = "Run `python scripts/publish_results.py`."


def test_the_page_the_plots_and_the_headline_follow_the_results():
    assert (ROOT / "docs/results.md").read_text(encoding="utf-8") == results_page.results_page(RESULTS), DRIFT
    for text in results_page.readme_parts(RESULTS).values():
        assert text in (ROOT / "README.md").read_text(encoding="utf-8"), DRIFT
    drawn = {path.stem: Image.open(path).info["Description"] for path in (ROOT / "docs/plots").iterdir()}
    expected = {name: fingerprint(plot.title, plot.bars) for name, plot in results_page.plots(RESULTS).items()}
    assert drawn == expected, DRIFT


def test_every_experiment_has_all_its_seeds():
    entries = [entry for experiment in EXPERIMENTS.values() for entry in experiment.entries]
    assert [len(Plan().records(entry, RESULTS)) for entry in entries] == [entry.seeds for entry in entries]


def test_every_recorded_run_is_of_todays_data_and_recipes():
    current = [r for experiment in EXPERIMENTS.values() for e in experiment.entries for r in Plan().records(e, RESULTS)]
    assert len({json.dumps(record) for record in current}) == len(RESULTS.runs)
    assert not any(run["quick"] for run in RESULTS.runs)


def test_the_baselines_are_all_there_and_small():
    assert set(baselines()) == set(results_page.BASELINES)
    assert sum(path.stat().st_size for path in (ROOT / "model_cards").rglob("*")) < 10_000_000


@pytest.mark.parametrize("name", results_page.BASELINES)
def test_a_baseline_is_what_its_card_says(cli, capfd, name):
    folder = baselines()[name]
    text = (folder / "README.md").read_text(encoding="utf-8")
    assert text == results_page.baseline_card(name, RESULTS), DRIFT
    assert all(code.read_bytes() == (SHIPPED / "models" / code.name).read_bytes() for code in folder.glob("*.py")), (
        DRIFT
    )

    claimed = {result.dataset_split: result.metric_value for result in ModelCard(text).data.eval_results}
    splits = [word for split in claimed for word in ("--split", split)]
    measured = json.loads(cli("evaluate", name, *splits, "--json").out)["splits"]
    # Another processor may round a near tie the other way.
    assert {split: scores["accuracy"] for split, scores in measured.items()} == pytest.approx(claimed, abs=5e-4)

    example, names = re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {}
    exec(example, names)
    premise, hypothesis = json.loads(re.search(r"\{.*\}", example)[0]).values()
    (expected,) = Classifier.load(name).predict({"premise": [premise], "hypothesis": [hypothesis]})
    assert re.search(r"'label': '(\w+)'", capfd.readouterr().out)[1] == LABELS[expected]
    assert names["classify"].model.name_or_path == str(folder)


def test_whole_language_figures_of_one_baseline():
    measured, recorded = (
        score_whole_language(Classifier.load("sumnn"), builtin_lexicon()),
        RESULTS.whole_language["sumnn"],
    )
    assert measured["pairs"] == 40_960_000
    assert measured["paper"]["recall"] == pytest.approx(recorded["paper"]["recall"], abs=5e-4)
    for law, found in measured["inconsistency"].items():
        assert found == pytest.approx(recorded["inconsistency"][law], rel=1e-3)
