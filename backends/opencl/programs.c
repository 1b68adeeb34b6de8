#include "backends/opencl/programs.h"

#include "backends/opencl/objects.h"
#include "backends/plugin.h"

#include "prelude.text.h"
#include "ptx_prelude.text.h"
#include "raw_prelude.text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_ARGUMENTS = 256 };

struct lw_driver_module {
    const lw_driver_device *device;
    cl_program program; // NULL around an application's kernel.
    lw_driver_kernel *_Atomic latest_kernel;
};

struct lw_driver_kernel {
    cl_kernel handle;
    pthread_mutex_t lock; // A cl_kernel holds its arguments from the first set to the enqueue.
    lw_driver_kernel *earlier;
};

static lw_status compile(lw_driver_device *device, const lw_driver_source *source,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    return compiler_run(&device->tool, source, binary, log, error);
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

    if (module->program) opencl.clReleaseProgram(module->program);
    free(module);
}

#define QUERY(name, answer)                                                                        \
    CALL(error, clGetKernelWorkGroupInfo, kernel, device->id, name, sizeof(answer), &(answer), NULL)

static lw_status describe_kernel(const listed_device *device, cl_kernel kernel,
                                 lw_driver_limits *limits, lw_driver_error *error) {
    enum { LOCAL_ALIGNMENT = 128 }; // Of the widest type.

    size_t largest = 0;
    size_t required[3] = {0};
    cl_ulong declared = 0;
    cl_ulong possible = 0;
    TRY(QUERY(CL_KERNEL_WORK_GROUP_SIZE, largest));
    TRY(QUERY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required));
    TRY(QUERY(CL_KERNEL_LOCAL_MEM_SIZE, declared));
    TRY(CALL(error, clGetDeviceInfo, device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof possible,
             &possible, NULL));

    // NVIDIA's driver may answer 256 for a kernel that it has built for a larger group.
    size_t built_for = required[0] * required[1] * required[2];
    if (device->maker == MAKER_NVIDIA && built_for > largest) largest = built_for;

    cl_ulong left = possible > declared ? possible - declared : 0;
    publish_limits(limits, &(lw_driver_limits){
                               .max_group_size = largest,
                               .preferred_group_size = built_for,
                               .static_local_bytes = declared,
                               .max_dynamic_local_bytes = left / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT,
                           });
    return LW_OK;
}

// Takes over the reference to `handle`, even if it fails.
static lw_status add_kernel(lw_driver_module *module, cl_kernel handle, lw_driver_kernel **out,
                            lw_driver_limits *limits, lw_driver_error *error) {
    lw_driver_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) {
        opencl.clReleaseKernel(handle);
        return OUT_OF_HOST_MEMORY(error);
    }

    kernel->handle = handle;
    pthread_mutex_init(&kernel->lock, NULL);
    kernel->earlier = atomic_exchange(&module->latest_kernel, kernel);

    *out = kernel;
    return describe_kernel(&module->device->listed, handle, limits, error);
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                             lw_driver_limits *limits, lw_driver_error *error) {
    cl_int code = CL_SUCCESS;
    cl_kernel handle = opencl.clCreateKernel(module->program, name, &code);
    TRY(opencl_check(code, "clCreateKernel", error));
    return add_kernel(module, handle, kernel, limits, error);
}

static void *kernel_native(lw_driver_kernel *kernel) {
    return kernel->handle;
}

static lw_status kernel_wrap(lw_driver_device *device, void *native, lw_driver_module **out,
                             lw_driver_kernel **kernel, lw_driver_limits *limits,
                             lw_driver_error *error) {
    cl_context context = NULL;
    TRY(CALL(error, clGetKernelInfo, native, CL_KERNEL_CONTEXT, sizeof(cl_context), &context,
             NULL));
    if (context != device->context)
        return FAIL(error, LW_ERROR_ARGUMENT, "the cl_kernel is of another context");

    lw_driver_module *module = calloc(1, sizeof *module);
    if (!module) return OUT_OF_HOST_MEMORY(error);
    module->device = device;

    lw_status status = CALL(error, clRetainKernel, native);
    if (status == LW_OK) status = add_kernel(module, native, kernel, limits, error);
    if (status != LW_OK) {
        module_unload(module);
        return status;
    }

    *out = module;
    return LW_OK;
}

// Memory at an offset goes as a sub-buffer, which the caller releases after the enqueue.
static lw_status set_argument(cl_kernel kernel, cl_uint index, const lw_driver_argument *argument,
                              cl_mem *part, lw_driver_error *error) {
    *part = NULL;
    if (argument->value || !argument->memory)
        return CALL(error, clSetKernelArg, kernel, index, argument->size, argument->value);

    cl_mem memory = (cl_mem)argument->memory;
    if (argument->offset > 0) {
        cl_int code = CL_SUCCESS;
        cl_buffer_region region = {argument->offset, argument->size};
        memory = *part =
            opencl.clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
        TRY(opencl_check(code, "clCreateSubBuffer", error));
    }
    return CALL(error, clSetKernelArg, kernel, index, sizeof(cl_mem), &memory);
}

static lw_status enqueue_kernel(cl_command_queue queue, cl_kernel kernel,
                                const lw_driver_launch *request, lw_driver_error *error) {
    size_t group_size[3];
    size_t threads[3];
    for (int axis = 0; axis < 3; axis++) {
        group_size[axis] = request->group_size[axis];
        threads[axis] = group_size[axis] * request->groups[axis];
    }
    return CALL(error, clEnqueueNDRangeKernel, queue, kernel, 3, NULL, threads, group_size, 0, NULL,
                NULL);
}

static lw_status launch(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *request, lw_driver_error *error) {
    if (request->argument_count > MAX_ARGUMENTS)
        return FAIL(error, LW_ERROR_ARGUMENT, "a kernel takes at most %d arguments", MAX_ARGUMENTS);
    if (request->local_bytes > 0)
        return FAIL(error, LW_ERROR_UNSUPPORTED,
                    "OpenCL has no local_bytes: give the kernel a parameter for its local memory");

    cl_mem parts[MAX_ARGUMENTS];
    cl_uint count = 0;
    lw_status status = LW_OK;

    pthread_mutex_lock(&kernel->lock);
    for (; count < request->argument_count && status == LW_OK; count++)
        status =
            set_argument(kernel->handle, count, &request->arguments[count], &parts[count], error);
    if (status == LW_OK) status = enqueue_kernel(stream->queue, kernel->handle, request, error);
    pthread_mutex_unlock(&kernel->lock);

    for (cl_uint i = 0; i < count; i++)
        if (parts[i]) opencl.clReleaseMemObject(parts[i]);

    TRY(status);
    return CALL(error, clFlush, stream->queue);
}

static char prelude[sizeof prelude_text + sizeof ptx_prelude_text + sizeof raw_prelude_text];

// As the plugin loads, since several threads may ask for its table at once.
__attribute__((constructor)) static void join_prelude(void) {
    stpcpy(stpcpy(stpcpy(prelude, prelude_text), ptx_prelude_text), raw_prelude_text);
}

void programs_add_slots(lw_driver *table) {
    table->prelude = prelude;
    table->compile = compile;
    table->module_load = module_load;
    table->module_unload = module_unload;
    table->kernel_find = kernel_find;
    table->launch = launch;
    table->kernel_native = kernel_native;
    table->kernel_wrap = kernel_wrap;
}
