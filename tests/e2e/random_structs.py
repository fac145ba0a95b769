"""Seeded random structs, written once for kernel and host, and what a real compiler makes of them."""

import random
import re
import subprocess

SCALARS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"]

HEAD = """
#ifdef __OPENCL_VERSION__
#define T(type) type
#else
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_platform.h>
#define T(type) cl_##type
#endif
enum Kind { KIND_A, KIND_B };
"""


def member(rng, index, records, scalars):
    pick = rng.random()
    if pick < 0.15 and records:
        base = rng.choice(records)
    elif pick < 0.2:
        base = "enum Kind"
    else:
        base = f"T({rng.choice(scalars)}{rng.choice(['', '', '', '', 2, 3, 4, 8, 16])})"
    extents = "".join(f"[{rng.randint(1, 5)}]" for _ in range(rng.choice([0, 0, 0, 1, 1, 2])))
    attribute = rng.choice([""] * 12 + ["packed", "aligned(8)", "aligned(32)"])
    return f"{base} m{index}{extents}{attribute and f' __attribute__(({attribute}))'};"


def header(seed, count, scalars=SCALARS):
    """Declares S0 and so on."""
    rng = random.Random(seed)
    text = HEAD
    for number in range(count):
        records = [f"S{earlier}" for earlier in range(min(number, 12))]
        members = " ".join(member(rng, index, records, scalars) for index in range(rng.randint(1, 5)))
        attribute = rng.choice([""] * 6 + ["__attribute__((packed))", "__attribute__((aligned(16)))"])
        record = f"typedef {rng.choice(['struct'] * 5 + ['union'])} {attribute} {{ {members} }} S{number};\n"
        if rng.random() < 0.1:
            record = f"#pragma pack(push, {rng.choice([1, 2, 4])})\n{record}#pragma pack(pop)\n"
        text += record
    return text


def kernels(count):
    return "".join(f"__kernel void k{number}(__global S{number}* s) {{}}\n" for number in range(count))


def asserts(reports, abi):
    """That each struct has the measures which `reports` give it on `abi`."""
    lines = []
    for report in reports:
        name = report["name"]
        (side,) = (side for side in report["sides"] if abi in side["on"])
        lines.append(f"static_assert(sizeof({name}) == {side['size']} && alignof({name}) == {side['alignment']});")
        for field in side["fields"]:
            first = re.sub(r"\.\.\d+", "", field["path"])
            lines.append(f"static_assert(offsetof({name}, {first}) == {field['offset']});")
            if first == field["path"]:
                lines.append(f"static_assert(sizeof((({name}*)0)->{first}) == {field['size']});")
    return "\n".join(lines)


def compile_errors(compiler, text, folder, *flags):
    command = [compiler, "-fsyntax-only", "-I", folder, *(flags or ["-x", "c++", "-std=c++17"]), "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return done.stderr if done.returncode else ""
