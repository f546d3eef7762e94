"""The rows of the `prompts` config. Each prompt holds all that is needed to answer it."""

import pyarrow as pa

from dataset_builder.corpora.splits import Split
from dataset_builder.logic.english import English
from dataset_builder.logic.relations import LABELS
from dataset_builder.logic.semantics import Semantics, pair_axioms
from dataset_builder.logic.sentences import FOL, Sentence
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
_FOL_READING = ' A "non-N" is any individual that is not an N. The individuals x and y may be the same.'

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
    language, english, rows = split.language, English(split.substitution), []

    def plain(sentence: Sentence) -> str:
        return " ".join(split.substitution.get(word, word) for word in str(sentence).split())

    for left, right, label in split.pairs:
        pair = language.sentence(left), language.sentence(right)
        axioms = pair_axioms(*pair, Semantics.COMPLETE, language.lexicon)
        prompt = _PROMPT.format(
            reading=_FOL_READING * (language.grammar is FOL),
            facts="\n".join(f"- {english.axiom(axiom)}" for axiom in axioms),
            definitions="\n".join(f"- {name}: {text}." for name, text in zip(CHOICES, _DEFINITIONS, strict=True)),
            premise=english.sentence(pair[0]),
            hypothesis=english.sentence(pair[1]),
        )
        premise, hypothesis = map(plain, pair)
        values = row_id(premise, hypothesis), prompt, CHOICES, label, premise, hypothesis
        rows.append(dict(zip(PROMPT_COLUMNS, values, strict=True)))
    return pa.Table.from_pylist(rows, SCHEMA)
