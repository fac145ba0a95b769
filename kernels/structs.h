// The host's side of the structs in structs.cl.
#ifndef CLPORT_KERNELS_STRUCTS_H
#define CLPORT_KERNELS_STRUCTS_H

#include <CL/cl_platform.h>

#pragma pack(push, 1)
typedef struct {
    cl_uchar channel;
    cl_int count;
    cl_ushort gain;
} Reading;
#pragma pack(pop)

// Under MSVC a cl_float4 aligns to 4 bytes only, so the padding is spelled out.
typedef struct {
    cl_float4 position;
    cl_float4 velocity;
    cl_float mass;
    cl_uint steps;
    cl_uint padding[2];
} Particle;

typedef struct {
    cl_float4 force;
    cl_float dt;
    cl_uint padding[3];
} Field;

#endif
