"""A parsed sentence of any language."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Union

from dataset_builder.logic.axioms import Term
from dataset_builder.logic.formulas import Formula, readable

Tree = Union[str, tuple["Tree", ...]]  # noqa: UP007 (`|` cannot take a name in quotes.)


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
        """The head word of the main clause's subject. This, `verb` and `object` are None where there is none."""
        return None

    @property
    def verb(self) -> str | None:
        return None

    @property
    def object(self) -> str | None:
        return None

    def __str__(self) -> str:
        return " ".join(self.words)


def term_tree(term: Term) -> Tree:
    return ("not", term.word) if term.negated else term.word


def leaves(tree: Tree) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    else:
        for branch in tree:
            yield from leaves(branch)


def bracketed(tree: Tree) -> str:
    return tree if isinstance(tree, str) else f"( {' '.join(map(bracketed, tree))} )"
