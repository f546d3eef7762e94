"""A parsed sentence of any language."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple, Union

from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.notation import readable
from dataset_builder.logic.signed_words import SignedWord

Tree = Union[str, tuple["Tree", ...]]  # noqa: UP007 (`|` cannot take a name in quotes.)


class PhraseInfo(NamedTuple):
    """A noun phrase and its place. Its words are given without any `not`."""

    quantifier: str
    noun: str
    role: str
    """`subject` or `object`, of its own clause."""
    verb: str | None
    """None for the subject of a coordination, which has several."""
    depth: int = 0
    """How many relative clauses it lies in."""
    coordinators: tuple[str, ...] = ()
    """Each `both` or `either` of its own clause that it lies under, outermost first."""
    negated: tuple[str, ...] = ()
    """Those of `quantifier`, `noun` and `verb` that have a `not`."""

    @classmethod
    def of(
        cls, quantifier: SignedWord, noun: SignedWord, role: str, verb: SignedWord | None, *place: Any
    ) -> "PhraseInfo":
        terms = {"quantifier": quantifier, "noun": noun, "verb": verb}
        negated = tuple(name for name, term in terms.items() if term and term.negated)
        return cls(quantifier.word, noun.word, role, verb.word if verb else None, *place)._replace(negated=negated)


class Sentence(ABC):
    """An immutable value. `str` gives its plain words."""

    __slots__ = ()

    language: ClassVar[str]

    @property
    @abstractmethod
    def tree(self) -> Tree:
        """The words in order, nested in tuples as the brackets nest them."""

    @property
    @abstractmethod
    def formula(self) -> Formula:
        """What it says, translated word by word. No decider looks at this, so it can be used to check them."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(leaves(self.tree))

    @property
    def bracketed(self) -> str:
        return bracketed(self.tree)

    @property
    def formula_text(self) -> str:
        return readable(self.formula)

    @property
    def depth(self) -> int:
        """How deep its relative clauses nest."""
        return 0

    @property
    def subject(self) -> str | None:
        """The head word of the main clause's subject. It is None where there is none, and so are
        `verb` and `object`.
        """
        return None

    @property
    def verb(self) -> str | None:
        return None

    @property
    def object(self) -> str | None:
        return None

    @property
    def phrases(self) -> tuple[PhraseInfo, ...]:
        """Every noun phrase at any depth, in the order of their quantifiers."""
        return ()

    def __str__(self) -> str:
        return " ".join(self.words)


def term_tree(term: SignedWord) -> Tree:
    return ("not", term.word) if term.negated else term.word


def leaves(tree: Tree) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    else:
        for branch in tree:
            yield from leaves(branch)


def bracketed(tree: Tree) -> str:
    return tree if isinstance(tree, str) else f"( {' '.join(map(bracketed, tree))} )"
