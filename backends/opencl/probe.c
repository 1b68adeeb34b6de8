#include "backends/opencl/probe.h"

#include "backends/opencl/ample_stack.h"
#include "backends/opencl/memory.h"
#include "backends/plugin.h"

enum { TURNS = 70000 };

// No compiler knows a closed form for `mixed`, so the loop stays.
static const char *source = "kernel void count_turns(global uint *words) {\n"
                            "    uint wanted = words[0], turns = 0, mixed = 0;\n"
                            "    while (turns < wanted) mixed = mixed * mixed + turns++;\n"
                            "    words[0] = turns;\n"
                            "    words[1] = mixed;\n"
                            "}\n";

typedef struct trial {
    const lw_driver_device *device;
    lw_driver_error *error;

    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    cl_uint words[2];
} trial;

static lw_status build_kernel(trial *t) {
    cl_int code = CL_SUCCESS;
    t->program = opencl.clCreateProgramWithSource(t->device->context, 1, &source, NULL, &code);
    TRY(opencl_check(code, "clCreateProgramWithSource", t->error));
    TRY(CALL(t->error, clBuildProgram, t->program, 1, &t->device->listed.id, "", NULL, NULL));

    t->kernel = opencl.clCreateKernel(t->program, "count_turns", &code);
    return opencl_check(code, "clCreateKernel", t->error);
}

static lw_status count_turns(trial *t) {
    cl_command_queue queue = t->device->allocations;
    size_t one = 1;
    TRY(build_kernel(t));
    TRY(buffer_allocate(t->device, sizeof t->words, &t->buffer, t->error));

    TRY(CALL(t->error, clEnqueueWriteBuffer, queue, t->buffer, CL_TRUE, 0, sizeof t->words,
             t->words, 0, NULL, NULL));
    TRY(CALL(t->error, clSetKernelArg, t->kernel, 0, sizeof(cl_mem), &t->buffer));
    TRY(CALL(t->error, clEnqueueNDRangeKernel, queue, t->kernel, 1, NULL, &one, &one, 0, NULL,
             NULL));
    return CALL(t->error, clEnqueueReadBuffer, queue, t->buffer, CL_TRUE, 0, sizeof t->words,
                t->words, 0, NULL, NULL);
}

static int32_t run_trial(void *context) {
    trial *t = context;
    lw_status status = count_turns(t);

    if (t->buffer) opencl.clReleaseMemObject(t->buffer);
    if (t->kernel) opencl.clReleaseKernel(t->kernel);
    if (t->program) opencl.clReleaseProgram(t->program);
    return status;
}

lw_status probe_loops(const lw_driver_device *device, lw_driver_error *error) {
    trial t = {.device = device, .error = error, .words = {TURNS}};
    TRY(run_on_ample_stack(run_trial, &t));

    if (t.words[0] == TURNS) return LW_OK;
    return FAIL(error, LW_ERROR_UNAVAILABLE,
                "its driver ended a loop of %d turns after %u, so results would be wrong: use the "
                "host backend, or another OpenCL driver",
                TURNS, t.words[0]);
}
