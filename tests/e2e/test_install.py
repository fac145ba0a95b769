"""The install and the Debian package, made from the build under test and used from outside the checkout."""

import re

import pytest
from cmake_project import BAD, CASE, GOOD, Outside, install, run, tool, write, write_project

from harness import BUILD, ROOT


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    return install(folder / "first").rename(folder / "moved here")


def check_main_job(prefix, folder):
    write(folder / "scale.cl", GOOD)
    write(folder / "scale.case.toml", CASE)
    command = [prefix / "bin/clport", "check", "--no-cache", "--device", "pocl", "--html", "report.html"]
    assert run(*command, cwd=folder).returncode == 0
    write(folder / "faulty.cl", BAD)
    assert run(*command, cwd=folder).returncode == 1
    assert "0.1 is a double" in (folder / "report.html").read_text()


def test_moved_prefix_runs_the_main_job(prefix, tmp_path, pocl):
    before = set(prefix.rglob("*"))
    check_main_job(prefix, tmp_path)
    assert set(prefix.rglob("*")) == before


def test_prefix_needs_neither_source_nor_build_tree(prefix):
    for file in prefix.rglob("*"):
        assert not file.is_symlink()
        if file.is_file():
            # Paths of C++ sources are in assertions' messages, and are never opened.
            content = re.sub(rb"[^\0]*\.[ch]pp\0", b"", file.read_bytes()) if bytes(ROOT) in file.read_bytes() else b""
            for folder in [BUILD, *(ROOT / name for name in ["cmake", "docs", "harness", "reports"])]:
                # A short path, such as /clport, is also the end of share/clport.
                assert not re.search(rb"(?<![\w}])" + re.escape(bytes(folder)), content), file


def test_moved_prefix_is_a_cmake_package(prefix, tmp_path, pocl):
    project = Outside(tmp_path, prefix)
    write(project.source / "faulty.cl", BAD)
    project.configure("clport_add_tests(NAME k PATHS . REPORT report.html)")
    assert project.ctest().failed == {"k:lint:faulty.cl"}
    assert "faulty.cl" in (project.build / "report.html").read_text()


def test_manual_page_has_every_command_and_option(prefix):
    program, page = prefix / "bin/clport", prefix / "share/man/man1/clport.1"
    assert run(tool("groff"), "-man", "-ww", "-z", page).stdout == ""
    text = run("groff", "-man", "-Tascii", "-P-cbou", "-rLL=300n", page).stdout
    assert run(program, "--version").stdout.strip() in text
    commands = re.findall(r"^  ([a-z]+)  ", run(program, "--help").stdout, re.MULTILINE)
    assert {"check", "report"} <= set(commands)
    for command in commands:
        usage, _, examples = run(program, command, "--help").stdout.partition("Examples:\n")
        for wanted in [*re.findall(r"--[a-z-]+", usage), *examples.strip().splitlines()]:
            assert wanted.strip() in text
        assert f"clport {command}" in examples


def test_debian_package(tmp_path, pocl):
    tool("dpkg-shlibdeps")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, check=True)
    (package,) = tmp_path.glob("clport_*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends").stdout
    for name in (r"libclang-common-\d+-dev", r"libclang-cpp\d+", "ocl-icd-libopencl1", "python3-jinja2", "numpy"):
        assert re.search(name, needs)
    run("dpkg-deb", "--extract", package, tmp_path / "root", check=True)
    check_main_job(tmp_path / "root/usr", tmp_path / "project")


def test_subproject_leaves_its_parent_alone(tmp_path):
    """Configures only, since a second build of clport takes minutes."""
    llvm = re.search(r"CLPORT_LLVM_VERSION:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
    body = f"""
        set(CMAKE_CXX_STANDARD 11)
        set(CMAKE_DISABLE_FIND_PACKAGE_GTest ON)
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${{CMAKE_BINARY_DIR}}/out")
        add_compile_options(-Wparents-own)
        add_library(own_fmt INTERFACE)
        add_library(fmt::fmt ALIAS own_fmt)
        include(FetchContent)
        FetchContent_Declare(clport SOURCE_DIR "{ROOT}")
        FetchContent_MakeAvailable(clport)
        clport_add_tests(NAME k PATHS .)
        message("<${{CMAKE_CXX_STANDARD}}|${{CMAKE_BUILD_TYPE}}|${{CMAKE_MODULE_PATH}}|${{CMAKE_PROJECT_VERSION}}>")
        """
    write_project(tmp_path, "CXX", body)
    build = tmp_path / "build"
    done = run("cmake", "-GNinja", "-S", tmp_path, "-B", build, f"-DCLPORT_LLVM_VERSION={llvm}", check=True)
    assert "<11|||>" in done.stdout
    assert not (build / "compile_commands.json").exists() and not (build / "CPackConfig.cmake").exists()
    commands = run("ninja", "-C", build, "-t", "commands").stdout
    assert "-o _deps/clport-build/bin/clport " in commands
    assert "unit-tests" not in commands and "-Wparents-own" not in commands
    targets = re.findall(r"^# Object build statements for \w+ target (.*)", (build / "build.ninja").read_text(), re.M)
    assert targets and all(target.startswith("clport") for target in targets)
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix", check=True)
    assert not (tmp_path / "prefix").exists()
    assert "k:discovery (Failed)" in run("ctest", "--test-dir", build).stdout
