"""An argument of the wrong type is an InputError that names it, in every public function."""

import inspect

import numpy as np
import pytest

import fol_nli
from fol_nli import llm

PAIR = {"premise": "all Germans love all Romans", "hypothesis": "all Germans like all Romans"}
CALLS = {
    fol_nli.relation: PAIR,
    fol_nli.explain: PAIR,
    fol_nli.argument: {"premises": ["Socrates is a man."]},
    fol_nli.relations: {"premises": [], "hypotheses": []},
    fol_nli.parse: {"text": PAIR["premise"]},
    fol_nli.generate: {"size": 1},
    fol_nli.hold_out: {"name": "mine", "when": max},
    fol_nli.overlap: {"rows": {"premise": [], "hypothesis": []}, "config": "fol-random"},
    fol_nli.load: {},
    fol_nli.baseline: {"name": "gru"},
    fol_nli.train: {"model": "gru"},
    fol_nli.evaluate: {"model": "gru"},
    fol_nli.compare: {"reports": {}},
    fol_nli.Lexicon.load: {"path": "words.toml"},
    fol_nli.Lexicon.from_dict: {"content": {}},
    llm.tasks: {"size": 1},
}


def test_every_public_function_is_tried():
    public = {getattr(fol_nli, name) for name in fol_nli.__all__}
    assert set(filter(inspect.isfunction, public)) <= set(CALLS)


@pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__name__)
def test_each_parameter_refuses_what_it_cannot_take(function):
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is not parameter.VAR_KEYWORD:
            # A model, a tokenizer and the `split` of `datasets` have too many forms for an annotation.
            with pytest.raises(fol_nli.InputError, match=None if "Any" in str(parameter) else f"`{name}` must be"):
                function(**CALLS[function] | {name: 1.5})


@pytest.mark.parametrize(
    "call",
    [
        lambda: fol_nli.generate(3, "nested", depth="1"),
        lambda: llm.tasks(1, True),
        lambda: fol_nli.train("gru", seed=None),
        lambda: fol_nli.evaluate("gru", sample="2"),
        lambda: fol_nli.evaluate("gru", split=[["test"]]),
        lambda: fol_nli.evaluate("gru", trust_remote_code="no"),
        lambda: fol_nli.relations(*PAIR.values()),
        lambda: fol_nli.load(split="tset"),
        lambda: llm.reward(completions=["cover"], **llm.tasks(1, 0)[0]),
        lambda: fol_nli.explain(**PAIR).export("smt2", 0),
        lambda: fol_nli.explain(**PAIR).export("smt2", [True]),
        lambda: fol_nli.explain(**PAIR).export("smt2", "all"),
    ],
)
def test_a_near_miss_is_refused(call):
    with pytest.raises(fol_nli.InputError):
        call()


def test_a_sentence_of_the_wrong_type_is_a_sentence_error():
    with pytest.raises(fol_nli.SentenceError):
        fol_nli.relation(None, PAIR["hypothesis"])


def test_numpys_integers_are_integers():
    assert llm.tasks(*np.array([2, 1]), seed=np.uint8(3)).to_dict() == llm.tasks(2, 1, seed=3).to_dict()


def test_a_case_is_exported_by_any_of_its_names():
    explanation = fol_nli.explain(**PAIR)
    cases = "premise-only", (True, False), explanation.cases[1].case
    (text,) = {explanation.export("smt2", case) for case in cases}
    assert "premise true, hypothesis false" in text
