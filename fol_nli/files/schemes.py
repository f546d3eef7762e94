"""Reads a column of labels: the seven relations or the three NLI labels, by name, symbol or id."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from dataset_builder.logic.relations import LABELS, NLI_LABELS, Relation, label_spelling
from dataset_builder.support.errors import InputError, look_up
from fol_nli.files.batches import Table
from fol_nli.files.column_names import name_key


class Scheme(NamedTuple):
    """One of the two sets of labels: the seven relations, or the three of NLI."""

    column: str
    """The dataset's column that has these labels."""
    names: tuple[str, ...]

    def of(self, relation: Relation) -> str:
        """The label that a relation has in this scheme."""
        return relation.label if self.column == "label" else relation.nli_label


SEVEN_WAY = Scheme("label", LABELS)
THREE_WAY = Scheme("nli_label", NLI_LABELS)
SCHEMES = {"seven-way": SEVEN_WAY, "three-way": THREE_WAY}


def read_label(value: Any, scheme: Scheme) -> str:
    """The name of a label in this scheme."""
    readings = _readings(value)
    if scheme in readings:
        return readings[scheme]
    if readings:
        raise InputError(
            f"The file mixes the three NLI labels with the seven relations: {str(value)!r} is none of "
            f"{', '.join(scheme.names)}."
        )
    if scheme is THREE_WAY:
        raise InputError(f"Unknown label {str(value)[:60]!r}. Use entailment (0), neutral (1) or contradiction (2).")
    return Relation.parse(value).label


def scheme_of(table: Table, index: int, chosen: str | None, usual: Scheme | None = None) -> Scheme:
    """The scheme of a table's column, as `scheme_shown` tells it. One named `nli_label` is usually three-way."""
    name = table.columns[index]
    values = (value for batch in table.batches() for value in table.labels(batch, index))
    usual = THREE_WAY if name_key(name) == name_key(THREE_WAY.column) else usual
    return scheme_shown(values, chosen, f"{table.path}: the column {name!r}", usual)


def scheme_shown(values: Iterable[Any], chosen: str | None, source: str, usual: Scheme | None = None) -> Scheme:
    """The user's choice, or else the scheme that the labels show. The ids 0, 1 and 2 show neither.

    `usual` is taken unless some label is of the seven relations alone.
    """
    if chosen is not None:
        return look_up(SCHEMES, chosen, "label scheme")
    shown = dict.fromkeys(SCHEMES.values(), 0)
    fits_both = False
    for readings in map(_readings, values):
        fits_both |= len(readings) > 1
        if len(readings) == 1:
            shown[next(iter(readings))] += 1
    if usual and not shown[SEVEN_WAY]:
        return usual
    if fits_both and not any(shown.values()):
        raise InputError(
            f"{source} has no label but the ids 0, 1 and 2, which are ambiguous: they may be seven-way or three-way. "
            "Pass --labels three-way if they mean entailment, neutral and contradiction, or --labels seven-way if "
            'they are ids of the seven relations. In Python, that is labels="seven-way".'
        )
    return max(shown, key=shown.__getitem__)


def _readings(value: Any) -> dict[Scheme, str]:
    """The label that the value stands for in each scheme that has it."""
    return _READINGS.get(label_spelling(value), {})


_READINGS: dict[str, dict[Scheme, str]] = {
    **{
        spelling: {SEVEN_WAY: relation.label}
        for relation in Relation
        for spelling in (relation.label, relation.symbol, str(relation.value))
    },
    **{name: {THREE_WAY: name} for name in NLI_LABELS},
    **{str(number): {SEVEN_WAY: LABELS[number], THREE_WAY: name} for number, name in enumerate(NLI_LABELS)},
}
