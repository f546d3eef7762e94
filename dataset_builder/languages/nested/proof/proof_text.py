"""The words of a proof's steps, in plain English."""

from collections.abc import Sequence

from dataset_builder.languages.nested.syntax.concepts import Claim, Concept, conjunction, noun_concept
from dataset_builder.languages.nested.syntax.plain_english import PlainEnglish
from dataset_builder.logic.axioms import VERBS, Axiom, Term


class ProofText:
    def __init__(self, english: PlainEnglish) -> None:
        self._english, self.about = english, english.about

    def rule(self, parts: Sequence[Concept]) -> str:
        """That nothing is all these."""
        return self._english.claim(Claim(False, conjunction(parts)))

    def axiom(self, axiom: Axiom) -> str:
        if axiom.table == VERBS:
            acts = [self.act("x", term, "y") for term in axiom.terms]
            return f"whenever {', '.join(acts)}" if axiom.universal else f"for some x and y, {' and '.join(acts)}"
        first, *others = map(noun_concept, axiom.terms)
        if axiom.universal:
            claim = Claim(False, conjunction([first, noun_concept(~axiom.terms[1])]))
            return self._english.claim(claim, None if axiom.terms[0].negated else first)
        return f"there is {self._english.noun_phrase('a', conjunction([first, *others]), is_subject=True)}"

    def act(self, subject: str, verb: Term, object_: str) -> str:
        return f"{subject} {self._english.forms.third_person(verb)} {object_}"

    def example(self, concept: Concept, name: str) -> str:
        return f"Let {name} be such an individual: {self.about(concept, name)}."

    def witness(self, filler: Concept, name: str, act: str) -> str:
        described = self._english.noun_phrase("a", filler, is_subject=True)
        return f"Let {name} be {described}{',' * (described.count(' ') > 1)} such that {act}."

    def supposition(self, concept: Concept, name: str, is_new: bool) -> str:
        return f"Suppose {f'there is an individual {name} such ' if is_new else ''}that {self.about(concept, name)}."

    def discharge(self, conclusion: str) -> str:
        return f"So {conclusion}."
