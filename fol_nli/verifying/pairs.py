"""Holds the label of a pair against the relation that is established for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from dataset_builder.evidence.verification import Finding, Question, Verifier
from dataset_builder.lexicon.lexicon import is_lexicon_text
from dataset_builder.release.manifest import ConfigRecord
from dataset_builder.support.errors import InputError
from dataset_builder.support.workers import Workers
from fol_nli.files.schemes import Scheme, read_label
from fol_nli.verifying.checks import Outcome, RowToVerify
from fol_nli.verifying.findings import Findings

_PAIRS_IN_A_JOB = 100
_MOST_REMEMBERED = 500_000


@dataclass(eq=False)
class PairCheck:
    """The `Check` of pairs."""

    verifiers: Sequence[Verifier]
    """One for each semantics under which the label must be right."""
    scheme: Scheme
    own_lexicons: bool
    workers: Workers
    proved: dict[Verifier, dict[Question, Finding]]
    """What has been established so far. Many configs have the same pairs, so all their checks share this."""

    def outcomes(self, rows: Sequence[RowToVerify]) -> Iterator[Outcome]:
        questions = list(map(self._question, rows))
        by_semantics = [self._findings(verifier, questions) for verifier in self.verifiers]
        for row, (premise, hypothesis, _), *findings in zip(rows, questions, *by_semantics, strict=True):
            name, details = ("unjudged", {"reason": row.unreadable}) if row.unreadable else self._judge(row, findings)
            means = [means for finding in findings for means in finding.means]
            yield Outcome(name, details and {"premise": premise, "hypothesis": hypothesis, **details}, means)

    def _question(self, row: RowToVerify) -> Question:
        premise, hypothesis = (side if isinstance(side, str) else None for side in (row.premise, row.hypothesis))
        lexicon = row.columns.get("lexicon")
        return premise, hypothesis, lexicon if self.own_lexicons and is_lexicon_text(lexicon) else None

    def _findings(self, verifier: Verifier, questions: Sequence[Question]) -> Iterator[Finding]:
        """The finding for each question, in order. Only those that are new are sent to the workers."""
        known = self.proved.setdefault(verifier, {})
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        new = [question for question in dict.fromkeys(questions) if question not in known]
        jobs = [new[start : start + _PAIRS_IN_A_JOB] for start in range(0, len(new), _PAIRS_IN_A_JOB)]
        found = chain.from_iterable(self.workers.map(verifier, jobs) if len(jobs) > 1 else map(verifier, jobs))
        for question in questions:
            if question not in known:
                known[question] = next(found)
            yield known[question]

    def _judge(self, row: RowToVerify, findings: Sequence[Finding]) -> tuple[str, dict[str, str]]:
        """The name of the row's outcome, and its details. `findings` has one for each semantics."""
        try:
            label = read_label(row.label, self.scheme)
        except InputError as error:
            return "unjudged", {"reason": str(error)}
        for verifier, finding in zip(self.verifiers, findings, strict=True):
            if finding.relation is None:
                return "undecided" if finding.undecided else "unjudged", {"reason": finding.reason}
            if (exact := self.scheme.of(finding.relation)) != label:
                return "wrong", {"label": label, "exact_label": exact, "semantics": verifier.semantics.value}
        return "confirmed", {}


def advice_on_substitutes(findings: Findings, configs: Mapping[str, ConfigRecord]) -> str | None:
    """A hint for a file that was exported from a split with replaced words. Only the build knows what those mean."""
    origins = {
        word: name
        for name, config in configs.items()
        for split in config.splits.values()
        for word in split.substitution.values()
    }
    if findings.target in configs or not findings.counts["unjudged"]:
        return None
    for fault in islice(findings.listed("unjudged"), 100):
        for word in f"{fault.get('premise')} {fault.get('hypothesis')}".split():
            if word in origins and repr(word) in fault["reason"]:
                return (
                    f"{word!r} stands for another word in {origins[word]}. If {findings.target} was exported from "
                    f"there, verify the config, which maps such words back: fol-nli verify {origins[word]}"
                )
    return None
