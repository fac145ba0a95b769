import os
import pty
import re
import signal
import subprocess

import pytest

from harness import PROGRAM
from kernels import CLEAN, LITERAL

COMMANDS = "check lint layout build run fix report devices targets list explain init doctor record simulate lsp"


@pytest.mark.parametrize("command", COMMANDS.split())
def test_every_command_has_help_with_an_example(clport, command):
    outcome = clport(command, "--help")
    assert outcome.status == 0
    assert f"Examples:\n  clport {command}" in outcome.out


def test_version(clport):
    assert re.fullmatch(r"clport \d+\.\d+\.\d+\n", clport("--version").out)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Usage:"),
        ("chekc", "did you mean 'check'?"),
        ("lint --taget x", "did you mean '--target'?"),
        ("lint gone.cl", "gone.cl: error: there is no such file"),
        ("lint --prelude gone.cl", "gone.cl: error: --prelude names no file"),
        ("lint -j 0", "-j takes a whole number from 1"),
        ("lint --timeout soon", "--timeout takes a number above 0"),
        ("lint --fail-on warnings", "did you mean 'warning'?"),
        ("lint -D 1X", "does not start with a macro's name"),
        ("explain double-litteral", "did you mean 'double-literal'?"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(clport, line, message):
    clport.write("k.cl", CLEAN)
    outcome = clport(*line.split())
    assert outcome.status == 2
    assert message in outcome.err


def test_options_take_one_value_each_in_every_spelling(clport):
    clport.write("inc/h.h", "")
    clport.write("k.cl", '#include "h.h"\n#if A + B + C + D != 10\n#error wrong\n#endif\n' + CLEAN)
    line = "lint -Iinc -DA=1 -D B=2 --options=-DC=3 --options -DD=4 --options= --target=cl1.2-min -j2 k.cl"
    assert clport(*line.split()).status == 0


def test_one_fault_on_several_targets_is_printed_once_like_a_compilers(clport):
    clport.write("k.cl", "#define HALF 0.5\n__kernel void k(__global float* x) {\n    x[0] = HALF * x[1] + HALF;\n}\n")
    head, source, mark, note, *summary = clport("lint").out.splitlines()
    assert re.fullmatch(r"k.cl:1:14: error: 0.5 .* \(on cl1.2-min and cl3.0-min\) \[double-literal\]", head)
    assert source == "    1 | #define HALF 0.5"
    assert mark == "      |              ^~~ write 0.5f"
    assert note == "k.cl:3:12: note: used here, and in 1 more place"
    assert summary == [
        "lint:   2 passed, 2 failed",
        "kernels: 1 found, 1 linted, 0 built, 0 run",
        "by rule: 1 double-literal; 'clport fix' can mend up to 1",
        "Failed: 1 error",
    ]


def test_a_warning_fails_only_when_asked(clport):
    clport.write("k.cl", b"\xef\xbb\xbf" + CLEAN.encode())
    outcome = clport("lint")
    assert (outcome.status, {finding["severity"] for finding in outcome.findings()}) == (0, {"warning"})
    assert clport("lint", "--fail-on", "warning").status == 1


def test_advice_is_off_unless_asked_for_and_fails_nothing(clport):
    clport.write("k.cl", "__kernel void k(__global float* x) { x[0] = native_sqrt(x[0]); }\n")
    assert clport("lint").findings() == []
    outcome = clport("lint", "--advice", "--fail-on", "warning")
    assert (outcome.status, {finding["severity"] for finding in outcome.findings()}) == (0, {"advice"})


def test_users_text_steers_neither_the_terminal_nor_a_ci_runner(clport):
    clport.write("::error::a\n::warning::b.cl", LITERAL.strip().encode() + b" // \x1b[2J \xff ##[error]x\n")
    out = clport("lint").out
    assert "\\x1B[2J \\xFF" in out
    assert "\x1b" not in out
    assert "##[" not in out
    assert not [line for line in out.splitlines() if line.lstrip().startswith("::")]


def test_the_stored_command_repeats_a_check(clport):
    clport.write("my dir/k.cl", "__kernel void k(__global float* x) { x[0] *= GAIN; }\n")
    first = clport("lint", "my dir", "-D", "GAIN=1 + 0.5", "--target", "cl1.2-min")
    again = clport(*first.results["command"][1:], "--only", first.check()["id"])
    assert again.findings() == first.findings() != []


def test_files_are_written_though_the_reader_of_the_findings_has_gone(clport):
    clport.write("k.cl", LITERAL)
    reader, writer = os.pipe()
    os.close(reader)
    command = [PROGRAM, "lint", "--results", "results.json", "--write-baseline", "known.json"]
    done = subprocess.run(command, cwd=clport.folder, env=clport.environment, stdout=writer, check=False)
    os.close(writer)
    assert done.returncode == -signal.SIGPIPE
    assert "double-literal" in (clport.folder / "results.json").read_text()
    assert clport("lint", "--baseline", "known.json").status == 0


def test_a_terminal_gets_a_progress_line(clport):
    clport.write("k.cl", CLEAN)
    ours, theirs = pty.openpty()
    env = {**clport.environment, "TERM": "xterm"}
    subprocess.run([PROGRAM, "lint"], cwd=clport.folder, env=env, stderr=theirs, check=True)
    os.close(theirs)
    assert b"\r[1/4] lint:k.cl@cl1.2-min" in os.read(ours, 4096)
    os.close(ours)
    assert clport("lint").err == ""


@pytest.mark.parametrize("options", ["-cl-mad-enable \N{EN DASH}DN=4", "-cl-mad-enable -DN=1 + 2"])
def test_a_stray_word_among_the_options_is_refused(clport, options):
    clport.write("k.cl", CLEAN)
    outcome = clport("lint", f"--options={options}")
    assert (outcome.status, "does not start with a plain '-'" in outcome.err) == (2, True)


@pytest.mark.parametrize("arguments", [["/dev/stdin"], ["queue"], ["k.cl", "--prelude", "/dev/stdin"]])
def test_a_source_from_a_pipe_is_refused(clport, arguments):
    clport.write("k.cl", CLEAN)
    os.mkfifo(clport.write("queue/k.cl", CLEAN).with_name("pipe.cl"))
    outcome = clport("lint", *arguments, input=LITERAL.encode())
    assert (outcome.status, "this is a pipe" in outcome.err) == (2, True)
