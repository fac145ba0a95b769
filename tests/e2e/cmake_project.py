"""Runs CMake and CTest on a project outside the checkout."""

import os
import shutil
import subprocess
import textwrap

from harness import missing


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
