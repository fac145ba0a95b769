"""`clport record` leaves the application and the user's files as they were."""

import signal
import subprocess

import pytest
from recording import DRIVERS, QUICK, cases, compile_c, record, replay, run_alone

from harness import BUILD, PROGRAM

pytestmark = pytest.mark.usefixtures("pocl")


def test_streams_arguments_and_status_are_the_applications(clport, scenarios):
    script = '"$0" threads; cat; printf "[%s]" "$@"; echo complaint >&2; exit 3'
    arguments = ["", "a b", "--help", "-o", "--", "[x,y]", "++", "check"]
    done = record(clport, "sh", "-c", script, scenarios, *arguments, flags=QUICK, input=b"typed\n")
    assert (done.status, done.out) == (3, "typed\n" + "".join(f"[{word}]" for word in arguments))
    assert done.err.startswith("complaint\n")
    assert len(cases(clport)) == 3


def test_a_crash_keeps_what_was_captured(clport, scenarios):
    assert record(clport, scenarios, "crash", flags=QUICK).status == -signal.SIGKILL
    assert replay(clport) == {"scale-1": "pass"}


def test_a_signal_reaches_the_application(clport, scenarios):
    command = [PROGRAM, "record", "-o", "out", *QUICK, "--", scenarios, "waits"]
    environment = {**clport.environment, **DRIVERS["pocl"]}
    with subprocess.Popen(command, cwd=clport.folder, env=environment, stdout=subprocess.PIPE) as running:
        assert running.stdout.readline() == b"ready\n"
        running.terminate()
    assert running.returncode == -signal.SIGTERM
    assert list(cases(clport)) == ["scale-1"]


def test_the_users_layer_stays_and_sees_only_the_application(clport, scenarios, tmp_path):
    layers = {"OPENCL_LAYERS": str(compile_c("counting_layer", tmp_path, "-shared", "-fPIC"))}
    alone = run_alone(clport, scenarios, "plain", env=layers)
    assert alone.count("a read") == 1
    assert record(clport, scenarios, "plain", env=layers).out == alone
    assert len(cases(clport)) == 4


def test_the_layer_exports_the_entry_points_of_old_and_new_loaders_alone():
    listing = subprocess.check_output(
        ["nm", "-D", "--defined-only", BUILD / "libexec/clport/libclport-record.so"], text=True
    )
    exported = {line.split()[-1] for line in listing.splitlines()}
    assert exported == {"clGetLayerInfo", "clInitLayer", "clInitLayerWithProperties"}


@pytest.mark.parametrize(
    ("script", "status", "why"),
    [
        ("true", 77, "made no OpenCL call"),
        ('OPENCL_LAYERS= "$0" plain', 77, "has no layers"),
        ('"$0" nothing', 77, "built no program"),
        ("exit 5", 5, "exited with status 5"),
    ],
)
def test_nothing_captured(clport, scenarios, script, status, why):
    done = record(clport, "sh", "-c", script, scenarios)
    assert done.status == status
    assert why in done.err
    assert not (clport.folder / "out").exists()


@pytest.mark.parametrize("file", ["out", "out/notes.txt", "out/clport.toml", "out/.hidden"])
def test_other_files_are_never_overwritten(clport, file):
    mine = clport.write(file, "mine")
    assert record(clport, "touch", "ran").status == 2
    assert mine.read_text() == "mine"
    assert not (clport.folder / "ran").exists()


def test_an_earlier_recording_is_replaced_until_it_is_edited(clport, scenarios):
    record(clport, scenarios, "plain", flags=QUICK)
    assert record(clport, scenarios, "gated", flags=QUICK).status == 0
    assert sorted(path.name for path in (clport.folder / "out/cases").iterdir()) == ["scale-1", "scale-1.case.toml"]

    case = clport.folder / "out/cases/scale-1.case.toml"
    case.write_text(case.read_text().replace("ulp = 64", "ulp = 2"))
    done = record(clport, scenarios, "plain")
    assert done.status == 2
    assert "cases/scale-1.case.toml was added or edited" in done.err
    assert "ulp = 2" in case.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "out"], "needs a folder and a command"),
        (["--", "true"], "needs a folder and a command"),
        (["-o", "out", "--", "./absent"], "cannot start './absent'"),
        (["-o", "out", "--launches", "0", "--", "true"], "--launches takes a whole number"),
        (["-o", "out", "--programs-only", "--kernel", "k", "--", "true"], "give one of them"),
    ],
)
def test_bad_usage(clport, arguments, cause):
    done = clport("record", *arguments)
    assert done.status == 2
    assert cause in done.err
