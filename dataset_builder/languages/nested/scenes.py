"""Describes a world in English, and says why a claim is true in it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from dataset_builder.languages.nested.proof.step_formulas import formula_of
from dataset_builder.languages.nested.syntax.concepts import (
    Claim,
    Concept,
    Conjunction,
    Noun,
    conjunction,
    conjuncts,
    opposite,
    signed,
)
from dataset_builder.languages.nested.syntax.plain_english import PlainEnglish, listed
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.worlds import Scene, World, unused_letters


class Narrator:
    """The first individuals have the proper `names`, and the others get letters that are none of `words`."""

    def __init__(self, world: World, english: PlainEnglish, words: Collection[str], names: Sequence[str] = ()) -> None:
        self._world, self._checker, self._english, self._forms = world, world.checker(), english, english.forms
        self.names = [*names, *islice(unused_letters(words), len(world.nouns) - len(names))]
        self._formulas: dict[str, Formula] = {}

    def scene(self, reasons: Sequence[str]) -> Scene:
        forms, names, lines = self._forms, self.names, []
        kinds = [sorted(nouns, key=lambda noun: noun.casefold()) for nouns in self._world.nouns]
        for name, nouns in zip(names, kinds, strict=True):
            complements = [forms.indefinite(Term(noun)) for noun in nouns] or ["of none of the kinds"]
            lines.append(f"{name} is {listed(complements)}.")
        objects: dict[tuple[int, str], list[str]] = {}
        acts: dict[tuple[int, int], list[str]] = {}
        for subject, verb, object_ in sorted(self._world.facts()):
            objects.setdefault((subject, forms.third_person(Term(verb))), []).append(names[object_])
            acts.setdefault((subject, object_), []).append(forms.third_person(Term(verb)))
        lines += [f"{names[subject]} {verb} {listed(own)}." for (subject, verb), own in objects.items()]
        return Scene(names, [[forms.singular(Term(noun)) for noun in nouns] for nouns in kinds], acts, lines, reasons)

    def why(self, claim: Claim, subject: Concept | None = None) -> str:
        """For a claim that is true here: its witness, or the individuals that it is about, with no exception."""
        if claim.something:
            witness = self.names.index(claim.name) if claim.name else self._who(claim.concept)[0]
            return self._joined(self._facts(claim.concept, witness)) or f"there is {self.names[witness]}"
        described, rest = self._english.divided(claim, subject)
        everyone = self._who(described)
        if not everyone:
            return f"there is {self._english.noun_phrase('no', described, is_subject=True)}"
        predicate = opposite(conjunction(rest))
        facts = self._joined(fact for one in everyone for fact in self._facts(predicate, one))
        if not conjuncts(described):
            return facts
        kind = self._english.noun_phrase("a", described, is_subject=True)
        return f"only {self._listed(everyone)} {'is' if len(everyone) == 1 else 'are each'} {kind}; {facts}"

    def _facts(self, concept: Concept, individual: int) -> Iterator[str]:
        """What makes the concept true of the individual."""
        (negated, body), name = signed(concept), self.names[individual]
        if isinstance(body, Noun):
            yield self._english.about(concept, name)
        elif isinstance(body, Conjunction):
            parts = self._english.in_order(body.parts)
            if negated:
                parts = [next(opposite(part) for part in parts if individual not in self._who(part))]
            for part in parts:
                yield from self._facts(part, individual)
        elif negated:
            fillers = self._who(body.filler)
            which = ("there is none", "the only one is ", "they are ")[min(len(fillers), 2)]
            yield f"{self._english.about(concept, name)} ({which}{self._listed(fillers) if fillers else ''})"
        else:
            for other in self._who(body.filler):
                subject, object_ = (other, individual) if body.inverse else (individual, other)
                if (body.verb.word in self._world.verbs.get((subject, object_), ())) != body.verb.negated:
                    yield f"{self.names[subject]} {self._forms.third_person(body.verb)} {self.names[object_]}"
                    yield from self._facts(body.filler, other)
                    return

    def _who(self, concept: Concept) -> list[int]:
        if concept.key not in self._formulas:  # The checker remembers formulas by their identity, so they are kept.
            self._formulas[concept.key] = formula_of(concept, "x")
        found = self._checker.who(self._formulas[concept.key], "x", {})
        return [individual for individual in range(len(self.names)) if found >> individual & 1]

    def _listed(self, individuals: Sequence[int]) -> str:
        return listed([self.names[individual] for individual in individuals])

    @staticmethod
    def _joined(facts: Iterator[str]) -> str:
        distinct = list(dict.fromkeys(facts))
        return f"{', '.join(distinct[:-1])}, and {distinct[-1]}" if len(distinct) > 1 else "".join(distinct)
