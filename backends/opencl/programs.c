#include "backends/opencl/programs.h"

#include "backends/opencl/objects.h"
#include "backends/plugin.h"

#include "prelude.text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct lw_driver_module {
    const lw_driver_device *device;
    cl_program program;
    lw_driver_kernel *_Atomic latest_kernel;
};

struct lw_driver_kernel {
    cl_kernel handle;
    pthread_mutex_t lock; // A cl_kernel holds its arguments from the first set to the enqueue.
    lw_driver_kernel *earlier;
};

static lw_status compile(lw_driver_device *device, const lw_driver_source *source,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    return compiler_run(&device->tool, source->text, binary, log, error);
}

static lw_status module_load(lw_driver_device *device, const void *binary, uint64_t size,
                             lw_driver_module **out, lw_driver_error *error) {
    lw_driver_module *module = calloc(1, sizeof *module);
    if (!module) return OUT_OF_HOST_MEMORY(error);

    lw_status status = compiler_load(&device->tool, binary, size, &module->program, error);
    if (status != LW_OK) {
        free(module);
        return status;
    }

    module->device = device;
    *out = module;
    return LW_OK;
}

static void module_unload(lw_driver_module *module) {
    lw_driver_kernel *kernel = module->latest_kernel;
    while (kernel) {
        lw_driver_kernel *earlier = kernel->earlier;
        opencl.clReleaseKernel(kernel->handle);
        pthread_mutex_destroy(&kernel->lock);
        free(kernel);
        kernel = earlier;
    }

    opencl.clReleaseProgram(module->program);
    free(module);
}

static lw_status group_limit(const listed_device *device, cl_kernel kernel, uint64_t *limit,
                             lw_driver_error *error) {
    size_t largest = 0;
    size_t required[3] = {0};
    TRY(CALL(error, clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
             sizeof largest, &largest, NULL));
    TRY(CALL(error, clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
             sizeof required, required, NULL));

    // NVIDIA's driver may answer 256 for a kernel that it has built for a larger group.
    size_t built_for = required[0] * required[1] * required[2];
    *limit = device->maker == MAKER_NVIDIA && built_for > largest ? built_for : largest;
    return LW_OK;
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **out,
                             lw_driver_limits *limits, lw_driver_error *error) {
    cl_int code = CL_SUCCESS;
    cl_kernel handle = opencl.clCreateKernel(module->program, name, &code);
    TRY(opencl_check(code, "clCreateKernel", error));

    lw_driver_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) {
        opencl.clReleaseKernel(handle);
        return OUT_OF_HOST_MEMORY(error);
    }

    kernel->handle = handle;
    pthread_mutex_init(&kernel->lock, NULL);
    kernel->earlier = atomic_exchange(&module->latest_kernel, kernel);

    *out = kernel;
    return group_limit(&module->device->listed, handle, &limits->max_group_size, error);
}

static lw_status enqueue_kernel(cl_command_queue queue, cl_kernel kernel,
                                const lw_driver_launch *request, lw_driver_error *error) {
    for (uint32_t i = 0; i < request->argument_count; i++) {
        const lw_driver_argument *argument = &request->arguments[i];
        const void *value = argument->value ? argument->value : &argument->memory;
        size_t size = argument->value ? argument->size : sizeof(cl_mem);
        TRY(CALL(error, clSetKernelArg, kernel, i, size, value));
    }

    size_t group_size[3];
    size_t items[3];
    for (int axis = 0; axis < 3; axis++) {
        group_size[axis] = request->group_size[axis];
        items[axis] = group_size[axis] * request->groups[axis];
    }
    return CALL(error, clEnqueueNDRangeKernel, queue, kernel, 3, NULL, items, group_size, 0, NULL,
                NULL);
}

static lw_status launch(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *request, lw_driver_error *error) {
    pthread_mutex_lock(&kernel->lock);
    lw_status status = enqueue_kernel(stream->queue, kernel->handle, request, error);
    pthread_mutex_unlock(&kernel->lock);

    TRY(status);
    return CALL(error, clFlush, stream->queue);
}

void programs_add_slots(lw_driver *table) {
    table->prelude = prelude_text;
    table->compile = compile;
    table->module_load = module_load;
    table->module_unload = module_unload;
    table->kernel_find = kernel_find;
    table->launch = launch;
}
