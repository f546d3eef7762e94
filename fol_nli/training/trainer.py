"""Trains one run with `transformers.Trainer`, set up to follow a recipe to the letter."""

import filecmp
import json
import math
import os
import shutil
import time
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress, silent
from fol_nli.support.devices import choose_device
from fol_nli.training.data import PairTensors, VariedPairs
from fol_nli.training.heads import target_outputs
from fol_nli.training.preparation import all_finite, fresh_model, optimizer_for, saving, without_warning_of_unsaved_code
from fol_nli.training.records import RECORD
from fol_nli.training.runs import Run, describe_hardware, is_finished, record_divergence, write_record

CHECKPOINTS = "checkpoints"


class OneDeviceArguments(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """At most one. Left alone, the Trainer spreads one process over every visible GPU with DataParallel."""
        return min(int(super().n_gpu), 1)


class RecipeTrainer(Trainer):
    def get_decay_parameter_names(self, model: torch.nn.Module) -> list[str]:
        """All the parameters, since both papers decay the biases too."""
        return [name for name, _ in model.named_parameters()]

    def floating_point_ops(self, inputs: Any) -> int:
        """Zero. Counting them walks all the parameters on every step, which is slow beside a step
        of so small a model.
        """
        return 0


class _ShowProgress(TrainerCallback):
    def __init__(self, task: str, progress: Progress) -> None:
        self._task, self._progress = task, progress

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if state.is_world_process_zero and (state.global_step % 20 == 0 or state.global_step == state.max_steps):
            self._progress(self._task, state.global_step, state.max_steps)


class _StopIfDiverged(TrainerCallback):
    epoch = 0
    """The epoch in which training diverged, counted from 1. Zero if it has not."""

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], model: Any, **kwargs: Any) -> None:
        if not self.epoch and not (math.isfinite(logs.get("loss", 0)) and all_finite(model)):
            self.epoch = math.ceil(state.epoch)
            control.should_training_stop, control.should_save = True, False


def make_trainer(run: Run, folder: Path, **arguments: Any) -> Trainer:
    """A Trainer with a fresh model, set up for the run. `arguments` are further `TrainingArguments`."""
    recipe = run.recipe
    on_cpu = choose_device(run.device) == "cpu"
    model, tokenizer = fresh_model(run)
    devices = _process_count()
    if recipe.batch_size % devices:
        raise InputError(f"A batch of {recipe.batch_size} cannot be shared among {devices} devices. Set --batch-size.")
    dataset_class = VariedPairs if recipe.varies_pairs else PairTensors
    pairs = dataset_class(run, tokenizer, target_outputs(model.config.id2label))
    settings = {
        "seed": run.seed,
        "num_train_epochs": recipe.epochs,
        "per_device_train_batch_size": recipe.batch_size // devices,
        "learning_rate": recipe.learning_rate,
        "weight_decay": recipe.weight_decay,
        "lr_scheduler_type": recipe.scheduler_type,
        "warmup_steps": recipe.warmup_steps,
        "max_grad_norm": recipe.max_grad_norm,
        "train_sampling_strategy": "sequential" if recipe.group_by_length else "random",  # Then the dataset shuffles.
        "use_cpu": on_cpu,
        "dataloader_pin_memory": False,
        # Our models use every weight in every step. Others, such as XLNet, may not.
        "ddp_find_unused_parameters": run.own_model is not None or not run.is_built_here or recipe.is_stock,
        # A user's own model may be edited before it is resumed, so it always starts again.
        "save_strategy": "no" if run.own_model else "epoch",
        "save_total_limit": 2,
        "logging_strategy": "epoch",
        "logging_nan_inf_filter": False,
        "remove_unused_columns": False,
        "disable_tqdm": True,
        "report_to": "none",
    }
    trainer = RecipeTrainer(
        model,
        OneDeviceArguments(str(folder / CHECKPOINTS), **settings | arguments),
        data_collator=_already_a_batch,
        train_dataset=pairs,
        callbacks=[pairs] if recipe.varies_pairs else None,
        processing_class=tokenizer,
        optimizer_cls_and_kwargs=optimizer_for(recipe),
    )
    trainer.remove_callback(PrinterCallback)
    return trainer


def train(run: Run, folder: Path, progress: Progress = silent) -> bool:
    """Train into `folder`, going on from its last checkpoint if it has one. False if the run was already finished.

    A user's class or object is always trained from the start.
    """
    was_finished = is_finished(run, folder)
    if was_finished and not run.own_model:
        return False
    # Weight decay drives unused weights towards zero, where a CPU's arithmetic is many times slower.
    torch.set_flush_denormal(True)
    trainer = make_trainer(run, folder)
    trainer.add_callback(_ShowProgress(run.name, progress))
    divergence = _StopIfDiverged()
    trainer.add_callback(divergence)
    trainer.accelerator.wait_for_everyone()
    if trainer.is_world_process_zero() and not was_finished:  # An earlier model stays usable until this one is ready.
        write_record(run, folder, finished=False)
    started = time.monotonic()
    checkpoint = None if run.own_model else _last_checkpoint(folder / CHECKPOINTS)
    with saving(folder, lambda: trainer.control.should_save):
        trainer.train(resume_from_checkpoint=checkpoint)
    trainer.accelerator.wait_for_everyone()
    if trainer.is_world_process_zero():
        if divergence.epoch:
            shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)
            raise record_divergence(run, folder, divergence.epoch)
        write_record(run, folder, finished=False)
        with saving(folder), without_warning_of_unsaved_code():
            trainer.model.save_pretrained(folder)
            trainer.processing_class.save_pretrained(folder)
        losses = [round(entry["loss"], 5) for entry in trainer.state.log_history if "loss" in entry]
        facts = {"engine": "trainer", "hardware": describe_hardware(run.device), "processes": trainer.args.world_size}
        seconds = None if checkpoint else round(time.monotonic() - started)
        write_record(run, folder, finished=True, **facts, seconds=seconds, epoch_losses=losses)
        shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)
    return True


def train_beside_earlier_runs(run: Run, usual: Path, progress: Progress = silent) -> Path:
    """Train a user's class or object, and return its folder: `usual`, or `usual` with `-run2` and so on.

    It may have been edited since an earlier run, so that run is neither reused nor overwritten.
    """
    finished: list[Path] = []
    folder = usual
    while is_finished(run, folder):
        finished.append(folder)
        folder = usual.with_name(f"{usual.name}-run{len(finished) + 1}")
    train(run, folder, progress)
    if _process_count() == 1:
        for earlier in finished:
            if _same_model(earlier, folder):
                shutil.rmtree(folder)
                return earlier
    return folder


def _same_model(first: Path, second: Path) -> bool:
    """Whether the weights, settings and code are the same, byte for byte."""
    names = {path.name for folder in (first, second) for path in folder.iterdir() if path.is_file()} - {RECORD}
    equal, _, _ = filecmp.cmpfiles(first, second, names, shallow=False)
    return len(equal) == len(names)


def _process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def _already_a_batch(batch: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return batch


def _last_checkpoint(folder: Path) -> str | None:
    """The latest checkpoint that is whole. The Trainer writes its state last, so that is one whose
    state can be read.
    """
    for path in sorted(folder.glob("checkpoint-*"), key=lambda path: -int(path.name.rpartition("-")[2])):
        try:
            json.loads((path / "trainer_state.json").read_bytes())
        except (OSError, ValueError):
            continue
        return str(path)
    return None
