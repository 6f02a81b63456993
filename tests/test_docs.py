"""The docs' examples run as typed, and their links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_examples_of_a_page_run_in_order(page, tmp_path):
    for block in blocks(page, r"\w+"):
        if named := re.match(r"# ([\w-]+\.(?:toml|py))\n", block):
            (tmp_path / named[1]).write_text(block, "utf-8")
    code = "\n".join(blocks(page, "python"))
    (tmp_path / "test_page.py").write_text(code, "utf-8")
    runner = ["-m", "pytest"] if "def test_" in code else []
    finished = subprocess.run(
        [sys.executable, *runner, "test_page.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
