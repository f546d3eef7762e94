"""Families of nested pairs at the limit of 32 phrases, each of which defeats one way of deciding."""

from collections.abc import Callable, Iterable

from dataset_builder.lexicon.lexicon import Lexicon

Pair = tuple[str, str, Lexicon]
_EACH = range(15)


def _joined(opener: str, phrases: Iterable[str]) -> str:
    *others, last = phrases
    return "".join(f"{opener} {phrase} {'and' if opener == 'both' else 'or'} " for phrase in others) + last


def _lexicon(nouns: Iterable[str] = (), verbs: Iterable[str] = ()) -> Lexicon:
    return Lexicon.from_dict(
        {
            "nouns": {
                "words": ["x", *(f"{letter}{n}" for letter in "ab" for n in range(16))],
                "relations": list(nouns),
            },
            "verbs": {"words": ["see", *(f"{letter}{n}" for letter in "vw" for n in _EACH)], "relations": list(verbs)},
        }
    )


def _two_lists(
    first: str, first_form: str, second: str, second_form: str, lexicon: Lexicon, subject: str = "all x"
) -> Pair:
    premise, hypothesis = (
        _joined(opener, map(form.format, _EACH)) for opener, form in ((first, first_form), (second, second_form))
    )
    return f"{subject} {premise}", f"{subject} {hypothesis}", lexicon


def _linked(symbol: str) -> Lexicon:
    return _lexicon(f"a{n} {symbol} b{n}" for n in _EACH)


def _chain(letter: str, quantifiers: tuple[str, ...]) -> str:
    phrases = [f"{quantifiers[n % len(quantifiers)]} {letter}{n}" for n in range(16)]
    return f"{phrases[0]} see {' that see '.join(phrases[1:])}"


def _centre(letter: str, quantifiers: tuple[str, ...]) -> str:
    phrases = [f"{quantifiers[n % len(quantifiers)]} {letter}{n}" for n in range(15)]
    return f"{' that '.join(phrases)}{' see' * 15} all x"


def _pigeons() -> Pair:
    """Each of the nouns must be seen in some way and in none, through verbs that exclude each other."""
    verbs = [f"v{verb} | v{other}" for verb in range(5) for other in range(verb)]
    premise = _joined("both", (_joined("either", (f"v{v} all a{n}" for v in range(3))) for n in range(5)))
    hypothesis = _joined("either", (_joined("both", (f"v{v} some a{n}" for n in range(5))) for v in range(3)))
    return f"some x {premise}", f"all x {hypothesis}", _lexicon(verbs=verbs)


FAMILIES: dict[str, Callable[[], Pair]] = {
    "all of one, none of each": lambda: _two_lists("either", "see all a{}", "both", "see no a{}", _lexicon()),
    "the same, with linked nouns": lambda: _two_lists("either", "see all a{}", "both", "see no b{}", _linked("<")),
    "the same, with disjoint nouns": lambda: _two_lists("either", "see all a{}", "either", "see no b{}", _linked("|")),
    "the same, with linked verbs": lambda: _two_lists(
        "either", "v{0} all a{0}", "both", "w{0} some a{0}", _lexicon(verbs=(f"v{n} | w{n}" for n in _EACH))
    ),
    "some of each, with linked nouns": lambda: _two_lists("both", "see some a{}", "both", "see some b{}", _linked("<")),
    "all of each, with linked nouns": lambda: _two_lists("both", "see all b{}", "both", "see all a{}", _linked("<")),
    "all or none, with covering nouns": lambda: _two_lists(
        "both", "see all a{}", "either", "see no b{}", _linked("v"), "some x"
    ),
    "deep, with linked nouns": lambda: (_chain("a", ("some",)), _chain("b", ("some",)), _linked("<")),
    "deep, with all, no and some": lambda: (
        _chain("a", ("all", "no", "some")),
        _chain("b", ("all", "no", "some")),
        _linked("="),
    ),
    "deep, with all alone": lambda: (_chain("a", ("all",)), _chain("b", ("all",)), _linked("=")),
    "deep in the centre": lambda: (_centre("a", ("all", "no")), _centre("b", ("all", "no")), _linked("=")),
    "exclusive verbs": _pigeons,
}
