"""The archive and the wheel, made from the build under test, and the wheel's plugin for pytest."""

import re
import sys
import zipfile
from xml.etree import ElementTree

import pytest
from cmake_project import BAD, CASE, GOOD, run, tool, write

from harness import BUILD, PROGRAM, ROOT, require_driver

SYSTEM = {"libc", "libm", "libz", "libstdc++", "libgcc_s"}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    tool("patchelf")
    llvm = re.search(r"CLPORT_LLVM_VERSION:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
    options = ["--build", BUILD, "--llvm", llvm, "--output", folder, "--level", 1]
    run(sys.executable, "-B", ROOT / "ci/packaging/package.py", *options, check=True)
    return folder


@pytest.fixture(scope="module")
def unpacked(dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("any folder")
    run("tar", "-xf", *dist.glob("clport-*.tar.gz"), "-C", folder, check=True)
    (prefix,) = folder.iterdir()
    return prefix


@pytest.fixture(scope="module")
def venv(dist, tmp_path_factory):
    """NumPy, Jinja2 and pytest are the system's, so that nothing is downloaded."""
    folder = tmp_path_factory.mktemp("my venv")
    run(sys.executable, "-m", "venv", "--system-site-packages", folder, check=True)
    run(folder / "bin/pip", "install", "--no-index", "--no-compile", *dist.glob("clport-*.whl"), check=True)
    return folder


def binaries(prefix):
    return [file for file in prefix.rglob("*") if file.is_file() and file.read_bytes().startswith(b"\x7fELF")]


def test_the_archive_brings_all_but_the_systems_libraries(unpacked):
    for binary in binaries(unpacked):
        for name, file in re.findall(r"\t(\S+)\.so\S* => (.*)", run("ldd", binary).stdout):
            assert name in SYSTEM or file.startswith(str(unpacked)), (binary, name)
    assert (unpacked / "share/clport/clang/include/opencl-c-base.h").is_file()
    licences = {file.name: file.read_text() for file in (unpacked / "share/doc/clport/licences").iterdir()}
    assert any("libclang-cpp" in name and "LLVM Exceptions" in text for name, text in licences.items())
    assert "Apache-2.0" in licences


def test_the_archive_works_with_no_driver_and_no_python(unpacked, tmp_path):
    write(tmp_path / "scale.cl", "typedef struct { char c; float3 v; } S;\nkernel void k(global S* s) {}\n" + BAD)
    write(tmp_path / "host.hpp", "#include <cstdint>\nstruct S { std::int8_t c; float v[3]; };\n")
    write(tmp_path / "scale.case.toml", CASE.replace('numpy = "2 * x"', "fill = 0").replace("[-1, 1]", "[1, 2]"))
    (tmp_path / "none").mkdir()
    bare = {"OCL_ICD_VENDORS": tmp_path / "none", "CLPORT_PYTHON": "/absent", "CLPORT_CACHE_DIR": tmp_path / ".cache"}
    for arguments, status, words in [
        ("lint", 1, "[double-literal]"),
        ("layout --no-devices --host host.hpp", 1, "[struct-layout]"),
        ("fix", 0, "1 change"),
        ("simulate", 1, "[wrong-result]"),
        ("run", 77, "no OpenCL device was found"),
        ("doctor", 77, "install pocl-opencl-icd"),
        ("lint --html report.html", 2, "install python3-jinja2"),
    ]:
        done = run(unpacked / "bin/clport", *arguments.split(), cwd=tmp_path, env=bare)
        assert (done.returncode, words in done.stdout) == (status, True), arguments


def test_the_wheels_tag_is_no_older_than_its_symbols(dist, unpacked):
    (wheel,) = dist.glob("clport-*.whl")
    tag = re.fullmatch(r"clport-[\d.]+-(py3-none-manylinux_2_(\d+)_\w+)\.whl", wheel.name)
    needed = re.findall(r"GLIBC_2\.(\d+)", run("readelf", "--version-info", *binaries(unpacked)).stdout)
    assert max(map(int, needed)) <= int(tag[2])
    with zipfile.ZipFile(wheel) as files:
        info = {name.split("/")[1]: files.read(name).decode() for name in files.namelist() if ".dist-info/" in name}
        assert {line.split(",")[0] for line in info["RECORD"].splitlines()} == set(files.namelist())
    assert f"Tag: {tag[1]}\n" in info["WHEEL"]
    assert re.findall(r"^Requires-Dist: (.*)", info["METADATA"], re.MULTILINE) == ["numpy", "jinja2"]


def test_the_wheel_uses_its_environments_python(venv, tmp_path, pocl):
    write(next(venv.glob("lib/python*/site-packages")) / "only_here.py", "FACTOR = 2\n")
    write(tmp_path / "scale.cl", GOOD)
    write(tmp_path / "scale.case.toml", CASE.replace('numpy = "2 * x"', 'python = "ref.py:scale"'))
    write(tmp_path / "ref.py", "from only_here import FACTOR\ndef scale(x):\n    return FACTOR * x\n")
    write(tmp_path / "env/pyvenv.cfg")
    write(tmp_path / "env/lib/theirs.cl", BAD)
    command = ["check", "--no-cache", "--device", pocl, "--html", "report.html"]
    assert run(venv / "bin/clport", *command, cwd=tmp_path).returncode == 0
    assert "checks passed" in (tmp_path / "report.html").read_text()


@pytest.fixture
def suite(venv, tmp_path):
    """Runs pytest on a project with one good kernel. Gives the status, and each test's outcome and text."""
    folder = tmp_path / "my project"
    write(folder / "scale.cl", GOOD)
    write(folder / "test_own.py", "def test_own():\n    pass\n")
    write(
        folder / "pytest.ini", "[pytest]\nfilterwarnings = error\nclport_options = --target cl1.2-min --no-simulate\n"
    )

    def use(*arguments, env=None):
        command = [venv / "bin/python", "-m", "pytest", "--strict-markers", "--junitxml", tmp_path / "junit.xml"]
        done = run(*command, *arguments, cwd=folder, env={"CLPORT_CACHE_DIR": tmp_path / "cache", **(env or {})})
        tests = {}
        for case in ElementTree.parse(tmp_path / "junit.xml").iter("testcase"):
            ends = [(end.tag, end.text) for end in case if end.tag in ("failure", "error", "skipped")]
            tests[case.get("name")] = ends[0] if ends else ("passed", done.stdout)
        return done.returncode, tests

    use.folder = folder
    return use


def test_pytest_does_nothing_unasked(suite):
    write(suite.folder / "scale.cl", BAD)
    status, tests = suite()
    assert status == 0 and list(tests) == ["test_own"]


@pytest.mark.parametrize("workers", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_pytest_shows_findings_and_the_reasons_for_skips(suite, pocl, workers):
    write(suite.folder / "faulty.cl", f"/* é */\t {BAD.strip()} // ##[error]\n".replace("\n", "\r\n"))
    write(suite.folder / "scale.case.toml", 'skip = "it takes too long"\n' + CASE)
    status, tests = suite("--clport", "--clport-options=--device pocl --fail-on warning", *workers)
    assert status == 1
    assert {tests[name][0] for name in ("test_own", "lint:scale.cl@cl1.2-min", "build:scale.cl@pocl-cpu")} == {"passed"}
    outcome, text = tests["lint:faulty.cl@cl1.2-min"]
    assert outcome == "failure" and "faulty.cl:1:71: error: 0.1 is a double" in text and "write 0.1f" in text
    assert "##\\[error]" in text
    outcome, text = tests["run:scale.case.toml@pocl-cpu"]
    assert outcome == "skipped" and "it takes too long" in text


def test_pytest_selects_checks_and_hides_no_failure(suite):
    write(suite.folder / "faulty.cl", BAD)
    options = ["--clport", "--clport-options=--no-devices"]
    status, tests = suite(*options, "-m", "clport", "-k", "scale")
    assert status == 0 and list(tests) == ["lint:scale.cl@cl1.2-min"]
    status, tests = suite(*options, "-k", "verdict")
    assert status == 1 and "faulty.cl" in tests["verdict"][1]
    status, tests = suite(*options, "--clport-options=--shard 2/2 --results own.json --write-cases out", "-k", "lint")
    assert status == 0 and list(tests) == ["lint:scale.cl@cl1.2-min"] and (suite.folder / "own.json").exists()


def test_the_plugin_knows_the_options_that_only_check_takes():
    def options(command):
        return set(re.findall(r"^  (--[a-z-]+)", run(PROGRAM, command, "--help").stdout, re.MULTILINE))

    source = (ROOT / "python/clport/checks.py").read_text()
    known = re.findall(r"--[a-z-]+", source[source.index("CHECK_OPTIONS") : source.index("@dataclass")])
    assert set(known) == options("check") - options("list")


def test_pytest_fails_for_bad_input_and_for_an_absent_device_that_was_named(suite, tmp_path):
    (tmp_path / "none").mkdir()
    no_drivers = {"OCL_ICD_VENDORS": tmp_path / "none"}
    status, tests = suite("--clport", env=no_drivers)
    assert status == 0 and tests["verdict"][0] == "skipped" and "no OpenCL device" in tests["verdict"][1]
    assert suite("--clport", "--clport-options=--device pocl", env=no_drivers)[0] == 1
    write(suite.folder / "clport.toml", "target = 1\n")
    status, tests = suite("--clport", "-k", "own")
    assert status == 2 and "clport.toml:1:1" in tests["clport"][1]


def test_the_manuals_way_to_record_a_suite(venv, tmp_path):
    write(
        tmp_path / "test_generated.py",
        """
        import pyopencl as cl

        def test_scale():
            source = "kernel void scale(global float* x) { x[0] *= " + str(1 / 10) + "; }"
            cl.Program(cl.create_some_context(interactive=False), source).build()
        """,
    )
    require_driver("pocl")
    page = (ROOT / "docs/pytest.md").read_text()
    record, check = re.search(r"^```sh\n(clport record.*?)^```", page, re.DOTALL | re.MULTILINE)[1].splitlines()
    env = {"PATH": f"{venv}/bin:/usr/bin:/bin", "PYOPENCL_NO_CACHE": 1, "CLPORT_CACHE_DIR": tmp_path / ".cache"}
    write(venv / "bin/pytest", '#!/bin/sh\nexec python -m pytest "$@"\n').chmod(0o755)
    run("sh", "-c", record, cwd=tmp_path, env=env, check=True)
    done = run("sh", "-c", check, cwd=tmp_path, env=env)
    assert done.returncode == 1 and "0.1 is a double" in done.stdout
