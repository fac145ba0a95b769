"""The GitHub action's and workflow's scripts, run in the order and with the environment that their YAML gives."""

import itertools
import json
import os
import re
import shutil
from pathlib import Path

import pytest
import yaml
from cmake_project import BAD, GOOD, install, run, write

from harness import PROGRAM, ROOT

ACTION = yaml.safe_load((ROOT / "ci/action/action.yml").read_text())
WORKFLOW = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_text())


def expand(text, values):
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: str(values[match[1]]), text)


@pytest.fixture(scope="module")
def cached(tmp_path_factory):
    return install(tmp_path_factory.mktemp("cached"))


@pytest.fixture
def workspace(tmp_path):
    write(tmp_path / "workspace/kernels/scale.cl", GOOD)
    return tmp_path / "workspace"


@pytest.fixture
def action(tmp_path, workspace, cached, pocl):
    """Plays the runner, with a cache that always hits. Gives the last step's status and the action's outputs."""

    def use(env=None, **inputs):
        values = {f"inputs.{name}": inputs.get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
        # Every package counts as installed, so that a test never changes the system.
        write(tmp_path / "bin/dpkg-query", "#!/bin/sh\necho installed\n").chmod(0o755)
        write(tmp_path / "bin/apt-get", "#!/bin/sh\nexit 1\n").chmod(0o755)
        path = write(tmp_path / "path", f"{tmp_path}/bin\n")
        for step in ACTION["runs"]["steps"]:
            if "cache/restore" in step.get("uses", ""):
                prefix = Path(expand(step["with"]["path"], values))
                prefix.unlink(missing_ok=True)
                prefix.symlink_to(cached)
            if "run" not in step:
                continue
            output = write(tmp_path / "output")
            environment = {
                "PATH": ":".join([*path.read_text().splitlines(), os.environ["PATH"]]),
                "GITHUB_ACTION_PATH": ROOT / "ci/action",
                "GITHUB_OUTPUT": output,
                "GITHUB_PATH": path,
                "RUNNER_TEMP": tmp_path,
                "CLPORT_CACHE_DIR": tmp_path / "cache",
                **{name: expand(value, values) for name, value in step.get("env", {}).items()},
            }
            status = run("bash", "-ec", step["run"], cwd=workspace, env=environment | (env or {})).returncode
            assert status == 0 or step.get("id") == "check"
            for name, value in re.findall(r"(.*?)=(.*)", output.read_text()):
                values[f"steps.{step['id']}.outputs.{name}"] = value
        return status, {name: Path(expand(spec["value"], values)) for name, spec in ACTION["outputs"].items()}

    return use


def checks_of(outputs):
    return json.loads(outputs["results"].read_text())["checks"]


def test_yaml_only_calls_scripts_and_interpolates_nothing_into_a_shell():
    steps = ACTION["runs"]["steps"] + [step for job in WORKFLOW["jobs"].values() for step in job["steps"]]
    for command in [step["run"] for step in steps if "run" in step]:
        script = re.fullmatch(r'"?(ci/[a-z/]+)"?[a-z. ]*', command.replace("$GITHUB_ACTION_PATH", "ci/action"))
        assert script and os.access(ROOT / script[1], os.X_OK), command


def test_green_then_red_with_a_report(action, workspace):
    assert action()[0] == 0
    write(workspace / "kernels/faulty.cl", BAD)
    status, outputs = action()
    assert status == 1 and "faulty.cl" in outputs["report"].read_text()


def test_absent_device_fails(action):
    assert action(devices="gpu")[0] == 77


def test_inputs_stay_text(action, workspace):
    odd = "it's $(touch ran) *.cl"
    for name in (odd, "a b.cl", "-c.cl"):
        write(workspace / name, GOOD.replace("2.0f", "FACTOR"))
    options = "-D 'FACTOR=(1 + 1)'\n-D 'UNUSED=$(touch ran)'"
    status, outputs = action(paths=f'{odd}\r\n\nkernels "a b.cl" -c.cl\n', options=options)
    assert status == 0 and not (workspace / "ran").exists()
    assert {check["subject"] for check in checks_of(outputs)} == {odd, "a b.cl", "-c.cl", "kernels/scale.cl"}


def test_matrix_rows_and_their_merge(action, workspace, rusticl, oclgrind):
    write(workspace / "kernels/other.cl", GOOD)
    job = WORKFLOW["jobs"]["check"]
    matrix = dict(job["strategy"]["matrix"], compiler=["g++"])
    excluded = matrix.pop("exclude")
    devices = set()
    for row in (dict(zip(matrix, values, strict=True)) for values in itertools.product(*matrix.values())):
        if any(rule.items() <= row.items() for rule in excluded):
            continue
        values = {f"matrix.{name}": value for name, value in row.items()}
        inputs = {name: expand(value, values) for name, value in job["steps"][-1]["with"].items()}
        status, outputs = action({name: expand(value, values) for name, value in job["env"].items()}, **inputs)
        on = {check["on"] for check in checks_of(outputs) if check["stage"] == "build"}
        assert status == 0 and "pocl-cpu" in on
        devices |= on
        shutil.copytree(outputs["results"].parent, workspace / "results" / inputs["artifact"])
    assert devices == {"pocl-cpu", "rusticl-cpu", "rusticl-gpu", "rusticl-accelerator", "oclgrind"}

    def merge(result):
        environment = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "MATRIX_RESULT": result}
        done = run(ROOT / "ci/merge", "results", "report.html", cwd=workspace, env=environment)
        return done.returncode, (workspace / "report.html").read_text()

    status, page = merge("success")
    assert status == 0 and all(device in page for device in devices)
    status, page = merge("cancelled")
    assert status == 1 and "did not succeed" in page
    shutil.rmtree(workspace / "results/results-g++-rusticl-gpu-2")
    status, page = merge("success")
    assert status == 1 and "hard 2 of 2 is missing" in page
    shutil.rmtree(workspace / "results")
    status, page = merge("success")
    assert status == 1 and "did not succeed" in page


def test_fail_on_skip(action, workspace):
    write(workspace / "kernels/hidden.cl", f"#ifdef NEVER\n{GOOD}#endif\n")
    assert [action(**{"fail-on-skip": value})[0] for value in ("false", "true")] == [0, 1]


def test_merge_takes_a_lone_artifact_that_has_no_folder(workspace):
    (workspace / "results").mkdir()
    run(PROGRAM, "lint", "--no-cache", "--results", "results/results.json", cwd=workspace, check=True)
    environment = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    assert run(ROOT / "ci/merge", "results", "report.html", cwd=workspace, env=environment).returncode == 0
    assert "All 4 checks passed" in (workspace / "report.html").read_text()
