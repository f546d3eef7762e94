"""The scores that the results file keeps of one run, under the names that definitions.py uses."""

from pathlib import Path
from typing import Any

from dataset_builder.release.manifest import Manifest
from dataset_builder.support.progress import Progress
from fol_nli.evaluation.classifier import Classifier
from fol_nli.evaluation.report import evaluate_config
from fol_nli.training.runs import Run


def scores_of(run: Run, model: str | Path, sample: int | None, progress: Progress) -> dict[str, float]:
    """The scores in %. A model that we built is scored on every split, and a pretrained one on the test splits."""

    def named_progress(task: str, done: int, total: int | None) -> None:
        progress(f"{run.name}: {task}", done, total)

    classifier = Classifier.load(model, run.vectors, run.device)
    record = Manifest.load(run.data).config(run.config)
    splits = list(record.splits) if run.is_built_here else []
    report = evaluate_config(classifier, run.data, run.config, splits, sample, named_progress).to_dict()

    several_have_twins = sum(split.twins for split in record.splits.values()) > 1
    scores = {}
    for split, figures in report["splits"].items():
        scores[split] = figures["accuracy"]
        if split == "test":
            scores |= {f"test {name}": figures[name] for name in ("majority", "macro_f1", "mcc")}
        if "twins_both_right" in figures:
            scores[f"{split} twins" if several_have_twins else "twins_both_right"] = figures["twins_both_right"]
        if split == "test":
            scores |= _by_depth(figures)
    if run.recipe.frozen_embeddings:
        scores |= _on_unseen_words(classifier, run)
    return {name: round(100 * share, 2) for name, share in scores.items()}


def _by_depth(test: dict[str, Any]) -> dict[str, float]:
    scores = {}
    for depth, figures in test["by_depth"].items():
        scores[f"test depth{depth}"] = figures["accuracy"]
        scores[f"test depth{depth} twins"] = figures["twins_both_right"]
    return scores


def _on_unseen_words(classifier: Classifier, run: Run) -> dict[str, float]:
    """The accuracy before and after new words are put in. Only a model over frozen vectors can read those."""
    derived = [name for name, config in Manifest.load(run.data).configs.items() if config.source == run.config]
    scores = {}
    for config in derived:
        for split, figures in evaluate_config(classifier, run.data, config).to_dict()["splits"].items():
            scores[f"{split} before"] = figures["accuracy_before"]
            scores[f"{split} after"] = figures["accuracy"]
    return scores
