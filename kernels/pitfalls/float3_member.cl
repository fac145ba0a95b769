// Known to be bad: a float3 takes the room of four floats, and float3_member.h gives it three. The kernel reads
// `radius` from the next sphere. Use cl_float3 on the host, or three floats here.
typedef struct {
    float3 centre;
    float radius;
} Sphere;

__kernel void top_of(__global const Sphere* spheres, __global float* tops) {
    const size_t i = get_global_id(0);
    tops[i] = spheres[i].centre.z + spheres[i].radius;
}
