"""The rows of the `prompts` config. Each prompt holds all that is needed to answer it."""

import pyarrow as pa

from dataset_builder.languages.configs import Split
from dataset_builder.languages.sentence import Sentence
from dataset_builder.logic.relations import LABELS, Relation
from dataset_builder.logic.semantics import Semantics
from dataset_builder.release.rows import row_id, schema

PROMPT_COLUMNS = {
    "id": "As in the other configs",
    "prompt": "The facts, the existence assumption, the seven definitions, and the two sentences in English",
    "choices": "The seven answers as the prompt spells them, in the order of the label ids",
    "label": "One of the seven relations, and the position of the right choice",
    "premise": "The first sentence, in the plain words of the other configs",
    "hypothesis": "The second sentence, likewise",
}
SCHEMA = schema(
    {name: {"choices": pa.list_(pa.string()), "label": pa.int64()}.get(name, pa.string()) for name in PROMPT_COLUMNS},
    {"label": LABELS},
)
CHOICES = [label.replace("_", " ") for label in LABELS]

_DEFINITIONS = (
    "whenever A is true, B is true; but B can be true while A is false",
    "whenever B is true, A is true; but A can be true while B is false",
    "A and B are always both true or both false",
    "A and B are never both true, but they can both be false",
    "exactly one of A and B is always true",
    "A and B are never both false, but they can both be true",
    "all four combinations of A and B being true or false are possible",
)

_PROMPT = """\
Consider every possible world in which the facts below hold. Use only these facts, and nothing that you know about \
the real world.{reading}

Facts:
{facts}

Exactly one of these relations holds between sentences A and B across those worlds:
{definitions}

Sentence A: {premise}
Sentence B: {hypothesis}

Which relation holds between A and B?"""


def prompt_table(split: Split) -> pa.Table:
    return pa.Table.from_pylist(
        [_row(part, *row) for part in split.parts for row in part.language.columns.rows(part.pairs)], SCHEMA
    )


def _row(split: Split, premise: Sentence, hypothesis: Sentence, label: Relation) -> dict[str, object]:
    language, substitution = split.language, split.substitution
    axioms = language.axioms(premise, hypothesis, Semantics.COMPLETE)
    prompt = _PROMPT.format(
        reading=f" {language.prompt_note}".rstrip(),
        facts="\n".join(f"- {language.axiom_in_english(axiom, substitution)}" for axiom in axioms),
        definitions="\n".join(f"- {name}: {text}." for name, text in zip(CHOICES, _DEFINITIONS, strict=True)),
        premise=language.english(premise, substitution),
        hypothesis=language.english(hypothesis, substitution),
    )
    plain = [" ".join(substitution.get(word, word) for word in sentence.words) for sentence in (premise, hypothesis)]
    return dict(zip(PROMPT_COLUMNS, (row_id(*plain), prompt, CHOICES, label.value, *plain), strict=True))
