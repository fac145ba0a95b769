// Known to be bad: it counts on a new buffer being full of zeros, which holds on some drivers, on some days.
// Write the zeros too.
__kernel void rectify(__global const float* in, __global float* out) {
    const size_t i = get_global_id(0);
    if (in[i] > 0.0f)
        out[i] = in[i];
}
