"""Launches of real applications are recorded and replay."""

import os
import re
import shutil
import sys

import numpy as np
import pytest
from recording import (
    APPLICATIONS,
    QUICK,
    cases,
    compile_c,
    programs,
    record,
    replay,
    require_command,
    run_alone,
)

pytestmark = pytest.mark.usefixtures("pocl")


def data(clport, name):
    return np.load(clport.folder / "out/cases" / f"{name}.npy")


def test_a_c_program_replays_on_two_drivers_from_another_folder(clport, scenarios, rusticl):
    done = record(clport, scenarios, "plain")
    assert (done.status, done.out) == (0, run_alone(clport, scenarios, "plain"))
    assert "recorded 1 program and 4 launches" in done.err
    assert "7 launches of increment" in done.err
    assert cases(clport)["scale-1"]["args"]["a"] == 0.1
    assert (data(clport, "scale-1/x.before") == np.arange(1, 65)).all()
    assert (data(clport, "increment-3/y.after") == data(clport, "increment-3/y.before") + 1).all()

    shutil.move(clport.folder / "out", clport.folder / "moved é")
    checked = clport("check", "moved é", "--device", "pocl", "--device", rusticl)
    assert checked.status == 0
    assert [check["status"] for check in checked.checks(stage="run")] == ["pass"] * 8


@pytest.mark.parametrize(
    ("file", "factor", "status"), [("y.after", 1.001, "fail"), ("x.before", 2, "fail"), ("y.after", 1.000001, "pass")]
)
def test_spoiled_data_fails(clport, scenarios, file, factor, status):
    record(clport, scenarios, "plain", flags=[*QUICK, "--kernel", "sc*"])
    values = data(clport, f"scale-1/{file}")
    values[5] *= factor
    np.save(clport.folder / f"out/cases/scale-1/{file}.npy", values)
    done = clport("run", "out", "--device", "pocl")
    assert done.check(stage="run")["status"] == status
    if status == "fail":
        assert done.rules() == {"wrong-result"}
        assert cases(clport)["scale-1"]["recorded_on"] in done.out


@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
@pytest.mark.parametrize(("scenario", "count"), [("views", 3), ("host_memory", 3), ("gated", 1), ("threads", 3)])
def test_ways_of_using_memory_and_queues(clport, scenarios, request, driver, scenario, count):
    request.getfixturevalue(driver)
    done = record(clport, scenarios, scenario, on=driver, flags=QUICK)
    assert (done.status, done.out) == (0, run_alone(clport, scenarios, scenario, on=driver))
    assert list(replay(clport).values()) == ["pass"] * count
    if scenario == "gated":
        assert list(data(clport, "scale-1/y.after")[:2]) == [7, 8]
    if scenario == "threads":
        assert "197 launches of scale" in done.err


def test_child_processes_share_one_recording(clport, scenarios):
    done = record(clport, "sh", "-c", '"$0" plain & (cd /; "$0" plain); wait', scenarios, flags=QUICK)
    assert len(programs(clport)) == 1
    assert set(cases(clport)) == {"scale-1", "scale-2", "increment-1", "increment-2", "increment-3"}
    assert "17 launches of increment" in done.err


@pytest.mark.parametrize(
    ("scenario", "flags", "reason"),
    [
        ("shared_memory", [], "shared virtual memory"),
        ("never_released", [], "had not begun"),
        ("cancelled", [], "called it off"),
        ("gated", ["--max-size", "0.0001"], "--max-size"),
    ],
)
def test_what_cannot_be_replayed_is_listed_and_never_passes(clport, scenarios, scenario, flags, reason):
    done = record(clport, scenarios, scenario, flags=flags)
    assert done.status == 0
    assert reason in done.err
    check = clport("run", "out", "--device", "pocl").check(stage="run")
    assert check["status"] == "skip"
    assert reason in check["reason"]


def test_a_launch_that_does_not_repeat_is_marked(clport, scenarios):
    clport.write("k.cl", "__kernel void k(__global uint* y) { y[get_global_id(0)] = (uint)((size_t)y >> 4); }")
    assert "does not repeat on its own device" in record(clport, scenarios, "files", "", "k.cl").err
    assert replay(clport) == {"k-1": "skip"}


def test_an_overrun_on_the_own_device_stays_a_failure(clport, scenarios):
    clport.write("k.cl", "__kernel void k(__global float* y) { y[get_global_id(0)] = y[get_global_id(0) + 1] * 0; }")
    assert "does not pass on its own device" in record(clport, scenarios, "files", "", "k.cl").err
    assert clport("run", "out", "--device", "pocl").rules() == {"out-of-bounds"}


def test_a_work_group_fitted_to_the_recording_device_is_a_warning(clport, scenarios):
    record(clport, scenarios, "fitted", flags=QUICK)
    done = clport("run", "out", "--device", "pocl")
    assert done.status == 0
    assert [(finding["rule"], finding["severity"]) for finding in done.findings()] == [("work-group-size", "warning")]


@pytest.mark.parametrize(
    ("source", "stored"),
    [
        ("kernel void k(global char* y) { ((global float*)y)[I] *= 0.1f; }", "float"),
        ("kernel void k(global void* y) { if (I < 16) ((global float4*)y)[I].x = 0.1f; }", "float"),
        ("void f(global half* y) { vstore_half(0.1f, I, y); } kernel void k(global void* y) { f(y); }", "half"),
        ("kernel void k(global char* y) { y[I] = (char)(I * 0.1f); }", None),
        ("kernel void k(global void* y) { if (I) ((global float*)y)[I] = 1; else atomic_inc((global int*)y); }", None),
    ],
)
def test_bytes_get_a_tolerance_where_the_kernel_stores_floats_alone(clport, scenarios, source, stored):
    clport.write("k.cl", "#define I get_global_id(0)\n" + source)
    record(clport, scenarios, "files", "", "k.cl", flags=QUICK)
    assert cases(clport)["k-1"]["expect"]["y"].get("type") == stored
    values = data(clport, "k-1/y.after")
    values.view(np.uint8)[0] ^= 1
    np.save(clport.folder / "out/cases/k-1/y.after.npy", values)
    assert replay(clport) == {"k-1": "pass" if stored else "fail"}


def test_a_case_says_how_to_give_other_bytes_a_tolerance(clport, scenarios):
    clport.write("k.cl", "kernel void k(global void* y) { ((global int*)y)[get_global_id(0)] = as_int(0.1f); }")
    record(clport, scenarios, "files", "", "k.cl", flags=QUICK)
    values = data(clport, "k-1/y.after")
    values[0] ^= 1
    np.save(clport.folder / "out/cases/k-1/y.after.npy", values)
    case = clport.folder / "out/cases/k-1.case.toml"
    (advice,) = re.findall("If they are floats, add: (.*)", case.read_text())
    case.write_text(case.read_text().replace('after.npy"', 'after.npy", ' + advice))
    assert replay(clport) == {"k-1": "pass"}


def test_a_kernel_that_crashes_leaves_its_inputs(clport, scenarios):
    clport.write("k.cl", "__kernel void k(__global float* y) { y[(size_t)y[0] << 44] = 1; }")
    done = record(clport, scenarios, "files", "", "k.cl")
    assert done.status < 0
    assert "only its inputs are known" in cases(clport)["k-1"]["skip"]
    assert data(clport, "k-1/y.before")[0] == 1


@pytest.mark.parametrize(
    ("flags", "kept", "said"),
    [
        (["--launches", "1"], {"scale-1", "increment-1"}, "9 launches of increment"),
        (["--kernel", "scale"], {"scale-1"}, "by --kernel: 10 launches of increment"),
        (["--kernel", "scael"], set(), "scael matches no kernel"),
        (["--programs-only"], set(), "by --programs-only: 10 launches of increment and 1 launch of scale"),
    ],
)
def test_flags_choose_launches(clport, scenarios, flags, kept, said):
    assert said in record(clport, scenarios, "plain", flags=QUICK + flags).err
    assert set(cases(clport)) == kept
    assert len(programs(clport)) == 1


@pytest.fixture
def pyopencl(tmp_path):
    require_command("PyOpenCL", sys.executable, "-c", "import pyopencl")
    return [sys.executable, APPLICATIONS / "arguments.py"]


def test_pyopencl_with_every_kind_of_argument(clport, pyopencl, rusticl):
    environment = {"PYOPENCL_NO_CACHE": "1"}
    done = record(clport, *pyopencl, "0.1f", env=environment)
    assert (done.status, done.out) == (0, run_alone(clport, *pyopencl, "0.1f", env=environment))
    mixed = cases(clport)["mixed-1"]
    assert (mixed["global"], mixed["local"], mixed["offset"]) == ([8, 4], [4, 2], [16, 0])
    assert mixed["args"]["gains"] == [1, 0.1, -3e38, 2]
    assert list(replay(clport).values()) == ["pass"] * 3
    assert replay(clport, rusticl)["mixed-1"] == "pass"

    items = data(clport, "mixed-1/items.after")
    items[3, 8] ^= 1
    np.save(clport.folder / "out/cases/mixed-1/items.after.npy", items)
    assert replay(clport)["mixed-1"] == "fail"


def test_a_fault_in_generated_source_is_found(clport, pyopencl):
    record(clport, *pyopencl, "0.1", flags=["--programs-only"], env={"PYOPENCL_NO_CACHE": "1"})
    ((file, line, column),) = clport("lint", "out").places("double-literal")
    assert (clport.folder / "out" / file).read_text().splitlines()[line - 1][column - 1 :].startswith("0.1 +")


def test_a_clblast_matrix_product(clport, tmp_path):
    require_command("CLBlast", "cc", "-E", "-include", "clblast_c.h", "-xc", os.devnull)
    done = record(clport, compile_c("sgemm", tmp_path, "-lclblast", "-lOpenCL"), flags=QUICK)
    assert done.status == 0
    statuses = replay(clport)
    assert any("gemm" in name.lower() for name in statuses)
    assert set(statuses.values()) == {"pass"}
