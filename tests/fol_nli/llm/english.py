"""Reads a prompt's English back into formulas. It knows nothing of how the English was made."""

import re

from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Implies, Not, Or, parts

DENIAL = "it is not the case that "


class Reader:
    def __init__(self, text):
        self.rest = text[0].lower() + text[1:]

    def take(self, pattern):
        found = re.match(pattern, self.rest)
        self.rest = self.rest[found.end() :] if found else self.rest
        return found

    def must(self, pattern):
        found = self.take(pattern)
        assert found, (pattern, self.rest)
        return found

    def sentence(self):
        formula = self.clause()
        self.must(r"\.$")
        return formula

    def clause(self):
        if self.take(DENIAL):
            return Not(self.clause())
        if found := self.take(r"(both|either) \("):
            left, _ = self.clause(), self.must(r"\) and \(" if found[1] == "both" else r"\) or \(")
            right, _ = self.clause(), self.must(r"\)")
            return (And if found[1] == "both" else Or)(left, right)
        if found := self.take(r"for (every|at least one|no) ([\w-]+) (\w+)"):
            restriction = noun(found[2], found[3])
            if self.take(r" such that \("):
                restriction, _ = And(restriction, self.clause()), self.must(r"\)")
            self.must(", ")
            return quantify(found[1], found[3], restriction, self.clause())
        if found := self.take(r"(\w+) (\w+)s (every|at least one|no) ([\w-]+)"):
            return quantify(found[3], "new", noun(found[4], "new"), Atom(found[2], (found[1], "new")))
        return act(self.must(r"\w+ (does not \w+|\w+s) \w+")[0])


def noun(text, variable):
    atom = Atom(text.removeprefix("non-") + "s", (variable,))
    return Not(atom) if text.startswith("non-") else atom


def act(text):
    subject, *verb, object_ = text.split()
    return Not(Atom(verb[-1], (subject, object_))) if len(verb) > 1 else Atom(verb[0][:-1], (subject, object_))


def quantify(word, variable, restriction, scope):
    if word == "every":
        return ForAll(variable, Implies(restriction, scope))
    example = Exists(variable, And(restriction, scope))
    return Not(example) if word == "no" else example


def fact(text):
    if found := re.fullmatch(r"(Every|No) (\S+) is an? (\S+)\.", text):
        last = noun(found[3], "x")
        return ForAll("x", Implies(noun(found[2], "x"), last if found[1] == "Every" else Not(last)))
    if found := re.fullmatch(r"There is an? (\S+)(?: that is an? (\S+))?\.", text):
        return Exists("x", And(noun(found[1], "x"), noun(found[2], "x")) if found[2] else noun(found[1], "x"))
    if found := re.fullmatch(r"Whenever (.*), (.*)\.", text):
        return ForAll("x", ForAll("y", Implies(act(found[1]), act(found[2]))))
    found = re.fullmatch(r"For some x and y, (.*), and (.*)\.", text)
    return Exists("x", Exists("y", And(act(found[1]), act(found[2]))))


def without_names(formula, bound=()):
    """Equal for formulas that differ only in the letters of their variables."""
    if isinstance(formula, Atom):
        return formula.word, tuple(map(bound.index, formula.variables))
    inner = (formula.variable, *bound) if isinstance(formula, Exists | ForAll) else bound
    return type(formula), *(without_names(part, inner) for part in parts(formula))
