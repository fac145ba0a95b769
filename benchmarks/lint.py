#!/usr/bin/python3
"""Lint's CPU time beside that of one `clang -fsyntax-only -Wall` for each file and default target.

Give the kernel folders of Debian's darktable and hashcat-data packages, unpacked with `dpkg-deb -x`.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import cpu_seconds

NO_EXTENSIONS = ["-Xclang", "-cl-ext=-all,+cl_khr_byte_addressable_store,+__opencl_c_images"]
TARGETS = {
    "cl1.2-min": ["--target=spir", "-cl-std=CL1.2", *NO_EXTENSIONS],
    "cl1.2-max": ["--target=spir64", "-cl-std=CL1.2"],
    "cl3.0-min": ["--target=spir64", "-cl-std=CL3.0", *NO_EXTENSIONS],
    "cl3.0-max": ["--target=spir64", "-cl-std=CL3.0"],
}
HASHCAT_MACROS = (
    "KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) VENDOR_ID=64 DEVICE_TYPE=2 LOCAL_MEM_TYPE=2 VECT_SIZE=1 "
    "DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 DGST_ELEM=4 FIXED_LOCAL_SIZE=32"
)


@dataclass
class Work:
    name: str
    folder: Path
    files: list[str]
    options: list[str]


def time_peer(clang: str, work: Work) -> float:
    common = [clang, "-x", "cl", "-fsyntax-only", "-Wall", *work.options]
    return sum(cpu_seconds([*common, *flags, file], work.folder) for file in work.files for flags in TARGETS.values())


def time_clport(clport: Path, work: Work, flags: list[str], scratch: Path) -> tuple[float, list[object]]:
    """CPU seconds, and the verdicts."""
    results = scratch / "results.json"
    results.unlink(missing_ok=True)
    command = [str(clport), "lint", *flags, "--results", str(results), *work.options, *work.files]
    seconds = cpu_seconds(command, work.folder, {"CLPORT_CACHE_DIR": str(scratch / "cache")})
    checks = json.loads(results.read_text())["checks"]
    if len(checks) != len(work.files) * len(TARGETS) or any(c["status"] in ("crash", "timeout") for c in checks):
        sys.exit(f"clport did not finish every check of {work.name}")
    return seconds, [(check["id"], check["status"], check["findings"]) for check in checks]


def compare(clport: Path, clang: str, jobs: int, work: Work) -> None:
    peer = time_peer(clang, work)
    with tempfile.TemporaryDirectory() as scratch:
        cold, verdicts = time_clport(clport, work, [f"-j{jobs}", "--no-cache"], Path(scratch))
        time_clport(clport, work, [f"-j{jobs}"], Path(scratch))
        cached, cached_verdicts = time_clport(clport, work, [f"-j{jobs}"], Path(scratch))
    if verdicts != cached_verdicts:
        sys.exit(f"the cache changed a verdict on {work.name}")
    for title, seconds in ((f"{len(work.files)} programs, no cache", cold), ("again, nothing changed", cached)):
        print(f"| {work.name}, {title} | {peer:.2f} s | {seconds:.3f} s | {peer / seconds:.1f}x |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--darktable", type=Path, metavar="FOLDER", help="usr/share/darktable/kernels")
    parser.add_argument("--hashcat", type=Path, metavar="FOLDER", help="usr/share/hashcat/OpenCL")
    parser.add_argument("--programs", type=int, default=100, help="how many of hashcat's, evenly spread")
    parser.add_argument("--clport", type=Path, default=Path(__file__).resolve().parents[1] / "build/bin/clport")
    parser.add_argument("--clang", default="clang-16")
    parser.add_argument("-j", dest="jobs", type=int, default=1)
    arguments = parser.parse_args()
    works = []
    if arguments.darktable:
        files = sorted(file.name for file in arguments.darktable.glob("*.cl"))
        works.append(Work("darktable", arguments.darktable, files, []))
    if arguments.hashcat:
        files = sorted(file.name for file in arguments.hashcat.glob("m*.cl"))
        files = files[:: max(1, len(files) // arguments.programs)][: arguments.programs]
        options = ["-I", ".", *(f"-D{macro}" for macro in HASHCAT_MACROS.split())]
        works.append(Work("hashcat", arguments.hashcat, files, options))
    if not works or not all(work.files for work in works):
        parser.error("give --darktable or --hashcat a folder that holds their kernels")
    print("| Work | Clang | clport | Ratio |\n|---|---|---|---|")
    for work in works:
        compare(arguments.clport.resolve(), arguments.clang, arguments.jobs, work)


if __name__ == "__main__":
    main()
