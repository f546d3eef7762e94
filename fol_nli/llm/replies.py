"""Reads the answer out of a language model's reply. docs/llm.md states the rule.

A reply is only ever searched as text, with patterns that take time in proportion to its length.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from dataset_builder.logic.relations import LABELS

CHOICES = tuple(label.replace("_", " ") for label in LABELS)

_REASONING_TAG = re.compile(r"[<\[](/?)(?:think|thinking|thought|reasoning)[>\]]", re.IGNORECASE)
_QUESTION_END = re.compile(
    r"which relation holds between a and b\?(?: end your reply with the relation's name\.)?"
    r"|which relation holds between the premise and the hypothesis\?"
    r"(?: end your reply with a line that has answer: and then the relation's name\.)?"
)
_QUESTION_START = re.compile(r"^(?:consider every possible world in which|sentence a:)", re.MULTILINE)
_BOX = re.compile(r"\\(?:boxed|fbox)\b|<answer>")
_MARKUP = re.compile(r"\\[a-z]+|</?[a-z]{1,10}>|[\\*_`$~{}\[\]\"“”#>-]|(?<!\w)['‘’]|['‘’](?!\w)")
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")

_MARKER = re.compile(r"\banswer(?: is\b ?:?| ?:)")
_LEAD = (
    r"(?:(?:so|thus|therefore|hence|then|finally|overall|in conclusion|in short|conclusion|no|yes|actually)[,:]? ){0,3}"
    r"(?:i (?:think|believe|conclude) (?:that )?)?"
    r"(?:(?:it|this|that|(?:the )?(?:correct |right |only |logical )?relation(?:ship)?"
    r"(?: that holds)?(?: between (?:sentences? )?a and (?:sentence )?b| here)?)(?: is|['’]s| must be| ?:):? )?"
    r"(?:one of |an? |the )?"
)
_DOUBT = re.compile(r"\b(?:wait|but|however|actually|hmm+|maybe|perhaps|wrong|unless|or not|let me)\b|\?")
_ALTERNATIVE = re.compile(r"\b(?:or|if|unless|maybe|perhaps|possibly)\b")


def read_answer(reply: str, choices: Sequence[str] = CHOICES, letters: bool = False) -> str | None:
    """The one choice that a reply gives as its answer, or None. With `letters`, A stands for the first, and so on.

    >>> read_answer("It is not cover. Answer: **negation**")
    'negation'
    """
    reader = _Reader(choices, letters)
    text = _plain(reply)
    # A model that only continues text goes on to pose a new question, and to answer that one too.
    before, *after = _QUESTION_END.split(text, maxsplit=1)
    if not after:
        return reader.answer(text)
    return reader.answer(_QUESTION_START.split(before, maxsplit=1)[0]) or reader.answer(
        _QUESTION_END.split(after[0])[0]
    )


def lines_of_the_answer(reply: str) -> list[str]:
    """For an answer that is not a choice: the reply from its last `Answer:` on, in lower case and without markup."""
    _, *answers = _MARKER.split(_plain(reply))
    return answers[-1].strip().splitlines() if answers else []


def _plain(reply: str) -> str:
    text = _BOX.sub("\nanswer: ", _without_reasoning(reply).casefold())
    return "\n".join(" ".join(line.split()) for line in _MARKUP.sub(" ", text).splitlines())


def _without_reasoning(reply: str) -> str:
    """A chat template may have opened the reasoning, and the token limit may have cut it off."""
    kept: list[str] = []
    start, inside = 0, False
    for tag in _REASONING_TAG.finditer(reply):
        if tag[1] and not inside:
            kept.clear()
        elif not inside:
            kept.append(reply[start : tag.start()])
        start, inside = tag.end(), not tag[1]
    return "\n".join(kept if inside else [*kept, reply[start:]])


class _Reader:
    def __init__(self, choices: Sequence[str], letters: bool) -> None:
        self._choices = {choice.casefold(): choice for choice in choices}
        self._letters = dict(zip(ascii_lowercase, choices, strict=False)) if letters else {}
        name = rf"(?:{'|'.join(map(re.escape, self._choices))})\b"
        self._name = re.compile(rf"\b{name}")
        self._denial = re.compile(rf"\b(?:not|nor|neither|rather than|instead of|isn['’]t) (?:an? )?{name}")
        ending = r"(?: relation| holds)? ?(?:$|[,;:(–—]|because\b|since\b|as\b|and not\b|rather\b)"
        self._statement = re.compile(rf"(?:{_LEAD}not {name},? (?:but )?)?{_LEAD}(?P<name>{name}){ending}")

    def answer(self, text: str) -> str | None:
        sentences = [sentence for match in _SENTENCE.finditer(text) if (sentence := match[0].strip())]
        return self._marked(sentences) if _MARKER.search(text) else self._unmarked(sentences)

    def _marked(self, sentences: list[str]) -> str | None:
        """The last `Answer:` counts, unless answers stand directly beside it that differ."""
        given: dict[int, str | None] = {}
        for index, sentence in enumerate(sentences):
            before, *rests = _MARKER.split(sentence)
            rests = [rest.strip() for rest in rests if rest.strip(" (.")]
            if not _MARKER.search(sentence) or _ALTERNATIVE.search(before):
                continue
            # After a marker that ends its line, the answer is on the next.
            found = {self._stated(rest, marked=True) for rest in rests or sentences[index + 1 : index + 2]}
            given[index + (not rests)] = found.pop() if len(found) == 1 else None
        if not given:
            return None
        last = max(given)
        following = sentences[last + 1 : last + 2]
        neighbours = {given.get(last - 1), *(self._stated(sentence, marked=True) for sentence in following)}
        return given[last] if neighbours <= {None, given[last]} else None

    def _unmarked(self, sentences: list[str]) -> str | None:
        """Without a marker, only a plain statement counts, and only if the reply stands by it."""
        stated = {index: found for index, sentence in enumerate(sentences) if (found := self._stated(sentence))}
        if len(set(stated.values())) != 1:
            return None
        last = max(stated)
        later = " ".join(sentences[last + 1 :])
        cut_off = later and not later.endswith((".", "!")) and min(stated) > 0
        return None if cut_off or _DOUBT.search(later) or self._others(later, stated[last]) else stated[last]

    def _stated(self, sentence: str, marked: bool = False) -> str | None:
        text = sentence.rstrip(".! ").lstrip("( ")
        if letter := re.fullmatch(r"(\w)(?: ?\)(.*))?", text):
            found, rest = self._letters.get(letter[1]), letter[2] or ""
        elif statement := self._statement.match(text.removesuffix(")")):
            found, rest = self._choices[statement["name"]], text[statement.end("name") :]
        else:
            return None
        hedged = text.endswith("?") or _ALTERNATIVE.match(rest.lstrip(" ,;(")) or (not marked and _DOUBT.search(rest))
        return None if hedged or self._others(rest, found) else found

    def _others(self, text: str, answer: str | None) -> bool:
        """Whether the text has another name that it does not deny."""
        return any(self._choices[name] != answer for name in self._name.findall(self._denial.sub("", text)))
