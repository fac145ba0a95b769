"""fix, suppressions, baselines and init: what lets an existing project take clport on."""

import os
import subprocess

import pytest

from kernels import CLEAN, LITERAL, TWICE_CASE

TWO_FAULTS = "__kernel void k(__global float* x) {\n    x[0] *= 0.1;\n    x[1] *= 0.2;\n}\n"


def lines_of(outcome):
    return sorted({finding["line"] for finding in outcome.findings() if not finding["baselined"]})


def test_fix_changes_no_other_byte_and_is_idempotent(clport):
    before = b"\xef\xbb\xbf#define H .5\r\n// caf\xe9 0.5\r\n"
    before += b"__kernel void k(__global float* x) {\r\n\tx[0] *= H + 1e-3 * 2.;}"
    path = clport.write("k.cl", before)
    path.chmod(0o640)
    assert clport("fix").status == 0
    after = before.replace(b"H .5", b"H .5f").replace(b"1e-3 * 2.", b"1e-3f * 2.f")
    assert path.read_bytes() in (after, after[3:])
    assert path.stat().st_mode & 0o777 == 0o640
    once = path.read_bytes()
    assert clport("fix").status == 0
    assert path.read_bytes() == once
    assert os.listdir(clport.folder) == ["k.cl"]


def test_diff_prints_a_patch_and_writes_nothing(clport):
    text = TWO_FAULTS + "\n" * 9 + LITERAL.strip()
    path = clport.write("sub dir/k.cl", text)
    patch = clport("fix", "--diff").out
    assert path.read_text() == text
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=clport.folder, check=True)
    assert path.read_text() == text.replace("0.1", "0.1f").replace("0.2", "0.2f")


def test_fix_leaves_a_literal_that_meets_a_double_on_some_target_or_variant(clport):
    guarded = "#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
    body = "__kernel void k(__global real* x, __global float* y) { x[0] *= 0.1; y[0] *= 0.2; }\n"
    by_target = clport.write("by_target.cl", guarded + body)
    by_variant = clport.write("by_variant.cl", body)
    clport.write(
        "clport.toml",
        """
        targets = ["cl1.2-min"]
        [[program]]
        each = ["by_target.cl"]
        [[program]]
        each = ["by_variant.cl"]
        variants = [
            { name = "single", options = "-Dreal=float" },
            { name = "double", options = "-Dreal=double", requires = ["cl_khr_fp64"] },
        ]
        """,
    )
    assert "2 findings left" in clport("fix").err
    assert by_target.read_text() == guarded + body.replace("0.2", "0.2f")
    assert by_variant.read_text() == body.replace("0.2", "0.2f")


def test_fix_leaves_a_literal_whose_bits_are_read_or_that_another_program_gives_a_suffix(clport):
    files = {
        "rate.h": "#define RATE 0.125\n#define F_(v) v##f\n#define F(v) F_(v)\n",
        "plain.cl": '#include "rate.h"\nkernel void k(global float* x) { x[0] *= RATE; }\n',
        "pasted.cl": '#include "rate.h"\nkernel void k(global float* x) { x[0] *= F(RATE); }\n',
        "bits.cl": "kernel void k(global ulong* x) { x[0] = as_ulong(1.0); }\n",
    }
    for name, text in files.items():
        clport.write(name, text)
    assert clport("fix", "--diff").out == ""


@pytest.mark.parametrize(
    ("line", "remaining"),
    [
        ("x[0] *= 0.1; // clport: ignore double-literal", [3]),
        ("x[0] *= 0.1; /* clport: ignore recursion, double-literal */", [3]),
        ("x[0] *= 0.1; // clport: ignore", [3]),
        ("x[0] *= 0.1; // clport: ignore recursion", [2, 3]),
        ("x[0] *= 0.1; // clport: ignore double-literal: the driver narrows it", [3]),
        ("/* gain */ x[0] *= 0.1; // clport: ignore", [3]),
        ("// clport: ignore double-literal", []),
        ("/* clport: ignore double-literal */", []),
    ],
)
def test_a_comment_suppresses_its_own_line_or_the_next(clport, line, remaining):
    clport.write("k.cl", TWO_FAULTS.replace("x[0] *= 0.1;", line))
    assert lines_of(clport("lint")) == remaining


def test_the_project_suppresses_by_rule_and_path(clport):
    clport.write("ours/k.cl", LITERAL)
    clport.write("vendor/deep/k.cl", LITERAL)
    clport.write("clport.toml", '[[suppress]]\nrules = ["double-literal"]\npaths = ["vendor"]\n')
    assert {finding["file"] for finding in clport("lint").findings()} == {"ours/k.cl"}


def test_silencing_needs_configuration_makes_no_pass(clport):
    clport.write("k.cl", '#include "gone.h"\n' + CLEAN)
    clport.write("clport.toml", '[[suppress]]\nrules = ["needs-configuration"]\n')
    assert clport("lint").status == 77


@pytest.mark.parametrize("option", ["--write-baseline", "--results"])
def test_a_baseline_survives_moved_lines_and_lets_no_new_fault_in(clport, option):
    clport.write("k.cl", TWO_FAULTS)
    clport("lint", option, "baseline.json")
    moved = "// A new comment.\n\n" + TWO_FAULTS.replace("    ", "\t")
    clport.write("k.cl", moved)
    outcome = clport("lint", "--baseline", "baseline.json")
    assert outcome.status == 0
    assert "2 findings in the baseline" in outcome.out
    clport.write("k.cl", moved.replace("}", "\tx[0] *= 0.1;\n}"))
    outcome = clport("lint", "--baseline", "baseline.json")
    assert (outcome.status, lines_of(outcome)) == (1, [6])


def test_a_baseline_holds_a_wrong_result_for_each_device(clport, pocl, rusticl):
    clport.write("twice.cl", CLEAN)
    clport.write("twice.case.toml", TWICE_CASE.replace("fill = 2", "fill = 3"))
    devices = ("--device", pocl, "--device", rusticl)
    assert clport("run", *devices, "--write-baseline", "known.json").status == 1
    assert clport("run", *devices, "--baseline", "known.json").status == 0


@pytest.mark.parametrize("content", [None, "{", "[]", '{"format": 2, "findings": []}'])
def test_a_missing_damaged_or_later_baseline_is_refused(clport, content):
    clport.write("k.cl", CLEAN)
    if content:
        clport.write("baseline.json", content)
    outcome = clport("lint", "--baseline", "baseline.json")
    assert outcome.status == 2
    assert outcome.err.startswith("baseline.json: error:")


def test_init_suggests_no_line_whose_key_the_entry_has(clport):
    clport.write("k.cl", "kernel void k(global REAL* x) { FOR_EACH(x) { BODY } }\n")
    clport.write("host.c", 'const char* options = "-DREAL=float";\nconst char* file = "k.cl";\n')
    assert "1 program cannot be checked until" in clport("init").out
    text = (clport.folder / "clport.toml").read_text()
    assert "# options =" not in text and "# Add to 'options' above: \"-DFOR_EACH=...\"" in text


def test_init_finds_includes_fragments_preludes_requirements_and_macros(clport):
    clport.write("include/lib/util.h", "#define GAIN 2.0f\n")
    clport.write("k/plain.cl", '#include "lib/util.h"\n#include "part.cl"\n' + CLEAN)
    clport.write("k/part.cl", "float gained(float v) { return v * GAIN; }\n")
    clport.write("joined/common.opencl", 'R"(\ntypedef float real;\n)"\n')
    clport.write("joined/level1/axpy.opencl", 'R"(\n__kernel void axpy(__global real* x) { x[0] += x[1]; }\n)"\n')
    clport.write(
        "k/halves.cl",
        """
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        __kernel void add(__global half* x, __global half4* y) {
            half a = x[0];
            half4 b = y[0];
            y[1] = b * a;
        }
        """,
    )
    clport.write("k/sized.cl", "__kernel void sized(__global int* x) { x[0] = TILE_SIZE; }\n")
    assert clport("init").status == 0
    project = clport.folder / "clport.toml"
    text = project.read_text()
    for line in ['include = ["include"]', 'prelude = ["joined/common.opencl"]', 'requires = ["cl_khr_fp16"]']:
        assert line in text
    assert clport("lint").rules() == {"needs-configuration"}

    project.write_text(text.replace('# options = "-DTILE_SIZE=..."', 'options = "-DTILE_SIZE=8"'))
    outcome = clport("lint")
    assert outcome.status == 0
    assert len({check["subject"] for check in outcome.checks()}) == 4
    assert clport("init").status == 2
    assert "-DTILE_SIZE=8" in project.read_text()
