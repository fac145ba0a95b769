// Known to be bad: the global size is rounded up to whole work-groups, and the test lets one work-item too many
// through. Write i < n.
__kernel void square(__global const int* in, uint n, __global int* out) {
    const size_t i = get_global_id(0);
    if (i <= n)
        out[i] = in[i % n] * in[i % n];
}
