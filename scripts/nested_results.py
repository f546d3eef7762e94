"""The nested experiments' tables, plot and headline, with natural logic beside the models."""

from functools import cache, partial
from statistics import mean

import fol_nli
from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.parser import parser_for
from dataset_builder.release.manifest import Manifest
from dataset_builder.support.tables import markdown_table
from fol_nli.evaluation.plots import Series
from fol_nli.experiments.definitions import EXPERIMENTS
from fol_nli.experiments.results import Results
from fol_nli.experiments.summary import entry_name, mean_and_spread, values
from fol_nli.loading import SHIPPED

_ENTRIES = EXPERIMENTS["nested"].entries
_SCORES = [figure.score for figure in _ENTRIES[0].figures]
_WITH_TWINS = [score.removesuffix(" twins") for score in _SCORES if score.endswith(" twins")]
_NATURAL_LOGIC = "natural logic"
_HEADLINE = {"trnn": "tree model", "lstm": "LSTM", "transformer": "Transformer"}
"""The models that had the same chance: a curriculum and respelling."""


def tables(results: Results) -> str:
    def row(name: str, score: str) -> list[str]:
        cells = (mean_and_spread(values(entry, score, results)) for entry in _ENTRIES)
        return [name, *cells, mean_and_spread(_natural_logic(score)) if name in _WITH_TWINS else ""]

    names = [*map(entry_name, _ENTRIES), _NATURAL_LOGIC]
    twins = markdown_table(("both twins right", *names), (row(split, f"{split} twins") for split in _WITH_TWINS))
    accuracy = markdown_table(
        ("accuracy", *names), (row(score, score) for score in _SCORES if not score.endswith(" twins"))
    )
    return f"{twins}\n\n{accuracy}"


def ablation_table(results: Results) -> str:
    entries = EXPERIMENTS["nested-ablations"].entries
    scores = [figure.score for figure in entries[0].figures]
    rows = ([entry.recipe, *(mean_and_spread(values(entry, score, results)) for score in scores)] for entry in entries)
    return markdown_table(("recipe", *scores), rows)


def headline(results: Results) -> str:
    def means(score: str) -> list[str]:
        return [f"{mean(scores):.0f}%" if scores else "" for scores in _headline_scores(score, results).values()]

    rows = {
        "Training rows right": "train",
        "Both twins right: depth 1": "test depth1 twins",
        "depth 6, deeper than any in training": "test_depth6 twins",
        "`test_beyond`, where natural logic's rules do not reach": "test_beyond twins",
        "`test_unaligned`, where the sentences differ in shape": "test_unaligned twins",
    }
    header = "`fol-nested`, trained on depths 0 to 2", *_HEADLINE.values(), _NATURAL_LOGIC
    return markdown_table(header, ([name, *means(score)] for name, score in rows.items()))


def by_depth(results: Results) -> Series:
    found = {split[-1]: _headline_scores(f"{split} twins", results) for split in _WITH_TWINS if "depth" in split}
    return {name: {depth: by_model[name] for depth, by_model in found.items()} for name in found["1"]}


def _headline_scores(score: str, results: Results) -> dict[str, list[float]]:
    models = {_HEADLINE[entry.model]: values(entry, score, results) for entry in _ENTRIES if entry.model in _HEADLINE}
    return models | {_NATURAL_LOGIC: _natural_logic(score)}


def _natural_logic(score: str) -> list[float]:
    """It is not trained, so it has one score for each test, and none for `train`."""
    return [scores[score]] if score in (scores := _natural_logic_scores()) else []


@cache
def _natural_logic_scores() -> dict[str, float]:
    language = Manifest.load(SHIPPED).config("fol-nested").load_language()
    solve, parse = partial(GENERATORS[language.name].solvers[-1], language), parser_for(language.lexicon).parse

    def predict(premises: list[str], hypotheses: list[str]) -> list[fol_nli.Relation]:
        return [solve(parse(p, language), parse(h, language)) for p, h in zip(premises, hypotheses, strict=True)]

    splits = fol_nli.evaluate(predict, "fol-nested").to_dict()["splits"]
    splits |= {f"test depth{depth}": figures for depth, figures in splits["test"]["by_depth"].items()}
    keys = {"": "accuracy", " twins": "twins_both_right"}
    return {
        name + suffix: round(100 * figures[key], 2) for name, figures in splits.items() for suffix, key in keys.items()
    }
