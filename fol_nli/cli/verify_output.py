"""Prints what `verify` found."""

import sys
from json import dumps
from typing import TYPE_CHECKING

from dataset_builder.logic.relations import LABELS, Relation
from fol_nli.cli.output import print_table

if TYPE_CHECKING:
    from fol_nli.verifying.findings import Findings

_FAULT_HEADINGS = {
    "wrong": "Wrong labels",
    "undecided": "Undecided",
    "unjudged": "Rows that cannot be judged",
    "disagree": "Labels that disagree",
    "inconsistent": "Inconsistent premises",
    "malformed": "Malformed rows",
}
_NOTES_HEADING = "Notes on how rows were read:\n"


def print_findings(targets: list["Findings"]) -> None:
    from fol_nli.verifying.findings import NOTES, checkers_named

    for kind, heading in _FAULT_HEADINGS.items():
        if any(findings.counts[kind] for findings in targets):
            print(f"{heading}:")
            for findings in targets:
                for fault in findings.listed(kind) if findings.counts[kind] else ():
                    print(f"{fault['place']}: {_described(fault)}")
            print()
    for number, noted in enumerate(noted for findings in targets for noted in findings.listed(NOTES)):
        print(f"{'' if number else _NOTES_HEADING}{noted['place']}: {' '.join(noted[NOTES])}")
    for path in (path for findings in targets for path in findings.changed_files):
        print(f"{path}: its rows are not those that the manifest records.")
    for findings in targets:
        if (findings.label_column, findings.scheme.column) != ("label", "label"):
            print(
                f"{findings.target}: the column {findings.label_column!r} was checked against {findings.scheme.column}."
            )
    for outcomes in dict.fromkeys(tuple(findings.counts) for findings in targets):
        # Pairs and arguments have different outcomes, so each get a table of their own.
        alike = [findings for findings in targets if tuple(findings.counts) == outcomes]
        rows = ((findings.target, findings.counts.total(), *findings.counts.values()) for findings in alike)
        means = checkers_named({checker for findings in alike for checker in findings.means})
        print_table((f"checked with {means}", "rows", *outcomes), rows)


def _described(fault: dict[str, str]) -> str:
    if "exact_label" not in fault:
        return fault["reason"]
    pair = " / ".join(" ".join(fault[side].split()) for side in ("premise", "hypothesis"))
    return f"{_spelt_out(fault['label'])} should be {_spelt_out(fault['exact_label'])}: {pair}"


def _spelt_out(label: str) -> str:
    return Relation.parse(label).spelt_out if label in LABELS else label


def print_findings_as_json(targets: list["Findings"], prover: str | None) -> None:
    """Prints the JSON piece by piece, since the faults need not fit in memory."""
    from fol_nli.verifying.findings import NOTES

    print(f'{{"prover": {dumps(prover)}, "targets": [', end="")
    for number, findings in enumerate(targets):
        summary = {"target": findings.target, "counts": findings.counts, "changed_files": findings.changed_files}
        summary |= {"label_column": findings.label_column, "column": findings.scheme.column}
        summary |= {"checked_with": findings.checked_with}
        print(f"{',' if number else ''}\n{dumps(summary)[:-1]}", end="")
        for kind in (*findings.kinds_of_fault, NOTES):
            print(f', "{kind}": [', end="")
            sys.stdout.writelines(
                f"{',' if index else ''}\n {dumps(fault)}" for index, fault in enumerate(findings.listed(kind))
            )
            print("]", end="")
        print("}", end="")
    print("\n]}")
