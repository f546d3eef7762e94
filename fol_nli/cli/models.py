"""The commands that train models: `train` and `reproduce`."""

import inspect
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dataset_builder.support.errors import InputError, look_up
from fol_nli import modelling
from fol_nli.cli import options
from fol_nli.cli.output import note
from fol_nli.loading import data_folder
from fol_nli.support.extras import require_models_extra
from fol_nli.support.progress import LogProgress

_MODEL_HELP = (
    "sumnn, trnn, trntn, srn, gru, lstm, gru-glove, rntn, rntn-untied, rntn-deep, rntn-deeper, transformer, "
    "or a model to fine-tune: a baseline such as gru-tuned, a folder or a Hub name."
)


def train(
    model: Annotated[str, Argument(help=_MODEL_HELP, show_default=False)],
    config: Annotated[str | None, Option(metavar="NAME", help="Default: the one of the model's paper.")] = None,
    recipe: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="paper (default), bowman-code, tuned, tuned-tree, gated-tree, nested, nested-transformer.",
        ),
    ] = None,
    seed: options.Seed = 0,
    epochs: Annotated[int | None, Option(metavar="N")] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Over all processes together.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="RATE")] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any recipe or architecture setting. Repeatable.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: runs/CONFIG/MODEL-RECIPE-seedN.")] = None,
    data: options.Data = None,
    vectors: options.Vectors = None,
    seeds: Annotated[int, Option(min=1, metavar="N", help="Train N seeds, from --seed on, into DIR/seedN each.")] = 1,
    train_size: Annotated[
        int | None, Option(metavar="N", help="Train on N rows. Smaller sets lie within larger.")
    ] = None,
    device: options.Device = None,
    trust_remote_code: options.Trust = False,
    labels: Annotated[
        str | None,
        Option(metavar="seven-way|three-way", help="Learn the seven relations (default), or the three NLI labels."),
    ] = None,
) -> None:
    """Train a model with the Trainer. Run the same command again to resume."""
    settings = _settings(changes or [], epochs=epochs, batch_size=batch_size, learning_rate=learning_rate)
    shared: dict[str, Any] = {
        "recipe": recipe,
        "train_size": train_size,
        "data": data,
        "vectors": vectors,
        "device": device,
        "labels": labels,
        **settings,
    }
    for this_seed in range(seed, seed + seeds):
        target = out / f"seed{this_seed}" if out and seeds > 1 else out
        folder = modelling.train(model, config, this_seed, out=target, trust_remote_code=trust_remote_code, **shared)
        if os.environ.get("RANK", "0") == "0":
            print(folder)


def reproduce(
    experiments: Annotated[
        list[str] | None,
        Argument(
            metavar="[EXPERIMENT]...",
            help="table4, table5, longer, unseen-words, all-split, hold-outs, tuned (default: all these), "
            "nested, nested-ablations, pretrained.",
        ),
    ] = None,
    seeds: Annotated[int | None, Option(min=1, metavar="N", help="Default: five for table4, three for most.")] = None,
    quick: Annotated[bool, Option("--quick", help="One epoch and two seeds: a try-out, not a result.")] = False,
    out: Annotated[Path, Option(metavar="DIR", help="Where the trained models go.")] = Path("runs"),
    results: Annotated[Path | None, Option(metavar="FILE", help="Default: results.json beside the models.")] = None,
    data: options.Data = None,
    vectors: options.Vectors = None,
    workers: options.Workers = None,
    json: options.Json = False,
    device: options.Device = None,
    engine: Annotated[str, Option(metavar="stack|trainer", help="Train seeds together, or one by one.")] = "stack",
) -> None:
    """Run the papers' experiments, and show our scores beside theirs. Finished runs are skipped."""
    from dataset_builder.support.workers import core_count
    from fol_nli.cli.reproduce_output import print_experiments
    from fol_nli.experiments import reproduce as runner
    from fol_nli.experiments.definitions import EXPERIMENTS

    require_models_extra("torch", "transformers", "accelerate")
    names = dict.fromkeys(experiments or (name for name, row in EXPERIMENTS.items() if row.by_default))
    chosen = [look_up(EXPERIMENTS, name, "experiment") for name in names]
    stacked = look_up({"stack": True, "trainer": False}, engine, "engine")
    plan = runner.Plan(seeds, quick, data_folder(data), vectors, device, stacked)
    folder = out / "quick" if quick else out
    path = results or folder / "results.json"
    try:
        runner.reproduce(chosen, plan, folder, path, workers or core_count(), note, LogProgress(30))
    except runner.IncompleteError:
        print_experiments(chosen, plan, path, json)
        raise
    print_experiments(chosen, plan, path, json)
    note(f"Every run is recorded in {path}.")


def _settings(changes: list[str], **named: Any) -> dict[str, Any]:
    """The settings of `--set`, with those that have options of their own."""
    given = [*map(_setting, changes), *((name, value) for name, value in named.items() if value is not None)]
    for name, times in Counter(name for name, _ in given).items():
        if times > 1:
            raise InputError(f"The setting {name!r} is given {times} times. Give it once.")
    arguments_of_train = inspect.signature(modelling.train).parameters
    for name, _ in given:
        if name in arguments_of_train:
            raise InputError(f"Unknown setting {name!r}. It is no part of a recipe or of an architecture.")
    return dict(given)


def _setting(text: str) -> tuple[str, Any]:
    """The name and the value of one `--set`.

    >>> _setting("hidden-size=64"), _setting("mirror=true")
    (('hidden_size', 64), ('mirror', True))
    """
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, such as hidden_size=64, not {text!r}.")
    for number_type in (int, float):
        with suppress(ValueError):
            return name.replace("-", "_"), number_type(value)
    return name.replace("-", "_"), {"true": True, "false": False}.get(value.lower(), value)
