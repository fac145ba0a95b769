"""Programs are recorded with all that they need, and findings lead back to the user's files."""

import shutil

import pytest
from recording import QUICK, programs, record, replay

pytestmark = pytest.mark.usefixtures("pocl")
USES_GAIN = "__kernel void k(__global float* y) { y[get_global_id(0)] *= GAIN; }\n"
FAULTY = "// é\n__kernel void k(__global float* y) {\n    y[get_global_id(0)] *= 0.1;\n}\n"


def record_files(clport, scenarios, options, *files):
    return record(clport, scenarios, "files", options, *files, flags=QUICK)


def literal_places(clport):
    found = clport("lint", "out").places("double-literal")
    return [
        ((clport.folder / "out" / file).resolve().relative_to(clport.folder).as_posix(), line)
        for file, line, _ in found
    ]


@pytest.mark.parametrize(
    ("options", "include"),
    [
        ("-I lib/inc", '"gain.h"'),
        ("-I{app}/lib/inc", "<gain.h>"),
        ("", '"lib/inc/gain.h"'),
        ("", '"{app}/lib/inc/gain.h"'),
        ("-I lib/other", '"../inc/gain.h"'),
        ("-I lib -DFOLDER=inc", "STRING(FOLDER/gain.h)"),
        ("-DFOLDER={app}/lib", "STRING(FOLDER/inc/gain.h)"),
    ],
)
def test_headers_travel_with_the_recording(clport, scenarios, tmp_path_factory, options, include):
    app = tmp_path_factory.mktemp("app")
    (app / "lib/inc").mkdir(parents=True)
    (app / "lib/other").mkdir()
    (app / "lib/inc/gain.h").write_text('#include "../base.h"\n#define GAIN (BASE + 1)\n')
    (app / "lib/base.h").write_text("#define BASE 2\n")
    (app / "k.cl").write_text(
        f"#define QUOTED(x) #x\n#define STRING(x) QUOTED(x)\n#include {include.format(app=app)}\n{USES_GAIN}"
    )
    done = record(clport, scenarios, "files", options.format(app=app), "k.cl", flags=QUICK, cwd=app)
    assert done.out == "3 6 192\n"
    shutil.move(app / "out", clport.folder / "out")
    shutil.rmtree(app)
    assert replay(clport) == {"k-1": "pass"}


@pytest.mark.parametrize("options", ['-D GAIN="(1 + 2)" -cl-mad-enable', "-DGAIN='a'"])
def test_options_keep_their_meaning(clport, scenarios, options):
    clport.write("k.cl", USES_GAIN)
    record_files(clport, scenarios, options, "k.cl")
    assert replay(clport) == {"k-1": "pass"}


def test_a_finding_is_in_the_users_file_while_that_is_unchanged(clport, scenarios):
    clport.write("my kernels/é.cl", FAULTY)
    record_files(clport, scenarios, "", "my kernels/é.cl")
    assert literal_places(clport) == [("my kernels/é.cl", 3)]
    clport.write("my kernels/é.cl", "// edited\n" + FAULTY)
    assert literal_places(clport) == [("out/" + programs(clport)[0]["sources"][0], 3)]


def test_a_finding_is_in_the_users_header(clport, scenarios):
    clport.write("inc/gain.h", "// The gain.\n#define GAIN 0.1\n")
    clport.write("k.cl", '#include "gain.h"\n' + USES_GAIN)
    record_files(clport, scenarios, "-I inc", "k.cl")
    assert literal_places(clport) == [("inc/gain.h", 2)]


@pytest.mark.parametrize(
    ("saved", "line"),
    [
        (FAULTY.encode(), 3),
        (b"\xef\xbb\xbf" + FAULTY.replace("\n", "\r\n").encode(), 3),
        (f'R"(\n{FAULTY})"\n'.encode(), 4),
    ],
    ids=["plain", "windows", "raw string"],
)
def test_a_file_is_found_inside_generated_source(clport, scenarios, saved, line):
    clport.write("src/k.cl", saved)
    clport.write(".generated", "#define N 1\n#define M 2\n" + FAULTY + "__constant int after = 0;")
    clport.write(".first", "// Generated.\n")
    record_files(clport, scenarios, "", ".first", ".generated")
    assert literal_places(clport) == [("src/k.cl", line)]
    assert replay(clport) == {"k-1": "pass"}


def test_a_program_that_does_not_build_is_kept(clport, scenarios):
    clport.write("k.cl", USES_GAIN.replace("GAIN", "1 +"))
    done = record_files(clport, scenarios, "", "k.cl")
    assert done.status == 99
    assert "did not build in the application" in done.err
    assert clport("lint", "out").rules() == {"syntax-error"}


def test_separately_compiled_sources_keep_their_own_macros_and_names(clport, scenarios):
    clport.write("pair.h", "typedef struct { float a, b; } Pair;\nfloat total(Pair p);\n")
    clport.write(
        "first.cl",
        """
        #include "pair.h"
        #define OWN 1.0f
        typedef int Number;
        static float helper(Number x) { return x * STEP + OWN; }
        float total(Pair p) { return helper(p.a) + p.b; }
        """,
    )
    clport.write(
        "second.cl",
        """
        #include "pair.h"
        #include "handed/over.h"
        #define OWN 2.0f
        typedef float Number;
        static float helper(Number x, Number z) { return x * STEP + OWN + z; }
        __kernel void k(__global float* y) {
            const Pair p = {y[get_global_id(0)], HANDED_OVER};
            y[get_global_id(0)] = helper(total(p), BOTH);
        }
        """,
    )
    done = record(clport, scenarios, "linked", "-DSTEP=2 -DBOTH=7", "first.cl", "-DSTEP=3 -DBOTH=7", "second.cl")
    assert done.out == "318 324 696\n"
    assert len(programs(clport)) == 1
    checked = clport("check", "out", "--device", "pocl")
    assert (checked.status, checked.check(stage="run")["status"]) == (0, "pass")


def test_a_binary_is_traced_to_its_source_or_else_reported(clport, scenarios):
    record(clport, scenarios, "cached", "cache.bin", flags=QUICK)
    assert replay(clport) == {"scale-1": "pass"}
    shutil.rmtree(clport.folder / "out")

    done = record(clport, scenarios, "cached", "cache.bin")
    assert done.status == 77
    assert "the program of scale, which was made from a binary" in done.err
    assert "own cache" in done.err


def test_a_build_that_the_driver_turns_down_leaves_the_last_in_force(clport, scenarios):
    done = record(clport, scenarios, "rebuilt", flags=QUICK)
    assert (done.out, "did not build" in done.err) == ("-59\n1 1 1\n", False)
    assert replay(clport) == {"k-1": "pass"}


def test_launches_of_an_unknown_program_are_reported(clport, scenarios):
    assert "left out: the program of k" in record(clport, scenarios, "handed_back", flags=QUICK).err
