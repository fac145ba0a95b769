"""What `report --against` calls new, worse and fixed."""

import html
import re

import pytest
from result_files import check, finding, write_results

FAULT = finding(fingerprint="a")


def changes(clport, old, new):
    """The items of the lists of what is new, worse and fixed."""
    assert clport("report", new, "--against", old, "-o", "page.html").status == 0
    page = (clport.folder / "page.html").read_text()
    lists = {kind: re.search(f'(?s)id="{kind}">.*?</ul>', page)[0] for kind in ("new", "worse", "fixed")}
    items = {kind: re.findall(r"(?s)<li>(.*?)</li>", text) for kind, text in lists.items()}
    return {
        kind: [html.unescape(re.sub("<.*?>", "", item)) for item in found] for kind, found in items.items() if found
    }


def failing(*findings, **more):
    return check("fail", findings=findings, **more)


@pytest.mark.parametrize(
    ("old", "new", "way"),
    [
        ([failing(FAULT), check(on="b")], [failing(FAULT), failing(FAULT, on="b")], "now also on b"),
        ([failing(FAULT)], [failing(FAULT), failing(FAULT, subject="b.cl")], "now also in b.cl"),
        ([check(findings=[FAULT | {"severity": "warning"}])], [failing(FAULT)], "it was a warning"),
        ([check(findings=[FAULT | {"baselined": True}])], [failing(FAULT)], "it was in the baseline"),
        ([failing(FAULT)], [failing(finding(line=1, fingerprint="b", further=[FAULT]))], "2 lines, up from 1"),
        ([check("crash", reason="SIGSEGV")], [check("crash", on=on, reason="SIGSEGV") for on in "ab"], "on a and b"),
    ],
)
def test_a_fault_that_grew_is_worse_and_one_that_shrank_is_not(clport, old, new, way):
    files = write_results(clport, "old.json", *old), write_results(clport, "new.json", *new)
    found = changes(clport, *files)
    assert list(found) == ["worse"] and way in found["worse"][0]
    assert way.startswith("on ") or changes(clport, *reversed(files)) == {}


@pytest.mark.parametrize(
    ("values", "way"),
    [
        ("[2, 2, 0]", "2 wrong elements of 'y', up from 1"),
        ("[9, 0, 0]", "'y' is off by 9, up from 2"),
        ("[nan, 0, 0]", "'y' is off by inf, up from 2"),
        ("[1.5, 0, 0]", None),
    ],
)
def test_a_wrong_result_that_is_further_off_is_worse(clport, values, way):
    clport.write("k.cl", "kernel void k(global float* y) { y[0] += 0; }")
    for results, given in (("old.json", "[2, 0, 0]"), ("new.json", values)):
        expected = "expect.y = { fill = 0, abs = 0.1 }"
        clport.write("k.case.toml", f'source = "k.cl"\nkernel = "k"\nglobal = 1\nargs.y.values = {given}\n{expected}')
        clport("simulate", "--target", "cl1.2-min", "--results", results)
    found = changes(clport, "old.json", "new.json")
    assert (list(found) == ["worse"] and way in found["worse"][0]) if way else found == {}


@pytest.mark.parametrize(("flags", "kinds"), [(["--advice"], ["fixed"]), ([], [])])
def test_advice_is_fixed_only_if_it_was_asked_for_again(clport, flags, kinds):
    old = write_results(clport, "old.json", check(id="a", findings=[finding("native-precision", "advice")]))
    new = write_results(clport, "new.json", check(id="a"), command=["clport", "lint", *flags])
    assert list(changes(clport, old, new)) == kinds
