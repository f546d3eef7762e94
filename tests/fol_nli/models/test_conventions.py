"""Nested sentences, and what analysis tools expect of any `transformers` model."""

from functools import cache
from pathlib import Path

import pytest
import torch
import torchgen
import yaml
from captum.attr import IntegratedGradients, LayerIntegratedGradients
from torch.utils._python_dispatch import TorchDispatchMode

from fol_nli.training.preparation import fresh_model
from fol_nli.training.runs import Run
from tests.fol_nli.models.test_models import encode
from tests.support import rows

ROWS = [row for split in ("test", "test_depth6", "test_centre") for row in rows("fol-nested", split)[:8]]
MODELS = {name: (name, None) for name in ("sumnn", "trnn", "trntn", "srn", "gru", "lstm")} | {
    "gated": ("trnn", "gated-tree")
}


def build(name):
    model, recipe = MODELS[name]
    model, tokenizer = fresh_model(Run(model, "fol-nested", 0, recipe, {"initialization": "pytorch"}))
    return model.eval().double(), tokenizer


@pytest.mark.parametrize("name", MODELS)
def test_a_batch_of_different_shapes_gives_what_each_pair_does(name):
    model, tokenizer = build(name)
    alone = torch.cat([model(**encode(tokenizer, [row])).logits for row in ROWS])
    for side in ("left", "right"):
        torch.testing.assert_close(model(**encode(tokenizer, ROWS, padding_side=side)).logits, alone)


@pytest.mark.parametrize("name", ["trntn", "gated"])
def test_each_node_has_the_state_that_recursion_over_the_brackets_gives(name):
    model, tokenizer = build(name)

    def recurse(tokens, start, nodes):
        if (token := next(tokens)) != "(":
            return model.siamese.embeddings.weight[tokenizer.convert_tokens_to_ids(token.lower())], start + 1
        left, middle = recurse(tokens, start, nodes)
        (right, end), _ = recurse(tokens, middle, nodes), next(tokens)
        nodes[start, end - 1] = model.siamese.encoder.compositions[0](left, right)
        return nodes[start, end - 1], end

    for row in ROWS:
        expected = {}
        root, _ = recurse(iter(row["premise_parse"].split()), 0, expected)
        output = model.siamese(**tokenizer(row["premise"], return_tensors="pt"), output_hidden_states=True)
        found = dict(zip(map(tuple, output.spans[0, 1:].tolist()), output.hidden_states[1][0, 1:], strict=True))
        torch.testing.assert_close(found, expected)
        torch.testing.assert_close(output.pooler_output[0], root)


@pytest.mark.parametrize("name", ["sumnn", "gru"])
def test_a_sentences_last_state_is_its_vector(name):
    model, tokenizer = build(name)
    inputs = encode(tokenizer, ROWS[:3], padding_side="left")
    words, states = model(**inputs, output_hidden_states=True).hidden_states
    assert words.shape[:2] == states.shape[:2] == inputs.input_ids.shape
    hypotheses = tokenizer([row["hypothesis"] for row in ROWS[:3]], padding=True, return_tensors="pt")
    torch.testing.assert_close(states[:, -1], model.siamese(**hypotheses).pooler_output)


@pytest.mark.parametrize("name", ["sumnn", "trnn", "lstm"])
def test_tuples_embeddings_and_resizing(name):
    model, tokenizer = build(name)
    inputs = encode(tokenizer, ROWS[:4])
    logits = model(**inputs).logits
    as_tuple = model(**inputs, return_dict=False)
    assert (type(as_tuple), torch.equal(as_tuple[0], logits)) == (tuple, True)
    given = dict(inputs, inputs_embeds=model.get_input_embeddings()(inputs.input_ids))
    if name != "trnn":
        del given["input_ids"]
    torch.testing.assert_close(model(**given).logits, logits)
    model.resize_token_embeddings(len(tokenizer) + 2, mean_resizing=False)
    assert len(model.get_input_embeddings().weight) == model.config.vocab_size == len(tokenizer) + 2
    torch.testing.assert_close(model(**inputs).logits, logits)


@pytest.mark.parametrize("name", ["sumnn", "trnn", "gru"])
def test_integrated_gradients_add_up_to_the_change_in_the_logit(name):
    model, tokenizer = build(name)
    ids, kinds, mask = (encode(tokenizer, ROWS[:2])[key] for key in ("input_ids", "token_type_ids", "attention_mask"))
    embedding, options = model.get_input_embeddings(), {"target": 3, "n_steps": 200, "return_convergence_delta": True}

    def from_vectors(vectors, ids, mask, kinds):
        return model(ids, mask, kinds, inputs_embeds=vectors).logits

    shares, error = IntegratedGradients(from_vectors).attribute(
        embedding(ids), additional_forward_args=(ids, mask, kinds), **options
    )
    assert error.abs().max() < 0.01 * shares.abs().sum((1, 2)).min()

    # The hook on the embedding. A tree needs words in the baseline too, so there one noun stands for all.
    is_noun = torch.tensor([role == "noun" for role in model.config.token_roles])[ids]
    baseline = ids.masked_fill(is_noun, tokenizer.convert_tokens_to_ids("children")) if name == "trnn" else 0 * ids
    layer = LayerIntegratedGradients(lambda *inputs: model(*inputs).logits, embedding)
    shares, error = layer.attribute(ids, baseline, additional_forward_args=(mask, kinds), **options)
    assert error.abs().max() < 0.01 * shares.abs().sum()
    assert not shares[mask == 0].any()


@pytest.mark.parametrize("name", ["srn", "gru", "lstm"])
def test_in_eval_mode_cudnn_would_still_give_gradients(name):
    """cuDNN refuses the backward pass of a recurrent layer that is not in training mode."""
    model, _ = build(name)
    assert (model.training, model.siamese.encoder.rnn.training, model.siamese.encoder.rnn.dropout) == (False, True, 0)


@cache
def operators_without_mps():
    """By torch's own table: those that have kernels for particular devices, and none for MPS."""
    path = Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml"
    table = {entry["func"].partition("(")[0]: entry for entry in yaml.load(path.read_bytes(), yaml.CSafeLoader)}

    def lacks(entry):
        kernels = {key for keys in entry.get("dispatch", {}) for key in keys.split(", ")}
        if any(key == "MPS" or (key.startswith("Composite") and "Nested" not in key) for key in kernels):
            return False
        return lacks(table[entry["structured_delegate"]]) if "structured_delegate" in entry else "CPU" in kernels

    return {name for name, entry in table.items() if lacks(entry)}


class Recording(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.operators = set()

    def __torch_dispatch__(self, operator, types, arguments=(), options=None):
        self.operators.add(operator.name().removeprefix("aten::"))
        return operator(*arguments, **options or {})


@pytest.mark.parametrize("name", MODELS)
def test_every_operator_has_a_kernel_for_apple_silicon(name):
    model, tokenizer = build(name)
    inputs = encode(tokenizer, ROWS[:3])
    with Recording() as recording:
        model(**inputs)
        model(**inputs, labels=torch.tensor([0, 1, 2]), output_hidden_states=True).loss.backward()
    assert "take" in operators_without_mps()
    assert "embedding" in recording.operators
    assert recording.operators & operators_without_mps() == set()
