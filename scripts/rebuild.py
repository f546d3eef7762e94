"""Rebuilds configs in a temporary folder, checks that they equal the shipped ones, and shows loaded rows."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from datasets import disable_progress_bars, load_dataset

from dataset_builder.release.manifest import Manifest
from dataset_builder.release.parquet import rows_hash_of
from fol_nli import Relation
from fol_nli.loading import SHIPPED


def differing(built: Path, shipped: Path) -> list[str]:
    """The built configs whose rows are not those in the shipped files."""
    return [
        name
        for name, config in Manifest.load(built).configs.items()
        if any(rows_hash_of(shipped / file.path) != file.rows_hash for file in config.files())
    ]


def main() -> None:
    parser = argparse.ArgumentParser("scripts/build.sh", description=__doc__)
    parser.add_argument("--all", action="store_true", help="every config, not only those of the two papers")
    everything = parser.parse_args().all
    configs = Manifest.load(SHIPPED).configs.items()
    names = [
        name
        for name, config in configs
        if everything or (config.layout == "pairs" and "nested" not in config.languages)
    ]

    with tempfile.TemporaryDirectory() as folder:
        print(f"Building {len(names)} configs from their seeds.", flush=True)
        command = [sys.executable, "-m", "fol_nli", "build", *names, "--out", folder]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as building:
            # Its advice on loading names a folder that is about to go.
            sys.stderr.writelines(line for line in building.stderr or () if not line.startswith("Load it with"))
        if building.returncode:
            sys.exit(building.returncode)
        if changed := differing(Path(folder), SHIPPED):
            sys.exit(f"These rebuilt configs differ from the shipped ones: {', '.join(changed)}.")
    rows = sum(config.rows for name, config in configs if name in names)
    print(f"All {rows:,} rebuilt rows equal the shipped ones: {', '.join(names)}.")

    disable_progress_bars()
    data = load_dataset("fol_nli")
    print(f'\nload_dataset("fol_nli") has {data.num_rows}. The first test rows:')
    for row in data["test"].select(range(7)):
        print(f"{row['premise']:>50}  {Relation(row['label']).symbol}  {row['hypothesis']}")


if __name__ == "__main__":
    main()
