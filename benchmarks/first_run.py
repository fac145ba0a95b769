#!/usr/bin/python3
"""The CPU time of looking through 20,000 host files that hold no kernel, beside that of `grep -r`.

The files are copies of the C headers and Python modules under the folders that are given.
"""

import argparse
import itertools
import shutil
import tempfile
from pathlib import Path

from timing import cpu_seconds

FILES = 20_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clport", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    found = (file for folder in args.folders for file in sorted(folder.rglob("*")) if file.suffix in (".h", ".py"))
    sources = [file for file in found if file.is_file() and "pyopencl" not in file.parts]
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        for number, source in zip(range(FILES), itertools.cycle(sources), strict=False):
            (tree / str(number // 100)).mkdir(exist_ok=True)
            shutil.copyfile(source, tree / str(number // 100) / f"{number}{source.suffix}")
        lint = [str(args.clport.resolve()), "lint", ".", "--no-cache"]
        grep = min(cpu_seconds(["grep", "-r", "__kernel", "."], tree) for _ in range(3))
        alone = min(cpu_seconds(lint, tree) for _ in range(3))
        (tree / "k.cl").write_text("kernel void k(global int* x) { x[0] = N; }\n")
        beside = min(cpu_seconds(lint, tree) for _ in range(3))
    print(f"grep -r: {grep:.2f} s")
    print(f"clport lint: {alone:.2f} s, {alone / grep:.1f} times that")
    print(f"with one kernel file that needs a guess: {beside:.2f} s, {beside / grep:.1f} times that")


if __name__ == "__main__":
    main()
