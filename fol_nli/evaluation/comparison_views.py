"""Lays a comparison's figures out as tables and as a plot."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import mean, stdev
from typing import Any, NamedTuple

from dataset_builder.support.tables import PrintedTable
from fol_nli.evaluation.report import REPLIES

_SCORE_NAMES = {"accuracy": "accuracy", "twins_both_right": "both twins right"}


class Part(NamedTuple):
    """One score on a split, or on its rows of one depth."""

    split: str
    score: str
    depth: int | None = None

    @property
    def title(self) -> str:
        rows = self.split if self.depth is None else f"{self.split}, depth {self.depth}"
        return rows if self.score == "accuracy" else f"{rows}, both twins"


@dataclass(frozen=True)
class Views:
    """The tables and the plot of one comparison."""

    content: Mapping[str, Any]
    """What `Comparison.to_dict` returns."""
    parts: Sequence[Part]
    depths: Mapping[str, Sequence[int]]
    """The depths that the rows of each split have."""
    scores: Callable[[Part, str], list[float]]
    """A function that gives a model's score on a part, for each seed."""

    def tables(self) -> list[PrintedTable]:
        scores = self._table_of_replies() if self._is_of_replies else self._table_of_labels()
        # A table is pasted into a paper without the warnings that were printed beside it.
        scores = scores._replace(caption=". ".join([scores.caption, *self._caveats()]))
        return [scores, self._table_of_differences()] if self.content["differences"] else [scores]

    def figure(self) -> Any:
        from fol_nli.evaluation import plots

        config = self.content["config"]
        if self._levels:
            unit = self._length_unit
            curves = {
                model: [plots.LevelPoint.of(split, unit) for split in figures["splits"].values()]
                for model, figures in self._models.items()
            }
            return plots.level_figure(config, curves, unit)
        if not (panels := _panels(self.depths)):
            whole = {part.title: part for part in self.parts if part.depth is None}
            return plots.bar_figure(config, self._series(whole), "right (%)")
        has_twins = all(Part(name, "twins_both_right") in self.parts for panel in panels for name in panel)
        score = "twins_both_right" if has_twins else "accuracy"
        by_title = {}
        for panel in panels:
            by_depth = {str(depth): Part(name, score, depth) for name in panel for depth in self.depths[name]}
            by_title[panel[0] if len(panel) == 1 else config] = self._series(by_depth)
        return plots.depth_figure(by_title, f"{_SCORE_NAMES[score]} (%)")

    @property
    def _models(self) -> Mapping[str, Any]:
        models: Mapping[str, Any] = self.content["models"]
        return models

    @property
    def _is_of_replies(self) -> bool:
        return bool(self.content["column"] == REPLIES)

    @property
    def _levels(self) -> dict[str, int]:
        """The level of each split, if they are the levels of one kind of task."""
        splits = next(iter(self._models.values()))["splits"]
        levels = {name: split.get("level") for name, split in splits.items()}
        return levels if len(set(levels.values()) - {None}) == len(levels) else {}

    @property
    def _length_unit(self) -> str:
        """The unit for the lengths of replies: tokens, which include hidden reasoning, if every model has them."""
        lengths = [split["right_length"] for model in self._models.values() for split in model["splits"].values()]
        lacks_tokens = any(length["characters"] and length["tokens"] is None for length in lengths)
        return "characters" if lacks_tokens else "tokens"

    def _series(self, parts: Mapping[str, Part]) -> dict[str, dict[str, list[float]]]:
        """For each model and each of the named parts, every seed's score in %."""
        return {
            model: {name: [100 * score for score in self.scores(part, model)] for name, part in parts.items()}
            for model in self._models
        }

    def _caveats(self) -> list[str]:
        """What a reader of the table must know, such as that a split was not held out."""
        caveats = [note.rstrip(".") for note in self.content["notes"]]
        for model, figures in self._models.items():
            if self._is_of_replies or not figures["warnings"]:
                continue
            for status, wording in (("broken", "Not held out"), ("unknown", "Not known to be held out")):
                if splits := [name for name, split in figures["splits"].items() if split["held_out"] == status]:
                    caveats.append(f"{wording} from {model}: {', '.join(splits)}")
        return caveats

    def _table_of_labels(self) -> PrintedTable:
        def cell(values: list[float]) -> str:
            return f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")

        series = self._series({part.title: part for part in self.parts})
        return PrintedTable(
            f"{self.content['config']}, scored on {self.content['column']}, in %: mean ± s.d. over seeds",
            ("model", "seeds", *(part.title for part in self.parts)),
            [(model, self._models[model]["seeds"], *map(cell, scores.values())) for model, scores in series.items()],
            may_turn=True,
        )

    def _table_of_replies(self) -> PrintedTable:
        def cell(score: Mapping[str, Any]) -> str:
            low, high = score["interval"]
            return f"{100 * score['mean']:.1f} ({100 * low:.0f}–{100 * high:.0f})"

        scores = list(dict.fromkeys(part.score for part in self.parts))
        unit = self._length_unit
        levels = self._levels
        rows = []
        for model, figures in self._models.items():
            for name, split in figures["splits"].items():
                cells = [cell(split[score]) if score in split else None for score in scores]
                length = split["right_length"][unit]
                rows.append((model, levels.get(name, name), split["rows"], *cells, length and round(length)))
        return PrintedTable(
            f"{self.content['config']}, in %, with 95% intervals, and the mean length of the right replies",
            ("model", "level" if levels else "split", "rows", *(_SCORE_NAMES[score] for score in scores), unit),
            rows,
        )

    def _table_of_differences(self) -> PrintedTable:
        def title(difference: Mapping[str, Any]) -> str:
            split = difference["split"]
            rows = f"level {self._levels[split]}" if self._levels else split
            return Part(rows, difference["score"], difference.get("depth")).title

        rows = [
            (
                difference["first"],
                difference["second"],
                title(difference),
                f"{100 * difference['difference']:+.1f}",
                " to ".join(f"{100 * end:+.1f}" for end in difference["interval"]),
            )
            for difference in self.content["differences"]
        ]
        caption = "Paired differences, in points, with 95% intervals"
        with_one_seed = [model for model, figures in self._models.items() if figures["seeds"] == 1]
        if with_one_seed and not self._is_of_replies:
            caption += f". They leave out how {', '.join(with_one_seed)} would vary with the seed"
        return PrintedTable(caption, ("first", "second", "split", "first less second", "interval"), rows)


def _panels(depths: Mapping[str, Sequence[int]]) -> list[list[str]]:
    """The splits in each panel of a plot by depth.

    Splits that continue each other's depths, such as 0 to 2, then 3, then 4, make one curve in one panel. Failing that,
    each split that has several depths gets a panel.
    """
    chain: list[str] = []
    for name, its_depths in depths.items():
        if its_depths and (not chain or its_depths[0] > depths[chain[-1]][-1]):
            chain.append(name)
    return [chain] if len(chain) > 1 else [[name] for name, its_depths in depths.items() if len(its_depths) > 1]
