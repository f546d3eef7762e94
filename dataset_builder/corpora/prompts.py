"""Balanced test sets for language models, with near misses as their independent pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, product

import numpy as np

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Config, Corpus, Request, Role, Split
from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.language import Language
from dataset_builder.languages.table import language_named
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.relations import Relation
from dataset_builder.support.permutations import shuffled
from dataset_builder.support.seeded_random import derive_key
from dataset_builder.tasks.prompts import CHOICES, choice_prompt

TEST_ROWS_PER_RELATION = 100
FEW_SHOT_ROWS_PER_RELATION = 5
"""For each of the two languages."""

_ONSETS = ("bl", "dr", "fl", "gl", "kr", "pl", "sn", "thr", "tr", "v", "z")
_MIDDLES = ("abz", "ebv", "ilz", "olv", "umz", "urz", "ozv", "ivz")
_ENDINGS = ("ak", "ep", "ib", "op", "ut", "em")


@dataclass(frozen=True)
class PromptsConfig(Config):
    languages = ("first-order", "monotonicity")
    options = frozenset()
    layout = "prompts"

    @property
    def semantics(self) -> tuple[Semantics, ...]:
        return tuple(Semantics)

    def draw(self, language: Language, request: Request) -> Corpus:
        first, second = (_BalancedSampler(language_named(name, request.lexicon), request) for name in self.languages)
        few_shot = replace(first.take("few_shot"), more=second.take("few_shot"))
        corpus = {
            "test_fol": first.take("test"),
            "test_monotonicity": second.take("test"),
            "test_nonce": replace(first.take("test"), substitution=_invented_words(request)),
            "few_shot": few_shot,
        }
        return {name: replace(split, written=list(_questions(split))) for name, split in corpus.items()}


PROMPTS = PromptsConfig("prompts", "Self-contained questions in English for language models, 100 for each relation")


class _BalancedSampler:
    """Takes one language's pairs without replacement, equally many of each relation. No two are paraphrases."""

    def __init__(self, language: Language, request: Request) -> None:
        candidates = GENERATORS[language.name].prompt_candidates
        assert candidates, "Both of the papers' languages have them."
        related, near_misses, self._key = candidates(language, request)
        pairs = Pairs.concatenate([related, near_misses[near_misses.labels == Relation.INDEPENDENCE]])
        pairs = pairs[language.columns.identities(pairs.premises) != language.columns.identities(pairs.hypotheses)]
        _, firsts = np.unique(language.columns.pair_keys(pairs), return_index=True)
        self._language, self._pairs = language, pairs[np.sort(firsts)]
        self._by_label: list[Iterator[int]] = [
            iter(np.flatnonzero(self._pairs.labels == label).tolist()) for label in Relation
        ]
        self._calls = count()

    def take(self, role: Role) -> Split:
        rows = TEST_ROWS_PER_RELATION if role == "test" else FEW_SHOT_ROWS_PER_RELATION
        chosen = [next(remaining) for remaining in self._by_label for _ in range(rows)]
        order = shuffled(chosen, derive_key(self._key, next(self._calls)))
        return Split(self._language, self._pairs[np.array(order)], role)


def _questions(split: Split) -> Iterator[dict[str, object]]:
    for part in split.parts:
        for *pair, label in part.language.columns.rows(part.pairs):
            premise, hypothesis = (
                " ".join(part.substitution.get(word, word) for word in sentence.words) for sentence in pair
            )
            prompt = choice_prompt(part.language.problem(pair[0], pair[1]), part.substitution)
            yield {"prompt": prompt, "choices": CHOICES, "label": label, "premise": premise, "hypothesis": hypothesis}


def _invented_words(request: Request) -> dict[str, str]:
    """A nonsense word for each noun and verb. No two begin alike, so they are easy to tell apart."""
    key = derive_key(request.seed, "prompts", "words")
    rests = shuffled(["".join(parts) for parts in product(_MIDDLES, _ENDINGS)], key)
    stems = (onset + rest for onset, rest in zip(shuffled(_ONSETS, key), rests, strict=False))
    nouns = {noun: f"{next(stems)}s" for noun in request.lexicon[NOUNS].words}
    return nouns | {verb: next(stems) for verb in request.lexicon[VERBS].words}
