#include "backends/cuda/programs.h"

#include "backends/cuda/objects.h"
#include "backends/plugin.h"

#include "prelude.text.h"

#include <stdlib.h>

enum { MAX_ARGUMENTS = 256 };

struct lw_driver_module {
    CUcontext context;
    CUmodule handle;
    _Alignas(16) char image[]; // The driver takes no size, and so needs it aligned and terminated.
};

static lw_status compile(lw_driver_device *device, const lw_driver_source *source,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    return compiler_run(&device->listed.tool, source->text, binary, log, error);
}

// A driver that refuses sound code is usually older than the compiler.
static void append_versions(const listed_device *device, lw_driver_error *error) {
    size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length,
             " on code from NVRTC %d.%d, with a driver for CUDA %d.%d", device->tool.major,
             device->tool.minor, device->driver_version / 1000, device->driver_version % 1000 / 10);
}

static lw_status module_load(lw_driver_device *device, const void *binary, uint64_t size,
                             lw_driver_module **out, lw_driver_error *error) {
    lw_driver_module *module = calloc(1, sizeof *module + size + 1);
    if (!module) return OUT_OF_HOST_MEMORY(error);
    module->context = device->context;
    memcpy(module->image, binary, size);

    IN_CONTEXT(device->context);
    lw_status status = CALL(error, cuModuleLoadData, &module->handle, module->image);
    if (status != LW_OK) {
        append_versions(&device->listed, error);
        free(module);
        return status;
    }

    *out = module;
    return LW_OK;
}

static void module_unload(lw_driver_module *module) {
    IN_CONTEXT(module->context);
    cuda.cuModuleUnload(module->handle);
    free(module);
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                             lw_driver_limits *limits, lw_driver_error *error) {
    IN_CONTEXT(module->context);
    CUfunction function = NULL;
    int limit = 0;
    TRY(CALL(error, cuModuleGetFunction, &function, module->handle, name));
    TRY(CALL(error, cuFuncGetAttribute, &limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));

    *kernel = (lw_driver_kernel *)function;
    limits->max_group_size = (uint64_t)limit;
    return LW_OK;
}

static lw_status launch(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *request, lw_driver_error *error) {
    if (request->argument_count > MAX_ARGUMENTS)
        return FAIL(error, LW_ERROR_ARGUMENT, "a kernel takes at most %d arguments", MAX_ARGUMENTS);

    CUdeviceptr addresses[MAX_ARGUMENTS];
    void *values[MAX_ARGUMENTS];
    for (uint32_t i = 0; i < request->argument_count; i++) {
        const lw_driver_argument *argument = &request->arguments[i];
        addresses[i] = address_of(argument->memory, argument->offset);
        values[i] = argument->value ? (void *)argument->value : &addresses[i];
    }

    IN_CONTEXT(stream->context);
    const uint32_t *groups = request->groups;
    const uint32_t *size = request->group_size;
    return CALL(error, cuLaunchKernel, (CUfunction)kernel, groups[0], groups[1], groups[2], size[0],
                size[1], size[2], 0, stream->handle, values, NULL);
}

void programs_add_slots(lw_driver *table) {
    table->prelude = prelude_text;
    table->compile = compile;
    table->module_load = module_load;
    table->module_unload = module_unload;
    table->kernel_find = kernel_find;
    table->launch = launch;
}
