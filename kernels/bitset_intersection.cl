// Counts the members that each of many bit sets shares with one query. A set is `blocks` blocks of 128 bits.
// Each work-group first copies the query into `cached`, which must hold `blocks` elements.
__kernel void count_shared(__global const uint4* sets, uint set_count, __global const uint4* query, uint blocks,
                           __local uint4* cached, __global uint* counts) {
    for (size_t block = get_local_id(0); block < blocks; block += get_local_size(0))
        cached[block] = query[block];
    barrier(CLK_LOCAL_MEM_FENCE);

    const size_t set = get_global_id(0);
    if (set >= set_count)
        return;
    uint4 lanes = 0;
    for (uint block = 0; block < blocks; ++block)
        lanes += popcount(sets[set * blocks + block] & cached[block]);
    counts[set] = lanes.x + lanes.y + lanes.z + lanes.w;
}
