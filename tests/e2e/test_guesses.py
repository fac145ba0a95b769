"""What a first run assumes of programs that no project file describes."""

import pytest

DIVERGES = "if (get_local_id(0) == 1) barrier(CLK_LOCAL_MEM_FENCE);"
RUN_TIME_SIZE = 'void f(int n) { char o[99]; sprintf(o, "-DN=%d", n); build("k.cl", o); }\n'


def assumed(outcome, **wanted):
    return {a["name"]: (a["value"], a["footing"]) for c in outcome.checks(**wanted) for a in c.get("assumptions", [])}


def severities(outcome):
    return {(finding["rule"], finding["line"], finding["severity"]) for finding in outcome.findings()}


def test_the_hosts_constant_options_are_facts_and_its_alternatives_variants(clport):
    clport.write(
        "k.cl",
        """
        kernel void k(global int* x) {
            int own[N];
        #ifdef FAST
            own[4] = 1;
        #endif
            own[0] = x[0];
            x[1] = own[0];
        }
        """,
    )
    clport.write("main.c", 'void f(int fast) { build("k.cl", fast ? "-DN=4 -DFAST" : "-DN=4"); }\n')
    outcome = clport("lint", ".")
    assert {check["group"] for check in outcome.checks()} == {"k.cl", "k.cl[FAST]"}
    assert severities(outcome) == {("out-of-bounds", 4, "error")}
    assert "assumed: -DN=4 and -DFAST=1, as the project shows; in 2 programs." in outcome.out


def test_macros_come_from_preambles_and_build_files(clport):
    clport.write("k.cl", "kernel void k(global real* x) { x[0] = twice(x[WIDTH]); }\n")
    clport.write("main.cpp", 'auto head = "#define real float\\n#define twice(v) ((v) + (v))\\n";\n')
    clport.write("Makefile", "KERNEL_FLAGS = -DWIDTH=32\n")
    outcome = clport("lint", ".", "--fail-on-skip")
    assert outcome.status == 0
    values = {"real": "float", "twice(v)": "((v) + (v))", "WIDTH": "32"}
    assert assumed(outcome) == {name: (value, "shown") for name, value in values.items()}


def test_a_guess_never_accuses(clport):
    clport.write(
        "k.cl",
        f"""
        kernel void k(global float* x) {{
            local float huge[N * 100000];
            float own[N];
            own[20] = x[0];
            huge[get_local_id(0)] = own[20];
            x[1] = huge[get_local_id(0)];
        }}
        kernel void always(global float* x) {{
            if (get_local_id(0) == N % 2 + 1) barrier(CLK_LOCAL_MEM_FENCE);
        }}
        kernel void regardless(global float* x) {{
            {DIVERGES}
        }}
        """,
    )
    clport.write("main.c", RUN_TIME_SIZE)
    assert severities(clport("lint", ".")) == {("divergent-barrier", 9, "warning"), ("divergent-barrier", 12, "error")}
    assert ("out-of-bounds", 4, "error") in severities(clport("lint", ".", "-DN=8"))


def test_a_guessed_program_goes_to_no_driver_and_fails_fail_on_skip(clport, pocl):
    clport.write("k.cl", "typedef struct { int a[N]; } S;\nkernel void k(global S* x) { x->a[0] = N; }\n")
    clport.write("main.c", RUN_TIME_SIZE)
    outcome = clport("check", ".", "--device", pocl)
    assert all(check["status"] == ("pass" if check["stage"] == "lint" else "skip") for check in outcome.checks())
    assert "only a guess that N is 8" in outcome.check(stage="build")["reason"]
    assert (clport("lint", ".").status, clport("lint", ".", "--fail-on-skip").status) == (0, 1)


def test_a_named_file_and_a_project_are_never_guessed_for(clport):
    clport.write("k.cl", "kernel void k(global int* x) { x[0] = N; }\n")
    clport.write("t.cl", "kernel void k(global ${T}* x) { x[0] = 1; }\n")
    clport.write("main.c", RUN_TIME_SIZE)
    assert clport("lint", ".").status == 0
    for outcome in [clport("lint", "k.cl"), clport("lint", "t.cl"), clport("lint", ".", "k.cl")]:
        assert outcome.rules() == {"needs-configuration"}
    clport.write("clport.toml", "")
    assert {check["status"] for check in clport("lint").checks()} == {"error"}


def test_values_fit_their_uses_and_the_error_directives(clport):
    clport.write(
        "k.cl",
        """
        #if RADIX != 3 && RADIX != 5
        #error RADIX must be 3 or 5
        #endif
        kernel void k(global VALUE* x, global KEY* keys) {
            const float weights[] = WEIGHTS;
            x[keys[0] >> 1] = weights[0] * fmax(x[RADIX], FLOOR);
        }
        """,
    )
    outcome = clport("lint", ".")
    assert (outcome.status, outcome.findings()) == (0, [])
    values = {name: value for name, (value, _) in assumed(outcome).items()}
    assert (values["RADIX"], values["VALUE"], values["KEY"], values["WEIGHTS"]) == ("3", "float", "int", "{1}")


@pytest.mark.parametrize(
    "host",
    [
        's = """kernel void %s(global %s* x) { FAULT x[%d] = %ff; }""" % (name, kind, n, gain)',
        's = """kernel void {name}(global {kind}* x) {{ FAULT x[0] = x[1] {op} x[2]; }}""".format(**values)',
        's = Template("""kernel void k(global ${kind}4* x\n% if bias:\n, float b\n% endif\n) { FAULT ${more} }""")',
        's = """kernel void k(global {{ kind }}* x) { FAULT {% for i in r %} x[{{ i }}] = 0; {% endfor %} }"""',
        's = "kernel void k(global " + kind + "* x) { FAULT x[" + str(n) + "] = 0; }"',
    ],
)
def test_a_templates_holes_are_filled(clport, host):
    clport.write("host.py", host.replace("FAULT", DIVERGES) + "\n")
    outcome = clport("lint", ".")
    assert outcome.rules() == {"divergent-barrier"}
    assert [(kernel["stages"], kernel["guessed"]) for kernel in outcome.results["kernels"]] == [(["lint"], True)]


def test_kernels_are_switched_on_and_that_weakens_no_finding(clport):
    clport.write(
        "k.cl",
        f"""
        #if defined(ROUTINE_A) && MODE == 2
        kernel void a(global int* x) {{ {DIVERGES} }}
        #elif defined(ROUTINE_B)
        kernel void b(global int* x) {{ int own[2]; own[2] = x[0]; }}
        #endif
        #if 0
        kernel void dead(global int* x) {{ ? }}
        #endif
        """,
    )
    outcome = clport("lint", ".")
    assert severities(outcome) == {("divergent-barrier", 2, "error"), ("out-of-bounds", 4, "error")}
    assert {check["variant"] for check in outcome.checks()} == {"MODE=2,ROUTINE_A", "ROUTINE_B"}


def test_what_no_guess_makes_parse_needs_configuration(clport):
    clport.write("k.cl", "kernel void k(global T* x) { x[0] = ) 1; }\n")
    clport.write("slip.cl", "kernel void k(global T* x) { int index = 0; x[indx] = 1; }\n")
    clport.write("open.c", 'const char* head = "kernel void k(global int* x) { x[0] = 1;";\n')
    outcome = clport("lint", ".")
    assert outcome.rules() == {"needs-configuration"}
    assert {check["status"] for check in outcome.checks()} == {"error"}


def test_a_file_that_defines_a_missing_name_is_the_likely_prelude(clport):
    clport.write("types.cl", "typedef float real;\n")
    clport.write("maths.cl", "real halved(real v) { return v / 2; }\n")
    clport.write("k.cl", "kernel void k(global float* x) { x[0] = halved(x[1]); }\n")
    outcome = clport("lint", ".")
    assert (outcome.status, {check["group"] for check in outcome.checks()}) == (0, {"k.cl"})
    assert list(assumed(outcome).items()) == [("types.cl", ("", "guess")), ("maths.cl", ("", "guess"))]

    clport.write("host.py", 'source = "".join(read(name) for name in ["types.cl", "maths.cl", "k.cl"])\n')
    assert clport("lint", ".", "--fail-on-skip").status == 0


def test_pyopencl_supplies_its_headers_where_it_is_installed(clport, tmp_path):
    header = tmp_path / "venv/lib/python3.99/site-packages/pyopencl/cl/pyopencl-example.h"
    header.parent.mkdir(parents=True)
    header.write_text("typedef float2 pair_t;\n")
    clport.write("k.cl", "#include <pyopencl-example.h>\nkernel void k(global pair_t* x) { x[0].x = 1; }\n")
    assert clport("lint", ".").rules() == {"needs-configuration"}
    assert clport("lint", ".", "--fail-on-skip", env={"VIRTUAL_ENV": str(tmp_path / "venv")}).status == 0


def test_init_writes_each_assumption_with_its_origin(clport):
    clport.write("k.cl", "kernel void k(global real* x) { x[0] = N; }\n#ifdef MORE\nkernel void m() {}\n#endif\n")
    clport.write("types.cl", "typedef float real;\n")
    clport.write("main.c", RUN_TIME_SIZE)
    clport.write("host.py", 'SOURCE = "kernel void t(global %s* x) { x[0] = 1; }" % kind\n')
    before = clport("lint")
    assert clport("init").status == 0
    text = (clport.folder / "clport.toml").read_text()
    for line in [
        'prelude = ["types.cl"]  # a guess: defines real at types.cl:1',
        'options = ["-DN=8"]  # a guess: made at run time at main.c:1',
        'holes."kind" = "float"  # a guess: used as a type at host.py:1',
    ]:
        assert line in text
    after = clport("lint", "--fail-on-skip")
    assert (after.status, assumed(after)) == (0, {})
    assert sorted(check["id"] for check in after.checks()) == sorted(check["id"] for check in before.checks())


def test_a_flag_of_the_hosts_that_changes_what_is_valid_is_taken(clport):
    clport.write("k.cl", "kernel void k(global float* x) { x[0] *= 0.5; }\n")
    clport.write("main.c", 'void f(void) { build("k.cl", "-cl-single-precision-constant"); }\n')
    assert (clport("lint", ".").status, clport("lint", "k.cl").status) == (0, 1)
