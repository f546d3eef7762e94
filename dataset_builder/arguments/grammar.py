"""Finds every way to read a sentence, so that one with two meanings can be refused. It is a memoised top-down parser.

sentence   → NP VPs  |  NAME VPs  |  PLURAL [clauses] VPs  |  there is NP  |  it is not the case that sentence
NP         → [not] DETERMINER [not] NOUN [clauses]  |  [not] PRONOUN [clauses]
clause     → who VPs  |  whom NP [does] [not] VERB
VP         → is [not] complements  |  [does] [not] VERB NPs
complement → [not] [a] NOUN [clauses]  |  [not] someone [clauses]

A plural such as VPs is one item, or a list with `and` or `or`. Parentheses only forbid the phrases that cross them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import wraps
from heapq import heappop, heappush
from typing import Any, NamedTuple, Protocol, TypeVar

from dataset_builder.arguments import meanings
from dataset_builder.arguments.meanings import ANYTHING, NounPhrase, Property, Statement, denied, joined
from dataset_builder.arguments.tokens import (
    AUXILIARIES,
    DENIAL,
    DETERMINERS,
    JOINERS,
    OPENERS,
    PRONOUNS,
    RELATIVE_PRONOUNS,
    Tokens,
)
from dataset_builder.languages.nested.syntax.concepts import Claim
from dataset_builder.languages.word_forms import plain_form_of, singular_of
from dataset_builder.logic.axioms import Term

T = TypeVar("T", Property, NounPhrase, Statement)
Parses = Iterable[tuple[int, T]]
"""Each with the position after its last token."""
Item = Callable[..., Parses[Property]]

QUANTIFIER, NOUN, VERB, END, NEGATION = "a quantifier", "a noun", "a verb", "the end", "a negation before it"
_MEANINGS_KEPT = 2


class Words(Protocol):
    def noun(self, word: str) -> Term | None:
        """None for a word that is true of everything."""

    def verb(self, word: str) -> Term: ...

    def name(self, written: str) -> str: ...


class Context(NamedTuple):
    variable: str
    """Stands for the individual that the phrase is about."""
    negative: bool = False
    """Whether it lies under a negation, where `any` means `some`."""

    @property
    def other(self) -> str:
        return "y" if self.variable == "x" else "x"


def _memoised(rule: Callable[..., Parses[T]]) -> Callable[..., list[tuple[int, T]]]:
    """Keeps two meanings for each end and joiner, which is enough to tell that there is more than one."""

    @wraps(rule)
    def remembering(parser: "Parser", *arguments: Any) -> list[tuple[int, T]]:
        if (key := (rule, *arguments)) not in parser.memo:
            kept: dict[tuple[int, str], dict[str, T]] = {}
            for end, meaning in rule(parser, *arguments):
                if len(found := kept.setdefault((end, getattr(meaning, "joiner", "")), {})) < _MEANINGS_KEPT:
                    found.setdefault(meaning.key, meaning)
            parser.memo[key] = [(end, meaning) for (end, _), found in kept.items() for meaning in found.values()]
        return parser.memo[key]

    return remembering


class Parser:
    def __init__(self, tokens: Tokens, vocabulary: Words) -> None:
        self._tokens, self._words, self._vocabulary = tokens, [*tokens.words, "", "", ""], vocabulary
        self.memo: dict[tuple[Any, ...], list[Any]] = {}
        self.furthest, self.expected = 0, set[str]()
        """Where the most promising attempt failed, and what would have let it go on."""

    def readings(self) -> list[Statement]:
        """None, one, or two that differ."""
        parses = self._sentence(0, False)
        self.memo.clear()
        for end, _ in parses:
            self._expect(end, END)
        return [meaning for end, meaning in parses if end == len(self._tokens.words)]

    @_memoised
    def _sentence(self, at: int, negative: bool) -> Parses[Statement]:
        words = self._words
        if words[at] == DENIAL:
            yield from ((end, inner.given(False)) for end, inner in self._sentence(at + 1, True))
        elif words[at] == "there" and words[at + 1] in ("is", "are", "exists", "exist"):
            subjects = self._noun_phrase(at + 2, Context("x", negative or words[at + 2] == "not"), False)
            for end, phrase in subjects + [
                (end, NounPhrase(Term("some"), own)) for end, own in self._kind(at + 2, Context("x"))
            ]:
                if phrase.quantifier.word != "all":
                    yield end, meanings.statement(phrase, ANYTHING, "x")
        else:
            for middle, phrase in [*self._noun_phrase(at, Context("x", negative), True), *self._bare_plural(at)]:
                word, negated = phrase.quantifier
                context = Context("x", word != "all" and (negative or negated or word == "no"))
                for end, predicate in self._list(middle + (words[middle] == ","), Parser._verb_phrase, context):
                    yield end, meanings.statement(phrase, predicate, "x")
            yield from self._about_a_name(at, negative)

    def _bare_plural(self, at: int) -> Parses[NounPhrase]:
        """Only the verb's number tells a bare plural from a name."""
        for end, kind in self._kind(at, Context("x")):
            verb, word = self._main_verb(end), self._words[at]
            looks_plural = singular_of(word) != word and not (verb.endswith("ed") and not verb.endswith("eed"))
            if not _is_singular(verb) and (looks_plural or verb in AUXILIARIES):
                yield end, NounPhrase(Term("all"), kind)

    def _about_a_name(self, at: int, negative: bool) -> Parses[Statement]:
        tokens, middle = self._tokens.tokens, at + 1
        if not self._tokens.is_content(at):
            return
        while self._tokens.is_content(middle) and tokens[middle].written.istitle() and tokens[at].written.istitle():
            middle += 1
        if _is_singular(self._main_verb(middle)):
            name = self._vocabulary.name(" ".join(token.written for token in tokens[at:middle]))
            for end, predicate in self._list(middle, Parser._verb_phrase, Context(name, negative)):
                yield end, Statement(predicate.formula, Claim(True, predicate.concept, name))

    def _main_verb(self, at: int) -> str:
        return next(word for word in self._words[at:] if word not in (*OPENERS, "not", ","))

    @_memoised
    def _noun_phrase(self, at: int, context: Context, is_subject: bool) -> Parses[NounPhrase]:
        negated = self._words[at] == "not"
        word, after = self._words[at + negated], at + negated + 1
        quantifier = DETERMINERS.get(word) or PRONOUNS.get(word)
        if not quantifier:
            return self._expect(at + negated, QUANTIFIER)
        if quantifier == "any":
            if not (context.negative or negated or is_subject):
                return self._expect(after - 1, NEGATION)
            quantifier = "some" if context.negative or negated else "all"
        inner = context._replace(negative=quantifier != "all" and (context.negative or negated or quantifier == "no"))
        kinds = self._with_clauses(after, ANYTHING, inner) if word in PRONOUNS else self._kind(after, inner, True)
        yield from ((end, NounPhrase(Term(quantifier, negated), kind)) for end, kind in kinds if self._fits(at, end))

    def _kind(self, at: int, context: Context, may_have_not: bool = False) -> Parses[Property]:
        """A noun with its relative clauses."""
        negated = may_have_not and self._words[at] == "not"
        if not self._tokens.is_content(at := at + negated):
            return self._expect(at, NOUN)
        term = self._vocabulary.noun(self._words[at])
        head = (
            meanings.noun(~term if negated else term, context.variable)
            if term
            else denied(ANYTHING)
            if negated
            else ANYTHING
        )
        yield from self._with_clauses(at + 1, head, context)

    def _with_clauses(self, at: int, head: Property, context: Context) -> Parses[Property]:
        yield at, head
        if self._words[at] in RELATIVE_PRONOUNS:
            yield from ((end, meanings.narrowed(head, own)) for end, own in self._list(at, Parser._clause, context))

    def _clause(self, at: int, context: Context) -> Parses[Property]:
        words = self._words
        if words[at] not in RELATIVE_PRONOUNS:
            return
        if words[at] != "whom":
            yield from self._list(at + 1, Parser._verb_phrase, context)
        for middle, subject in self._noun_phrase(at + 1, context._replace(variable=context.other), False):
            middle += words[middle] in ("does", "do")
            negated = words[middle] == "not"
            if self._is_verb(middle := middle + negated):
                verb = self._vocabulary.verb(words[middle])._replace(negated=negated)
                yield middle + 1, meanings.related(verb, True, subject, context.variable, context.other)

    def _verb_phrase(self, at: int, context: Context) -> Parses[Property]:
        words, under_not = self._words, context._replace(negative=True)
        if words[at] in ("is", "are"):
            yield from self._list(at + 1, Parser._complement, context)
            if words[at + 1] == "not":  # "is not a baker or a dancer" may deny the first alone, or the whole list.
                for end, whole in self._list(at + 2, Parser._complement, under_not):
                    if {"not", "but"}.isdisjoint(words[at + 2 : end]):
                        yield end, denied(whole)
            return
        has_do = words[at] in ("does", "do")
        negated = words[at + has_do] == "not"
        if not self._is_verb(verb_at := at + has_do + negated):
            return
        verb = self._vocabulary.verb(words[verb_at])
        for end, own in self._list(verb_at + 1, Parser._object, under_not if negated else context, verb):
            yield end, denied(own) if negated else own
        if has_do and negated:  # So may "do not love any cat or hate any dog".
            for end, whole in self._list(verb_at, Parser._verb_phrase, under_not):
                later = [words[one + 1] for one in range(verb_at, end) if words[one] in JOINERS]
                if whole.joiner and not any(word in (*AUXILIARIES, "not") or _is_singular(word) for word in later):
                    yield end, denied(whole)

    def _object(self, at: int, context: Context, verb: Term) -> Parses[Property]:
        for end, phrase in self._noun_phrase(at, context._replace(variable=context.other), False):
            yield end, meanings.related(verb, False, phrase, context.variable, context.other)

    def _complement(self, at: int, context: Context) -> Parses[Property]:
        negated = self._words[at] in ("not", "no")
        word, context = self._words[at := at + negated], context._replace(negative=context.negative or negated)
        indefinite = ("some", "any") if context.negative else ("some",)
        if PRONOUNS.get(word) in indefinite:
            kinds = list(self._with_clauses(at + 1, ANYTHING, context))
        else:
            kinds = list(self._kind(at + 1, context)) if DETERMINERS.get(word) in indefinite else []
            kinds += self._kind(at, context)
        yield from ((end, denied(kind) if negated else kind) for end, kind in kinds)

    def _list(self, at: int, item: Item, *arguments: Any) -> Parses[Property]:
        """One item, or several that are joined."""
        runs = self._run(at, item, *arguments)
        return [(end, meaning) for end, meaning in runs if meaning.joiner != "nor" and self._fits(at, end)]

    @_memoised
    def _run(self, at: int, item: Item, context: Context, *more: Any) -> Parses[Property]:
        """Like `_list`, but the whole may cross a parenthesis, as it does in `( both A ) ( and B )`."""
        words = self._words
        if joiner := OPENERS.get(words[at]):
            runs = self._run(at + 1, item, context._replace(negative=context.negative or joiner == "nor"), *more)
            firsts = [(end, denied(run) if joiner == "nor" else run) for end, run in runs if run.joiner == joiner]
        else:
            firsts = list(item(self, at, context, *more))
        by_end: dict[int, dict[str, Property]] = {}
        waiting: list[int] = []
        kept: dict[tuple[int, str], int] = defaultdict(int)

        def add(end: int, meaning: Property) -> None:
            if end not in by_end:
                heappush(waiting, end)
            if by_end.setdefault(end, {}).setdefault(meaning.key, meaning) is meaning:
                kept[end, meaning.joiner] += 1

        for end, first in firsts:
            add(end, first._replace(joiner=""))
        while waiting:
            lefts = by_end[middle := heappop(waiting)].values()
            yield from ((middle, left) for left in lefts)
            if (words[middle] not in JOINERS and words[middle] != ",") or not self._fits(at, middle):
                continue
            for end, right in self._run(middle + 1, item, context, *more):
                # A comma stands for the word that joins the rest of its list.
                joiner = JOINERS.get(words[middle], right.joiner)
                if not joiner or kept[end, joiner] >= _MEANINGS_KEPT or right.joiner == "nor" != joiner:
                    continue
                for left in lefts if self._fits(middle + 1, end) else ():
                    regroups = left.joiner == joiner and (at, middle) not in self._tokens.brackets
                    if not regroups and left.joiner != "nor":
                        add(end, joined(joiner, left, right))

    def _fits(self, start: int, end: int) -> bool:
        """Whether a phrase here would cross no parenthesis."""
        brackets = self._tokens.brackets
        return not brackets or not any(a < start < b < end or start < a < end < b for a, b in brackets)

    def _is_verb(self, at: int) -> bool:
        if not (fits := self._tokens.is_content(at) and self._words[at] != "a"):
            self._expect(at, VERB)
        return fits

    def _expect(self, at: int, what: str) -> None:
        if at > self.furthest:
            self.furthest, self.expected = at, set()
        if at == self.furthest:
            self.expected.add(what)


def _is_singular(verb: str) -> bool:
    return verb in ("is", "does") or plain_form_of(verb) != verb
