"""The commands for a user's own pairs: `label` and `explain`."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from dataset_builder.logic.relations import CASE_NAMES
from dataset_builder.support.errors import InputError, look_up, refuse_unused
from fol_nli import pairs
from fol_nli.cli import options
from fol_nli.cli.output import note, print_json
from fol_nli.support.progress import progress_display

_EXTENSIONS = {"tptp": "p", "ladr": "in", "smt2": "smt2"}


def label(
    inputs: Annotated[list[str], Argument(metavar="PREMISE HYPOTHESIS | FILE", show_default=False)],
    semantics: options.Semantics = "complete",
    lexicon: options.Lexicon = None,
    json: options.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Its ending sets the format. Default: stdout.")] = None,
    out_column: Annotated[str | None, Option(metavar="NAME", help="Default: label, or exact_label beside one.")] = None,
    style: Annotated[str, Option(metavar="name|symbol|id", help="How to write labels in a file.")] = "name",
    keep_going: Annotated[bool, Option("--keep-going", help="Leave bad rows unlabelled, and list them.")] = False,
    premise_column: options.Column = None,
    hypothesis_column: options.Column = None,
    encoding: options.Encoding = None,
    nonempty: options.Nonempty = False,
    steps: options.Steps = None,
    workers: options.Workers = None,
) -> None:
    """Label one pair, or every pair or argument in a file. The file - is standard input."""
    if len(inputs) > 2 or (len(inputs) == 1 and len(inputs[0].split()) > 2 and not os.path.exists(inputs[0])):
        raise InputError("Give a file, or a premise and a hypothesis, each in quotes.")
    if len(inputs) == 2:
        if out:
            raise InputError("--out goes with one FILE, but there are two arguments.")
        for_files = {"out_column": out_column, "style": style != "name", "keep_going": keep_going, "encoding": encoding}
        refuse_unused(
            "it goes with a FILE", premise_column=premise_column, hypothesis_column=hypothesis_column, **for_files
        )
        refuse_unused("it goes with a file of arguments", nonempty=nonempty, steps=steps, workers=workers)
        relation = pairs.relation(inputs[0], inputs[1], semantics, lexicon)
        if json:
            print_json(
                {
                    "label": relation.label,
                    "symbol": relation.symbol,
                    "id": relation.value,
                    "nli_label": relation.nli_label,
                }
            )
        else:
            print(relation.spelt_out)
        return

    from dataset_builder.lexicon.lexicon import as_lexicon
    from dataset_builder.support.workers import Workers, core_count
    from fol_nli.files.argument_rows import ArgumentChecker
    from fol_nli.files.contents import Contents, contents_of
    from fol_nli.files.labelled_files import Labelling
    from fol_nli.files.pair_files import PairFile

    if json and not out:
        raise InputError("With a file, --json prints a summary and needs --out. For rows as JSON, use --out NAME.json.")
    source = PairFile(Path(inputs[0]), premise_column, hypothesis_column, encoding=encoding).open(False, note)
    labeller = partial(pairs.labeller, semantics, lexicon)
    with Workers(workers or core_count()) as pool, progress_display() as progress:
        labelling = Labelling(source, out or sys.stdout.buffer, out_column, note, progress)
        if contents_of(source, labeller) is not Contents.PAIRS:
            refuse_unused("this is a file of arguments", style=style != "name", semantics=semantics != "complete")
            labelling.of_arguments(ArgumentChecker(as_lexicon(lexicon) if lexicon else None, nonempty, steps), pool)
        else:
            refuse_unused("it goes with a file of arguments", nonempty=nonempty, steps=steps, workers=workers)
            labelling.of_pairs(labeller(), style, keep_going)
    rows, bad = labelling.rows, labelling.bad
    if json:
        print_json({"rows": rows, "labelled": rows - bad, "out": str(out)})
    note(f"Labelled {rows - bad:,} of {rows:,} rows.")
    raise Exit(1 if bad else 0)


def explain(
    premise: str,
    hypothesis: str,
    format: Annotated[
        str, Option(metavar="text|json|tptp|ladr|smt2", help="Evidence, or input for a prover.")
    ] = "text",
    semantics: options.Semantics = "complete",
    lexicon: options.Lexicon = None,
    json: options.Json = False,
    case: Annotated[str | None, Option(metavar="|".join(CASE_NAMES), help="Export only this case.")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Export each case to a file of its own.")] = None,
) -> None:
    """Show why a pair has its label: a world for each possible case, and a proof against each other one."""
    from dataset_builder.support.atomic import write_text

    look_up(dict.fromkeys(("text", "json", *_EXTENSIONS)), format, "format")
    refuse_unused("--json sets the format", format=json and format in _EXTENSIONS)
    explanation = pairs.explain(premise, hypothesis, semantics, lexicon)
    if json or format not in _EXTENSIONS:
        if case or out:
            raise InputError("--case and --out go with --format tptp, ladr or smt2.")
        return print_json(explanation.to_dict()) if json or format == "json" else print(explanation)
    cases = {case: look_up(CASE_NAMES, case, "case")} if case else CASE_NAMES
    problems = {name: explanation.export(format, chosen) for name, chosen in cases.items()}
    if out is None:
        return print(("(reset)\n\n" if format == "smt2" else "\n").join(problems.values()), end="")
    out.mkdir(parents=True, exist_ok=True)
    for name, text in problems.items():
        path = out / f"{name}.{_EXTENSIONS[format]}"
        write_text(path, text)
        print(path)
