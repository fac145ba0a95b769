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
    "source first.program_test": f"[ program source ]\n{KERNEL}{CONFIGURATION}".replace("[test]", "[ test ]"),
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


def assert_refused(clport, block, line, cause):
    clport.write("t.cl", f"/*!\n{block}\n!*/\n")
    outcome = clport("run", "t.cl")
    assert outcome.status == 2
    assert f"t.cl:{line}:" in outcome.err
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("globl_size: 1", "did you mean 'global_size'?"),
        ("arg_in: 0 buffer int[3] 1 2", "takes 3 numbers, and has 2"),
        ("arg_in: 0 int 09", "no whole number"),
        ("arg_in: 0 ulong 18446744073709551616", "at most 64 bits"),
        ("arg_out: 0 buffer int[1] random", "with the values that are expected"),
        ("arg_out: 0 buffer int[1] NULL", "with the values that are expected"),
        ("arg_out: 0 int 1", "a buffer or an image"),
        ("arg_in: 0 buffer int[1] 1 tolerance 1", "only an arg_out"),
        ("arg_out: 0 buffer float[1] 1 tolerance inf", "must be finite"),
        ("arg_in: 0 buffer", "ends too early"),
        ("arg_in: 0 buffer long16[60000000] repeat 1", "more than"),
    ],
)
def test_mistakes(clport, line, cause):
    assert_refused(clport, f"[test]\nkernel_name: k\n{line}", 4, cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[test]\nkernel_name: k\narg_in: 0 int 1\narg_in: 0 int 2", "given twice"),
        ("[config]\nexpect_build_fail: true\n\n[test]", "can have no [test]"),
    ],
)
def test_lines_that_contradict_each_other(clport, text, cause):
    assert_refused(clport, text, 5, cause)


def test_lower_case_names_and_null_inputs(clport, pocl):
    clport.write(
        "t.cl",
        """
        /*!
        [test]
        kernel_name: k
        arg_out: 2 buffer float[1] 3
        arg_in: 0 image float4 1 2 3 4 image_type 2D image_width 1 image_height 1 \\
                  image_channel_order rgba image_channel_data_type float
        arg_in: 1 sampler normalized_coords 0 addressing_mode clamp_to_edge filter_mode nearest
        arg_in: 2 buffer float[1] NULL
        arg_in: 3 float NULL
        !*/
        kernel void k(read_only image2d_t image, sampler_t how, global float* y, local float* part) {
            *part = read_imagef(image, how, (int2)(0, 0)).z;
            *y = *part;
        }
        """,
    )
    assert clport("run", "t.cl", "--device", pocl).check()["status"] == "pass"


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
