"""What makes each language a dataset: its configs, and its ways to draw pairs. A new language is one more row."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Candidates, Config, Depths, Request
from dataset_builder.languages.finite.whole import WholeLanguage
from dataset_builder.languages.first_order import configs as first_order
from dataset_builder.languages.first_order import population, sampling
from dataset_builder.languages.monotonicity import configs as monotonicity
from dataset_builder.languages.monotonicity import families
from dataset_builder.languages.nested.sample import configs as nested
from dataset_builder.languages.nested.sample.solvers import InexactSolver, natural_logic, without_deepest
from dataset_builder.languages.nested.syntax.paraphrase import paraphrased_text
from dataset_builder.languages.sentence import Sentence
from dataset_builder.support.seeded_random import SeededRandom


class Generator(NamedTuple):
    """How one language draws pairs. Each function whose first argument is typed `Any` is given that language."""

    configs: Sequence[Config] = ()
    fresh_pairs: Callable[[Any, int, Depths], Iterator[Pairs]] | None = None
    """Yields batches of labelled pairs like those of training, from a random key. They may repeat, or run out."""
    prompt_candidates: Callable[[Any, Request], Candidates] | None = None
    whole: Callable[[Any, int], WholeLanguage] | None = None
    """Lists all its sentences, and refuses if there are more than the given number."""
    paraphrased: Callable[[Sentence, SeededRandom], str] | None = None
    """The words of a random paraphrase that has the same constructions."""
    solvers: Sequence[InexactSolver] = ()
    fresh_twins: Callable[[Any, int, Depths], Iterator[Pairs]] | None = None
    """Like `fresh_pairs`, but each related pair is followed by its twin."""


GENERATORS = {
    "first-order": Generator(
        first_order.CONFIGS,
        sampling.fresh_pairs,
        sampling.prompt_candidates,
        population.whole_language,
        fresh_twins=sampling.fresh_twins,
    ),
    "monotonicity": Generator(monotonicity.CONFIGS, families.fresh_pairs, families.prompt_candidates),
    "nested": Generator(
        nested.CONFIGS,
        nested.fresh_pairs,
        paraphrased=paraphrased_text,
        solvers=(without_deepest, natural_logic),
        fresh_twins=nested.fresh_twins,
    ),
}
