"""Files that NumPy writes reach a kernel as NumPy reads them, and NumPy reads what clport saves."""

import numpy as np
import pytest

from cases import launch, run_case, run_table, statuses

SOURCE = """
typedef struct { char shape; float3 at; struct { ushort steps[2]; } inner; } Body;
kernel void bytes(global const void* x, global void* y) {
    ((global uchar*)y)[get_global_id(0)] = ((global const uchar*)x)[get_global_id(0)];
}
kernel void bodies(global Body* x) {}
"""

BODY = np.dtype(
    {
        "names": ["shape", "at", "inner"],
        "formats": ["i1", ("<f4", 3), [("étapes→", "<u2", (2,))]],
        "offsets": [0, 16, 32],
        "itemsize": 48,
    }
)
BLOCK = np.arange(24).reshape(2, 3, 4)

# Each array, with the version of the format that it is written in.
ARRAYS = {
    f"{order}{kind}": (BLOCK.astype(order + kind), 1) for order in "<>" for kind in ("i2", "u8", "f2", "f4", "f16")
}
ARRAYS |= {
    "bool": (BLOCK % 3 == 0, 1),
    "signed bytes": ((BLOCK - 9).astype("i1"), 1),
    "version 2": (BLOCK, 2),
    "version 3": (BLOCK, 3),
    "fortran": (np.asfortranarray(BLOCK.astype(">i4")), 1),
    "complex fortran": (np.asfortranarray((BLOCK + 1j * BLOCK[::-1]).astype(">c8")), 1),
    "no dimensions": (np.array(2.5), 1),
    "special halves": (np.array([np.nan, np.inf, -np.inf, 6e-8, 65504], "f2"), 1),
}


def write(clport, name, array, version=1):
    with (clport.folder / f"{name}.npy").open("wb") as file:
        np.lib.format.write_array(file, array, (version, 0))


def test_numbers_of_every_kind_and_layout(clport, pocl):
    cases = {}
    for name, (array, version) in ARRAYS.items():
        write(clport, name, array, version)
        numbers = array.astype(complex if array.dtype.kind == "c" else float).ravel().view(float).tolist()
        args = f'x = {{ type = "float", file = "{name}.npy" }}, y = {{ type = "float", count = {len(numbers)} }}'
        expect = f'x = {{ values = {numbers}, ulp = 0 }}, y = {{ file = "{name}.npy", ulp = 0 }}'
        cases[name] = launch("bytes", 4 * len(numbers), args, expect)
    assert statuses(run_table(clport, cases, source=SOURCE)) == dict.fromkeys(cases, "pass")


def test_a_structured_array_is_the_bytes_of_structs(clport, pocl):
    write(clport, "bodies", np.array([(1, [2, 3, 4], ([5, 6],))] * 2, BODY), 3)
    body = "{ shape = 1, at = [2, 3, 4], inner = { steps = [5, 6] } }"
    case = launch("bodies", 1, 'x = { bytes = "bodies.npy" }', f"x = {{ values = [{body}, {body}] }}")
    assert run_case(clport, case, source=SOURCE).status == 0


@pytest.mark.parametrize(
    ("array", "entry", "cause"),
    [
        (np.zeros(2, BODY), "file", "name it in 'bytes'"),
        (np.zeros(48, "i1, 3f4, 2u2"), "bytes", "its records have 17 bytes, and Body has 48"),
        (np.zeros((3, 4)), 'type = "float3", file', "its rows have 4 numbers"),
        (np.zeros((0, 6)), "file", "has no values"),
        (np.array([None]), "bytes", "other than numbers"),
        (np.array([0.5]), 'type = "int", file', "holds 0.5, which int cannot"),
        (np.array([1e39]), 'type = "float", file', "which float cannot"),
    ],
)
def test_arrays_that_do_not_fit(clport, pocl, array, entry, cause):
    write(clport, "x", array, 3)
    case = launch("bodies", 1, f'x = {{ {entry} = "x.npy" }}', "", "only_runs = true")
    outcome = run_case(clport, case, source=SOURCE)
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_numpy_reads_saved_outputs(clport, pocl):
    dtypes = {"char": "i1", "ulong": "u8", "half": "f2", "float3": "f4", "double2": "f8"}
    cases = {
        name: launch("bodies", 1, f'x = {{ type = "{name}", count = 2, range = [1, 1] }}', "", "only_runs = true")
        for name in dtypes
    }
    run_table(clport, cases, "--save-outputs", "out", source=SOURCE)
    for name, dtype in dtypes.items():
        (file,) = clport.folder.glob(f"out/*_{name}@*/x.npy")
        saved = np.load(file)
        assert (saved.dtype, saved.shape) == (dtype, (2, int(name[-1])) if name[-1].isdigit() else (2,))
        assert saved.ravel().tolist() == list(range(1, saved.size + 1))


def test_halves_round_as_numpys_do(clport, pocl):
    halves = np.arange(0x7C00, dtype="u2").view("f2").astype(float)
    ties = (halves[:-1] + halves[1:]) / 2
    numbers = np.concatenate([halves, -ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf), [65519.9]])
    write(clport, "x", numbers)
    write(clport, "bits", numbers.astype("f2").view("u2"))
    case = launch("bodies", 1, 'x = { type = "half", file = "x.npy" }', 'x = { type = "ushort", file = "bits.npy" }')
    assert run_case(clport, case, source=SOURCE).status == 0
