"""The Python functions for your own data: fresh rows, and a split that holds out what you choose."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dataset_builder.logic.lexicon import LexiconSource, as_lexicon
from dataset_builder.typechecks import typechecked
from fol_nli.loading import Folder

if TYPE_CHECKING:
    from dataset_builder.languages.configs import Split
    from dataset_builder.languages.sentence import Sentence


@typechecked
def generate(
    size: int, language: str = "first-order", seed: int = 0, depth: int | None = None, lexicon: LexiconSource = None
) -> Any:
    """A `datasets.Dataset` of different labelled pairs, with the usual columns.

    `language` is "first-order", "monotonicity" or "nested". Nested pairs have this `depth`, or else depths 0 to 2.
    """
    from dataset_builder.corpora.fresh_rows import sample
    from dataset_builder.languages.configs import Request
    from dataset_builder.languages.table import language_named
    from fol_nli.progress import progress_display

    with progress_display() as progress:
        request = Request(seed, size, as_lexicon(lexicon), progress=progress)
        return _dataset(sample(language_named(language, request.lexicon), request, depth))


@typechecked
def hold_out(
    name: str,
    when: Callable[["Sentence", "Sentence"], object],
    language: str = "first-order",
    size: int = 30_000,
    seed: int = 0,
    lexicon: LexiconSource = None,
    out: Folder = None,
) -> Any:
    """A `datasets.DatasetDict` of train, validation, test and test_held_out, with `size` training rows.

    `when` gets a premise and a hypothesis as `parse` gives them. Every pair of test_held_out meets it. No other pair
    does, either way round. With `out`, it is also written to that folder, as the config `name` of an ordinary build.
    """
    from datasets import DatasetDict

    from dataset_builder.corpora.catalogue import draw
    from dataset_builder.corpora.holding_out import HeldOutConfig
    from dataset_builder.languages.configs import Request
    from dataset_builder.release.build import add_corpus
    from fol_nli.progress import progress_display

    config = HeldOutConfig(name, "Only test_held_out has the pairs that meet its maker's condition", language, when)
    with progress_display() as progress:
        request = Request(seed, size, as_lexicon(lexicon), progress=progress)
        corpus = draw(config, request)
        if out is not None:
            add_corpus(Path(out), config, corpus, request)
    return DatasetDict({key: _dataset(split) for key, split in corpus.items()})


def _dataset(split: "Split") -> Any:
    from datasets import Dataset

    from dataset_builder.release.rows import split_table

    return Dataset(split_table(split))
