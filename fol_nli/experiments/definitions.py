"""The table of experiments, with the figures that the papers report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Figure(NamedTuple):
    """One row of an entry's table."""

    score: str
    """A key of a run's scores."""
    paper: str = ""
    """The figure that the paper reports, if it has one."""


@dataclass(frozen=True)
class Entry:
    """One model on one config, over several seeds."""

    model: str
    config: str
    figures: tuple[Figure, ...]
    recipe: str | None = None
    seeds: int = 3
    settings: Mapping[str, Any] = field(default_factory=dict)
    untrained_sample: int | None = None
    """If set, the model is not trained, and is scored as it comes on this many rows of each split."""


@dataclass(frozen=True)
class Experiment:
    """Some entries that are reported as one table."""

    name: str
    title: str
    remark: str
    entries: tuple[Entry, ...]
    by_default: bool = True
    """Whether `reproduce` runs it when no experiment is named."""


_CONTRAST = Figure("test_contrast"), Figure("twins_both_right")

_TABLE_4 = {
    "sumnn": ("55.9 ± 0.7", "51.3 ± 0.5"),
    "trnn": ("83.0 ± 9.8", "81.7 ± 9.8"),
    "trntn": ("99.0 ± 0.1", "94.1 ± 0.3"),
    "srn": ("97.9 ± 0.2", "87.3 ± 0.5"),
    "gru": ("100.0 ± 0.0", "96.0 ± 0.6"),
    "lstm": ("100.0 ± 0.0", "94.6 ± 2.0"),
}
_TABLE_5 = {"srn": "28.8 ± 4.2", "gru": "90.4 ± 1.2", "lstm": "88.8 ± 2.2"}
_LONGER = {"srn": "47.9", "gru": "51.9", "lstm": "54.5"}
_BEFORE_AND_AFTER = {
    "children_kids": ("98.3", "91.9"),
    "love_adore": ("97.0", "92.5"),
    "fear_dread": ("97.2", "91.3"),
    "hate_detest": ("97.4", "48.2"),
    "romans_venetians": ("97.3", "97.3"),
    "romans_milanese": ("97.3", "95.4"),
    "romans_neapolitans": ("97.3", "95.4"),
    "germans_polish": ("96.8", "96.3"),
    "germans_dutch": ("96.8", "78.3"),
    "germans_spanish": ("96.8", "62.9"),
    "children_students": ("98.3", "94.6"),
    "children_women": ("98.3", "91.8"),
    "children_linguists": ("98.3", "86.3"),
    "r1": ("97.2", "93.5"),
    "r2": ("97.1", "93.9"),
    "r3": ("97.1", "87.6"),
    "r4": ("97.1", "86.7"),
    "r_animals": ("97.1", "59.0"),
    "r_religion": ("97.1", "56.3"),
    "r_america": ("97.1", "58.2"),
}
_HOLD_OUTS = {
    "set-out-most-no": ("100", "100", "99.8"),
    "subclass-out-most-no": ("100", "36.8", "95.9"),
    "pair-out-most-no": ("93.6", "78.8", "93.8"),
    "set-out-two-all": ("0", "0", "97.5"),
    "subclass-out-two-all": ("100", "100", "99.3"),
    "pair-out-two-all": ("94.7", "62.7", "93.0"),
    "set-out-some-no": ("0", "0", "97.7"),
    "subclass-out-some-no": ("0", "0", "94.0"),
    "pair-out-some-no": ("0", "25.2", "85.5"),
}
_NESTED = (
    Figure("train"),
    Figure("validation"),
    *(
        Figure(split + kind)
        for split in (
            *("test depth1", "test depth2", "test_depth3", "test_depth4", "test_depth5", "test_depth6"),
            *("test_centre", "test_position", "test_beyond", "test_unaligned"),
        )
        for kind in ("", " twins")
    ),
)
_ABLATED = tuple(map(Figure, ("train", "validation", "test depth1 twins", "test depth2 twins", "test_depth3 twins")))
_SMALL_ENCODER = "google/bert_uncased_L-2_H-128_A-2"

_ROWS = (
    Experiment(
        "table4",
        "Mul and Zuidema, Table 4: six models",
        "The paper has no contrast split.",
        tuple(
            Entry(model, "fol-random", (Figure("train", train), Figure("test", test), *_CONTRAST), seeds=5)
            for model, (train, test) in _TABLE_4.items()
        ),
    ),
    Experiment(
        "table5",
        "Mul and Zuidema, Table 5: unseen lengths",
        "Trained on lengths 5, 7 and 8, and tested on 6 and 9.",
        tuple(Entry(model, "fol-unseen-length", (Figure("test", test),)) for model, test in _TABLE_5.items()),
    ),
    Experiment(
        "longer",
        "Mul and Zuidema: longer sentences",
        "Trained on lengths 5, 6 and 7, and tested on 8 and 9. The paper says only that scores are low; "
        "the figures are from the authors' logs.",
        tuple(Entry(model, "fol-longer", (Figure("test", test),)) for model, test in _LONGER.items()),
    ),
    Experiment(
        "unseen-words",
        "Mul and Zuidema, Tables 6 to 9: unseen words",
        "The GRU over frozen GloVe vectors. In the paper, `test` is a mean of five runs and the rest its best run.",
        (
            Entry(
                "gru-glove",
                "fol-random",
                (
                    Figure("test", "95.9"),
                    *(
                        figure
                        for split, (before, after) in _BEFORE_AND_AFTER.items()
                        for figure in (Figure(f"{split} before", before), Figure(f"{split} after", after))
                    ),
                ),
            ),
        ),
    ),
    Experiment(
        "all-split",
        "Bowman: ALL-SPLIT",
        "The paper says that untying the composition gave no improvement, and gives no figure for it.",
        (
            Entry("rntn", "monotonicity-random", (Figure("test", "100"),)),
            Entry("rntn-untied", "monotonicity-random", (Figure("test"),)),
        ),
    ),
    Experiment(
        "hold-outs",
        "Bowman, Table 4: held-out patterns",
        "The paper's figures are single runs, on its own sample of patterns. Its PAIR-OUT target figures were "
        "computed on another sub-dataset than the target.",
        tuple(
            Entry("rntn", f"monotonicity-{name}", tuple(map(Figure, ("test_target", "test_held_out", "test"), paper)))
            for name, paper in _HOLD_OUTS.items()
        ),
    ),
    Experiment(
        "tuned",
        "Tuned recipes",
        "Each is trained on its own config's training pairs alone. `tuned` was chosen on the `validation` split of "
        "fol-random, and `tuned-tree` on `validation_unseen` of fol-longer, whose sentences have the test lengths.",
        (
            Entry("gru", "fol-random", (Figure("test"), *_CONTRAST), "tuned"),
            Entry("gru", "fol-complete", (Figure("test"), *_CONTRAST), "tuned"),
            Entry("gru", "fol-unseen-length", (Figure("test"),), "tuned"),
            Entry("trnn", "fol-longer", (Figure("test"),), "tuned-tree", seeds=5),
        ),
    ),
    Experiment(
        "nested",
        "Nested sentences",
        "Trained on depths 0 to 2. The tree model, the LSTM and the Transformer have a curriculum and respell their "
        "training pairs. Their recipes, and the LSTM's direction of reading, were chosen on `validation`. The tree "
        "model and natural logic are told the grammar, and natural logic the lexicon too.\n\n"
        "Natural logic gets over 90% at every depth, so depth tests learning and not logic. Every solver here fails on "
        "`test_beyond`, whose pairs are chosen as those that natural logic misses, and on `test_unaligned`.\n\n"
        "Three columns are floors, and say nothing of generalisation, because the model did not fit its training rows. "
        "The Transformer is one run, with the LSTM's rows and steps. Its rate was the best of four in short runs on "
        "depth 0, and no larger model or longer run was tried. The GRU and the sum model have the first-order recipe, "
        "with no curriculum or respelling, so they are left out of the figure.",
        (
            Entry("trnn", "fol-nested", _NESTED, "gated-tree"),
            Entry("lstm", "fol-nested", _NESTED, "nested"),
            Entry("transformer", "fol-nested", _NESTED, "nested-transformer", seeds=1),
            Entry("gru", "fol-nested", _NESTED, "tuned"),
            Entry("sumnn", "fol-nested", _NESTED, "tuned"),
        ),
        by_default=False,
    ),
    Experiment(
        "nested-ablations",
        "Nested sentences: what the LSTM needs",
        "Each run leaves one thing out of the recipe `nested`, and takes as many steps. Each is one seed, so a "
        "difference of a few points may be chance: the table above shows how seeds vary.",
        tuple(
            Entry("lstm", "fol-nested", _ABLATED, recipe, seeds=1)
            for recipe in ("nested", "nested-no-curriculum", "nested-no-respelling", "nested-product-head")
        ),
        by_default=False,
    ),
    Experiment(
        "pretrained",
        "Pretrained transformers",
        "BART is not trained here. It is scored three ways, on `nli_label`, on a sample of 200 rows of each split, "
        "so its figures have a standard error of about 3.5 points and do not compare with the seven-way ones. "
        "The two-layer BERT is fine-tuned on the seven relations for eight epochs, at a rate of 1e-3 in batches of "
        "128. No other setting was tried, so its figures are a floor for pretrained encoders.",
        tuple(
            entry
            for config, figures in (("fol-random", (Figure("test"), *_CONTRAST)), ("fol-longer", (Figure("test"),)))
            for entry in (
                Entry(
                    "facebook/bart-large-mnli",
                    config,
                    (*figures, Figure("test majority")),
                    seeds=1,
                    untrained_sample=200,
                ),
                Entry(
                    _SMALL_ENCODER,
                    config,
                    figures,
                    seeds=1,
                    settings={"learning_rate": 1e-3, "batch_size": 128, "epochs": 8},
                ),
            )
        ),
        by_default=False,
    ),
)
EXPERIMENTS = {experiment.name: experiment for experiment in _ROWS}
