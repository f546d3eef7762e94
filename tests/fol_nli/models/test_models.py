import math

import pytest
import torch
from huggingface_hub.errors import StrictDataclassError
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer, pipeline

import fol_nli
from dataset_builder.lexicon.lexicon import builtin_lexicon
from dataset_builder.logic.relations import LABELS, Relation
from fol_nli.evaluation.classifier import Classifier
from fol_nli.models import SiameseConfig, SiameseForSequenceClassification, SiameseTokenizer
from fol_nli.models.vectors import embedding_table
from fol_nli.training.preparation import fresh_model
from fol_nli.training.recipes import MODELS, recipe_for
from fol_nli.training.runs import Run
from tests.support import rows, warm_python

WORDS = ["all", "some", "no", "most", "two", "three", *(w for table in builtin_lexicon().tables for w in table.words)]
FOL_ROWS, MONOTONICITY_ROWS = rows("fol-random", "validation")[:12], rows("monotonicity-random", "validation")[:12]
SIAMESE = [name for name, recipe in MODELS.items() if not recipe.is_stock]


def build(name, words=WORDS, recipe=None, **changes):
    torch.manual_seed(0)
    tokenizer = SiameseTokenizer.from_words(words)
    config = SiameseConfig(vocab_size=len(tokenizer), **{**recipe_for(name, recipe).architecture, **changes})
    model = SiameseForSequenceClassification(config).eval()
    if config.frozen_embeddings:
        model.siamese.embeddings.weight.normal_()
    return model, tokenizer


def encode(tokenizer, table, **options):
    sides = ([row[side] for row in table] for side in ("premise", "hypothesis"))
    return tokenizer(*sides, padding=True, return_tensors="pt", **options)


@pytest.mark.parametrize("name", SIAMESE)
def test_save_and_load_is_bit_exact(name, tmp_path):
    model, tokenizer = build(name)
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), rtol=0, atol=0)
    assert [key for key, _ in loaded.named_parameters()] == [key for key, _ in model.named_parameters()]
    inputs = encode(AutoTokenizer.from_pretrained(tmp_path), MONOTONICITY_ROWS)
    assert torch.equal(loaded(**inputs).logits, model(**encode(tokenizer, MONOTONICITY_ROWS)).logits)
    sentence = tokenizer("most dog not bark", return_tensors="pt")
    vectors = AutoModel.from_pretrained(tmp_path)(**sentence).pooler_output
    assert vectors.shape == (1, AutoConfig.from_pretrained(tmp_path).sentence_size)
    assert torch.equal(vectors, model.siamese(**sentence).pooler_output)


@pytest.mark.parametrize("name", SIAMESE)
def test_batching_padding_side_and_mixed_languages_change_nothing(name):
    model, tokenizer = build(name, initialization="uniform", initializer_range=0.3)
    table = MONOTONICITY_ROWS + FOL_ROWS * (name != "rntn-untied")
    alone = torch.cat([model(**encode(tokenizer, [row])).logits for row in table])
    assert alone.std(0).min() > 1e-3
    for side in ("left", "right"):
        torch.testing.assert_close(
            model(**encode(tokenizer, table, padding_side=side)).logits, alone, rtol=1e-4, atol=1e-5
        )


@pytest.mark.parametrize("name", ["trnn", "trntn", "rntn", "rntn-untied"])
def test_a_tree_model_equals_recursion_over_the_brackets(name):
    model, tokenizer = build(name, initialization="uniform", initializer_range=0.3)
    compositions = model.siamese.encoder.compositions

    def recurse(tokens):
        token = next(tokens)
        if token != "(":
            return model.siamese.embeddings.weight[tokenizer.convert_tokens_to_ids(token.lower())], token
        (left, head), (right, _), _ = recurse(tokens), recurse(tokens), next(tokens)
        role = 0 if head == "not" else 2 if head is None else 1
        return compositions[role % len(compositions)](left, right), None

    for row in MONOTONICITY_ROWS + FOL_ROWS * (name != "rntn-untied"):
        vector = model.siamese(**tokenizer(row["premise"], return_tensors="pt")).pooler_output[0]
        torch.testing.assert_close(vector, recurse(iter(row["premise_parse"].split()))[0])


def test_bowmans_layer_has_one_nonlinearity_around_the_sum():
    layer = build("rntn")[0].siamese.encoder.compositions[0]
    left, right = torch.randn(2, 16)
    bilinear = torch.einsum("l,olr,r->o", left, layer.tensor.weight.view(16, 16, 16), right)
    torch.testing.assert_close(layer(left, right), torch.tanh(bilinear + layer.linear(torch.cat([left, right]))))


RIGHT = {"sumnn": 3808, "trnn": 6349, "trntn": 7058, "srn": 6493, "gru": 7262, "lstm": 7191, "gru-glove": 7284}
THEIR_WORDS = [
    "Europeans",
    "Germans",
    "Italians",
    "Romans",
    "all",
    "children",
    "fear",
    "hate",
    "like",
    "love",
    "not",
    "some",
]
OUR_NAMES = {
    "rnn": "siamese.encoder.rnn",
    "cps": "siamese.encoder.compositions.0.linear",
    "cps_t": "siamese.encoder.compositions.0.tensor",
    "cpr": "head.comparison.linear",
    "cpr_t": "head.comparison.tensor",
    "sm": "head.classifier",
}


@pytest.mark.parametrize("name", RIGHT)
@pytest.mark.slow
def test_the_authors_weights_get_the_authors_scores(reference, name):
    their_labels = dict(enumerate(Relation.parse(symbol).label for symbol in "#<=>^v|"))
    model, tokenizer = build(name, THEIR_WORDS, id2label=their_labels)
    theirs = load_file(reference / "weights" / f"{name}.safetensors")
    if name == "gru-glove":
        vectors = embedding_table(tokenizer.words, 50, reference / "glove.6B.50d.subset.txt")
    else:
        vectors = torch.zeros_like(model.siamese.embeddings.weight)
        vectors[tokenizer(" ".join(THEIR_WORDS)).input_ids] = theirs.pop("voc.weight")
    weights = {f"{OUR_NAMES[key.split('.')[0]]}.{key.split('.')[1]}": tensor for key, tensor in theirs.items()}
    model.load_state_dict(weights | {"siamese.embeddings.weight": vectors})
    lines = (reference / "fol_published_test.tsv").read_text().splitlines()
    symbols, premises, hypotheses = map(list, zip(*(line.split("\t") for line in lines), strict=True))
    predicted = Classifier(model, tokenizer).predict({"premise": premises, "hypothesis": hypotheses})
    assert (predicted == list(map(Relation.parse, symbols))).sum() == RIGHT[name]


@pytest.mark.parametrize(
    ("name", "tensor", "bound"),
    [
        ("gru", "siamese.encoder.rnn.weight_hh_l0", 1 / math.sqrt(128)),
        ("gru", "head.comparison.linear.weight", 1 / math.sqrt(256)),
        ("trntn", "siamese.embeddings.weight", 0.01),
        ("trntn", "head.comparison.linear.weight", 0.05),
        ("trntn", "head.comparison.linear.bias", 0),
        ("trntn", "head.comparison.tensor.weight", 1 / math.sqrt(625)),
        ("rntn", "siamese.embeddings.weight", 0.1),
        ("rntn", "head.comparison.linear.bias", 0.1),
    ],
)
def test_initialisation_is_the_papers(name, tensor, bound):
    assert 0.85 * bound <= build(name)[0].state_dict()[tensor].abs().max() <= bound


def test_recurrent_embeddings_start_standard_normal():
    assert build("gru")[0].siamese.embeddings.weight.std().item() == pytest.approx(1, abs=0.1)


def test_errors_instead_of_guesses():
    model, tokenizer = build("trnn")
    classify = pipeline("text-classification", model=model, tokenizer=tokenizer)
    assert classify({"text": "( ALL dog ) bark", "text_pair": "some dog bark"})["label"] in LABELS
    with pytest.raises(ValueError, match=r"'dgo'.*'dog'"):
        classify({"text": "all dgo bark", "text_pair": "some dog bark"})
    for lonely in ("all dog bark", {"text": "all dog bark", "text_pair": ""}):
        with pytest.raises(ValueError, match="lacks its premise or its hypothesis"):
            classify(lonely)
    for malformed in ("all dog", "all not not dog bark", "all dog bark not"):
        with pytest.raises(ValueError, match="needs sentences of the shape"):
            classify({"text": malformed, "text_pair": "some dog bark"})
    with pytest.raises(ValueError, match="one sentence a row"):
        model.siamese(**encode(tokenizer, FOL_ROWS))
    with pytest.raises(ValueError, match="monotonicity sentences only"):
        build("rntn-untied")[0](**encode(tokenizer, FOL_ROWS))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"hiden_size": 3}, "hidden_size"),
        ({"hidden_size": "3"}, "expected int"),
        ({"encoder": "cnn"}, "'sum', 'tree'"),
        ({"hidden_size": 0}, "at least 1"),
    ],
)
def test_the_config_refuses_nonsense(settings, said):
    with pytest.raises((ValueError, StrictDataclassError), match=said):
        SiameseConfig(**settings)


def test_the_config_names_the_datasets_labels():
    assert SiameseConfig().id2label == dict(enumerate(LABELS))


@pytest.mark.slow
def test_remote_code_works_without_the_package(tmp_path):
    model, tokenizer = build("trntn")
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    script = """
import sys
sys.modules["fol_nli"] = sys.modules["dataset_builder"] = None
from transformers import AutoConfig, AutoModel, AutoTokenizer, pipeline
trust = {"trust_remote_code": True}
tokenizer = AutoTokenizer.from_pretrained("model", **trust)
vectors = AutoModel.from_pretrained("model", **trust)(**tokenizer("all dog bark", return_tensors="pt")).pooler_output
classify = pipeline("text-classification", "model", **trust)
print(AutoConfig.from_pretrained("model", **trust).encoder, type(tokenizer).__name__, *vectors.shape)
print(classify({"text": "all dog bark", "text_pair": "no dog bark"})["score"])
"""
    first, score = warm_python("-c", script, cwd=tmp_path).stdout.splitlines()
    expected = model(**tokenizer("all dog bark", "no dog bark", return_tensors="pt")).logits.softmax(-1).max()
    assert (first, float(score)) == ("tree SiameseTokenizer 1 25", pytest.approx(expected.item()))


@pytest.mark.parametrize(
    ("name", "misplaced"),
    [
        ("trnn", "all love Romans some Germans"),
        ("trntn", "all Romans love"),
        ("rntn", "dog all bark"),
        ("rntn", "all dog bark some cat"),
    ],
)
def test_a_shipped_tree_model_refuses_words_out_of_place(name, misplaced):
    with pytest.raises(ValueError, match="needs sentences of the shape"):
        pipeline("text-classification", fol_nli.baseline(name))({"text": misplaced, "text_pair": misplaced})


def test_a_newly_trained_tree_model_knows_its_words_roles():
    assert (
        fresh_model(Run("trnn", "fol-random"))[0].config.token_roles
        == AutoConfig.from_pretrained(fol_nli.baseline("trnn")).token_roles
    )


@pytest.mark.parametrize(
    "text", ["all οδος любят some STRASSE", "ALL Οδοσ ЛЮБЯТ some straße. ", "(all ΟΔΟΣ) любят (some Straße)."]
)
def test_the_tokenizer_and_the_labeller_read_alike(text, tmp_path):
    lexicon = fol_nli.Lexicon.from_dict({"nouns": {"words": ["ΟΔΟΣ", "Straße"]}, "verbs": {"words": ["любят"]}})
    assert fol_nli.relation(text, "all ΟΔΟΣ любят some Straße", lexicon=lexicon).symbol == "="
    SiameseTokenizer.from_words(["all", "some", "ΟΔΟΣ", "Straße", "любят"]).save_pretrained(tmp_path)
    tokenizer = SiameseTokenizer.from_pretrained(tmp_path)
    assert tokenizer([text], [text]).input_ids == [[2, 4, 6, 3, 5] * 2]
    assert tokenizer.unknown_words([text, "every Straße"]) == ["every"]
    with pytest.raises(ValueError, match=r"'every'\. It knows: all, "):
        tokenizer("every Straße")


@pytest.mark.parametrize("repeats", [0, 5])
def test_reading_backwards_is_reading_the_reversed_sentence(repeats):
    (forwards, tokenizer), (backwards, _) = build("lstm"), build("lstm", backwards=True)
    texts = ["all dog" + " not cat all" * repeats * number + " not" * number + " bark" for number in range(6)]
    turned = [" ".join(reversed(text.split())) for text in texts]
    ours, theirs = (tokenizer(own, padding=True, return_tensors="pt") for own in (texts, turned))
    torch.testing.assert_close(backwards.siamese(**ours).pooler_output, forwards.siamese(**theirs).pooler_output)
    states = backwards.siamese(**ours, output_hidden_states=True)
    torch.testing.assert_close(states.hidden_states[1][:, 0], states.pooler_output)
