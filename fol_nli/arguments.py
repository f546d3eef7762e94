"""The Python function for arguments in plain English."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dataset_builder.logic.lexicon import LexiconSource, as_lexicon
from dataset_builder.typechecks import typechecked

if TYPE_CHECKING:
    from dataset_builder.arguments.result import Argument


@typechecked
def argument(
    premises: Sequence[str], conclusion: str | None = None, lexicon: LexiconSource = None, nonempty: bool = False
) -> "Argument":
    """The exact verdict on an argument, with the premises that it needs, and a proof or a world for each side.

    >>> argument(["All men are mortal.", "Plato is Greek.", "Socrates is a man."], "Socrates is mortal.")
    Argument(verdict='entailment', needed=[0, 2])

    Print the result to read it, or call its `to_dict`. Nothing is assumed but that someone exists. `nonempty` adds that
    every noun has a member, and a `lexicon` adds its axioms. A sentence outside this English raises a `SentenceError`.
    """
    from dataset_builder.arguments.checking import check_argument

    return check_argument(premises, conclusion, None if lexicon is None else as_lexicon(lexicon), nonempty)
