"""The nested experiment's tables and plot, with natural logic beside the models."""

from functools import cache, partial

import fol_nli
from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.parser import parser_for
from dataset_builder.markdown import table
from dataset_builder.release.manifest import Manifest
from fol_nli.evaluation.plots import Series
from fol_nli.experiments.definitions import EXPERIMENTS
from fol_nli.experiments.results import Results
from fol_nli.experiments.summary import entry_name, mean_and_spread, values
from fol_nli.loading import SHIPPED

_ENTRIES = EXPERIMENTS["nested"].entries
_SPLITS = [figure.score for figure in _ENTRIES[0].figures if not figure.score.endswith(" twins")]
_NATURAL_LOGIC = "natural logic"


def tables(results: Results) -> str:
    names = [*map(entry_name, _ENTRIES), _NATURAL_LOGIC]
    parts = []
    for title, suffix in (("both twins right", " twins"), ("accuracy", "")):
        rows = [(split, *map(mean_and_spread, _scores(split + suffix, results).values())) for split in _SPLITS]
        parts.append(table((title, *names), rows))
    return "\n\n".join(parts)


def by_depth(results: Results) -> Series:
    found = {split[-1]: _scores(f"{split} twins", results) for split in _SPLITS if "depth" in split}
    return {name: {depth: own[name] for depth, own in found.items()} for name in found["1"]}


def _scores(score: str, results: Results) -> dict[str, list[float]]:
    models = {entry_name(entry): values(entry, score, results) for entry in _ENTRIES}
    return models | {_NATURAL_LOGIC: [_natural_logic()[score]]}


@cache
def _natural_logic() -> dict[str, float]:
    language = Manifest.load(SHIPPED).config("fol-nested").load_language()
    solve, parse = partial(GENERATORS[language.name].solvers[-1], language), parser_for(language.lexicon).parse

    def predict(premises: list[str], hypotheses: list[str]) -> list[fol_nli.Relation]:
        return [solve(parse(p, language), parse(h, language)) for p, h in zip(premises, hypotheses, strict=True)]

    splits = fol_nli.evaluate(predict, "fol-nested").to_dict()["splits"]
    splits |= {f"test depth{depth}": own for depth, own in splits["test"]["by_depth"].items()}
    keys = {"": "accuracy", " twins": "twins_both_right"}
    return {name + suffix: round(100 * own[key], 2) for name, own in splits.items() for suffix, key in keys.items()}
