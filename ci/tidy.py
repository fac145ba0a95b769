"""Runs clang-tidy on every file of a build, except those whose inputs are unchanged since they passed.

With --syntax-only it runs the compiler's front end instead.

A file's inputs are its command, every file that it includes, .clang-tidy and clang-tidy's version. A pass is kept as
an empty file named by their hash, which leaves out the checkout's own path so that any clone can use it.
"""

import argparse
import functools
import hashlib
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

KEEP_SECONDS = 30 * 24 * 3600


@functools.cache
def content_hash(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def included_files(database: Path, llvm: str, jobs: int) -> dict[str, list[str]]:
    """Each source with all that it reads. A source that does not preprocess is left out."""
    command = [f"clang-scan-deps-{llvm}", f"--compilation-database={database}", f"-j={jobs}"]
    rules = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    found = {}
    for rule in rules.replace("\\\n", " ").splitlines():
        words = re.findall(r"(?:\\.|\S)+", rule.partition(": ")[2])
        if files := [re.sub(r"\\([ #])", r"\1", word) for word in words]:
            found[files[0]] = files
    return found


def input_hash(settings: str, files: list[str]) -> str:
    text = "\n".join([settings, *(f"{file} {content_hash(file)}" for file in files)])
    return hashlib.sha256(text.replace(str(Path.cwd()), "").encode()).hexdigest()


def forget_old_passes(folder: Path) -> None:
    for mark in folder.iterdir():
        if mark.stat().st_mtime < time.time() - KEEP_SECONDS:
            mark.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder of compile_commands.json")
    parser.add_argument("--passed", type=Path, required=True, help="the folder that remembers passes")
    parser.add_argument("--syntax-only", action="store_true", help="only see that each file compiles")
    parser.add_argument("--llvm", default="16")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    tool = ["clang-check"] if options.syntax_only else ["clang-tidy", "--quiet"]
    tidy = [f"{tool[0]}-{options.llvm}", *tool[1:], "-p", str(options.build)]
    version = subprocess.check_output([tidy[0], "--version"], text=True).partition("Host CPU")[0]
    database = options.build / "compile_commands.json"
    commands = {entry["file"]: entry["command"] for entry in json.loads(database.read_text())}
    includes = included_files(database, options.llvm, options.jobs)
    options.passed.mkdir(parents=True, exist_ok=True)
    marks: dict[str, Path] = {
        source: options.passed / input_hash(tool[0] + version + command, [".clang-tidy", *includes[source]])
        for source, command in commands.items()
        if source in includes
    }
    unchanged = {source for source, mark in marks.items() if mark.exists()}
    print(f"{len(unchanged)} of {len(commands)} files are unchanged since they passed", flush=True)

    def passes(source: str) -> bool:
        if source not in unchanged:
            done = subprocess.run([*tidy, source], capture_output=True, text=True, check=False)
            if done.returncode != 0:
                print(f"{source} failed:\n{done.stdout}{done.stderr}", flush=True)
                return False
            print(f"{source} passed", flush=True)
        if source in marks:
            marks[source].touch()
        return True

    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = list(pool.map(passes, commands))
    forget_old_passes(options.passed)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
