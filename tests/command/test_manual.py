"""The commands in the manual's console blocks run, and print what it shows."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = {
    str(p.relative_to(ROOT)): p
    for p in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}


def examples(page):
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, *shown = example.splitlines()
            yield command, [line.strip() for line in shown if line.strip() != "..."]


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if any(examples(page))])
def test_console_blocks(tfdig, fixtures, tmp_path, name):
    folder = shutil.copytree(fixtures, tmp_path / "fixtures")
    for command, shown in examples(PAGES[name]):
        program, *words = shlex.split(command, comments=True)
        assert program == "tfdig"
        status = re.search(r"# exit (\d)$", command)
        done = tfdig(*words, cwd=folder, exit=int(status[1]) if status else 0)
        for line in shown:
            assert line in done.out + done.err, command


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    prose = re.sub(r"^```.*?^```", "", PAGES[name].read_text(), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
