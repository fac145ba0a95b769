// An application for `clport record` to record. Its first argument names what it does.
#include "host.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static char** arguments;

static const char* const arithmetic = "__kernel void scale(float a, __global const float* x, __global float* y) {\n"
                                      "    y[get_global_id(0)] = a * x[get_global_id(0)];\n"
                                      "}\n"
                                      "__kernel void increment(__global float* y) { y[get_global_id(0)] += 1.0f; }\n";

static cl_kernel scale_of(cl_program program, cl_mem x, cl_mem y) {
    cl_kernel kernel = kernel_of(program, "scale");
    const float a = 0.1f;
    SET(kernel, 0, a);
    SET(kernel, 1, x);
    SET(kernel, 2, y);
    return kernel;
}

static cl_kernel scale(cl_mem x, cl_mem y) {
    return scale_of(built(from_source(arithmetic), ""), x, y);
}

/// Launches the kernel `k` on one buffer.
static void run_k(cl_program program) {
    cl_kernel kernel = kernel_of(program, "k");
    cl_mem y = ramp(COUNT, 1, 0);
    SET(kernel, 0, y);
    launch(queue, kernel, COUNT);
    print_floats(y);
}

static void plain(void) {
    cl_mem y = ramp(COUNT, 0, 0);
    cl_kernel first = scale(ramp(COUNT, 1, CL_MEM_READ_ONLY), y);
    const size_t global = COUNT;
    const size_t uneven = 7;
    printf("%d\n", clEnqueueNDRangeKernel(queue, first, 1, NULL, &global, &uneven, 0, NULL, NULL));
    launch(queue, first, COUNT);
    cl_kernel second = kernel_of(built(from_source(arithmetic), ""), "increment");
    SET(second, 0, y);
    for (int i = 0; i < 10; ++i)
        launch(queue, second, COUNT);
    print_floats(y);
}

/// Arguments: options, then the files to hand over as one program.
static void files(void) {
    const char* texts[8];
    size_t sizes[8];
    cl_uint count = 0;
    for (; arguments[count + 1] != NULL; ++count)
        texts[count] = read_file(arguments[count + 1], &sizes[count]);
    run_k(built(made(clCreateProgramWithSource(context, count, texts, sizes, NULL)), arguments[0]));
}

/// Arguments: pairs of options and a file, to compile and link. Each may include "handed/over.h".
static void linked(void) {
    cl_program header = from_source("#define HANDED_OVER 100.0f\n");
    const char* header_name = "handed/over.h";
    cl_program parts[8];
    cl_uint count = 0;
    for (size_t size; arguments[2 * count] != NULL; ++count) {
        parts[count] = from_source(read_file(arguments[2 * count + 1], &size));
        OK(clCompileProgram(parts[count], 0, NULL, arguments[2 * count], 1, &header, &header_name, NULL, NULL));
    }
    run_k(made(clLinkProgram(context, 0, NULL, "", count, parts, NULL, NULL, NULL)));
}

/// Argument: a file that caches the program's binary.
static void cached(void) {
    size_t size = 0;
    if (access(arguments[0], R_OK) != 0) {
        cl_program program = built(from_source(arithmetic), "");
        OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
        unsigned char* binary = made(malloc(size));
        OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
        FILE* file = made(fopen(arguments[0], "wb"));
        fwrite(binary, 1, size, file);
        fclose(file);
    }
    const unsigned char* binary = (unsigned char*)read_file(arguments[0], &size);
    cl_program program = built(made(clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL)), "");
    cl_mem y = ramp(COUNT, 0, 0);
    launch(queue, scale_of(program, ramp(COUNT, 1, 0), y), COUNT);
    print_floats(y);
}

static cl_mem part_of(cl_mem whole, size_t first, size_t count) {
    const cl_buffer_region region = {first * sizeof(float), count * sizeof(float)};
    return made(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

/// The kernel's result shows whether its arguments share memory.
static void views(void) {
    const char* source = "__kernel void views(__global float* a, __global float* b, int shift) {\n"
                         "    const size_t i = get_global_id(0);\n"
                         "    a[i + shift] += 1.0f;\n"
                         "    b[i] *= 2.0f;\n"
                         "}\n";
    cl_kernel kernel = kernel_of(built(from_source(source), ""), "views");
    cl_mem whole = ramp(4096, 0, 0);
    const cl_mem pairs[3][2] = {{whole, whole},
                                {part_of(whole, 1024, 2048), part_of(whole, 2048, 2048)},
                                {part_of(whole, 0, 2048), part_of(whole, 3072, COUNT)}};
    for (int i = 0; i < 3; ++i) {
        const int shift = i == 0 ? 0 : 1024;
        SET(kernel, 0, pairs[i][0]);
        SET(kernel, 1, pairs[i][1]);
        SET(kernel, 2, shift);
        launch(queue, kernel, COUNT);
        print_floats(pairs[i][1]);
    }
}

static void host_memory(void) {
    static float own[COUNT] __attribute__((aligned(4096))) = {5, 6, 7};
    cl_mem used = made(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof own, own, NULL));
    cl_mem mapped = made(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, sizeof own, NULL, NULL));
    cl_mem hidden = made(clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, sizeof own, NULL, NULL));
    float* view = made(clEnqueueMapBuffer(queue, mapped, CL_TRUE, CL_MAP_WRITE, 0, sizeof own, 0, NULL, NULL, NULL));
    for (int i = 0; i < COUNT; ++i)
        view[i] = 1000.0f;
    OK(clEnqueueUnmapMemObject(queue, mapped, view, 0, NULL, NULL));
    launch(queue, scale(used, hidden), COUNT);
    launch(queue, scale(mapped, used), COUNT);
    launch(queue, scale(hidden, mapped), COUNT);
    print_floats(used);
    print_floats(mapped);
}

/// The input arrives after the launch is enqueued, and another queue overwrites the output as soon as it may.
static void gated(void) {
    static const float late[COUNT] = {70, 80};
    static const float zeros[COUNT];
    cl_command_queue other = new_queue(0);
    cl_mem x = ramp(COUNT, 1, 0);
    cl_mem y = ramp(COUNT, 0, 0);
    cl_event gate = made(clCreateUserEvent(context, NULL));
    cl_event written;
    cl_event ran;
    const size_t global = COUNT;
    OK(clEnqueueWriteBuffer(other, x, CL_FALSE, 0, sizeof late, late, 1, &gate, &written));
    OK(clEnqueueNDRangeKernel(queue, scale(x, y), 1, NULL, &global, NULL, 1, &written, &ran));
    OK(clEnqueueWriteBuffer(other, y, CL_FALSE, 0, sizeof zeros, zeros, 1, &ran, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFlush(queue));
    OK(clFinish(other));
    cl_command_type type;
    cl_ulong end;
    OK(clGetEventInfo(ran, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    OK(clGetEventProfilingInfo(ran, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    OK(clReleaseEvent(ran));
    printf("%x\n", type);
    print_floats(y);
}

static void fitted(void) {
    cl_kernel kernel = scale(ramp(1024, 1, 0), ramp(1024, 0, 0));
    const size_t all = 1024;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, &all, 0, NULL, NULL));
    OK(clFinish(queue));
}

static void never_released(void) {
    cl_event gate = made(clCreateUserEvent(context, NULL));
    const size_t global = COUNT;
    cl_kernel kernel = scale(ramp(COUNT, 1, 0), ramp(COUNT, 0, 0));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 1, &gate, NULL));
    _exit(0);
}

/// A launch is called off by an error in the event that it waits for.
static void cancelled(void) {
    cl_event gate = made(clCreateUserEvent(context, NULL));
    cl_event ran;
    const size_t global = COUNT;
    cl_mem y = ramp(COUNT, 0, 0);
    cl_kernel kernel = scale(ramp(COUNT, 1, 0), y);
    OK(clEnqueueNDRangeKernel(new_queue(0), kernel, 1, NULL, &global, NULL, 1, &gate, &ran));
    OK(clSetUserEventStatus(gate, -1));
    printf("%d\n", clWaitForEvents(1, &ran));
    print_floats(y);
}

/// The driver turns the second build down, since the program has a kernel.
static void rebuilt(void) {
    cl_program program = built(from_source("kernel void k(global float* y) { y[get_global_id(0)] = N; }"), "-DN=1");
    kernel_of(program, "k");
    printf("%d\n", clBuildProgram(program, 0, NULL, "-DN=2", NULL, NULL));
    run_k(program);
}

/// A program is known to its kernels alone, and one of them hands it back.
static void handed_back(void) {
    cl_program program = built(from_source("kernel void k(global float* y) { y[get_global_id(0)] = 1; }"), "");
    cl_kernel kernel = kernel_of(program, "k");
    OK(clReleaseProgram(program));
    OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    run_k(program);
}

static void* work_alone(void* program) {
    cl_command_queue own = new_queue(0);
    cl_kernel kernel = scale_of(program, ramp(COUNT, 1, 0), ramp(COUNT, 0, 0));
    for (int i = 0; i < 50; ++i)
        launch(own, kernel, COUNT);
    OK(clFinish(own));
    return NULL;
}

static void threads(void) {
    cl_program program = built(from_source(arithmetic), "");
    pthread_t ids[4];
    for (int i = 0; i < 4; ++i)
        OK(pthread_create(&ids[i], NULL, work_alone, program));
    for (int i = 0; i < 4; ++i)
        OK(pthread_join(ids[i], NULL));
}

static void shared_memory(void) {
    cl_kernel kernel = kernel_of(built(from_source(arithmetic), ""), "increment");
    OK(clSetKernelArgSVMPointer(kernel, 0, made(clSVMAlloc(context, CL_MEM_READ_WRITE, COUNT * sizeof(float), 0))));
    launch(queue, kernel, COUNT);
    OK(clFinish(queue));
}

static void crash(void) {
    launch(queue, scale(ramp(COUNT, 1, 0), ramp(COUNT, 0, 0)), COUNT);
    OK(clFinish(queue));
    raise(SIGKILL);
}

static void waits(void) {
    launch(queue, scale(ramp(COUNT, 1, 0), ramp(COUNT, 0, 0)), COUNT);
    OK(clFinish(queue));
    // PoCL's compiler takes signals for itself.
    signal(SIGTERM, SIG_DFL);
    puts("ready");
    fflush(stdout);
    pause();
}

static void nothing(void) {}

int main(int count, char** words) {
#define SCENARIO(name)                                                                                                 \
    { #name, name }
    const struct {
        const char* name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(plain),     SCENARIO(files),         SCENARIO(linked), SCENARIO(cached),
                     SCENARIO(views),     SCENARIO(host_memory),   SCENARIO(gated),  SCENARIO(never_released),
                     SCENARIO(threads),   SCENARIO(shared_memory), SCENARIO(crash),  SCENARIO(waits),
                     SCENARIO(cancelled), SCENARIO(fitted),        SCENARIO(rebuilt), SCENARIO(handed_back), SCENARIO(nothing)};
    for (size_t i = 0; count > 1 && i < sizeof scenarios / sizeof scenarios[0]; ++i) {
        if (strcmp(words[1], scenarios[i].name) == 0) {
            arguments = words + 2;
            open_device();
            scenarios[i].run();
            return 0;
        }
    }
    return 98;
}
