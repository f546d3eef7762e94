"""What some claims require of the types in a model."""

from collections.abc import Sequence
from itertools import combinations
from typing import Generic

from dataset_builder.engine.exact.encoding import Constraint, Encoding, Universal
from dataset_builder.engine.exact.type_sets import Types
from dataset_builder.logic.concepts import Claim, Named, Nothing


class Constraints(Generic[Types]):
    """The constraints of an encoding that bear on some claims. The encoding may have more concepts than they do."""

    def __init__(self, encoding: Encoding[Types], claims: Sequence[Claim]) -> None:
        self.encoding: Encoding[Types] = encoding
        self.claims = claims
        self.excluded: dict[int, Types] = {}
        """The types that each "nothing is" rules out, by the claim's position."""
        self.claimed: dict[int | str, Types] = {}
        """The types that each claimed individual can have, by its name or by the position of its "something is"."""
        # A phrase that occurs only positively needs no universal constraint, and one that occurs only negatively no
        # existential one: marking it wrongly in the other direction cannot make a claim fail.
        positive = negative = 0
        for position, claim in enumerate(claims):
            types = encoding.types(claim.concept)
            even, odd = encoding.signature.polarity(claim.concept)
            if type(claim) is Nothing:
                self.excluded[position] = types
                even, odd = odd, even  # "Nothing is" is one more negation.
            elif type(claim) is Named:
                self.claimed[claim.name] = self.claimed.get(claim.name, encoding.everything) & types
            else:
                self.claimed[position] = types
            positive, negative = positive | even, negative | odd
        self.existentials: list[Constraint[Types]] = [
            constraint for constraint in encoding.constraints if constraint.bit & positive
        ]
        self.universals: list[Constraint[Types]] = [
            constraint for constraint in encoding.constraints if constraint.bit & negative
        ]
        implied = encoding.verb_theory.implied
        self.opposed: list[tuple[Constraint[Types], list[Universal[Types]]]] = [
            (constraint, self.against(implied(constraint.literal), constraint.phrase.inverse))
            for constraint in self.existentials
        ]
        """Each existential constraint, with the universal ones that restrict its witness."""
        self.clashes: list[tuple[Constraint[Types], Constraint[Types]]] = [
            (first, second)
            for first, second in combinations(self.universals, 2)
            if encoding.verb_theory.implies(first.literal ^ 1, second.literal)
        ]
        """Two universal constraints clash if they forbid opposite verbs, as "loves no" and "loves all" do."""

    def against(self, description: int, inverse: bool) -> list[Universal[Types]]:
        """The universal constraints that forbid some verb of this description.

        They are seen from the one who needs a witness, who is the verb's object if `inverse`, and otherwise its
        subject.
        """
        seen = self.encoding.universals[inverse]
        return [seen[constraint] for constraint in self.universals if description >> constraint.literal & 1]
