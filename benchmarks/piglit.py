#!/usr/bin/env python3
"""CPU time of piglit's execute tests on PoCL: cl-program-tester on each file, against one clport run.

Each side starts with empty caches of its own, and then runs again with them warm.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from timing import cpu_seconds

ROOT = Path(__file__).resolve().parents[1]


def execute_tests(piglit: Path) -> list[Path]:
    folders = (piglit / "tests/cl/program/execute", piglit / "generated_tests/cl")
    return sorted(file for folder in folders for file in folder.rglob("*") if file.suffix in (".cl", ".program_test"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clport", type=Path, default=ROOT / "build/bin/clport")
    parser.add_argument("--piglit", type=Path, default=next(Path("/usr/lib").glob("*/piglit"), None))
    parser.add_argument("--icd", type=Path, default=Path("/etc/OpenCL/vendors/pocl.icd"))
    parser.add_argument("--sample", type=int, metavar="N", help="use N of the files, the same ones each time")
    arguments = parser.parse_args()
    files = execute_tests(arguments.piglit) if arguments.piglit else []
    if not files:
        sys.exit("piglit's tests were not found; install the package piglit, or name its folder with --piglit")
    if arguments.sample:
        files = sorted(random.Random(1).sample(files, min(arguments.sample, len(files))))

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "vendors").mkdir()
        (scratch / "vendors/pocl.icd").write_text(arguments.icd.read_text())
        results = scratch / "results.json"
        sides: dict[str, list[list[str | Path]]] = {
            "piglit": [[arguments.piglit / "bin/cl-program-tester", file] for file in files],
            "clport": [[arguments.clport, "run", "-j1", "--results", results, *files]],
        }
        for state in ("cold", "warm"):
            seconds = {}
            for side, commands in sides.items():
                caches = {name: str(scratch / side / name) for name in ("POCL_CACHE_DIR", "CLPORT_CACHE_DIR")}
                environment = caches | {"OCL_ICD_VENDORS": f"{scratch}/vendors/"}
                seconds[side] = sum(cpu_seconds(command, environment=environment) for command in commands)
            if not results.exists():
                sys.exit("clport wrote no results")
            checks = json.loads(results.read_text())["checks"]
            passed = sum(check["status"] == "pass" for check in checks)
            print(
                f"{state}: {len(files)} files, {passed} of {len(checks)} subtests pass; cl-program-tester "
                f"{seconds['piglit']:.1f} s, clport {seconds['clport']:.1f} s, "
                f"ratio {seconds['piglit'] / seconds['clport']:.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
