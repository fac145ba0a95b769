// One leapfrog step of the Schrödinger equation for a particle in a box, on a grid of spacing 1:
//
//     next = previous - 2 i dt H current,    H psi[j] = psi[j] - (psi[j - 1] + psi[j + 1]) / 2 + potential[j] psi[j]
//
// A double2 is a complex number. The scheme is stable while dt * (2 + the largest potential) stays below 1.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void leapfrog(__global const double2* previous, __global const double2* current, __global double2* next,
                       __global const double* potential, double dt) {
    const size_t j = get_global_id(0);
    const double2 left = j > 0 ? current[j - 1] : (double2)(0.0);
    const double2 right = j + 1 < get_global_size(0) ? current[j + 1] : (double2)(0.0);
    const double2 energy = (1.0 + potential[j]) * current[j] - 0.5 * (left + right);
    next[j] = previous[j] + 2.0 * dt * (double2)(energy.y, -energy.x);
}
