"""A recording can be kept: the user's changes survive the next one, and it says when its source has moved on."""

import sys

import pytest
from recording import APPLICATIONS, QUICK, cases, programs, record, replay, require_command

APPLICATION = """
    import numpy as np, pyopencl as cl
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    own = cl.Program(context, open("grow.cl").read()).build()
    library = cl.Program(context, "__kernel void lib_fill(__global float* y) { y[get_global_id(0)] = 1; }").build()
    for count in (64, 16, 256, 8, 32):
        y = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * count)
        library.lib_fill(queue, (count,), None, y)
        own.grow(queue, (count,), None, y)
    queue.finish()
    """
GROW = "__kernel void grow(__global float* y) { y[get_global_id(0)] *= 3.0f; }\n"


@pytest.fixture
def again(clport, pocl):
    require_command("PyOpenCL", sys.executable, "-c", "import pyopencl")
    clport.write("app.py", APPLICATION)
    clport.write("grow.cl", GROW)
    return lambda *flags: record(
        clport, sys.executable, "app.py", flags=[*QUICK, *flags], env={"PYOPENCL_NO_CACHE": "1"}
    )


def test_a_library_is_left_out_and_the_smallest_launch_kept(clport, again):
    done = again("--exclude-kernel", "lib_*", "--smallest")
    assert [program["name"] for program in programs(clport)] == ["grow"]
    assert {name: case["global"] for name, case in cases(clport).items()} == {"grow-1": [8]}
    assert "the program of lib_fill" in done.err and "as not the smallest: 4 launches of grow" in done.err
    assert replay(clport) == {"grow-1": "pass"}


def test_changes_apply_at_once_and_survive_the_next_recording(clport, again):
    changes = 'exclude_kernels = "lib_*"\nsmallest = true\n'
    clport.write("out/changes.toml", changes)
    assert again().status == 0 and list(cases(clport)) == ["grow-1"]
    changes += '[[program]]\nname = "gr*"\nrequires = "cl_nv_pragma_unroll"\n'
    clport.write("out/changes.toml", changes)
    assert replay(clport) == {"grow-1": "skip"}

    changes = changes.replace("cl_nv_pragma_unroll", "images") + '[[case]]\nkernel = "grow"\ncompare = { rel = 0.25 }\n'
    changes += '[[case]]\nkernel = "gone"\nskip = "no longer"\n'
    clport.write("out/changes.toml", changes)
    assert again().status == 0 and (clport.folder / "out/changes.toml").read_text() == changes
    outcome = clport("run", "out", "--device", "pocl")
    assert outcome.check()["run"]["outputs"][0]["tolerance"] == {"ulp": None, "abs": None, "rel": 0.25, "nmse": None}
    assert "changes.toml:9:1: this change applies to no recorded case" in outcome.out

    clport.write("out/changes.toml", '[[case]]\nskip = "not today"\n')
    assert replay(clport) == {"grow-1": "skip"}
    clport.write("out/changes.toml", "[[case]]\ncompare = { upl = 1 }\n")
    assert "did you mean 'ulp'" in again().err


def test_a_recording_says_when_its_source_has_changed(clport, again):
    again("--programs-only")
    clport.write("grow.cl", GROW.replace("\n", "\r\n").encode())
    assert clport("lint", "out").results["notes"] == []
    clport.write("grow.cl", GROW.replace("3.0f", "4.0f"))
    clport.write("app.py", APPLICATION.replace("= 1;", "= 2;"))
    out = clport("lint", "out").out
    assert "since grow.cl has changed; record it again" in out and "since app.py has changed" in out


def test_a_recording_says_when_a_string_of_a_compiled_host_has_changed(clport, pocl, scenarios):
    source = (APPLICATIONS / "scenarios.c").read_text()
    clport.write("src/main.c", source)
    clport.write("src/other.c", 'const char* s = "kernel void other() {}";')
    record(clport, scenarios, "views", flags=QUICK)
    clport.write("src/other.c", "")
    assert clport("lint", "out").results["notes"] == []
    clport.write("src/main.c", source.replace("int shift", "long shift"))
    assert "since src/main.c has changed" in clport("lint", "out").out
