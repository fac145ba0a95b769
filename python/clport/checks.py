"""Runs the program, and reads its lists and results."""

import argparse
import json
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clport import PROGRAM, environment

Json = dict[str, Any]

SKIPPED = 77
# What `clport check` takes and `clport list` does not.
CHECK_OPTIONS = (
    "--baseline --write-baseline --fail-on --repeat --transfer --save-outputs --write-cases "
    "--results --html --junit --sarif"
)
CHECK_FLAGS = "--fail-on-skip --show-all --advice"


@dataclass
class Run:
    """One `clport check`. With bad input there may be no results."""

    status: int
    output: str
    results: Json

    def __post_init__(self) -> None:
        self.checks: dict[str, Json] = {check["id"]: check for check in self.results.get("checks", [])}

    def findings_text(self, check: Json) -> str:
        """As a compiler prints them, with files as seen from the folder in which clport ran."""
        lines = []
        for finding in check["findings"]:
            known = " (in the baseline)" if finding.get("baselined") else ""
            place = self._place(finding, check)
            lines.append(f"{place}: {finding['severity']}{known}: {finding['message']} [{finding['rule']}]")
            source = self.results.get("sources", {}).get(finding["file"], {}).get(str(finding["line"]))
            lines += [] if source is None else [f"{finding['line']:5} | {source}"]
            lines += [f"      = {finding['hint']}"] if finding.get("hint") else []
            lines += [f"{self._place(note, check)}: note: {note['message']}" for note in finding.get("notes", [])]
        return printable("\n".join(lines))

    def failure_text(self, check: Json) -> str:
        repeat = shlex.join([*self.results["command"], "--only", check["id"]])
        parts = [self.findings_text(check), check["reason"], f"To repeat: {repeat}"]
        return printable("\n".join(filter(None, parts)))

    def _place(self, place: Json, check: Json) -> str:
        file = Path(self.results["root"], place["file"] or check["subject"])
        return ":".join(str(part) for part in (file, place["line"], place["column"]) if part)


def printable(text: str) -> str:
    """A kernel's text must steer neither the terminal nor a CI server."""
    text = "".join(c if c.isprintable() or c in "\t\n" else ascii(c)[1:-1] for c in text)
    text = re.sub(r"(##(?:vso|teamcity)?)\[", r"\1\\[", text)
    return re.sub(r"^(?=[ \t]*::)", r"\\", text, flags=re.MULTILINE)


def take_out(arguments: list[str], options: str, flags: str = "") -> tuple[argparse.Namespace, list[str]]:
    """The values of the named options and flags, and all other arguments."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in options.split():
        parser.add_argument(name, nargs="?")
    for name in flags.split():
        parser.add_argument(name, action="store_true")
    return parser.parse_known_args(arguments)


def time_of(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.is_file() else None


class BadInput(Exception):
    """With clport's own message."""


@dataclass
class Project:
    folder: Path
    arguments: list[str]

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [PROGRAM, *arguments],
            cwd=self.folder,
            # Annotations would end up inside a failure's text.
            env={**environment(), "GITHUB_ACTIONS": "false"},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    def list_checks(self) -> list[Json]:
        done = self._run("list", "--json", *take_out(self.arguments, CHECK_OPTIONS, CHECK_FLAGS)[1])
        if done.returncode not in (0, SKIPPED):
            raise BadInput(done.stderr)
        return list(json.loads(done.stdout))

    def check(self, only: list[str]) -> Run:
        """Of all checks, or of those with these ids."""
        # These chose the list that the ids are from. A shard of the ids would lack some of them.
        arguments = take_out(self.arguments, "--shard --only")[1] if only else self.arguments
        with tempfile.TemporaryDirectory() as scratch:
            file = self.folder / (take_out(arguments, "--results")[0].results or Path(scratch, "results.json"))
            before = time_of(file)
            done = self._run("check", f"--results={file}", *(f"--only={name}" for name in only), *arguments)
            results = json.loads(file.read_bytes()) if time_of(file) != before else {}
        return Run(done.returncode, done.stdout + done.stderr, results)
