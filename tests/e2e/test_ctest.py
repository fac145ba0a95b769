"""clport_add_tests, in a project outside the checkout that takes the build folder as its prefix."""

import json
import re

import pytest
from cmake_project import BAD, CASE, GOOD, Outside, write

from harness import BUILD


@pytest.fixture
def project(tmp_path, pocl):
    project = Outside(tmp_path / "my [app] é", BUILD)
    write(project.source / "kernels/scale.cl", GOOD)
    return project


def test_green_to_red_and_back_with_no_new_configure(project):
    write(project.source / "kernels/scale.case.toml", CASE)
    project.configure("clport_add_tests(NAME k PATHS kernels DEVICES pocl REPORT out/report.html)")
    report = project.build / "out/report.html"
    green = project.ctest("-j2")
    assert green.status == 0 and "ended without results" not in report.read_text()
    assert green.passed >= {
        "k:lint:kernels/scale.cl",
        "k:build:kernels/scale.cl@pocl-cpu",
        "k:run:kernels/scale.case.toml@pocl-cpu",
    }

    faulty = write(project.source / "kernels/faulty.cl", BAD)
    red = project.ctest("-j2")
    assert red.status != 0 and red.failed == {"k:lint:kernels/faulty.cl"}
    assert "faulty.cl" in report.read_text() and "0.1 is a double" in report.read_text()

    assert project.ctest("-R", "lint.*scale").status == 0
    assert "scale.cl" in report.read_text() and "faulty.cl" not in report.read_text()
    faulty.unlink()
    assert project.ctest("-L", "lint").status == 0


def test_numbers_hold_while_kernels_come_and_go(project):
    for name in ("kernels/b.cl", "more/c.cl"):
        write(project.source / name, GOOD)
    write(project.source / "more/faulty.cl", BAD)
    write(project.source / "sub/CMakeLists.txt", "add_test(NAME own-below COMMAND false)")
    project.configure("""
        enable_testing()
        clport_add_tests(NAME k PATHS kernels OPTIONS --no-devices)
        clport_add_tests(NAME m PATHS more OPTIONS --no-devices)
        add_test(NAME own COMMAND false)
        add_subdirectory(sub)
        """)
    failed = {"own", "own-below", "m:lint:more/faulty.cl"}
    assert project.ctest().failed == failed
    first = project.numbers()

    write(project.source / "kernels/a.cl", GOOD)
    write(project.source / "kernels/aa.cl", GOOD)
    (project.source / "kernels/b.cl").unlink()
    again = project.ctest("--rerun-failed")
    assert (again.failed, again.passed) == (failed, set())
    second = project.numbers()
    assert first.keys() - second.keys() == {"k:lint:kernels/b.cl"}
    assert all(second.get(name, number) == number for name, number in first.items())

    write(project.source / "kernels/b.cl", GOOD)
    assert project.numbers().items() >= first.items()


def test_labels_and_one_test_at_a_time_on_a_gpu(project, rusticl):
    project.environment["RUSTICL_DEVICE_TYPE"] = "gpu"
    project.configure("clport_add_tests(NAME k PATHS kernels DEVICES pocl rusticl)")
    tests = json.loads(project.ctest("--show-only=json-v1").output)["tests"]
    properties = {test["name"]: {p["name"]: p["value"] for p in test["properties"]} for test in tests}
    gpu, cpu = (properties[f"k:build:kernels/scale.cl@{device}"] for device in ("rusticl-gpu", "pocl-cpu"))
    assert set(gpu["LABELS"]) == {"build", "rusticl-gpu", "gpu"}
    assert gpu["RESOURCE_LOCK"] == ["clport:rusticl-gpu"] and "RESOURCE_LOCK" not in cpu
    assert project.ctest("-L", "gpu").passed == {"k:build:kernels/scale.cl@rusticl-gpu"}


@pytest.mark.parametrize("devices", ["", "DEVICES gpu"])
@pytest.mark.parametrize("optional", ["", "OPTIONAL"])
def test_absent_device_fails_unless_optional(project, tmp_path, devices, optional):
    if not devices:
        (tmp_path / "no-drivers").mkdir()
        project.environment["OCL_ICD_VENDORS"] = tmp_path / "no-drivers"
    project.configure(f"clport_add_tests(NAME k PATHS kernels {devices} {optional} REPORT report.html)")
    result = project.ctest()
    assert "k:lint:kernels/scale.cl" in result.passed
    assert result.failed == (set() if optional else {"k:discovery"})
    assert re.search("no OpenCL device|no working device", (project.build / "report.html").read_text())
    assert project.ctest("-L", "build").failed == result.failed


def test_bad_input_fails_however_tests_are_selected(project):
    write(project.source / "kernels/faulty.cl", BAD)
    project.configure("clport_add_tests(NAME k PATHS kernels OPTIONAL OPTIONS --no-devices REPORT report.html)")
    assert project.ctest().status != 0
    write(project.source / "kernels/clport.toml", "targest = []\n")
    for selection in (["--rerun-failed"], ["-R", "scale"], ["-L", "run"], []):
        result = project.ctest(*selection)
        assert result.status != 0
        assert not (project.build / "report.html").exists()
    assert "targest" in result.output


@pytest.mark.parametrize("selection", [["-R", "scale"], ["--tests-regex", "^k:lint"], ["-L", "gpu"], ["-LE", "run"]])
def test_bad_input_fails_with_no_earlier_run(project, selection):
    write(project.source / "kernels/clport.toml", "targest = []\n")
    project.configure("add_test(NAME own COMMAND true)\nclport_add_tests(NAME k PATHS kernels)")
    result = project.ctest(*selection)
    assert result.status != 0 and "targest" in result.output
    result = project.ctest()
    assert (result.passed, result.failed) == ({"own"}, {"k:discovery"})


def test_names_cannot_hide_an_absent_device(project):
    project.configure("clport_add_tests(NAME k PATHS kernels DEVICES gpu)")
    for pattern in ("build", "k:run:", "@gpu"):
        result = project.ctest("-R", pattern)
        assert result.status != 0 and "gpu" in result.output
    assert project.ctest("-R", "lint").status == 0


@pytest.mark.parametrize(
    ("optional", "failed"), [("", {"k:run:kernels/scale.case.toml@pocl-cpu"}), ("OPTIONAL", set())]
)
def test_a_skip_is_told_from_an_absent_reference_device(project, optional, failed):
    write(project.source / "kernels/scale.case.toml", CASE.replace('numpy = "2 * x"', 'device = "gpu"'))
    write(project.source / "kernels/clport.toml", '[[program]]\neach = ["rare.cl"]\nrequires = ["cl_amd_media_ops"]')
    write(project.source / "kernels/rare.cl", GOOD)
    project.configure(
        f"clport_add_tests(NAME k PATHS kernels/scale.case.toml kernels/rare.cl DEVICES pocl {optional} REPORT r.html)"
    )
    result = project.ctest("-LE", "lint")
    assert result.failed == failed and "rare.cl@pocl-cpu (Skipped)" in result.output


def test_shards_choose_tests(project):
    write(project.source / "kernels/wrong.cl", BAD)
    project.configure("""
        clport_add_tests(NAME a PATHS kernels OPTIONS --shard 1/2 --no-devices REPORT a.html)
        clport_add_tests(NAME b PATHS kernels OPTIONS --shard=2/2 --no-devices)
        """)
    result = project.ctest()
    assert result.failed == {"b:lint:kernels/wrong.cl"} and "a:lint:kernels/scale.cl" in result.passed


def test_a_generator_of_several_configurations(project):
    write(project.source / "kernels/faulty.cl", BAD)
    project.configure("clport_add_tests(NAME k PATHS kernels OPTIONS --no-devices)", generator="Ninja Multi-Config")
    for configuration in ([], ["-C", "Release"]):
        assert project.ctest(*configuration).failed == {"k:lint:kernels/faulty.cl"}


def test_report_shows_a_test_that_ctest_killed(project):
    write(project.source / "kernels/scale.cl", GOOD.replace("{", "{ while (((volatile global float*)x)[0] < 9) {}"))
    write(project.source / "kernels/scale.case.toml", CASE)
    project.configure("clport_add_tests(NAME k PATHS kernels DEVICES pocl REPORT report.html)")
    assert project.ctest("-L", "run", "--timeout", "5").status != 0
    assert "ended without results" in (project.build / "report.html").read_text()


def test_nothing_to_check_fails(project):
    (project.source / "empty").mkdir()
    project.configure("clport_add_tests(NAME k PATHS empty OPTIONAL)")
    assert project.ctest().failed == {"k:discovery"}


def test_names_stay_text(project):
    names = ["a b.cl", "c;d.cl", "e[.cl", "f]].cl", 'g"${x}\\.cl', "-h#é.cl", "i},{.cl"]
    for name in names:
        write(project.source / "odd" / name, BAD)
    write(project.source / "-x;y.cl", BAD)
    project.configure("""
        clport_add_tests(NAME "my suite" PATHS "odd;kernels" "-x;y.cl" OPTIONS --no-devices REPORT "a [1].html")
        """)
    result = project.ctest("-j2")
    assert result.failed == {f"my suite:lint:{name}" for name in ["-x;y.cl", *(f"odd/{name}" for name in names)]}
    assert result.output.count("[double-literal]") == len(names) + 1
    assert "c;d.cl" in (project.build / "a [1].html").read_text()
    assert project.ctest("--rerun-failed").failed == result.failed


def test_options_and_baseline(project, clport):
    write(project.source / "kernels/scale.cl", GOOD.replace("2.0f", "FACTOR"))
    clport("lint", "kernels", "-DFACTOR=0.1", "--write-baseline", "known.json", cwd=project.source)
    project.configure("""
        clport_add_tests(NAME strict PATHS kernels OPTIONS -DFACTOR=0.1 FAIL_ON warning)
        clport_add_tests(NAME known PATHS kernels OPTIONS -DFACTOR=0.1 BASELINE known.json)
        """)
    result = project.ctest("-L", "lint")
    assert (result.failed, result.passed) == ({"strict:lint:kernels/scale.cl"}, {"known:lint:kernels/scale.cl"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("PATHS kernels", "needs NAME and PATHS"),
        ("kernels NAME k", "does not know the arguments: kernels"),
        ("NAME k PATHS kernels DEVICES", "needs a value after DEVICES"),
        ("NAME k PATHS kernels)\nclport_add_tests(NAME k PATHS kernels", "called before"),
        ("NAME a PATHS kernels REPORT r.html)\nclport_add_tests(NAME b PATHS kernels REPORT ./r.html", "for 'a'"),
    ],
)
def test_mistaken_call(project, arguments, cause):
    done = project.configure(f"clport_add_tests({arguments})", check=False)
    assert done.returncode != 0 and cause in done.stdout


@pytest.mark.parametrize("words", ["FAIL_ON_SKIP OPTIONS --no-devices", "OPTIONS --no-devices --fail-on-skip"])
def test_fail_on_skip_adds_a_test_of_the_whole(project, words):
    project.configure(f"clport_add_tests(NAME k PATHS kernels {words})")
    assert "k:coverage" in project.ctest().passed
    write(project.source / "kernels/hidden.cl", f"#ifdef NEVER\n{GOOD}#endif\n")
    assert project.ctest().failed == {"k:coverage"}
