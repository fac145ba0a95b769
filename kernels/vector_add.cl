// The same sum with one and with four numbers for each work-item. Which is faster depends on the device.

__kernel void add_float(__global const float* a, __global const float* b, __global float* sum) {
    const size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}

__kernel void add_float4(__global const float4* a, __global const float4* b, __global float4* sum) {
    const size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
