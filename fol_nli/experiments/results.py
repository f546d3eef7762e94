"""The results file: every run's scores, beside all that decided them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, FiniteFloat, TypeAdapter, with_config
from typing_extensions import TypedDict

from dataset_builder.support.atomic import write_text
from dataset_builder.support.formats import read_checked
from fol_nli.training.records import RunFacts
from fol_nli.training.runs import differences

FORMAT = "fol-nli-results"
FORMAT_VERSION = 1


class _ScoredRun(RunFacts):
    quick: bool
    scores: dict[str, FiniteFloat]


@with_config(ConfigDict(extra="allow"))
class _File(TypedDict):
    format: Literal["fol-nli-results"]
    format_version: Literal[1]
    runs: list[_ScoredRun]
    whole_language: dict[str, dict[str, Any]]


_FILE = TypeAdapter(_File)


@dataclass
class Results:
    runs: list[dict[str, Any]] = field(default_factory=list)
    """Each run's record, with `scores` in percent."""
    whole_language: dict[str, Any] = field(default_factory=dict)
    """For each shipped baseline, what `evaluate --exhaustive` gives."""

    @classmethod
    def load(cls, path: Path) -> "Results":
        if not path.exists():
            return cls()
        advice = "Move it away, or name another with --results. Finished runs are then scored again, not trained again."
        content = read_checked(path, _FILE, "a results file", FORMAT_VERSION, advice)
        return cls(list(map(dict, content["runs"])), content["whole_language"])

    def save(self, path: Path) -> None:
        """Writes the file, with one run a line, so that a new run is a one-line change."""
        runs = sorted(self.runs, key=lambda run: (run["config"], run["model"], run["recipe_name"], run["seed"]))
        lines = ",\n".join(f"  {json.dumps(run)}" for run in runs)
        heading = f'"format": "{FORMAT}", "format_version": {FORMAT_VERSION}'
        whole_language = json.dumps(self.whole_language, indent=1)
        write_text(path, f'{{{heading},\n"runs": [\n{lines}\n],\n"whole_language": {whole_language}}}\n')

    def find(self, identity: dict[str, Any]) -> dict[str, Any] | None:
        """The record of the run with this identity, if there is one."""
        return next((run for run in self.runs if not differences(run, identity)), None)
