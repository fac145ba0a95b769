"""Nothing leaks from one check to another or from the environment, and no output replaces an input."""

import shutil
import subprocess

import pytest

from cases import run_case
from harness import BUILD

ONES = "kernel void k(global float* y) { y[get_global_id(0)] = 1; }\n"
LAUNCH = 'kernel = "k"\nglobal = [4]\nargs.y = { count = 4 }\n'
BY_PYTHON = 'source = "a.cl"\n' + LAUNCH + 'expect.y = { python = "ref.py:f" }\n'


@pytest.mark.parametrize(
    "reference",
    [
        "from lib import model\ndef f(): return model.V\n",
        "import os, sys\nsys.path.insert(0, os.path.abspath('lib'))\nimport model\ndef f(): return model.V\n",
        "from lib.model import V\ndef f(): return vars(np).setdefault('kept', V)\n",
    ],
)
def test_a_reference_sees_nothing_of_an_earlier_one(clport, pocl, reference):
    for folder, value in (("A", 1), ("B", 2)):
        files = {"a.cl": ONES, "a.case.toml": BY_PYTHON, "ref.py": reference, "lib/model.py": f"V = {value}\n"}
        for name, text in files.items():
            clport.write(f"{folder}/{name}", text)
    assert [check["status"] for check in clport("run", "-j1", "--device", pocl).checks()] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("variable", "value", "body", "rule"),
    [
        ("OCLGRIND_MAX_ERRORS", "0", "if (y[i + 4] == 5) y[i] = 2;", "out-of-bounds"),
        ("OCLGRIND_QUICK", "1", "if (i == 2) y[1] = y[3];", "data-race"),
    ],
)
def test_oclgrinds_variables_weaken_no_check(clport, oclgrind, variable, value, body, rule):
    source = f"kernel void k(global float* y) {{ int i = get_global_id(0); y[i] = 1; {body} }}"
    case = 'kernel = "k"\nglobal = [4]\nlocal = [1]\nonly_runs = true\nargs.y = { count = 4, fill = 1 }\n'
    assert rule in run_case(clport, case, device=oclgrind, source=source, env={variable: value}).rules()


def test_pocls_extra_flags_do_not_undo_werror(clport, pocl):
    clport.write("k.cl", "kernel void k(global int* y) { int a[2] = {1, 2, 3}; y[0] = a[0]; }\n")
    assert clport("build", "--device", pocl, env={"POCL_EXTRA_BUILD_FLAGS": "-w"}).rules() == {"build-warning"}


def test_the_cache_knows_which_headers_are_one_file(clport):
    header = clport.write("p.h", "#pragma once\n#ifdef X\n#undef X\n#define X 0.5\n#else\n#define X 1\n#endif\n")
    other = clport.folder / "q.h"
    other.symlink_to(header)
    clport.write("a.cl", '#include "p.h"\n#include "q.h"\nkernel void k(global float* y) { y[0] *= X; }\n')
    assert [clport("lint").status for _ in range(2)] == [0, 0]
    other.unlink()
    shutil.copy(header, other)
    assert clport("lint").rules() == {"double-literal"}


def test_the_cache_knows_clangs_library(clport, tmp_path):
    listing = subprocess.check_output(["ldd", BUILD / "libexec/clport/clport-analyzer"], text=True)
    name, _, real = next(line.split()[:3] for line in listing.splitlines() if "libclang-cpp" in line)
    link = tmp_path / "lib" / name
    link.parent.mkdir()
    link.symlink_to(real)
    clport.write("a.cl", ONES)
    env = {"LD_LIBRARY_PATH": str(link.parent)}
    assert [clport("lint", env=env).status for _ in range(2)] == [0, 0]
    link.unlink()
    link.write_text("no library")
    assert {check["status"] for check in clport("lint", env=env).checks()} == {"error"}


@pytest.mark.parametrize(
    ("victim", "command"),
    [
        ("h.h", "lint a.cl --results h.h"),
        ("table.def", "lint a.cl --sarif table.def"),
        ("table.def", "lint a.cl --no-cache --write-baseline table.def"),
        ("clinfo.txt", "lint a.cl --target clinfo.txt --junit clinfo.txt"),
        ("ref.py", "run --device pocl --junit ref.py"),
        ("value.txt", "run --device pocl --junit value.txt"),
        ("s1.json", "lint a.cl --baseline s1.json --results s1.json"),
        ("a.cl", "report s1.json -o a.cl"),
        ("s1.json", "report -o s1.json s2.json"),
        ("clport.toml", "targets cl1.2-min -o clport.toml"),
        ("a.case.toml", "targets cl1.2-min -o a.case.toml"),
    ],
)
def test_no_output_replaces_an_input(clport, pocl, victim, command):
    clport.write("h.h", '#include "table.def"\n')
    clport.write("table.def", "#define X 1\n")
    clport.write("a.cl", '#include "h.h"\n' + ONES)
    clport.write("a.case.toml", BY_PYTHON)
    clport.write("ref.py", "def f(): return float(open('value.txt').read())\n")
    clport.write("value.txt", "1\n")
    clport.write("clinfo.txt", "  Device Name   x\n")
    clport.write("clport.toml", '[[program]]\neach = "a.cl"\n')
    for name in ("s1.json", "s2.json"):
        clport.write(name, '{"format": 1, "checks": []}')
    before = (clport.folder / victim).read_bytes()
    outcome = clport(*command.split())
    assert outcome.status == 2 and "would overwrite" in outcome.err
    assert (clport.folder / victim).read_bytes() == before


def test_saved_outputs_do_not_replace_the_reference(clport, pocl):
    run_case(clport, LAUNCH + "expect.y = { fill = 1 }", "--save-outputs", "out", source=ONES)
    (saved,) = clport.folder.glob("out/*/y.npy")
    before = saved.read_bytes()
    case = LAUNCH + f'expect.y = {{ file = "{saved}" }}'
    assert run_case(clport, case, "--save-outputs", "out", source=ONES.replace("= 1", "= 2")).status == 2
    assert saved.read_bytes() == before
