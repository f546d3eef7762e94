import json
import re
import shlex
from html.parser import HTMLParser

import pytest

import fol_nli
from tests.support import ROOT

PREMISES, CONCLUSION = ["All men are mortal.", "Zoë is a man."], "Zoë is mortal."
CLEAN = "All men are mortal.\nZoë is a man.\nTherefore, Zoë is mortal.\n"
FILES = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "decomposed": CLEAN.replace("ë", "e\u0308").encode(),
    "numbered": "# Barbara\n\n1. All men are mortal. \n(2) Zoë is a man.\n3) therefore Zoë is mortal.".encode(),
    **{
        name: text.format(*PREMISES, CONCLUSION).encode()
        for name, text in {
            "hashes": "#1 {}\n#2 {}\nTherefore {}",
            "headings": "# Premises\n{}\n{}\n# Conclusion\n{}",
            "tabs": "Premise 1\t{}\nPremise 2\t{}\nConclusion\t{}",
            "bare labels": "P1 {}\nP2 {}\n(C) {}",
            "bare numbers": "1 {}\n2 {}\nConclusion: {}",
            "one line": "{} {} So {}",
            "letters": "a) {}\nb) {}\nc) Hence {}",
            "bullets": "\uf0b7\t{}\n•\t{}\n-----\n{}",
            "quoted": '"{}"\n“{}”\n"Therefore {}"',
        }.items()
    },
    "labelled": "P1: All men are mortal.\r- Zoë is a man.\r∴ Zoë is mortal.".encode(),
}


def test_the_command_prints_the_functions_result(cli):
    result = fol_nli.argument(PREMISES, CONCLUSION)
    assert cli("argument", *PREMISES, "--therefore", CONCLUSION)[:2] == (0, f"{result}\n")
    assert "4. So Zoë is mortal. [1, 2]" in str(result)
    assert json.loads(
        cli("argument", "All men are mortal", "--therefore", "Some men are mortal", "--nonempty", "--json").out
    )["needed"] == [0]


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it(cli, tmp_path, name):
    (tmp_path / "argument.txt").write_bytes(FILES[name])
    printed = cli("argument", "--file", tmp_path / "argument.txt", "--json").out
    assert json.loads(printed) == fol_nli.argument(PREMISES, CONCLUSION).to_dict()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (CLEAN.encode("latin-1"), "Save it as UTF-8"),
        (b"", "at least one premise"),
        ((CLEAN + CLEAN).encode(), "one conclusion"),
        (b"All men are mortal\nMost men are tall", "Premise 2: 'Most'"),
        (b"3 dogs are brown.\nRex is a dog.\nTherefore Rex is brown.", "'3' is outside"),
        (b"Rex is a dog.\n2 Greeks are men.", "'2' is outside"),
        (b"Barbara\nAll men are mortal.", "only the word"),
        (b"- P(a)\nQ(a)", "a bullet or a negation"),
        (b"1. Rex is a dog.\n#2. Rex is a cat.", "a premise or a comment"),
        (b"(A) Rex is a dog.\n(B) Rex barks.\n(C) Rex bites.", "third premise or the conclusion"),
        (b" " * 3_000_000, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(cli, tmp_path, content, said):
    (tmp_path / "argument.txt").write_bytes(content)
    status, _, message = cli("argument", "--file", tmp_path / "argument.txt")
    assert (status, said in message) == (2, True)


@pytest.mark.parametrize("premise", ["All Romans are Europeans", "every Romans love all Germans"])
def test_a_pair_in_plain_english_is_sent_here(cli, premise):
    assert "fol-nli argument" in cli("label", premise, "all Romans love all Germans").err


def test_a_world_names_its_witnesses_and_exceptions():
    text = str(
        fol_nli.argument(
            ["Some cat chases every mouse.", "Jerry is a mouse.", "No mouse is a cat."], "Every cat is happy."
        )
    )
    assert "    a chases Jerry.\n" in text
    assert "Premise 1 is true: a is a cat, and a chases every mouse (the only one is Jerry)." in text
    assert "The conclusion is false: a is a cat, and a is not happy." in text


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_a_notebook_shows_pictures_and_numbered_steps():
    explanation = fol_nli.explain("all Germans love all Romans", "all Germans like all Romans")
    worlds, page = [case.world for case in explanation.cases if case.world], Page(explanation)
    assert (page.tags.count("svg"), page.tags.count("li")) == (3, len(explanation.cases[1].proof.steps))
    assert page.tags.count("circle") == sum(len(world.nouns) for world in worlds)
    assert Page(fol_nli.argument(["O'Neil sees some cat"])).tags.count("circle") == 2


def test_users_words_stay_text():
    result = fol_nli.argument(PREMISES)
    hostile = "<script>alert('x')</script>"
    scene = result.examples[0].scene._replace(
        names=[hostile], kinds=[[hostile]], acts={(0, 0): [hostile]}, lines=[hostile]
    )
    vars(result.examples[0])["scene"] = scene
    result.notes.append(hostile)
    assert "script" not in Page(result).tags
    assert Page(result).text.count(hostile) == 5


def test_the_docs_show_what_the_commands_print(cli):
    for page in ("arguments", "checking", "formulas", "engine", "scoring", "monotonicity"):
        text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
        command, shown = re.search(r"```text\n\$ fol-nli (.*?)\n(.*?)…?\n```", text, re.S).groups()
        assert cli(*shlex.split(command)).out.startswith(shown)


def test_several_files_are_joined(cli, tmp_path):
    for name, text in (("a", PREMISES[0]), ("b", PREMISES[1])):
        (tmp_path / name).write_text(text, encoding="utf-8")
    printed = cli("argument", "--file", tmp_path / "a", "--file", tmp_path / "b", "--therefore", CONCLUSION).out
    assert printed == f"{fol_nli.argument(PREMISES, CONCLUSION)}\n"


def test_the_repair_loop_of_the_docs():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/formulas.md").read_text(encoding="utf-8"), re.S)
    exec(code, names := {})
    assert (
        names["answer"]("?", lambda prompt: "P(a)\n∃x P(x)" if "never closed" in prompt else "P(a\nQ") == "entailment"
    )
