"""The predicted layouts against real compilers and real devices, and the asserts against a real build."""

import os
import shutil
from pathlib import Path

import pytest
import random_structs

from harness import missing, require_driver

SEED = int(os.environ.get("CLPORT_SEED", "1"))
ON_TARGET = ("--no-devices", "--target", "cl3.0-max")


def write_random(clport, count, scalars=random_structs.SCALARS):
    clport.write("structs.h", random_structs.header(SEED, count, scalars))
    clport.write("k.cl", '#include "structs.h"\n' + random_structs.kernels(count))


def compilers():
    """This machine's, and the cross-compilers that CLPORT_CROSS_COMPILERS names."""
    return ["g++", *os.environ.get("CLPORT_CROSS_COMPILERS", "").split()]


@pytest.mark.parametrize("compiler", compilers())
def test_random_host_layouts_are_the_compilers(clport, compiler):
    if not shutil.which(compiler):
        missing(compiler)
    abi = (os.uname().machine if compiler == "g++" else compiler.split("-")[0]) + "-linux"
    write_random(clport, 200, [*random_structs.SCALARS, "double"])
    reports = clport("layout", "--host", "structs.h", "--host-abi", abi, *ON_TARGET).check()["layouts"]
    assert len(reports) == 200
    # A cross-compiler does not search /usr/include, where the real cl_platform.h is.
    (clport.folder / "CL").symlink_to(Path("/usr/include/CL"))
    text = '#include <stddef.h>\n#include "structs.h"\n' + random_structs.asserts(reports, abi)
    assert random_structs.compile_errors(compiler, text, clport.folder) == ""


@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
def test_random_device_layouts_are_the_predicted_ones(clport, driver):
    write_random(clport, 60)
    arguments = ("--host", "structs.h", "--host-abi", "x86_64-linux", "--target", "cl3.0-max")
    outcome = clport("layout", *arguments, "--device", require_driver(driver))
    predicted, measured = outcome.checks()
    assert (outcome.status, measured["status"], len(measured["layouts"])) == (0, "pass", 60)
    for ours, theirs in zip(predicted["layouts"], measured["layouts"], strict=True):
        assert {**ours["sides"][0], "kind": "device", "on": [measured["on"]]} == theirs["sides"][0]


def test_random_suggestions_agree_everywhere(clport):
    write_random(clport, 60)
    reports = clport("layout", "--host", "structs.h", *ON_TARGET).check()["layouts"]
    faulty = [report for report in reports if report["suggestion"]]
    assert len(faulty) > 20
    for name, suggestion in ((report["name"], report["suggestion"]) for report in faulty):
        clport.write(f"mended/{name}.h", suggestion)
        clport.write(f"mended/{name}.cl", f'#include "{name}.h"\n__kernel void k(__global {name}* s) {{}}')
    entries = [f'[[program]]\nsources = "{r["name"]}.cl"\nhost = "{r["name"]}.h"\n' for r in faulty]
    clport.write("mended/clport.toml", "".join(entries))
    mended = clport("layout", "mended", "--no-devices", "--target", "cl1.2-min")
    assert [(check["status"], check["reason"]) for check in mended.checks()] == [("pass", "")] * len(faulty)


def test_a_device_that_defies_its_prediction_is_a_finding(clport, pocl):
    clport.write(
        "k.cl",
        """
        typedef struct {
            char a;
        #ifdef POCL_DEVICE_ADDRESS_BITS
            int b __attribute__((aligned(16)));
        #else
            int b;
        #endif
        } S;
        __kernel void k(__global S* s) {}
        """,
    )
    outcome = clport("layout", "--device", pocl)
    (finding,) = outcome.findings()
    assert finding["message"] == "S.b is at offset 16 as the device measures it, but at 4 as its target predicts"


@pytest.mark.parametrize("driver", ["pocl", "rusticl", "oclgrind"])
def test_the_probe_copes_with_odd_members(clport, driver):
    struct = "typedef const struct { float length; int later; union { short a; struct { char b, c; }; }; %s } S;\n"
    # rusticl dies on any program with a flexible array.
    struct %= "" if driver == "rusticl" else "float data[];"
    clport.write("k.cl", struct + "__kernel void k(__global S* s) {}\n#define later 1\n// the end \\")
    clport.write("host.h", struct)
    outcome = clport("layout", "--host", "host.h", "--target", "cl1.2-min", "--device", require_driver(driver))
    assert [check["status"] for check in outcome.checks()] == ["pass", "pass"]


def test_a_device_passes_nothing_that_it_did_not_compare(clport, pocl):
    clport.write("unpaired.cl", "struct U { int a; }; __kernel void k(struct U u) {}")
    clport.write("broken.cl", "struct S { int a; }; __kernel void k(struct S s) { oops }")
    clport.write("host.h", "struct S { int a; };")
    outcome = clport("layout", "--host", "host.h", "--device", pocl)
    assert [(check["status"], check["reason"]) for check in outcome.checks(on="pocl-cpu")] == [
        ("skip", "nothing was measured: the program does not build"),
        ("skip", "unpaired: U"),
    ]
    assert [check["layouts"][0]["sides"][0]["kind"] for check in outcome.checks(on="pocl-cpu")] == ["target", "device"]


KERNEL = "typedef struct { int n; float x; struct { short a, b; } in[2]; float4 v; } S; __kernel void k(S s) {}"
HOST = "typedef struct { int n; float x; struct { short a, b; } in[2]; float v[4]; } S;\n"


@pytest.mark.parametrize("flags", [("-x", "c", "-std=c11"), ("-x", "c++", "-std=c++11")])
def test_asserts_stop_a_host_build_that_drifts(clport, flags):
    clport.write("k.cl", KERNEL)
    clport.write("host.h", HOST)
    assert clport("layout", "--host", "host.h", "--emit-asserts", "asserts.h", *ON_TARGET).status == 0

    def errors(host):
        text = host + '#include "asserts.h"\n'
        return random_structs.compile_errors("g++", text, clport.folder, *flags, "-Wall", "-Werror", "-pedantic")

    assert errors(HOST) == ""
    assert "S.x is a floating-point number" in errors(HOST.replace("float x", "int x"))
    assert "S.in[0].a is at offset 8" in errors(HOST.replace("a, b", "b, a"))
    assert "S takes 32 bytes" in errors(HOST.replace("v[4];", "v[4], more;"))


def test_asserts_of_a_faulty_host_fail_and_go_alone_to_stdout(clport):
    clport.write("k.cl", KERNEL)
    clport.write("host.h", HOST.replace("int n; float x;", "float p; int q;"))
    outcome = clport("layout", "--emit-asserts", "k.cl", "--host", "host.h", *ON_TARGET)
    assert (outcome.status, "[struct-layout]" in outcome.err) == (1, True)
    errors = random_structs.compile_errors("g++", '#include "host.h"\n' + outcome.out, clport.folder)
    assert (errors.count("error:"), "S.p is an integer" in errors) == (2, True)


def test_asserts_replace_no_file_of_the_users(clport):
    clport.write("k.cl", KERNEL)
    host = clport.write("host.h", HOST)
    assert clport("layout", "--emit-asserts", "host.h", *ON_TARGET).status == 2
    assert host.read_text() == HOST
