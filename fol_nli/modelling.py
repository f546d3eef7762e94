"""`train`: turns its arguments into a `Run`, and carries that out. `fol-nli train` only calls it."""

import os
import sys
import warnings
from pathlib import Path
from typing import Any

from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.threads import LIBRARIES
from dataset_builder.support.typechecks import typechecked
from fol_nli.loading import Folder, data_folder, only_config
from fol_nli.support.extras import require_models_extra
from fol_nli.support.progress import progress_display, without_library_bars


@typechecked
def train(
    model: Any,
    config: str | None = None,
    seed: int = 0,
    *,
    recipe: str | None = None,
    tokenizer: Any = None,
    train_size: int | None = None,
    data: Folder = None,
    out: Folder = None,
    vectors: Folder = None,
    device: str | None = None,
    trust_remote_code: bool = False,
    rows: Any = None,
    labels: str | None = None,
    **settings: Any,
) -> Path:
    """Train as `fol-nli train` does, and return the model's folder.

    `model` is one of our architectures, a checkpoint to fine-tune (a baseline's name, a folder or a Hub name), a
    subclass of `SiameseForSequenceClassification`, or any `PreTrainedModel` classifier, which is trained in place.
    `settings` change the recipe, as in `epochs=5`. With `labels="three-way"`, it learns the three NLI labels.
    A finished run is not repeated, unless its model is a class or an object, whose edits cannot all be seen.

    `rows` take the place of the config's training split. What they give away of its other splits is recorded.
    If their labels are all 0, 1 or 2, `labels` must say which kind they are.
    """
    from fol_nli.files.schemes import SCHEMES, SEVEN_WAY
    from fol_nli.training.leaks import described
    from fol_nli.training.lineage import TRAINED_INTO
    from fol_nli.training.recipes import default_config
    from fol_nli.training.rows import OwnRows
    from fol_nli.training.runs import Run, is_finished

    require_models_extra("torch", "transformers", "accelerate")
    named_scheme = None if labels is None else look_up(SCHEMES, labels, "label scheme")
    scheme = named_scheme or SEVEN_WAY
    with LIBRARIES:
        own_model = None
        if not isinstance(model, str | os.PathLike):
            from fol_nli.training.own_models import OwnModel

            own_model = OwnModel(model, tokenizer, scheme)
        elif tokenizer is not None:
            raise InputError("A model that is given by name brings its own tokenizer.")
        name = own_model.name if own_model else os.fspath(model)
        build = data_folder(data)
        config = config or only_config(build) or default_config(name)
        own_rows = None if rows is None else OwnRows.of(rows, named_scheme)
        run = Run(
            name,
            config,
            seed,
            recipe,
            settings,
            data=build,
            vectors=None if vectors is None else Path(vectors),
            train_size=train_size,
            own_model=own_model,
            device=device,
            trust_remote_code=trust_remote_code,
            rows=own_rows,
            scheme=scheme,
        )
        if own_rows and run.overlap:
            warnings.warn(f"These rows give away {config}'s {described(run.overlap)}.", stacklevel=3)
        if own_rows and run.leak_finder.caveat:
            warnings.warn(run.leak_finder.caveat, stacklevel=3)
        folder = Path("runs", run.name) if out is None else Path(out)
        if not own_model and is_finished(run, folder):
            print(f"The run in {folder} is already finished.", file=sys.stderr)
            return folder

        from fol_nli.training import trainer

        _ = run.ancestors  # They are read now, since the run may write into the folder that holds their record.

        with without_library_bars(), progress_display() as progress:
            if own_model and out is None:
                folder = trainer.train_beside_earlier_runs(run, folder, progress)
            else:
                trainer.train(run, folder, progress)
        if own_model and not own_model.is_class:
            setattr(model, TRAINED_INTO, folder.resolve())
        return folder
