"""Simulates tables of small kernels. A table is one program and one case file, so that it costs one compilation."""

import re
import textwrap
from dataclasses import dataclass

PARAMETERS = "global const int* x, global const float* f, global int* y, global float* z, volatile global int* t"
IDS = "int i = get_global_id(0), l = get_local_id(0), g = get_group_id(0);"
ARGUMENTS = """args.x = { count = 16, range = [0, 1] }
args.f = { count = 16, range = [0.5, 1] }
args.y = { count = 16, fill = 0 }
args.z = { count = 16, fill = 0 }
args.t = { count = 16, fill = 0 }
global = [16]
"""
GROUPS = "local = [8]\n"


@dataclass
class Kernel:
    """A body over PARAMETERS and IDS. It must raise `finds` at the line marked `// here`, or else nothing."""

    body: str
    finds: str | None = None
    # Part of the finding's message or of one of its notes.
    says: str = ""
    severity: str = "error"
    # Lines of the case.
    case: str = GROUPS + "only_runs = true"
    helpers: str = ""
    parameters: str = ""


def simulate_table(clport, table, *flags, target="cl3.0-max", start=""):
    """Gives each kernel's check by its name."""
    source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + start
    cases = 'source = "k.cl"\n' + ARGUMENTS
    for name, kernel in table.items():
        source += (
            f"\n{textwrap.dedent(kernel.helpers)}\nkernel void {name}({PARAMETERS}{kernel.parameters}) {{\n{IDS}\n"
        )
        source += textwrap.dedent(kernel.body) + "\n}\n"
        cases += f'[[case]]\nname = "{name}"\nkernel = "{name}"\n{textwrap.dedent(kernel.case)}\n'
    clport.write("k.cl", source)
    clport.write("k.case.toml", cases)
    outcome = clport("simulate", "k.case.toml", "--target", target, *flags)
    assert outcome.status != 2, outcome.err
    return {check["case"]: check for check in outcome.checks()}


def words_of(finding):
    return " | ".join([finding["message"], *(note["message"] for note in finding["notes"])])


def surprises(clport, table, *flags, **options):
    """What the simulator says of a table, where that is not what the table expects."""
    checks = simulate_table(clport, table, *flags, **options)
    lines = (clport.folder / "k.cl").read_text().split("\n")
    found = {}
    for name, kernel in table.items():
        check = checks[name]
        seen = [
            (f["rule"], f["severity"], f["file"] == "k.cl" and "// here" in lines[f["line"] - 1], words_of(f))
            for f in check["findings"]
        ]
        if kernel.finds is None:
            is_right = check["status"] == "pass" and not seen and not check.get("gaps")
        else:
            wanted = (kernel.finds, kernel.severity, True)
            is_right = len(seen) == 1 and seen[0][:3] == wanted and re.search(kernel.says, seen[0][3])
        if not is_right:
            found[name] = (check["status"], check["reason"], seen)
    return found


def gives(output, values, tolerance="", groups=GROUPS):
    """The lines of a case that expects a NumPy expression, in which `x` is 0 to 15."""
    return f'{groups}expect.{output} = {{ numpy = "{values}"{", " if tolerance else ""}{tolerance} }}'
