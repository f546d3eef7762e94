"""Finds which of someone's pairs give away a config's validation or test rows, or what it holds out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from dataset_builder.corpora.catalogue import all_configs
from dataset_builder.corpora.holding_out import HELD_OUT, Condition
from dataset_builder.languages.columns import Keys, Pairs, among
from dataset_builder.languages.configs import HeldOut
from dataset_builder.languages.language import Language
from dataset_builder.languages.parser import parser_for
from dataset_builder.release.audit import forbidden
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.support.arrays import Bools, Ints
from dataset_builder.support.errors import InputError, SentenceError, refuse_unused
from dataset_builder.support.progress import Progress, silent

SIDES = ["premise", "hypothesis"]
_ROWS_AT_ONCE = {False: 200_000, True: 5_000}
"""The size of a batch, by whether the language is recursive. Such sentences are slow to read, and large."""


class LeakFinder:
    """Holds rows against one config. `when` is the condition of one that `hold_out` made, which no build can store."""

    def __init__(self, folder: Path, name: str, when: Condition | None = None) -> None:
        self._folder, self._record, self._when = folder, checked_config(folder, name), when
        if self._record.layout != "pairs":
            raise InputError(f"{name} has prompts. Overlap is defined for the configs of sentence pairs.")
        self._config = all_configs().get(name) if self._record.built_in else None
        self._language, self._forbidden = self._record.load_language(), forbidden(self._record)
        self._parser = parser_for(self._language.lexicon)
        self._tests: dict[str, dict[str, Pairs]] = {}
        self._originals = {
            new: old for split in self._record.splits.values() for old, new in split.substitution.items()
        }
        if self._record.built_in:
            refuse_unused(f"{name} is built in, and knows what it holds out", when=when)
        self.caveat: str | None = None
        """What the user should know of a check that is incomplete."""
        if not self._record.built_in and when is None:
            self.caveat = (
                f"{name} does not store its condition, so only its rows were checked. "
                "Check the condition with `overlap(rows, config, data, when)`."
            )

    def find(self, rows: pa.Table, strict: bool = True, progress: Progress = silent) -> dict[tuple[str, str], Ints]:
        """The numbers of the rows that leak, for each split and reason. A row has only its most direct reason.

        A row that is no pair over the config's words can give nothing away. It is an error if `strict`.
        """
        found: dict[tuple[str, str], list[Ints]] = defaultdict(list)
        step = _ROWS_AT_ONCE[self._language.is_recursive]
        for start in range(0, len(rows), step):
            unread = np.arange(start, min(start + step, len(rows)))
            for language in self._languages():
                pairs, is_read = self._read(language, rows.take(unread))
                if len(pairs):
                    for split, reason, hits in _most_direct(self._leaks(language, pairs)):
                        found[split, reason].append(unread[is_read][hits])
                unread = unread[~is_read]
                if not len(unread):
                    break
            if strict:
                self._require_pairs(rows, unread)
            progress("Looking for overlap", min(start + step, len(rows)), len(rows))
        numbers = {key: np.concatenate(parts) for key, parts in found.items()}
        return {key: leaking for key, leaking in numbers.items() if len(leaking)}

    def _require_pairs(self, rows: pa.Table, numbers: Ints) -> None:
        """Raises an `InputError` for the first of these rows that is no pair of any language."""
        for number in numbers.tolist():
            try:
                premise, hypothesis = (self._restored(rows[side][number].as_py()) for side in SIDES)
                self._parser.problem(premise, hypothesis)
            except InputError as error:
                raise type(error)(f"Pair at index {number}: {error}") from None

    def _languages(self) -> Iterator[Language]:
        """The config's language, and then any that includes it: a nested sentence may paraphrase a first-order one."""
        yield self._language
        first_split = next(iter(self._record.splits.values()))
        sample = read_split(self._folder, first_split, SIDES).slice(0, 50)
        for other in self._parser.languages.values():
            if other.name != self._language.name:
                _, is_read = self._read(other, sample)
                if is_read.all():
                    yield other

    def _leaks(self, language: Language, pairs: Pairs) -> Iterator[HeldOut]:
        """Yields which of the pairs give each split away, for one reason after another, the most direct first."""
        columns, tests = language.columns, self._pairs_by_split(language)
        up_to_negation = partial(columns.pair_keys, up_to_negation=True)
        # Each reason has the keys of the user's pairs, and the function that gives the keys of a test split.
        reasons: dict[str, tuple[Keys, Callable[[Pairs], Keys]]] = {
            "same pair": (columns.pair_identities(pairs), columns.pair_identities),
            "mirror": (columns.pair_identities(pairs, mirrored=True), columns.pair_identities),
            "paraphrase": (columns.pair_keys(pairs), columns.pair_keys),
        }
        if "negations" in self._forbidden:
            reasons["negation"] = up_to_negation(pairs), up_to_negation
        for reason, (keys, keys_of) in reasons.items():
            for name, test in tests.items():
                yield HeldOut(name, reason, among(keys, keys_of(test)))
        if "sentences" in self._forbidden:
            left, right = map(columns.paraphrase_keys, (pairs.premises, pairs.hypotheses))
            for name, test in tests.items():
                held = columns.paraphrase_keys(np.concatenate([test.premises, test.hypotheses]))
                yield HeldOut(name, "held-out sentence", among(left, held) | among(right, held))
        if self._config and language.name == self._language.name:
            yield from self._config.held_out(language, pairs, self._record.seed)
        if when := self._when:
            sides = (map(self._parser.parse, columns.texts(side)) for side in (pairs.premises, pairs.hypotheses))
            meets = [
                bool(when(sentence, other) or when(other, sentence)) for sentence, other in zip(*sides, strict=True)
            ]
            yield HeldOut(HELD_OUT, "held-out condition", np.array(meets))

    def _pairs_by_split(self, language: Language) -> dict[str, Pairs]:
        """The pairs of each split but training, as this language reads them."""
        if language.name not in self._tests:
            tests = {}
            for name, split in self._record.splits.items():
                if split.role != "train":
                    tests[name], _ = self._read(language, read_split(self._folder, split, SIDES))
            self._tests[language.name] = tests
        return self._tests[language.name]

    def _restored(self, text: str) -> str:
        """The text with each word that the config put in another's place changed back."""
        if not self._originals or not isinstance(text, str):
            return text
        return " ".join(self._originals.get(word, word) for word in text.split())

    def _read(self, language: Language, rows: pa.Table) -> tuple[Pairs, Bools]:
        """The pairs that the language can read, and which rows they are. Each different sentence is read once."""
        premises, hypotheses = (rows[side].to_pylist() for side in SIDES)
        places: dict[str, int] = {}
        sentences = []
        for text in dict.fromkeys([*premises, *hypotheses]):
            with suppress(SentenceError):
                sentences.append(self._parser.parse(self._restored(text), language))
                places[text] = len(sentences) - 1
        left, right = (np.array([places.get(text, -1) for text in side]) for side in (premises, hypotheses))
        column, is_read = language.columns.of(sentences), (left >= 0) & (right >= 0)
        return Pairs(column[left[is_read]], column[right[is_read]], np.zeros(is_read.sum(), np.int64)), is_read


def _most_direct(leaks: Iterable[HeldOut]) -> Iterator[HeldOut]:
    """The leaks, each without the rows that an earlier reason has marked for the same split."""
    marked: dict[str, Bools] = {}
    for split, reason, rows in leaks:
        earlier = marked.get(split, np.zeros(len(rows), bool))
        yield HeldOut(split, reason, rows & ~earlier)
        marked[split] = earlier | rows
