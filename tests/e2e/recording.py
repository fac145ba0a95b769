"""What the tests of `clport record` share: the applications to record, and a way to record them."""

import subprocess
import tomllib

from harness import POCL_ALONE, ROOT, missing

APPLICATIONS = ROOT / "tests" / "applications"
QUICK = ["--no-replay"]
# What an application needs to see that driver and no other.
DRIVERS = {
    "pocl": POCL_ALONE,
    "rusticl": {"OCL_ICD_VENDORS": "rusticl.icd", "RUSTICL_ENABLE": "llvmpipe"},
}


def compile_c(name, folder, *flags):
    program = folder / name
    subprocess.run(["cc", APPLICATIONS / f"{name}.c", "-o", program, *flags], check=True)
    return program


def require_command(what, *command):
    if subprocess.run(command, capture_output=True, check=False).returncode != 0:
        missing(what)


def record(clport, *command, on="pocl", flags=(), env=None, **options):
    """Records into `out`."""
    return clport("record", "-o", "out", *flags, "--", *command, env={**DRIVERS[on], **(env or {})}, **options)


def run_alone(clport, *command, on="pocl", env=None):
    environment = {**clport.environment, **DRIVERS[on], **(env or {})}
    return subprocess.run(
        command, cwd=clport.folder, env=environment, capture_output=True, text=True, check=True
    ).stdout


def cases(clport):
    files = sorted((clport.folder / "out/cases").glob("*.case.toml"))
    return {file.name.removesuffix(".case.toml"): tomllib.loads(file.read_text()) for file in files}


def programs(clport):
    return tomllib.loads((clport.folder / "out/clport.toml").read_text())["program"]


def replay(clport, device="pocl", folder="out"):
    """Each case's status."""
    return {check["case"]: check["status"] for check in clport("run", folder, "--device", device).checks(stage="run")}
