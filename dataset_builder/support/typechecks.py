"""Holds the arguments of public functions against their annotations, so that a wrong type is an `InputError`.

Importing a validation library would take longer than labelling a pair from the command line does.
"""

import inspect
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from types import NoneType, UnionType
from typing import Annotated, Any, ParamSpec, TypeVar, Union, get_args, get_origin

from dataset_builder.support.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")

_MISMATCH = object()
_DESCRIPTIONS = {
    "int": "a whole number",
    "str": "text",
    "bool": "True or False",
    "NoneType": "None",
    "PathLike": "a path",
    "Callable": "a function",
    "Mapping": "a dict",
    "Iterable": "a list",
    "Sequence": "a list",
}


def typechecked(function: Callable[P, R]) -> Callable[P, R]:
    """Checks each argument, and passes numpy's integers on as Python's. `Annotated[T, Error]` names another error.

    >>> @typechecked
    ... def draw(size: int): ...
    >>> draw("3")
    Traceback (most recent call last):
    dataset_builder.support.errors.InputError: `size` must be a whole number, not '3'.
    """
    parameters = inspect.signature(function).parameters
    annotations = {
        name: parameter.annotation
        for name, parameter in parameters.items()
        if parameter.kind is not parameter.VAR_KEYWORD and parameter.annotation is not parameter.empty
    }

    def accepted(name: str, value: Any) -> Any:
        annotation, error = annotations.get(name, Any), InputError
        if type(value) is annotation:
            return value
        if get_origin(annotation) is Annotated:
            annotation, error = get_args(annotation)
        if (converted := _as(annotation, value)) is _MISMATCH:
            raise error(f"`{name}` must be {_described(annotation)}, not {value!r:.60}.")
        return converted

    @wraps(function)
    def checking(*arguments: Any, **keywords: Any) -> R:
        positional = [*map(accepted, parameters, arguments), *arguments[len(parameters) :]]
        return function(*positional, **{name: accepted(name, value) for name, value in keywords.items()})

    return checking


def _as(annotation: Any, value: Any) -> Any:
    """The value as this type, or `_MISMATCH`. A type that is named in quotes, to spare its import, takes any value."""
    kind = get_origin(annotation) or annotation
    if kind in (Union, UnionType):
        for option in get_args(annotation):
            if (converted := _as(option, value)) is not _MISMATCH:
                return converted
        return _MISMATCH
    if kind is Any or not isinstance(kind, type):
        return value
    if kind is int:
        try:
            return _MISMATCH if isinstance(value, bool) else operator.index(value)
        except TypeError:
            return _MISMATCH
    if kind is bool:  # Hugging Face's own flags take None for False.
        return bool(value) if not isinstance(value, Iterable) and value in (True, False, None) else _MISMATCH
    if kind in (Iterable, Sequence):
        if isinstance(value, str | bytes) or not (isinstance(value, Iterable) or hasattr(value, "__getitem__")):
            return _MISMATCH
        if kind is Iterable:  # It may have millions of items, which the function checks as it goes.
            return value
        items = [_as(get_args(annotation)[0], item) for item in value]
        return _MISMATCH if any(item is _MISMATCH for item in items) else items
    return value if isinstance(value, kind) else _MISMATCH


def _described(annotation: Any) -> str:
    kind = get_origin(annotation) or annotation
    if kind in (Union, UnionType):
        return " or ".join(map(_described, sorted(get_args(annotation), key=lambda option: option is NoneType)))
    description = _DESCRIPTIONS.get(kind.__name__, f"a {kind.__name__}")
    is_a_list_of_strings = kind in (Iterable, Sequence) and get_args(annotation) == (str,)
    return f"{description} of strings" if is_a_list_of_strings else description
