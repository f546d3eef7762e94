"""Prints what `evaluate` found."""

from typing import Any

from fol_nli.cli.output import print_table

_WORST_PATTERNS_SHOWN = 10
_SUMMARY_COLUMNS = {
    "accuracy_before": "before substitution",
    "accuracy": "accuracy",
    "majority": "majority",
    "macro_f1": "macro-F1",
    "mcc": "MCC",
    "twins_both_right": "both twins right",
}


def print_report(report: dict[str, Any]) -> None:
    splits = report["splits"]
    for name, scores in splits.items():
        print(f"== {name} ==")
        rows = [
            (label, s["rows"], *_percent(s["precision"], s["recall"], s["f1"]))
            for label, s in scores["per_relation"].items()
        ]
        print_table(("relation", "rows", "precision", "recall", "F1"), rows)
        _print_breakdown("longer sentence's length", list(scores["by_length"].items()))
        patterns = sorted(scores["by_pattern"].items(), key=lambda item: item[1]["accuracy"])
        cut = f" ({_WORST_PATTERNS_SHOWN} worst of {len(patterns)}; --json has all)" * (
            len(patterns) > _WORST_PATTERNS_SHOWN
        )
        _print_breakdown(f"pattern{cut}", patterns[:_WORST_PATTERNS_SHOWN])
        print()
    shown = [key for key in _SUMMARY_COLUMNS if any(key in scores for scores in splits.values())]
    source = f"the column {report['prediction_column']!r} " if report["prediction_column"] else ""
    print(f"== {report['config']}, {source}scored on {report['column']}, in % ==")
    print_table(
        ("split", "rows", *(_SUMMARY_COLUMNS[key] for key in shown)),
        ((name, scores["rows"], *_percent(*map(scores.get, shown))) for name, scores in splits.items()),
    )


def print_whole_language(report: dict[str, Any]) -> None:
    print(f"All {report['pairs']:,} pairs of {report['sentences']:,} sentences, in %\n")
    complete, paper = report["complete"], report["paper"]
    recalls = [(label, *_percent(recall, paper["recall"][label])) for label, recall in complete["recall"].items()]
    overall = ("all pairs (accuracy)", *_percent(complete["accuracy"], paper["accuracy"]))
    print_table(("recall", "complete", "paper"), [*recalls, overall])
    print()
    laws = (
        (law, found["broken"], found["checked"], 100 * found["rate"]) for law, found in report["inconsistency"].items()
    )
    print_table(("law", "broken", "checked", "%"), laws)


def _print_breakdown(title: str, groups: list[tuple[str, dict[str, Any]]]) -> None:
    if groups:
        print()
        print_table((title, "rows", "accuracy"), ((key, g["rows"], 100 * g["accuracy"]) for key, g in groups))


def _percent(*shares: float | None) -> list[float | None]:
    return [None if share is None else 100 * share for share in shares]
