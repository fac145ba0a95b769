"""Writes and runs cases. Kernels are shared between tests, since a driver's build is what takes the time."""

import textwrap

KERNELS = """
typedef struct { char tag; float3 at; struct { int n; ushort steps[2]; } inner; } Body;

kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
kernel void copy(global const float* x, global float* y) { y[get_global_id(0)] = x[get_global_id(0)]; }
kernel void copy_pairs(global const float2* x, global float2* y) { y[get_global_id(0)] = x[get_global_id(0)]; }
kernel void copy_long(global const ulong* x, global ulong* y) { y[get_global_id(0)] = x[get_global_id(0)]; }
kernel void copy_bytes(global const void* x, global void* y) {
    ((global uchar*)y)[get_global_id(0)] = ((global const uchar*)x)[get_global_id(0)];
}
kernel void scale3(float3 by, constant float3* x, global float3* y) { y[get_global_id(0)] = by * x[get_global_id(0)]; }
kernel void to_half(global const float* x, global half* y) { vstore_half(x[get_global_id(0)], get_global_id(0), y); }
kernel void shift(Body by, global Body* bodies) {
    bodies[get_global_id(0)].at += by.at;
    bodies[get_global_id(0)].inner.n += by.inner.steps[1];
}
kernel void sum(global const int* x, local int* part, global int* total) {
    part[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        int all = 0;
        for (size_t i = 0; i < get_local_size(0); ++i)
            all += part[i];
        total[get_group_id(0)] = all;
    }
}
kernel void where(global int* y) {
    size_t x = get_global_id(0) - get_global_offset(0), row = get_global_id(1) - get_global_offset(1);
    y[row * get_global_size(0) + x] = 100 * get_global_id(1) + get_global_id(0);
}
kernel void optional(global const float* x, global float* y) { y[0] = x ? x[0] : -1.0f; }
kernel void fibonacci(global const uint* previous, global const uint* current, global uint* next) {
    next[0] = previous[0] + current[0];
}
kernel void poke(global float* y, long at) { y[at] = 1.0f; }
kernel void spoil(global const float* x) { ((global float*)x)[1] = 7.0f; }
"""


def run_case(clport, text, *flags, device="pocl", source=KERNELS, **options):
    clport.write("k.cl", source)
    clport.write("k.case.toml", 'source = "k.cl"\n' + textwrap.dedent(text).lstrip("\n"))
    return clport("run", "k.case.toml", "--device", device, *flags, **options)


def run_table(clport, cases, *flags, **options):
    """Runs named cases as one file, and gives each one's check by name."""
    text = "".join(f'[[case]]\nname = "{name}"\n{textwrap.dedent(body)}\n' for name, body in cases.items())
    outcome = run_case(clport, text, *flags, **options)
    assert outcome.status != 2, outcome.err
    return {check["case"]: check for check in outcome.checks()}


def statuses(checks):
    return {name: check["status"] for name, check in checks.items()}


def launch(kernel, size, args, expect, more=""):
    return f'kernel = "{kernel}"\nglobal = {size}\nargs = {{ {args} }}\nexpect = {{ {expect} }}\n{more}'


def messages(check):
    return " | ".join(finding["message"] for finding in check["findings"])
