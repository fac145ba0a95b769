"""What a reference returns, as the files that clport compares with: the numbers of each element in order."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Array, Json, Mistake, scalar_dtype


def lane_count(value_type: Json) -> int:
    members = (int(np.prod(member["shape"])) * lane_count(member["type"]) for member in value_type["members"])
    return int(value_type["components"] + sum(members))


def numbers(value: Any, value_type: Json) -> Array:
    """For a scalar or a vector type. Integers wrap to the type, and floats keep their width."""
    dtype = scalar_dtype(value_type)
    # NumPy would make floats of a list that mixes large and small integers.
    array = np.array(value, object) if isinstance(value, list | tuple | int) else np.asarray(value)
    if array.dtype == object:
        items = array.ravel().tolist()
        if dtype.kind != "f" and all(isinstance(item, int | np.integer) for item in items):
            array = np.array([int(item) % 2**64 for item in items], np.uint64).reshape(array.shape)
        elif all(isinstance(item, int | float | np.integer | np.floating) for item in items):
            array = array.astype(np.longdouble)
        else:
            array = np.array(array.tolist())
    if array.dtype.kind == "c":
        array = np.stack([array.real, array.imag], axis=-1)
    if array.dtype.kind not in "biuf":
        raise Mistake(f"it gives {type(value).__name__}, where numbers are needed")
    return array.astype(dtype) if dtype.kind != "f" and array.dtype.kind != "f" else array


def struct_rows(value: Any, value_type: Json, count: int) -> Array:
    names = value.keys() if isinstance(value, Mapping) else np.asarray(value).dtype.names or ()
    columns = []
    for member in value_type["members"]:
        if member["name"] not in names:
            raise Mistake(f"it gives no field '{member['name']}' of {value_type['name']}")
        elements = count * int(np.prod(member["shape"]))
        columns.append(lanes(value[member["name"]], member["type"], [elements]).reshape(count, -1))
    return np.hstack([column.astype(np.longdouble) for column in columns])


def lanes(value: Any, value_type: Json, counts: list[int]) -> Array:
    """The flat numbers of as many elements as one of `counts`. One number or one element stands for all."""
    if value_type["members"]:
        for count in counts[:-1]:
            try:
                return struct_rows(value, value_type, count).ravel()
            except Mistake:
                continue
        return struct_rows(value, value_type, counts[-1]).ravel()
    each = lane_count(value_type)
    array = numbers(value, value_type)
    if array.size in (count * each for count in counts):
        return array.ravel()
    if array.shape in ((), (each,)) and (each > 1 or array.ndim == 0):
        return np.broadcast_to(array, (counts[0], each)).ravel()
    raise Mistake(
        f"it gives {array.size} numbers, and {counts[0]} elements of {value_type['name']} take {counts[0] * each}"
    )


def row_width(value: Any, value_type: Json) -> int:
    """Elements in a row of a 2D result; 0 for others."""
    dimensions = 3 if value_type["components"] > 1 else 2
    return int(value.shape[1]) if isinstance(value, np.ndarray) and value.ndim == dimensions else 0


def result_file(request: Json, output: int, step: int) -> Path:
    return Path(request["folder"], f"{output}-{step}.npy")


def save(request: Json, results: Iterable[Any]) -> list[int]:
    """Saves a result for each of the request's steps, and gives each output's row width."""
    widths = [0] * len(request["outputs"])
    for step, result in zip(request["steps"], results, strict=True):
        for index, output in enumerate(request["outputs"]):
            value = result
            if isinstance(result, Mapping) and output["name"] in result:
                value = result[output["name"]]
            elif isinstance(result, Mapping) and not output["type"]["members"]:
                raise Mistake(f"it gives a dict without '{output['name']}'")
            widths[index] = row_width(value, output["type"])
            np.save(result_file(request, index, step), lanes(value, output["type"], [output["count"], output["total"]]))
    return widths
