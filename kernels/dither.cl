// Ordered dithering of an 8-bit grey picture to black and white, by a lookup in a 2D __constant table.

__constant uchar bayer[4][4] = {
    {0, 8, 2, 10},
    {12, 4, 14, 6},
    {3, 11, 1, 9},
    {15, 7, 13, 5},
};

__kernel void dither(__global const uchar* grey, uint width, __global uchar* out) {
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);
    const int threshold = 16 * bayer[y % 4][x % 4] + 8;
    out[y * width + x] = grey[y * width + x] >= threshold ? 255 : 0;
}
