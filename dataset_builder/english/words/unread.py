"""The words that would be misread, with what to write instead. No table of word classes tells these apart."""

import tomllib
from pathlib import Path


def words_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


MODALS = words_in("can could may might must shall should will would cannot ought")
_ADVICE = {
    words_in(
        """most many few several half exactly more fewer less least much enough two three four five six seven eight nine
        ten eleven twelve twenty hundred thousand million dozen once twice"""
    ): "Nothing can be counted. Write 'some', 'every' or 'no', as in 'Some bakers are artists'.",
    words_in("these those"): "Write 'all' or 'some', as in 'All bakers are artists'.",
    words_in("when whenever because since while until before although though whether where provided otherwise"): (
        "Join sentences with 'if', 'and' or 'or', as in 'If Ann sings then Bob dances'."
    ),
    words_in("whoever whatever whichever what whose except without"): (
        "Use a relative clause, as in 'Everyone who is not a baker is an artist'."
    ),
    words_in("i you we us me his its their my your our myself yourself ourselves oneself"): (
        "Give a name, as in 'Ann is a friend of Bob'."
    ),
    words_in(
        "other others another else same different identical equal equals distinct together alike mutual respectively"
    ): ("Say who is who with 'is' and 'is not', as in 'Cicero is Tully', or give a formula with = or ≠."),
    words_in("was were had did been be am"): "Use the present tense, as in 'Socrates is a man'.",
    MODALS: "Say what is so, as in 'All birds fly'.",
    words_in("never always sometimes very too often necessarily usually quite rather just almost nearly such"): (
        "Leave it out, or use 'not', 'every' or 'some'."
    ),
    words_in("than as between"): "Make one word of the relation, as in 'Ann is taller-than Bob'.",
    words_in("therefore so hence thus"): (
        "Give the conclusion apart from the premises, as in --therefore 'Socrates is mortal'."
    ),
    words_in("exists exist"): "Write 'There is', as in 'There is some unicorn' or 'There is no unicorn'.",
    words_in("become becomes seem seems appear appears remains remain"): "Write 'is', as in 'Ann is a baker'.",
    words_in("rains snows raining snowing"): "The weather has no subject. Give a formula, such as Rains.",
    words_in("extinct numerous widespread scarce abundant"): "That is said of a kind. Write 'There are no dodos'.",
}
ADVICE = {word: advice for words, advice in _ADVICE.items() for word in words}

_CLASSES = tomllib.loads(Path(__file__).with_name("word_classes.toml").read_text(encoding="utf-8"))
NOT_NARROWING = words_in(" ".join(_CLASSES["adjectives"].values()))
"""Adjectives that do not simply narrow their noun. A fake gun is no gun, and a good thief is not good."""
INTENSIONAL = words_in(" ".join(_CLASSES["intensional"].values()))
"""Verbs whose objects need not exist. To seek a unicorn, there need be none."""
FOR_ITS_KIND = words_in("big small large little huge tiny tall short long old young fast slow")
"""Adjectives whose standard depends on the noun. A small elephant is a large animal."""
ADVERBS_FIRST = words_in("even still likely next first last well")
"""Adjectives too, but more often adverbs where they open a sentence or follow `is`."""
OF_DEGREE = words_in("pretty dead light dark bright pale deep well ill")
"""Before another adjective, these say how much."""
PERSONS_TOO = words_in(
    """mortal immortal human male female adult criminal liberal conservative vegetarian vegan native alien intellectual
    professional individual socialist communist atheist pacifist optimist invertebrate vertebrate feline canine
    mammalian carnivore innocent blond blonde rectangle square solid liquid prime"""
)
"""Adjectives that mean the same as nouns: to be mortal is to be a mortal. To be patient is not to be a patient."""
MOSTLY_VERBS = words_in(
    "need like love want hate drink use chase fear help visit make take trust buy keep find catch cause hunt play run"
)
"""Words that are nouns too, but are more likely to be verbs after an adjective that may be a noun."""
TAKING_TWO = words_in(
    """give send call make show tell teach offer buy feed see hear let help watch keep find consider bring sell lend
    pay owe ask name elect leave get have read write hand serve want"""
)
"""Verbs after which two nouns may be two objects, or an object and what it does."""
TIMES = words_in(
    "day night morning evening afternoon week weekend month year hour minute time moment summer winter way lot bit"
)
"""Nouns that look like objects after a verb, but tell when or how, as in "sings every day"."""
QUANTITIES = words_in(
    "kind sort type species lot couple pair number group majority minority bunch set piece percent rest"
)
"""Nouns that make no relation with `of`. A lot of bakers is not a lot that stands in some relation to bakers."""
PERSONS = {
    **dict.fromkeys(words_in("man boy king father son brother husband uncle monk prince"), "he"),
    **dict.fromkeys(words_in("woman girl queen mother daughter sister wife aunt nun princess lady"), "she"),
    **dict.fromkeys(
        words_in(
            """person human child baby adult student friend parent farmer baker teacher doctor judge chef cook nurse
            guard pilot poet thief fool knight knave citizen guest patient client agent athlete clerk spy tenant"""
        ),
        "",
    ),
}
"""Nouns that `it` cannot stand for, each with the one pronoun that it takes, if it takes only one."""
