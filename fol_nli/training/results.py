"""The results file: every run's scores, beside all that decided them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dataset_builder import __version__
from dataset_builder.atomic import write_text
from dataset_builder.errors import InputError
from fol_nli.training.runs import differences, is_record

FORMAT = "fol-nli-results"
FORMAT_VERSION = 1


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
        try:
            content = json.loads(path.read_bytes())
            is_ours = (content["format"], content["format_version"]) == (FORMAT, FORMAT_VERSION)
            if is_ours and all(is_record(run) and isinstance(run["scores"], dict) for run in content["runs"]):
                return cls(content["runs"], content["whole_language"])
        except (ValueError, KeyError, TypeError):
            pass
        raise InputError(
            f"{path} is not a results file that fol-nli {__version__} can read. Name another with --results."
        )

    def save(self, path: Path) -> None:
        """One run a line, so that a new run is a one-line change."""
        runs = sorted(self.runs, key=lambda run: (run["config"], run["model"], run["recipe_name"], run["seed"]))
        lines = ",\n".join(f"  {json.dumps(run)}" for run in runs)
        heading = f'"format": "{FORMAT}", "format_version": {FORMAT_VERSION}'
        whole_language = json.dumps(self.whole_language, indent=1)
        write_text(path, f'{{{heading},\n"runs": [\n{lines}\n],\n"whole_language": {whole_language}}}\n')

    def find(self, identity: dict[str, Any]) -> dict[str, Any] | None:
        return next((run for run in self.runs if not differences(run, identity)), None)
