import re

import pytest

from tests.support import ROOT, warm_python


@pytest.mark.slow
def test_the_tutorial_runs_as_a_script(tmp_path):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), re.S))
    smaller = code.replace("size=10_000", "size=1_000").replace("epochs=20", "epochs=1")
    assert "size=1_000" in smaller
    assert "epochs=1)" in smaller
    (tmp_path / "tutorial.py").write_text(smaller, encoding="utf-8")
    out = warm_python("tutorial.py", cwd=tmp_path).stdout
    assert re.search(r"transformer +gru +test_held_out +[-+][\d.]+ +[-+][\d.]+ to [-+][\d.]+", out)
    assert out.count("The model said") == out.count("\nrelation  ") == 3
