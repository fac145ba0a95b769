import time
from concurrent.futures import ThreadPoolExecutor

from kernels import CLEAN, LITERAL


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
    clport.write("k.cl", '#include "h.h"\n__kernel void k(__global float* x) { x[0] *= GAIN; }\n')
    clport.write("h.h", "#ifndef GAIN\n#define GAIN 0.5f\n#endif\n")
    clport.write("mine.toml", 'name = "mine"\nextends = "cl1.2-max"\n')
    assert warm(clport).status == 0
    assert warm(clport, "-DGAIN=0.5").status == 1
    clport.write("h.h", "#ifndef GAIN\n#define GAIN 0.55\n#endif\n")
    assert warm(clport).status == 1
    assert warm(clport, "--target", "mine.toml").status == 0
    clport.write("mine.toml", 'name = "mine"\nextends = "cl1.2-min"\n')
    assert warm(clport, "--target", "mine.toml").status == 1


def test_a_header_that_appears_earlier_on_the_path_is_a_miss(clport):
    clport.write("k.cl", "#include <h.h>\n__kernel void k(__global float* x) { x[0] *= GAIN; }\n")
    clport.write("late/h.h", "#define GAIN 0.5f\n")
    path = ("-I", "early", "-I", "late")
    assert warm(clport, *path).status == 0
    clport.write("early/h.h", "#define GAIN 0.5\n")
    assert warm(clport, *path).status == 1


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
