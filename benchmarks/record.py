#!/usr/bin/env python3
"""The time that `clport record` adds to launches that it does not keep, as a ratio of CPU time.

The launches are the cheapest there are, one work-item with three arguments set each time, so that the layer's share
is as large as it can be. Runs with and without the layer alternate, and the application times its own loop.
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def seconds(command: list[str]) -> float:
    return float(subprocess.run(command, capture_output=True, check=True, text=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clport", default=str(ROOT / "build/bin/clport"))
    parser.add_argument("--launches", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        application = f"{folder}/scenarios"
        source = ROOT / "tests/applications/scenarios.c"
        subprocess.run(["cc", "-O2", source, "-o", application, "-lOpenCL", "-pthread"], check=True)
        alone = [application, "timed", str(arguments.launches)]
        recorded = [arguments.clport, "record", "-o", f"{folder}/out", "--no-replay", "--", *alone]
        pairs = [(seconds(alone), seconds(recorded)) for _ in range(arguments.rounds)]

    for title, times in zip(("alone", "recorded"), zip(*pairs, strict=True), strict=True):
        print(f"{title:>8}: {statistics.median(times) / arguments.launches * 1e6:.2f} µs of CPU time a launch")
    low, middle, high = statistics.quantiles((with_layer / without for without, with_layer in pairs), n=4)
    print(f"   ratio: {middle:.3f} (quartiles {low:.3f} and {high:.3f}, {arguments.rounds} rounds)")


if __name__ == "__main__":
    main()
