// Structs that the host shares with kernels. structs.h declares the host's side.

// A record as a sensor sends it, with no padding at all.
typedef struct __attribute__((packed)) {
    uchar channel;
    int count;
    ushort gain;
} Reading;

// Every member starts at a multiple of its own size and the padding is spelled out, so every ABI agrees.
typedef struct __attribute__((aligned(16))) {
    float4 position;
    float4 velocity;
    float mass;
    uint steps;
    uint padding[2];
} Particle;

typedef struct __attribute__((aligned(16))) {
    float4 force;
    float dt;
    uint padding[3];
} Field;

__kernel void calibrate(__global const Reading* readings, __constant int* offsets, __global long* values) {
    const size_t i = get_global_id(0);
    values[i] = (long)readings[i].count * readings[i].gain + offsets[readings[i].channel];
}

__kernel void advance(__global Particle* particles, Field field) {
    __global Particle* p = &particles[get_global_id(0)];
    p->velocity += field.force * (field.dt / p->mass);
    p->position += p->velocity * field.dt;
    p->steps += 1;
}
