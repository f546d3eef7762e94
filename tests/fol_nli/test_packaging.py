"""The wheel, installed outside the checkout where only the base dependencies can be imported."""

import shutil
import sysconfig
import venv
from pathlib import Path

import pytest

from fol_nli.loading import baselines
from tests.support import ROOT, python, rows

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


def test_it_builds_and_loads_without_torch(installed):
    installed(installed.command, "build", "fol-longer", "--size", "50")
    installed(installed.command, "link")
    script = """
import importlib.util, datasets, fol_nli
from pathlib import Path

pytestmark = pytest.mark.slow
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
        "10",
    ]


@pytest.mark.parametrize("arguments", [["train", "gru"], ["evaluate", "gru"], ["reproduce"]])
def test_model_commands_say_what_to_install(installed, arguments):
    done = installed(installed.command, *arguments, check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: This needs torch")
    assert 'pip install ".[models]"' in done.stderr
