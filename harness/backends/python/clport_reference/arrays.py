"""A case's variables as NumPy arrays."""

import keyword
import mmap
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[Any]


class Mistake(Exception):
    """A fault of a reference that needs no traceback."""


def variable_called(name: str, variables: Mapping[str, Any]) -> str:
    """A kernel's parameter may be one of Python's keywords, such as `in`. A reference then calls it `in_`."""
    return name[:-1] if name not in variables and name.endswith("_") and keyword.iskeyword(name[:-1]) else name


def scalar_dtype(value_type: Json) -> np.dtype[Any]:
    return np.dtype(f"<{value_type['scalar']['kind']}{value_type['scalar']['size']}")


def vector_shape(value_type: Json) -> tuple[int, ...]:
    return (value_type["components"],) if value_type["components"] > 1 else ()


def wide_dtype(value_type: Json, widen: bool) -> np.dtype[Any]:
    """What a reference sees of a scalar, of a vector's component or of a struct."""
    if value_type["members"]:
        return np.dtype(
            [
                (member["name"], wide_dtype(member["type"], widen), (*member["shape"], *vector_shape(member["type"])))
                for member in value_type["members"]
            ]
        )
    dtype = scalar_dtype(value_type)
    if dtype.kind != "f":
        return dtype
    return np.dtype(np.longdouble if dtype.itemsize == 8 and widen else np.float64)


def components_in(rows: Array, value_type: Json) -> Array:
    """A view of scalars or vectors whose bytes lie along the last axis, without their padding."""
    return rows.view(scalar_dtype(value_type))[..., : value_type["components"]]


def decode(rows: Array, value_type: Json, widen: bool) -> Array:
    """A widened copy of elements whose bytes lie along the last axis."""
    dtype = wide_dtype(value_type, widen)
    if not value_type["members"]:
        components = components_in(rows, value_type)
        return np.array(components if vector_shape(value_type) else components[..., 0], dtype)
    structs = np.empty(rows.shape[:-1], dtype)
    for member in value_type["members"]:
        size = member["type"]["size"]
        own = rows[..., member["offset"] : member["offset"] + size * int(np.prod(member["shape"]))]
        structs[member["name"]] = decode(own.reshape(*rows.shape[:-1], *member["shape"], size), member["type"], widen)
    return structs


class Variables(Mapping[str, Any]):
    """What a reference sees, by name. Each array is made when it is asked for, and is the reference's own."""

    def __init__(self, request: Json, descriptor: int, offsets: list[int] | None = None) -> None:
        self.request = request
        self.memory = np.frombuffer(mmap.mmap(descriptor, 0, prot=mmap.PROT_READ), np.uint8)
        self.offsets = offsets or [variable["offset"] for variable in request["variables"]]
        self.indices: dict[str, int] = dict(request["names"])
        types = {"int": int, "float": float, "str": str}
        self.constants: Json = {name: types[kind](text) for name, (kind, text) in request["constants"].items()}
        self.set_step(request["steps"][-1])

    def set_step(self, launches: int) -> None:
        """Gives `step` the number of launches so far, unless the case has a value of that name."""
        if "step" not in self.request["constants"]:
            self.constants["step"] = launches

    def rows(self, index: int) -> Array:
        """A variable's elements, as rows of bytes."""
        variable = self.request["variables"][index]
        size = variable["type"]["size"]
        start = self.offsets[index]
        return self.memory[start : start + variable["size"] // size * size].reshape(-1, size)

    def value(self, index: int, part: slice = slice(None)) -> Any:
        variable = self.request["variables"][index]
        if variable["role"] not in ("value", "buffer"):
            return None
        rows = self.rows(index)
        if variable["image_size"]:
            rows = rows.reshape(*reversed(variable["image_size"]), -1)
        array = decode(rows[part], variable["type"], self.request["widen"])
        return array[0] if variable["role"] == "value" and len(array) == 1 else array

    def __getitem__(self, name: str) -> Any:
        return self.value(self.indices[name]) if name in self.indices else self.constants[name]

    def __contains__(self, name: object) -> bool:
        return name in self.indices or name in self.constants

    def __iter__(self) -> Iterator[str]:
        return iter({**self.indices, **self.constants})

    def __len__(self) -> int:
        return len({*self.indices, *self.constants})
