"""The command that checks one argument."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dataset_builder.support.errors import InputError, look_up, refuse_unused
from fol_nli import arguments
from fol_nli.cli import options
from fol_nli.cli.output import print_json


def argument(
    premises: Annotated[list[str] | None, Argument(metavar="[PREMISE]...", show_default=False)] = None,
    therefore: Annotated[str | None, Option(metavar="SENTENCE", help="The conclusion.")] = None,
    file: Annotated[
        list[Path] | None,
        Option("--file", metavar="FILE", help="A sentence a line. The conclusion opens with Therefore. Repeatable."),
    ] = None,
    lexicon: options.Lexicon = None,
    nonempty: options.Nonempty = False,
    steps: options.Steps = None,
    format: Annotated[
        str, Option(metavar="text|json|tptp|ladr|smt2", help="Evidence, or input for a prover.")
    ] = "text",
    case: Annotated[
        str | None,
        Option(metavar="conclusion-false|conclusion-true|premises", help="What to export. Default: conclusion-false."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Check an argument in English or in formulas, and show a proof or a counterexample."""
    from dataset_builder.evidence.prover_input import EXPORTS

    look_up(dict.fromkeys(("text", "json", *EXPORTS)), format, "format")
    refuse_unused("--json sets the format", format=json and format in EXPORTS)
    if format in EXPORTS:
        refuse_unused("an export takes no search", steps=steps)
    else:
        refuse_unused("it goes with --format tptp, ladr or smt2", case=case)

    all_premises, conclusion = _gathered(file or [], premises or [], therefore)
    # An export needs only the reading, so its search is given no room.
    result = arguments.argument(all_premises, conclusion, lexicon, nonempty, 1 if format in EXPORTS else steps)
    if format in EXPORTS:
        print(result.export(format, case), end="")
    elif json or format == "json":
        print_json(result.to_dict())
    else:
        print(result)


def _gathered(files: list[Path], sentences: list[str], therefore: str | None) -> tuple[list[str], str | None]:
    """The premises and the conclusion, from the files and the command line together."""
    from dataset_builder.english.reading.sentences import THEREFORE
    from dataset_builder.english.reading.statements import premises_and_conclusions
    from fol_nli.files.argument_files import argument_text

    premises: list[str] = []
    conclusions: list[str] = []
    for path in files:
        file_premises, file_conclusions = premises_and_conclusions(argument_text(path))
        premises += file_premises
        conclusions += file_conclusions
    for sentence in sentences:
        (conclusions if THEREFORE.match(sentence) else premises).append(sentence)
    if therefore is not None:
        conclusions.append(therefore)
    if len(conclusions) > 1:
        first, second, *_ = conclusions
        raise InputError(f"An argument has one conclusion, but here are {first!r:.80} and {second!r:.80}.")
    return premises, conclusions[0] if conclusions else None
