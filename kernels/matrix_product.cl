// c = a * b for row-major matrices of any size: a is rows x inner, and b is inner x columns.
// Each work-group computes one TILE x TILE block of c from blocks of a and b that it holds in local memory.

#ifndef TILE
#define TILE 8
#endif

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matrix_product(uint rows, uint columns, uint inner, __global const float* a, __global const float* b,
                    __global float* c) {
    __local float a_tile[TILE][TILE];
    __local float b_tile[TILE][TILE];
    const size_t x = get_local_id(0);
    const size_t y = get_local_id(1);
    const size_t column = get_global_id(0);
    const size_t row = get_global_id(1);

    float sum = 0.0f;
    for (uint start = 0; start < inner; start += TILE) {
        a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0.0f;
        b_tile[y][x] = column < columns && start + y < inner ? b[(start + y) * columns + column] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}
