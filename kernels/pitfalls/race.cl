// Known to be bad: a work-item reads what another writes, with no barrier between. It works where the whole
// work-group runs in lockstep. Put barrier(CLK_LOCAL_MEM_FENCE) between the two statements.
__kernel void reverse(__global const int* in, __local int* tile, __global int* out) {
    const size_t me = get_local_id(0);
    tile[me] = in[get_global_id(0)];
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - me];
}
