import pytest

import fol_nli
from dataset_builder.logic.relations import LABELS
from dataset_builder.release.manifest import Manifest
from fol_nli.loading import SHIPPED
from tests.support import ROOT, rows, warm_python


@pytest.mark.slow
def test_the_bare_name_in_the_checkout():
    script = (
        "import datasets; data = datasets.load_dataset('fol_nli'); print(*data, *data['test'].features['label'].names)"
    )
    assert warm_python("-c", script, cwd=ROOT).stdout.split() == [
        "train",
        "validation",
        "test",
        "test_contrast",
        *LABELS,
    ]


@pytest.mark.parametrize("config", ["fol-unseen-words", "fol-longer", "monotonicity-set-out-two-all", "prompts"])
def test_load_from_anywhere(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    splits = Manifest.load(SHIPPED).configs[config].splits
    assert fol_nli.load(config).num_rows == {name: split.rows for name, split in splits.items()}
    last = list(splits)[-1]
    streamed = fol_nli.load(config, last, streaming=True)
    assert streamed.features["label"].names == list(LABELS)
    assert next(iter(streamed)) == rows(config, last)[0]


def test_unknown_names_list_the_known_ones():
    with pytest.raises(fol_nli.InputError, match="fol-random, fol-complete"):
        fol_nli.load("fol")
    with pytest.raises(fol_nli.InputError, match="gru, gru-tuned"):
        fol_nli.baseline("bert")
