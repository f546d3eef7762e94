"""The table of configs."""

from collections.abc import Sequence

from dataset_builder.corpora.fol import FolConfig
from dataset_builder.corpora.monotonicity import HoldOut, Level, MonotonicityConfig
from dataset_builder.corpora.prompts import PromptsConfig
from dataset_builder.corpora.splits import Request
from dataset_builder.corpora.unseen_words import UnseenWordsConfig
from dataset_builder.errors import InputError, look_up
from dataset_builder.logic.lexicon import builtin_lexicon
from dataset_builder.logic.sentences import languages_of

Config = FolConfig | UnseenWordsConfig | MonotonicityConfig | PromptsConfig

FOL_RANDOM = FolConfig("fol-random", "First-order pairs; training and test share no sentence")
UNSEEN_WORDS = UnseenWordsConfig("fol-unseen-words", "The test pairs of fol-random, with words replaced", FOL_RANDOM)

_TARGETS = (("most", "no"), ("two", "all"), ("some", "no"))
_HELD_OUT: dict[Level, str] = {
    "set": "SET-OUT: holds out ({} x) bark beside ({} x) bark",
    "subclass": "SUBCLASS-OUT: holds out ({} x) y beside ({} x) y, for every y",
    "pair": "PAIR-OUT: holds out every pair of a sentence with '{}' and one with '{}'",
}

_ROWS: list[Config] = [
    FOL_RANDOM,
    FolConfig("fol-complete", "Like fol-random, from every pair that the complete semantics relates", agreed=False),
    FolConfig("fol-unseen-length", "Train on lengths 5, 7 and 8, test on 6 and 9", lengths=((5, 7, 8), (6, 9))),
    FolConfig("fol-longer", "Train on lengths 5, 6 and 7, test on 8 and 9", lengths=((5, 6, 7), (8, 9))),
    UNSEEN_WORDS,
    MonotonicityConfig("monotonicity-random", "ALL-SPLIT: every sub-dataset is split 80 / 5 / 15"),
    *(
        MonotonicityConfig(f"monotonicity-{level}-out-{'-'.join(target)}", text.format(*target), HoldOut(level, target))
        for level, text in _HELD_OUT.items()
        for target in _TARGETS
    ),
    PromptsConfig("prompts", "Self-contained questions in English for language models, 100 for each relation"),
]
CONFIGS = {config.name: config for config in _ROWS}


def configs_for(names: Sequence[str], request: Request) -> list[Config]:
    """The named configs, or without names every config that the request's size and lexicon apply to."""
    named = [look_up(CONFIGS, name, "config") for name in names]
    for config in named:
        if obstacle := _obstacle(config, request):
            raise InputError(f"Cannot build {config.name}: {obstacle}.")
    chosen = named or [config for config in _ROWS if not _obstacle(config, request)]
    if not chosen:
        raise InputError("--size applies to the first-order configs, and this lexicon has no nouns and verbs.")
    return chosen


def _obstacle(config: Config, request: Request) -> str | None:
    if request.size is not None and "size" not in config.options:
        return "its size is fixed, so --size does not apply"
    if request.lexicon != builtin_lexicon() and "lexicon" not in config.options:
        return "it is defined on the built-in words, so --lexicon does not apply"
    if config.grammar not in languages_of(request.lexicon):
        return f"the lexicon has no words for the {config.grammar.name} language"
    return None


def training_config(name: str) -> str:
    """The config whose training split goes with this one's test splits."""
    return FOL_RANDOM.name if name == UNSEEN_WORDS.name else name
