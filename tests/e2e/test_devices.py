import json
import platform
import re
import subprocess

import pytest

from harness import BUILD
from kernels import CLEAN, TWICE_CASE


def devices(clport, *arguments, **options):
    outcome = clport("devices", "--json", *arguments, **options)
    return outcome, {device["id"]: device for device in json.loads(outcome.out)}


@pytest.fixture
def no_drivers(clport):
    folder = clport.folder / "vendors"
    folder.mkdir()
    clport.environment["OCL_ICD_VENDORS"] = str(folder)
    return folder


def test_a_device_is_described_by_the_language_that_it_really_compiles(clport, pocl):
    _, found = devices(clport, "--device", pocl)
    assert found["pocl-cpu"]["reported_c_version"] == "1.2"
    assert found["pocl-cpu"]["target"]["c_version"] == "3.0"
    assert "cl_khr_fp64" in found["pocl-cpu"]["target"]["extensions"]


def test_only_a_selector_switches_a_driver_on(clport, all_drivers, pocl, rusticl, oclgrind):
    assert not {"oclgrind", "rusticl-cpu"} & set(devices(clport)[1])
    _, found = devices(clport, "--device", "all", "--device", rusticl, "--device", oclgrind)
    assert {"pocl-cpu", "oclgrind", "rusticl-cpu"} <= set(found)


def test_selectors_switch_drivers_on_whatever_the_vendors_folder_holds(clport, rusticl, oclgrind, no_drivers):
    assert set(devices(clport, "--device", rusticl, "--device", oclgrind)[1]) == {"rusticl-cpu", "oclgrind"}
    assert devices(clport, "--device", "pocl")[0].status == 77


@pytest.mark.parametrize("kind", ["cpu", "gpu", "accelerator"])
def test_each_type_is_selected_and_oclgrind_counts_as_none(clport, rusticl, oclgrind, no_drivers, kind):
    library = devices(clport, "--device", oclgrind)[1]["oclgrind"]["driver"]["library"]
    clport.write("vendors/one.icd", "libRusticlOpenCL.so.1\n")
    clport.write("vendors/two.icd", library + "\r\n")
    clport.write("twice.cl", CLEAN)
    posing = {"RUSTICL_ENABLE": "llvmpipe", "RUSTICL_DEVICE_TYPE": kind}
    for wanted in ["cpu", "gpu", "accelerator"]:
        outcome = clport("build", "--device", wanted, env=posing)
        assert [check["on"] for check in outcome.checks()] == ([f"rusticl-{kind}"] if wanted == kind else [])
        assert outcome.status == (0 if wanted == kind else 77)


def test_bad_drivers_are_named_with_the_cause_and_the_others_work(clport, pocl, no_drivers):
    clport.write("vendors/absent.icd", "libabsent-driver.so\n")
    clport.write("vendors/empty.icd", "\n")
    clport.write("vendors/maths.icd", "libm.so.6\n")
    clport.write("vendors/good.icd", b"\xef\xbb\xbflibpocl.so.2\r\n")
    outcome, found = devices(clport)
    assert (outcome.status, list(found)) == (0, ["pocl-cpu"])
    assert "driver absent: its library does not load: libabsent-driver.so" in outcome.err
    assert "empty.icd names no library" in outcome.err
    assert "libm.so.6 loads, but is no OpenCL driver" in outcome.err


def test_icd_adds_a_file_or_a_library(clport, pocl, no_drivers):
    clport.write("extra.icd", "libpocl.so.2\n")
    assert list(devices(clport, "--icd", "extra.icd")[1]) == ["pocl-cpu"]
    assert list(devices(clport, "--icd", "libpocl.so.2")[1]) == ["pocl-cpu"]
    assert clport("devices", "--icd", "typo.icd").status == 2


def test_a_driver_that_is_registered_twice_gives_its_devices_once(clport, pocl):
    assert list(devices(clport, "--icd", "libpocl.so.2", "--device", pocl)[1]) == ["pocl-cpu"]


def test_without_a_device_a_clean_program_is_no_success(clport, no_drivers):
    clport.write("twice.cl", CLEAN)
    outcome = clport("check")
    assert outcome.status == 77
    assert "clport doctor" in outcome.out
    assert clport("lint").status == 0


def test_a_device_that_requires_rules_out_is_not_absent(clport, rusticl):
    clport.write("twice.cl", CLEAN)
    clport.write("clport.toml", '[[program]]\neach = ["twice.cl"]\nrequires = ["cl_khr_fp64"]\n')
    outcome = clport("check", "--device", rusticl)
    assert outcome.status == 0
    assert "never built: twice.cl" in outcome.out


def test_doctor_says_what_is_wrong_and_what_to_install(clport, no_drivers):
    clport.write("vendors/absent.icd", "libabsent-driver.so\n")
    outcome = clport("doctor")
    assert outcome.status == 77
    for part in ["libOpenCL.so", "OCL_ICD_VENDORS", "absent.icd", "does not load", "pocl-opencl-icd", "Python"]:
        assert part in outcome.out


def test_doctor_shows_each_platform(clport, all_drivers, pocl):
    outcome = clport("doctor")
    assert outcome.status == 0
    assert "platform Portable Computing Language, device pocl-cpu" in outcome.out


def test_an_absent_reference_device_is_no_success_beside_passes(clport, pocl):
    clport.write("twice.cl", CLEAN)
    clport.write("a.case.toml", TWICE_CASE)
    clport.write("b.case.toml", TWICE_CASE.replace("fill = 2", 'device = "absent"'))
    outcome = clport("run", "--device", pocl)
    assert (outcome.status, [check["status"] for check in outcome.checks()]) == (77, ["pass", "skip"])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("((global float4*)(x + 1))[0] = ((global float4*)x)[1];", "misaligned"),
        ("x[(size_t)x[0] << 44] = 2;", "misaligned or wild|far from every buffer"),
        ("volatile float a[1 << 28]; a[(int)x[0]] = 2; x[0] = a[(int)x[1]];", "stack"),
    ],
)
def test_a_crash_in_a_launch_says_what_kind_it_is(clport, pocl, body, cause):
    if cause == "misaligned" and platform.machine() != "x86_64":
        pytest.skip("only x86 refuses a misaligned vector")
    clport.write("twice.cl", f"kernel void twice(global float* x) {{ {body} }}\n")
    clport.write("twice.case.toml", TWICE_CASE)
    check = clport("run", "--device", pocl).check()
    assert check["status"] == "crash"
    assert re.search(cause, check["reason"])


def test_the_device_worker_loads_no_cxx_library():
    """Intel's CPU driver needs a newer one than the system may have, and cannot load beside it."""
    assert "libstdc++" not in subprocess.check_output(["ldd", BUILD / "libexec/clport/clport-device"], text=True)
