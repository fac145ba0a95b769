"""The ways of moving data, and their times."""

import re

import pytest

from cases import launch, messages, run_case, run_table, statuses


@pytest.mark.parametrize(("driver", "suspect"), [("pocl", False), ("rusticl", True), ("oclgrind", False)])
def test_transfers_and_times(clport, request, driver, suspect):
    device = request.getfixturevalue(driver)
    case = launch(
        "saxpy",
        64,
        "a = 2, x = { count = 64, range = [0, 1] }, y = { count = 64, fill = 1 }",
        'y = { numpy = "a * x + y" }',
    )
    outcome = run_case(clport, case, "--transfer", "all", "--repeat", "3", device=device)
    check = outcome.check(status="pass")
    assert "The device shares the host's memory" in outcome.out
    times = check["run"]["times"]
    assert [way["transfer"] for way in times] == ["copy", "async", "copy-host-ptr", "use-host-ptr", "map"]
    assert {way["repeats"] for way in times} == {3}
    assert all(way[phase]["wall"] > 0 for way in times for phase in ("upload", "kernel", "download"))
    assert check["run"]["shares_host_memory"] is True
    for way in times:
        # Later versions of rusticl have a timer.
        assert ("zero" in way["suspect_timer"]) == (way["kernel"]["event"] == 0)
        assert suspect or way["kernel"]["event"] > 0


# No guard sees a read just before a buffer, and what lies there depends on the way.
UNSTEADY = """
kernel void reads_before(global float* y) { y[0] = y[-1]; }
kernel void padded(global float3* y) { *(global float4*)y = (float4)(1, 1, 1, ((global float*)y)[-1]); }
kernel void by_clock(global ulong* y) { y[0] = __builtin_readcyclecounter(); }
"""


def test_results_must_agree_between_transfers(clport, pocl):
    floats, near = "y = { count = 32, fill = 0 }", "y = { fill = 0, abs = 9 }"
    cases = {
        "within a tolerance": launch("reads_before", 1, floats, near),
        "only runs": launch("reads_before", 1, floats, "", "only_runs = true"),
        "outside the slice": launch("reads_before", 1, floats, "y = { fill = 0, slice = [1, 32] }"),
        "in padding": launch("padded", 1, "y = { count = 8, fill = 0 }", near),
        "differs by itself": launch("by_clock", 1, "y = { count = 1 }", "", "only_runs = true"),
    }
    checks = run_table(clport, cases, "--transfer", "copy", "--transfer", "map", source=UNSTEADY)
    assert statuses(checks) == dict.fromkeys(cases, "pass") | {"within a tolerance": "fail", "only runs": "fail"}
    assert re.fullmatch(
        r"the transfers disagree in 1 of 32 elements of 'y'; the first is y\[0\] = \S+ with 'map', and \S+ with 'copy'",
        messages(checks["only runs"]),
    )
