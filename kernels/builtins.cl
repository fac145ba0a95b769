// Built-in functions, each into a buffer of its own, so that each can be held to its own limit.

__kernel void trigonometry(__global const float* angle, __global const float* ratio, __global float* sine,
                           __global float* cosine, __global float* tangent, __global float* arc_sine,
                           __global float* arc_tangent) {
    const size_t i = get_global_id(0);
    sine[i] = sin(angle[i]);
    cosine[i] = cos(angle[i]);
    tangent[i] = tan(angle[i]);
    arc_sine[i] = asin(ratio[i]);
    arc_tangent[i] = atan(angle[i]);
}

__kernel void powers(__global const float* base, __global const float* exponent, __global float* exponential,
                     __global float* logarithm, __global float* power) {
    const size_t i = get_global_id(0);
    exponential[i] = exp(exponent[i]);
    logarithm[i] = log(base[i]);
    power[i] = pow(base[i], exponent[i]);
}

__kernel void roots(__global const float* x, __global const float* y, __global float* quotient,
                    __global float* square_root, __global float* inverse_root, __global float* cube_root,
                    __global float* hypotenuse) {
    const size_t i = get_global_id(0);
    quotient[i] = y[i] / x[i];
    square_root[i] = sqrt(x[i]);
    inverse_root[i] = rsqrt(x[i]);
    cube_root[i] = cbrt(y[i]);
    hypotenuse[i] = hypot(x[i], y[i]);
}
