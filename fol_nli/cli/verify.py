"""verify."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from dataset_builder.errors import InputError, refuse_unused
from fol_nli import pairs
from fol_nli.cli import options
from fol_nli.cli.output import note
from fol_nli.cli.verify_output import print_reports, print_reports_as_json
from fol_nli.loading import data_folder
from fol_nli.progress import progress_display

_SECONDS = 10


def verify(
    targets: Annotated[list[str] | None, Argument(metavar="[CONFIG|FILE]...", help="Default: every config.")] = None,
    prover: Annotated[
        str | None, Option(metavar="z3|eprover|prover9", help="Have it find every proof. Default: check our own.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, metavar="N", help="Check only N rows of each target.")] = None,
    seed: options.Seed = 0,
    timeout: Annotated[float, Option(min=0.001, max=86_400, metavar="SECONDS", help="For each case.")] = _SECONDS,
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
    labels: Annotated[
        str | None,
        Option(metavar="seven-way|three-way|two-way", help="Needed for the ids 0, 1 and 2. two-way is for arguments."),
    ] = None,
    nonempty: options.Nonempty = False,
) -> None:
    """Check the labels of pairs, arguments or tasks by their worlds and proofs, without trusting the labeller."""
    from dataset_builder.evidence.verification import Verifier
    from dataset_builder.lexicon.lexicon import as_lexicon
    from dataset_builder.lexicon.semantics import Semantics
    from dataset_builder.release.manifest import Manifest
    from dataset_builder.workers import Workers, core_count
    from fol_nli.files.argument_rows import ArgumentChecker, holds_arguments
    from fol_nli.files.pair_files import PairFile
    from fol_nli.verifying.arguments import ArgumentVerification
    from fol_nli.verifying.pairs import Verification, advice_on_substitutes
    from fol_nli.verifying.report import Report, record_verification
    from fol_nli.verifying.tasks import holds_tasks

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
        named: dict[str, Any] = {
            "premise_column": premise_column,
            "hypothesis_column": hypothesis_column,
            "label_column": label_column,
        }
        refuse_unused("it goes with a FILE", encoding=encoding, labels=labels, nonempty=nonempty, **named)
    refuse_unused("it goes with --sample", seed=bool(seed) and not sample)
    if record and (sample or reading or not set(names) <= set(configs)):
        raise InputError("--record is for whole configs, so it cannot go with --sample, --semantics or a file.")

    with Workers(workers or core_count()) as pool, progress_display() as progress:
        work = Verification(verifier, pool, sample, seed, progress)

        def of_file(name: str) -> Report:
            source = PairFile(Path(name), premise_column, hypothesis_column, label_column, encoding).open(True, note)
            if holds_tasks(source.table) or not holds_arguments(source, partial(pairs.labeller, "complete", lexicon)):
                refuse_unused("it goes with a file of arguments", nonempty=nonempty)
                return work.verify_file(source, labels, lexicon is None)
            refuse_unused(
                "this is a file of arguments", prover=prover, semantics=semantics, timeout=timeout != _SECONDS
            )
            checker = ArgumentChecker(verifier.lexicon if lexicon else None, nonempty)
            return ArgumentVerification(checker, pool, sample, seed, progress).verify_file(source, labels)

        reports = [work.verify_config(folder, name, reading) if name in configs else of_file(name) for name in names]
    if empty := [report.target for report in reports if not report.counts.total()]:
        raise InputError(f"{empty[0]} has no rows to verify.")
    if json:
        print_reports_as_json(reports, work.prover_version)
    else:
        print_reports(reports)
    for advice in filter(None, (report.advice or advice_on_substitutes(report, configs) for report in reports)):
        note(advice)
    if record:
        record_verification(folder, [report for report in reports if report.passed], configs)
    raise Exit(0 if all(report.passed for report in reports) else 1)
