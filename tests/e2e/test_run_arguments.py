"""Every kind of argument, step and variant reaches the kernel as the case says."""

import numpy as np
import pytest

from cases import launch, run_case, run_table, statuses

BODY = "{ tag = 1, at = [1, 2, 3], inner = { n = 5, steps = [0, 2] } }"

PASSING = {
    "contract": launch(
        "saxpy",
        [1024],
        "a = 2.5, x = { count = 1024, random = [-1, 1] }, y = { count = 1024, fill = 1 }",
        'y = { numpy = "a * x + y", ulp = 2, abs = 1e-6 }',
        "local = [64]",
    ),
    "positions": launch("copy", 2, "0 = { values = [1, 2] }, 1 = { count = 2 }", 'y = { numpy = "x" }'),
    "range": launch(
        "copy", 3, "x = { count = 3, range = [1, 0.5] }, y = { count = 3 }", "y = { values = [1, 1.5, 2] }"
    ),
    "three-vectors": launch(
        "scale3",
        2,
        "by = [1, 2, 3], x = { values = [[1, 2, 3], [4, 5, 6]] }, y = { count = 2 }",
        "y = { values = [1, 4, 9, 4, 10, 18] }",
    ),
    "vector shapes": launch(
        "scale3", 5, "by = [1, 2, 3], x = { count = 5, random = [0, 9] }, y = { count = 5 }", 'y = { numpy = "x * by" }'
    ),
    "half": launch(
        "to_half", 64, "x = { count = 64, random = [-9, 9] }, y = { count = 64 }", 'y = { numpy = "x", ulp = 0.5 }'
    ),
    "64 bits": launch(
        "copy_long",
        2,
        'x = { values = ["0xffffffffffffffff", 9007199254740993] }, y = { count = 2 }',
        'y = { numpy = "[2**64 - 1, 2**53 + 1]" }',
    ),
    "a range wraps at 64 bits": launch(
        "copy_long",
        4,
        'x = { count = 4, range = [1, "0x9E3779B97F4A7C15"] }, y = { count = 4 }',
        'y = { numpy = "[1 + i * 0x9E3779B97F4A7C15 for i in range(4)]" }',
    ),
    "an entry named step": launch(
        "copy", 1, "step = 5, x = { values = [5] }, y = { count = 1 }", 'y = { numpy = "step" }'
    ),
    "stated type": launch(
        "copy_bytes",
        8,
        'x = { type = "float", values = [1, 2] }, y = { type = "float", count = 2 }',
        'y = { type = "uint", values = [0x3f800000, 0x40000000] }',
    ),
    "struct": launch(
        "shift",
        2,
        f"by = {BODY}, bodies = {{ count = 2, fill = {BODY} }}",
        "bodies = { fill = { tag = 1, at = [2, 4, 6], inner = { n = 7, steps = [0, 2] } } }",
    ),
    "value as bytes": launch(
        "saxpy",
        1,
        'a = { type = "uchar", values = [0, 0, 0, 64] }, x = { values = [3] }, y = { values = [1] }',
        "y = { fill = 7 }",
    ),
    "local memory": launch(
        "sum",
        64,
        "x = { count = 64, random = [-99, 99] }, part = { count = 16 }, total = { count = 4 }",
        'total = { numpy = "x.reshape(4, 16).sum(1)" }',
        "local = 16",
    ),
    "offsets": launch("where", [2, 2], "y = { count = 4 }", "y = { values = [503, 504, 603, 604] }", "offset = [3, 5]"),
    "null": launch("optional", 1, "x = { null = true }, y = { count = 1 }", "y = { fill = -1 }"),
    "one buffer twice": launch("saxpy", 2, 'a = 2, x = "y", y = { values = [1, 2] }', "y = { values = [3, 6] }"),
    "range of a buffer": launch(
        "copy",
        4,
        'x = { within = "y", byte_offset = 1024, count = 4 }, y = { count = 512, range = [0, 1] }',
        "y = { values = [256, 257, 258, 259, 4], slice = [0, 5] }",
    ),
    "files": launch("copy", 6, 'x = { file = "fortran.npy" }, y = { count = 6 }', 'y = { bytes = "bytes.npy" }'),
    "expressions": launch(
        "copy",
        '["round_up(n - 1, 4)"]',
        'n = "2 * (1 << 2)", x = { count = "n", fill = "n / 3" }, y = { count = "max(n, 2)" }',
        "y = { fill = 2 }",
    ),
    "steps": """
        global = 2
        args = { u = { values = [1, 2] }, v = { count = 2 }, y = { count = 2, fill = 1 } }
        step = [
            { kernel = "copy", args = { x = "u", y = "v" } },
            { kernel = "saxpy", args = { a = 3, x = "v" }, repeat = 2 },
        ]
        expect.y = { numpy = "6 * u + y" }
        """,
    "rotation": launch(
        "fibonacci",
        1,
        "previous = { values = [0] }, current = { values = [1] }, next = { count = 1 }",
        "next = { fill = 144 }, current = { fill = 89 }, previous = { fill = 55 }",
        'repeat = 11\nrotate = ["previous", "current", "next"]',
    ),
}


@pytest.mark.parametrize("driver", ["pocl", "rusticl", "oclgrind"])
def test_arguments(clport, request, driver):
    np.save(clport.folder / "fortran.npy", np.asfortranarray(np.arange(6, dtype=">f8").reshape(2, 3)))
    np.save(clport.folder / "bytes.npy", np.arange(6, dtype=np.float32).view(np.uint8))
    checks = run_table(clport, PASSING, device=request.getfixturevalue(driver))
    assert statuses(checks) == dict.fromkeys(PASSING, "pass")


IMAGES = """
#define READ(KIND, AT) \\
    kernel void read_##KIND(read_only image##KIND##_t image, global float4* y) { y[0] = read_imagef(image, AT); }
READ(1d, 1)
READ(1d_buffer, 1)
READ(1d_array, (int2)(1, 1))
READ(2d, (int2)(1, 1))
READ(2d_array, (int4)(1, 1, 1, 0))
READ(3d, (int4)(1, 1, 1, 0))
kernel void blend(read_only image2d_t source, sampler_t how, write_only image2d_t result) {
    write_imagef(result, (int2)(get_global_id(0), 0), read_imagef(source, how, (float2)(0.5f, 0.5f)));
}
"""


def test_images_and_samplers(clport, pocl):
    sizes = {"1d": [2], "1d_buffer": [2], "1d_array": [2, 3], "2d": [2, 3], "2d_array": [2, 3, 2], "3d": [2, 3, 2]}
    cases = {
        kind: launch(
            f"read_{kind}",
            1,
            f"image = {{ image = {{ size = {size} }}, random = [0, 1] }}, y = {{ count = 1 }}",
            f'y = {{ numpy = "image[{", ".join("1" * len(size))}]" }}',
        )
        for kind, size in sizes.items()
    }
    cases["sampler"] = launch(
        "blend",
        2,
        "source = { image = { size = [2, 1] }, values = [[0, 0, 0, 0], [0.4, 0.8, 0, 2]] }, "
        'how = { sampler = { normalized = true, filter = "LINEAR" } }, '
        'result = { image = { size = [2, 1], channel = "UNORM_INT8" } }',
        "result = { fill = [51, 102, 0, 255] }",
    )
    assert statuses(run_table(clport, cases, source=IMAGES)) == dict.fromkeys(cases, "pass")


def test_matrix(clport, pocl):
    outcome = run_case(
        clport,
        """
        kernel = "fill"
        matrix = { n = [3, 8], VALUE = [1, 2] }
        options = "-DVALUE={VALUE}"
        global = ["round_up(n, 4)"]
        local = [4]
        args.y = { count = "n" }
        expect.y = { numpy = "np.full(n, VALUE)" }
        """,
        source="kernel void fill(int n, global int* y) { if (get_global_id(0) < n) y[get_global_id(0)] = VALUE; }",
    )
    assert outcome.status == 0
    assert sorted(check["case"] for check in outcome.checks(status="pass")) == [
        f"k,n={n},VALUE={value}" for n in (3, 8) for value in (1, 2)
    ]


def test_types_follow_the_device(clport, pocl, rusticl):
    source = """
        #ifdef cl_khr_fp64
        typedef double real;
        #else
        typedef float real;
        #endif
        kernel void third(real a, global real* y) { y[0] = a / 3; }
        """
    case = launch("third", 1, "a = 1, y = { count = 1 }", 'y = { numpy = "a / 3" }')
    outcome = run_case(clport, case, "--device", rusticl, source=source)
    assert outcome.status == 0
    assert [check["run"]["outputs"][0]["type"] for check in outcome.checks(status="pass")] == ["real", "real"]


def test_random_inputs_are_fixed(clport, pocl):
    case = launch("copy_long", 3, "x = { count = 3, random = [0, 999] }, y = { count = 3 }", "y = { fill = 0 }")
    saved = []
    for seed in (0, 1):
        run_case(clport, f"seed = {seed}\n{case}", "--save-outputs", f"out{seed}")
        (file,) = (clport.folder / f"out{seed}").glob("*/y.npy")
        saved.append(np.load(file).tolist())
    assert saved[0] == [444, 807, 566]
    assert saved[1] != saved[0]


GOOD = {"a": "2", "x": "{ count = 4, fill = 1 }", "y": "{ count = 4, fill = 1 }"}

MISTAKES = [
    ({"x": None, "xx": GOOD["x"]}, {}, 7, "unknown argument 'xx'; did you mean 'x'?"),
    ({"a": None}, {}, 2, "the argument 'a' is missing"),
    ({}, {"kernel": '"saxpi"'}, 2, "unknown kernel 'saxpi'; did you mean 'saxpy'?"),
    ({"x": "{ cuont = 4, fill = 1 }"}, {}, 6, "did you mean 'count'?"),
    ({"x": "{ cuont = 4 }"}, {}, 6, "did you mean 'count'?"),
    ({"x": "{ fill = 1 }"}, {}, 6, "needs a 'count'"),
    ({"x": "{ count = 4, values = [1, 2] }"}, {}, 6, "has 4 elements of float, and its values make 2"),
    ({"x": "{ count = 4, fill = 1, random = [0, 1] }"}, {}, 6, "cannot be given together"),
    ({"x": '{ type = "uchar", values = [300] }'}, {}, 6, "uchar cannot hold 300"),
    ({"x": "{ count = 1000000000000, fill = 1 }"}, {}, 6, "the limit is 16 GiB"),
    ({"x": '{ count = "4 / 0" }'}, {}, 6, "divides by zero"),
    ({"a": '"1e5000"'}, {}, 5, "too large"),
    ({"a": '"0xffffffffffffffff * 3 % 7"'}, {}, 5, "more than 64 bits"),
    ({"x": '{ file = "k.cl" }'}, {}, 6, "not a .npy file"),
    ({"x": "3"}, {}, 6, "takes a buffer"),
    ({"a": "[1, 2]"}, {}, 5, "1 number is needed"),
    ({"a": '"a + 1"'}, {}, 5, "defined by itself"),
    ({}, {"global": "[6]\nlocal = [4]"}, 4, "no multiple of the local size"),
    ({}, {"expect": "z = { fill = 1 }"}, 9, "unknown argument 'z'"),
    ({}, {"expect": "y = { values = [1, 2] }"}, 9, "holds 2 elements"),
    ({}, {"expect": "y = { fill = 1, slice = [2, 9] }"}, 9, "the slice's stop"),
    ({}, {"expect": "y = { ulp = 1 }"}, 9, "nothing to compare"),
    ({}, {"expect": ""}, 1, "only_runs"),
]


@pytest.mark.parametrize(("args", "keys", "line", "message"), MISTAKES)
def test_mistakes(clport, pocl, args, keys, line, message):
    keys = {"kernel": '"saxpy"', "global": "[4]", "expect": "y = { fill = 3 }"} | keys
    entries = "".join(f"{name} = {value}\n" for name, value in (GOOD | args).items() if value)
    text = f"kernel = {keys['kernel']}\nglobal = {keys['global']}\n[args]\n{entries}[expect]\n{keys['expect']}\n"
    outcome = run_case(clport, text)
    assert outcome.status == 2
    assert f"k.case.toml:{line}:" in outcome.err
    assert message in outcome.err
