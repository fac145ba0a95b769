"""Runs the built program as a user would."""

import functools
import json
import os
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLPORT_BUILD_DIR", ROOT / "build"))
PROGRAM = BUILD / "bin" / "clport"
# Loading every installed driver costs more than most checks. A selector still switches rusticl and Oclgrind on.
POCL_ALONE = {"OCL_ICD_VENDORS": "pocl.icd"}
# The environment in which the only driver is PoCL behind tests/mock_icd.
MOCK = {"OCL_ICD_VENDORS": str(BUILD / "tests/libclport-mock-icd.so"), "MOCK_ICD_DRIVER": "libpocl.so.2"}

# Variables that would make a test depend on where it runs.
AMBIENT = ("GITHUB_", "OCL_ICD_", "RUSTICL_", "CLPORT_CACHE_DIR", "OPENCL_LAYERS")


def missing(what):
    """Skips visibly for a developer, and fails in CI, which installs everything."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def clean_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith(AMBIENT)}


@functools.cache
def _has_driver(selector):
    command = [PROGRAM, "devices", "--json", "--device", selector]
    done = subprocess.run(command, capture_output=True, env=clean_environment(), check=False)
    return done.returncode == 0


def require_driver(selector):
    """The selector, once a device of that driver is known to work."""
    if not _has_driver(selector):
        missing(selector)
    return selector


SCHEMA = json.loads((ROOT / "docs/results.schema.json").read_text())


def read_results(file):
    """Holds the file to the published schema: of its checks, which may be thousands, one of each kind."""
    results = json.loads(file.read_text())
    kinds = {(c["stage"], c["status"], *c, *{f["rule"] for f in c["findings"]}): c for c in results["checks"]}
    jsonschema.Draft202012Validator(SCHEMA).validate({**results, "checks": list(kinds.values())})
    return results


@dataclass
class Outcome:
    status: int
    out: str
    err: str
    results: dict | None

    def checks(self, **wanted):
        return [c for c in self.results["checks"] if all(c.get(key) == value for key, value in wanted.items())]

    def check(self, **wanted):
        (only,) = self.checks(**wanted)
        return only

    def findings(self, **wanted):
        return [finding for check in self.checks(**wanted) for finding in check["findings"]]

    def rules(self, **wanted):
        return {finding["rule"] for finding in self.findings(**wanted)}

    def places(self, rule, **wanted):
        return sorted({(f["file"], f["line"], f["column"]) for f in self.findings(**wanted) if f["rule"] == rule})


class Clport:
    CHECKING = ("check", "lint", "layout", "build", "run", "simulate")

    def __init__(self, folder):
        self.folder = folder
        self.environment = {**clean_environment(), **POCL_ALONE, "CLPORT_CACHE_DIR": str(folder.parent / "cache")}

    def write(self, name, content):
        """Text is dedented and loses its first line break; bytes are written as they are."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def __call__(self, *arguments, cwd=None, env=None, **options):
        """Runs a command. One that checks also gives its results file."""
        results = self.folder.parent / "results.json"
        results.unlink(missing_ok=True)
        command = [PROGRAM, *arguments]
        if arguments and arguments[0] in self.CHECKING and "--results" not in arguments:
            command += ["--results", results]
        done = subprocess.run(
            command,
            cwd=cwd or self.folder,
            env={**self.environment, **(env or {})},
            capture_output=True,
            timeout=900,
            check=False,
            **options,
        )
        outcome = Outcome(done.returncode, done.stdout.decode(), done.stderr.decode(), None)
        print(outcome.out, outcome.err)
        if results.exists():
            outcome.results = read_results(results)
        return outcome
