// Times batches of launches through the loader and its layers, in turns with batches that call the driver directly.
// Both share one process, so its threads' luck and the machine's load affect them alike. Prints a line of two CPU
// times, in seconds a launch, for each pair of batches.
#include "../tests/applications/host.h"

#include <CL/cl_icd.h>
#include <time.h>

enum { batch = 200 };

static cl_kernel kernel;
static cl_mem x;
static cl_mem y;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_batch(const cl_icd_dispatch* calls) {
    const float a = 2;
    const size_t one = 1;
    const double start = now();
    for (int i = 0; i < batch; ++i) {
        OK(calls->clSetKernelArg(kernel, 0, sizeof a, &a));
        OK(calls->clSetKernelArg(kernel, 1, sizeof x, &x));
        OK(calls->clSetKernelArg(kernel, 2, sizeof y, &y));
        OK(calls->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
    }
    OK(clFinish(queue));
    return (now() - start) / batch;
}

int main(int count, char** words) {
    open_device();
    const char* source = "__kernel void k(float a, __global const float* x, __global float* y) { y[0] = a * x[0]; }";
    kernel = kernel_of(built(from_source(source), ""), "k");
    x = ramp(1, 1, 0);
    y = ramp(1, 0, 0);
    const cl_icd_dispatch loader = {.clSetKernelArg = clSetKernelArg, .clEnqueueNDRangeKernel = clEnqueueNDRangeKernel};
    // Every object of an ICD starts with a pointer to its driver's table.
    const cl_icd_dispatch* const calls[2] = {*(const cl_icd_dispatch**)queue, &loader};

    // The launches that are kept are among these.
    time_batch(&loader);
    for (int pair = 0; count > 1 && pair < atoi(words[1]); ++pair) {
        double seconds[2];
        for (int turn = pair; turn < pair + 2; ++turn)
            seconds[turn % 2] = time_batch(calls[turn % 2]);
        printf("%g %g\n", seconds[0], seconds[1]);
    }
    return 0;
}
