"""Numbers first-order sentences so that paraphrases get the same number."""

from dataset_builder.languages.finite.codes import CodeColumns, synonyms
from dataset_builder.languages.finite.slots import SlotLanguage
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.support.arrays import Ints


class FirstOrderColumns(CodeColumns):
    noun_slots = (1, 4)

    def paraphrase_keys(self, column: Ints) -> Ints:
        """The normal form of census.py as a number. It is the same for `all A V …` and `not some A not V …`.

        Synonyms get one number too.
        """
        first, subject, verb, second, object_ = self.language.literals(column)
        position_of_all = self.language.quantifiers.index("all")
        first_all, second_all = first >> 1 == position_of_all, second >> 1 == position_of_all
        is_denied = (first ^ first_all) & 1
        lacks_an_object = (first_all ^ verb ^ second ^ second_all) & 1
        normal_verb = verb & ~1 | second_all  # "Loves all" is "fails to love none".

        nouns, verbs = synonyms(self.language.lexicon[NOUNS]), synonyms(self.language.lexicon[VERBS])
        key: Ints = 2 * is_denied + lacks_an_object
        key = key * len(nouns) + nouns[subject]
        key = key * len(nouns) + nouns[object_]
        return key * len(verbs) + verbs[normal_verb]

    def negation_keys(self, column: Ints) -> Ints:
        """The paraphrase keys without their highest digit, which says whether the sentence is denied."""
        return self.paraphrase_keys(column) % (meaning_count(self.language) // 2)


def meaning_count(language: SlotLanguage) -> int:
    """The number of possible paraphrase keys. Every key is below it."""
    return 4 * language.radices[1] ** 2 * language.radices[2]
