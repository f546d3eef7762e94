"""The command that checks labels: `verify`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from dataset_builder.support.errors import InputError, refuse_unused
from fol_nli import pairs
from fol_nli.cli import options
from fol_nli.cli.output import note
from fol_nli.cli.verify_output import print_findings, print_findings_as_json
from fol_nli.loading import data_folder, is_hub_name
from fol_nli.support.progress import progress_display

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
    steps: options.Steps = None,
) -> None:
    """Check the labels of pairs, arguments or tasks by their worlds and proofs, without trusting the labeller."""
    from dataset_builder.evidence.outside_provers import prover_named
    from dataset_builder.evidence.verification import Verifier
    from dataset_builder.lexicon.lexicon import as_lexicon
    from dataset_builder.lexicon.semantics import Semantics
    from dataset_builder.release.manifest import Manifest
    from dataset_builder.support.workers import Workers, core_count
    from fol_nli.files.argument_rows import ArgumentChecker
    from fol_nli.files.contents import Contents, contents_of
    from fol_nli.files.pair_files import PairFile
    from fol_nli.verifying.driver import Verification
    from fol_nli.verifying.findings import Findings, record_verification
    from fol_nli.verifying.pairs import advice_on_substitutes

    if record and is_hub_name(data):
        raise InputError(f"--record writes into a build's folder, and {data} is no folder here.")
    folder = data_folder(data)
    reading = Semantics.parse(semantics) if semantics else None
    configs = Manifest.load(folder).configs
    names = targets or list(configs)
    verifier = Verifier(as_lexicon(lexicon), reading or Semantics.COMPLETE, prover or "z3", timeout, prover is None)
    for name in names:
        if name not in configs and name != "-" and not os.path.exists(name):
            raise InputError(f"{name!r} is neither a file nor a config. The configs are: {', '.join(configs)}.")
        if name in configs and lexicon and configs[name].load_lexicon() != verifier.lexicon:
            raise InputError(f"{name} was built with another lexicon. A config needs no --lexicon: it records its own.")
    has_only_configs = set(names) <= set(configs)
    if has_only_configs:
        refuse_unused(
            "it goes with a FILE",
            encoding=encoding,
            labels=labels,
            nonempty=nonempty,
            steps=steps,
            premise_column=premise_column,
            hypothesis_column=hypothesis_column,
            label_column=label_column,
        )
    refuse_unused("it goes with --sample", seed=bool(seed) and not sample)
    if record and (sample or reading or not has_only_configs):
        raise InputError("--record is for whole configs, so it cannot go with --sample, --semantics or a file.")

    prover_version = prover_named(verifier.prover).version
    with Workers(workers or core_count()) as pool, progress_display() as progress:
        work = Verification(verifier, pool, sample, seed, progress)

        def of_file(name: str) -> Findings:
            source = PairFile(Path(name), premise_column, hypothesis_column, label_column, encoding).open(True, note)
            contents = contents_of(source, partial(pairs.labeller, "complete", lexicon))
            if contents is not Contents.ARGUMENTS:
                refuse_unused("it goes with a file of arguments", nonempty=nonempty, steps=steps)
                return work.of_pairs(source, contents, labels, own_lexicons=lexicon is None)
            refuse_unused("this is a file of arguments", semantics=semantics)
            refuse_unused("for arguments it goes with --prover", timeout=timeout != _SECONDS and not prover)
            checker = ArgumentChecker(verifier.lexicon if lexicon else None, nonempty, steps)
            return work.of_arguments(source, checker, labels)

        verified = [work.of_config(folder, name, reading) if name in configs else of_file(name) for name in names]
    if empty := [findings.target for findings in verified if not findings.counts.total()]:
        raise InputError(f"{empty[0]} has no rows to verify.")
    if json:
        was_asked = prover or any(prover_version in findings.means for findings in verified)
        print_findings_as_json(verified, prover_version if was_asked else None)
    else:
        print_findings(verified)
    for advice in filter(None, (findings.advice or advice_on_substitutes(findings, configs) for findings in verified)):
        note(advice)
    if record:
        record_verification(folder, [findings for findings in verified if findings.passed], configs)
    raise Exit(0 if all(findings.passed for findings in verified) else 1)
