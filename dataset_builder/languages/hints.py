"""Advice for a word that no sentence can have."""

from collections.abc import Iterable, Sequence

from dataset_builder.support.errors import nearest

_WORDS_LISTED, _LIKENESS = 12, 0.65
_PLAIN_ENGLISH = "For plain English, use `fol-nli argument`, or `fol_nli.argument` in Python."
# Spelling is no guide to these: the quantifier that looks most like `every` is `some`.
_ORDINARY_ENGLISH = {
    ("every", "each"): f"Write 'all'. {_PLAIN_ENGLISH}",
    ("any",): "Write 'all' or 'some', whichever is meant.",
    ("a", "an", "one"): "Write 'some'.",
    ("none",): "Write 'no', or 'not some'.",
    ("who", "whom", "which"): "A relative clause opens with 'that'.",
    ("do", "does", "don't", "doesn't", "don’t", "doesn’t"): "Leave 'do' out: a plain 'not' negates the verb.",
    ("is", "are"): f"These languages have only verbs with objects. {_PLAIN_ENGLISH}",
    ("the", "of"): "Leave it out.",
}


def unknown_word_hint(word: str, fitting: Sequence[str], known: Iterable[str]) -> str:
    """What to tell someone who has written this word.

    `fitting` are the words that could stand in its place, and `known` are those that could stand anywhere.
    """
    for words, advice in _ORDINARY_ENGLISH.items():
        if word.casefold() in words:
            return advice
    if close := nearest(word, [*fitting, "not"], _LIKENESS):
        return f"Did you mean {close!r}?"
    listed = ", ".join(fitting[:_WORDS_LISTED]) + (", …" if len(fitting) > _WORDS_LISTED else ".")
    close = nearest(word, known, _LIKENESS)
    elsewhere = f"{close!r} is known, but cannot stand there. " if close else ""
    return f"{elsewhere}The words that fit there are: {listed}"
