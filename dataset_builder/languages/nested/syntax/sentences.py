"""The sentences of the nested language, as they are written.

sentence → NP VP
NP       → [not] Q [not] N [that clause]
clause   → VP  |  NP [not] V
VP       → [not] V NP  |  both VP and VP  |  either VP or VP
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Union

from dataset_builder.languages.sentence import PhraseInfo, Sentence, Tree, term_tree
from dataset_builder.lexicon.axioms import quantified
from dataset_builder.logic.formulas import And, Atom, Formula, Or, negated_if
from dataset_builder.logic.signed_words import SignedWord, literal

NAME = "nested"
QUANTIFIERS = ("all", "some", "no")
CONJUNCTIONS = {"both": "and", "either": "or"}


class NounPhrase(NamedTuple):
    quantifier: SignedWord
    noun: SignedWord
    clause: "RelativeClause | None" = None


class Action(NamedTuple):
    """A verb with its object, such as `love all Germans`."""

    verb: SignedWord
    object: NounPhrase


class Coordination(NamedTuple):
    """Two verb phrases after `both` or `either`, which is the `opener`."""

    opener: str
    left: "VerbPhrase"
    right: "VerbPhrase"


class ObjectRelative(NamedTuple):
    """The clause of `Romans that all Germans love`."""

    subject: NounPhrase
    verb: SignedWord


class Statement(NamedTuple):
    """A whole sentence."""

    subject: NounPhrase
    predicate: "VerbPhrase"


VerbPhrase = Union[Action, Coordination]  # noqa: UP007 (mypy cannot follow `|` in a recursive alias.)
RelativeClause = Union[Action, Coordination, ObjectRelative]  # noqa: UP007
SyntaxNode = Union[Statement, NounPhrase, RelativeClause]  # noqa: UP007


@dataclass(frozen=True, slots=True)
class NestedSentence(Sentence):
    language = NAME
    statement: Statement

    @property
    def tree(self) -> Tree:
        return _tree(self.statement)

    @property
    def formula(self) -> Formula:
        return _quantify(self.statement.subject, "x", _said_of("x", self.statement.predicate))

    # A build writes these two for every row, so they skip the tree and the formula. Tests compare both ways.

    @property
    def bracketed(self) -> str:
        return _bracketed(self.statement)

    @property
    def formula_text(self) -> str:
        return _quantified_text(self.statement.subject, "x", _clause_text("x", "y", self.statement.predicate))

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(str(self).split())

    @property
    def depth(self) -> int:
        return depth_of(self.statement)

    @property
    def subject(self) -> str:
        return self.statement.subject.noun.word

    @property
    def verb(self) -> str | None:
        predicate = self.statement.predicate
        return predicate.verb.word if isinstance(predicate, Action) else None

    @property
    def object(self) -> str | None:
        predicate = self.statement.predicate
        return predicate.object.noun.word if isinstance(predicate, Action) else None

    @property
    def phrases(self) -> tuple[PhraseInfo, ...]:
        return tuple(_phrases(self.statement, 0))

    def __str__(self) -> str:
        return _text(self.statement)


def statement_of(sentence: Sentence) -> Statement:
    if not isinstance(sentence, NestedSentence):
        raise TypeError(f"'{sentence}' was read as a {sentence.language} sentence, not as a nested one.")
    return sentence.statement


def children(node: SyntaxNode) -> tuple[SyntaxNode, ...]:
    if type(node) is NounPhrase:
        return (node.clause,) if node.clause else ()
    if type(node) is Action:
        return (node.object,)
    if type(node) is ObjectRelative:
        return (node.subject,)
    if type(node) is Coordination:
        return node.left, node.right
    if type(node) is Statement:
        return node
    raise TypeError(f"{node!r} is no part of a nested sentence.")


def depth_of(node: SyntaxNode) -> int:
    if type(node) is NounPhrase:
        return 1 + depth_of(node.clause) if node.clause else 0
    return max(map(depth_of, children(node)))


def phrase_count(node: SyntaxNode | None) -> int:
    if node is None:
        return 0
    if type(node) is NounPhrase:
        return 1 + phrase_count(node.clause)
    return phrase_count(node.object) if type(node) is Action else sum(map(phrase_count, children(node)))


def _phrases(
    clause: Statement | RelativeClause, depth: int, coordinators: tuple[str, ...] = ()
) -> Iterator[PhraseInfo]:
    if isinstance(clause, Coordination):
        for part in (clause.left, clause.right):
            yield from _phrases(part, depth, (*coordinators, clause.opener))
        return
    phrase, role = (clause.object, "object") if isinstance(clause, Action) else (clause.subject, "subject")
    verb = getattr(clause.predicate if isinstance(clause, Statement) else clause, "verb", None)
    yield PhraseInfo.of(phrase.quantifier, phrase.noun, role, verb, depth, coordinators)
    if phrase.clause:
        yield from _phrases(phrase.clause, depth + 1)
    if isinstance(clause, Statement):
        yield from _phrases(clause.predicate, depth)


def _text(node: SyntaxNode) -> str:
    if type(node) is NounPhrase:
        head = f"{node.quantifier} {node.noun}"
        return f"{head} that {_text(node.clause)}" if node.clause else head
    if type(node) is Action:
        return f"{node.verb} {_text(node.object)}"
    if type(node) is ObjectRelative:
        return f"{_text(node.subject)} {node.verb}"
    if type(node) is Coordination:
        return f"{node.opener} {_text(node.left)} {CONJUNCTIONS[node.opener]} {_text(node.right)}"
    return " ".join(map(_text, children(node)))


def _tree(node: SyntaxNode) -> Tree:
    """Every node has two branches, as tree models need."""
    if type(node) is NounPhrase:
        noun = term_tree(node.noun)
        return term_tree(node.quantifier), (noun, ("that", _tree(node.clause))) if node.clause else noun
    if type(node) is Action:
        return term_tree(node.verb), _tree(node.object)
    if type(node) is ObjectRelative:
        return _tree(node.subject), term_tree(node.verb)
    if type(node) is Coordination:
        return (node.opener, _tree(node.left)), (CONJUNCTIONS[node.opener], _tree(node.right))
    return tuple(map(_tree, children(node)))


def _quantify(phrase: NounPhrase, variable: str, scope: Formula) -> Formula:
    noun = literal(phrase.noun, variable)
    restriction = And(noun, _said_of(variable, phrase.clause)) if phrase.clause else noun
    return quantified(phrase.quantifier, variable, restriction, scope)


def _said_of(variable: str, clause: RelativeClause) -> Formula:
    """The clause as a formula about `variable`. Two variables are enough, as a clause has only one free."""
    other = "y" if variable == "x" else "x"
    if isinstance(clause, Coordination):
        connective = And if clause.opener == "both" else Or
        return connective(_said_of(variable, clause.left), _said_of(variable, clause.right))
    if isinstance(clause, ObjectRelative):
        return _quantify(clause.subject, other, literal(clause.verb, other, variable))
    # The `not` before a verb takes scope over its object's quantifier.
    return negated_if(clause.verb.negated, _quantify(clause.object, other, Atom(clause.verb.word, (variable, other))))


def _bracketed(node: SyntaxNode) -> str:
    if type(node) is NounPhrase:
        noun = _bracketed_term(node.noun)
        kind = f"( {noun} ( that {_bracketed(node.clause)} ) )" if node.clause else noun
        return f"( {_bracketed_term(node.quantifier)} {kind} )"
    if type(node) is Action:
        return f"( {_bracketed_term(node.verb)} {_bracketed(node.object)} )"
    if type(node) is ObjectRelative:
        return f"( {_bracketed(node.subject)} {_bracketed_term(node.verb)} )"
    if type(node) is Coordination:
        return f"( ( {node.opener} {_bracketed(node.left)} ) ( {CONJUNCTIONS[node.opener]} {_bracketed(node.right)} ) )"
    return "( {} {} )".format(*map(_bracketed, children(node)))


def _bracketed_term(term: SignedWord) -> str:
    return f"( not {term.word} )" if term.negated else term.word


def _quantified_text(phrase: NounPhrase, variable: str, scope: str) -> str:
    (quantifier, denied), (noun, negated), clause = phrase
    restriction = f"{'¬' * negated}{noun}({variable})"
    if clause:
        restriction = f"({restriction} ∧ {_clause_text(variable, 'y' if variable == 'x' else 'x', clause)})"
    if quantifier == "all":
        return f"{'¬' * denied}∀{variable}({restriction} → {scope})"
    return f"{'¬' * (denied + (quantifier == 'no'))}∃{variable}({restriction} ∧ {scope})"


def _clause_text(variable: str, other: str, clause: RelativeClause) -> str:
    if isinstance(clause, Coordination):
        left, right = _clause_text(variable, other, clause.left), _clause_text(variable, other, clause.right)
        return f"({left} {'∧' if clause.opener == 'both' else '∨'} {right})"
    verb, negated = clause.verb
    if isinstance(clause, ObjectRelative):
        return _quantified_text(clause.subject, other, f"{'¬' * negated}{verb}({other},{variable})")
    return "¬" * negated + _quantified_text(clause.object, other, f"{verb}({variable},{other})")
