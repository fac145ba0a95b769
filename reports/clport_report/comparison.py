"""The table that compares targets and devices."""

from dataclasses import dataclass
from typing import Any

from .matrix import Column

UNKNOWN = "unknown"

FACTS = {
    "c_version": "OpenCL C",
    "address_bits": "Address bits",
    "images": "Images",
    "profile": "Profile",
    "type": "Type",
    "vendor": "Vendor",
}
SIZE_LIMITS = {
    "local_mem_size": "Local memory",
    "max_constant_buffer_size": "Constant buffer",
    "max_parameter_size": "Kernel parameters",
}
COUNT_LIMITS = {"max_constant_args": "Constant arguments", "max_work_group_size": "Work-group size"}
DEVICE_FACTS = {
    "name": "Device name",
    "platform": "Platform",
    "version": "Reports itself as",
    "driver_version": "Driver version",
    "flushes_denormals": "May flush denormals of",
}


@dataclass
class Property:
    name: str
    # One for each column; empty where the property does not apply.
    values: list[str]


@dataclass
class Comparison:
    different: list[Property]
    common: list[Property]


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return UNKNOWN if value in (None, "") else str(value)


def size(count: int) -> str:
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if count and count % scale == 0:
            return f"{count // scale:,} {unit}"
    return f"{count:,} bytes"


def limit(column: Column, key: str) -> str:
    value = column.target.get(key)
    if value is None:
        return UNKNOWN if column.is_device or not column.target else "none stated"
    return size(value) if key in SIZE_LIMITS else f"{value:,}"


def memberships(columns: list[Column], key: str) -> list[Property]:
    lists = [column.target.get(key) for column in columns]
    names = sorted({name for listed in lists for name in listed or ()}, key=lambda n: (not n.startswith("cl_khr"), n))
    return [Property(name, [shown(None if listed is None else name in listed) for listed in lists]) for name in names]


def compare(columns: list[Column]) -> Comparison:
    properties = [Property(name, [shown(c.target.get(key)) for c in columns]) for key, name in FACTS.items()]
    properties += [
        Property(name, [limit(c, key) for c in columns]) for key, name in (SIZE_LIMITS | COUNT_LIMITS).items()
    ]
    properties += [
        Property(name, [shown(c.device[key]) if c.device else "" for c in columns])
        for key, name in DEVICE_FACTS.items()
    ]
    properties += memberships(columns, "extensions") + memberships(columns, "features")
    comparison = Comparison([], [])
    for item in properties:
        if known := set(item.values) - {"", UNKNOWN}:
            (comparison.different if len(known) > 1 else comparison.common).append(item)
    return comparison
