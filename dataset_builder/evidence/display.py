"""Lays evidence out as text, and as HTML for notebooks. The HTML takes its colours from the page, light or dark."""

from collections.abc import Sequence
from html import escape
from textwrap import indent
from typing import NamedTuple

from dataset_builder.english.writing.scenes import Scene
from dataset_builder.evidence.pictures import picture
from dataset_builder.logic.proofs import Proof


class LabelledLine(NamedTuple):
    """A line at the top, such as `premise 1   All men are mortal.`, with any formula to go under it."""

    label: str
    text: str
    formula: str = ""


class Section(NamedTuple):
    """A heading with what stands under it: some lines, and a world or a proof."""

    heading: str
    lines: Sequence[str] = ()
    scene: Scene | None = None
    proof: Proof | None = None


CLOSED_WORLDS = Section("In each world, whatever is not listed is false.")
_FAINT = "opacity:.7"


def as_text(rows: Sequence[LabelledLine], sections: Sequence[Section]) -> str:
    width = max((len(row.label) for row in rows), default=0) + 2
    lines = []
    for row in rows:
        lines.append(f"{row.label:{width}}{row.text}")
        if row.formula:
            lines.append(f"{'':{width}}{row.formula}")
    blocks = ["\n".join(lines)] if lines else []
    return "\n\n".join([*blocks, *map(_section_as_text, sections)])


def _section_as_text(section: Section) -> str:
    parts = list(section.lines)
    if section.scene:
        parts.append(str(section.scene))
    if section.proof:
        parts.append(f"\n{section.proof}" if section.lines else str(section.proof))
    return "\n".join([section.heading, *(indent(part, "    ") for part in parts)])


def as_html(rows: Sequence[LabelledLine], sections: Sequence[Section]) -> str:
    cells = "".join(
        f'<span style="{_FAINT}">{escape(label)}</span>'
        f'<span>{escape(text)}<br><span style="{_FAINT}">{escape(formula)}</span></span>'
        for label, text, formula in rows
    )
    parts = [f'<div style="display:grid;grid-template-columns:max-content auto;gap:.3em 1.2em">{cells}</div>']
    for heading, lines, scene, proof in sections:
        style = "font-weight:bold" if lines or scene or proof else _FAINT
        parts += [f'<div style="margin:1em 0 .3em;{style}">{escape(heading)}</div>', _lines(lines)]
        if scene:
            words = f'<div style="flex:1 1 22em">{_lines(scene.lines)}<br>{_lines(scene.reasons)}</div>'
            parts.append(
                f'<div style="display:flex;flex-wrap:wrap;align-items:center;gap:1em">{picture(scene)}{words}</div>'
            )
        if proof:
            parts.append(_steps(proof))
    # The classes keep Jupyter from reading dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.45">{"".join(parts)}</div>'


def _lines(lines: Sequence[str]) -> str:
    return "".join(f"<div>{escape(line)}</div>" for line in lines)


def _steps(proof: Proof) -> str:
    items = (
        f'<li style="padding-left:{1.5 * level}em">{escape(step.text)} '
        f'<span style="{_FAINT}">{step.citation}</span></li>'
        for step, level in zip(proof.steps, proof.levels(), strict=True)
    )
    return f'<ol style="margin:.3em 0">{"".join(items)}</ol>'
