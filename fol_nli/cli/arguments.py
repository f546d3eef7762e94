"""argument."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fol_nli import arguments
from fol_nli.cli import options
from fol_nli.cli.output import print_json


def argument(
    premises: Annotated[list[str] | None, Argument(metavar="[PREMISE]...", show_default=False)] = None,
    therefore: Annotated[str | None, Option(metavar="SENTENCE", help="The conclusion.")] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="A sentence a line. The conclusion opens with Therefore.")
    ] = None,
    lexicon: options.Lexicon = None,
    nonempty: Annotated[bool, Option("--nonempty", help="Assume that every noun has a member.")] = False,
    json: options.Json = False,
) -> None:
    """Check an argument in plain English, and show a proof or a counterexample."""
    from fol_nli.files.argument_files import argument_lines, premises_and_conclusion

    lines = [*(argument_lines(file) if file else ()), *(premises or ())]
    result = arguments.argument(*premises_and_conclusion(lines, therefore), lexicon, nonempty)
    print_json(result.to_dict()) if json else print(result)
