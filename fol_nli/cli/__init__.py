"""The `fol-nli` command. Each command imports what it needs when it runs, so that start-up stays quick.

The table below says which file has each command. options.py has the options that they share, and the files whose names
end in `output` print their results.
"""

import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from dataset_builder import __version__
from dataset_builder.support.errors import InputError
from dataset_builder.support.garbage import collect_garbage_seldom
from fol_nli.cli import arguments as argument_commands
from fol_nli.cli import data, hub, models, pairs, scoring, verify
from fol_nli.cli.command import Command
from fol_nli.support.extras import MissingExtraError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
_COMMANDS: dict[str, Callable[..., None]] = {
    "build": data.build,
    "tasks": data.tasks,
    "list": data.list_configs,
    "link": data.link,
    "audit": data.audit,
    "label": pairs.label,
    "explain": pairs.explain,
    "verify": verify.verify,
    "argument": argument_commands.argument,
    "train": models.train,
    "evaluate": scoring.evaluate,
    "compare": scoring.compare,
    "reproduce": models.reproduce,
}
for _name, _function in _COMMANDS.items():
    app.command(_name, cls=Command)(_function)
app.add_typer(hub.app, name="push")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"fol-nli {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Can a neural network learn logic? Build, check and score the benchmark.

    Exit status: 2 for bad input, and 1 when a check finds a fault or cannot decide a row.
    """


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:  # Otherwise the process is a caller's, and so are its settings.
        collect_garbage_seldom()
        arguments = sys.argv[1:]
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # Formulas must not crash a terminal that lacks ∀.
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    try:
        if (
            len(arguments) == 3
            and arguments[0] == "label"
            and not any(argument.startswith("-") for argument in arguments)
        ):
            # Scripts label single pairs in loops, and Typer takes longer to set up its parser than the pair takes.
            pairs.label(arguments[1:])
            raise SystemExit(0)
        app(arguments, prog_name="fol-nli")
    except (InputError, MissingExtraError) as error:
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory for this input.")
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")


def _fail(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    raise SystemExit(2)
