"""Every command and example in the manual is run, page by page in an empty folder, and must print what is shown.

A `console` block holds commands and their output, and a `pycon` block Python; `...` stands for anything. A block whose
first line is a comment naming a file, such as `# house.toml`, is written to that file. An `sh` block is not run: those
hold what a test cannot do, such as installing, serving, or waiting minutes.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def run_commands(text):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        script = f'zdice() {{ "{sys.executable}" -m zdice "$@"; }}; {command}'
        done = subprocess.run(
            ["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        assert doctest.OutputChecker().check_output(shown, done.stdout, LOOSELY), f"{command}\n{done.stdout}"
        assert done.returncode in (0, 1) or done.stdout.strip() in shown, f"{command}\n{done.stdout}"


@pytest.mark.large
@pytest.mark.skipif(os.name == "nt", reason="the commands are written for a POSIX shell")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_what_really_happens(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in blocks(page):
        if language == "console":
            run_commands(text)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=LOOSELY).run(example, clear_globs=False).failed
            names = example.globs
        elif named := re.match(r"# (\S+\.\w+)\n", text):
            Path(named[1]).write_text(text, "utf-8")
        elif language == "python":
            exec(text, names)


def test_a_wrong_output_would_be_noticed():
    run_commands("$ echo one two\none ...\n")
    with pytest.raises(AssertionError):
        run_commands("$ echo one two\nthree ...\n")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results" / "README.md"], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], (path, anchor)
