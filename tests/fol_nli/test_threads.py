"""Every public function gives the same result from many threads as from one.

Each test starts a fresh process, since the races are in caches and imports that are filled on first use.
"""

import pytest

import fol_nli
from tests.support import warm_python

RUNNER = """
import sys
from concurrent.futures import ThreadPoolExecutor
import fol_nli

class Watched(type(sys)):
    def __setattr__(self, name, value):
        # Two threads that redirect the stream may restore it in the wrong order. That is rare, so any redirect fails.
        assert name != "stdout", "sys.stdout was replaced"
        super().__setattr__(name, value)

sys.__class__ = Watched
sys.setswitchinterval(1e-5)
{jobs}
with ThreadPoolExecutor(8) as pool:
    together = list(pool.map(lambda job: job(), jobs))
sys.setswitchinterval(0.005)
print([number for number, (found, wanted) in enumerate(zip(together, {expected}, strict=True)) if found != wanted])
"""


def differing(jobs, expected="(job() for job in jobs)", cwd=None):
    return warm_python("-c", RUNNER.format(jobs=jobs, expected=expected), cwd=cwd, hugging_face=False).stdout.strip()


@pytest.mark.slow
def test_labels():
    jobs = """
import pyarrow.parquet as pq
batches = [
    (batch.to_pydict(), semantics)
    for config, semantics, rows in (
        ("fol-random", "complete", 7500), ("fol-random", "paper", 2000), ("monotonicity-random", "complete", 1000),
        ("fol-nested", "complete", 800),
    )
    for batch in pq.read_table(fol_nli.loading.SHIPPED / "data" / config / "test.parquet")[:rows].to_batches(100)
]
jobs = [lambda b=b, s=s: fol_nli.relations(b["premise"], b["hypothesis"], s).tolist() for b, s in batches]
"""
    assert differing(jobs, '(batch["label"] for batch, _ in batches)') == "[]"


@pytest.mark.slow
def test_rows_evidence_tasks_and_scores(tmp_path):
    jobs = """
def explained(seed):
    return [fol_nli.explain(r["premise"], r["hypothesis"]).to_dict() for r in fol_nli.generate(4, "nested", seed, 6)]

def rewarded(seed):
    rows = fol_nli.llm.tasks(6, 2, "world", seed).to_dict()
    return rows, fol_nli.llm.reward(completions=rows["solution"], **rows)

def held_out(seed):
    data = fol_nli.hold_out(f"h{seed}", lambda p, h: p.object == "Germans", size=60, seed=seed, out="data")
    return data["train"].to_dict(), fol_nli.load(f"h{seed}", "test", data="data").to_dict()

kinds = [
    explained, rewarded, held_out,
    lambda seed: fol_nli.argument(["All geese chase some mice.", f"Ann is a n{seed}."], "Ann is a goose.").to_dict(),
    lambda seed: fol_nli.generate(200, seed=seed).to_dict(),
    lambda seed: fol_nli.generate(200, "monotonicity", seed).to_dict(),
    lambda seed: fol_nli.evaluate(fol_nli.relations, "fol-longer", sample=50 + seed).to_dict(),
    lambda seed: fol_nli.evaluate(fol_nli.relations, "fol-longer", "test", sample=5 + seed).rows().to_dict(),
    lambda seed: fol_nli.load("fol-longer", "validation")[seed],
    lambda seed: fol_nli.overlap(fol_nli.load("fol-longer", "validation").take(5 + seed), "fol-longer").to_dict(),
]
jobs = [lambda kind=kind, seed=seed: kind(seed) for seed in range(3) for kind in kinds]
"""
    assert differing(jobs, cwd=tmp_path) == "[]"


@pytest.mark.slow
def test_training_and_models(small_build, tmp_path):
    jobs = f"""
import tempfile

def trained(seed):
    folder = fol_nli.train("gru", seed=seed, data={str(small_build)!r}, out=tempfile.mkdtemp(dir="."), epochs=1)
    return (folder / "model.safetensors").read_bytes()

def scored(seed):
    return fol_nli.evaluate(("trnn", "gru")[seed % 2], split="test", sample=50).to_dict()

jobs = [lambda kind=kind, seed=seed: kind(seed) for seed in range(3) for kind in (trained, scored)]
"""
    assert differing(jobs, cwd=tmp_path) == "[]"


def test_datasets_share_a_fingerprint_only_if_they_share_their_rows():
    # `datasets` finds the cached result of a `map` by it.
    rows = fol_nli.load("fol-longer", "validation").take(9)
    made = [rows, fol_nli.generate(9, seed=0), fol_nli.generate(9, seed=1), fol_nli.overlap(rows, "fol-longer")]
    assert len({dataset._fingerprint for dataset in made}) == len(made)
    assert fol_nli.generate(9, seed=1)._fingerprint == made[2]._fingerprint
