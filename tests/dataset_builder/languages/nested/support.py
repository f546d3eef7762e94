"""Random nested text, written here from the grammar so that it shares no habit with the product's sampler."""

import random

from dataset_builder.languages.parser import parser_for

QUANTIFIERS = ("all", "some", "no")


class Writer:
    def __init__(self, seed, lexicon, nouns=3, verbs=2):
        self.dice, self.parser = random.Random(seed), parser_for(lexicon)
        self.nouns = self.dice.sample(lexicon["nouns"].words, nouns)
        self.verbs = self.dice.sample(lexicon["verbs"].words, verbs)

    def term(self, words):
        return "not " * (self.dice.random() < 0.3) + self.dice.choice(words)

    def noun_phrase(self, depth):
        head = f"{self.term(QUANTIFIERS)} {self.term(self.nouns)}"
        if not depth:
            return head
        if self.dice.random() < 0.4:
            return f"{head} that {self.noun_phrase(depth - 1)} {self.term(self.verbs)}"
        return f"{head} that {self.verb_phrase(depth - 1)}"

    def verb_phrase(self, depth):
        if self.dice.random() < 0.2:
            opener, joiner = self.dice.choice([("both", "and"), ("either", "or")])
            return f"{opener} {self.verb_phrase(depth)} {joiner} {self.verb_phrase(0)}"
        return f"{self.term(self.verbs)} {self.noun_phrase(depth)}"

    def sentence(self, depth):
        depths = self.dice.sample([depth, self.dice.randint(0, min(depth, 1))], 2)
        return f"{self.noun_phrase(depths[0])} {self.verb_phrase(depths[1])}"

    def pair(self, depth):
        """Half are independent draws. The others differ in a few words."""
        premise = self.sentence(depth)
        if self.dice.random() < 0.5:
            return premise, self.sentence(self.dice.randint(0, depth))
        words = premise.split()
        for place in self.dice.sample(range(len(words)), 2):
            for kind in (QUANTIFIERS, self.nouns, self.verbs):
                if words[place] in kind:
                    words[place] = self.dice.choice(kind)
        return premise, " ".join(words)

    def problem(self, depth):
        return self.parser.problem(*self.pair(depth))
