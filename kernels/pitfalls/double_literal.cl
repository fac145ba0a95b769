// Known to be bad: 0.1 is a double. It builds wherever the device has doubles, and many have none. Write 0.1f.
__kernel void attenuate(__global float* x) {
    const size_t i = get_global_id(0);
    x[i] = x[i] * 0.1;
}
