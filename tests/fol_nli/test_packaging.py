"""The wheel, installed outside the checkout where only the base dependencies can be imported."""

import shutil
import sysconfig
import venv
from pathlib import Path

import pytest

from fol_nli.loading import SHIPPED, baselines
from tests.support import ROOT, python, rows

pytestmark = pytest.mark.slow

NOT_IN_A_BASE_INSTALL = ("torch", "transformers", "accelerate", "evaluate", "matplotlib", "fol_nli", "__editable__")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs the interpreter of a new environment. Dependencies are linked in, so that no download is needed."""
    home = tmp_path_factory.mktemp("wheel")
    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "runs", "build", "dist", "fol_nli_data")
    shutil.copytree(ROOT, home / "source", ignore=litter)
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", home, home / "source")
    shutil.rmtree(home / "source")
    venv.create(home / "env", symlinks=True)
    (packages,) = (home / "env").glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not entry.name.startswith(NOT_IN_A_BASE_INSTALL):
            (packages / entry.name).symlink_to(entry)
    (home / "elsewhere").mkdir()

    def run(*arguments, **options):
        return python(*arguments, executable=home / "env/bin/python", cwd=home / "elsewhere", **options)

    run("-m", "pip", "install", "--no-deps", "--no-index", *home.glob("*.whl"))
    run.command = home / "env/bin/fol-nli"
    return run


def test_tasks_scores_and_pushes_need_no_torch(installed):
    script = """
import fol_nli
rows = fol_nli.llm.tasks(2, kind="world").to_dict()
print(fol_nli.llm.reward(completions=rows["solution"], **rows), fol_nli.evaluate(fol_nli.relations, split="test"))
"""
    assert installed("-c", script).stdout.strip() == "[1.0, 1.0] <Report on fol-random: test 100.0%>"
    assert "trees.py" in installed(installed.command, "push", "model", "trnn", "me/trnn", "--dry-run").stdout


def test_it_builds_and_loads_without_torch(installed):
    installed(installed.command, "build", "fol-longer", "--size", "50")
    installed(installed.command, "link")
    script = """
import importlib.util, datasets, fol_nli
from pathlib import Path
assert importlib.util.find_spec("torch") is None
assert "site-packages" in str(Path(fol_nli.__file__).resolve())
print(len(fol_nli.load(data="fol_nli_data", split="train")), len(datasets.load_dataset("fol_nli")["train"]))
print(fol_nli.load("fol-unseen-length", split="test")[0]["id"])
print(sorted(path.name for path in Path(fol_nli.baseline("gru")).iterdir() if path.is_file()))
print(len(list(fol_nli.loading.SHIPPED.rglob("*yaml"))))
"""
    assert installed("-c", script).stdout.splitlines() == [
        "50 30000",
        rows("fol-unseen-length", "test")[0]["id"],
        str(sorted(path.name for path in baselines()["gru"].iterdir() if path.is_file())),
        str(len(list(SHIPPED.rglob("*yaml")))),
    ]


@pytest.mark.parametrize("arguments", [["train", "gru"], ["evaluate", "gru"], ["reproduce"]])
def test_model_commands_say_what_to_install(installed, arguments):
    done = installed(installed.command, *arguments, check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: This needs torch")
    assert 'pip install ".[models]"' in done.stderr
