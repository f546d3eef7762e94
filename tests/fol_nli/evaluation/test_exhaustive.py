from itertools import product

import numpy as np
import pytest

import fol_nli
from dataset_builder.languages.first_order.language import FirstOrder
from dataset_builder.languages.first_order.population import whole_language
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.lexicon.semantics import Semantics
from fol_nli.evaluation.classifier import Classifier
from fol_nli.evaluation.exhaustive import answer_all_pairs, inconsistencies, score_whole_language
from tests.fol_nli.models.test_models import build

LEXICON = Lexicon.from_dict(
    {"nouns": {"words": ["Romans"]}, "verbs": {"words": ["love", "like"], "relations": ["love < like"]}}
)
LANGUAGE = whole_language(FirstOrder(LEXICON), 1_000)
TEXTS = LANGUAGE.sentences
PAIRS = dict(zip(("premise", "hypothesis"), map(list, zip(*product(TEXTS, TEXTS), strict=True)), strict=True))


@pytest.mark.parametrize("comparison", ["linear", "two_term", "tensor", "product"])
def test_encoding_once_gives_the_ordinary_predictions(comparison):
    model, tokenizer = build(
        "trnn", comparison=comparison, extra_layers=1, initialization="uniform", initializer_range=0.5
    )
    classifier = Classifier(model.double(), tokenizer)
    answers = answer_all_pairs(classifier, TEXTS[:50])
    assert len(np.unique(answers)) > 2
    chosen = np.arange(len(TEXTS) ** 2).reshape(len(TEXTS), -1)[:50, :50].ravel()
    assert (
        answers.ravel() == classifier.predict({side: [texts[i] for i in chosen] for side, texts in PAIRS.items()})
    ).all()


def test_recall_is_that_of_ordinary_predictions():
    classifier = Classifier.load("trnn")
    classifier.model.double()
    report, predicted = score_whole_language(classifier, LEXICON), classifier.predict(PAIRS)
    for reading in ("complete", "paper"):
        truth = fol_nli.relations(*PAIRS.values(), reading, LEXICON)
        assert list(report[reading]["recall"].values()) == [
            np.mean(predicted[truth == label] == label) for label in range(7)
        ]


def test_the_truth_breaks_no_law_and_one_wrong_answer_breaks_each():
    truth = LANGUAGE.labels(slice(None), Semantics.COMPLETE).astype(np.uint8)
    assert all(law["checked"] and not law["broken"] for law in inconsistencies(truth, LANGUAGE).values())
    a, c = TEXTS.index("all Romans love all Romans"), TEXTS.index("some Romans like some Romans")
    truth[a, c] = 6
    between = int((np.isin(truth[a], [0, 2]) & np.isin(truth[:, c], [0, 2])).sum())
    broken = {name: law["broken"] for name, law in inconsistencies(truth, LANGUAGE).items()}
    assert broken == {"converse": 2, "negation": 4, "paraphrase": 4, "transitivity": between}
    assert between > 0
