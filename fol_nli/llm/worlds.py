"""Reads a world that a reply gives, such as `cat(a), see(a, b), thing(c)`."""

import re
from collections import defaultdict
from collections.abc import Sequence

from dataset_builder.logic.axioms import NOUNS, VERBS
from dataset_builder.logic.lexicon import Lexicon, fold
from dataset_builder.logic.worlds import World
from dataset_builder.tasks.texts import ANYTHING, MAX_INDIVIDUALS

_ATOM = re.compile(r"\b(\w{1,101}) ?\(([\w ]{1,30})(?:,([\w ]{1,30}))?\)")
_BETWEEN_ATOMS = re.compile(r"[\s,;.]|\band\b")


def read_world(lines: Sequence[str], lexicon: Lexicon) -> World | None:
    """The list may go on over further lines. None if it has an unknown word, other text, or too many individuals."""
    nouns = {form: noun for noun in lexicon[NOUNS].words for form in (fold(noun), fold(noun).removesuffix("s"))}
    verbs = {form: verb for verb in lexicon[VERBS].words for form in (fold(verb), f"{fold(verb)}s")}
    numbers: dict[str, int] = {}
    kinds: dict[int, set[str]] = defaultdict(set)
    acts: dict[tuple[int, int], set[str]] = defaultdict(set)
    for line in lines:
        if _BETWEEN_ATOMS.sub("", _ATOM.sub("", line)):
            if _ATOM.match(line):  # To use only a part of the list would be to judge another world.
                return None
            break
        for word, *names in _ATOM.findall(line):
            first, *second = (numbers.setdefault(name.replace(" ", ""), len(numbers)) for name in names if name)
            if len(numbers) > MAX_INDIVIDUALS:
                return None
            if second and word in verbs:
                acts[first, second[0]].add(verbs[word])
            elif not second and word in nouns:
                kinds[first].add(nouns[word])
            elif second or word != ANYTHING:
                return None
    if not numbers:
        return None
    return World(
        [frozenset(kinds[one]) for one in numbers.values()], {pair: frozenset(done) for pair, done in acts.items()}
    )
