import re

import pytest

from tests.support import ROOT, warm_python


@pytest.mark.slow
def test_the_tutorial_runs_as_a_script(tmp_path):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), re.S))
    smaller = code.replace("size=6_000", "size=300").replace('"epochs": 16', '"epochs": 2')
    assert "size=300" in smaller
    assert '"epochs": 2' in smaller
    long = "all Romans" + " that not love not all not Romans" * 12 + " love all Romans"
    smaller += f"""
model = SiameseTransformer.from_pretrained(folders["transformer"][0])
tokenizer = fol_nli.models.SiameseTokenizer.from_pretrained(folders["transformer"][0])
print(model(**tokenizer({long!r}, {long!r}, return_tensors="pt")).logits.shape)
"""
    (tmp_path / "tutorial.py").write_text(smaller, encoding="utf-8")
    done = warm_python("tutorial.py", cwd=tmp_path)
    assert re.search(r"transformer +lstm +test_matched, both twins +[-+][\d.]+ +[-+][\d.]+ to [-+][\d.]+", done.stdout)
    assert done.stdout.count("The model said") == done.stdout.count("\nrelation  ") == 3
    assert done.stdout.endswith("torch.Size([1, 7])\n")
    assert "__main__" not in done.stderr
    assert (tmp_path / "germans.pdf").read_bytes().startswith(b"%PDF")
