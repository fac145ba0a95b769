#!/usr/bin/env python3
"""CPU time of `clport simulate` on a folder of kernels with no case, against `clport lint`, and the lines that ran."""

import argparse
import json
import os
import tempfile
from pathlib import Path

from timing import cpu_seconds

ROOT = Path(__file__).resolve().parents[1]
WELL_COVERED = 0.8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clport", type=Path, default=ROOT / "build/bin/clport")
    parser.add_argument("folder", type=Path)
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="for both commands, such as -DN=3")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results.json")
        os.environ["CLPORT_CACHE_DIR"] = str(Path(scratch, "cache"))
        lint, cold, warm = (
            cpu_seconds(
                [arguments.clport.resolve(), *command, "-j1", "--results", results, *arguments.flags], arguments.folder
            )
            for command in (["lint", "--no-cache"], ["simulate"], ["simulate"])
        )
        kernels = json.loads(results.read_text())["kernels"]
    launched = [kernel["made_up"] for kernel in kernels if kernel.get("made_up", {}).get("lines")]
    covered = sum(one["lines_run"] >= WELL_COVERED * one["lines"] for one in launched)
    print(f"lint {lint:.2f} s, simulate {cold:.2f} s, ratio {cold / lint:.0f}; from the cache {warm:.2f} s")
    print(f"{len(kernels)} kernels, {len(launched)} launched, {covered} with {WELL_COVERED:.0%} of their lines run")


if __name__ == "__main__":
    main()
