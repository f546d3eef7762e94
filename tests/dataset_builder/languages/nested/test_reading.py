import json

import pytest

import fol_nli
from dataset_builder.languages.nested.language import Nested
from dataset_builder.languages.nested.syntax.reading import MAX_PHRASES
from dataset_builder.languages.sentence import Sentence
from dataset_builder.lexicon.lexicon import MAX_WORD_LENGTH, builtin_lexicon
from dataset_builder.logic.notation import readable
from tests.dataset_builder.languages.nested.support import Writer

EXAMPLE = "all Romans that some Germans hate either fear no children or love some Italians that like all Europeans"


@pytest.mark.parametrize(
    ("text", "language", "depth", "heads"),
    [
        (EXAMPLE, "nested", 1, ("Romans", None, None)),
        ("no not Romans not love all Germans that fear all children", "nested", 1, ("Romans", "love", "Germans")),
        ("all Germans love some Romans", "first-order", 0, ("Germans", "love", "Romans")),
        ("no dog bark", "monotonicity", 0, ("dog", "bark", None)),
    ],
)
def test_parse(text, language, depth, heads):
    sentence = fol_nli.parse(text)
    assert (sentence.language, sentence.depth, sentence.words) == (language, depth, tuple(text.split()))
    assert (sentence.subject, sentence.verb, sentence.object) == heads


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (
            "some not Romans that love some Germans not love no Germans",
            "∃x((¬Romans(x) ∧ ∃y(Germans(y) ∧ love(x,y))) ∧ ¬¬∃y(Germans(y) ∧ love(x,y)))",
        ),
        (
            "no Romans that some Germans not love fear all children",
            "¬∃x((Romans(x) ∧ ∃y(Germans(y) ∧ ¬love(y,x))) ∧ ∀y(children(y) → fear(x,y)))",
        ),
    ],
)
def test_scope(text, formula):
    assert readable(fol_nli.parse(text).formula) == formula


def test_plain_and_bracketed_text_read_back():
    writer = Writer(0, builtin_lexicon())
    for depth in [1, 2, 3, 4] * 50:
        sentence = fol_nli.parse(text := writer.sentence(depth))
        assert (str(sentence), sentence.depth) == (text, depth)
        assert fol_nli.parse(sentence.bracketed) == fol_nli.parse(f"{text.upper()}.") == sentence


@pytest.mark.parametrize(
    ("text", "said", "word"),
    [
        ("all Romans that children love some Germans", "to begin the clause", "children"),
        ("all Romans both love some Germans or fear no children", "the 'and' that goes with 'both'", "or fear"),
        ("no Romans love some Germans and fear no children", "should end before 'and'", "and"),
        ("no Romans that lvoe some Germans fear no children", "Did you mean 'love'", "lvoe"),
        ("(no Romans) that love some Germans fear no children", "not a phrase", "(no"),
    ],
)
def test_a_malformed_sentence_shows_where(text, said, word):
    with pytest.raises(fol_nli.SentenceError) as refusal:
        fol_nli.parse(text)
    problem, _, pointer, *_ = str(refusal.value).splitlines()
    assert said in problem
    assert pointer.index("^") - 4 == text.index(word)


@pytest.mark.parametrize("shape", ["subject relatives", "object relatives", "coordinations"])
def test_everything_within_the_limit_parses_and_more_is_refused(shape):
    noun, verb = "n" * MAX_WORD_LENGTH, "v" * MAX_WORD_LENGTH
    lexicon = fol_nli.Lexicon.from_dict({"nouns": {"words": [noun]}, "verbs": {"words": [verb]}})
    phrase, action = f"not some not {noun}", f"not {verb} not some not {noun}"

    def with_phrases(count):
        more = count - 2
        return {
            "subject relatives": f"{phrase} {action}" + f" that {action}" * more,
            "object relatives": phrase + f" that {phrase}" * more + f" not {verb}" * more + f" {action}",
            "coordinations": f"{phrase} {'either ' * more}{action}" + f" or {action}" * more,
        }[shape]

    longest = fol_nli.parse(with_phrases(MAX_PHRASES - 2), lexicon)
    assert fol_nli.parse(longest.bracketed, lexicon) == longest
    with pytest.raises(fol_nli.SentenceError, match=f"33 quantified phrases. The limit is {MAX_PHRASES}"):
        fol_nli.relation(str(longest), with_phrases(3), lexicon=lexicon)
    with pytest.raises(fol_nli.SentenceError, match=f"limit of {MAX_PHRASES}"):
        fol_nli.parse(with_phrases(MAX_PHRASES + 9), lexicon)


def test_paper_is_refused_for_a_nested_pair():
    with pytest.raises(fol_nli.InputError, match="no meaning for a nested pair"):
        fol_nli.relation(EXAMPLE, "all Germans love all Romans", "paper")


def test_a_file_may_mix_the_languages(cli, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text(
        "premise,hypothesis\nall dog bark,some dog bark\nall Germans love all Romans,no Germans like some Romans\n"
        f"{EXAMPLE},not {EXAMPLE}\n"
    )
    assert cli("label", path, "--out", tmp_path / "out.csv", "--style", "symbol").status == 0
    assert [line[-1] for line in (tmp_path / "out.csv").read_text().splitlines()[1:]] == ["<", "|", "^"]
    (target,) = json.loads(cli("verify", tmp_path / "out.csv", "--json").out)["targets"]
    assert target["counts"]["confirmed"] == 3
    assert target["checked_with"].startswith("the proof checker and z3")


def test_the_quick_texts_of_a_sentence_are_those_of_its_tree_and_formula():
    writer, language = Writer(0, builtin_lexicon()), Nested.over(builtin_lexicon())
    for depth in [0, 1, 2, 3] * 50:
        sentence = writer.parser.parse(writer.sentence(depth), language)
        expected = [[str(sentence)], [Sentence.bracketed.fget(sentence)], [readable(sentence.formula)]]
        assert language.columns.written(language.columns.of([sentence]), {}) == expected
