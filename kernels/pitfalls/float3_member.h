// Known to be bad: see float3_member.cl.
typedef struct {
    float centre[3];
    float radius;
} Sphere;
