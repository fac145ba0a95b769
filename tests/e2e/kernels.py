"""Small programs and cases that several tests need."""

CLEAN = "__kernel void twice(__global float* x) { x[get_global_id(0)] *= 2.0f; }\n"
LITERAL = "__kernel void tenth(__global float* x) { x[get_global_id(0)] = x[get_global_id(0)] * 0.1; }\n"
ENDLESS = "__kernel void twice(volatile __global float* x) { while (x[0] > 0.0f) x[1] += 1.0f; }\n"

TWICE_CASE = """
source = "twice.cl"
kernel = "twice"
global = [8]

[args]
x = { count = 8, fill = 1 }

[expect]
x = { fill = 2 }
"""
