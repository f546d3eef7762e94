"""Reads a prompt's English back into formulas. It knows nothing of how the English was made."""

import re

from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Implies, Not, Or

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
    if found := re.fullmatch(r"Something (?:that is not an? (\S+) )?is (not )?an? (\S+)\.", text):
        last = noun("non-" * bool(found[2]) + found[3], "x")
        return Exists("x", And(Not(noun(found[1], "x")), last) if found[1] else last)
    if found := re.fullmatch(r"For every x and y, if (.*) then (.*)\.", text):
        return ForAll("x", ForAll("y", Implies(act(found[1]), act(found[2]))))
    found = re.fullmatch(r"For some x and y, (.*) and (.*)\.", text)
    return Exists("x", Exists("y", And(act(found[1]), act(f"x {found[2]}"))))
