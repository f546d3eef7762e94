import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.fixture
def set_up(tmp_path):
    """Runs `install` in a copy whose requirements count as installed, with an unsuitable `python3` first on PATH."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("setup.cfg", "constraints.txt"):
        (tmp_path / name).touch()
    (tools := tmp_path / "tools").mkdir()
    for name in ("dirname", "cat", "cksum", "cut", "touch"):
        (tools / name).symlink_to(shutil.which(name))
    (tools / "python3").write_text("#!/bin/sh\nexit 1\n")
    (tools / "python3").chmod(0o755)

    def run():
        script = "source scripts/environment.sh; pip() { :; }; install ''; python -c 'import sys; print(sys.prefix)'"
        return subprocess.run(
            [shutil.which("bash"), "-c", script], cwd=tmp_path, env={"PATH": str(tools)}, capture_output=True, text=True
        )

    return run


def test_without_a_suitable_python_it_says_which_and_leaves_nothing(set_up, tmp_path):
    done = set_up()
    assert (done.returncode, "needs Python 3.11 or later" in done.stderr) == (1, True)
    assert not (tmp_path / ".venv").exists()


@pytest.mark.slow
def test_a_later_python_on_the_path_replaces_a_useless_environment(set_up, tmp_path):
    shutil.copytree(tmp_path / "tools", tmp_path / ".venv/bin", symlinks=True)
    for name in ("pip", "python"):
        shutil.copy(tmp_path / "tools/python3", tmp_path / ".venv/bin" / name)
    (tmp_path / "tools/python3.13").symlink_to(sys._base_executable)
    assert set_up().stdout.strip() == str(tmp_path / ".venv")
