import os
import resource
import signal
import subprocess

import pytest
from processes import capped, eventually, marked, new_mark

from harness import MOCK, PROGRAM
from kernels import CLEAN, ENDLESS, LITERAL, TWICE_CASE


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_behind(clport, pocl, number):
    clport.write("twice.cl", ENDLESS)
    clport.write("twice.case.toml", TWICE_CASE)
    scratch = clport.folder.parent / "scratch"
    scratch.mkdir()
    mark, trace = new_mark(), clport.folder.parent / "trace"
    env = {**clport.environment, **MOCK, **mark, "TMPDIR": str(scratch), "MOCK_ICD_TRACE": str(trace)}
    with subprocess.Popen(
        [PROGRAM, "run"], cwd=clport.folder, env=env, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as run:
        is_launched = eventually(lambda: trace.exists() and "clEnqueueNDRangeKernel" in trace.read_text())
        run.send_signal(number)
    assert is_launched
    assert run.returncode == -number
    assert eventually(lambda: not marked(mark))
    assert number == signal.SIGKILL or not list(scratch.glob("clport-*"))


def test_results_are_the_same_under_any_number_of_jobs(clport, pocl):
    for number in range(5):
        clport.write(f"k{number}.cl", LITERAL if number % 2 else CLEAN)

    def checks(jobs):
        outcome = clport("check", "--no-cache", "--device", pocl, "-j", jobs)
        return [{**check, "seconds": 0} for check in outcome.checks()], outcome.out

    assert checks("1") == checks("4")


@pytest.mark.parametrize("option", ["--results", "--html", "--junit", "--sarif", "--write-baseline"])
def test_an_output_that_cannot_be_written_is_found_before_the_work(clport, option):
    clport.write("k.cl", LITERAL)
    outcome = clport("lint", option, "k.cl/out")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith("k.cl/out: error: cannot write")


@pytest.mark.parametrize("option", ["--results", "--html", "--junit", "--sarif", "--write-baseline"])
@pytest.mark.parametrize("name", ["k.cl", "clport.toml", "params.h"])
def test_no_output_overwrites_an_input(clport, option, name):
    files = {"k.cl": CLEAN, "params.h": "int x;", "clport.toml": '[[program]]\neach = "k.cl"\nhost = "params.h"\n'}
    for file, text in files.items():
        clport.write(file, text)
    outcome = clport("lint", option, name)
    assert (outcome.status, "would overwrite" in outcome.err) == (2, True)
    assert (clport.folder / name).read_text() == files[name]


def test_an_output_to_a_redirected_stdout_keeps_the_log(clport):
    clport.write("k.cl", CLEAN)
    log = clport.write("log", "earlier\n")
    with log.open("a") as out:
        command = [PROGRAM, "lint", "--junit", "/dev/stdout"]
        subprocess.run(command, cwd=clport.folder, env=clport.environment, stdout=out, check=True)
    assert log.read_text().startswith("earlier\n<?xml")
    assert log.read_text().rstrip().endswith("</testsuites>")


def test_a_full_disk_is_an_error_and_keeps_the_old_file(clport):
    def small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))

    clport.write("k.cl", LITERAL)
    old = clport.write("out.json", "old")
    outcome = clport("lint", "--results", "out.json", preexec_fn=small_files)
    assert outcome.status == 2
    assert "out.json: error: cannot write" in outcome.err
    assert (old.read_text(), sorted(os.listdir(clport.folder))) == ("old", ["k.cl", "out.json"])


def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(clport):
    with clport.write("huge.cl", "").open("wb") as file:
        file.truncate(8 << 30)
    outcome = clport("lint", "huge.cl", preexec_fn=capped)
    assert (outcome.status, "limit of 64 MiB" in outcome.err) == (2, True)

    clport.write("loop.cl", '#include "loop.cl"\n#include "loop.cl"\n')
    outcome = clport("lint", "loop.cl", preexec_fn=capped)
    assert (outcome.status, "nested too deeply" in outcome.out) == (1, True)

    clport.write("endless.cl", '#include "/dev/zero"\n' + CLEAN)
    assert clport("lint", "endless.cl", preexec_fn=capped).checks(status="pass") == []

    axes = ", ".join(f"N{number} = {list(range(10))}" for number in range(12))
    clport.write("clport.toml", f'[[program]]\neach = ["loop.cl"]\nmatrix = {{ {axes} }}\n')
    outcome = clport("list", preexec_fn=capped)
    assert (outcome.status, "limit of 4096 variants" in outcome.err) == (2, True)

    for number in range(300):
        clport.write(f"many/{number}.cl", "")
    clport.write("clport.toml", f'[[program]]\neach = ["many/*.cl"]\nmatrix = {{ N = {list(range(1000))} }}\n')
    outcome = clport("list", preexec_fn=capped)
    assert (outcome.status, "limit of 250000 programs" in outcome.err) == (2, True)


def test_lint_list_and_report_run_none_of_a_projects_code(clport):
    proof = clport.folder.parent / "ran"
    code = f"open({str(proof)!r}, 'w')\n"
    for name in ["ref.py", "jinja2.py", "json.py", "sitecustomize.py", "numpy.py"]:
        clport.write(name, code)
    clport.write("python3", f"#!/bin/sh\ntouch {proof}\n").chmod(0o755)
    clport.write("twice.cl", CLEAN)
    clport.write("a.case.toml", TWICE_CASE.replace("fill = 2", 'python = "ref.py:f"'))
    clport.write("b.case.toml", TWICE_CASE.replace("fill = 2", f'numpy = "{code.strip()}"'))
    flags = (
        f"-Xclang -load -Xclang ./plugin.so -fplugin=./plugin.so -MD -MF {proof} -o {proof} -dependency-file {proof}"
    )
    clport.write("clport.toml", f'[[program]]\neach = ["twice.cl"]\noptions = "{flags}"\n')
    env = {"PATH": ".:" + os.environ["PATH"], "PYTHONPATH": "."}
    assert "plugin.so" not in clport("lint", "--results", "r.json", "--html", "a.html", env=env).err
    assert clport("list", "--no-devices", env=env).status == 0
    assert clport("report", "r.json", "-o", "b.html", env=env).status == 0
    assert not proof.exists()
