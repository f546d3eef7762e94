"""Prints what `verify` found."""

import sys
from json import dumps
from typing import TYPE_CHECKING

from dataset_builder.logic.relations import LABELS, Relation
from fol_nli.cli.output import print_table

if TYPE_CHECKING:
    from fol_nli.verifying.report import Report

_FAULT_HEADINGS = {
    "wrong": "Wrong labels",
    "undecided": "Undecided",
    "unjudged": "Rows that cannot be judged",
    "disagree": "Labels that disagree",
    "inconsistent": "Inconsistent premises",
    "malformed": "Malformed rows",
}


def print_reports(reports: list["Report"]) -> None:
    from fol_nli.verifying.report import checkers_named

    for kind, heading in _FAULT_HEADINGS.items():
        if any(report.counts[kind] for report in reports):
            print(f"{heading}:")
            for fault in (fault for report in reports if report.counts[kind] for fault in report.faults(kind)):
                if "exact_label" in fault:
                    given, exact = (_spelt_out(fault[key]) for key in ("label", "exact_label"))
                    pair = " / ".join(" ".join(fault[side].split()) for side in ("premise", "hypothesis"))
                    print(f"{fault['place']}: {given} should be {exact}: {pair}")
                else:
                    print(f"{fault['place']}: {fault['reason']}")
            print()
    for path in (path for report in reports for path in report.changed_files):
        print(f"{path}: its rows are not those that the manifest records.")
    for report in reports:
        if (report.label_column, report.scheme.column) != ("label", "label"):
            print(f"{report.target}: the column {report.label_column!r} was checked against {report.scheme.column}.")
    for outcomes in dict.fromkeys(tuple(report.counts) for report in reports):
        own = [report for report in reports if tuple(report.counts) == outcomes]
        rows = ((report.target, report.counts.total(), *report.counts.values()) for report in own)
        means = checkers_named({one for report in own for one in report.means})
        print_table((f"checked with {means}", "rows", *outcomes), rows)


def _spelt_out(label: str) -> str:
    return Relation.parse(label).spelt_out if label in LABELS else label


def print_reports_as_json(reports: list["Report"], prover: str) -> None:
    """Written piece by piece, as the faults need not fit in memory."""
    print(f'{{"prover": {dumps(prover)}, "targets": [', end="")
    for number, report in enumerate(reports):
        summary = {"target": report.target, "counts": report.counts, "changed_files": report.changed_files}
        summary |= {"label_column": report.label_column, "column": report.scheme.column}
        summary |= {"checked_with": report.checked_with}
        print(f"{',' if number else ''}\n{dumps(summary)[:-1]}", end="")
        for kind in report.kinds_of_fault:
            print(f', "{kind}": [', end="")
            sys.stdout.writelines(f"{',' if n else ''}\n {dumps(fault)}" for n, fault in enumerate(report.faults(kind)))
            print("]", end="")
        print("}", end="")
    print("\n]}")
