"""label, explain and verify."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from dataset_builder.errors import InputError, look_up, refuse_unused
from dataset_builder.logic.relations import CASE_NAMES
from fol_nli import pairs
from fol_nli.cli import options
from fol_nli.cli.output import note, print_json
from fol_nli.cli.verify_output import print_reports, print_reports_as_json
from fol_nli.loading import data_folder
from fol_nli.progress import progress_display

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
) -> None:
    """Label one pair, or every pair in a file. The file - is standard input."""
    if len(inputs) > 2 or (len(inputs) == 1 and len(inputs[0].split()) > 2 and not os.path.exists(inputs[0])):
        raise InputError("Give a file, or a premise and a hypothesis, each in quotes.")
    if len(inputs) == 2:
        if out:
            raise InputError("--out goes with one FILE, but there are two arguments.")
        for_files = {"out_column": out_column, "style": style != "name", "keep_going": keep_going, "encoding": encoding}
        refuse_unused(
            "it goes with a FILE", premise_column=premise_column, hypothesis_column=hypothesis_column, **for_files
        )
        found = pairs.relation(inputs[0], inputs[1], semantics, lexicon)
        if json:
            print_json({"label": found.label, "symbol": found.symbol, "id": found.value, "nli_label": found.nli_label})
        else:
            print(found.spelt_out)
        return

    from fol_nli.files.pair_files import PairFile, label_file

    if json and not out:
        raise InputError("With a file, --json prints a summary and needs --out. For rows as JSON, use --out NAME.json.")
    source = PairFile(Path(inputs[0]), premise_column, hypothesis_column, encoding=encoding)
    labeller = pairs.labeller(semantics, lexicon)
    with progress_display() as progress:
        rows, bad = label_file(
            source,
            out or sys.stdout.buffer,
            labeller,
            style=style,
            column=out_column,
            keep_going=keep_going,
            warn=note,
            progress=progress,
        )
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
    from dataset_builder.atomic import write_text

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
        write_text(path := out / f"{name}.{_EXTENSIONS[format]}", text)
        print(path)


def verify(
    targets: Annotated[list[str] | None, Argument(metavar="[CONFIG|FILE]...", help="Default: every config.")] = None,
    prover: Annotated[
        str | None, Option(metavar="z3|eprover|prover9", help="Have it find every proof. Default: check our own.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, metavar="N", help="Check only N rows of each target.")] = None,
    seed: options.Seed = 0,
    timeout: Annotated[float, Option(min=0.001, max=86_400, metavar="SECONDS", help="For each case.")] = 10,
    semantics: Annotated[
        str | None, Option(metavar="complete|paper", help="Default: complete, or all that a config claims.")
    ] = None,
    lexicon: options.Lexicon = None,
    data: options.Data = None,
    record: Annotated[bool, Option("--record", help="State a clean result in the manifest and the card.")] = False,
    workers: options.Workers = None,
    json: options.Json = False,
    premise_column: options.Column = None,
    hypothesis_column: options.Column = None,
    label_column: options.Column = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
) -> None:
    """Check labels by their worlds and proofs, without trusting the labeller."""
    from dataset_builder.logic.lexicon import as_lexicon
    from dataset_builder.logic.semantics import Semantics
    from dataset_builder.provers.verification import Verifier
    from dataset_builder.release.manifest import Manifest
    from dataset_builder.workers import Workers, core_count
    from fol_nli.files.pair_files import PairFile
    from fol_nli.verifying import Verification, advice_on_substitutes, record_verification

    folder, reading = data_folder(data), Semantics.parse(semantics) if semantics else None
    configs = Manifest.load(folder).configs
    names = targets or list(configs)
    verifier = Verifier(as_lexicon(lexicon), reading or Semantics.COMPLETE, prover or "z3", timeout, prover is None)
    for name in names:
        if name not in configs and name != "-" and not os.path.exists(name):
            raise InputError(f"{name!r} is neither a file nor a config. The configs are: {', '.join(configs)}.")
        if name in configs and lexicon and configs[name].load_lexicon() != verifier.lexicon:
            raise InputError(f"{name} was built with another lexicon. A config needs no --lexicon: it records its own.")
    if set(names) <= set(configs):
        named = {"premise_column": premise_column, "hypothesis_column": hypothesis_column, "label_column": label_column}
        refuse_unused("it goes with a FILE", encoding=encoding, labels=labels, **named)
    refuse_unused("it goes with --sample", seed=bool(seed) and not sample)
    if record and (sample or reading or not set(names) <= set(configs)):
        raise InputError("--record is for whole configs, so it cannot go with --sample, --semantics or a file.")

    with Workers(workers or core_count()) as pool, progress_display() as progress:
        work = Verification(verifier, pool, sample, seed, progress)
        columns = premise_column, hypothesis_column, label_column, encoding, labels
        reports = [
            work.verify_config(folder, name, reading)
            if name in configs
            else work.verify_file(PairFile(Path(name), *columns), note, lexicon is None)
            for name in names
        ]
    if json:
        print_reports_as_json(reports, work.prover_version)
    else:
        print_reports(reports)
    for advice in filter(None, (advice_on_substitutes(report, configs) for report in reports)):
        note(advice)
    if record:
        record_verification(folder, [report for report in reports if report.passed], configs)
    raise Exit(0 if all(report.passed for report in reports) else 1)
