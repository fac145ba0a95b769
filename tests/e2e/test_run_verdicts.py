"""What passes, what fails, and what a failure says."""

import pytest

from cases import launch, messages, run_case, run_table, statuses


def copied(values, expect):
    return launch(
        "copy", len(values), f"x = {{ values = {values} }}, y = {{ count = {len(values)} }}", f"y = {{ {expect} }}"
    )


def pairs(values, expected):
    args = f"x = {{ values = {values} }}, y = {{ count = {len(values)} }}"
    return launch("copy_pairs", len(values), args, f"y = {{ values = {expected}, unordered = true }}")


ULP = 2.0**-23
NAN, INF = float("nan"), float("inf")
ONE_WRITTEN = "x = { values = [0] }, y = { count = 2 }"
BYTES = 'x = { type = "uchar", values = [0xf5, 0x7f] }, y = { type = "uchar", count = 2 }'

VERDICTS = {
    "four ulp": (copied([1.5], f"values = [{1.5 + 4 * ULP}]"), "pass"),
    "over four ulp": (copied([1.5], f"values = [{1.5 + 4.25 * ULP}]"), "fail"),
    "a fraction of an ulp": (copied([1.5], f"values = [{1.5 + 0.25 * ULP}], ulp = 0.2"), "fail"),
    "the nearest to a decimal": (copied([0.1], "values = [0.1], ulp = 0"), "pass"),
    "any stated tolerance": (copied([1, 1000], "values = [1.05, 1001], abs = 0.1, rel = 0.01"), "pass"),
    "nan and inf": (copied([NAN, INF], "values = [nan, inf]"), "pass"),
    "nan for a number": (copied([NAN], "fill = 1, abs = 1e300"), "fail"),
    "a number for nan": (copied([1], "fill = nan, nmse = 1e300"), "fail"),
    "the other infinity": (copied([INF], "fill = -inf, rel = 1e300"), "fail"),
    "slice": (copied([9, 1, 2, 9], "values = [1, 2], slice = [1, 3]"), "pass"),
    "slice of the whole": (copied([9, 1, 2, 9], 'numpy = "np.arange(4)", slice = [1, 3]'), "pass"),
    "unordered": (copied([3, 1, 2], "values = [1, 2, 3], unordered = true"), "pass"),
    "unordered counts": (copied([1, 1, 2], "values = [1, 2, 2], unordered = true"), "fail"),
    "unordered near ties": (pairs([[1 + ULP, 5], [1, 7]], [[1, 5], [1, 7]]), "pass"),
    "unordered pairs": (pairs([[1, 5], [2, 7]], [[1, 7], [2, 5]]), "fail"),
    "unordered pairs count": (pairs([[1, 5], [1 + ULP, 5]], [[1, 5], [1, 7]]), "fail"),
    "unordered 64 bits": (
        launch(
            "copy_long",
            2,
            f"x = {{ values = [{2**62 + 1}, 1] }}, y = {{ count = 2 }}",
            f"y = {{ values = [1, {2**62}], unordered = true }}",
        ),
        "fail",
    ),
    "nmse beside an overflow": (copied([INF, 5], 'numpy = "[1e39, 1]", nmse = 0.01'), "fail"),
    "nmse beside integers": (
        launch(
            "shift",
            1,
            "by = {}, bodies = { values = [{ at = 5, inner = { n = 1000000 } }] }",
            "bodies = { fill = { at = 1, inner = { n = 1000000 } }, nmse = 0.01 }",
        ),
        "fail",
    ),
    "nmse": (copied([3, 4.1], "values = [3, 4], nmse = 0.0005"), "pass"),
    "over nmse": (copied([3, 4.1], "values = [3, 4], nmse = 0.0003"), "fail"),
    "by variant": (copied([1], 'fill = 1.1, variants = { "by variant" = { abs = 0.2 } }'), "pass"),
    "other variant": (copied([1], "fill = 1.1, variants = { nmse = { abs = 0.2 } }"), "fail"),
    "64 bits": (
        launch(
            "copy_long", 1, "x = { values = [9007199254740993] }, y = { count = 1 }", "y = { fill = 9007199254740992 }"
        ),
        "fail",
    ),
    "unwritten zero": (launch("copy", 1, ONE_WRITTEN, "y = { fill = 0 }"), "fail"),
    "unwritten nan": (launch("copy", 1, ONE_WRITTEN, "y = { values = [0, nan] }"), "fail"),
    "unwritten poison": (launch("copy_bytes", 1, BYTES, 'y = { numpy = "x" }'), "fail"),
    "written poison": (launch("copy_bytes", 2, BYTES, 'y = { numpy = "x" }'), "pass"),
    "integers in a struct": (
        launch("shift", 1, "by = {}, bodies = { values = [{ tag = 1 }] }", "bodies = { fill = { tag = 2 }, abs = 5 }"),
        "fail",
    ),
    "only runs": (launch("copy", 1, ONE_WRITTEN, "", "only_runs = true"), "pass"),
    "skipped": ('skip = "uses shared virtual memory"', "skip"),
    "skipped here": (copied([1], "fill = 1") + 'skip_on = { pocl = "slow" }', "skip"),
}


def test_verdicts(clport, pocl):
    checks = run_table(clport, {name: case for name, (case, _) in VERDICTS.items()})
    assert statuses(checks) == {name: status for name, (_, status) in VERDICTS.items()}
    assert {finding["rule"] for check in checks.values() for finding in check["findings"]} == {"wrong-result"}
    assert "never written" in messages(checks["unwritten nan"])
    assert "never written" in checks["unwritten zero"]["findings"][0]["hint"]


def test_a_failure_gives_its_evidence(clport, pocl):
    outcome = run_case(clport, 'recorded_on = "some-gpu"\n' + copied([1, 2.5, 3, 40], "values = [1, 2, 3, 4]"))
    check = outcome.check()
    assert outcome.status == 1
    assert messages(check) == (
        "2 of 4 elements of 'y' are wrong (ulp = 4); the first is y[1] = 2.5, expected 2; the worst is y[3] = 40, "
        "expected 4; this differs from the recording device, some-gpu, which may itself be the wrong one"
    )
    histogram = check["run"]["outputs"][0]["histogram"]
    assert histogram[0] == {"max_ulp": 0, "count": 2, "wrong": 0}
    assert histogram[-1] == {"max_ulp": None, "count": 2, "wrong": 2}
    assert f"--only {check['id']}" in outcome.out


def test_a_tolerance_for_each_of_a_programs_variants(clport, pocl):
    clport.write("k.cl", "kernel void k(global float* y) { y[0] = 1 + OFF / 100.0f; }")
    clport.write("clport.toml", '[[program]]\nname = "k"\nsources = ["k.cl"]\nmatrix = { OFF = [0, 1, 2] }')
    case = launch("k", 1, "y = { count = 1 }", 'y = { fill = 1, variants = { "OFF=1" = { abs = 0.1 } } }')
    clport.write("k.case.toml", f'program = "k"\n{case}')
    checks = {check["variant"]: check for check in clport("run", "--device", pocl).checks()}
    assert statuses(checks) == {"OFF=0": "pass", "OFF=1": "pass", "OFF=2": "fail"}


@pytest.mark.parametrize(
    ("key", "stray"),
    [("OFF=1", None), ("OFF=2,n=1", None), ("other,n=1", None), ("OF=1", "OF=1"), ("OFF=1,n=3", "n=3")],
)
def test_a_tolerance_for_no_variant_is_a_warning(clport, pocl, key, stray):
    clport.write("k.cl", "kernel void k(global float* y) { y[0] = 1; }")
    clport.write("clport.toml", '[[program]]\nname = "k"\nsources = ["k.cl"]\nmatrix = { OFF = [1, 2] }')
    case = launch("k", 1, "y = { count = 1 }", f'y = {{ fill = 1, variants = {{ "{key}" = {{ abs = 0.1 }} }} }}')
    others = 'matrix = { n = [1] }\ncase = [{ name = "one" }, { name = "other" }]'
    clport.write("k.case.toml", f'program = "k"\nvariant = "OFF=1"\n{case}{others}')
    outcome = clport("run", "--device", pocl)
    assert (outcome.status, outcome.rules()) == (0, {"unknown-variant"} if stray else set())
    assert stray is None or f"unknown variant '{stray}'" in outcome.out


def test_a_reference_that_lost_bits_in_a_double_is_pointed_out(clport, pocl):
    case = launch("copy_long", 1, f"x = {{ values = [{2**53 + 1}] }}, y = {{ count = 1 }}", 'y = { numpy = "x / 1" }')
    assert "float64" in run_case(clport, case).findings()[0]["hint"]


@pytest.mark.parametrize(("flag", "status"), [("-w", 1), ("-cl-denorms-are-zero", 0), ("-cl-fast-relaxed-math", 0)])
def test_options_that_flush_denormals(clport, pocl, flag, status):
    case = launch("k", 1, "y = { count = 1 }", "y = { fill = 1e-40 }", f'options = "{flag}"')
    assert run_case(clport, case, source="kernel void k(global float* y) { *y = 0; }").status == status


def test_wrong_elements_are_mapped(clport, pocl):
    check = run_case(clport, launch("where", [2, 2], "y = { count = 4 }", "y = { values = [0, 1, 7, 101] }")).check()
    assert check["run"]["outputs"][0]["map"]["wrong"] == [0, 0, 1, 0]


def poke(at):
    return launch("poke", 1, f"y = {{ count = 100, fill = 0 }}, at = {at}", "y = { fill = 0 }")


@pytest.mark.parametrize(
    ("driver", "flags", "env"),
    [
        ("pocl", [], {}),
        ("pocl", ["--transfer", "map"], {}),
        ("rusticl", [], {}),
        ("rusticl", [], {"RUSTICL_DEVICE_TYPE": "gpu"}),
    ],
)
def test_guards(clport, request, driver, flags, env):
    cases = {str(at): poke(at) for at in (100, 128, 2000, -1, -2000)}
    cases["const"] = launch("spoil", 1, "x = { count = 4, fill = 0 }", "", "only_runs = true")
    checks = run_table(clport, cases, *flags, device=request.getfixturevalue(driver), env=env)
    assert statuses(checks) == dict.fromkeys(cases, "fail")
    (changed,) = checks.pop("const")["findings"]
    assert changed["rule"] == "const-input-changed"
    assert "x[1]" in changed["message"]
    for at, check in checks.items():
        (finding,) = check["findings"]
        assert (finding["rule"], finding["file"]) == ("out-of-bounds", "k.cl")
        assert f"y[{at}], at byte offset {int(at) * 4}," in finding["message"]


def test_a_crash_and_an_endless_kernel_cost_one_check_each(clport, pocl):
    source = """
        kernel void crash(global int* y) { y[1L << 44] = 1; }
        kernel void endless(volatile global int* y) { while (y[0] == 0) {} }
        kernel void fine(global int* y) { y[0] = 1; }
        """
    cases = {name: launch(name, 1, "y = { values = [0] }", "y = { fill = 1 }") for name in ("crash", "endless", "fine")}
    # Fills the driver's cache, so that the short timeout is not spent on a build.
    run_table(clport, {"fine": cases["fine"]}, source=source)
    checks = run_table(clport, cases, "--timeout", "5", source=source)
    assert statuses(checks) == {"crash": "crash", "endless": "timeout", "fine": "pass"}


FAULTS = """
kernel void race(global int* y) {
    y[0] = get_global_id(0);
}
#line 500
kernel void diverge(global int* y) {
    if (get_local_id(0) == 0)
        barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void overrun(global int* y) {
    y[get_global_id(0) + 1] = 1;
}
kernel void misaligned(global int* y) {
    y[get_global_id(0) + 4] = (*(global int2*)(y + 1)).y;
}
"""


def test_oclgrind_names_the_line(clport, oclgrind):
    counts = {"race": 4, "diverge": 4, "overrun": 4, "misaligned": 8}
    cases = {
        name: launch(name, 4, f"y = {{ count = {count}, fill = 0 }}", "", "local = 4\nonly_runs = true")
        for name, count in counts.items()
    }
    checks = run_table(clport, cases, "-D", "SPACED=1 + 2", device=oclgrind, source=FAULTS)
    assert "offset 16 is outside its global buffer, 'y', which has 4 elements" in messages(checks["overrun"])
    assert {name: [(f["rule"], f["file"], f["line"]) for f in check["findings"]] for name, check in checks.items()} == {
        "race": [("data-race", "k.cl", 2)],
        "diverge": [("divergent-barrier", "k.cl", 7)],
        "overrun": [("out-of-bounds", "k.cl", 10)],
        "misaligned": [("misaligned-cast", "k.cl", 13)],
    }


def test_what_oclgrind_cannot_interpret_is_a_skip(clport, oclgrind):
    source = "kernel void k(global uint* y) { y[0] = __builtin_bitreverse32(y[0]); }"
    case = launch("k", 1, "y = { values = [2] }", "y = { fill = 0x40000000 }")
    assert run_case(clport, case, device=oclgrind, source=source).check()["status"] in ("skip", "pass")


def test_a_drivers_loop_limit_is_not_the_kernels_fault(clport, rusticl):
    source = (
        "kernel void spin(int n, global uint* y) { uint x = 1; for (int i = 0; i < n; ++i) x = x * 3 + 1; *y = x; }"
    )
    cases = {
        "long": launch("spin", 1, "n = 200000, y = { count = 1 }", 'y = { numpy = "(3 ** (int(n) + 1) - 1) // 2" }'),
        "wrong": launch("spin", 1, "n = 20, y = { count = 1 }", "y = { fill = 0 }"),
    }
    checks = run_table(clport, cases, device=rusticl, source=source)
    assert checks["long"]["status"] in ("skip", "pass")
    assert checks["wrong"]["status"] == "fail"


def test_what_a_device_lacks_is_a_skip(clport, rusticl):
    case = launch("k", 1, "y = { count = 1 }", "y = { fill = 1 }")
    outcome = run_case(clport, case, device=rusticl, source="kernel void k(global double2* y) { y[0] = 1; }")
    assert (outcome.status, outcome.check()["status"]) == (77, "skip")
    assert "cl_khr_fp64" in outcome.check()["reason"]


def test_a_program_that_does_not_build_fails_its_case(clport, pocl):
    case = launch("k", 1, "y = { count = 1 }", "y = { fill = 1 }")
    outcome = run_case(clport, case, source="kernel void k(global int* y) {\n y[0] = 1 +; }")
    assert outcome.status == 1
    assert [(finding["rule"], finding["line"]) for finding in outcome.findings()] == [("build-error", 2)]


def test_targets_limits(clport, pocl):
    ints = "x = { count = 512, fill = 0 }, total = { count = 512, fill = 0 }"
    cases = {
        "constant-memory-size": launch(
            "scale3", 1, "by = 1, x = { count = 4097, fill = 0 }, y = { count = 1 }", "y = { fill = 0 }"
        ),
        "local-memory-size": launch(
            "sum", 16, f"{ints}, part = {{ count = 8193 }}", "total = { fill = 0 }", "local = 16"
        ),
        "work-group-size": launch(
            "sum", 512, f"{ints}, part = {{ count = 512 }}", "total = { fill = 0 }", "local = 512"
        ),
    }
    for rule, check in run_table(clport, cases).items():
        assert (check["status"], [finding["rule"] for finding in check["findings"]]) == ("fail", [rule])
        assert "cl1.2-min" in messages(check)
    assert statuses(run_table(clport, cases, "--target", "cl1.2-max")) == dict.fromkeys(cases, "pass")


def test_a_case_that_cannot_run_is_no_pass_once_its_finding_is_silenced(clport, pocl):
    args = "x = { count = 1, fill = 0 }, part = { count = 1 }, total = { count = 1 }"
    case = launch("sum", 1 << 20, args, "total = { fill = 0 }", f"local = {1 << 20}")
    assert run_case(clport, case, "--write-baseline", "known").rules() == {"work-group-size"}
    assert run_case(clport, case).check()["status"] == "fail"
    assert run_case(clport, case, "--baseline", "known").check()["status"] == "skip"


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("local int t[4]; async_work_group_copy(t, y, 4, 0);", "data-race"),
        ("event_t stale = (event_t)0; wait_group_events(1, &stale);", "device-report"),
        ("y[get_global_id(0) + 4] = *(global int*)((global char*)y + 1);", "misaligned-cast"),
    ],
)
def test_every_report_of_oclgrinds_is_a_finding_of_its_kind(clport, oclgrind, body, rule):
    case = 'kernel = "k"\nglobal = [4]\nlocal = [4]\nonly_runs = true\nargs.y = { count = 8, fill = 0 }\n'
    outcome = run_case(clport, case, device=oclgrind, source=f"kernel void k(global int* y) {{ {body} }}")
    assert (outcome.status, outcome.rules()) == (1, {rule})


def test_a_device_without_partial_groups_skips_a_case_that_has_them(clport, pocl):
    case = """
        options = "-cl-std=CL3.0"
        kernel = "k"
        global = [10]
        local = [4]
        args.y = { count = 10 }
        expect.y = { values = [4, 4, 4, 4, 4, 4, 4, 4, 2, 2] }
        """
    check = run_case(
        clport, case, source="kernel void k(global int* y) { y[get_global_id(0)] = get_local_size(0); }"
    ).check()
    assert check["status"] == "pass" or (check["status"] == "skip" and "non-uniform" in check["reason"])
