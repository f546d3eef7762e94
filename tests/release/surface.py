"""Describes what users' programs can depend on, in the form that `public.json` of a release records."""

import inspect
import pkgutil

import typer

from fol_nli.cli import app

_PAIR = "all Germans love all Romans", "some Europeans like some Italians"
JSON_COMMANDS = {
    "label": ["label", *_PAIR, "--json"],
    "label FILE": ["label", "pairs.csv", "--out", "labelled.csv", "--json"],
    "explain": ["explain", *_PAIR, "--json"],
    "verify": ["verify", "pairs.csv", "--json"],
    "build": ["build", "fol-longer", "--size", "30", "--out", "built", "--json"],
    "audit": ["audit", "--data", "built", "--json"],
    "list": ["list", "--json"],
}


def parameters(name):
    """A function's parameters in order, each with its default. None for what is not called with arguments."""
    target = pkgutil.resolve_name(name)
    if not inspect.isroutine(target) and name.partition(":")[2] != "Recipe":
        return None
    return [
        parameter.name + ("" if parameter.default is parameter.empty else f"={parameter.default!r}")
        for parameter in inspect.signature(target).parameters.values()
        if parameter.kind is not parameter.VAR_KEYWORD
    ]


def commands(command=None, path="fol-nli"):
    """For each command, its arguments and flags."""
    command = command or typer.main.get_command(app)
    found = {path: [option for parameter in command.params for option in parameter.opts]}
    for name, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{path} {name}")
    return found


def json_keys(content, path=""):
    """The path of every key, such as `/cases/world`."""
    if isinstance(content, list):
        return {key for item in content for key in json_keys(item, path)}
    if isinstance(content, dict):
        return {
            found for key, value in content.items() for found in (f"{path}/{key}", *json_keys(value, f"{path}/{key}"))
        }
    return set()
