"""Scores a Siamese model on every pair of the first-order language, and on the logic of its own answers."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from dataset_builder.languages.finite.whole import WholeLanguage
from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.table import languages_of
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.relations import LABELS, NO_RELATION, Relation
from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress, silent
from fol_nli.evaluation.classifier import Classifier, require_numbers
from fol_nli.evaluation.report import FORMAT_VERSION

MAX_SENTENCES = 16_000
_BLOCK = 256
"""How many premises are dealt with at once, so that no copy is made of the whole matrix of answers."""

Answers = NDArray[np.uint8]
"""A label id for each premise (row) and hypothesis (column)."""


def score_whole_language(classifier: Classifier, lexicon: Lexicon, progress: Progress = silent) -> dict[str, Any]:
    """The report of `evaluate --exhaustive`: accuracy under each semantics, and the laws that are broken."""
    if not classifier.is_siamese or classifier.column != "label":
        raise InputError("--exhaustive needs one of our Siamese models, which encode each sentence on its own.")
    language = _whole_language(lexicon)
    texts = language.sentences
    if unknown := classifier.tokenizer.unknown_words(texts):
        raise InputError(f"--exhaustive covers the first-order language, and this model does not know {unknown[0]!r}.")
    answers = answer_all_pairs(classifier, texts, progress)
    progress("Checking the answers", 0, None)
    return {
        "format_version": FORMAT_VERSION,
        "sentences": len(answers),
        "pairs": answers.size,
        **{semantics.value: _against_truth(answers, language, semantics) for semantics in Semantics},
        "inconsistency": inconsistencies(answers, language),
    }


def _whole_language(lexicon: Lexicon) -> WholeLanguage:
    """The first of the lexicon's languages whose sentences can all be listed."""
    for language in languages_of(lexicon):
        if list_whole := GENERATORS[language.name].whole:
            return list_whole(language, MAX_SENTENCES)
    raise InputError("--exhaustive covers the first-order language, and this lexicon has no words for it.")


@torch.inference_mode()
def answer_all_pairs(classifier: Classifier, texts: list[str], progress: Progress = silent) -> Answers:
    """The model's answer for every pair of these sentences. Each sentence is encoded once."""
    model = classifier.model
    encoded = classifier.tokenizer(texts, padding=True, return_tensors="pt").to(model.device)
    vectors = model.siamese(**encoded).pooler_output
    compare = _against_all(model.head.comparison, vectors)
    require_numbers(model.head(vectors, vectors))
    answers = np.empty((len(texts), len(texts)), np.uint8)
    label_ids = classifier.label_ids.astype(np.uint8)
    for row, vector in enumerate(vectors):
        answers[row] = label_ids[model.head.classify(compare(vector)).cpu().numpy().argmax(1)]
        progress("Scoring every pair", row + 1, len(texts))
    return answers


def _against_all(layer: Any, hypotheses: Tensor) -> Callable[[Tensor], Tensor]:
    """A fast form of the comparison layer: a function that compares one premise with all the hypotheses.

    With the premise fixed, every term of the layer is linear in the hypothesis, and the largest is computed only once.
    """
    size = hypotheses.shape[1]
    on_premise, on_hypothesis, *on_product = layer.linear.weight.split(size, dim=1)
    from_hypotheses = hypotheses @ on_hypothesis.T + layer.linear.bias

    def compare(premise: Tensor) -> Tensor:
        linear = from_hypotheses + on_premise @ premise
        if layer.kind == "product":
            linear = linear.addmm_(hypotheses, (on_product[0] * premise).T)
        if layer.kind in ("linear", "product"):
            return layer.activation(linear)
        matrix = torch.einsum("olr,l->or", layer.tensor.weight.view(-1, size, size), premise)
        bilinear = torch.nn.functional.linear(hypotheses, matrix, layer.tensor.bias)
        if layer.kind == "tensor":
            return layer.activation(linear + bilinear)
        return layer.activation(linear) + layer.activation(bilinear)

    return compare


def _blocks(count: int, size: int = _BLOCK) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def _against_truth(answers: Answers, language: WholeLanguage, semantics: Semantics) -> dict[str, Any]:
    """The accuracy and each label's recall, over the pairs that have a relation."""
    count = len(LABELS)
    confusion = np.zeros((NO_RELATION + 1) * count, np.int64)
    for rows in _blocks(len(answers), 32):
        cells = language.labels(rows, semantics) * count + answers[rows]
        confusion += np.bincount(cells.ravel(), minlength=len(confusion))
    matrix = confusion.reshape(-1, count)[:count]
    recall = matrix.diagonal() / np.maximum(matrix.sum(1), 1)
    return {"accuracy": float(matrix.trace() / matrix.sum()), "recall": dict(zip(LABELS, recall.tolist(), strict=True))}


def inconsistencies(answers: Answers, language: WholeLanguage) -> dict[str, dict[str, Any]]:
    """How often the answers break a law that the labels of `complete` obey.

    The first three laws tie two answers together. Two answers of independence obey them trivially, and are most
    of the language, so the checks counted are those in which at least one answer is another relation.
    """
    negation, paraphrase = language.negations, language.paraphrases
    # Each form of a law says what a pair's relation implies for a related pair, and fetches that pair's answer.
    laws: dict[str, list[tuple[Callable[[Relation], Relation], Callable[[slice], Answers]]]] = {
        "converse": [(lambda relation: relation.converse, lambda rows: answers[:, rows].T)],
        "negation": [
            (lambda relation: relation.negating(premise=True), lambda rows: answers[negation[rows]]),
            (lambda relation: relation.negating(hypothesis=True), lambda rows: answers[rows][:, negation]),
        ],
        "paraphrase": [
            (lambda relation: relation, lambda rows: answers[paraphrase[rows]]),
            (lambda relation: relation, lambda rows: answers[rows][:, paraphrase]),
        ],
    }
    rates = {}
    for law, forms in laws.items():
        broken = checked = 0
        for consequence, related_answers in forms:
            implied = np.array([consequence(relation) for relation in Relation], np.uint8)
            for rows in _blocks(len(answers)):
                given, related = answers[rows], related_answers(rows)
                broken += int(np.count_nonzero(implied[given] != related))
                # Independence has the highest id, so the smaller id is that only if both are.
                checked += int(np.count_nonzero(np.minimum(given, related) != Relation.INDEPENDENCE.value))
        rates[law] = _rate(broken, checked)
    return rates | {"transitivity": _intransitive(answers)}


def _intransitive(answers: Answers) -> dict[str, Any]:
    """Of the triples in which a entails b and b entails c, those in which a does not entail c."""
    entails = (answers == Relation.FORWARD_ENTAILMENT.value) | (answers == Relation.EQUIVALENCE.value)
    bits = np.packbits(entails, axis=1)
    broken = 0
    for entailed, entailed_bits in zip(entails, bits, strict=True):
        # For one a: a row for each b that it entails, with a bit for each c that b entails and a does not.
        missed = bits[entailed] & ~entailed_bits
        broken += int(np.count_nonzero(np.unpackbits(missed)))
    triples = int(entails.sum(0) @ entails.sum(1))
    return _rate(broken, triples)


def _rate(broken: int, checked: int) -> dict[str, Any]:
    return {"broken": broken, "checked": checked, "rate": broken / checked if checked else 0.0}
