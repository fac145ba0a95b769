"""What the terminal shows, and outputs that cannot be written."""

import json
import resource
import signal
import subprocess

import pytest
from result_files import check, finding, write_results

from harness import PROGRAM

KERNEL = "kernel void k{}(global float* x) {{ x[0] *= 0.5; }}\n"
OUTPUTS = ["--results", "--html", "--junit", "--sarif"]


def test_a_fault_is_shown_though_the_baseline_holds_it_for_another_device(clport, pocl, oclgrind):
    clport.write("k.cl", "kernel void k(global int* y) { y[0] = 2; }")
    clport.write("k.case.toml", 'source = "k.cl"\nkernel = "k"\nglobal = [1]\nargs.y.count = 1\nexpect.y.fill = 1')
    for known, other in ((pocl, oclgrind), (oclgrind, pocl)):
        clport("run", "--device", known, "--write-baseline", "known.json")
        outcome = clport("run", "--device", pocl, "--device", oclgrind, "--baseline", "known.json")
        assert outcome.status == 1 and "[wrong-result]" in outcome.out and outcome.out.endswith("Failed: 1 error\n")
        assert f"--only run:k.case.toml@{other}" in outcome.out


@pytest.mark.parametrize("command", ["##[error]", "##vso[task.complete]", "##teamcity[buildStatus]"])
def test_source_gives_no_command_to_a_ci_server(clport, command):
    clport.write("k.cl", f"/* {command} */ " + KERNEL.format(0))
    outcome = clport("lint")
    assert "[double-literal]" in outcome.out and command not in outcome.out


@pytest.mark.parametrize("kernels", [1, 200])
def test_a_full_standard_output_is_an_error(clport, kernels):
    clport.write("k.cl", "".join(map(KERNEL.format, range(kernels))))
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [PROGRAM, "lint"],
            cwd=clport.folder,
            env=clport.environment,
            stdout=full,
            stderr=subprocess.PIPE,
            check=False,
        )
    assert done.returncode == 2 and b"No space" in done.stderr


@pytest.mark.parametrize("option", OUTPUTS)
def test_a_write_that_fails_half_way_leaves_the_old_file(clport, option):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    write_results(clport, "a.json", check("fail", findings=[finding()]))
    old = clport.write("out/file", "old")
    outcome = clport("report", "a.json", option, old, preexec_fn=limit_file_size)
    assert outcome.status == 2 and "cannot write" in outcome.err
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]
    assert clport("report", "a.json", option, "/dev/full").status == 2


def test_an_output_that_takes_standard_output_has_it_alone(clport):
    write_results(clport, "a.json", check("fail", findings=[finding()]))
    outcome = clport("report", "a.json", "--sarif", "/dev/stdout", "-o", "page.html", env={"GITHUB_ACTIONS": "true"})
    assert json.loads(outcome.out)["version"] == "2.1.0" and "::error" in outcome.err
