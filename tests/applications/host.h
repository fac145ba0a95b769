// The few calls that every scenario of scenarios.c needs. Any failure ends the program with status 99.
#ifndef CLPORT_TESTS_HOST_H
#define CLPORT_TESTS_HOST_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>

#define COUNT 64
#define OK(call) require((call) == CL_SUCCESS, __LINE__)
#define SET(kernel, index, value) OK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void require(int holds, int line) {
    if (!holds) {
        fprintf(stderr, "line %d failed\n", line);
        exit(99);
    }
}

static void* made(void* handle) {
    require(handle != NULL, __LINE__);
    return handle;
}

static cl_command_queue new_queue(cl_command_queue_properties properties) {
    return made(clCreateCommandQueue(context, device, properties, NULL));
}

static void open_device(void) {
    cl_platform_id platform;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = made(clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
}

static cl_program from_source(const char* source) {
    return made(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
}

static cl_program built(cl_program program, const char* options) {
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

static cl_kernel kernel_of(cl_program program, const char* name) {
    return made(clCreateKernel(program, name, NULL));
}

/// `count` floats that count up from `first`.
static cl_mem ramp(size_t count, float first, cl_mem_flags flags) {
    float* values = made(malloc(count * sizeof(float)));
    for (size_t i = 0; i < count; ++i)
        values[i] = first + (float)i;
    cl_mem buffer = made(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(float), values, NULL));
    free(values);
    return buffer;
}

static void launch(cl_command_queue on, cl_kernel kernel, size_t global) {
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
}

static void print_floats(cl_mem buffer) {
    float values[COUNT];
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    printf("%g %g %g\n", values[0], values[1], values[COUNT - 1]);
}

static char* read_file(const char* name, size_t* size) {
    const size_t room = 1 << 22;
    FILE* file = made(fopen(name, "rb"));
    char* text = made(calloc(room, 1));
    *size = fread(text, 1, room - 1, file);
    fclose(file);
    return text;
}

#endif
