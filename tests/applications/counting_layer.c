// A user's own layer, which prints a line for each read that it sees.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <stdio.h>

static cl_icd_dispatch next;
static cl_icd_dispatch own;

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void* out,
                          cl_uint count, const cl_event* awaited, cl_event* event) {
    puts("a read");
    return next.clEnqueueReadBuffer(queue, buffer, blocks, offset, size, out, count, awaited, event);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void* value, size_t* size) {
    (void)size;
    if (name != CL_LAYER_API_VERSION || room < sizeof(cl_layer_api_version))
        return CL_INVALID_VALUE;
    *(cl_layer_api_version*)value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entries_out, const cl_icd_dispatch** out) {
    own = next = *target;
    own.clEnqueueReadBuffer = read_buffer;
    *entries_out = entries;
    *out = &own;
    return CL_SUCCESS;
}
