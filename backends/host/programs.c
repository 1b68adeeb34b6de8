#include "backends/host/programs.h"

#include "backends/host/load.h"
#include "backends/host/objects.h"
#include "backends/plugin.h"

#include "prelude.text.h"

#include <dlfcn.h>

enum { MAX_ARGUMENTS = 256, MAX_ARGUMENT_ALIGNMENT = 64 };

// What LW_KERNEL exports. A lw_driver_kernel pointer is one of these, a lw_driver_module pointer a
// handle from dlopen, and a lw_driver_memory pointer an address.
typedef void kernel_function(void *const *arguments, uint64_t first_group, uint64_t end_group);

static lw_status compile(lw_driver_device *device, const lw_driver_source *source,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    return compiler_run(device->tool, source->text, binary, log, error);
}

static lw_status module_load(UNUSED lw_driver_device *device, const void *binary, uint64_t size,
                             lw_driver_module **module, lw_driver_error *error) {
    void *library = NULL;
    TRY(load_library(binary, size, &library, error));

    *module = library;
    return LW_OK;
}

static void module_unload(lw_driver_module *module) {
    dlclose(module);
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                             lw_driver_limits *limits, lw_driver_error *error) {
    *kernel = dlsym(module, name);
    limits->max_group_size = 1;
    return *kernel ? LW_OK : FAIL(error, LW_ERROR_ARGUMENT, "dlsym found no kernel \"%s\"", name);
}

// A kernel with its arguments, which it reads in place and so needs aligned.
typedef struct kernel_call {
    kernel_function *function;
    void *arguments[MAX_ARGUMENTS];
    _Alignas(MAX_ARGUMENT_ALIGNMENT) char values[2 * MAX_ARGUMENT_BYTES]; // Half may be padding.
} kernel_call;

// A type's alignment divides its size.
static uint64_t safe_alignment(uint64_t size) {
    uint64_t capped = size | MAX_ARGUMENT_ALIGNMENT;
    return capped & -capped;
}

static lw_status bind_arguments(kernel_call *call, const lw_driver_launch *request,
                                lw_driver_error *error) {
    uint64_t used = 0;
    for (uint32_t i = 0; i < request->argument_count; i++) {
        const lw_driver_argument *argument = &request->arguments[i];
        char *address = argument->memory ? address_of(argument->memory, argument->offset) : NULL;
        const void *value = argument->value ? argument->value : &address;
        uint64_t size = argument->value ? argument->size : sizeof address;

        used += -used % safe_alignment(size);
        if (i == MAX_ARGUMENTS || size > sizeof call->values - used)
            return FAIL(error, LW_ERROR_ARGUMENT, "a kernel takes at most %d arguments of %d bytes",
                        MAX_ARGUMENTS, MAX_ARGUMENT_BYTES);

        call->arguments[i] = memcpy(call->values + used, value, size);
        used += size;
    }
    return LW_OK;
}

static void run_groups(const void *context, uint64_t first, uint64_t end) {
    const kernel_call *call = context;
    call->function(call->arguments, first, end);
}

static lw_status launch(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *request, lw_driver_error *error) {
    kernel_call call;
    call.function = (kernel_function *)kernel;
    TRY(bind_arguments(&call, request, error));

    pthread_mutex_lock(&stream->turn);
    lw_status status = workers_run(stream->pool, request->groups[0], run_groups, &call, error);
    pthread_mutex_unlock(&stream->turn);
    return status;
}

void programs_add_slots(lw_driver *table) {
    table->prelude = prelude_text;
    table->compile = compile;
    table->module_load = module_load;
    table->module_unload = module_unload;
    table->kernel_find = kernel_find;
    table->launch = launch;
}
