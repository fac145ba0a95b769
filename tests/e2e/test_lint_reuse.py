"""The analyzer keeps work between checks. A check must end as it does with an analyzer of its own."""

import os
import random
import re

import pytest
from samples import read_samples

from harness import ROOT

TARGETS = ("cl1.2-min", "cl1.2-max", "cl3.0-min", "cl3.0-max")

# Each passes on cl1.2-min, and has a finding on some richer target.
DIFFERENT_ON_A_RICHER_TARGET = {
    "size_in_overload": "kernel void k(global uint *x) { x[0] = min(get_global_id(0), x[1]); }",
    "size_by_typedef": "typedef size_t n;\nkernel void k(global uint *x) { n i = 1; x[0] = max(i + 1, x[1]); }",
    "sizeof_in_overload": "kernel void k(global uint *x) { x[0] = min(sizeof(int), x[1]); }",
    "pointer_difference": "kernel void k(global int *x, global int *y) { x[0] = min(y - x, x[1]); }",
    "size_beside_vector": "kernel void k(global uint4 *x) { x[0] = x[1] + get_local_size(0); }",
    "size_reinterpreted": "kernel void k(global float *x) { x[0] = as_float(get_global_id(0)); }",
    "size_asserted": "struct s { global int *p; };\ntypedef char fits[sizeof(struct s) == 4 ? 1 : -1];",
    "size_as_constant": "typedef char fits[(size_t)-1 == UINT_MAX ? 1 : -1];",
    "size_in_prototype": "int f(uint n);\nint f(size_t n) { return n; }",
    "size_as_result": "uint f(uint a);\nsize_t f(uint a) { return a; }",
    "size_deduced": "float f(void) { __auto_type z = get_global_id(0); return as_float(z); }",
    "size_by_typeof": "float f(void) { __typeof__(get_global_id(0)) z = 1; return as_float(z); }",
    "size_from_statements": "float f(void) { return as_float(({ get_global_id(0); })); }",
    "size_behind_cast": "struct s { global int *p; };\n"
    "kernel void k(global int *x) { char c[4] __attribute__((aligned(8))); ((struct s *)c)->p = x; }",
    "size_in_offset": "struct s { global int *p; int n; };\n"
    "typedef char fits[__builtin_offsetof(struct s, n) == 4 ? 1 : -1];",
    "size_compared_as_type": "typedef char fits[__builtin_types_compatible_p(size_t, uint) ? 1 : -1];",
    "wider_parameters": "typedef struct { int v[255]; } S;\nkernel void k(global int *x, S s) {}",
    "integer_to_float_function": "kernel void k(global float *x, int n) { x[0] = log(n); }",
    "array_parameter": "int f(int a[2]) { return a[0]; }\nint g(int *p) { return f(p); }",
    "array_behind_pointer": "struct s { int a[2]; };\nint f(int a[2]) { return a[0]; }\n"
    "int g(struct s *p) { return f(p->a); }",
    "array_parameter_assigned": "int f(int a[2], int *p) { a = p; return a[0]; }",
    "array_in_prototype": "int f(int *a);\nint f(int a[2]) { return a[0]; }",
    "explicit_private": "int f(private int *a) { return a[0]; }\nint g(int *p) { return f(p); }",
    "feature_tested": "#ifdef cl_khr_fp64\nint f(void) { return j; }\n#endif",
    "feature_tested_in_elif": "#if 0\n#elif defined(cl_khr_fp16)\nint f(void) { return j; }\n#endif",
    "feature_pasted": "#define HAS(x) cl_khr_##x\n#if HAS(fp64)\nint f(void) { return j; }\n#endif",
    "version_pasted": "#define V(x) __OPENCL_##x##__\n#if V(VERSION) > 120\nint f(void) { return j; }\n#endif",
    "version_tested": "#define V __OPENCL_C_VERSION__\n#if V > 120\nint f(void) { return j; }\n#endif",
    "later_type": "typedef int ndrange_t;",
    "later_vector_type": "typedef struct { int a; } double2;",
    "guarded_builtin_name": "#if 1 + MODE\nint ctz(int v) { return v; }\n#endif",
}


def verdicts(outcome):
    return {check["id"]: (check["status"], check["findings"]) for check in outcome.checks()}


def together_and_apart(clport, files):
    together = verdicts(clport("lint", "--no-cache", "--advice", "-j1", *files))
    apart = {}
    for target in TARGETS:
        apart |= verdicts(clport("lint", "--no-cache", "--advice", "--target", target, *files))
    return together, apart


def test_a_richer_target_gets_its_own_findings(clport):
    files = [clport.write(f"{name}.cl", text).name for name, text in DIFFERENT_ON_A_RICHER_TARGET.items()]
    outcome = clport("lint", "--no-cache", *files)
    assert not outcome.findings(on="cl1.2-min")
    assert [file for file in files if not outcome.findings(subject=file)] == []
    together, apart = together_and_apart(clport, files)
    assert together == apart


def test_samples_end_alike_on_targets_together_and_apart(clport):
    files = []
    for path in (ROOT / "tests" / "samples").glob("*.txt"):
        written = [clport.write(f"{path.stem}/{each.file}", each.text.encode()) for each in read_samples(path)]
        files += [file for file in written if file.suffix == ".cl"]
    together, apart = together_and_apart(clport, files)
    assert together == apart


# The parts of random programs: values whose type or meaning depends on the target, ways to pass one on, and uses.
VALUES = [
    *("get_global_id(0)", "get_work_dim()", "sizeof(int)", "vec_step(int4)", "(x - y)", "(intptr_t)x", "size", "s.n"),
    *("(size_t)-1", "sizeof(s)", "__builtin_offsetof(S, f)", "x[0]", "1", "1L", "'a'", "2.0f", "0.5", "M_PI", "s.f"),
    *("(half)1", "__OPENCL_VERSION__", "CL_VERSION_2_0", "NULL", "ctz(1)", "get_image_width(image)", "*p", "1e40"),
]
PASSES = [
    *("@", "-@", "(@ + 1)", "(@ << 33)", "(1 ? @ : 0)", "(@ ?: 1)", "(0, @)", "({ @; })", "(@ < 1)", "abs(@)"),
    *("({ __auto_type z = @; z; })", "(__typeof__(@))1", "_Generic(@, uint: 1, default: 1L)", "(uint)@", "same(@)"),
    *("__builtin_choose_expr(1, @, 0)", "__builtin_expect(@, 0)", "(size_t[]){@}[0]", "(size = @)", "sizeof(@)"),
]
USES = [
    *("x[0] = as_int(@);", "x[0] = as_long(@);", "x[0] = min(@, 1u);", "x[0] = sqrt(@);", "x[0] = ldexp(1.0f, @);"),
    *("uint4 v = 1; v = v + @;", "float4 v = 1; v = v * @;", "int2 v = @ ? (int2)1 : (int2)2;", "x[0] = clz(@);"),
    *("int a[4] = {0}; x[0] = a[@];", "typedef char fits[@ < 9 ? 1 : -1];", "atomic_add(x, @);", "atom_add(x, @);"),
    *("switch (@) { case 0: case 0x100000000: break; }", "vstore_half(@, 0, (global half *)x);", "int n = @;"),
    *("if (@) barrier(CLK_LOCAL_MEM_FENCE);", "x[0] = select(1, 2, @);", "x[0] = convert_int_sat(@);"),
    *("local char big[20000 * sizeof(@) / 4]; big[0] = 1;", "x[0] = pown(@, 2);", "x[0] = frexp(@, p);"),
    *("enum { E = @ }; x[0] = as_int(E);", "x[0] = shuffle((int2)1, (uint2)(@)).x;", "x[0] = upsample(1, @);"),
]
PROGRAM = """
    typedef struct { size_t n; float f; } S;
    size_t same(size_t v) { return v; }
    kernel void k(global int *x, global int *y, read_only image2d_t image) {
        size_t size = 1; S s = {1, 1}; int one = 1, *p = &one;
        @
    }
"""


def random_program(chance):
    value = chance.choice(VALUES)
    for _ in range(chance.randrange(3)):
        value = chance.choice(PASSES).replace("@", value)
    return PROGRAM.replace("@", chance.choice(USES).replace("@", value))


@pytest.mark.parametrize("seed", range(int(os.environ.get("CLPORT_TEST_SEEDS", "1"))))
def test_any_set_of_targets_gives_what_each_gives_alone(clport, seed):
    chance = random.Random(seed)
    files = [clport.write(f"{number}.cl", random_program(chance)).name for number in range(60)]
    others = sorted({path.stem for path in (ROOT / "harness" / "targets").glob("*.toml")} - set(TARGETS))
    targets = [*TARGETS, *chance.sample(others, 3)]

    def lint(chosen, *flags):
        return verdicts(clport("lint", "--advice", "-j1", *flags, *(f"--target={each}" for each in chosen), *files))

    alone = {}
    for target in targets:
        alone |= lint([target], "--no-cache")
    assert len({status for status, _ in alone.values()}) > 1
    # Later sets find some of their checks in the cache, and so change which answers the analyzer can share.
    for size, flags in ((len(targets), ["--no-cache"]), (3, []), (5, []), (len(targets), [])):
        together = lint(chance.sample(targets, size), *flags)
        assert len(together) == size * len(files)
        assert together == {name: alone[name] for name in together}


LIBRARY = """
    #ifndef SCALE
    #define SCALE 2.0f
    #endif
    constant int table[20000] = {1};
    inline int bare(int v) { return v; }
    float scaled(float v) { return v * SCALE; }
    int look(int i) { return table[i]; }
    int deep(int i) { return look(i); }
    void wait(int flags) { barrier(flags); }
    int truncated(float v) { return v; }
    int third(int *p) { return p[2]; }
    #define DEEP(i) deep(i)
    #define PASTE(a, b) a##b
"""


@pytest.mark.parametrize(
    ("head", "body", "rule"),
    [
        ("#define SCALE 2.0", "x[0] = 1;", "double-literal"),
        ("", "x[0] = DEEP(x[1]);", "constant-memory-size"),
        ("", "x[0] = PASTE(de, ep)(x[1]);", "constant-memory-size"),
        ("", "if (get_local_id(0) == 0) wait(CLK_LOCAL_MEM_FENCE);", "divergent-barrier"),
        ("", "x[0] = truncated(INFINITY);", "float-to-int-range"),
        ("", "x[0] = bare(1);", "bare-inline"),
        ("", "int pair[2] = {1, 2}; x[0] = third(pair);", "out-of-bounds"),
    ],
)
def test_a_header_found_clean_is_still_seen_through(clport, head, body, rule):
    clport.write("library.h", LIBRARY)
    clport.write("a.cl", '#include "library.h"\nkernel void k(global int *x) { x[0] = 1; }')
    clport.write("b.cl", f'{head}\n#include "library.h"\nkernel void k(global int *x) {{ {body} }}')
    after = clport("lint", "--no-cache", "-j1", "a.cl", "b.cl")
    assert after.rules(subject="a.cl") == set()
    assert after.rules(subject="b.cl") == {rule}
    assert after.findings(subject="b.cl") == clport("lint", "--no-cache", "b.cl").findings()


@pytest.mark.parametrize(
    ("header", "first", "second", "rules"),
    [
        ("inline int f(int v) { return v; }", "extern int f(int v);", "int g(void) { return f(1); }", {"bare-inline"}),
        (
            "extern constant float top;\nint f(int v) { return v + (int)top; }",
            "constant float top = 1.0f;",
            "constant float top = 1e20f;",
            {"float-to-int-range"},
        ),
        ("int f(int v) {\n#define GAIN 0.5\nreturn v; }", "", "float g(void) { return GAIN; }", {"double-literal"}),
        ("#ifdef A\nint f(uint v) {\n#else\nint f(int v) {\n#endif\nreturn v; }", "", "", set()),
        ("#define END }\nint f(int v) { return v; END", "", "", set()),
        ("int f(int v) {\n#ifdef cl_khr_fp64\nv = j;\n#endif\nreturn v; }", "", "", {"undeclared-name"}),
        (
            "int f(int v) {\n#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\nreturn v; }",
            "",
            "#ifdef cl_khr_fp16\nhalf g(half v) { return v; }\n#endif",
            set(),
        ),
    ],
)
def test_what_one_program_does_after_a_header_does_not_count_for_the_next(clport, header, first, second, rules):
    clport.write("library.h", header)
    clport.write("a.cl", f'#include "library.h"\n{first}\n')
    clport.write("b.cl", f'#include "library.h"\n{second}\n')
    assert clport("lint", "--no-cache", "-j1", "a.cl", "b.cl").rules(subject="b.cl") == rules


def test_samples_end_alike_after_a_program_that_shares_their_helpers(clport):
    """All before a sample's first kernel becomes a header, which an empty program includes first."""
    for path in (ROOT / "tests" / "samples").glob("*.txt"):
        for sample in read_samples(path):
            helpers, *kernels = re.split(r"^(?=(?:__)?kernel )", sample.text, maxsplit=1, flags=re.MULTILINE)
            if kernels and "{" in helpers and "#include" not in helpers:
                folder = f"{path.stem}/{sample.file}.d"
                clport.write(f"{folder}/helpers.h", helpers.encode())
                clport.write(f"{folder}/a.cl", '#include "helpers.h"\n')
                clport.write(f"{folder}/b.cl", f'#include "helpers.h"\n{kernels[0]}'.encode())
    alone = verdicts(clport("lint", "--no-cache", *clport.folder.glob("*/*/b.cl")))
    after = verdicts(clport("lint", "--no-cache", "-j1", *sorted(clport.folder.glob("*/*/?.cl"))))
    assert len(alone) > 100
    assert alone == {name: after[name] for name in alone}
