"""push dataset and push model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from fol_nli.cli import options
from fol_nli.cli.output import note, print_table
from fol_nli.loading import data_folder, model_location

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

app = Typer(help="Upload the dataset or a model to the Hugging Face Hub.", no_args_is_help=True, rich_markup_mode=None)

Repository = Annotated[str, Argument(metavar="OWNER/NAME", help="It is created if need be.", show_default=False)]
Private = Annotated[bool, Option("--private", help="Create it private, and refuse to push to a public one.")]
DryRun = Annotated[bool, Option("--dry-run", help="List the files, and contact nobody.")]


@app.command()
def dataset(
    repository: Repository, data: options.Data = None, private: Private = False, dry_run: DryRun = False
) -> None:
    """Upload a build. Files in the repository that are not part of it are deleted."""
    from fol_nli.hub.staging import staged_dataset

    _push(staged_dataset(data_folder(data)), repository, "dataset", private, dry_run)


@app.command()
def model(
    folder: Annotated[Path, Argument(metavar="MODEL_PATH", help="A folder or a baseline.", show_default=False)],
    repository: Repository,
    private: Private = False,
    dry_run: DryRun = False,
) -> None:
    """Upload a model. Files in the repository that are not part of it are deleted."""
    from fol_nli.hub.staging import staged_model

    _push(staged_model(Path(model_location(folder)), repository), repository, "model", private, dry_run)


def _push(staging: "AbstractContextManager[Path]", repository: str, kind: str, private: bool, dry_run: bool) -> None:
    from fol_nli.hub.pushing import check_name, upload
    from fol_nli.hub.staging import listing

    check_name(repository)
    with staging as stage:
        if dry_run:
            print_table(("file", "bytes"), ((name, path.stat().st_size) for name, path in listing(stage).items()))
            note(f"Dry run: nothing was sent to {repository}.")
        else:
            print(upload(stage, repository, kind, private))
