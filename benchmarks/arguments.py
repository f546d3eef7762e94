"""`fol_nli.argument` beside z3 and cvc5, and the worst pairs that are known for the decider."""

from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from statistics import median

import fol_nli
from benchmarks.measuring import timed, verdict
from benchmarks.random_arguments import Part, Rival, Undecided, random_argument
from benchmarks.worst_pairs import FAMILIES
from dataset_builder.english.reading.sentences import read
from dataset_builder.evidence.arguments import Examination
from dataset_builder.lexicon.theory import AxiomSet
from fol_nli.cli.output import print_table

ARGUMENTS, RIVAL_SECONDS = 30, 2
RIVALS = [name for name in ("z3", "cvc5") if find_spec(name)]
SIZES = ((100, 80, 0), (80, 16, 8))


def one_argument(sentences: list[Part], nouns: int) -> Iterator[tuple[str, float, object]]:
    """The same work is a verdict, from sentences that are in logic already."""
    *premises, conclusion = (sentence.words for sentence in sentences)
    reading = read(premises, conclusion)
    yield "ours", *timed(lambda: Examination(reading, len(premises), AxiomSet()).decision().verdict)
    yield "ours, from English to checked evidence", *timed(lambda: fol_nli.argument(premises, conclusion).verdict)

    def judged(name: str) -> str | None:
        try:
            return Rival(name, sentences, nouns, seconds=RIVAL_SECONDS).judge()[0]
        except Undecided:
            return None

    for name in RIVALS:
        yield name, *timed(lambda name=name: judged(name))


def main() -> None:
    if "cvc5" not in RIVALS:
        print("cvc5 is not installed, and is left out.\n")
    list(one_argument(random_argument(0, 5, 3, 1), 3))  # So that no one's import is timed.
    for premises, nouns, phrases in SIZES:
        runs = [list(one_argument(random_argument(seed, premises, nouns, phrases), nouns)) for seed in range(ARGUMENTS)]
        assert all(found in (run[0][2], None) for run in runs for _, _, found in run), "The verdicts differ."
        print(f"{premises} premises, {nouns} nouns, {phrases} phrases: {dict(Counter(run[0][2] for run in runs))}")
        ours, table = median(run[0][1] for run in runs), []
        for column in zip(*runs, strict=True):
            names, seconds, verdicts = zip(*column, strict=True)
            table.append(
                (
                    names[0],
                    f"{median(seconds):.3f}",
                    f"{max(seconds):.2f}",
                    f"{median(seconds) / ours:.1f}",
                    verdicts.count(None),
                )
            )
        print_table(("", "median s", "slowest s", "median against ours", "undecided"), table)

    table = []
    for name, family in FAMILIES.items():
        premise, hypothesis, lexicon = family()
        labelling, relation = timed(lambda: fol_nli.relation(premise, hypothesis, lexicon=lexicon).symbol)  # noqa: B023
        explaining, _ = timed(lambda: fol_nli.explain(premise, hypothesis, lexicon=lexicon))  # noqa: B023
        table.append((name, relation, f"{labelling:.2f}", verdict(labelling < 2), f"{explaining:.2f}"))
    print_table(("pair of up to 32 phrases", "relation", "label s", "under 2 s", "explain s"), table)


if __name__ == "__main__":
    main()
