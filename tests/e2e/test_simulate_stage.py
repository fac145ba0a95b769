"""How the stage fits with the others, and what it does where a case is too large."""

import json

import pytest
from simulated import Kernel, simulate_table

from harness import require_driver

# Only a launch shows the first, and PoCL forgives both.
KERNELS = """
kernel void wide(global const int* x, global int* y) { y[0] = mul24(x[0], 1); }
kernel void racy(global int* y) {
    local int s[4];
    s[get_local_id(0)] = 1;
    y[get_local_id(0)] = s[0];
}
"""
WIDE = """
source = "k.cl"
kernel = "wide"
global = [1]
args = { x = { values = [20000000] }, y = { count = 1 } }
expect.y = { values = [20000000] }
"""
ONE_TARGET = ("--target", "cl1.2-min")


@pytest.fixture
def project(clport):
    clport.write("k.cl", KERNELS.partition("kernel void racy")[0])
    clport.write("k.case.toml", WIDE)
    return clport


def check(clport, *flags):
    return clport("check", "--device", require_driver("pocl"), *ONE_TARGET, *flags)


def test_unasked_it_shows_its_findings_and_fails_nothing(project):
    outcome = check(project, "--fail-on", "warning", "--sarif", "out.sarif", "--html", "out.html")
    assert (outcome.status, outcome.rules(stage="simulate")) == (0, {"undefined-result"})
    assert "fails nothing without --simulate" in outcome.out
    assert [
        result["level"] for result in json.loads((project.folder / "out.sarif").read_text())["runs"][0]["results"]
    ] == ["warning"]
    assert outcome.results["kernels"][0]["stages"] == ["lint", "build", "run", "simulate"]


@pytest.mark.parametrize(
    ("key", "flags", "statuses"),
    [
        ("", ["--simulate"], ["fail"]),
        ("simulate = true", [], ["fail"]),
        ("simulate = false", [], []),
        ("simulate = false", ["--simulate"], ["fail"]),
        ("simulate = true", ["--no-simulate"], []),
        ("simulate = true", ["--no-devices"], []),
    ],
)
def test_the_command_line_and_the_project_file_decide(project, key, flags, statuses):
    project.write("clport.toml", key)
    outcome = check(project, *flags)
    assert [one["status"] for one in outcome.checks(stage="simulate")] == statuses
    assert outcome.status == len(statuses)


def test_its_own_command_fails_and_needs_no_driver(project):
    project.write("clport.toml", "simulate = false")
    no_driver = {"OCL_ICD_VENDORS": str(project.folder / "none")}
    assert project("simulate", env=no_driver).status == 1
    assert project("simulate", "--advisory", env=no_driver).status == 0


def test_unasked_a_mistake_that_only_a_target_shows_fails_nothing(clport):
    clport.write(
        "k.cl", "#if __OPENCL_VERSION__ > 120\nkernel void wide(global int* x, global int* y) { *y = *x; }\n#endif"
    )
    clport.write("k.case.toml", WIDE)
    outcome = check(clport)
    assert (outcome.status, outcome.check(stage="simulate")["status"]) == (0, "skip")
    assert check(clport, "--simulate").status == 2


def test_init_asks_for_it(project):
    assert project("init").status == 0
    assert check(project).status == 1


def test_a_fault_that_lint_reports_too_is_one_finding_under_one_baseline(clport):
    clport.write("k.cl", KERNELS.replace("= 1;", "= get_local_id(0);"))
    clport.write(
        "k.case.toml", 'source = "k.cl"\nkernel = "racy"\nglobal = [4]\nlocal = [4]\nargs.y.count = 4\nonly_runs = true'
    )
    assert clport("lint", "--write-baseline", "old.json").status == 1
    outcome = check(clport, "--simulate")
    assert outcome.rules(stage="lint") == outcome.rules(stage="simulate") == {"data-race"}
    assert outcome.out.count("[data-race]") == 1
    assert [
        finding["baselined"] for finding in clport("simulate", *ONE_TARGET, "--baseline", "old.json").findings()
    ] == [True]


def test_a_silenced_fault_hides_no_wrong_result(clport):
    clport.write(
        "k.cl",
        "kernel void wide(global int* x, global int* y) {\n*y = mul24(*x, 1); // clport: ignore undefined-result\n}",
    )
    clport.write("k.case.toml", WIDE)
    outcome = clport("simulate", *ONE_TARGET)
    assert (outcome.status, outcome.rules()) == (1, {"wrong-result"})


def test_targets_that_behave_alike_share_one_run(clport):
    clport.write("k.cl", "kernel void wide(global const int* x, global int* y) { y[0] = sizeof(size_t); }")
    clport.write(
        "count.py", "def count(y):\n    with open(__file__ + '.log', 'a') as log:\n        log.write(str(y[0]))"
    )
    clport.write("k.case.toml", WIDE.partition("expect")[0] + 'check = "count.py:count"')
    assert [one["status"] for one in clport("simulate").checks()] == ["pass"] * 4
    assert (clport.folder / "count.py.log").read_text() == "48"


LARGE = "global = [32768]\nlocal = [64]\nargs.y = { count = 32768 }\nargs.t = { count = 32768 }\n"
SLOW = "uint v = 0; for (int k = 0; k < 1000; ++k) v += k & 1;\n"


def test_a_large_launch_is_sampled(clport):
    steps = (
        '\nstep = [{ kernel = "right" }, { kernel = "gather", args = { x = "y", y = "t" } }]\nexpect.t = { fill = 1 }'
    )
    table = {
        "right": Kernel(SLOW + "y[i] = v;", case=LARGE + "expect.y = { fill = 500 }"),
        "wrong_at_the_end": Kernel(SLOW + "y[i] = v + (i == 32767);", case=LARGE + "expect.y = { fill = 500 }"),
        # Its index would be unset, had it not been for the groups that are left out.
        "gather": Kernel("y[i] = x[x[i]] / 500;", case=LARGE + steps),
    }
    checks = simulate_table(clport, table)
    assert {name: (one["status"], one["sampled"]) for name, one in checks.items()} == {
        "right": ("pass", True),
        "wrong_at_the_end": ("fail", True),
        "gather": ("pass", True),
    }
    assert "of 512 work-groups, and only what they alone wrote was compared" in checks["right"]["reason"]
    assert "y[32767] = 501" in checks["wrong_at_the_end"]["findings"][0]["message"]
    assert "watched and not compared" in checks["gather"]["reason"]


def test_an_endless_loop_is_a_stated_stop(clport):
    (one,) = simulate_table(clport, {"k": Kernel("while (x[0] == 0);")}).values()
    assert one["status"] == "skip"
    assert "stopped after 100 million instructions, at line 6 of k.cl" in one["reason"]


def test_places_are_those_of_the_files_as_saved(clport):
    clport.write("my headers/part.h", b"\xef\xbb\xbf// caf\xe9\r\nint part(int a, int b) {\r\n\treturn a / b;\r\n}\r\n")
    clport.write(
        "k.cl",
        '#include "my headers/part.h"\n#line 500 "other.cl"\n'
        "kernel void wide(global int* x, global int* y) { *y = part(1, !*x); }",
    )
    clport.write("k.case.toml", WIDE)
    (finding,) = clport("simulate", *ONE_TARGET).findings()
    assert [(one["file"], one["line"]) for one in (finding, *finding["notes"])] == [
        ("my headers/part.h", 3),
        ("k.cl", 3),
        ("k.cl", 3),
    ]


@pytest.mark.parametrize("line", ["sub_group_sizes = []", "sub_group_sizes = [0]", 'flushes_denormals = ["int"]'])
def test_a_target_with_a_bad_freedom_is_refused(project, line):
    project.write("t.toml", f'source = "a test"\n{line}')
    outcome = project("simulate", "--target", "t.toml")
    assert (outcome.status, "t.toml:2:" in outcome.err) == (2, True)
