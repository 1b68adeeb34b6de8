// Kernels of a user's program: finding them, and the facts about them.
#include "core/base/count_of.h"
#include "core/device/device.h"
#include "core/program/launch.h"
#include "kernels/source/raw/native_signature.h"
#include "kernels/source/raw/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Fills a multiprocessor of every common GPU, and is a multiple of their lanes.
enum { USUAL_GROUP_SIZE = 256 };

lw_kernel *lw_kernel_retain(lw_kernel *kernel) {
    if (kernel) reference_add(&kernel->references);
    return kernel;
}

void lw_kernel_release(lw_kernel *kernel) {
    if (!kernel || !reference_drop(&kernel->references)) return;

    if (kernel->offset_twin != kernel) lw_kernel_release(kernel->offset_twin);
    lw_program_release(kernel->program);
    free(kernel);
}

static lw_status refuse_name(const raw_source *source, const char *name) {
    AUTO_TEXT(others);
    for (int32_t i = 0; i < source->entry_count; i++)
        text_add_item(&others, source->entries[i].name);
    return FAIL(LW_ERROR_ARGUMENT, "the program has no kernel \"%s\"; it has %s", name,
                text_string(&others));
}

// A CPU keeps the variables of a whole group on one thread's stack. OpenCL's has 8 MiB by default.
static uint64_t stack_group_limit(const lw_device *device, const raw_entry *entry) {
    enum { MAX_GROUP_STACK_BYTES = 4 << 20 };
    const lw_capabilities *capabilities = device_capabilities(device);
    if (capabilities->serial_group_size > 0) return (uint64_t)entry->frame_count;
    if (capabilities->gpu) return 0;

    return MAX_GROUP_STACK_BYTES / (uint64_t)(entry->private_bytes + 1);
}

// A driver need not check this, and PoCL's aborts.
static lw_status check_local_memory(const lw_kernel *found) {
    const lw_device *device = found->program->device;
    uint64_t declared = kernel_limits(found->loaded)->static_local_bytes;
    uint64_t limit = device_capabilities(device)->local_memory_bytes;
    if (declared <= limit) return LW_OK;

    return FAIL(LW_ERROR_UNSUPPORTED,
                "kernel \"%s\" declares %" PRIu64 " bytes of local memory, and %s has %" PRIu64,
                found->name, declared, lw_device_name(device), limit);
}

static lw_status find_portable(lw_kernel *out, const char *signature) {
    const lw_program *program = out->program;
    if (signature)
        return FAIL(LW_ERROR_ARGUMENT,
                    "a portable kernel has its signature in its source: pass NULL");

    const raw_entry *entry = program->source.entries;
    const raw_entry *end = entry + program->source.entry_count;
    while (entry < end && strcmp(entry->name, out->name) != 0) entry++;
    if (entry == end) return refuse_name(&program->source, out->name);

    out->signature = entry->signature;
    out->stack_group_limit = stack_group_limit(program->device, entry);
    out->cell_bytes = (uint64_t)entry->cell_bytes;
    out->runs_in_turn = !entry->has_barriers || entry->frame_count > 0;
    out->takes_offsets = !device_capabilities(program->device)->addresses;
    out->takes_constants = !device_has_globals(program->device);

    AUTO_TEXT(symbol);
    text_format(&symbol, "%s" RAW_SUFFIX, out->name);
    TRY(text_check(&symbol));
    return instance_kernel(program->loaded, text_string(&symbol), &out->loaded);
}

// OpenCL's vectors of three lie in memory as those of four do. CUDA's have no padding.
static void pad_triples(raw_signature *signature) {
    for (int32_t i = 0; i < signature->count; i++) {
        raw_parameter *each = &signature->parameters[i];
        if (takes_buffer(each) && each->vector_length == 3) each->vector_length = 4;
    }
}

static lw_status find_native(lw_kernel *out, const char *signature) {
    const lw_program *program = out->program;
    if (!signature)
        return FAIL(
            LW_ERROR_ARGUMENT,
            "a native kernel needs its signature, such as \"const float *x, float *y, int32_t n\"");
    out->runs_in_turn = true;
    TRY(native_signature_parse(signature, text_string(&program->typedefs), &program->structs,
                               &out->signature));
    if (!device_capabilities(program->device)->addresses) pad_triples(&out->signature);

    lw_status status = instance_kernel(program->loaded, out->name, &out->loaded);
    return status == LW_OK ? LW_OK : FAIL(status, "kernel \"%s\": %s", out->name, error_cause());
}

lw_kernel *lw_program_kernel(lw_program *program, const char *name, const char *signature) {
    ENTER();
    if (!program) return FAIL_EARLIER_NULL();
    if (!name) return FAIL_NULL(LW_ERROR_ARGUMENT, "the name is NULL");

    LW_AUTO(lw_kernel) *found = allocate(sizeof *found + strlen(name) + 1);
    if (!found) return NULL;
    atomic_init(&found->references, 1);
    found->program = lw_program_retain(program);
    memcpy(found->name, name, strlen(name) + 1);

    TRY_NULL(program->is_portable ? find_portable(found, signature)
                                  : find_native(found, signature));
    TRY_NULL(check_local_memory(found));
    return lw_kernel_retain(found);
}

lw_kernel *lw_kernel_from_native(lw_device *device, void *native, const char *signature,
                                 const lw_program_options *options) {
    ENTER();
    lw_program_options chosen;
    LW_AUTO(lw_program) *program = program_start(device, options, &chosen);
    if (!program) return NULL;
    if (!native) return FAIL_NULL(LW_ERROR_ARGUMENT, "the native handle is NULL");

    TRY_NULL(instance_wrap(device, native, "wrapped", &program->loaded));
    return lw_program_kernel(program, "wrapped", signature);
}

lw_status lw_kernel_native(const lw_kernel *kernel, void **native) {
    ENTER();
    if (!kernel) return fail_earlier();
    if (!native) return FAIL(LW_ERROR_ARGUMENT, "the output is NULL");

    return kernel_native(kernel->loaded, native);
}

lw_status lw_kernel_property(const lw_kernel *kernel, const char *name, int64_t *value) {
    ENTER();
    if (!kernel) return fail_earlier();
    if (!name || !value) return FAIL(LW_ERROR_ARGUMENT, "the name or the output is NULL");

    const lw_driver_limits *limits = kernel_limits(kernel->loaded);
    uint64_t largest = group_limit(kernel->loaded, kernel->runs_in_turn);
    if (kernel->stack_group_limit && kernel->stack_group_limit < largest)
        largest = kernel->stack_group_limit;
    if (largest * kernel->cell_bytes > dynamic_local_limit(kernel->loaded))
        largest = dynamic_local_limit(kernel->loaded) / kernel->cell_bytes;

    uint64_t preferred =
        limits->preferred_group_size ? limits->preferred_group_size : USUAL_GROUP_SIZE;
    const struct {
        const char *name;
        uint64_t value;
    } properties[] = {
        {"max_group_size", largest},
        {"preferred_group_size", preferred < largest ? preferred : largest},
        {"static_local_bytes", limits->static_local_bytes},
        {"max_dynamic_local_bytes", dynamic_local_limit(kernel->loaded)},
    };

    AUTO_TEXT(known);
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        if (strcmp(properties[i].name, name) == 0) {
            *value = (int64_t)properties[i].value;
            return LW_OK;
        }
        text_add_item(&known, properties[i].name);
    }
    return FAIL(LW_ERROR_ARGUMENT, "a kernel has no property \"%s\"; it has %s", name,
                text_string(&known));
}

int32_t lw_kernel_parameter_count(const lw_kernel *kernel) {
    ENTER();
    if (kernel) return kernel->signature.count;

    fail_earlier();
    return -1;
}

lw_status lw_kernel_parameter(const lw_kernel *kernel, int32_t index, const char **name,
                              lw_parameter_kind *kind, lw_dtype *dtype) {
    ENTER();
    if (!kernel) return fail_earlier();
    if (index < 0 || index >= kernel->signature.count)
        return FAIL(LW_ERROR_INDEX, "kernel \"%s\" has %d parameters, so none has number %d",
                    kernel->name, kernel->signature.count, index);

    const raw_parameter *parameter = &kernel->signature.parameters[index];
    if (name) *name = parameter->name;
    if (kind) *kind = parameter->kind;
    if (dtype) *dtype = parameter->dtype;
    return LW_OK;
}
