#!/usr/bin/env bash
# Sets up .venv, builds the benchmark into fol_nli/, and shows rows as `load_dataset` returns them.
source "$(dirname "$0")/environment.sh"
install ""

fol-nli build --out fol_nli
python - <<'PYTHON'
from datasets import load_dataset

from fol_nli import Relation

data = load_dataset("fol_nli")
print(f'\nload_dataset("fol_nli") has {data.num_rows}. The first test rows:')
for row in data["test"].select(range(7)):
    print(f"{row['premise']:>50}  {Relation(row['label']).symbol}  {row['hypothesis']}")
PYTHON
