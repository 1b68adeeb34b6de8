#include "kernels/source/raw/globals.h"

#include "core/base/lock.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "core/program/launch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static lw_buffer *find(const lw_program *program, const char *name) {
    for (int32_t i = 0; i < program->global_count; i++)
        if (strcmp(program->globals[i].name, name) == 0) return program->globals[i].buffer;
    return NULL;
}

// Lists `buffer`, unless another thread has listed one of this name.
static lw_status add(lw_program *program, const char *name, lw_buffer *buffer) {
    LOCK(&program->globals_lock);
    if (find(program, name)) return LW_OK;
    if (program->global_count == MAX_GLOBALS)
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "a program gives out at most %d globals: put some in a struct", MAX_GLOBALS);

    char *copy = strdup(name);
    if (!copy) return fail_host_memory(strlen(name));

    program->globals[program->global_count] = (program_global){copy, lw_buffer_retain(buffer)};
    program->global_count++;
    return LW_OK;
}

// An array's length may be any constant expression, so the sizes are asked of the device.
static lw_status measure_constants(const lw_program *program, uint64_t *sizes) {
    struct kernel *measuring = NULL;
    TRY(instance_kernel(program->loaded, MEASURING_KERNEL, &measuring));

    uint64_t bytes = (uint64_t)program->source.constant_count * sizeof *sizes;
    LW_AUTO(lw_buffer) *answers = lw_buffer_create(program->device, bytes);
    if (!answers) return fail_earlier();

    uint64_t start = buffer_start(answers);
    const launch_argument arguments[] = {{.buffer = answers, .written = true},
                                         {&start, sizeof start}};
    lw_stream *stream = stream_of(program->device);
    TRY(launch(stream, measuring, &(launch_shape){{1, 1, 1}, {1, 1, 1}}, 2, arguments));
    return lw_buffer_read(answers, 0, sizes, bytes, stream);
}

static lw_buffer *zeros(lw_device *device, uint64_t size) {
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, size);
    TRY_NULL(lw_buffer_fill(buffer, 0, &(uint8_t){0}, 1, size, stream_of(device)));
    return lw_buffer_retain(buffer);
}

static lw_buffer *constant_variable(const lw_program *program, int32_t index) {
    char symbol[32];
    (void)snprintf(symbol, sizeof symbol, CONSTANT_SYMBOL, index);
    return instance_global(program->loaded, symbol);
}

lw_status globals_add_constants(lw_program *program) {
    lw_device *device = program->device;
    bool are_variables = device_has_globals(device);
    uint64_t sizes[MAX_CONSTANTS] = {0};
    if (!are_variables && program->source.constant_count > 0)
        TRY(measure_constants(program, sizes));

    uint64_t total = 0;
    for (int32_t i = 0; i < program->source.constant_count; i++) {
        LW_AUTO(lw_buffer) *buffer =
            are_variables ? constant_variable(program, i) : zeros(device, sizes[i]);
        if (!buffer) return fail_earlier();

        total += lw_buffer_size(buffer);
        TRY(add(program, program->source.constants[i], buffer));
    }

    uint64_t limit = device_capabilities(device)->constant_bytes;
    if (total <= limit) return LW_OK;
    return FAIL(LW_ERROR_UNSUPPORTED,
                "the constants have %" PRIu64 " bytes, and %s takes %" PRIu64 ": pass a buffer",
                total, lw_device_name(device), limit);
}

void globals_free(lw_program *program) {
    for (int32_t i = 0; i < program->global_count; i++) {
        lw_buffer_release(program->globals[i].buffer);
        free(program->globals[i].name);
    }
}

static lw_status refuse_constant(const lw_program *program, const char *name) {
    AUTO_TEXT(others);
    for (int32_t i = 0; i < program->global_count; i++)
        text_add_item(&others, program->globals[i].name);
    return FAIL(LW_ERROR_ARGUMENT, "the program has no lw_constant \"%s\"%s%s", name,
                others.length ? "; it has " : "", text_string(&others));
}

// Launches that were made before the variable was listed have left no history in its buffer.
static lw_status add_variable(lw_program *program, const char *name) {
    LW_AUTO(lw_buffer) *buffer = instance_global(program->loaded, name);
    if (!buffer) return FAIL(lw_error_status(), "global \"%s\": %s", name, error_cause());

    TRY(instance_synchronize(program->loaded));
    return add(program, name, buffer);
}

lw_buffer *lw_program_global(lw_program *program, const char *name) {
    ENTER();
    if (!program) return FAIL_EARLIER_NULL();
    if (!name) return FAIL_NULL(LW_ERROR_ARGUMENT, "the name is NULL");
    TRY_NULL(check_not_lost(program->device));

    if (!find(program, name))
        TRY_NULL(program->is_portable ? refuse_constant(program, name)
                                      : add_variable(program, name));
    return lw_buffer_retain(find(program, name));
}
