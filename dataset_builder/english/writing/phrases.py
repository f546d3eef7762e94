"""Puts concepts and claims into plain English, which the reader of arguments takes back with the same meaning.

The claim "nothing is a baker and not (trusts some judge)" becomes "every baker trusts some judge". Where an `and`, an
`or` or a verb could belong to more than one clause, a clause stands in parentheses.

Two arguments recur. `closed` says that more words come after a phrase, so that it must not swallow them. `some` is the
word for that quantifier in an object, which is `any` under a negation.
"""

from collections.abc import Sequence

from dataset_builder.english.words.word_forms import WordForms
from dataset_builder.logic.concepts import (
    Claim,
    Concept,
    Conjunction,
    Named,
    Nominal,
    Noun,
    Phrase,
    Something,
    conjunction,
    conjuncts,
    opposite,
    signed,
)
from dataset_builder.logic.signed_words import SignedWord

_SOME, _ANY, AT_LEAST_ONE = "some", "any", "at least one"


def listed(items: Sequence[str], joiner: str = "and") -> str:
    """The items as in "a, b and c"."""
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else items[0]


def as_sentence(clause: str) -> str:
    """The clause with a capital and a full stop."""
    start = len(clause) - len(clause.lstrip("("))
    return f"{clause[:start]}{clause[start].upper()}{clause[start + 1 :]}."


class Phrases:
    """Writes concepts with the word forms of one argument.

    `some_in_a_condition` is the word for `some` in the relative clause of an `every` or a `no`.
    """

    def __init__(self, forms: WordForms, some_in_a_condition: str = _SOME) -> None:
        self.forms, self._some_in_a_condition = forms, some_in_a_condition
        self._who, self._whom, self._anyone_ending = (
            ("who", "whom", "one") if forms.personal else ("that", "that", "thing")
        )
        self._itself = "themselves" if forms.personal else "itself"

    def claim(self, claim: Claim, subject: Concept | None = None) -> str:
        """The claim as a clause. `subject` is the part of its concept that the clause is to be about."""
        if isinstance(claim, Named):
            return self._about(claim.concept, claim.name)
        described, rest = self._divided(claim, subject)
        quantifier = _SOME if isinstance(claim, Something) else "no"
        if not rest:
            return f"there is {self.noun_phrase(quantifier, described, is_subject=True)}"
        predicate = conjunction(rest)
        if quantifier == "no" and any(map(_sounds_negative, rest)):  # "No baker is not a poet" is "every baker is one".
            quantifier, predicate = "every", opposite(predicate)
        noun_phrase = self.noun_phrase(quantifier, described, is_subject=True)
        return f"{noun_phrase} {self.verb_phrase(predicate, _ANY if quantifier == 'no' else _SOME)}"

    def _divided(self, claim: Claim, subject: Concept | None = None) -> tuple[Concept, list[Concept]]:
        """The claim's subject, and the other parts of its concept. By default it is divided so as to need the fewest
        `not`s.
        """
        parts = self.in_order(conjuncts(claim.concept))
        if subject:
            of_subject = {part.key for part in conjuncts(subject)}
            return subject, [part for part in parts if part.key not in of_subject]
        rest = [] if isinstance(claim, Something) else list(filter(_sounds_negative, parts))
        rest = rest or parts[-1:]
        return conjunction(part for part in parts if part not in rest), rest

    def _about(self, concept: Concept, name: str) -> str:
        """The clause that says a concept of a name: "Ann is a baker, and some judge trusts Ann"."""
        negated, body = signed(concept)
        if negated and isinstance(body, Conjunction) and body.parts and self._is_head(self.in_order(body.parts)[0]):
            if len(body.parts) == 2 and all(map(self._is_kind, body.parts)):
                return f"{name} is not both {self.verb_phrase(body).removeprefix('is ')}"
            if not all(self._is_kind(_unsigned(part)) for part in body.parts):  # "Ann is not a baker who sings"
                return f"{name} is not {self.noun_phrase('a', body)}"

        parts = self.in_order(conjuncts(concept))
        direct = [part for part in parts if not _is_inverse(part)]
        clauses = [f"{name} {self.verb_phrase(conjunction(direct))}"] if direct or not parts else []
        clauses += [f"{self._acting_on(part)} {name}" for part in parts if _is_inverse(part)]
        return ", and ".join(clauses)

    def noun_phrase(self, quantifier: str, concept: Concept, closed: bool = False, is_subject: bool = False) -> str:
        """A quantifier, a head and relative clauses: "every baker whom some judge trusts and who sings"."""
        parts = self.in_order(conjuncts(concept))
        if parts and self._is_head(parts[0]):
            noun = SignedWord(parts.pop(0).key)
            head = self.forms.indefinite(noun) if quantifier == "a" else f"{quantifier} {self.forms.singular(noun)}"
        else:
            head = self._anyone(_SOME if quantifier in ("a", AT_LEAST_ONE) else quantifier)
        direct = [part for part in parts if not _is_inverse(part)]
        clauses = [f"{self._whom} {self._acting_on(part)}" for part in parts if _is_inverse(part)]
        if direct:
            some = self._some_in_a_condition if quantifier in ("every", "no") else _SOME
            clauses.append(f"{self._who} {self.verb_phrase(conjunction(direct), some)}")
        if not clauses:
            return head
        is_coordinated = len(parts) > 1 or isinstance(_unsigned(parts[0]), Conjunction)
        clause = " and ".join(clauses)
        return f"{head} ({clause})" if closed or (is_coordinated and not is_subject) else f"{head} {clause}"

    def _anyone(self, quantifier: str) -> str:
        """Such as `everyone`, `no one` or `something`."""
        word = f"{quantifier}{self._anyone_ending}"
        return "no one" if word == "noone" else word

    def verb_phrase(self, concept: Concept, some: str = _SOME, closed: bool = False) -> str:
        """The concept as what is said of a subject: "is not a baker", "trusts every judge"."""
        negated, body = signed(concept)
        copula = "is not" if negated else "is"
        if isinstance(body, Nominal):
            return f"{copula} {body.word or self._itself}"
        if isinstance(body, Noun) and self._is_kind(body):
            return f"{copula} {self.forms.indefinite(SignedWord(body.word))}"
        if isinstance(body, Noun):
            assertion, denial = self.forms.predicates[body.word, 1]
            return denial if negated else assertion
        if isinstance(body, Conjunction):
            return self._coordination(body, negated, some) if body.parts else f"{copula} {self._anyone(_SOME)}"
        if body.inverse:  # "is someone whom some judge trusts"
            return f"is {self.noun_phrase('a', concept, closed)}"
        if isinstance(body.filler, Nominal):
            return f"{self.forms.third_person(~body.verb if negated else body.verb)} {body.filler.word or self._itself}"

        if body.verb.negated:  # "Fails to trust some judge" is "does not trust every judge".
            verb, quantifier = SignedWord(body.verb.word, negated=not negated), "every"
        else:
            verb, quantifier = body.verb, "no" if negated else some
        return f"{self.forms.third_person(verb)} {self.noun_phrase(quantifier, body.filler, closed)}"

    def _coordination(self, body: Conjunction, is_or: bool, some: str) -> str:
        """Verb phrases that are joined by `and`. With `is_or` it says the negation of `body`, which is an `or`."""
        parts = self._items_of(body, is_or)
        items = self._said_of_kinds(parts, is_or)
        for part in parts:
            inner_is_or, inner = signed(part)
            is_last = part is parts[-1]
            if isinstance(inner, Conjunction) and inner.parts:
                items.append(self._inner_coordination(inner, inner_is_or, some, is_last))
            elif not self._is_kind(inner):
                items.append(self.verb_phrase(part, some, closed=not is_last))
        return (" or " if is_or else " and ").join(items)

    def _items_of(self, body: Conjunction, is_or: bool) -> list[Concept]:
        return self.in_order([opposite(part) if is_or else part for part in body.parts])

    def _said_of_kinds(self, parts: Sequence[Concept], is_or: bool) -> list[str]:
        """The nouns among the parts, with as few verbs as will do: "is a baker and a poet", "is neither … nor …"."""
        asserted: list[str] = []
        denied: list[str] = []
        for negated, body in map(signed, parts):
            if self._is_kind(body):
                (denied if negated else asserted).append(self.forms.indefinite(SignedWord(body.key)))
        items = [f"is {listed(asserted, 'or' if is_or else 'and')}"] if asserted else []
        if len(denied) > 1 and not is_or:
            return [*items, f"is neither {' nor '.join(denied)}"]
        return [*items, *(f"is not {kind}" for kind in denied)]

    def _inner_coordination(self, body: Conjunction, is_or: bool, some: str, is_last: bool) -> str:
        """A list inside a list. It is set off by `both` or `either` where that is enough, or else by parentheses."""
        parts = self._items_of(body, is_or)
        if is_last and len(parts) == 2 and not any(isinstance(_unsigned(part), Conjunction) for part in parts):
            first, second = self.verb_phrase(parts[0], some, closed=True), self.verb_phrase(parts[1], some)
            return f"either {first} or {second}" if is_or else f"both {first} and {second}"
        return f"({self._coordination(body, is_or, some)})"

    def _acting_on(self, concept: Concept) -> str:
        """The subject and verb of an inverse phrase: `some judge trusts`."""
        negated, body = signed(concept)
        assert isinstance(body, Phrase)
        if isinstance(body.filler, Nominal):
            return f"{body.filler.word} {self.forms.third_person(~body.verb if negated else body.verb)}"
        # "Some judge fails to trust" is "not every judge trusts".
        asserting, denying = ("not every", "every") if body.verb.negated else ("some", "no")
        quantifier = denying if negated else asserting
        verb = self.forms.third_person(SignedWord(body.verb.word))
        return f"{self.noun_phrase(quantifier, body.filler, closed=True)} {verb}"

    def _is_kind(self, part: Concept) -> bool:
        """Whether it is a noun or an adjective, and not a name or a verb without an object."""
        return type(part) is Noun and (part.word, 1) not in self.forms.predicates

    def _is_head(self, part: Concept) -> bool:
        """Whether it is a noun that a quantifier can stand before."""
        return self._is_kind(part) and part.key not in self.forms.adjectives

    def in_order(self, parts: Sequence[Concept]) -> list[Concept]:
        """The parts in the order in which they are said: nouns, then phrases, then lists, and denials last in each."""

        def place(part: Concept) -> tuple[bool, ...]:
            form = type(_unsigned(part))
            is_a_list, is_a_phrase = form is Conjunction, form is Phrase
            has_an_object = is_a_phrase and not _is_inverse(part)
            return not self._is_head(part), is_a_list, is_a_phrase, has_an_object, _sounds_negative(part)

        return sorted(parts, key=place) if len(parts) > 1 else list(parts)


def _unsigned(concept: Concept) -> Noun | Phrase | Conjunction:
    _, body = signed(concept)
    return body


def _is_inverse(part: Concept) -> bool:
    """Whether the individual is the object of its verb, as in "whom some judge trusts"."""
    body = _unsigned(part)
    return isinstance(body, Phrase) and body.inverse


def _sounds_negative(part: Concept) -> bool:
    """Whether it is written with a `not` or a `no`, which its opposite does without."""
    negated, body = signed(part)
    if isinstance(body, Conjunction):
        return negated and not all(map(_sounds_negative, body.parts))
    return negated != (isinstance(body, Phrase) and body.verb.negated)
