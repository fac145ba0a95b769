"""ci/install, ci/quickstart and ci/tidy.py, on copies and with stand-ins for what would change the system."""

import json
import os
import shutil
import sys

import pytest
from cmake_project import run, tool, write

from harness import ROOT


@pytest.fixture
def system(tmp_path):
    """A PATH with the shell's basics alone, to which a test adds stand-ins that log their calls."""
    shutil.copytree(ROOT / "ci", tmp_path / "checkout/ci")
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("bash", "env", "dirname", "sort", "grep", "awk", "nproc", "rm", "stat"):
        (folder / name).symlink_to(tool(name))

    class System:
        log = write(tmp_path / "log")
        checkout = tmp_path / "checkout"

        def stand_in(self, name, body="", folder=folder):
            write(folder / name, f'#!/bin/sh\necho "{name} $*" >>"{self.log}"\n{body}\n').chmod(0o755)

        def lacks(self, *packages):
            self.stand_in("dpkg-query", f'case "$4" in {"|".join(packages)}) exit 1;; esac; printf "installed "')
            self.stand_in("apt-get")
            self.stand_in("sudo", 'exec "$@"')

        def calls(self, name):
            return [line for line in self.log.read_text().splitlines() if line.startswith(name)]

        def __call__(self, script, *arguments):
            return run(self.checkout / "ci" / script, *arguments, cwd="/", env={"PATH": folder})

    return System()


def test_only_what_is_missing_is_named_and_installed(system):
    system.lacks("cmake", "llvm-16-dev", "piglit")
    done = system("install", "runtime", "build")
    assert done.returncode == 0 and "Installing with apt-get: cmake llvm-16-dev\n" in done.stdout
    assert system.calls("apt-get")[-1].endswith("install -y --no-install-recommends cmake llvm-16-dev")
    assert bool(system.calls("sudo")) == (os.geteuid() != 0)


def test_failed_install_names_the_packages(system):
    system.lacks("cmake")
    system.stand_in("apt-get", "exit 100")
    done = system("quickstart")
    assert done.returncode == 1 and "could not be installed: cmake" in done.stdout


def test_without_apt_what_is_missing_is_listed(system):
    system.stand_in("cmake")
    done = system("quickstart")
    assert done.returncode == 1 and not system.calls("cmake")
    assert "ninja, which Debian has in ninja-build" in done.stdout and "in cmake" not in done.stdout


@pytest.mark.parametrize("status", [0, 1])
def test_quickstart_needs_nothing_of_the_tests_and_passes_on_the_verdict(system, status):
    system.lacks("libgtest-dev", "mypy", "chromium")
    system.stand_in("cmake")
    report = system.checkout / "build/report.html"
    system.stand_in("clport", f': >"{report}"; exit {status}', system.checkout / "build/bin")
    done = system("quickstart")
    assert done.returncode == status and f"The report is {report}" in done.stdout
    assert not system.calls("apt-get") and "-DCLPORT_BUILD_TESTS=OFF" in system.calls("cmake")[0]


def test_clang_tidy_skips_only_what_passed_and_is_unchanged(tmp_path):
    tool("clang-tidy-16")

    def tidy(clone, header):
        folder = tmp_path / clone
        write(folder / ".clang-tidy", "Checks: modernize-use-nullptr\nWarningsAsErrors: '*'\nHeaderFilterRegex: '.*'")
        write(folder / "a.hpp", header)
        sources = [write(folder / "a.cpp", '#include "a.hpp"\n'), write(folder / "b.cpp", "int b;\n")]
        database = [{"directory": str(folder), "file": str(s), "command": f'c++ -c "{s}"'} for s in sources]
        write(folder / "compile_commands.json", json.dumps(database))
        done = run(sys.executable, ROOT / "ci/tidy.py", "--build", folder, "--passed", tmp_path / "passed", cwd=folder)
        return done.returncode, done.stdout[:6]

    assert tidy("a clone", "int* p = nullptr;") == (0, "0 of 2")
    assert tidy("another", "int* p = nullptr;") == (0, "2 of 2")
    assert tidy("another", "int* p = 0;") == (1, "1 of 2")
    assert tidy("another", "int* p = 0;") == (1, "1 of 2")
