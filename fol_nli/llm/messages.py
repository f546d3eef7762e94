"""Finds the text of a reply, in any of the shapes in which trainers, APIs and data frames hand one over.

A completion is text, a chat message or a list of messages. A message's content is text, or a list of parts.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dataset_builder.support.errors import InputError, look_up

_IS_THE_MODEL = {"assistant": True, "model": True, "user": False, "system": False, "developer": False, "tool": False}
_REASONING_KEYS = ("reasoning_content", "reasoning", "thinking")
_REASONING_PARTS = ("reasoning", "thinking")


def text_of(completion: Any) -> str:
    """The text that the model wrote last, without any reasoning that the message has apart.

    >>> parts = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Yes."}]
    >>> text_of([{"role": "user", "content": "Is it valid?"}, {"role": "assistant", "content": parts}])
    'Yes.'
    """
    if isinstance(completion, str):
        return completion
    if is_missing(completion):
        return ""
    if isinstance(completion, bytes):
        return completion.decode(errors="replace")
    items = _items_of(completion)
    if items is not None and len(items) == 1 and isinstance(items[0], str | bytes):
        return text_of(items[0])
    if items is not None and all(isinstance(item, Mapping) for item in items):
        if all(map(_is_a_message, items)):
            return text_of((_last_of_the_model(items) or {}).get("content"))
        if all("type" in item or "text" in item for item in items):
            shown = (part for part in items if part.get("type") not in _REASONING_PARTS)
            return "\n".join(text_of(part.get("text")) for part in shown)
    raise InputError(f"A completion is text or a list of chat messages, not {completion!r:.60}.")


def has_its_reasoning_apart(completion: Any) -> bool:
    """Whether the reasoning is in a key or a part of its own, so that the text has no delimiter to look for.

    If such reasoning was cut off, there is no text at all.
    """
    items = [item for item in _items_of(completion) or () if isinstance(item, Mapping)]
    if any(item.get("type") in _REASONING_PARTS for item in items):
        return True
    last = _last_of_the_model(list(filter(_is_a_message, items)))
    if not last:
        return False
    return any(last.get(key) is not None for key in _REASONING_KEYS) or has_its_reasoning_apart(last.get("content"))


def after_reasoning(text: str) -> dict[str, str]:
    """A message for the text that is left where a harness has taken a reply's reasoning out."""
    return {"role": "assistant", "reasoning_content": "", "content": text}


def as_list(values: Any) -> list[Any] | None:
    """The items of a list, or of an array or column of numpy, pandas, Arrow or `datasets`. None for a single value."""
    for method in ("to_pylist", "tolist"):
        if hasattr(values, method):
            values = getattr(values, method)()
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping) else None


def is_missing(value: Any) -> bool:
    """Whether it is None, or one of the two values that pandas has for that: NA and NaN."""
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, float) and value != value)


def _items_of(completion: Any) -> list[Any] | None:
    return [completion] if isinstance(completion, Mapping) else as_list(completion)


def _is_a_message(item: Mapping[str, Any]) -> bool:
    return "role" in item or "content" in item


def _last_of_the_model(messages: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    last = None
    for message in messages:
        if look_up(_IS_THE_MODEL, str(message.get("role", "assistant")).lower(), "role"):
            last = message
    return last
