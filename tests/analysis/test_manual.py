"""Follows each page of the manual as a reader would, in a folder that looks like a checkout."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, RUNNER
from manual import INTERPRETERS, examples_of

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_EXAMPLES = [page for page in PAGES if any(examples_of(page.read_text()))]


class Reader:
    def __init__(self, home):
        self.home = home
        self.folder = home / "assay"
        (self.folder / "build").mkdir(parents=True)
        (self.folder / "build/bin").symlink_to(RUNNER.parent)
        for name in "experiments", "share":
            subprocess.run(["cp", "-r", ROOT / name, self.folder], check=True)
        for name in "benchmarks", "core", "plugins":
            (self.folder / name).symlink_to(ROOT / name)
        self.add_program(self.folder / "dev", '[ "$1" = run ] && shift && exec runner "$@"')
        self.add_program(home / "bin/python3", f'exec {shlex.quote(sys.executable)} "$@"')
        self.environment = os.environ | {
            "PATH": f"{home / 'bin'}:{RUNNER.parent}:{os.environ['PATH']}",
            "ASSAY_PYTHON": sys.executable,
            "MPLBACKEND": "agg",
        }

    @staticmethod
    def add_program(path, command):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{command}\n")
        path.chmod(0o755)

    def run(self, text, language="sh"):
        place = self.home / "place"  # So that a `cd` lasts.
        if language == "sh":
            text = f"trap 'pwd >\"{place}\"' EXIT\n{text}"
        done = subprocess.run(
            [*INTERPRETERS[language], text],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if place.exists():
            self.folder = Path(place.read_text().strip())
        return done


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.stem)
def test_the_examples_run(page, tmp_path):
    reader = Reader(tmp_path)
    missing = set()
    for example in examples_of(page.read_text()):
        lacking = {need for need in example.needs if reader.run(need).returncode != 0}
        missing |= lacking
        if lacking:
            continue
        if example.save:
            (reader.folder / example.save).parent.mkdir(parents=True, exist_ok=True)
            (reader.folder / example.save).write_text(example.text)
            continue
        done = reader.run(example.text, example.language)
        where = f"{page.name}:{example.line}\n{example.text}\n{done.stdout}"
        print(where)  # With -s, these are the outputs to paste into the page.
        assert str(done.returncode) in example.exit.split(" or "), where
        for words in example.shows:
            assert words in done.stdout, where
    if missing:
        pytest.skip(f"{page.name} ran without the examples that need: {'; '.join(sorted(missing))}")


def without_code(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", without_code(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_links_lead_somewhere(page):
    broken = []
    prose = re.sub(r"`[^`\n]*`", "", without_code(page))
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert not broken


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
