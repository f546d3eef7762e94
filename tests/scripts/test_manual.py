"""The manual's links lead somewhere, and its examples run as they are written."""

import re

import pytest

from tests.support import ROOT, warm_python

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            path = page.parent / target if target else page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append((page.name, target, anchor))
    assert broken == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("data", ["<Report on fol-random: test 9", "Paired differences"]),
        ("splits", []),
        ("logic", ["forward_entailment\n[3 4]"]),
        ("monotonicity", ["<\n>\n#\n<Report on monotonicity-random: test 99"]),
        ("nested", ["forward_entailment\n0.", "1 Romans love children\n[('Romans', 'subject', 0), ('Germans', 'sub"]),
        ("llm", ["right=True", "<Report on prompts-validity", "True\nthe cited premises are true"]),
    ],
)
def test_a_pages_examples_run(tmp_path, page, printed):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(encoding="utf-8"), re.DOTALL)
    # test_rewards.py runs those of TRL, with a tiny model.
    output = warm_python("-c", "\n".join(block for block in blocks if "from trl" not in block), cwd=tmp_path).stdout
    assert [text for text in printed if text not in output] == []
    assert page != "splits" or len(list(tmp_path.glob("runs/fol-nested/*/model.safetensors"))) == 1
