// A 3 x 3 binomial blur. The sampler says what lies beyond the edges.
__kernel void blur(__read_only image2d_t source, sampler_t edges, __write_only image2d_t blurred) {
    const int2 centre = (int2)((int)get_global_id(0), (int)get_global_id(1));
    float4 sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            const float weight = (dx == 0 ? 0.5f : 0.25f) * (dy == 0 ? 0.5f : 0.25f);
            sum += weight * read_imagef(source, edges, centre + (int2)(dx, dy));
        }
    }
    write_imagef(blurred, centre, sum);
}
