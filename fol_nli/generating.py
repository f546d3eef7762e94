"""The Python functions for your own data: fresh rows, a split that holds out what you choose, and a leak check."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dataset_builder.lexicon.lexicon import LexiconSource, as_lexicon
from dataset_builder.support.typechecks import typechecked
from fol_nli.loading import Folder, data_folder

if TYPE_CHECKING:
    from dataset_builder.languages.configs import Split
    from dataset_builder.languages.sentence import Sentence


@typechecked
def generate(
    size: int,
    language: str = "first-order",
    seed: int = 0,
    depth: int | Sequence[int] | None = None,
    lexicon: LexiconSource = None,
) -> Any:
    """A `datasets.Dataset` of different labelled pairs, with the usual columns.

    `language` is "first-order", "monotonicity" or "nested". Nested pairs have this `depth` or these, or else 0 to 2.
    """
    from dataset_builder.corpora.fresh_rows import sample
    from dataset_builder.languages.configs import Request
    from dataset_builder.languages.table import language_named
    from fol_nli.support.progress import progress_display

    with progress_display() as progress:
        request = Request(seed, size, as_lexicon(lexicon), progress=progress)
        return _dataset(sample(language_named(language, request.lexicon), request, _depths(depth)))


@typechecked
def hold_out(
    name: str,
    when: Callable[["Sentence", "Sentence"], object],
    language: str = "first-order",
    size: int = 30_000,
    seed: int = 0,
    lexicon: LexiconSource = None,
    out: Folder = None,
    twins: bool = False,
    depth: int | Sequence[int] | None = None,
) -> Any:
    """A `datasets.DatasetDict` of train, validation, test and test_held_out, with `size` training rows.

    `when` gets a premise and a hypothesis as `parse` gives them. Every pair of test_held_out meets it. No other pair
    does, either way round. With `out`, it is also written to that folder, as the config `name` of an ordinary build.

    With `twins`, every test row has a twin, and test_matched is a control for test_held_out: it has the same depths,
    lengths and labels, but does not meet the condition. `depth` is as for `generate`.
    """
    from datasets import DatasetDict

    from dataset_builder.corpora.catalogue import draw
    from dataset_builder.corpora.holding_out import HeldOutConfig
    from dataset_builder.languages.configs import Request
    from dataset_builder.release.build import add_corpus
    from fol_nli.support.progress import progress_display

    description = "Only test_held_out has the pairs that meet its maker's condition"
    config = HeldOutConfig(name, description, language, when, twins, _depths(depth))
    with progress_display() as progress:
        request = Request(seed, size, as_lexicon(lexicon), progress=progress)
        corpus = draw(config, request)
        if out is not None:
            add_corpus(Path(out), config, corpus, request)
    return DatasetDict({key: _dataset(split) for key, split in corpus.items()})


@typechecked
def overlap(
    rows: Any, config: str, data: Folder = None, when: Callable[["Sentence", "Sentence"], object] | None = None
) -> Any:
    """A `datasets.Dataset` of the rows that give away a validation or test row of a config, or what it holds out.

    `rows` have a `premise` and a `hypothesis`. The result has their columns, and the `split` and `reason` of the most
    direct leak. For a config of `hold_out`, pass its `when` too.
    """
    import numpy as np
    import pyarrow as pa

    from dataset_builder.release.leaks import SIDES, LeakFinder
    from fol_nli.support.arrow_rows import as_dataset, as_table
    from fol_nli.support.progress import progress_display

    table = as_table(rows, SIDES)
    finder = LeakFinder(data_folder(data), config, when)
    if finder.caveat:
        warnings.warn(finder.caveat, stacklevel=3)
    with progress_display() as progress:
        leaks = finder.find(table, progress=progress)

    # For each row, the index of its most direct leak, or -1. The most direct come first, so they are written last.
    leak_of_row = np.full(len(table), -1)
    for index, row_numbers in reversed(list(enumerate(leaks.values()))):
        leak_of_row[row_numbers] = index
    is_leak = leak_of_row >= 0

    added = {"split": [split for split, _ in leaks], "reason": [reason for _, reason in leaks]}
    leaking = table.drop_columns([name for name in added if name in table.column_names]).filter(is_leak)
    for name, values in added.items():
        leaking = leaking.append_column(name, pa.array(values, pa.string()).take(leak_of_row[is_leak]))
    return as_dataset(leaking)


def _depths(depth: int | Sequence[int] | None) -> list[int] | None:
    if depth is None:
        return None
    return [depth] if isinstance(depth, int) else sorted(set(depth))


def _dataset(split: "Split") -> Any:
    from dataset_builder.release.rows import split_table
    from fol_nli.support.arrow_rows import as_dataset

    return as_dataset(split_table(split))
