"""C++ functions, compiled into a library together with adapter.hpp."""

import ctypes
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Array, Json, Mistake, Variables, components_in, decode
from .results import save

ADAPTER = Path(__file__).with_name("adapter.hpp")


class Slot(ctypes.Structure):
    """clport_adapter::Slot."""

    _fields_ = (
        ("kind", ctypes.c_char),
        ("is_buffer", ctypes.c_bool),
        ("item_size", ctypes.c_size_t),
        ("data", ctypes.c_void_p),
        ("size", ctypes.c_size_t),
    )


def build(file: str, function: str, library: Path) -> ctypes.CDLL:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    flags = ["-std=c++20", "-O2", "-ffp-contract=off", "-fwrapv", "-shared", "-fPIC", "-Wl,-z,defs"]
    sources = [f"-DCLPORT_FUNCTION={function}", "-include", file, "-x", "c++", str(ADAPTER)]
    try:
        done = subprocess.run(
            [*compiler, *flags, *sources, "-o", library], capture_output=True, text=True, errors="replace", check=False
        )
    except OSError as error:
        raise Mistake(f"cannot start the C++ compiler {compiler[0]}: {error.strerror}; name one in CXX") from error
    if done.returncode != 0:
        print(done.stderr)
        cause = next((line for line in done.stderr.splitlines() if "error" in line), "")
        raise Mistake(f"{Path(file).name} does not compile: {cause.replace(f'{Path(file).parent}/', '')}")
    return ctypes.CDLL(str(library))


def arguments_for(count: int, request: Json) -> list[int]:
    order: list[int] = request["order"]
    fewer = [index for index in order if request["variables"][index]["role"] not in ("local", "sampler")]
    if count not in (len(order), len(fewer)):
        raise Mistake(f"{request['function']} has {count} parameters, and the case has {len(fewer)} arguments")
    return order if count == len(order) else fewer


def converted(variables: Variables, index: int, slot: Slot) -> Array | None:
    """A variable as the parameter's type: numbers, or else the device's own bytes."""
    variable = variables.request["variables"][index]
    if variable["role"] in ("null", "sampler"):
        return None if slot.is_buffer else np.zeros(slot.item_size, np.uint8)
    if variable["role"] == "local":
        return np.zeros(variable["size"] * max(slot.item_size, 1), np.uint8)
    if slot.is_buffer != (variable["role"] == "buffer"):
        raise Mistake("a buffer needs a pointer or a std::span, and a value needs neither")
    if slot.kind != b"V" and not variable["type"]["members"]:
        components = components_in(variables.rows(index), variable["type"])
        return components.astype(f"{slot.kind.decode()}{slot.item_size}", order="C").ravel()
    if slot.kind == b"V" and slot.item_size not in (0, variable["type"]["size"]):
        raise Mistake(f"{variable['type']['name']} has {variable['type']['size']} bytes, and {slot.item_size} in C++")
    return variables.rows(index).copy()


def run_cpp(request: Json, descriptors: list[int]) -> list[int]:
    variables = Variables(request, descriptors[0])
    library = build(request["file"], request["function"], Path(request["folder"], "reference.so"))
    slots = (Slot * library.clport_parameter_count())()
    library.clport_describe(slots)
    arrays: dict[int, tuple[Array | None, bool]] = {}
    item_types: dict[int, tuple[bytes, int]] = {}
    for index, slot in zip(arguments_for(len(slots), request), slots, strict=True):
        is_raw = slot.kind == b"V" or bool(request["variables"][index]["type"]["members"])
        # One buffer that is given twice is one array here too.
        if item_types.setdefault(index, (slot.kind, slot.item_size)) != (slot.kind, slot.item_size):
            raise Mistake("the case gives one buffer twice, so both parameters need the same element type")
        array, _ = arrays.setdefault(index, (converted(variables, index, slot), is_raw))
        if array is not None:
            slot.data, slot.size = array.ctypes.data, array.nbytes
    library.clport_call.restype = ctypes.c_char_p
    if (message := library.clport_call(slots)) is not None:
        raise Mistake(f"it throws: {message.decode(errors='replace')}")

    results: dict[str, Any] = {}
    for output in request["outputs"]:
        array, is_raw = arrays[output["variable"]]
        assert array is not None
        own_type = request["variables"][output["variable"]]["type"]
        results[output["name"]] = decode(array, own_type, widen=False) if is_raw else array
    return save(request, [results])
