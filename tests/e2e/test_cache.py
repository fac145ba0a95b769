import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import BUILD
from kernels import CLEAN, LITERAL

USES_GAIN = "__kernel void k(__global float* x) { x[0] *= GAIN; }\n"


def entries(clport):
    return sorted((clport.folder.parent / "cache").glob("*.answer"))


def warm(clport, *arguments):
    """A file that was saved in the same instant as the run began is never cached."""
    time.sleep(0.05)
    return clport("lint", *arguments)


def test_an_unchanged_program_is_not_parsed_again(clport):
    clport.write("k.cl", LITERAL)
    first = warm(clport)
    second = clport("lint", "--timeout", "0.000001")
    assert second.findings() == first.findings() != []
    assert clport("lint", "--timeout", "0.000001", "--no-cache").checks(status="timeout")


def test_a_changed_header_option_or_target_is_a_miss(clport):
    clport.write("k.cl", f'#include "h.h"\n{USES_GAIN}')
    clport.write("h.h", "#ifndef GAIN\n#define GAIN 0.5f\n#endif\n")
    clport.write("mine.toml", 'name = "mine"\nextends = "cl1.2-max"\n')
    assert warm(clport).status == 0
    assert warm(clport, "-DGAIN=0.5").status == 1
    clport.write("h.h", "#ifndef GAIN\n#define GAIN 0.55\n#endif\n")
    assert warm(clport).status == 1
    assert warm(clport, "--target", "mine.toml").status == 0
    clport.write("mine.toml", 'name = "mine"\nextends = "cl1.2-min"\n')
    assert warm(clport, "--target", "mine.toml").status == 1


@pytest.mark.parametrize(
    ("include", "new_file"),
    [
        ("#include <h.h>", "early/h.h"),
        ('#include "sub/h.h"', "early/sub/h.h"),
        ('#include "nested.h"', "late/sub/gain.h"),
        ('#if __has_include("own.h")\n#define GAIN 0.5\n#else\n#include <h.h>\n#endif', "own.h"),
    ],
)
def test_a_header_that_appears_earlier_on_the_path_is_a_miss(clport, include, new_file):
    clport.write("k.cl", f"{include}\n{USES_GAIN}")
    for name in ("h.h", "sub/h.h", "gain.h"):
        clport.write(f"late/{name}", "#define GAIN 0.5f\n")
    clport.write("late/nested.h", '#include "sub/inner.h"\n')
    clport.write("late/sub/inner.h", '#include "gain.h"\n')
    path = ("-I", "early", "-I", "late")
    assert warm(clport, *path).status == 0
    added = clport.write(new_file, "#define GAIN 0.5\n")
    assert warm(clport, *path).rules() == {"double-literal"}
    added.unlink()
    assert warm(clport, *path).status == 0


def test_a_header_of_the_same_size_and_date_or_behind_a_moved_link_is_a_miss(clport):
    clport.write("k.cl", f'#include "h.h"\n{USES_GAIN}')
    good, bad = clport.write("good.h", "#define GAIN 0.5f\n"), clport.write("bad.h", "#define GAIN 0.55\n")
    os.utime(good, (1, 1))
    os.utime(bad, (1, 1))
    link = clport.folder / "h.h"
    link.symlink_to(good)
    assert warm(clport).status == 0
    link.unlink()
    link.symlink_to(bad)
    assert warm(clport).status == 1


def test_a_header_that_is_moved_into_place_during_a_run_leaves_no_stale_entry(clport):
    """The first entry tells that the run is under way. The move keeps the header's old date."""
    good = "constant float gain = 0.5f;\n"
    header = clport.write("h.h", good)
    newer = clport.write("newer.h", "constant float gain = 0.55;\n")
    os.utime(newer, (1, 1))
    for number in range(40):
        clport.write(f"k{number}.cl", '#include "h.h"\n' + CLEAN)
    arguments = ("-j1", "--target", "cl1.2-min")
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(warm, clport, *arguments)
        while not entries(clport) and not run.done():
            time.sleep(0.002)
        newer.replace(header)
    header.write_text(good)
    assert clport("lint", *arguments).status == 0


def test_a_targets_declarations_and_the_analyzers_build_are_in_the_key(clport, tmp_path):
    clport.write("k.cl", "kernel void k(global int* x) { x[0] = spin(1); }\n")
    clport.write("mine.toml", 'extends = "cl1.2-min"\ndeclarations = "mine.h"\n')
    clport.write("mine.h", "int spin(int);\n")
    assert warm(clport, "--target", "mine.toml").status == 0
    clport.write("mine.h", "int spin(int, int);\n")
    assert warm(clport, "--target", "mine.toml").status == 1

    other = tmp_path / "other"
    shutil.copytree(BUILD / "libexec", other / "libexec")
    shutil.copytree(BUILD / "share", other / "share")
    shutil.copytree(BUILD / "bin", other / "bin", ignore=lambda _, names: set(names) - {"clport"})
    with (other / "libexec/clport/clport-analyzer").open("ab") as analyzer:
        analyzer.write(b"rebuilt")
    before = len(entries(clport))
    command = [other / "bin/clport", "lint", "--target", "mine.toml"]
    assert subprocess.run(command, cwd=clport.folder, env=clport.environment, check=False).returncode == 1
    assert len(entries(clport)) == before + 1


def test_an_entry_does_not_count_under_the_name_of_another(clport):
    clport.write("k.cl", LITERAL)
    assert warm(clport, "--target", "cl1.2-max").status == 0
    (passing,) = entries(clport)
    assert warm(clport, "--target", "cl1.2-min").status == 1
    for entry in entries(clport):
        entry.write_bytes(passing.read_bytes())
    assert clport("lint", "--target", "cl1.2-min").status == 1


def test_damaged_entries_and_an_unusable_folder_change_no_verdict(clport):
    clport.write("k.cl", LITERAL)
    expected = warm(clport).findings()
    for damage in [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"0.1", b"0.7")]:
        assert entries(clport)
        for entry in entries(clport):
            entry.write_bytes(damage(entry.read_bytes()))
        assert clport("lint").findings() == expected
    assert clport("lint", env={"CLPORT_CACHE_DIR": str(clport.folder / "k.cl")}).findings() == expected


def test_runs_at_once_share_one_cache(clport):
    for number in range(6):
        clport.write(f"k{number}.cl", LITERAL if number == 3 else CLEAN)
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda n: warm(clport, "--results", f"../{n}.json"), range(4)))
    assert {(outcome.status, outcome.out) for outcome in outcomes} == {(1, clport("lint", "--no-cache").out)}


def test_the_oldest_entries_go_when_the_cache_is_full(clport):
    old = clport.folder.parent / "cache" / "old.answer"
    old.parent.mkdir()
    with old.open("wb") as file:
        file.truncate(300 << 20)
    clport.write("k.cl", CLEAN)
    warm(clport)
    assert entries(clport)
    assert not old.exists()


def test_a_cache_that_was_just_trimmed_is_not_looked_through_again(clport):
    clport.write("k.cl", CLEAN)
    warm(clport)
    large = clport.folder.parent / "cache" / "large.answer"
    with large.open("wb") as file:
        file.truncate(300 << 20)
    warm(clport, "-DONCE")
    assert large.exists()
    os.utime(large.parent / "trimmed", (0, 0))
    warm(clport, "-DTWICE")
    assert not large.exists()
