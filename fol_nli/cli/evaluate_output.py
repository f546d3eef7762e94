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
_OUTCOMES = {"wrong": "wrong", "unanswered": "unanswered", "cut_off": "cut off"}


def print_report(report: dict[str, Any]) -> None:
    from fol_nli.evaluation.report import REPLIES

    (_print_replies if report["column"] == REPLIES else _print_labels)(report)


def _print_replies(report: dict[str, Any]) -> None:
    splits = report["splits"]
    print(f"== {report['config']}: the replies that are not right, in %, and the mean length of those that are ==")
    print_table(
        ("split", "replies", *_OUTCOMES.values(), "characters", "tokens"),
        (
            (name, scores["replies"], *_percent(*map(scores.get, _OUTCOMES)), *scores["right_length"].values())
            for name, scores in splits.items()
        ),
    )
    cells = {name: _headline_cells(scores) for name, scores in splits.items()}
    columns = list(dict.fromkeys(column for by_column in cells.values() for column in by_column))
    print(f"\n== {report['config']}, right replies in %, with 95% intervals ==")
    print_table(
        ("split", "rows", *columns), ((name, splits[name]["rows"], *map(cells[name].get, columns)) for name in splits)
    )


def _headline_cells(scores: dict[str, Any]) -> dict[str, str | None]:
    """The cells of a split's row, by column. Of the pass@k there is only the highest, since the JSON has them all."""
    passes = [key for key in scores if key.startswith("pass@")]
    return {
        **{title: _with_interval(scores, key) for key, title in _SUMMARY_COLUMNS.items() if key in scores},
        **{verdict: _with_interval(figures, "accuracy") for verdict, figures in scores["by_verdict"].items()},
        **{key: _with_interval(scores, key) for key in passes[-1:]},
    }


def _print_labels(report: dict[str, Any]) -> None:
    splits = report["splits"]
    for name, scores in splits.items():
        print(f"== {name} ==")
        _print_split(scores)
        print()
    shown = [key for key in _SUMMARY_COLUMNS if any(key in scores for scores in splits.values())]
    source = f"the column {report['prediction_column']!r} " if report["prediction_column"] else ""
    print(f"== {report['config']}, {source}scored on {report['column']}, in %, with 95% intervals ==")
    print_table(
        ("split", "rows", *(_SUMMARY_COLUMNS[key] for key in shown)),
        ((name, scores["rows"], *(_with_interval(scores, key) for key in shown)) for name, scores in splits.items()),
    )
    for warning in report["warnings"]:
        print(f"This model {warning}")


def _print_split(scores: dict[str, Any]) -> None:
    """The scores of each relation, then those by depth or length, then those of the worst patterns."""
    rows = [
        (label, figures["rows"], *(_with_interval(figures, key) for key in ("precision", "recall", "f1")))
        for label, figures in scores["per_relation"].items()
    ]
    print_table(("relation", "rows", "precision", "recall", "F1"), rows)
    if scores["by_depth"]:
        _print_breakdown("depth", list(scores["by_depth"].items()))
    else:
        _print_breakdown("longer sentence's length", list(scores["by_length"].items()))
    patterns = sorted(scores["by_pattern"].items(), key=lambda item: item[1]["accuracy"])
    title = "pattern"
    if len(patterns) > _WORST_PATTERNS_SHOWN:
        title += f" ({_WORST_PATTERNS_SHOWN} worst of {len(patterns)}; --json has all)"
    _print_breakdown(title, patterns[:_WORST_PATTERNS_SHOWN])


def print_whole_language(report: dict[str, Any]) -> None:
    print(f"All {report['pairs']:,} pairs of {report['sentences']:,} sentences, in %\n")
    complete, paper = report["complete"], report["paper"]
    recalls = [(label, *_percent(recall, paper["recall"][label])) for label, recall in complete["recall"].items()]
    overall = ("all pairs (accuracy)", *_percent(complete["accuracy"], paper["accuracy"]))
    print_table(("recall", "complete", "paper"), [*recalls, overall])
    print()
    laws = (
        (law, figures["broken"], figures["checked"], 100 * figures["rate"])
        for law, figures in report["inconsistency"].items()
    )
    print_table(("law", "broken", "checked", "%"), laws)


def _print_breakdown(title: str, groups: list[tuple[str, dict[str, Any]]]) -> None:
    if groups:
        print()
        shown = [key for key in _SUMMARY_COLUMNS if key in groups[0][1]]
        print_table(
            (title, "rows", *map(_SUMMARY_COLUMNS.__getitem__, shown)),
            ((name, group["rows"], *(_with_interval(group, key) for key in shown)) for name, group in groups),
        )


def _with_interval(scores: dict[str, Any], key: str) -> str | None:
    if scores.get(key) is None:
        return None
    interval = scores["intervals"][key]
    return f"{100 * scores[key]:5.1f}" + (f" ({100 * interval[0]:.1f}–{100 * interval[1]:.1f})" if interval else "")


def _percent(*shares: float | None) -> list[float | None]:
    return [None if share is None else 100 * share for share in shares]
