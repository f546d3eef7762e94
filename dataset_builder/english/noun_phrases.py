"""The grammar's rules for noun phrases. grammar.py lists them with the others."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple, cast

from dataset_builder.english.meanings import (
    AS_ADJECTIVE,
    AS_NOUN,
    AS_NOUN_OF,
    AS_STATE,
    NAME,
    Meaning,
    NounPhrase,
    narrowed,
    said,
)
from dataset_builder.english.parser import Context, ListParser, Parses, memoised
from dataset_builder.english.tokens import (
    DETERMINERS,
    POSSESSIVE,
    PRONOUNS,
    QUANTIFIER_WORDS,
    REFLEXIVES,
    RELATIVE_PRONOUNS,
    Tokens,
)
from dataset_builder.english.unread import (
    ADVERBS_FIRST,
    FOR_ITS_KIND,
    MOSTLY_VERBS,
    NOT_NARROWING,
    NOT_OF_A_THING,
    OF_DEGREE,
    QUANTITIES,
    TAKING_TWO,
    TIMES,
    words_in,
)
from dataset_builder.english.vocabulary import PLURAL, SINGULAR, Vocabulary
from dataset_builder.english.word_classes import (
    ADJECTIVE,
    ADVERB,
    NOUN,
    VERB,
    inflections,
    is_always_capitalised,
    is_proper_adjective,
    lemmas,
)
from dataset_builder.english.word_forms import PREPOSITIONS, singular_of
from dataset_builder.lexicon.axioms import Term
from dataset_builder.logic.formulas import Atom, Formula, Truth, negated_if, requirements, with_words

_TAKE_A_SINGULAR = ("a", "an", "every", "each", "at least one", "a certain", "one")
_OF_PLACE = PREPOSITIONS - words_in("of with for to by about after against into onto toward towards")
THING, PERSON = "thing", "person"


class Mention(NamedTuple):
    """A noun phrase that a pronoun might stand for, or the pronoun itself."""

    at: int
    word: str
    """Its noun, or the whole of it."""


class NounPhrases(ListParser, ABC):
    def __init__(self, tokens: Tokens, vocabulary: Vocabulary) -> None:
        super().__init__(tokens)
        self.vocabulary = vocabulary
        self.mentions: dict[str, Mention] = {}
        """By variable or name."""
        self.ends_of_objects: set[int] = set()

    @abstractmethod
    def relative_clause(self, at: int, context: Context) -> Parses[Meaning]: ...

    @memoised
    def noun_phrase(self, at: int, context: Context, is_subject: bool = False) -> Parses[NounPhrase]:
        word = self.words[at]
        if word in PRONOUNS:
            self.mentions[variable := f"?{at}"] = Mention(at, PRONOUNS[word])
            yield at + 1, NounPhrase(NAME, variable, Truth(), (PLURAL if PRONOUNS[word] == "they" else SINGULAR,))
        for end, name in self.name(at):
            if is_subject or word in ("the", "this") or self.tokens.is_capitalised(at) or self._is_a_plain_name(at):
                yield end, NounPhrase(NAME, name, Truth(), (SINGULAR,))
        yield from ((end, own) for end, own in self._quantified(at, context, is_subject) if self.fits(at, end))

    def _quantified(self, at: int, context: Context, is_subject: bool) -> Parses[NounPhrase]:
        words, negated, variable = self.words, self.words[at] == "not", f"?{at}"
        word, after = words[at + negated], at + negated + 1
        word = "a certain" if word == "certain" else word
        if not (quantifier := DETERMINERS.get(word) or QUANTIFIER_WORDS.get(word)):
            return self.expect(at + negated, "a quantifier or a name")
        is_outermost = not negated and not context.negative and (is_subject or not context.variable.startswith("?"))
        if (
            word in ("a certain", "one")
            and words[after] != "of"
            and not (is_subject and is_outermost if word == "one" else is_outermost)
        ):
            return self.object_to(after, f"{word!r} may mean one and the same throughout, or just one. Write 'some'.")
        if quantifier == "any":
            if not (context.negative or negated or is_subject):
                return self.object_to(after, f"{word!r} is clear only under a negation. Write 'some' or 'every'.")
            quantifier = "some" if context.negative or negated else "all"
        if (
            quantifier == "some"
            and word != "a certain"
            and context.governor.replace(" ", "-") in NOT_OF_A_THING
            and word in ("a", "an")
        ):
            return self.object_to(
                after, f"After {context.governor!r}, {word!r} may not mean that there is one. If it does, write 'some'."
            )
        negative = quantifier != "all" and (context.negative or negated or quantifier == "no")
        inner, numbers = Context(variable, (SINGULAR,), negative, context.governor), cast(Collection[str], (SINGULAR,))
        self.mentions[variable] = Mention(at, word)
        if word in QUANTIFIER_WORDS:
            kinds = [(end, own, numbers) for end, own in self.with_clauses(after, Truth(), inner)]
        elif word == "only":
            kinds = list(self._only(after, inner))
        else:
            kinds = list(self._after_a_determiner(after, words[after - 1], inner))
        yield from (
            (end, NounPhrase(Term(quantifier, negated), variable, own.formula, number)) for end, own, number in kinds
        )
        return None

    def _after_a_determiner(
        self, at: int, determiner: str, context: Context
    ) -> Iterator[tuple[int, Meaning, Collection[str]]]:
        has_of, either = self.words[at] == "of", (SINGULAR, PLURAL)
        if has_of or determiner == "all":
            yield from ((end, own, either) for end, own in self.owned(at + has_of, context._replace(numbers=either)))
            if self.words[at + has_of] == "the":
                yield from ((end, own, either) for end, own, _ in self.kind(at + has_of + 1, context))
        if determiner != "none":
            negated = self.words[at] == "not"
            number = SINGULAR if determiner in _TAKE_A_SINGULAR else PLURAL if determiner == "all" else ""
            yield from self.kind(at + negated, context, number, negated)

    def _only(self, at: int, context: Context) -> Iterator[tuple[int, Meaning, Collection[str]]]:
        """`only big dogs` may deny it of small dogs alone, so `only` takes one word."""
        for end, own, numbers in self.kind(at, context):
            if end == at + 1 and self.vocabulary.is_clearly_plural(self.words[at]):
                yield end, own, numbers
            else:
                self.object_to(
                    end, "'only' takes one plural. Write 'Everything that barks is a big dog', or a formula with =."
                )

    def bare(self, at: int, quantifier: Term, context: Context) -> Parses[NounPhrase]:
        """A kind with no determiner."""
        if self.content[at] and self.words[at] != "certain":
            self.mentions.setdefault(variable := f"?{at}", Mention(at, ""))
            for end, own, numbers in self.kind(at, context._replace(variable=variable)):
                if end == at + 1 or PLURAL in numbers or not self.content[at + 1]:
                    yield end, NounPhrase(quantifier, variable, own.formula, (PLURAL,))

    def name(self, at: int) -> Iterator[tuple[int, str]]:
        words, is_capitalised = self.words, self.tokens.is_capitalised
        has_article = words[at] in ("the", "this")
        start = end = at + has_article
        if not self.content[start]:
            return
        if is_capitalised(start):
            while self._goes_on_as_a_name(end + 1) or (
                has_article and words[end + 1] == "of" and self._goes_on_as_a_name(end + 2)
            ):
                end += 1
            classes = lemmas(words[at])
            if end > at == 0 and ADVERB in classes and (ADJECTIVE not in classes or words[at] in ADVERBS_FIRST):
                return self.object_to(
                    end, f"{self.written(0)!r} is an adverb. Leave it out, or join a name with hyphens."
                )
            ends, spelt = [end + 1], [self.written(start, end + 1)]
        elif has_article:
            heads = self._heads(start, Context(), SINGULAR)
            ends = [
                one
                for one, _, numbers in heads
                if SINGULAR in numbers and one - start <= 2 and self.is_plain(start, one)
            ]
            spelt = [" ".join(words[at:one]) for one in ends]
            if not ends and self.vocabulary.is_clearly_plural(plural := words[start]):
                self.object_to(
                    start + 1, f"'the {plural}' may be all or some. Write 'all {plural}' or 'some {plural}'."
                )
        else:
            ends, spelt = [at + 1], [self.written(at).title()]
        for end, name in zip(ends, spelt, strict=True):
            if words[end] in ("of", *RELATIVE_PRONOUNS) and has_article:
                self.object_to(
                    end, "'the' says that there is just one, and nothing can be counted. Write 'some' or 'every'."
                )
            self.mentions.setdefault(name, Mention(at, words[end - 1] if name.islower() else ""))
            yield end, name
        return None

    def is_plain(self, start: int, end: int) -> bool:
        return not any(
            ADJECTIVE in lemmas(word) and word not in lemmas(word)[ADJECTIVE] for word in self.words[start : end - 1]
        )

    def _goes_on_as_a_name(self, at: int) -> bool:
        return self.content[at] and self.tokens.is_capitalised(at)

    def _is_a_plain_name(self, at: int) -> bool:
        """Where there is no capital to tell: it is a name elsewhere, or no common word."""
        word = self.words[at]
        is_uncommon = is_always_capitalised(word) or (
            not lemmas(word) and singular_of(word) == word and not word.endswith("ly")
        )
        return self._is_a_name_elsewhere(at) or (not self.tokens.has_case and is_uncommon)

    def _is_a_name_elsewhere(self, at: int) -> bool:
        """Beside the name `Rose`, `rose` is still a common word in a sentence whose capitals tell."""
        is_common = self.tokens.has_case and not self.tokens.is_capitalised(at) and lemmas(self.words[at])
        return self.words[at] in self.vocabulary.names and not is_common

    def is_a_name_here(self, at: int, end: int) -> bool:
        """After `is`: `Tully` is, and `Greek` and the `B` of "Some A is B" are not."""
        word = self.words[at]
        if end > at + 1 or self._is_a_name_elsewhere(at):
            return True
        is_a_kind = len(word) == 1 or is_proper_adjective(word) or self.vocabulary.is_counted(word)
        return self.tokens.is_capitalised(at) and not is_a_kind

    def owned(self, at: int, context: Context) -> Parses[Meaning]:
        """`Ann's friends` are friends of Ann."""
        for middle, owner in self.name(at) if POSSESSIVE in self.words else ():
            if self.words[middle] == POSSESSIVE:
                for end, noun in self._relational(middle + 1, context):
                    yield from self.with_clauses(end, noun(owner), context)

    def kind(
        self, at: int, context: Context, number: str = "", negated: bool = False, is_said: bool = False
    ) -> Iterator[tuple[int, Meaning, Collection[str]]]:
        """A noun with all that narrows it. `is_said` tells that it follows `is`."""
        for middle, head, numbers in self._heads(at, context, number):
            inner, noun = context._replace(numbers=numbers), cast(Atom, requirements(head)[-1][1])
            lemma = noun.word.partition(":")[2]
            if not is_said and context.variable in self.mentions:
                self.mentions[context.variable] = self.mentions[context.variable]._replace(word=lemma)
            if is_said and lemma == PERSON:
                head = with_words(head, {noun.word: f"{AS_NOUN}:a person"})
            if context.governor and lemma in TIMES:
                self.object_to(middle, f"{lemma!r} tells when or how, and is no object. Leave it out.")
                continue
            phrases = [(middle, negated_if(negated, head))] if middle == at + 1 or not negated else []
            if self.words[middle] == "of" and not negated:
                phrases += self._with_of(at, middle, inner)
            for end, formula in phrases:
                places = self._place(end, inner) if self.words[end] in _OF_PLACE else ()
                for last, whole in [(end, formula), *((last, narrowed(formula, place)) for last, place in places)]:
                    yield from ((one, own, numbers) for one, own in self.with_clauses(last, whole, inner))

    def _with_of(self, start: int, of: int, context: Context) -> Iterator[tuple[int, Formula]]:
        if self.words[of - 1].removesuffix("s") in QUANTITIES:
            return self.object_to(
                of,
                f"'{self.words[of - 1]} of' is no relation. Write 'some' or 'every', or join the words with hyphens.",
            )
        for end, noun in self._relational(start, context):
            if end == of:
                for last, own in self.list_of(NounPhrases._related, of + 1, context, noun):
                    yield last + (self.words[last] == POSSESSIVE and not self.content[last + 1]), own.formula
        return None

    def _relational(self, at: int, context: Context) -> Iterator[tuple[int, Callable[[str], Formula]]]:
        """A head as a relation to someone: a function from that one to a formula."""
        for end, head, _ in self._heads(at, context, ""):
            *adjectives, (value, noun) = requirements(head)
            if not FOR_ITS_KIND.isdisjoint(self.words[at : end - 1]):
                self.object_to(
                    end, f"An old friend need not be old. Write '{'-'.join(self.words[at:end])}' as one word."
                )
            elif end == at + 2 and isinstance(noun, Atom) and self.vocabulary.participle(self.words[at]):
                # An allied country of France is allied with France, so the two words are one relation.
                yield end, partial(_of, [], f"{self.words[at]} {noun.word.partition(':')[2]}", context.variable)
            elif value and isinstance(noun, Atom):
                narrowing = [negated_if(not own, one) for own, one in adjectives]
                yield end, partial(_of, narrowing, noun.word.partition(":")[2], context.variable)

    def _related(self, at: int, context: Context, relation: Callable[[str], Formula]) -> Parses[Meaning]:
        """`a friend of every baker` may be one friend or one for each, so only a name or `some` can follow a noun."""
        for end, other in self.noun_phrase(at, context):
            self.ends_of_objects.add(end)
            if other.quantifier in (NAME, Term("some")):
                yield end, Meaning(other.over(relation(other.variable)))
            else:
                self.object_to(
                    end, f"{self.written(at)!r} may have either scope here. Write it first, or give a formula."
                )

    def _place(self, at: int, context: Context) -> Iterator[tuple[int, Formula]]:
        if context.governor:
            problem = (
                f"{self.words[at]!r} may go with the verb or with the noun. For the noun, "
                f"write 'that is {self.words[at]}'."
            )
            return self.object_to(at, problem)
        relation = partial(said, AS_STATE, self.words[at], context.variable)
        yield from ((end, own.formula) for end, own in self._related(at + 1, context, relation))
        return None

    def with_clauses(self, at: int, head: Formula, context: Context) -> Parses[Meaning]:
        yield at, Meaning(head)
        if self.words[at] in RELATIVE_PRONOUNS:
            for end, own in self.list_of(type(self).relative_clause, at, context):
                yield end, Meaning(narrowed(head, own.formula))

    def _heads(self, at: int, context: Context, number: str) -> Iterator[tuple[int, Formula, Collection[str]]]:
        """A noun, after any adjectives or after one other noun. `number` is what its determiner asks for."""
        if not self.content[at] or not (noun := self.vocabulary.noun(self.words[at].removeprefix(self._prefix(at)))):
            self.expect(at, "a noun")
        else:
            yield (
                at + 1,
                self.signed(self.words[at], AS_NOUN, noun.lemma, context.variable),
                (number,) if number else noun.numbers,
            )
        modifiers, last = [], at
        while self.content[last] and self.content[last + 1 + (self.words[last + 1] == ",")]:
            modifiers.append(last)
            last += 1 + (self.words[last + 1] == ",")
            noun = self.vocabulary.noun(self.words[last])
            fits = noun and noun.is_sure and (not number or number in noun.numbers) and self.words[last - 1] != ","
            if (
                noun
                and fits
                and not self._may_be_a_verb(last, number)
                and (head := self._modified(modifiers, last, noun.lemma, context))
            ):
                yield last + 1, head, (number,) if number else noun.numbers
            if not self.vocabulary.adjective(self.words[modifiers[-1]].removeprefix("non-")):
                break

    def _modified(self, modifiers: list[int], at: int, lemma: str, context: Context) -> Formula | None:
        words, vocabulary = [self.words[one] for one in modifiers], self.vocabulary
        whole, joined_up = self.written(modifiers[0], at + 1), "-".join(self.words[modifiers[-1] : at + 1])
        adjectives = [vocabulary.adjective(word.removeprefix("non-")) for word in words]
        if self.tokens.is_capitalised(at) and not is_proper_adjective(singular_of(self.words[at])):
            return None  # It is a name.
        if odd := [word for word in words if word in NOT_NARROWING and lemma not in (THING, PERSON)]:
            problem = (
                f"A {odd[0]} {lemma} need not be {odd[0]}, or a {lemma}. Write '{joined_up}' as one word, "
                f"or '{lemma} that is {odd[0]}'."
            )
        elif not all(adjectives) and len(words) > 1:
            problem = f"{whole!r} can be grouped in two ways. Join two of the words with a hyphen, as in '{joined_up}'."
        elif any(
            word in OF_DEGREE and self.words[one + 1] != "," for word, one in zip(words[:-1], modifiers, strict=False)
        ):
            problem = (
                f"In {whole!r}, one adjective may go with the next. Part them with a comma, or join them with a hyphen."
            )
        elif all(adjectives):
            signed = (
                self.signed(word, AS_ADJECTIVE, str(own), context.variable)
                for word, own in zip(words, adjectives, strict=True)
            )
            return narrowed(*signed, said(AS_NOUN, lemma, context.variable))
        elif (
            not (first := vocabulary.noun(words[0]))
            or not first.is_sure
            or (vocabulary.is_clearly_plural(words[0]) and words[0] != "police")
        ):
            return None
        elif (
            ADJECTIVE in lemmas(words[0])
            or (context.governor and {ADJECTIVE, ADVERB} & lemmas(self.words[at]).keys())
            or context.governor in TAKING_TWO
        ):
            problem = f"{whole!r} may be one noun or two phrases. For one noun, write '{joined_up}'."
        else:
            return said(AS_NOUN, f"{words[0]} {lemma}", context.variable)
        self.object_to(at, problem)
        return None

    def _may_be_a_verb(self, at: int, number: str) -> bool:
        """Whether a supposed noun could be the verb of the word before it, as in "Some dog needs water"."""
        word, before, vocabulary = self.words[at], self.words[at - 1], self.vocabulary
        verb, subject = vocabulary.verb(word), vocabulary.noun(before)
        if not (verb and verb.is_sure and subject and self.content[at + 1]):
            return False
        if verb.number not in subject.numbers or number not in ("", verb.number):
            return False
        is_plain_adjective = any(inflections(before, ADJECTIVE)) or not subject.is_sure or is_proper_adjective(before)
        if verb.lemma not in MOSTLY_VERBS and is_plain_adjective:
            return False
        following = self.words[at + 1]
        return (
            not lemmas(following)
            or bool({NOUN, ADVERB, ADJECTIVE} & lemmas(following).keys())
            or self.tokens.is_capitalised(at + 1)
        )

    def objects(
        self, at: int, context: Context, part_of_speech: str, lemma: str, inverse: bool = False
    ) -> Parses[Meaning]:
        return self.list_of(NounPhrases.object_, at, context, part_of_speech, lemma, inverse)

    def object_(self, at: int, context: Context, part_of_speech: str, lemma: str, inverse: bool) -> Parses[Meaning]:
        def act(other: str) -> Formula:
            return said(part_of_speech, lemma, *(context.variable, other)[:: -1 if inverse else 1])

        negated = self.words[at] == "not" and self.words[at - 1] == "but"
        if self.words[at + negated] in REFLEXIVES:
            yield at + negated + 1, Meaning(negated_if(negated, act(context.variable)))
        for end, phrase in self.noun_phrase(at + negated, context._replace(negative=context.negative or negated)):
            self.ends_of_objects.add(end)
            yield end, Meaning(negated_if(negated, phrase.over(act(phrase.variable))))

    def signed(self, word: str, part_of_speech: str, lemma: str, variable: str) -> Formula:
        """With the denial that a `non-` makes."""
        return negated_if(
            word.startswith("non-") and not lemma.startswith("non-"), said(part_of_speech, lemma, variable)
        )

    def _prefix(self, at: int) -> str:
        return "" if self.vocabulary.is_listed(self.words[at]) else "non-"

    def is_progressive(self, at: int) -> bool:
        word = self.words[at]
        return word.endswith("ing") and word not in lemmas(word).get(VERB, [word]) and word != "living"


def _of(adjectives: list[Formula], noun: str, variable: str, other: str) -> Formula:
    return narrowed(*adjectives, said(AS_NOUN_OF, noun, variable, other))
