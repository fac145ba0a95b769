"""Every rule's page has the form that `clport explain` and the reports read, and a lint rule's examples are true."""

import re
import shlex

import pytest

from harness import ROOT

PAGES = sorted((ROOT / "docs" / "rules").glob("*.md"))
FORM = re.compile(
    r"# (?P<id>[a-z0-9-]+)\n\n.+?\n\nStage: (?P<stages>[^.]+)\. Severity: (?P<severity>error|warning|advice)\.\n\n.+?"
    r"\n## Bad\n.*?```\w*\n(?P<bad>.*?)```\n.*?## Good\n.*?```\w*\n(?P<good>.*?)```\n.*",
    re.DOTALL,
)
LINT_PAGES = [page for page in PAGES if re.search(r"^Stage: lint\b", page.read_text(), re.MULTILINE)]
# The engine raises these, of the project file and of comments.
INPUT_RULES = {"misspelt-option", "misspelt-requirement", "misspelt-suppression", "option-spelling", "vendor-option"}


def lint(clport, example):
    if example.startswith("[[program]]"):
        clport.write("clport.toml", example)
        clport.write("example.cl", "kernel void k(global int *x) { x[get_global_id(0)] = 1; }")
        return clport("lint")
    flags = re.match(r"// clport: (.*)", example)
    clport.write("example.cl", example)
    return clport("lint", "example.cl", *shlex.split(flags[1] if flags else ""))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page_has_the_form(page):
    parts = FORM.fullmatch(page.read_text())
    assert parts
    assert parts["id"] == page.stem


def test_every_rule_of_the_table_has_a_page_that_agrees_with_it(clport):
    table = {id: facts for id, *facts in (line.split(maxsplit=2) for line in clport("explain").out.splitlines())}
    texts = {page.stem: page.read_text() for page in PAGES}
    assert table == {
        id: [FORM.fullmatch(text)["severity"], " ".join(text.split("\n\n")[1].split())] for id, text in texts.items()
    }


def test_every_lint_rule_has_a_page_and_samples():
    sources = "".join(file.read_text() for file in (ROOT / "harness" / "backends" / "clang").rglob("*.cpp"))
    rules = re.findall(r'Rule\s+\w+\(\s*"([a-z0-9-]+)"', sources)
    assert set(rules) == {page.stem for page in LINT_PAGES} - INPUT_RULES
    assert set(rules) <= {file.stem for file in (ROOT / "tests" / "samples").iterdir()}


@pytest.mark.parametrize("page", LINT_PAGES, ids=lambda page: page.stem)
def test_examples_are_bad_and_good(clport, page):
    parts = FORM.fullmatch(page.read_text())
    assert lint(clport, parts["bad"]).rules() == {page.stem}
    good = lint(clport, parts["good"])
    assert (good.status, good.rules()) == (0, set())
