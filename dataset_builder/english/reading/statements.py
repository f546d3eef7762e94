"""Finds the premises and the conclusion in an argument as people write it down: with labels, bullets and headings."""

import re
from collections.abc import Sequence

from dataset_builder.english.reading.sentences import THEREFORE
from dataset_builder.logic.parsing import looks_like_a_formula
from dataset_builder.support.errors import InputError

_HEADING = re.compile(r"(?i)[#*_\s]*(?:(?P<conclusion>conclusion)|premiss?es?|assumptions)[*_:.\s]*")
_RULE = re.compile(r"[-_=—–─]{3,}")
_LABEL = re.compile(
    r"""(?x)
      (?P<conclusion>
          (?i: \**conclusion\**\s*(?:[:.\t—–]|-\s|\s\s)\** )    # Conclusion:  **Conclusion.**
        | C\d?\s*[.:)\t] | [(\[]C\d?[)\]] )                     # C:  C1.  (C)
    | (?P<bullet> [•·◦▪■●○‣\uf0a7\uf0b7] | [-–—*+>]\s | o\t )
    | (?i: (?:\#|premise\s*|p)?\d+\s*(?:\.(?!\d)|[):\t])        # 1.  P1:  Premise 1)
        | (?:\#|premise\s*)\d+\s | premise\s*[:\t]              # Premise 1  Premise:
        | [(\[]p?\d+[)\]] )                                     # (1)  [P1]
    | \(?(?:[A-Za-z]|[ivx]+)\)\s | (?:[a-z]|[ivx]+)\.\s         # (a)  ii.
    | (?P<bare> P?\d{1,4}\s+ ) (?=[A-Z∀∃¬(\"“])                 # 1  P1
    """
)
_GOES_ON_AS_A_FORMULA = re.compile(r"\s*(?:[∧∨⊕→↔⟷&|=≠]|->|<->|!=|\([\w, ]+\)|$)")
_QUOTED = re.compile(r"""["“‘']([^"“”]+ [^"“”]+)["”’'][,.]?""")


def premises_and_conclusions(text: str) -> tuple[list[str], list[str]]:
    """The sentences of a text, divided into premises and conclusions.

    A line that opens with # is a comment, unless it is a heading or has a label such as #1.

    >>> premises_and_conclusions("P1 All men are mortal. Socrates is a man.\\n# Conclusion\\nSocrates is mortal.")
    (['All men are mortal.', 'Socrates is a man.'], ['Socrates is mortal.'])
    """
    premises: list[str] = []
    conclusions: list[str] = []
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    labels: list[str] = []
    section = premises
    for position, line in enumerate(lines):
        if heading := _HEADING.fullmatch(line):
            section = conclusions if heading["conclusion"] else premises
        elif _RULE.fullmatch(line) and position == len(lines) - 2:
            section = conclusions
        elif not re.match(r"#(?!\d)", line):
            label, is_conclusion = _label_of(line, labels)
            labels.append(label)
            for sentence in _sentences(line[len(label) :].strip()):
                (conclusions if is_conclusion or THEREFORE.match(sentence) else section).append(sentence)
    if any(label[:1] == "#" for label in labels) and any(label[:1].isdigit() for label in labels):
        raise InputError("A line that opens with # and a number may be a premise or a comment. Label all lines alike.")
    return premises, conclusions


def _label_of(line: str, earlier: Sequence[str]) -> tuple[str, bool]:
    """What stands before the line's sentences, and whether that marks the conclusion."""
    found = _LABEL.match(line)
    if not found:
        return "", False
    rest = line[found.end() :]
    if _GOES_ON_AS_A_FORMULA.match(rest):  # As "(p) ∧ q" does.
        return "", False
    if found["bare"] and line[0] != "P":
        is_the_next_number = all(earlier) and int(found[0]) == len(earlier) + 1
        if not is_the_next_number:  # It counts something, as in "3 Greeks are men".
            return "", False
    if line[0] == "-" and looks_like_a_formula(rest):
        raise InputError(f"In {line!r:.80}, the dash may be a bullet or a negation. Leave it out, or write ¬ or ~.")
    if found["conclusion"] and earlier and re.fullmatch(r"\W*B\W*", earlier[-1]) and not THEREFORE.match(rest):
        raise InputError(f"In {line!r:.80}, C may mark the third premise or the conclusion. Number the premises.")
    return found[0], bool(found["conclusion"])


def _sentences(line: str) -> list[str]:
    """The sentences of one line. In a formula a full stop may follow a variable, so there it must follow a bracket."""
    line = quoted[1] if (quoted := _QUOTED.fullmatch(line)) else line
    pieces = re.split(r"(?<=[.!])\s+", line)
    return re.split(r"(?<=\)\.)\s+", line) if any(map(looks_like_a_formula, pieces)) else pieces
