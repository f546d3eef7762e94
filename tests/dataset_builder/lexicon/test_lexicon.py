import pytest

import fol_nli
from dataset_builder.lexicon.lexicon import Lexicon, builtin_lexicon
from tests.support import PETS


def nouns(relations, words=("a", "b", "c", "d")):
    return {"nouns": {"words": list(words), "relations": relations}, "verbs": {"words": ["see"]}}


@pytest.mark.parametrize(
    ("relations", "culprits"),
    [
        (["a < b", "c < d", "b < c", "a | c"], ["a < b", "b < c", "a | c"]),
        (["a < b", "c | d", "b < a"], ["a < b", "b < a"]),
        (["a | b", "a v b", "c < d"], ["a | b", "a v b"]),
        (["a ^ b", "b ^ c", "c < d", "a ^ c"], ["a ^ b", "b ^ c", "a ^ c"]),
    ],
)
def test_a_contradiction_names_just_the_relations_that_conflict(relations, culprits):
    with pytest.raises(fol_nli.LexiconError, match="conflict") as error:
        Lexicon.from_dict(nouns(relations))
    assert str(error.value).split("Together")[0].split("'")[1::2] == culprits


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (nouns(["a < bb"]), "unknown word 'bb'.*'b'"),
        (nouns(["a # b"]), "WORD SYMBOL WORD"),
        (nouns(["a < a"]), "itself"),
        (nouns(["a < b", "b > a"]), "Duplicate relation"),
        (nouns([], ["cats", "Cats"]), "Duplicate word"),
        (nouns([], ["see"]), r"both \[nouns\] and \[verbs\]"),
        (nouns([], ["Most"]), "reserved"),
        (nouns([], ["guinea pigs"]), "not one word"),
        (nouns([], ["=cmd"]), "not one word"),
        (nouns([], []), "0 words"),
        (nouns("a < b"), "list of strings"),
        ({"nouns": {"words": ["a"]}}, r"has \[nouns\]\."),
        ({"predicates": {"word": ["a"]}}, "unknown key 'word'"),
        ({"version": 2, **nouns([])}, "version 2"),
    ],
)
def test_refusals(content, said):
    with pytest.raises(fol_nli.LexiconError, match=said):
        Lexicon.from_dict(content)


@pytest.mark.parametrize("symbol", "<>=|^v")
def test_each_word_relation_carries_over_to_sentences(symbol):
    lexicon = Lexicon.from_dict({"predicates": {"words": ["a", "b", "thing"], "relations": [f"a {symbol} b"]}})
    expected = {"<": "<", ">": ">", "=": "=", "|": "|", "^": "|", "v": "#"}[symbol]
    assert lexicon["predicates"].relation("a", "b").symbol == symbol
    assert fol_nli.relation("all thing a", "all thing b", lexicon=lexicon).symbol == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(tmp_path, encoding):
    path = tmp_path / "words.toml"
    path.write_bytes(PETS.replace("cats", "кошки").replace("\n", "\r\n").encode(encoding))
    assert fol_nli.relation("all mammals chase all pets", "all КОШКИ follow all pets", lexicon=path).symbol == "<"


def test_round_trip_and_derived_relations():
    lexicon = builtin_lexicon()
    assert Lexicon.from_dict(lexicon.to_dict()) == lexicon
    assert (
        lexicon["nouns"].relation("Romans", "Germans").symbol == lexicon["verbs"].relation("fear", "love").symbol == "|"
    )
    assert len(lexicon["predicates"].words) == 41
