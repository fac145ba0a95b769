"""The simulator gives the values that a driver or NumPy gives."""

import pytest
from random_programs import random_cases, random_program
from simulated import GROUPS, Kernel, gives, simulate_table, surprises

from harness import require_driver

IN_GROUPS = "x.reshape(2, 8)"


def test_random_programs_give_what_pocl_gives(clport):
    seeds = range(4)
    clport.write("random.cl", random_program(seeds))
    clport.write("random.case.toml", random_cases(seeds))
    assert clport("run", "--device", require_driver("pocl"), "--save-outputs", "saved", "random.case.toml").status == 0
    clport.write("random.case.toml", random_cases(seeds, lambda seed: next(clport.folder.glob(f"saved/*k{seed}@*"))))
    outcome = clport("simulate", "random.case.toml", "--target", "cl1.2-min", "--target", "cl3.0-max")
    assert [(check["status"], check["findings"]) for check in outcome.checks()] == [("pass", [])] * 8


def test_the_language(clport):
    table = {
        "half_rounds": Kernel("half h = 2048; h += (half)x[i]; z[i] = h;", case=gives("z", "(2048 + x).astype('f2')")),
        "half_stored": Kernel(
            "ushort h; vstore_half_rtp(2048 + f[i], 0, (half*)&h); z[i] = vload_half(0, (half*)&h);",
            case=gives("z", "2048 + np.ceil(f / 2) * 2"),
        ),
        "doubles": Kernel("z[i] = (1e10 + f[i]) - 1e10;", case=gives("z", "f")),
        "generic_pointers": Kernel(
            "local int s[8]; int p; put(s + l, 1); put(&p, 2); put(y + i, s[l] + p + (to_local(&p) == 0));",
            helpers="void put(int* to, int value) { *to = value; }",
            case=gives("y", "4"),
        ),
        "program_scope": Kernel(
            "y[i] = *first + counts[i]++;",
            helpers="int counts[16]; constant int five[] = {4, 5}; constant int* constant first = five + 1;",
            case=gives("y", "7") + "\nrepeat = 3",
        ),
        "only_inline": Kernel(
            "y[i] = twice(i);", helpers="inline int twice(int v) { return 2 * v; }", case=gives("y", "2 * x")
        ),
        "swapping_loop": Kernel(
            "int a = 0, b = 1; for (int k = 0; k < i; ++k) { int c = a; a = b; b = c; } y[i] = a;",
            case=gives("y", "x % 2"),
        ),
        "group_scan": Kernel(
            "y[i] = work_group_scan_exclusive_add(i);", case=gives("y", f"{IN_GROUPS}.cumsum(1) - {IN_GROUPS}")
        ),
        "group_broadcast": Kernel(
            "y[i] = work_group_broadcast(i, 3) + work_group_any(i == 9);", case=gives("y", "x // 8 * 9 + 3")
        ),
        "strided_copy": Kernel(
            "local int s[8]; event_t e = async_work_group_strided_copy(s, x + g, 8, 2, 0);"
            "wait_group_events(1, &e); y[i] = s[l];",
            case=gives("y", "x % 8 * 2 + x // 8"),
        ),
        "compare_exchange": Kernel(
            "int old = 5; y[i] = atomic_compare_exchange_strong((global atomic_int*)t + i, &old, 1) ? -1 : old + 3;",
            case=gives("y", "3"),
        ),
        "bits": Kernel(
            "y[i] = bitfield_insert(0, i, 4, 2) + bitfield_extract_signed(i, 0, 2);",
            case=gives("y", "x % 4 * 16 + (x + 2) % 4 - 2"),
        ),
        "byte_dot": Kernel(
            "#if __OPENCL_C_VERSION__ == 300\ny[i] = dot((char4)(1, -2, 3, 4), (uchar4)(i));\n#endif",
            case=gives("y", "6 * x"),
        ),
        "lengths": Kernel(
            "z[i] = length((float2)(3e30f, 4e30f)) * 1e-30f"
            "+ normalize(cross((float3)(2, 0, 0), (float3)(0, f[i], 0))).z;",
            case=gives("z", "6", "rel = 1e-5"),
        ),
        "smaller_last_group": Kernel(
            "y[i] = get_local_size(0);",
            case=gives("y", "6 - 2 * (x > 11)", groups='local = [6]\noptions = "-cl-std=CL2.0"\n'),
        ),
    }
    assert surprises(clport, table) == {}


def test_sub_groups(clport):
    clport.write("t.toml", 'extends = "cl3.0-max"\nsource = "a test"\nsub_group_sizes = [4]')
    in_fours = "x.reshape(4, 4)"
    table = {
        name: Kernel(f"y[i] = {call};", case=gives("y", values))
        for name, call, values in [
            ("scan", "sub_group_scan_inclusive_add(i)", f"{in_fours}.cumsum(1)"),
            ("least", "sub_group_reduce_min(-i)", "-(x | 3)"),
            ("exchange", "sub_group_shuffle_xor(i, 1)", "x ^ 1"),
            ("turn", "sub_group_rotate(i, 1)", "x // 4 * 4 + (x + 1) % 4"),
            ("pairs", "sub_group_clustered_reduce_add(i, 2)", "(x | 1) * 2 - 1"),
            ("votes", "sub_group_ballot(i & 1).x", "10"),
            ("rank", "sub_group_ballot_exclusive_scan(sub_group_ballot(1))", "x % 4"),
            ("first_of_some", "(i & 2) ? sub_group_broadcast_first(i) : 0", "(x & 2 > 0) * (x & ~1)"),
        ]
    }
    assert surprises(clport, table, target="t.toml") == {}


@pytest.mark.parametrize("channel", ["UNORM_INT8", "FLOAT"])
def test_images_give_what_pocl_gives(clport, channel):
    clport.write(
        "k.cl",
        """
        kernel void k(read_only image2d_t picture, sampler_t sampler, global float4* y) {
            int i = get_global_id(0);
            y[i] = read_imagef(picture, sampler, (float2)(i % 8 * 0.27f - 0.41f, i / 8 * 0.23f - 0.3f));
        }""",
    )
    modes = [(a, f) for a in ("CLAMP", "CLAMP_TO_EDGE", "REPEAT", "MIRRORED_REPEAT") for f in ("NEAREST", "LINEAR")]

    def write_cases(expectation):
        text = 'source = "k.cl"\nkernel = "k"\nglobal = [64]\nlocal = [8]\nargs.y = { count = 64 }\n'
        text += f'args.picture = {{ image = {{ size = [5, 3], channel = "{channel}" }}, random = [0, 1] }}\n'
        for addressing, kind in modes:
            text += f'[[case]]\nname = "{addressing}-{kind}"\n{expectation(f"{addressing}-{kind}")}\n'
            text += f'args.sampler.sampler = {{ normalized = true, addressing = "{addressing}", filter = "{kind}" }}\n'
        clport.write("k.case.toml", text)

    write_cases(lambda _: "only_runs = true")
    assert clport("run", "--device", require_driver("pocl"), "--save-outputs", "saved", "k.case.toml").status == 0
    write_cases(
        lambda name: f'expect.y = {{ file = "{next(clport.folder.glob(f"saved/*toml_{name}@*"))}/y.npy", abs = 1e-5 }}'
    )
    assert [check["status"] for check in clport("simulate", "k.case.toml", "--target", "cl1.2-min").checks()] == [
        "pass"
    ] * 8


def test_printf(clport):
    body = 'if (i == 3) printf("%d%% %5.1f %#x %s %v2hlf %c\\n", -i, f[i], 255, "text", (float2)(1, 2), 65);'
    assert simulate_table(clport, {"k": Kernel(body)})["k"]["log"] == "-3%   3.5 0xff text 1.000000,2.000000 A\n"


def test_what_cannot_be_run_is_a_skip_that_names_the_cause(clport):
    table = {
        "assembly": Kernel('__asm__("nop");'),
        "recursion": Kernel("y[i] = again(i);", helpers="int again(int n) { return n ? again(n - 1) : 0; }"),
        "body": Kernel("y[i] = absent(i);", helpers="int absent(int n);"),
        "enqueue": Kernel("enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ y[0] = 1; });"),
        "device": Kernel("y[i] = 1;", case=GROUPS + 'expect.y = { device = "pocl" }'),
    }
    for cause, check in simulate_table(clport, table).items():
        assert (check["status"], cause in check["reason"]) == ("skip", True)
