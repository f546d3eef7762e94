"""Ways to answer that learn from the training split and ignore logic. A sound benchmark gives them low scores."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dataset_builder.languages.columns import Columns, Keys, Pairs
from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.language import Language
from dataset_builder.languages.table import LANGUAGES
from dataset_builder.logic.relations import LABELS
from dataset_builder.support.arrays import Ints
from dataset_builder.support.workers import Workers

Shortcut = Callable[[Pairs], Ints]
"""Guesses the label id of each pair."""

SURFACE = "surface_table"

_FEATURES: dict[str, Callable[[Columns, Pairs], Keys]] = {
    "majority": lambda columns, pairs: np.zeros(len(pairs), np.int64),
    "hypothesis_only": lambda columns, pairs: columns.without_nouns(pairs.hypotheses),
    "word_overlap": lambda columns, pairs: columns.shared_places(pairs),
}
_WORDS_IN_THE_BAG = 20
_RIDGE = 10.0
_ROWS_AT_ONCE = 10_000
_ROWS_IN_A_JOB = 250


def shortcuts(language: Language, train: Pairs, workers: Workers) -> dict[str, Shortcut]:
    """Each shortcut by its name, once it has learnt from these training pairs."""
    columns = language.columns
    found = {name: _by_feature(partial(feature, columns), train) for name, feature in _FEATURES.items()}
    # Where a sentence has a fixed row of places, the look-ups above already see what a bag of words would.
    if language.is_recursive:
        found["bag_of_words"] = _bag_of_words(columns, train)
        found[SURFACE] = _by_feature(
            lambda pairs: surface_features(columns.texts(pairs.premises), columns.texts(pairs.hypotheses)), train
        )
    for solver in GENERATORS[language.name].solvers:
        found[solver.__name__] = partial(_solved, solver, language, workers)
    return found


def surface_table(train: Pairs) -> Shortcut:
    """The shortcut that looks up `surface_features`, for pairs whose sentences are held as text."""
    return _by_feature(lambda pairs: surface_features(pairs.premises, pairs.hypotheses), train)


def surface_features(premises: Iterable[str], hypotheses: Iterable[str]) -> Keys:
    """Three bits for each pair: whether each sentence opens existentially, and whether their content words agree."""
    grammatical = {"not", *(word for language in LANGUAGES.values() for word in language.keywords)}

    def is_existential(words: list[str]) -> bool:
        return words[1] in ("all", "no") if words[0] == "not" else words[0] not in ("all", "no")

    def key(*sides: list[str]) -> int:
        left, right = (sorted(word for word in words if word not in grammatical) for words in sides)
        return 4 * is_existential(sides[0]) + 2 * is_existential(sides[1]) + (left == right)

    return np.array(list(map(key, map(str.split, premises), map(str.split, hypotheses))))


def _by_feature(feature: Callable[[Pairs], Keys], train: Pairs) -> Shortcut:
    """The shortcut that sees one feature of a pair, and answers with the commonest training label for it."""
    places: dict[object, int] = {}
    rows = np.array([places.setdefault(value, len(places)) for value in feature(train).tolist()])
    cells = np.bincount(rows * len(LABELS) + train.labels, minlength=len(places) * len(LABELS))
    counts = cells.reshape(-1, len(LABELS))
    answers = np.append(counts.argmax(axis=1), counts.sum(axis=0).argmax())  # The last is for a value that is new.
    return lambda pairs: answers[[places.get(value, -1) for value in feature(pairs).tolist()]]


def _bag_of_words(columns: Columns, train: Pairs) -> Shortcut:
    """Ridge regression on the counts of the commonest words, and on which of them one sentence has for which other.

    It has a closed form, so that every machine gets the same score.
    """
    frequencies = Counter(" ".join(columns.texts(train.premises)).split())
    words = [word for word, _ in frequencies.most_common(_WORDS_IN_THE_BAG)]

    def features(pairs: Pairs) -> Iterator[tuple[NDArray[np.float32], Ints]]:
        for part in (pairs[start : start + _ROWS_AT_ONCE] for start in range(0, len(pairs), _ROWS_AT_ONCE)):
            left, right = (_counts(columns.texts(side), words) for side in (part.premises, part.hypotheses))
            lost, gained = left > right, right > left
            exchanged = (lost[:, :, None] & gained[:, None, :]).reshape(len(part), -1)
            yield np.hstack([np.ones((len(part), 1), np.float32), left, right, lost, gained, exchanged]), part.labels

    size = 1 + 4 * len(words) + len(words) ** 2
    gram, moments = _RIDGE * np.eye(size), np.zeros((size, len(LABELS)))
    for inputs, labels in features(train):
        gram += inputs.T @ inputs  # These are sums of small integers, and so are exact.
        moments += inputs.T @ np.eye(len(LABELS), dtype=np.float32)[labels]
    weights = np.linalg.solve(gram, moments)
    return lambda pairs: np.concatenate([(inputs @ weights).round(9).argmax(axis=1) for inputs, _ in features(pairs)])


def _counts(texts: list[str], words: list[str]) -> NDArray[np.float32]:
    """How often each text has each of the words, with a row for each text."""
    split = pc.split_pattern(pa.array(texts), " ")
    found = pc.index_in(split.flatten(), pa.array(words)).fill_null(len(words)).to_numpy()
    cells = pc.list_parent_indices(split).to_numpy() * (len(words) + 1) + found
    counts = np.bincount(cells, minlength=len(texts) * (len(words) + 1)).reshape(len(texts), -1)
    return counts[:, :-1].astype(np.float32)


def _solved(solver: Callable[..., int], language: Language, workers: Workers, pairs: Pairs) -> Ints:
    jobs = (pairs[start : start + _ROWS_IN_A_JOB] for start in range(0, len(pairs), _ROWS_IN_A_JOB))
    return np.concatenate(list(workers.map(partial(_answers, solver, language), jobs)))


def _answers(solver: Callable[..., int], language: Language, pairs: Pairs) -> Ints:
    return np.array([solver(language, premise, hypothesis) for premise, hypothesis, _ in language.columns.rows(pairs)])
