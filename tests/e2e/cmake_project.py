"""Runs CMake and CTest on a project outside the checkout."""

import os
import re
import shutil
import subprocess
import textwrap
from types import SimpleNamespace

from harness import BUILD, missing

GOOD = "kernel void scale(global float* x) { x[get_global_id(0)] *= 2.0f; }\n"
BAD = GOOD.replace("2.0f", "0.1")
CASE = """
    source = "scale.cl"
    kernel = "scale"
    global = [4]
    args.x = { count = 4, random = [-1, 1] }
    expect.x = { numpy = "2 * x" }
    """


def tool(name):
    return shutil.which(name) or missing(name)


def run(*command, env=None, cwd=None, check=False):
    """Runs with no ambient SDK, driver or compiler settings. Both streams are in `stdout`."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ}
    done = subprocess.run(
        [str(word) for word in command],
        env={**kept, **{name: str(value) for name, value in (env or {}).items()}},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        check=False,
    )
    print(done.stdout)
    assert done.returncode == 0 or not check
    return done


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"))
    return path


def write_project(folder, languages, body):
    start = f"cmake_minimum_required(VERSION 3.25)\nproject(outside {languages})\n"
    write(folder / "CMakeLists.txt", start + textwrap.dedent(body))


def install(prefix):
    run("cmake", "--install", BUILD, "--prefix", prefix, "--strip", check=True)
    return prefix


class Outside:
    """A project that finds clport under `prefix`."""

    def __init__(self, folder, prefix):
        self.source, self.build, self.prefix = folder / "source", folder / "build", prefix
        self.environment = {"CLPORT_CACHE_DIR": folder / "cache"}

    def configure(self, body, check=True, generator="Ninja"):
        write_project(self.source, "NONE", "find_package(clport 0.1 REQUIRED)\n" + textwrap.dedent(body))
        prefix = f"-DCMAKE_PREFIX_PATH={self.prefix}"
        return run("cmake", "-G", generator, "-S", self.source, "-B", self.build, prefix, check=check)

    def ctest(self, *arguments):
        done = run("ctest", "--test-dir", self.build, "--output-on-failure", *arguments, env=self.environment)
        verdicts = re.findall(r"Test +#\d+: (.*?) \.*(?: +|\*\*\*)(Passed|Failed|Not Run  )", done.stdout)
        return SimpleNamespace(
            status=done.returncode,
            output=done.stdout.removeprefix(f"Internal ctest changing into directory: {self.build}"),
            passed={name for name, verdict in verdicts if verdict == "Passed"},
            failed={name for name, verdict in verdicts if verdict != "Passed"},
        )

    def numbers(self):
        return {name: int(number) for number, name in re.findall(r"Test +#(\d+): (.*)", self.ctest("-N").output)}
