"""Random arguments, and general provers that judge them. The tests use both too.

Each sentence is written here from templates, beside its own SMT-LIB, so a prover's verdict owes nothing to our reader.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

VERBS = ("trust", "admire")


class Part(NamedTuple):
    words: str
    smt: str


def _property(rng: random.Random, atom: tuple[str, ...], variable: str) -> Part:
    negated = rng.random() < 0.5
    if len(atom) == 1:
        words, smt = f"is {'not ' * negated}a {atom[0]}", f"({atom[0]} {variable})"
    else:
        verb, quantifier, noun = atom
        denial = f"{verb}s no {noun}" if quantifier == "some" else f"does not {verb} {quantifier} {noun}"
        words = denial if negated else f"{verb}s {quantifier} {noun}"
        binder, joiner = ("forall", "=>") if quantifier == "every" else ("exists", "and")
        smt = f"({binder} ((y T)) ({joiner} ({noun} y) ({verb} {variable} y)))"
    return Part(words, f"(not {smt})" if negated else smt)


def random_argument(seed: int, premises: int, nouns: int, phrases: int, names: int = 0) -> list[Part]:
    """The premises and then the conclusion. Each joins two or three properties, and one in 16 is existential."""
    rng = random.Random(seed)
    kinds = [(f"n{number}",) for number in range(nouns)]
    possible = [(verb, quantifier, noun) for verb in VERBS for quantifier in ("some", "every") for (noun,) in kinds]
    atoms = kinds + rng.sample(possible, phrases)
    # Two properties constrain more than three. These shares lie around the edge of consistency, so all verdicts occur.
    short = rng.uniform(0.5, 1) if nouns > premises / 2 else 0
    sentences = []
    for _ in range(premises + 1):
        if names and rng.random() < 0.2:
            name = f"Name{rng.randrange(names)}"
            words, smt = _property(rng, rng.choice(atoms), name)
            sentences.append(Part(f"{name} {words}.", smt))
            continue
        is_existential = rng.random() < 1 / 16
        chosen = rng.sample(atoms, 2 if len(sentences) == premises or rng.random() < short else 3)
        if len(chosen[0]) > 1:
            chosen[0] = rng.choice([kind for kind in kinds if kind not in chosen])
        *conditions, last = (_property(rng, atom, "x") for atom in chosen)
        clause = " and who ".join(condition.words for condition in conditions)
        given = " ".join(condition.smt for condition in conditions)
        if is_existential:
            sentences.append(Part(f"Someone who {clause} {last.words}.", f"(exists ((x T)) (and {given} {last.smt}))"))
        else:
            smt = f"(forall ((x T)) (=> (and true {given}) {last.smt}))"
            sentences.append(Part(f"Everyone who {clause} {last.words}.", smt))
    return sentences


class Undecided(Exception):
    """The prover ran out of time."""


class Rival:
    """z3, or cvc5 with its finite model finder, in one incremental session with a selector for each sentence."""

    def __init__(self, name: str, sentences: list[Part], nouns: int, names: int = 0, seconds: int = 10) -> None:
        self._count = len(sentences) - 1
        self._run = _z3(seconds) if name == "z3" else _cvc5(seconds)
        script = ["(declare-sort T 0)", *(f"(declare-fun {verb} (T T) Bool)" for verb in VERBS)]
        script += [f"(declare-fun n{number} (T) Bool)" for number in range(nouns)]
        script += [f"(declare-const Name{number} T)" for number in range(names)]
        for number, smt in enumerate([*(sentence.smt for sentence in sentences), f"(not {sentences[-1].smt})"]):
            script.append(f"(declare-const s{number} Bool) (assert (=> s{number} {smt}))")
        self._run("\n".join(script))

    def core(self, premises: set[int], conclusion: bool | None) -> set[int] | None:
        """Some of the premises that conflict with the conclusion or its denial. None if all have a model."""
        goal = [] if conclusion is None else [self._count + (not conclusion)]
        assumptions = " ".join(f"s{number}" for number in [*sorted(premises), *goal])
        answer = self._run(f"(check-sat-assuming ({assumptions}))").strip()
        if answer not in ("sat", "unsat"):
            raise Undecided
        if answer == "sat":
            return None
        return {int(name[1:]) for name in self._run("(get-unsat-assumptions)").strip("()\n").split()} & premises

    def judge(self) -> tuple[str, list[int]]:
        """The verdict, and premises for it of which none can be dropped, found as we find them."""
        everything = set(range(self._count))
        cores = {side: core for side in (True, False) if (core := self.core(everything, side)) is not None}
        if not cores:
            return "neutral", []
        side = next(iter(cores)) if len(cores) == 1 else None
        kept = self.core(everything, None) if side is None else cores[side]
        assert kept is not None
        for position in sorted(kept, reverse=True):
            if position in kept and (fewer := self.core(kept - {position}, side)) is not None:
                kept = fewer
        return {None: "inconsistent", True: "contradiction", False: "entailment"}[side], sorted(kept)


def _z3(seconds: int) -> Callable[[str], str]:
    import z3

    context = z3.Context()

    def run(script: str) -> str:
        return z3.Z3_eval_smtlib2_string(context.ref(), script)

    run(f"(set-option :produce-unsat-assumptions true) (set-option :timeout {1000 * seconds})")
    return run


def _cvc5(seconds: int) -> Callable[[str], str]:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    for option in ("incremental", "finite-model-find", "produce-unsat-assumptions"):
        solver.setOption(option, "true")
    solver.setOption("tlimit-per", str(1000 * seconds))
    solver.setLogic("UF")
    parser = cvc5.InputParser(solver)

    def run(script: str) -> str:
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "argument")
        replies = []
        while not (command := parser.nextCommand()).isNull():
            replies.append(command.invoke(solver, parser.getSymbolManager()))
        return "".join(replies)

    return run
