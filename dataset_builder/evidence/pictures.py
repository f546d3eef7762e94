"""Draws a world as SVG: individuals on a circle with their kinds outside it, and an arrow for each pair with a verb.

Points are complex numbers, so that turning and scaling are multiplication.
"""

from cmath import exp, pi
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from dataset_builder.english.writing.scenes import Scene

_MAX_INDIVIDUALS = 8
_MAX_KINDS = 6
# These four are in pixels.
_RADIUS = 15
_LETTER_WIDTH = 6.8
_LINE_HEIGHT = 14
_MARGIN = 6
_DASHES = ("none", "6 3", "2 3", "8 3 2 3")
_COLOURS = ("#2b8cdb", "#d9730d", "#2e9e5b", "#b15fd1", "#d6455d", "#8a8a2a")
"""The colours of the verbs. Each can be read on white and on black."""


class _Figure(NamedTuple):
    """A part of the picture, and some points that span the room which it takes."""

    svg: str
    corners: Sequence[complex]


def picture(scene: Scene) -> str:
    """The world as SVG, or "" if it is too large to take in."""
    count = len(scene.names)
    if count > _MAX_INDIVIDUALS:
        return ""
    offset = 0.5 if count > 2 else 0
    outwards = [-exp(2j * pi * (number + offset) / count) for number in range(count)]
    distance = 45 + 14 * count if count > 1 else 0
    places = [direction * distance for direction in outwards]
    figures = list(_arrows(scene, places, outwards))
    for name, kinds, place, direction in zip(scene.names, scene.kinds, places, outwards, strict=True):
        figures += _individual(name, kinds, place, direction)

    left, _, _, bottom = _bounds(figures)
    for number, verb in enumerate(_verbs(scene)):  # The legend
        start = complex(left, bottom + _LINE_HEIGHT * (number + 1))
        figures += [_arrow(start, start + 10, start + 20, start + 30, number), _text([verb], start + 36, "start")]

    left, top, right, bottom = _bounds(figures)
    left, top = left - _MARGIN, top - _MARGIN
    width, height = right + _MARGIN - left, bottom + _MARGIN - top
    return (
        f'<svg role="img" aria-label="{escape(" ".join(scene.lines))}" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" font-size="12" fill="currentColor">'
        f"{''.join(figure.svg for figure in figures)}</svg>"
    )


def _bounds(figures: Sequence[_Figure]) -> tuple[float, float, float, float]:
    """The left, top, right and bottom edges of the figures."""
    across = [corner.real for figure in figures for corner in figure.corners]
    down = [corner.imag for figure in figures for corner in figure.corners]
    return min(across), min(down), max(across), max(down)


def _verbs(scene: Scene) -> list[str]:
    return sorted({verb for of_the_pair in scene.acts.values() for verb in of_the_pair})


def _individual(name: str, kinds: Sequence[str], place: complex, outwards: complex) -> list[_Figure]:
    circle = f'<circle cx="{place.real:.0f}" cy="{place.imag:.0f}" r="{_RADIUS}" fill="none" stroke="currentColor"/>'
    shown = [*kinds[: _MAX_KINDS - 1], "…"] if len(kinds) > _MAX_KINDS else list(kinds)
    is_short = len(name) <= 3
    side = 1 if outwards.real > -0.01 else -1
    return [
        _Figure(circle, [place - _RADIUS * (1 + 1j), place + _RADIUS * (1 + 1j)]),
        _text([name if is_short else name[0]], place, "middle"),
        _text(
            shown if is_short else [f"{name}:", *shown], place + side * (_RADIUS + 8), "start" if side > 0 else "end"
        ),
    ]


def _arrows(scene: Scene, places: Sequence[complex], outwards: Sequence[complex]) -> Iterator[_Figure]:
    verbs = _verbs(scene)
    for (subject, object_), of_the_pair in scene.acts.items():
        start, end = places[subject], places[object_]
        for rank, verb in enumerate(of_the_pair):
            if subject == object_:
                up = 1j if outwards[subject].imag > 0.01 else -1j
                sides, reach = (up * exp(-0.45j), up * exp(0.45j)), 48.0 + 12 * rank
            else:  # Each arrow bends to its own left, so that those of the two directions stay apart.
                ahead, bend = (end - start) / abs(end - start), exp(-0.2j * (1 + rank))
                sides, reach = (ahead * bend, -ahead / bend), abs(end - start) / 3
            first, last = start + sides[0] * _RADIUS, end + sides[1] * (_RADIUS + 1)
            yield _arrow(first, start + sides[0] * reach, end + sides[1] * reach, last, verbs.index(verb))


def _arrow(start: complex, first_bend: complex, second_bend: complex, end: complex, style: int) -> _Figure:
    back = (second_bend - end) / abs(second_bend - end) * 8
    colour, dashes = _COLOURS[style % len(_COLOURS)], _DASHES[style % len(_DASHES)]
    svg = (
        f'<path d="M{_points(start)}C{_points(first_bend, second_bend, end)}" fill="none" stroke="{colour}" '
        f'stroke-width="1.5" stroke-dasharray="{dashes}"/>'
        f'<polygon points="{_points(end, end + back * exp(0.4j), end + back * exp(-0.4j))}" fill="{colour}"/>'
    )
    return _Figure(svg, [start, (start + 3 * first_bend + 3 * second_bend + end) / 8, end])


def _text(lines: Sequence[str], place: complex, anchor: str) -> _Figure:
    top = place.imag - _LINE_HEIGHT * (len(lines) - 1) / 2
    svg = ""
    for number, line in enumerate(lines):
        baseline = top + _LINE_HEIGHT * number + 4
        svg += f'<text x="{place.real:.0f}" y="{baseline:.0f}" text-anchor="{anchor}">{escape(line)}</text>'
    width = _LETTER_WIDTH * max(map(len, lines), default=0)
    left = place.real - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    return _Figure(
        svg, [complex(left, top - _LINE_HEIGHT / 2), complex(left + width, top + _LINE_HEIGHT * (len(lines) - 0.5))]
    )


def _points(*points: complex) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
