"""Fits cards to the Hub: there they name each other by their ids, and scores go to `.eval_results`."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml
from huggingface_hub import EvalResult, ModelCard, constants

from dataset_builder.release.card import edited_card
from dataset_builder.release.manifest import Manifest
from dataset_builder.support.errors import InputError
from fol_nli.hub.model_card import model_card
from fol_nli.loading import SHIPPED

INSPECT_TASKS = "eval.yaml"
EVAL_RESULTS = ".eval_results/fol_nli.yaml"


def inspect_tasks(configs: Iterable[str] | None = None) -> dict[str, Any]:
    """eval.yaml, perhaps with only the tasks on these configs."""
    content: dict[str, Any] = yaml.safe_load((SHIPPED / INSPECT_TASKS).read_bytes())
    return content | {"tasks": [task for task in content["tasks"] if configs is None or task["config"] in configs]}


def dataset_card_for(card: str, repository: str, models: Sequence[str]) -> str:
    """The dataset's card as it should read on the Hub: with its id there, and with links to these models."""

    def edit(text: str) -> str:
        listed = "".join(f"- [{name}]({constants.ENDPOINT}/{name})\n" for name in models)
        text = text.replace('load_dataset("fol_nli"', f'load_dataset("{repository}"')
        return text.replace("## Limits\n", f"## Baselines\n\n{listed}\n## Limits\n", 1) if models else text

    return edited_card(card, edit)


def fit_model_card(
    stage: Path, repository: str, record: dict[str, Any] | None, dataset: str | None, scores: Sequence[EvalResult]
) -> None:
    """Makes the staged card name the model's repository, base model, dataset and scores. The user's own file stays."""
    if not record and not dataset:
        return
    path = stage / "README.md"
    card = _card_to_edit(path, repository, record)
    card.text = re.sub(r'fol_nli\.baseline\("[\w-]+"\)', f'"{repository}"', card.text)
    metadata: Any = card.data
    if record and not metadata.base_model:
        metadata.base_model = _base_model(record) or metadata.base_model
    if dataset:
        listed = [metadata.datasets] if isinstance(metadata.datasets, str) else metadata.datasets or []
        metadata.datasets = list(dict.fromkeys([*listed, dataset]))
        link = f"[{dataset}]({constants.ENDPOINT}/datasets/{dataset})"
        card.text = card.text.replace("of the fol_nli benchmark", f"of the {link} benchmark", 1)
        results = [*(metadata.eval_results or ()), *scores]
        ours = [result for result in results if result.dataset_type == "fol_nli"]
        for result in ours:
            result.dataset_type = dataset
        if results:
            metadata.model_name = metadata.model_name or repository
            metadata.eval_results = results
        _write_eval_results(stage, dataset, ours)
    path.write_text(str(card), encoding="utf-8")


def _card_to_edit(path: Path, repository: str, record: dict[str, Any] | None) -> ModelCard:
    """The model's own card, or else one made from its record, or else an empty one."""
    if record and not path.exists():
        return ModelCard(model_card(repository, record, f'"{repository}"'))
    try:
        return ModelCard(path.read_text(encoding="utf-8-sig") if path.exists() else "---\n{}\n---\n")
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"The model's README.md cannot be read as a card: {' '.join(str(error).split())}") from None


def _base_model(record: dict[str, Any]) -> str | None:
    """The Hub name of the model that was fine-tuned. The first release recorded only what was
    typed, perhaps a folder.
    """
    typed = record["model"]
    is_on_the_hub = re.fullmatch(r"\w[\w.-]*/[\w.-]+", typed) and not Path(typed).exists()
    found: str | None = record.get("base_model", typed if is_on_the_hub else None)
    return found


def results_in(path: Path, shipped_only: bool) -> list[EvalResult]:
    """The scores in a report. `shipped_only` is for a card that will name the shipped dataset."""
    try:
        report = json.loads(path.read_bytes())
        config = report["config"]
        is_comparable = report["sample"] is None and report["column"] == "label"
        shipped = Manifest.load(SHIPPED).configs.get(config)
        is_of_shipped_rows = shipped is not None and shipped.rows_hash == report["data_hash"]
        scores = {split: round(figures["accuracy"], 4) for split, figures in report["splits"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not a report that `fol-nli evaluate --out` wrote.") from None
    if not all(0 <= score <= 1 for score in scores.values()):
        raise InputError(f"{path} has an accuracy that is not between 0 and 1. Write it again with `fol-nli evaluate`.")
    if not is_comparable:
        raise InputError(f"{path} is of a sample or of three-way labels, so its scores do not compare with others.")
    if shipped_only and not is_of_shipped_rows:
        raise InputError(f"{path} is not of the shipped rows. Name the dataset that has its rows with --dataset.")
    return [
        EvalResult(
            "text-classification", "fol_nli", "fol_nli", "accuracy", score, dataset_config=config, dataset_split=split
        )
        for split, score in scores.items()
    ]


def _write_eval_results(stage: Path, dataset: str, results: Sequence[EvalResult]) -> None:
    tasks = {(task["config"], task["split"]): task["id"] for task in inspect_tasks()["tasks"]}
    entries = [
        {"dataset": {"id": dataset, "task_id": task}, "value": result.metric_value}
        for result in results
        if (task := tasks.get((result.dataset_config, result.dataset_split)))
    ]
    if entries:
        (stage / EVAL_RESULTS).parent.mkdir()
        (stage / EVAL_RESULTS).write_text(yaml.safe_dump(entries), encoding="utf-8")
