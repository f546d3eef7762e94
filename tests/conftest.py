import gc
import os
import socket
import tempfile
from pathlib import Path
from typing import NamedTuple

# As in the `fol-nli` command: frequent collections would spend their time on the model libraries' lasting objects.
gc.set_threshold(50_000)

# The libraries read these when they are imported. Tests share no cache with the user, and reach no real Hub.
_CACHE = tempfile.TemporaryDirectory(prefix="fol-nli-tests-")
os.environ.pop("HF_TOKEN", None)
os.environ.update(
    HF_HOME=_CACHE.name,
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_XET="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    HF_EVALUATE_OFFLINE="1",
    OMP_NUM_THREADS="1",
    TOKENIZERS_PARALLELISM="false",
)
# Most tests expect a CPU's arithmetic. test_cuda.py starts a process that gets back the devices that were visible.
os.environ.setdefault("FOL_NLI_VISIBLE_DEVICES", os.environ.get("CUDA_VISIBLE_DEVICES", "0"))
os.environ["CUDA_VISIBLE_DEVICES"] = os.environ["FOL_NLI_VISIBLE_DEVICES"] if "FOL_NLI_TEST_CUDA" in os.environ else ""

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

from tests.support import PETS, ROOT  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown():
    """Each `Trainer.train` makes two full collections, which would walk every object of every imported library."""
    gc.collect()
    gc.freeze()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Runs `fol-nli` in this process. Any exception but an exit fails the test, as a traceback would."""
    from fol_nli.cli import main

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main(list(map(str, arguments)))
        return Outcome(exit_.value.code, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def reference():
    folder = Path(os.environ.get("FOL_NLI_REFERENCE", ROOT.parent / "shared" / "reference"))
    if not folder.is_dir():
        pytest.skip("The authors' published labels and weights are not here. Set FOL_NLI_REFERENCE to their folder.")
    return folder


@pytest.fixture(scope="session")
def small_build(tmp_path_factory):
    """fol-random and fol-unseen-words with 300 training rows."""
    from dataset_builder.languages.configs import Request
    from dataset_builder.release.build import build

    folder = tmp_path_factory.mktemp("small") / "data"
    build(folder, ["fol-unseen-words"], Request(size=300))
    return folder


@pytest.fixture
def pets(tmp_path):
    (tmp_path / "pets.toml").write_text(PETS)
    return tmp_path / "pets.toml"


@pytest.fixture
def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
