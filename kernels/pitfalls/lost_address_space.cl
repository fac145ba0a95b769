// Known to be bad: no pointer but a __constant one can point into constant memory, so no driver builds this.
// Declare `values` as __constant too.
float first_of(__global const float* values) {
    return values[0];
}

__kernel void scale(__constant float* factors, __global float* x) {
    x[get_global_id(0)] *= first_of(factors);
}
