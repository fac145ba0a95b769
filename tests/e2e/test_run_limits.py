"""A case past a limit is refused by name, under a cap on memory and time."""

import numpy as np
import pytest
from processes import capped

from cases import launch, run_case


def nested(depth, members):
    levels = (f"typedef struct {{ S{level} {members}; }} S{level + 1};\n" for level in range(depth))
    return f"typedef char S0;\n{''.join(levels)}kernel void k(global S{depth}* x, global char* y) {{}}"


def case(args="x = { count = 1 }", expect="y = { fill = 0 }", more=""):
    return launch("k", 1, f"{args}, y = {{ count = 1, fill = 0 }}", expect, more)


def matrix(axes):
    return "matrix = { " + ", ".join(f"n{axis} = {list(range(10))}" for axis in range(axes)) + " }"


PLAIN = nested(0, "")
GIB = 1 << 30

# The source, the case, the exit status and the cause.
REFUSALS = {
    "one buffer": (PLAIN, case(f"x = {{ count = {16 * GIB + 1}, random = [0, 9] }}"), 2, "the limit is 16 GiB"),
    "a count that overflows": (PLAIN, case(f'x = {{ type = "long16", count = {2**62} }}'), 2, "the limit is 16 GiB"),
    "all buffers": (PLAIN, case(f"x = {{ count = {16 * GIB}, random = [0, 9] }}"), 2, "buffers exceed 16 GiB"),
    "a file": (PLAIN, case('x = { file = "huge.npy" }'), 2, "buffers exceed 16 GiB"),
    "copies along the way": (
        PLAIN,
        case(f"x = {{ count = {GIB // 16} }}", 'x = { numpy = "x" }', "repeat = 1000\ncheck_every = 1"),
        2,
        "the copies that 'check_every' needs exceed",
    ),
    "comparisons": (PLAIN, case(more="repeat = 1000000\ncheck_every = 1"), 2, "'check_every' must be"),
    "a matrix": (PLAIN, case(more=matrix(12)), 2, "more than 10000 combinations"),
    "cases": (PLAIN, case(more=matrix(4) + "\ncase = [{}, {}]"), 2, "more than 10000 cases"),
    "values": (PLAIN, case(f"x = {{ values = {[0] * 10000} }}", more=matrix(4)), 2, "more than 4000000 values"),
    "an expression": (PLAIN, case(f'x = {{ count = "{"(" * 100000}" }}'), 2, "nested more than 64 deep"),
    "a list": (PLAIN, case(f"x = {{ values = {'[' * 100000} }}"), 2, "nested"),
    "numbers in a struct": (nested(3, "a[1000]"), case(), 2, "more than 1048576 numbers"),
    "a deep struct": (nested(100, "a"), case(), 1, "nested more than 64 deep"),
    "a wide struct": (nested(40, "a, b"), case(), 1, "more than 100000 members"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(clport, pocl, name):
    source, text, status, cause = REFUSALS[name]
    with (clport.folder / "huge.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "|i1", "fortran_order": True, "shape": (17, GIB)})
        file.truncate(file.tell() + 17 * GIB)
    # PoCL sets memory aside for each core, which on a large machine passes the cap. Its versions name the limit apart.
    clport.environment |= {"POCL_MAX_PTHREAD_COUNT": "2", "POCL_CPU_MAX_CU_COUNT": "2"}
    outcome = run_case(clport, text, source=source, preexec_fn=capped)
    assert (outcome.status, cause in outcome.out + outcome.err) == (status, True)
