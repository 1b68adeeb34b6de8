#include "backends/host/programs.h"

#include "backends/host/load.h"
#include "backends/host/stream.h"
#include "backends/host/targets.h"
#include "backends/plugin.h"

#include "prelude.text.h"
#include "raw_prelude.text.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

enum { MAX_DYNAMIC_BYTES = 256 << 10 };

static lw_status compile(lw_driver_device *device, const lw_driver_source *source,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    return compiler_run(device->tool, source, binary, log, error);
}

static lw_status device_targets(lw_driver_device *device, const char *processors,
                                lw_driver_targets *targets, lw_driver_error *error) {
    const lw_driver_error *lack = compiler_lack(device->tool);
    if (lack) targets->missing_compiler = *lack;
    return targets_list(&device->facts, processors, targets, error);
}

static void module_unload(lw_driver_module *module) {
    for (lw_driver_kernel *each = module->kernels, *next; each; each = next) {
        next = each->next;
        free(each);
    }

    if (module->library) unload_library(module->library);
    free(module);
}

static lw_status module_load(UNUSED lw_driver_device *device, const void *binary, uint64_t size,
                             lw_driver_module **out, lw_driver_error *error) {
    lw_driver_module *module = calloc(1, sizeof *module);
    if (!module) return OUT_OF_HOST_MEMORY(error);

    lw_status status = load_library(binary, size, &module->library, error);
    if (status != LW_OK) {
        free(module);
        return status;
    }

    *out = module;
    return LW_OK;
}

// The address and size of the module's own symbol of this ELF type, or NULL. By itself, dlsym
// would also search the libraries that the module uses.
static void *find_symbol(lw_driver_module *module, const char *name, int type, uint64_t *size) {
    void *address = dlsym(module->library, name);
    void *own = NULL;
    void *holder = NULL;
    const ElfW(Sym) *symbol = NULL;
    Dl_info found;
    if (!address || dlinfo(module->library, RTLD_DI_LINKMAP, &own) != 0 ||
        !dladdr1(address, &found, &holder, RTLD_DL_LINKMAP) || holder != own ||
        !dladdr1(address, &found, (void **)&symbol, RTLD_DL_SYMENT) || !symbol)
        return NULL;

    *size = symbol->st_size;
    return ELF64_ST_TYPE(symbol->st_info) == type ? address : NULL;
}

static lw_status module_global(lw_driver_module *module, const char *name,
                               lw_driver_memory **memory, uint64_t *size, lw_driver_error *error) {
    *memory = find_symbol(module, name, STT_OBJECT, size);
    return *memory ? LW_OK : FAIL(error, LW_ERROR_ARGUMENT, "dlsym found no variable \"%s\"", name);
}

static lw_status add_kernel(lw_driver_module *module, lw_driver_kernel wanted,
                            lw_driver_kernel **out, lw_driver_limits *limits,
                            lw_driver_error *error) {
    lw_driver_kernel *added = malloc(sizeof *added);
    if (!added) return OUT_OF_HOST_MEMORY(error);

    *added = wanted;
    added->next = atomic_exchange(&module->kernels, added);
    publish_limits(limits, &(lw_driver_limits){.max_group_size = 1,
                                               .max_dynamic_local_bytes = MAX_DYNAMIC_BYTES});
    *out = added;
    return LW_OK;
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                             lw_driver_limits *limits, lw_driver_error *error) {
    uint64_t size = 0;
    kernel_function *function = find_symbol(module, name, STT_FUNC, &size);
    if (!function) return FAIL(error, LW_ERROR_ARGUMENT, "dlsym found no kernel \"%s\"", name);

    return add_kernel(module, (lw_driver_kernel){function}, kernel, limits, error);
}

static lw_status function_wrap(UNUSED lw_driver_device *device, lw_driver_function *run,
                               const void *data, lw_driver_module **out, lw_driver_kernel **kernel,
                               lw_driver_limits *limits, lw_driver_error *error) {
    lw_driver_module *module = calloc(1, sizeof *module);
    if (!module) return OUT_OF_HOST_MEMORY(error);

    lw_status status =
        add_kernel(module, (lw_driver_kernel){NULL, run, data}, kernel, limits, error);
    if (status != LW_OK) {
        free(module);
        return status;
    }

    *out = module;
    return LW_OK;
}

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

        uint32_t local_offset = 0;
        if (!argument->value && !argument->memory) {
            local_offset = reserve_local_memory(&call->shape.local_bytes, argument->size);
            value = &local_offset;
            size = sizeof local_offset;
        }

        used += -used & (safe_alignment(size) - 1);
        if (i == MAX_ARGUMENTS || size > sizeof call->values - used)
            return FAIL(error, LW_ERROR_ARGUMENT, "a kernel takes at most %d arguments of %d bytes",
                        MAX_ARGUMENTS, MAX_ARGUMENT_BYTES);

        // A copy of a size that is known here takes no call.
        void *place = call->values + used;
        call->pointers[1 + i] = size == sizeof(uint64_t) ? memcpy(place, value, sizeof(uint64_t))
                                                         : memcpy(place, value, size);
        used += size;
    }
    return LW_OK;
}

static void run_groups(const void *context, uint64_t first, uint64_t end) {
    const kernel_call *call = context;
    const lw_driver_kernel *kernel = call->kernel;
    if (kernel->compiled) {
        kernel->compiled(call->pointers + 1, first, end);
    } else {
        kernel->wrapped(kernel->data, call->pointers + 1, first, end);
    }
}

static lw_status launch(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *request, lw_driver_error *error) {
    TRY(stream_take_turn(stream, GIVEN(request, is_interrupted), error));

    kernel_call *call = &stream->call;
    call->kernel = kernel;
    call->pointers[0] = &call->shape;
    memcpy(call->shape.groups, request->groups, sizeof request->groups);
    memcpy(call->shape.group_size, request->group_size, sizeof request->group_size);
    call->shape.local_bytes = (uint32_t)request->local_bytes;

    lw_status status = bind_arguments(call, request, error);
    if (status != LW_OK) {
        stream_end_turn(stream);
        return status;
    }

    stream_job groups = {
        .work = run_groups,
        .context = call,
        .part_count = (uint64_t)request->groups[0] * request->groups[1] * request->groups[2],
        .is_interrupted = GIVEN(request, is_interrupted),
        .is_disposable = GIVEN(request, is_disposable),
        .has_long_parts = GIVEN(request, has_loops),
        .only_computes = GIVEN(request, is_disposable) && kernel->compiled,
    };
    return stream_run(stream, &groups, error);
}

static char prelude[sizeof prelude_text + sizeof raw_prelude_text];

// As the plugin loads, since several threads may ask for its table at once.
__attribute__((constructor)) static void join_prelude(void) {
    stpcpy(stpcpy(prelude, prelude_text), raw_prelude_text);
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
    table->function_wrap = function_wrap;
}
