// Adds the number of times that each byte value occurs to `bins`. Each work-group counts in local memory first, so
// that few atomic operations reach global memory.

#define BINS 256

__kernel void histogram(__global const uchar* bytes, uint n, __global uint* bins) {
    __local uint counts[BINS];
    for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}
