"""piglit's program tests: the format, and a sample of the installed ones."""

from pathlib import Path

import pytest

from cases import statuses
from harness import missing

KERNEL = "kernel void add(global int3* y, int3 by, local int* unused) { y[get_global_id(0)] += by; }\n"

CONFIGURATION = """
[config]
kernel_name: add  # A comment
global_size: 2 0 0

[test]
name: octal and hex
arg_in: 0 buffer int3[2] repeat 1
arg_in: 1 int3 010 0x10 -1
arg_in: 2 buffer int[4] NULL
arg_out: 0 buffer int3[2] 9 17 0 \\  # continued
                          9 17 0
[test]
name: within the tolerance
arg_out: 0 buffer int3[2] repeat 2 tolerance 2
arg_in: 0 buffer int3[2] repeat 0
arg_in: 1 int3 0 0 0
arg_in: 2 buffer int[4] NULL

[test]
name: wrong
arg_in: 0 buffer int3[2] repeat 0
arg_in: 1 int3 0 0 0
arg_in: 2 buffer int[4] NULL
arg_out: 0 buffer int3[2] repeat 1

[test]
name: wrong on purpose
expect_test_fail: true
arg_in: 0 buffer int3[2] repeat 0
arg_in: 1 int3 0 0 0
arg_in: 2 buffer int[4] NULL
arg_out: 0 buffer int3[2] repeat 1
"""

FORMS = {
    "comment.cl": f"/*! Doxygen's. */\n/*!{CONFIGURATION}!*/\n{KERNEL}",
    "crlf.cl": f"\ufeff/*!{CONFIGURATION}!*/\n{KERNEL}".replace("\n", "\r\n"),
    "inline.program_test": f"{CONFIGURATION}\n[program source]\n{KERNEL}",
    "apart.program_test": CONFIGURATION.replace("[config]", "[config]\nprogram_source_file: add.inc"),
}


@pytest.mark.parametrize("name", FORMS)
def test_forms(clport, pocl, name):
    clport.write("add.inc", KERNEL)
    clport.write(name, FORMS[name].encode())
    checks = {check["case"]: check for check in clport("run", name, "--device", pocl).checks()}
    assert statuses(checks) == {
        "octal and hex": "pass",
        "within the tolerance": "pass",
        "wrong": "fail",
        "wrong on purpose": "pass",
    }


@pytest.mark.parametrize(
    ("line", "body", "status"),
    [
        ("", "", "pass"),
        ("", "nonsense;", "fail"),
        ("expect_build_fail: true", "nonsense;", "pass"),
        ("expect_build_fail: true", "", "fail"),
        ("device_regex: ^no such device$", "", "skip"),
        ("require_device_extensions: cl_khr_gl_msaa_sharing", "", "skip"),
    ],
)
def test_a_test_that_only_builds_is_one_check(clport, pocl, line, body, status):
    clport.write("t.cl", f"/*!\n[config]\n{line}\n!*/\nkernel void k() {{ {body} }}\n")
    assert clport("run", "t.cl", "--device", pocl).check()["status"] == status


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("globl_size: 1", "did you mean 'global_size'?"),
        ("arg_in: 0 buffer int[3] 1 2", "takes 3 numbers, and has 2"),
        ("arg_in: 0 int 09", "no whole number"),
        ("arg_in: 0 buffer", "ends too early"),
        ("arg_in: 0 buffer long16[60000000] repeat 1", "more than"),
    ],
)
def test_mistakes(clport, line, cause):
    clport.write("t.cl", f"/*!\n[test]\nkernel_name: k\n{line}\n!*/\n")
    outcome = clport("run", "t.cl")
    assert outcome.status == 2
    assert "t.cl:4:" in outcome.err
    assert cause in outcome.err


SAMPLE = {
    "tests/cl/program/build/macro-definitions.cl": "pass",
    "tests/cl/program/build/fail/invalid-version-declaration.cl": "pass",
    "tests/cl/program/execute/get-global-id.cl": "pass",
    "tests/cl/program/execute/global-offset.cl": "pass",
    "tests/cl/program/execute/image-write-2d.cl": "pass",
    "tests/cl/program/execute/sampler.cl": "pass",
    "tests/cl/program/execute/builtin/atomic/atomic_add-local.cl": "pass",
    "tests/cl/program/execute/call-clobbers-amdgcn.cl": "skip",
    "tests/cl/program/execute/program-tester-check-local-size-test-should-skip.cl": "skip",
    "generated_tests/cl/builtin/int/builtin-ulong-mul_hi-1.0.generated.cl": "pass",
    "generated_tests/cl/builtin/math/builtin-float-cos-1.0.generated.cl": "pass",
    "generated_tests/cl/store/store-double4-global.program_test": "pass",
}


def test_installed_sample(clport, pocl):
    root = next(Path("/usr/lib").glob("*/piglit"), None) or missing("piglit")
    outcome = clport("run", *SAMPLE, "--device", pocl, cwd=root)
    assert outcome.status == 0
    assert {(check["subject"], check["status"]) for check in outcome.checks()} == set(SAMPLE.items())
