#!/usr/bin/env python3
"""The time that `clport record` adds to launches that it does not keep, as a ratio of CPU time.

The launches are the cheapest there are, one work-item with three arguments set each time, so the layer's share is as
large as it can be. They go to the first device of the first platform; OCL_ICD_VENDORS chooses another.
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def measure(title: str, command: list[str]) -> float:
    """The median ratio of a batch through the loader to the batch beside it, which calls the driver directly."""
    lines = subprocess.run(command, capture_output=True, check=True, text=True).stdout.splitlines()
    pairs = [(float(direct), float(loaded)) for direct, loaded in map(str.split, lines)]
    ratio = statistics.median(loaded / direct for direct, loaded in pairs)
    microseconds = statistics.median(direct for direct, _ in pairs) * 1e6
    print(f"{title:>8}: {ratio:.3f} times the driver's own {microseconds:.2f} µs a launch")
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clport", default=str(HERE.parent / "build/bin/clport"))
    parser.add_argument("--pairs", type=int, default=2000, help="pairs of batches of 200 launches")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        command = [f"{folder}/launches", str(arguments.pairs)]
        subprocess.run(["cc", "-O2", HERE / "record_launches.c", "-o", command[0], "-lOpenCL"], check=True)
        alone = measure("alone", command)
        recorded = measure(
            "recorded", [arguments.clport, "record", "-o", f"{folder}/out", "--no-replay", "--", *command]
        )
    print(f"   added: {recorded / alone - 1:.1%}")


if __name__ == "__main__":
    main()
