// A dot product in two launches: one partial sum for each work-group, then their total.
// The work-group size must be a power of two, and `scratch` must hold one float for each work-item.

// Gives every work-item the sum of all their values.
float sum_over_group(float value, __local float* scratch) {
    const size_t me = get_local_id(0);
    scratch[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (me < stride)
            scratch[me] += scratch[me + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return scratch[0];
}

__kernel void partial_dots(__global const float* x, __global const float* y, uint n, __local float* scratch,
                           __global float* partial) {
    float mine = 0.0f;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        mine += x[i] * y[i];
    const float sum = sum_over_group(mine, scratch);
    if (get_local_id(0) == 0)
        partial[get_group_id(0)] = sum;
}

// Launch it as one work-group.
__kernel void add_partials(__global const float* partial, uint groups, __local float* scratch, __global float* total) {
    float mine = 0.0f;
    for (size_t i = get_local_id(0); i < groups; i += get_local_size(0))
        mine += partial[i];
    const float sum = sum_over_group(mine, scratch);
    if (get_local_id(0) == 0)
        total[0] = sum;
}
