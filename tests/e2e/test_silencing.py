"""Silencing changes a finding's verdict, never what is checked."""

import json

import pytest

from cases import run_case

CASE = 'kernel = "k"\nglobal = [4]\nargs.y = { count = 4 }\nexpect.y = { fill = 1 }\n'
STRUCT = "typedef struct {\nint a;\nint b;\n} S;\nkernel void k(global S* s) { s[0].a = s[1].b; }\n"


def layout(clport, host, *flags):
    clport.write("h.h", f"struct S {{ {host} }};\n")
    return clport("layout", "k.cl", "--host", "h.h", "--no-devices", *flags)


def open_messages(outcome):
    return {finding["message"].split()[0] for finding in outcome.findings() if not finding["baselined"]}


@pytest.mark.parametrize("accept", ["--write-baseline", "--results"])
@pytest.mark.parametrize(
    ("host", "new"),
    [
        ("float a; int b;", set()),
        ("float a; float b;", {"S.b"}),
        ("float a; int b; char z[100];", {"S"}),
        ("short a; int b;", {"S.a"}),
    ],
)
def test_an_accepted_mismatch_does_not_accept_the_next(clport, accept, host, new):
    clport.write("k.cl", STRUCT)
    layout(clport, "float a; int b;", accept, "known.json")
    outcome = layout(clport, host, "--baseline", "known.json")
    assert (outcome.status, open_messages(outcome)) == (1 if new else 0, new)


def test_a_baseline_accepts_all_mismatches_that_were_there(clport):
    clport.write("k.cl", STRUCT)
    layout(clport, "float a; float b;", "--write-baseline", "known.json")
    for host in ("float a; float b;", "int a; float b;"):
        assert layout(clport, host, "--baseline", "known.json").status == 0
    known = json.loads((clport.folder / "known.json").read_text())
    released = [{key: entry[key] for key in ("file", "rule", "fingerprint")} for entry in known["findings"]]
    clport.write("released.json", json.dumps({"format": 1, "findings": released}))
    assert layout(clport, "float a; float b;", "--baseline", "released.json").status == 0


def test_a_comment_accepts_the_mismatch_of_its_own_member(clport):
    clport.write("k.cl", STRUCT.replace("int a;", "int a; // clport: ignore struct-layout"))
    assert layout(clport, "float a; int b;").status == 0
    assert open_messages(layout(clport, "float a; float b;")) == {"S.b"}


def test_a_case_whose_program_does_not_build_never_passes(clport, pocl):
    clport.write("third_party/lib.h", "float h(float x) { return x +* ; }\n")
    source = '#include "third_party/lib.h"\nkernel void k(global float* y) { y[get_global_id(0)] = 7; }\n'
    run_case(clport, CASE, "--write-baseline", "known.json", source=source)
    check = run_case(clport, CASE, "--baseline", "known.json", source=source).check()
    assert (check["status"], check["reason"]) == ("skip", "the program does not build, so the case never ran")
    clport.write("clport.toml", '[[suppress]]\npaths = ["third_party"]\n')
    assert run_case(clport, CASE, source=source).check()["status"] == "skip"


def test_a_launch_that_was_stopped_never_passes(clport, pocl):
    clport.write("clport.toml", '[[suppress]]\nrules = ["out-of-bounds"]\n')
    outcome = run_case(clport, CASE, source="kernel void k(global float* y) { y[get_global_id(0)] = 7; y[5000] = 1; }")
    assert outcome.check()["status"] == "skip" and "nothing was compared" in outcome.check()["reason"]
    assert outcome.results["kernels"][0]["stages"] == []


def test_a_silenced_fault_does_not_hide_an_unwritten_element(clport, oclgrind):
    clport.write("clport.toml", '[[suppress]]\nrules = ["data-race"]\n')
    source = "kernel void k(global float* y) { y[0] = y[0] * NAN + get_global_id(0); }"
    outcome = run_case(clport, CASE.replace("fill = 1", "fill = nan"), device=oclgrind, source=source)
    assert outcome.rules() == {"wrong-result"}


@pytest.mark.parametrize(("reads", "status"), [(600, "fail"), (60000, "skip")])
def test_silenced_reports_do_not_use_up_oclgrinds_limit_unsaid(clport, oclgrind, reads, status):
    source = """
        kernel void k(global const int *x, global int *y, global int *sum, int n) {
            int t = 0;
            for (int i = 0; i < n; i++)
                t += x[4 + i]; // clport: ignore out-of-bounds
            y[get_global_id(0)] = t;
            sum[0] += 1;
        }
        """
    case = f"""
        kernel = "k"
        global = [2]
        local = [2]
        only_runs = true
        args = {{ n = {reads}, x = {{ count = 4, fill = 0 }}, y = {{ count = 2 }}, sum = {{ count = 1, fill = 0 }} }}
        """
    check = run_case(clport, case, device=oclgrind, source=source).check()
    assert check["status"] == status and ("limit of errors" in check["reason"]) == (status == "skip")


def test_a_silenced_parse_error_leaves_a_gap_that_is_told(clport):
    clport.write("k.cl", "kernel void k(global float* y) { y[0] = (1; }\n")
    clport("lint", "--write-baseline", "known.json")
    outcome = clport("lint", "--baseline", "known.json")
    assert outcome.status == 0 and all("syntax error" in check["reason"] for check in outcome.checks())
    assert "partly checked" in outcome.out and "left out 1 kernel" in outcome.out
    assert clport("lint", "--baseline", "known.json", "--fail-on-skip").status == 1


def test_a_run_that_checked_nothing_leaves_the_baseline(clport):
    clport.write("a.cl", "kernel void k(global float* y) { y[0] *= 0.5; }\n")
    (clport.folder / "empty").mkdir()
    clport("lint", "--write-baseline", "known.json")
    before = (clport.folder / "known.json").read_text()
    assert clport("lint", "empty", "--write-baseline", "known.json").status == 77
    assert (clport.folder / "known.json").read_text() == before


@pytest.mark.parametrize(("rules", "status"), [('"recursion"', 1), ("'recursion', 'double-literal'", 0)])
def test_rules_in_quotes_are_the_only_ones_that_a_comment_ignores(clport, rules, status):
    clport.write("k.cl", f"kernel void k(global float* y) {{ y[0] *= 0.5; }} // clport: ignore {rules}\n")
    assert clport("lint", "k.cl").status == status
