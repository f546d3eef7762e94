"""Test pairs with words that training never saw: Tables 6 to 9 of Mul and Zuidema."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dataset_builder.languages.configs import Corpus, DerivedConfig, Split
from dataset_builder.languages.finite.slots import numbered
from dataset_builder.languages.first_order.sentences import NAME

_ONE_WORD = {
    "children": ("kids", "students", "women", "linguists"),
    "love": ("adore",),
    "fear": ("dread",),
    "hate": ("detest",),
    "Romans": ("Venetians", "Milanese", "Neapolitans"),
    "Germans": ("Polish", "Dutch", "Spanish"),
}
# Each hierarchy replaces the first so many of these.
_NOUNS = ("Romans", "Italians", "Germans", "Europeans", "children")
_HIERARCHIES = {
    "r1": ("Parisians", "French"),
    "r2": ("Parisians", "French", "Polish"),
    "r3": ("Parisians", "French", "Polish", "Eurasians"),
    "r4": ("Parisians", "French", "Polish", "Eurasians", "students"),
    "r_animals": ("rabbits", "rodents", "cats", "mammals", "pets"),
    "r_religion": ("calvinists", "protestants", "catholics", "christians", "orthodox"),
    "r_america": ("Clevelanders", "Ohioans", "Californians", "Americans", "women"),
}
SUBSTITUTIONS: dict[str, dict[str, str]] = {
    **{f"{old}_{new}".lower(): {old: new} for old, words in _ONE_WORD.items() for new in words},
    **{name: dict(zip(_NOUNS, words, strict=False)) for name, words in _HIERARCHIES.items()},
}


@dataclass(frozen=True)
class UnseenWordsConfig(DerivedConfig):
    languages = (NAME,)
    options = frozenset({"size"})

    def derive(self, source: Corpus) -> Corpus:
        splits = {name: _substituted(source["test"], substitution) for name, substitution in SUBSTITUTIONS.items()}
        # At a tiny size a word may not occur, and `datasets` cannot load an empty split.
        return {name: split for name, split in splits.items() if len(split.pairs)}


def _substituted(test: Split, substitution: Mapping[str, str]) -> Split:
    """The split of those test rows that have a word to replace. The words are replaced when it is written."""
    language = numbered(test.language)
    affected = np.zeros(len(test.pairs), bool)
    for codes in (test.pairs.premises, test.pairs.hypotheses):
        for words, literals in zip(language.words, language.literals(codes), strict=True):
            affected |= np.array([word in substitution for word in words])[literals >> 1]
    return Split(language, test.pairs[affected], "test", substitution=substitution)
