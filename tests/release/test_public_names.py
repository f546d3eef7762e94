"""A program written against a release keeps working."""

import json
import pkgutil
import re
from pathlib import Path

import pytest

import fol_nli
from tests.release.surface import JSON_COMMANDS, commands, json_keys, parameters
from tests.support import ROOT, warm_python

RELEASES = {path.parent.name: json.loads(path.read_bytes()) for path in Path(__file__).parent.glob("*/public.json")}
PAGE = ROOT / "docs/public.md"


@pytest.mark.parametrize(
    ("release", "name"), [(one, name) for one in sorted(RELEASES) for name in RELEASES[one]["names"]]
)
def test_a_name_takes_the_same_arguments(release, name):
    then, now = RELEASES[release]["names"][name], parameters(name)
    if name.endswith("llm:tasks"):  # The changelog has this break.
        then = [one.replace("kind='relation'", "kind='validity'") for one in then]
    if then is None:
        assert now is None
    else:
        # An argument that was required may gain a default. One that had a default keeps it.
        kept = [new if "=" in old else new.partition("=")[0] for old, new in zip(then, now, strict=False)]
        assert kept == then
        assert all("=" in added for added in now[len(then) :])


def test_commands_keep_their_arguments_and_flags():
    now = commands()
    for release in RELEASES.values():
        for command, flags in release["commands"].items():
            assert set(flags) <= set(now[command]), command


def test_json_keeps_its_keys(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pairs.csv").write_text("premise,hypothesis,label\nall dog bark,some dog bark,<\n")
    for name, arguments in JSON_COMMANDS.items():
        then = {key for release in RELEASES.values() for key in release["json_keys"][name]}
        assert then <= json_keys(json.loads(cli(*arguments).out)), name


def test_an_explanation_keeps_its_attributes():
    explanation = fol_nli.explain("all Germans love all Romans", "all Germans like all Romans")
    assert explanation.relation is fol_nli.Relation.FORWARD_ENTAILMENT
    assert [bool(case.world) for case in explanation.cases] == [True, False, True, True]
    assert [axiom.reason for axiom in explanation.cases[1].axioms] == ["love < like"]
    assert explanation.export("tptp", explanation.cases[1].case).count("fof(") > 2


def test_the_page_lists_every_public_name_and_command():
    page = PAGE.read_text(encoding="utf-8")
    names = [name for module in ("fol_nli", "fol_nli.models") for name in pkgutil.resolve_name(module).__all__]
    names += [command.removeprefix("fol-nli ") for command, flags in commands().items() if flags]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.slow
def test_the_readmes_python_example_runs():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    printed = warm_python("-c", "".join(examples), cwd=ROOT).stdout.splitlines()
    assert printed[:2] == ["entailment", "<"]
    assert "'label': 'forward_entailment'" in printed[-1]
