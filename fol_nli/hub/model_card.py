"""Generates a model's card from the record of its run."""

import json
import shlex
from typing import Any

from huggingface_hub import EvalResult, ModelCardData

from dataset_builder.release.manifest import Manifest
from dataset_builder.support.tables import markdown_table
from fol_nli.loading import SHIPPED
from fol_nli.training.leaks import described
from fol_nli.training.recipes import MODELS

_USAGE = """\
```python
from transformers import pipeline

import fol_nli.models  # Or, without the package: name this folder or repository, with trust_remote_code=True.

classify = pipeline("text-classification", model={location})
print(classify({pair}))
```"""

_LIMITS = """\
- It was trained on an artificial language with a handful of words, and says nothing about natural text.
- Its answers are predictions. `fol_nli.relation` gives the exact label.
- It is one run. Other seeds score differently.
- Other configs and other builds may test on pairs that it was trained on, so score it only on its own."""


def training_command(record: dict[str, Any]) -> str:
    """The command, or the Python call, that would repeat the run."""
    if _needs_python(record):
        options = {"recipe": _named_recipe(record), "train_size": record.get("train_size"), **record["settings"]}
        options |= {"labels": record.get("labels")}
        options |= {"data": "DIR"} if "own_data_example" in record else {}
        rest = "".join(f", {name}={value!r}" for name, value in options.items() if value is not None)
        rest += ", rows=ROWS" if "rows_hash" in record else ""
        model = record["model"] if "model_hash" in record else repr(record["model"])
        return f"fol_nli.train({model}, {record['config']!r}, {record['seed']}{rest})"
    words = ["fol-nli", "train", record["model"], "--config", record["config"], "--seed", str(record["seed"])]
    if recipe := _named_recipe(record):
        words += ["--recipe", recipe]
    if "labels" in record:
        words += ["--labels", record["labels"]]
    if "train_size" in record:
        words += ["--train-size", str(record["train_size"])]
    for name, value in record["settings"].items():
        words += ["--set", f"{name}={value}"]
    if "own_data_example" in record:
        words += ["--data", "DIR"]
    if "vectors_hash" in record:
        words += ["--vectors", "FILE"]
    return shlex.join(words)


def _needs_python(record: dict[str, Any]) -> bool:
    return "model_hash" in record or "rows_hash" in record


def _named_recipe(record: dict[str, Any]) -> str | None:
    """The name of the run's recipe, or None if it is the one that the model gets by default."""
    default = "paper" if record["model"] in MODELS or record["recipe"]["architecture"] else "fine-tuning"
    return None if record["recipe_name"] == default else str(record["recipe_name"])


def model_card(name: str, record: dict[str, Any], location: str, whole_language: dict[str, Any] | None = None) -> str:
    """The text of the card, with scores if the record has them. `location` is Python for the model's path."""
    config, scores = record["config"], record.get("scores", {})
    splits = {split: score for split, score in scores.items() if " " not in split and split != "twins_both_right"}
    recipe = {key: value for key, value in record["recipe"].items() if key != "architecture"}
    settings = ((f"`{key}`", json.dumps(value)) for key, value in (recipe | record["recipe"]["architecture"]).items())
    answer = "entailment, neutral or contradiction" if "labels" in record else "one of seven entailment relations"
    sections = [
        f"---\n{_metadata(name, config, splits).to_yaml()}\n---\n",
        f"# {name}\n",
        f"`{record['model']}` with the `{record['recipe_name']}` recipe, trained on `{config}` of the fol_nli "
        f"benchmark. It reads two sentences and names {answer}.\n",
        f"## Use\n\n{_USAGE.format(location=location, pair=_example(record))}\n",
    ]
    if scores:
        sections.append(_scores_section(splits, scores))
    if whole_language:
        sections.append(_whole_language(whole_language))
    sections += [
        f"## Training\n\n```{'python' if _needs_python(record) else 'sh'}\n{training_command(record)}\n```\n",
        _provenance(record) + "\n",
        markdown_table(("setting", "value"), settings) + "\n",
        f"## Limits\n\n{_LIMITS}\n",
    ]
    return "\n".join(sections)


def _scores_section(accuracies: dict[str, float], scores: dict[str, float]) -> str:
    twins = {key.removesuffix(" twins"): score for key, score in scores.items() if key.endswith(" twins")}
    if "twins_both_right" in scores:
        twins["test_contrast"] = scores["twins_both_right"]
    header = ["split", "accuracy %"]
    rows = [[f"`{split}`", f"{accuracy:.2f}"] for split, accuracy in accuracies.items()]
    if twins:
        header.append("both twins right %")
        for row, split in zip(rows, accuracies, strict=True):
            row.append(f"{twins[split]:.2f}" if split in twins else "")
    majority = f"Always giving the commonest training label scores {scores['test majority']:.1f}% on `test`."
    return f"## Scores\n\n{markdown_table(header, rows)}\n\n{majority}\n"


def _example(record: dict[str, Any]) -> str:
    """A pair in the model's own words, as a pipeline takes it."""
    if example := record.get("own_data_example"):
        premise, hypothesis = example["premise"], example["hypothesis"]
    else:  # It was trained on shipped rows.
        premise, hypothesis = Manifest.load(SHIPPED).config(record["config"]).load_language().example
    return json.dumps({"text": premise, "text_pair": hypothesis}, ensure_ascii=False)


def _provenance(record: dict[str, Any]) -> str:
    made = "made these weights" if record["engine"] == "trainer" else "has the recipe of this stacked run"
    sentences = [
        f"That command {made} ({record['hardware']}). They are the last epoch's.",
        f"The rows of `{record['config']}` had the hash `{record['data_hash'][:16]}`.",
    ]
    if epochs := record["recipe"].get("curriculum"):
        often = "every epoch" if epochs == 1 else f"every {epochs} epochs"
        sentences.append(f"It had a curriculum: the shallowest pairs first, and one more depth after {often}.")
    if record["recipe"].get("respell"):
        sentences.append(
            "Each training sentence was respelt as a random paraphrase. That makes no test pair, since no split has a "
            "paraphrase of a training pair, and it adds no construction."
        )
    if "rows_hash" in record:
        leaks = f"its {described(record['overlap'])}" if record["overlap"] else "none of its test rows"
        rows = f"{record['rows']:,} other rows (hash `{record['rows_hash'][:16]}`)"
        sentences.append(f"It was trained on {rows}, which give away {leaks}.")
    if "own_data_example" in record:
        sentences.append("They came from `fol-nli build` and are not the shipped rows.")
    if "vectors_hash" in record:
        sentences.append(f"The frozen word vectors had the hash `{record['vectors_hash'][:16]}`.")
    return " ".join(sentences)


def _metadata(name: str, config: str, splits: dict[str, float]) -> ModelCardData:
    results = [
        EvalResult(
            task_type="text-classification",
            dataset_type="fol_nli",
            dataset_name="fol_nli",
            dataset_config=config,
            dataset_split=split,
            metric_type="accuracy",
            metric_value=round(score / 100, 4),
        )
        for split, score in splits.items()
        if split != "train"
    ]
    # Only our own baselines come with scores. The licence of a user's model is the user's to choose.
    scored: dict[str, Any] = {"license": "mit", "model_name": name, "eval_results": results} if results else {}
    return ModelCardData(
        library_name="transformers", pipeline_tag="text-classification", tags=["logic", "fol_nli"], **scored
    )


def _whole_language(report: dict[str, Any]) -> str:
    recalls = (
        (f"`{label}`", f"{100 * recall:.1f}", f"{100 * report['paper']['recall'][label]:.1f}")
        for label, recall in report["complete"]["recall"].items()
    )
    laws = (
        (law, figures["broken"], figures["checked"], f"{100 * figures['rate']:.1f}")
        for law, figures in report["inconsistency"].items()
    )
    return (
        f"## The whole language\n\nFrom `fol-nli evaluate --exhaustive`: all {report['pairs']:,} pairs, the training "
        "pairs among them. The model was trained only on pairs on which the two semantics agree.\n\n"
        f"{markdown_table(('relation', 'recall % under `complete`', 'recall % under `paper`'), recalls)}\n\n"
        "How often its own answers break a law of logic. For the first three laws, a check counts when at least "
        "one of its two answers is not independence. For transitivity, it is a chain of two predicted entailments.\n\n"
        f"{markdown_table(('law', 'broken', 'checked', '%'), laws)}\n"
    )
