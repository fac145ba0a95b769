"""References in NumPy, Python and C++, other kernels and other devices."""

import pytest

from cases import launch, messages, run_case, run_table, statuses

SAXPY = "a = 2.5, x = { count = 8, random = [-1, 1] }, y = { count = 8, fill = 4 }"
BODIES = "by = { at = 1, inner = { steps = [0, 2] } }, bodies = { count = 3, random = [0, 9] }"

PYTHON = """
import sys, os
from neighbour import one

def saxpy(y, x, a):
    return a * x + y * one

def by_name(**inputs):
    return {"y": inputs["a"] * inputs["x"] + inputs["y"]}

def shift(by, bodies):
    bodies["at"] += by["at"]
    bodies["inner"]["n"] += by["inner"]["steps"][1]
    return bodies

def fibonacci():
    a, b = 0, 1
    while True:
        a, b = b, a + b
        yield b

def grew(inputs, y):
    assert (np.abs(y - inputs["y"]) <= 2.5).all()

def shrank(inputs, outputs):
    assert (outputs["y"] < inputs["y"] - 3).all(), "y did not shrink"

def refuses():
    return False

def raises():
    raise ValueError("no idea")

def exits():
    sys.exit(0)

def dies():
    os.abort()

def endless():
    while True:
        pass

def logged(a, x, y):
    with open("calls", "a") as log:
        log.write("call\\n")
    return a * x + y
"""

CPP = """
#include <span>
#include <stdexcept>

void saxpy(double a, const float* x, std::span<double> y) {
    for (std::size_t i = 0; i < y.size(); ++i)
        y[i] += a * x[i];
}

void throws(float, const float*, float*) {
    throw std::runtime_error("no idea");
}
"""


def saxpy(reference):
    return launch("saxpy", 8, SAXPY, f"y = {{ {reference} }}")


def write_references(clport):
    clport.write("ref.py", PYTHON)
    clport.write("neighbour.py", "one = 1\n")
    clport.write("ref.cpp", CPP)
    clport.write("bad.cpp", "void f() { nonsense; }\n")


def test_references(clport, pocl):
    write_references(clport)
    passing = {
        "python": saxpy('python = "ref.py:saxpy"'),
        "dict": saxpy('python = "ref.py:by_name"'),
        "structs": launch("shift", 3, BODIES, 'bodies = { python = "ref.py:shift" }'),
        "cpp": saxpy('cpp = "ref.cpp:saxpy"'),
        "widened": saxpy('numpy = "(a * x + y) * (x.dtype == a.dtype == np.float64)"'),
        "wrapped": launch(
            "copy_bytes",
            1,
            'x = { type = "uchar", values = [44] }, y = { type = "uchar", count = 1 }',
            'y = { numpy = "x.astype(np.int32) + 256" }',
        ),
        "in parts": launch(
            "saxpy", 300000, SAXPY.replace("8", "300000"), 'y = { numpy = "np.where(x > 2, 0, a * x + y)" }'
        ),
        "check": launch("saxpy", 8, SAXPY, "", 'check = "ref.py:grew"'),
        "kernel": launch("saxpy", 8, SAXPY.replace("2.5", "1").replace("4", "0"), 'y = { kernel = "copy" }'),
    }
    failing = {
        "assertion": launch("saxpy", 8, SAXPY, "", 'check = "ref.py:shrank"'),
        "false": launch("saxpy", 8, SAXPY, "", 'check = "ref.py:refuses"'),
        "other kernel": saxpy('kernel = "copy"'),
        "neither writes": launch("copy", 1, "x = { values = [1] }, y = { count = 2 }", 'y = { kernel = "optional" }'),
    }
    checks = run_table(clport, passing | failing)
    assert statuses(checks) == dict.fromkeys(passing, "pass") | dict.fromkeys(failing, "fail")
    assert "y did not shrink" in messages(checks["assertion"])


def test_a_reference_that_fails_is_an_error(clport, pocl):
    write_references(clport)
    causes = {
        'numpy = "a * xx"': "did you mean 'x'?",
        'numpy = "a *"': "SyntaxError",
        'numpy = "x[:3]"': "gives 3 numbers",
        'numpy = "None"': "NoneType",
        'python = "ref.py:raises"': "ValueError: no idea (ref.py:31)",
        'python = "ref.py:absent"': "has no function 'absent'",
        'python = "ref.py:grew"': "its parameter 'inputs'",
        'python = "ref.py:exits"': "SystemExit",
        'python = "ref.py:dies"': "SIGABRT",
        'cpp = "ref.cpp:throws"': "no idea",
        'cpp = "bad.cpp:f"': "nonsense",
    }
    checks = run_table(clport, {f"c{index}": saxpy(reference) for index, reference in enumerate(causes)})
    for check, cause in zip(checks.values(), causes.values(), strict=True):
        assert check["status"] == "error"
        assert cause in check["reason"]
    twice = launch("saxpy", 1, 'a = 2, x = "y", y = { values = [1] }', 'y = { cpp = "ref.cpp:saxpy" }')
    assert "the same element type" in run_case(clport, twice).check(status="error")["reason"]
    endless = run_case(clport, saxpy('python = "ref.py:endless"'), "--timeout", "2").check(status="error")
    assert "within 2 s" in endless["reason"]


def test_doubles_widen(clport, pocl):
    def case(dtype, more):
        return launch("k", 1, "y = { values = [1] }", f'y = {{ numpy = "y * (y.dtype == np.{dtype})" }}', more)

    cases = {"wide": case("longdouble", ""), "narrow": case("float64", "widen = false")}
    checks = run_table(clport, cases, source="kernel void k(global double* y) {}")
    assert statuses(checks) == dict.fromkeys(cases, "pass")


def test_drift_is_recorded(clport, pocl):
    write_references(clport)
    args = "previous = { values = [0] }, current = { values = [1] }, next = { count = 1 }"
    steps = 'repeat = 10\ncheck_every = 4\nrotate = ["previous", "current", "next"]'
    checks = run_table(
        clport,
        {
            "generator": launch("fibonacci", 1, args, 'next = { python = "ref.py:fibonacci" }', steps),
            "step": launch("fibonacci", 1, args, 'next = { numpy = "step + 1" }', steps),
        },
    )
    assert statuses(checks) == {"generator": "pass", "step": "fail"}
    drift = checks["step"]["run"]["outputs"][0]["drift"]
    assert [(point["step"], point["error"]) for point in drift] == [(4, 0), (8, 34 - 9), (10, 89 - 11)]
    assert messages(checks["step"]).startswith("after step 8,")


def test_a_reference_runs_once_for_all_devices(clport, pocl, rusticl):
    write_references(clport)
    outcome = run_case(clport, saxpy('python = "ref.py:logged"'), "--device", rusticl)
    assert len(outcome.checks(status="pass")) == 2
    assert (clport.folder / "calls").read_text() == "call\n"


def test_another_device(clport, pocl, rusticl):
    source = """
        kernel void same(global int* y) { *y = 1; }
        kernel void differs(global int* y) {
        #ifdef cl_khr_fp64
            *y = 1;
        #else
            *y = 2;
        #endif
        }
        """
    cases = {name: launch(name, 1, "y = { count = 1 }", 'y = { device = "pocl" }') for name in ("same", "differs")}
    assert statuses(run_table(clport, cases, device=rusticl, source=source)) == {"same": "pass", "differs": "fail"}
    assert statuses(run_table(clport, cases, source=source)) == dict.fromkeys(cases, "skip")


@pytest.mark.parametrize(
    ("other", "status"), [(saxpy('device = "absent"'), 77), ('skip = "no device matches my taste"', 0)]
)
def test_only_an_absent_reference_device_makes_a_run_incomplete(clport, pocl, other, status):
    passing = saxpy('numpy = "a * x + y"')
    assert run_case(clport, f"[[case]]\n{passing}\n[[case]]\n{other}").status == status


def test_files_as_editors_save_them(clport, pocl):
    function = b"def f(a, x, y):\r\n    return a * x + y\r\n"
    files = {"a b/marked é.py": b"\xef\xbb\xbf" + function, "latin.py": b"# caf\xe9\r\n" + function}
    for name, content in files.items():
        clport.write(name, content)
    checks = run_table(clport, {name: saxpy(f'python = "{name}:f"') for name in files})
    assert statuses(checks) == dict.fromkeys(files, "pass")


def test_lint_and_list_run_no_reference(clport, pocl):
    clport.write("ref.py", 'open("ran", "w")\n')
    run_case(clport, saxpy('python = "ref.py:f"'))
    (clport.folder / "ran").unlink()
    for command in ("lint", "list"):
        assert clport(command, "k.case.toml").status in (0, 1)
    assert not (clport.folder / "ran").exists()


@pytest.mark.parametrize(
    "reference", ['numpy = "2 * in"', 'numpy = "[2 * v for v in in]"', 'numpy = "in_ + in_"', 'python = "ref.py:f"']
)
def test_a_parameter_may_be_one_of_pythons_keywords(clport, pocl, reference):
    clport.write("ref.py", "def f(in_): return 2 * in_\n")
    source = "kernel void k(global float* in, global float* out) { int i = get_global_id(0); out[i] = 2 * in[i]; }"
    case = 'kernel = "k"\nglobal = [4]\nargs.in = { count = 4, range = [0, 1] }\nargs.out = { count = 4 }\n'
    assert run_case(clport, case + f"expect.out = {{ {reference} }}", source=source).status == 0


@pytest.mark.parametrize(("sizes", "status"), [("", 2), (", global = [4]", 2), (", local = [2]", 0)])
def test_a_launch_is_no_reference_for_itself(clport, pocl, sizes, status):
    case = 'kernel = "copy"\nglobal = [4]\nargs.x = { count = 4, fill = 1 }\nargs.y = { count = 4 }\n'
    assert run_case(clport, case + f'expect.y = {{ kernel = "copy"{sizes} }}').status == status
