"""A PyOpenCL application that passes every kind of argument, to source that it generates."""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array
from pyopencl import cltypes

SOURCE = f"""
typedef struct {{ uchar tag; float weight; int count; }} Item;

__kernel void mixed(__global Item* items, Item extra, float4 gains, ulong mask, char sign, __local float* scratch,
                    __global const float* absent, __global float3* points, __constant short* table) {{
    const size_t i = get_global_id(0) - get_global_offset(0) + 8 * get_global_id(1);
    const size_t me = get_local_id(0) + 4 * get_local_id(1);
    scratch[me] = items[i].weight;
    barrier(CLK_LOCAL_MEM_FENCE);
    items[i].weight = scratch[7 - me] * gains.w * {sys.argv[1]} + extra.weight;
    items[i].count += sign * extra.count + (int)(mask >> 60) + table[i % 4] + (absent == 0);
    points[i] = points[i].zxy * gains.xyz;
}}

__kernel void shift(__read_only image2d_t in, sampler_t edges, __write_only image2d_t out) {{
    const int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
    write_imagef(out, at, read_imagef(in, edges, at + (int2)(2, 1)));
}}
"""


def main() -> None:
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    program = cl.Program(context, SOURCE).build()
    random = np.random.default_rng(1)

    item = np.dtype([("tag", "u1"), ("weight", "f4"), ("count", "i4")], align=True)
    items = cl.array.to_device(queue, np.array([(i, i / 3, -i) for i in range(32)], item))
    points = cl.array.to_device(queue, random.random((32, 4), np.float32))
    table = cl.array.to_device(queue, np.array([1, -2, 3, -4], np.int16))
    values = np.array((1, 0.7, 5), item), cltypes.make_float4(1, 0.1, -3e38, 2), np.uint64(2**64 - 2), np.int8(-1)
    buffers = cl.LocalMemory(32), None, points.data, table.data
    program.mixed(queue, (8, 4), (4, 2), items.data, *values, *buffers, global_offset=(16, 0))

    pixels = random.integers(0, 256, (5, 6, 4), np.uint8)
    image = cl.image_from_array(context, pixels, 4, norm_int=True)
    shifted = cl.Image(context, cl.mem_flags.WRITE_ONLY, image.format, shape=image.shape)
    edges = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
    program.shift(queue, image.shape, None, image, edges, shifted)
    cl.enqueue_copy(queue, pixels, shifted, origin=(0, 0), region=image.shape)
    print(items.get()["count"].sum(), pixels.sum(), (2 * table).get())


main()
