"""The commands that upload to the Hub: `push dataset`, `push model` and `push all`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from fol_nli.cli import options
from fol_nli.cli.command import Command
from fol_nli.cli.output import note, print_table
from fol_nli.loading import SHIPPED, baselines, data_folder, model_location

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

app = Typer(help="Upload the dataset or a model to the Hugging Face Hub.", no_args_is_help=True, rich_markup_mode=None)

Repository = Annotated[str, Argument(metavar="OWNER/NAME", help="It is created if need be.", show_default=False)]
Private = Annotated[bool, Option("--private", help="Create it private, and refuse to push to a public one.")]
DryRun = Annotated[bool, Option("--dry-run", help="List the files, and contact nobody.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Also replace or delete files that no push of ours wrote.")]


Staging = tuple[str, str, "AbstractContextManager[Path]"]
"""A repository, its kind, and the context manager that stages its files."""


@app.command(cls=Command)
def dataset(
    repository: Repository,
    data: options.Data = None,
    private: Private = False,
    dry_run: DryRun = False,
    overwrite: Overwrite = False,
) -> None:
    """Upload a build, in place of the last push to that repository."""
    from fol_nli.hub.staging import staged_dataset

    _push([(repository, "dataset", staged_dataset(data_folder(data), repository))], private, dry_run, overwrite)


@app.command(cls=Command)
def model(
    folder: Annotated[Path, Argument(metavar="MODEL_PATH", help="A folder or a baseline.", show_default=False)],
    repository: Repository,
    private: Private = False,
    dry_run: DryRun = False,
    dataset: Annotated[
        str | None, Option(metavar="OWNER/NAME", help="The pushed dataset, for the card. Default: OWNER/fol_nli.")
    ] = None,
    report: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Publish the scores of `evaluate --out`. Repeatable.")
    ] = None,
    trust_remote_code: options.Trust = False,
    overwrite: Overwrite = False,
) -> None:
    """Upload a model, once its files are seen to load, in place of the last push to that repository."""
    from fol_nli.hub.pushing import check_name
    from fol_nli.hub.staging import staged_model

    check_name(dataset or repository)
    staging = staged_model(Path(model_location(folder)), repository, note, dataset, report or (), trust_remote_code)
    _push([(repository, "model", staging)], private, dry_run, overwrite)


@app.command("all", cls=Command)
def everything(
    owner: Annotated[str, Argument(help="Your user or organisation on the Hub.", show_default=False)],
    private: Private = False,
    dry_run: DryRun = False,
    overwrite: Overwrite = False,
) -> None:
    """Upload the shipped data as OWNER/fol_nli, and each baseline as OWNER/fol_nli-NAME, with cards that link up."""
    from fol_nli.hub.staging import DATASET_NAME, staged_dataset, staged_model

    data = f"{owner}/{DATASET_NAME}"
    folders = {f"{data}-{name}": folder for name, folder in baselines().items()}
    models: list[Staging] = [
        (name, "model", staged_model(folder, name, note, data)) for name, folder in folders.items()
    ]
    _push([(data, "dataset", staged_dataset(SHIPPED, data, list(folders))), *models], private, dry_run, overwrite)


def _push(stagings: list[Staging], private: bool, dry_run: bool, overwrite: bool) -> None:
    """Stages and checks them all, and only then sends the first."""
    from fol_nli.hub.pushing import check_name, upload
    from fol_nli.hub.staging import listing

    for repository, _, _ in stagings:
        check_name(repository)
    with ExitStack() as stack:
        stages = [stack.enter_context(staging) for _, _, staging in stagings]
        for (repository, kind, _), stage in zip(stagings, stages, strict=True):
            if dry_run:
                print_table(("file", "bytes"), ((name, path.stat().st_size) for name, path in listing(stage).items()))
                note(f"Dry run: nothing was sent to {repository}.")
            else:
                print(upload(stage, repository, kind, private, overwrite), flush=True)
