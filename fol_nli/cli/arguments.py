"""argument."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dataset_builder.errors import InputError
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
    json: options.Json = False,
) -> None:
    """Check an argument in English or in formulas, and show a proof or a counterexample."""
    from dataset_builder.english.reading import THEREFORE
    from dataset_builder.english.statements import premises_and_conclusions
    from fol_nli.files.argument_files import argument_text

    divided = [premises_and_conclusions(argument_text(path)) for path in file or ()]
    divided += [([], [one]) if THEREFORE.match(one) else ([one], []) for one in premises or ()]
    conclusions = [one for _, own in divided for one in own] + ([] if therefore is None else [therefore])
    if len(conclusions) > 1:
        first, second, *_ = conclusions
        raise InputError(f"An argument has one conclusion, but here are {first!r:.80} and {second!r:.80}.")
    all_premises = [one for own, _ in divided for one in own]
    result = arguments.argument(all_premises, next(iter(conclusions), None), lexicon, nonempty)
    print_json(result.to_dict()) if json else print(result)
