"""Makes the self-contained archive and the wheel from a finished build. ci/package runs it."""

import argparse
import platform
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from bundle import make_self_contained, platform_tag
from elf import run

ROOT = Path(__file__).resolve().parents[2]

METADATA = """\
Metadata-Version: 2.1
Name: clport
Version: {version}
Summary: Finds what will break in OpenCL kernels on other people's devices
License: MIT; the libraries inside have their own, in clport/share/doc/clport/licences
Classifier: Framework :: Pytest
Classifier: Operating System :: POSIX :: Linux
Requires-Python: >=3.11
Requires-Dist: numpy
Requires-Dist: jinja2
Description-Content-Type: text/markdown

{readme}"""

ENTRY_POINTS = """\
[console_scripts]
clport = clport.__main__:main

[pytest11]
clport = clport.pytest_plugin
"""


def write_archive(prefix: Path, name: str, output: Path, level: int) -> None:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tarfile.open(output / f"{name}.tar.gz", "w:gz", compresslevel=level) as archive:
        archive.add(prefix, name, filter=without_owner)


def write_wheel(prefix: Path, version: str, output: Path) -> None:
    """The prefix becomes the Python package."""
    shutil.copytree(ROOT / "python/clport", prefix, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    info = prefix.with_name(f"clport-{version}.dist-info")
    (info / "licenses").mkdir(parents=True)
    (info / "METADATA").write_text(METADATA.format(version=version, readme=(ROOT / "README.md").read_text()))
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    tag = f"py3-none-{platform_tag(prefix)}"
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: clport\nRoot-Is-Purelib: false\nTag: {tag}\n")
    shutil.copyfile(ROOT / "LICENSE", info / "licenses/LICENSE")
    run(sys.executable, "-m", "wheel", "pack", "--dest-dir", output, prefix.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--llvm", required=True, help="the major version that the build used")
    parser.add_argument("--level", type=int, default=9, help="of the archive's compression")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "clport")
        run("cmake", "--install", args.build, "--prefix", prefix, "--strip")
        make_self_contained(prefix, args.llvm)
        version = run(prefix / "bin/clport", "--version").split()[-1]
        write_archive(prefix, f"clport-{version}-linux-{platform.machine()}", args.output, args.level)
        write_wheel(prefix, version, args.output)


if __name__ == "__main__":
    main()
