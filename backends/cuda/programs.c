#include "backends/cuda/programs.h"

#include "backends/plugin.h"

#include "prelude.text.h"
#include "ptx_prelude.text.h"
#include "raw_prelude.text.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_SYMBOL_BYTES = 1024 };

struct lw_driver_module {
    const lw_driver_device *device;
    CUmodule handle; // NULL around an application's function.
    lw_driver_kernel *_Atomic latest_kernel;
    size_t image_size;
    _Alignas(16) char image[]; // The driver takes no size, and so needs it aligned and terminated.
};

static lw_status compile(lw_driver_device *device, const lw_driver_source *source,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    return compiler_run(&device->listed.tool, source, binary, log, error);
}

static lw_status device_targets(lw_driver_device *device, UNUSED const char *processors,
                                lw_driver_targets *targets, UNUSED lw_driver_error *error) {
    device_list_targets(&device->listed, targets);
    return LW_OK;
}

// A driver that refuses sound code is usually older than the compiler.
static void append_versions(const listed_device *device, lw_driver_error *error) {
    if (!is_found(&device->tool)) return;

    size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length,
             " on code from NVRTC %d.%d, with a driver for CUDA %d.%d", device->tool.major,
             device->tool.minor, device->driver_version / 1000, device->driver_version % 1000 / 10);
}

static lw_status module_load(lw_driver_device *device, const void *binary, uint64_t size,
                             lw_driver_module **out, lw_driver_error *error) {
    lw_driver_module *module = calloc(1, sizeof *module + size + 1);
    if (!module) return OUT_OF_HOST_MEMORY(error);
    module->device = device;
    module->image_size = size;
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
    lw_driver_kernel *kernel = module->latest_kernel;
    while (kernel) {
        lw_driver_kernel *earlier = kernel->earlier;
        free(kernel);
        kernel = earlier;
    }

    IN_CONTEXT(module->device->context);
    if (module->handle) cuda.cuModuleUnload(module->handle);
    free(module);
}

static lw_status module_global(lw_driver_module *module, const char *name,
                               lw_driver_memory **memory, uint64_t *size, lw_driver_error *error) {
    IN_CONTEXT(module->device->context);
    CUdeviceptr address = 0;
    size_t bytes = 0;
    TRY(CALL(error, cuModuleGetGlobal, &address, &bytes, module->handle, name));

    *memory = (lw_driver_memory *)(uintptr_t)address;
    *size = bytes;
    return LW_OK;
}

static lw_status describe_kernel(CUdevice device, lw_driver_kernel *kernel,
                                 lw_driver_limits *limits, lw_driver_error *error) {
    CUfunction function = kernel->function;
    int largest = 0;
    int declared = 0;
    int allowed = 0;
    int possible = 0;
    TRY(CALL(error, cuFuncGetAttribute, &largest, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
             function));
    TRY(CALL(error, cuFuncGetAttribute, &declared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function));
    TRY(CALL(error, cuFuncGetAttribute, &allowed, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
             function));
    TRY(CALL(error, cuDeviceGetAttribute, &possible,
             CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device));
    kernel->allowed_dynamic_bytes = allowed;
    kernel->max_dynamic_bytes = possible > declared ? (possible - declared) / 16 * 16 : allowed;

    // Best effort: without an answer the core chooses.
    int groups = 0;
    int preferred = 0;
    cuda.cuOccupancyMaxPotentialBlockSize(&groups, &preferred, function, NULL, 0, largest);

    publish_limits(limits, &(lw_driver_limits){
                               .max_group_size = (uint64_t)largest,
                               .preferred_group_size = (uint64_t)preferred,
                               .static_local_bytes = (uint64_t)declared,
                               .max_dynamic_local_bytes = (uint64_t)kernel->max_dynamic_bytes,
                           });
    return LW_OK;
}

static lw_status add_kernel(lw_driver_module *module, CUfunction function, lw_driver_kernel **out,
                            lw_driver_limits *limits, lw_driver_error *error) {
    lw_driver_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) return OUT_OF_HOST_MEMORY(error);

    kernel->function = function;
    kernel->earlier = atomic_exchange(&module->latest_kernel, kernel);
    *out = kernel;
    return describe_kernel(module->device->listed.id, kernel, limits, error);
}

// Without extern "C", the symbol of a function `name` starts with _Z, its length and itself.
// Counts the kernels with such a symbol, up to two.
static int find_mangled(const lw_driver_module *module, const char *name, CUfunction *function) {
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    char start[MAX_SYMBOL_BYTES];
    snprintf(start, sizeof start, "_Z%zu%s", strlen(name), name);

    const char *end = module->image + module->image_size;
    for (const char *at = module->image;
         (at = memmem(at, (size_t)(end - at), start, strlen(start))); at++) {
        char symbol[MAX_SYMBOL_BYTES];
        snprintf(symbol, sizeof symbol, "%.*s", (int)strspn(at, characters), at);

        CUfunction found = NULL;
        if (cuda.cuModuleGetFunction(&found, module->handle, symbol) != CUDA_SUCCESS) continue;
        if (*function && found != *function) return 2;
        *function = found;
    }
    return *function != NULL;
}

// The symbol that LW_KERNEL gives to a kernel that waits by itself.
static bool find_waiting(const lw_driver_module *module, const char *name, CUfunction *function) {
    char symbol[MAX_SYMBOL_BYTES];
    snprintf(symbol, sizeof symbol, "lw_early_%s", name);

    // Tools such as compute-sanitizer report each call that fails.
    return memmem(module->image, module->image_size, symbol, strlen(symbol)) &&
           cuda.cuModuleGetFunction(function, module->handle, symbol) == CUDA_SUCCESS;
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                             lw_driver_limits *limits, lw_driver_error *error) {
    IN_CONTEXT(module->device->context);
    CUfunction function = NULL;
    if (find_waiting(module, name, &function)) {
        TRY(add_kernel(module, function, kernel, limits, error));
        (*kernel)->waits_by_itself = true;
        return LW_OK;
    }

    lw_status status = CALL(error, cuModuleGetFunction, &function, module->handle, name);
    if (status != LW_OK) {
        function = NULL;
        int count = find_mangled(module, name, &function);
        if (count == 0) return status;
        if (count > 1)
            return FAIL(error, LW_ERROR_ARGUMENT,
                        "several kernels are called %s: give the mangled name of one", name);
    }
    return add_kernel(module, function, kernel, limits, error);
}

static void *kernel_native(lw_driver_kernel *kernel) {
    return kernel->function;
}

static lw_status kernel_wrap(lw_driver_device *device, void *native, lw_driver_module **out,
                             lw_driver_kernel **kernel, lw_driver_limits *limits,
                             lw_driver_error *error) {
    lw_driver_module *module = calloc(1, sizeof *module);
    if (!module) return OUT_OF_HOST_MEMORY(error);
    module->device = device;

    IN_CONTEXT(device->context);
    lw_status status = add_kernel(module, native, kernel, limits, error);
    if (status != LW_OK) {
        module_unload(module);
        return status;
    }

    *out = module;
    return LW_OK;
}

// A kernel gets more than 48 KiB of local memory only if it asks.
static lw_status allow_dynamic_bytes(lw_driver_kernel *kernel, uint32_t bytes,
                                     lw_driver_error *error) {
    if ((int)bytes <= kernel->allowed_dynamic_bytes) return LW_OK;

    TRY(CALL(error, cuFuncSetAttribute, kernel->function,
             CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel->max_dynamic_bytes));
    kernel->allowed_dynamic_bytes = kernel->max_dynamic_bytes;
    return LW_OK;
}

lw_status prepare_launch(lw_driver_kernel *kernel, const lw_driver_launch *request,
                         prepared_launch *out, lw_driver_error *error) {
    if (request->argument_count > MAX_ARGUMENTS)
        return FAIL(error, LW_ERROR_ARGUMENT, "a kernel takes at most %d arguments", MAX_ARGUMENTS);

    uint32_t dynamic_bytes = (uint32_t)request->local_bytes;
    for (uint32_t i = 0; i < request->argument_count; i++) {
        const lw_driver_argument *argument = &request->arguments[i];
        out->values[i] = argument->value ? (void *)argument->value : &out->converted[i];
        if (argument->value) continue;

        if (argument->memory)
            out->converted[i].address = address_of(argument->memory, argument->offset);
        else
            out->converted[i].local_offset = reserve_local_memory(&dynamic_bytes, argument->size);
    }

    const uint32_t *groups = request->groups;
    const uint32_t *size = request->group_size;
    out->parameters = (CUDA_KERNEL_NODE_PARAMS_v1){kernel->function, groups[0],     groups[1],
                                                   groups[2],        size[0],       size[1],
                                                   size[2],          dynamic_bytes, out->values};
    return allow_dynamic_bytes(kernel, dynamic_bytes, error);
}

static lw_status launch(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *request, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    prepared_launch prepared;
    TRY(prepare_launch(kernel, request, &prepared, error));

    const CUDA_KERNEL_NODE_PARAMS_v1 *p = &prepared.parameters;
    return CALL(error, cuLaunchKernel, p->func, p->gridDimX, p->gridDimY, p->gridDimZ, p->blockDimX,
                p->blockDimY, p->blockDimZ, p->sharedMemBytes, stream->handle, p->kernelParams,
                NULL);
}

static char prelude[sizeof prelude_text + sizeof ptx_prelude_text + sizeof raw_prelude_text];

// As the plugin loads, since several threads may ask for its table at once.
__attribute__((constructor)) static void join_prelude(void) {
    stpcpy(stpcpy(stpcpy(prelude, prelude_text), ptx_prelude_text), raw_prelude_text);
}

void programs_add_slots(lw_driver *table) {
    table->prelude = prelude;
    table->compile = compile;
    table->device_targets = device_targets;
    table->module_load = module_load;
    table->module_unload = module_unload;
    table->kernel_find = kernel_find;
    table->launch = launch;
    table->module_global = module_global;
    table->kernel_native = kernel_native;
    table->kernel_wrap = kernel_wrap;
}
