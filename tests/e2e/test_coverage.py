"""Every output says how many kernels were checked, and what was left out."""

import json

import pytest

KERNEL = "kernel void {}(global float* y) {{ y[get_global_id(0)] = 1; }}\n"
CASE = 'source = "k.cl"\nkernel = "a"\nglobal = [4]\nargs.y = { count = 4 }\nexpect.y = { fill = 1 }\n'


def kernels(outcome):
    return {(k["name"], k["file"], k["line"]): k["stages"] for k in outcome.results["kernels"]}


def branches(outcome):
    return [(u["file"], u["line"], u["end_line"]) for u in outcome.results["unchecked"]]


def test_each_stage_is_credited_with_the_kernels_that_it_got_through(clport, pocl):
    clport.write("k.cl", KERNEL.format("a") + KERNEL.format("b"))
    clport.write("k.case.toml", CASE)
    outcome = clport("check", "--device", pocl, "--fail-on-skip")
    assert {name: set(stages) - {"simulate"} for (name, *_), stages in kernels(outcome).items()} == {
        "a": {"lint", "build", "run"},
        "b": {"lint", "build"},
    }
    assert "kernels: 2 found, 2 linted, 2 built, 1 run" in outcome.out
    assert (outcome.status, outcome.out.splitlines()[-1]) == (0, "Passed")
    only_run = clport("run", "--device", pocl)
    assert "not checked: b (k.cl:2): no case launches it" in only_run.out


@pytest.mark.parametrize("programs", ["", '[[program]]\nsources = "k.cl"'])
def test_what_the_project_ignores_is_not_counted(clport, programs):
    clport.write("k.cl", KERNEL.format("a"))
    clport.write("third_party/k.cl", KERNEL.format("b"))
    clport.write("tests/test_k.py", f"SOURCE = {KERNEL.format('c')!r}")
    clport.write("clport.toml", 'ignore = ["third_party", "tests/*.py"]\n' + programs)
    assert kernels(clport("lint", "--fail-on-skip")) == {("a", "k.cl", 1): ["lint"]}


def test_a_folder_of_the_project_passes_over_what_is_ignored_unless_it_is_named(clport):
    clport.write("src/k.cl", KERNEL.format("a"))
    clport.write("src/vendor/k.cl", KERNEL.format("b"))
    clport.write("clport.toml", 'ignore = "src/vendor"')
    assert [name for name, *_ in kernels(clport("lint", "src"))] == ["a"]
    assert [name for name, *_ in kernels(clport("lint", "src/vendor"))] == ["b"]


def test_a_kernel_in_an_untaken_branch_is_named_with_the_line_that_brings_it_in(clport, tmp_path):
    clport.write("k.cl", KERNEL.format("a") + "#ifdef USE_LOCAL\n" + KERNEL.format("b") + "#endif\n")
    clport.write("clport.toml", "")
    summary = tmp_path / "summary.md"
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    outcome = clport("lint", "--html", "page.html", env=env)
    assert kernels(outcome) == {("a", "k.cl", 1): ["lint"], ("b", "k.cl", 3): []}
    assert branches(outcome) == [("k.cl", 2, 4)]
    assert (outcome.status, outcome.out.count("\nPassed, but left out 1 kernel and 1 branch\n")) == (0, 1)
    for text in (outcome.out, summary.read_text().replace("\\", ""), (clport.folder / "page.html").read_text()):
        assert "2 found, 1 linted, 0 built, 0 run" in text
        assert "b (k.cl:3)" in text and "no variant or target takes #ifdef USE_LOCAL" in text and "-DUSE_LOCAL" in text
    assert clport("lint", "--fail-on-skip").status == 1

    clport.write("clport.toml", f'[[program]]\neach = "k.cl"\n{outcome.results["kernels"][1]["remedy"]}\n')
    mended = clport("lint", "--fail-on-skip")
    assert (mended.status, branches(mended), mended.out.splitlines()[-1]) == (0, [], "Passed")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_branches_with_code_for_some_device_are_listed(clport, line_end):
    header = """#ifndef SHARED_H
#define SHARED_H
#ifdef __OPENCL_VERSION__
typedef float4 vec;
#else
typedef struct { float s[4]; } vec;
#endif
#if defined(__cplusplus) && !defined(NO_EXTERN)
extern "C" int host_only();
#endif
#ifdef ON_HOST
typedef cl_float4 wide;
#endif
#endif
"""
    source = """#include "shared.h"
#include "shared.h"
#if 0
kernel void dead(global int* y) { it's prose }
#endif
#ifndef N
#define N 4
#endif
#ifdef VERBOSE
// only a comment
#endif
kernel void k(global float* y) {
#if N == 8
    y[1] = 8;
#if N > 16
    y[2] = 16;
#endif
#elif N == 4
    y[1] = 4;
#else /* any other */
    y[1] = 0;
#endif
#ifdef cl_khr_fp64
    y[3] = 1;
#endif
}
"""
    clport.write("shared.h", header.replace("\n", line_end).encode())
    clport.write("k.cl", source.replace("\n", line_end).encode())
    outcome = clport("lint")
    assert branches(outcome) == [("k.cl", 13, 18), ("k.cl", 20, 22)]
    assert outcome.results["unchecked"][0]["remedy"] == "matrix = { N = [..., 8] }"
    assert kernels(outcome) == {("k", "k.cl", 12): ["lint"]}
    assert ("k.cl", 23, 25) in branches(clport("lint", "--target", "cl1.2-min"))


def test_no_option_is_offered_for_a_macro_that_the_file_sets(clport):
    clport.write("k.cl", "#define MODE 1\n#if 2 == MODE\nint f(void);\n#endif\n#if 3 == SIZE\nint g(void);\n#endif\n")
    assert [u["remedy"] for u in clport("lint").results["unchecked"]] == ["", "matrix = { SIZE = [..., 3] }"]


def test_a_definition_counts_once_however_it_is_spelled(clport):
    clport.write("common.h", KERNEL.format("shared"))
    clport.write("other.cl", '#include "common.h"\n')
    clport.write(
        "k.cl",
        """
        #include "common.h"
        #define JOIN(a, b) a##b
        #define NAMED(t) JOIN(fill_, t)
        #define PAIR(a, b) kernel void a(global int* y) {} kernel void b(global int* y) {}
        kernel void declared_only(global int* y);
        kernel void NAMED(T)(global T* y) { y[get_global_id(0)] = 1; }
        PAIR(one, two)
        #ifdef NEVER
        __kernel __attribute__((reqd_work_group_size(8, 1, 1)))
        void
        late(global int* y) {}
        void kernel reversed(global int* y) {}
        #endif
        """,
    )
    clport.write("clport.toml", '[[program]]\neach = "*.cl"\nmatrix = { T = ["float", "int"] }\n')
    assert list(kernels(clport("lint"))) == [
        ("shared", "common.h", 1),
        ("fill_float", "k.cl", 6),
        ("one", "k.cl", 7),
        ("two", "k.cl", 7),
        ("late", "k.cl", 11),
        ("reversed", "k.cl", 12),
    ]


def test_each_way_to_miss_a_kernel_has_its_reason(clport):
    for name in ("good", "excluded", "unlisted", "ruled_out"):
        clport.write(f"{name}.cl", KERNEL.format(name))
    clport.write("unconfigured.cl", "kernel void unconfigured(global REAL* y) { y[0] = 1; }\n")
    clport.write("broken.cl", "kernel void broken(global float* y) { y[0] = (1 +; }\n")
    clport.write(
        "clport.toml",
        """
        [[program]]
        each = ["good.cl", "excluded.cl", "unconfigured.cl", "broken.cl"]
        exclude = "excluded.cl"
        [[program]]
        each = "ruled_out.cl"
        requires = "cl_intel_subgroups"
        """,
    )
    said = {k["name"]: f"{k['reason']} | {k['remedy']}" for k in clport("lint").results["kernels"] if not k["stages"]}
    assert set(said) == {"excluded", "unlisted", "ruled_out", "unconfigured", "broken"}
    assert "excludes" in said["excluded"] and 'each = "unlisted.cl"' in said["unlisted"]
    assert "cl_intel_subgroups" in said["ruled_out"] and "intel-arc" in said["ruled_out"]
    assert "-DREAL=" in said["unconfigured"] and "errors" in said["broken"]


def test_a_skip_on_some_targets_is_told_once_and_fails_nothing(clport):
    for name in "abc":
        clport.write(f"{name}.cl", KERNEL.format(name))
    clport.write("clport.toml", '[[program]]\neach = "*.cl"\nrequires = "cl_khr_fp64"\n')
    outcome = clport("lint", "--fail-on-skip")
    assert outcome.status == 0 and outcome.out.endswith("Passed, but left out 6 checks\n")
    assert outcome.out.count("requirement cl_khr_fp64") == 1
    assert "skipped on cl1.2-min and cl3.0-min: a.cl, b.cl and c.cl" in outcome.out


def test_a_case_that_runs_nowhere_fails_only_on_request(clport, pocl):
    clport.write("k.cl", KERNEL.format("a"))
    clport.write("k.case.toml", 'skip = "not today"\n' + CASE)
    assert clport("check", "--device", pocl).status == 0
    outcome = clport("check", "--device", pocl, "--fail-on-skip", "--junit", "junit.xml")
    assert outcome.status == 1 and "never run: k.case.toml (not today)" in outcome.out
    assert "<failure" in (clport.folder / "junit.xml").read_text()
    clport.write("k.case.toml", CASE)
    assert clport("check", "--no-devices", "--fail-on-skip").status == 1


@pytest.mark.parametrize("mention", ['#if 0\n#include "a.cl"\n#endif\n', '/*\n#include "a.cl"\n*/\n'])
def test_an_include_that_no_compiler_reads_makes_no_fragment(clport, mention):
    clport.write("a.cl", "kernel void a(global float* y) { y[0] = 1 }\n")
    clport.write("b.cl", mention + KERNEL.format("b"))
    assert clport("lint").places("syntax-error")[0][:2] == ("a.cl", 1)


def test_a_fragment_that_no_program_reaches_is_named(clport):
    clport.write("clport.toml", "")
    clport.write("a.cl", "kernel void a(global real* y) { y[0] = 1; }\n")
    clport.write("b.cl", 'typedef float real;\n#ifdef MORE\n#include "a.cl"\n#endif\n' + KERNEL.format("b"))
    outcome = clport("lint")
    assert (outcome.status, kernels(outcome)) == (0, {("a", "a.cl", 1): [], ("b", "b.cl", 5): ["lint"]})
    assert kernels(clport("lint", "-DMORE"))["a", "a.cl", 1] == ["lint"]


def test_merged_shards_leave_out_only_what_all_did(clport):
    clport.write("clport.toml", "")
    branch = "#ifdef {}\n{}#endif\n"
    clport.write("common.h", "".join(branch.format(name.upper(), KERNEL.format(name)) for name in "abc"))
    clport.write("a.cl", '#define A\n#include "common.h"\n')
    clport.write("b.cl", '#define B\n#include "common.h"\n')
    for shard in "12":
        clport("lint", "--shard", f"{shard}/2", "--results", f"{shard}.json")
    clport("report", "1.json", "2.json", "--results", "merged.json")
    merged, whole = json.loads((clport.folder / "merged.json").read_text()), clport("lint").results
    assert [u["line"] for u in whole["unchecked"]] == [7]
    assert (merged["kernels"], merged["unchecked"]) == (whole["kernels"], whole["unchecked"])


def test_a_named_device_that_could_check_nothing_is_no_pass(clport, oclgrind):
    clport.write("k.cl", KERNEL.format("a"))
    clport.write("k.case.toml", 'options = "-cl-std=CL3.0"\n' + CASE)
    outcome = clport("check", "--device", oclgrind)
    assert outcome.status == 77 and "oclgrind could check nothing" in outcome.out
    clport.write("k.case.toml", 'requires = "cl_khr_fp16"\n' + CASE)
    assert clport("check", "--device", oclgrind).status == 0


def test_a_finding_behind_a_new_parse_error_is_not_called_fixed(clport):
    source = "kernel void k(global float *y) {\nif (get_local_id(0)) barrier(CLK_LOCAL_MEM_FENCE);\ny[0] = 1;\n}\n"
    clport.write("k.cl", source)
    clport("lint", "--results", "old.json")
    for new, fixed in ((source.replace("= 1;", "= 1"), 0), (source.replace("get_local_id", "get_group_id"), 1)):
        clport.write("k.cl", new)
        clport("lint", "--results", "new.json")
        clport("report", "new.json", "--against", "old.json", "-o", "page.html")
        assert f">{fixed} fixed<" in (clport.folder / "page.html").read_text()


def test_the_gravest_findings_come_last_and_many_alike_are_folded(clport):
    race = "kernel void r(global int* y) { local int t[64]; int l = get_local_id(0); t[l] = l; y[l] = t[63 - l]; }\n"
    clport.write("a.cl", race)
    clport.write("b.cl", "kernel void k(global float* y) {\n" + "    y[0] *= 0.5;\n" * 20 + "}\n")
    out = clport("lint").out
    assert out.count("is a double") == 3 and out.index("and 17 more [double-literal]") < out.index("[data-race]")
    assert "by rule: 20 double-literal, 1 data-race; 'clport fix' can mend up to 20\n" in out
    assert clport("lint", "--show-all").out.count("is a double") == 20
