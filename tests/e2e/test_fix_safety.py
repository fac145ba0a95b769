"""`fix` never changes what a program computes, and never breaks a build."""

import os
import subprocess
import time

import pytest

from harness import PROGRAM

USES = "kernel void k(global float* y) {{ y[0] *= {}; }}\n"
DOUBLES = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"

KEPT = [
    "y[0] = 1e20 * 1e20 / 1e30;",
    "y[0] = exp(100.0) / exp(99.0);",
    "y[0] = exp(x * 2.0) / exp(x * 3.0);",
    "y[0] = (long)4294967295.0 - 4294967290L;",
    "y[0] = (int)(n * 1.0) - n;",
    "y[0] = n * 1.0 - m;",
    "y[0] = (x + 1.0) - 1.0;",
    "y[0] = log(1.0 + x);",
    "y[0] = floor(x * 0.1);",
    "y[0] = x < 0.1;",
    "n *= 0.1;",
    "y[0] = sizeof(1.0);",
]
FIXED = {
    "y[0] = 0.1;": "y[0] = 0.1f;",
    "y[0] += x * 0.5 + 1.0;": "y[0] += x * 0.5f + 1.0f;",
    "y[0] = 2.0 * M_PI * x;": "y[0] = 2.0f * M_PI_F * x;",
    "y[0] = n + 0.5;": "y[0] = n + 0.5f;",
    "y[0] = x > 0.5 ? 1e-20 : -1.0;": "y[0] = x > 0.5f ? 1e-20f : -1.0f;",
    "y[0] = exp(x * 0.5);": "y[0] = exp(x * 0.5f);",
    "y[0] = v[2] + v [ 0 ];": "y[0] = v.s2 + v .s0;",
}


def test_a_constant_gets_its_suffix_only_where_no_more_than_rounding_changes(clport):
    def kernel(lines):
        return "kernel void k(global float* y, float x, int n, int m, float4 v) {\n" + "\n".join(lines) + "\n}\n"

    source = clport.write("k.cl", kernel([*KEPT, *FIXED]))
    outcome = clport("fix")
    assert source.read_text().splitlines() == kernel([*KEPT, *FIXED.values()]).splitlines()
    assert "k.cl:2:8: not applied: write 1e20f (" in outcome.err


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            {
                "c.h": "#define G (2 * M_PI)\n",
                "a.cl": '#include "c.h"\n' + USES.format("G"),
                "host.c": '#include "c.h"\n',
            },
            "the host's build reads this too, through host.c",
        ),
        (
            {
                "c.h": "#define G 0.1\n",
                "a.cl": '#include "c.h"\n' + USES.format("G"),
                "clport.toml": '[[program]]\neach = "a.cl"\nhost = "c.h"\n',
            },
            "the host's build reads this too",
        ),
        (
            {
                "c.h": "#define G 6.674e-11\n",
                "a.cl": '#include "c.h"\n' + USES.format("G"),
                "sub/b.cl": DOUBLES + '#include "../c.h"\n' + USES.format("G").replace("float", "double"),
            },
            "may depend on its being one",
        ),
        (
            {
                "a.cl": "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
                + USES.format("0.1").replace("float", "real")
            },
            "a.cl:2 may make this arithmetic double",
        ),
        (
            {"a.cl": "#ifndef REAL\n#define REAL float\n#endif\n" + USES.format("0.1").replace("float", "REAL")},
            "a.cl:2 may make this arithmetic double",
        ),
        (
            {
                "a.cl": "#define CAT(a, b) a##b\n#define F(x) CAT(x, f)\n#define T 0.75\n"
                "kernel void k(global float* y) {\n#ifdef FAST\ny[0] = F(T);\n#else\ny[0] = T;\n#endif\n}\n"
            },
            "T is also used at a.cl:6",
        ),
        (
            {"a.cl": "#ifdef FAST\n#define C(x) x##f\n#else\n#define C(x) x\n#endif\n" + USES.format("C(0.5)")},
            "C has another definition at a.cl:2",
        ),
        (
            {
                "a.cl": "#ifdef PLAIN\ntypedef float row[4];\n#else\ntypedef float4 row;\n#endif\n"
                "kernel void k(global float* y, global row* r) { y[0] = r[0][1]; }\n"
            },
            "row is declared otherwise at a.cl:2",
        ),
        (
            {
                "a.cl": "typedef ROW;\nkernel void k(global float* y, global row* r) { y[0] = r[0][1]; }\n",
                "clport.toml": '[[program]]\neach = "a.cl"\nmatrix = { ROW = ["float4 row", "float row[4]"] }\n',
            },
            "some variant or target would then have",
        ),
    ],
)
def test_a_fix_that_may_harm_another_user_of_the_text_is_only_shown(clport, files, reason):
    for name, text in files.items():
        clport.write(name, text)
    outcome = clport("fix", "a.cl")
    assert {name: (clport.folder / name).read_text() for name in files} == files
    assert "not applied: write " in outcome.err and reason in outcome.err


def test_the_devices_own_part_of_a_shared_header_is_fixed(clport):
    header = clport.write("c.h", "#ifdef __OPENCL_VERSION__\n#define G 0.5\n#endif\n")
    clport.write("a.cl", '#include "c.h"\n' + USES.format("G"))
    clport.write("host.cpp", '#include "c.h"\n')
    clport("fix")
    assert "0.5f" in header.read_text()


def test_links_owner_and_mode_are_kept(clport):
    linked, owned = (clport.write(name, USES.format("0.5")) for name in ("a.cl", "b.cl"))
    os.link(linked, clport.folder / "c.cl")
    owned.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(owned, 1234, 1234)
    before = owned.stat()
    assert clport("fix").status == 0
    assert linked.samefile(clport.folder / "c.cl") and linked.read_text() == owned.read_text() == USES.format("0.5f")
    assert [getattr(owned.stat(), key) for key in ("st_mode", "st_uid")] == [before.st_mode, before.st_uid]


def test_a_file_that_is_saved_meanwhile_loses_nothing(clport):
    source = clport.write("a.cl", "kernel void k(global float* y) {\n y[0] *= 0.5;\n}\n")
    clport.write("z.cl", "".join(USES.format("2").replace(" k(", f" k{n}(") for n in range(2000)))
    saved = "kernel void k(global float* y) {\n int important_name = 7;\n y[0] *= 0.5;\n}\n"
    cache = clport.folder.parent / "cache"
    time.sleep(0.05)
    with subprocess.Popen([PROGRAM, "fix", "-j1"], cwd=clport.folder, env=clport.environment) as process:
        while process.poll() is None and len(list(cache.glob("*.answer"))) < 4:
            time.sleep(0.002)
        source.write_text(saved)
    assert source.read_text() in (saved, saved.replace("0.5", "0.5f"))
