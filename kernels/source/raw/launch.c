// Checks a user's arguments against a kernel's signature, and hands them to the core's launch.
// Nothing on that way allocates or takes a lock, unless a buffer must be realigned.
#include "kernels/source/raw/launch.h"

#include "core/base/options.h"
#include "core/memory/buffer.h"
#include "core/program/launch.h"
#include "core/types/dtype.h"
#include "kernels/source/raw/offset_twin.h"
#include "kernels/source/raw/realign.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OFFSETS = MAX_PARAMETERS + MAX_CONSTANTS };

// A launch as the core takes it. Too large to clear each time.
typedef struct bound_launch {
    launch_shape shape;
    size_t count;
    size_t offset_count;
    launch_argument arguments[MAX_PARAMETERS + MAX_GLOBALS + MAX_OFFSETS + 1];
    uint64_t offsets[MAX_OFFSETS];
    uint64_t padded_vectors[MAX_PARAMETERS][4];
} bound_launch;

struct lw_launch {
    references references;
    lw_kernel *kernel;
    lw_grid grid;
    lw_argument arguments[]; // Their values follow them.
};

static lw_status bind_grid(const lw_grid *given, launch_shape *out) {
    if (!given) return FAIL(LW_ERROR_ARGUMENT, "the grid is NULL");

    lw_grid grid;
    TRY(options_read(&grid, sizeof grid, given));
    if (grid.ndim < 0 || grid.ndim > 3)
        return FAIL(LW_ERROR_ARGUMENT, "a grid has 1 to 3 dimensions, not %d", grid.ndim);

    for (int axis = 0; axis < 3; axis++) {
        int64_t groups = grid.groups[axis];
        int64_t size = grid.group_size[axis];
        bool is_used = axis == 0 || axis < grid.ndim;
        if (groups < 0 || size < 0)
            return FAIL(LW_ERROR_ARGUMENT, "the grid has a negative number in dimension %d", axis);
        if (!is_used && (groups > 1 || size > 1))
            return FAIL(LW_ERROR_ARGUMENT, "the grid uses dimension %d, but its ndim is %d", axis,
                        grid.ndim);

        out->groups[axis] = is_used ? (uint64_t)groups : 1;
        out->group_size[axis] = is_used ? (uint64_t)size : 1;
    }
    out->local_bytes = grid.local_bytes;
    return LW_OK;
}

// A group that is beyond the device's own limit is left to the core to refuse.
static lw_status check_stack(const lw_kernel *launched, const launch_shape *shape) {
    uint64_t threads = shape->group_size[0] * shape->group_size[1] * shape->group_size[2];
    uint64_t limit = launched->stack_group_limit;
    if (limit == 0 || threads <= limit || threads > group_limit(launched->loaded, true))
        return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "the variables of kernel \"%s\" are so large that its groups have at most %" PRIu64
                " items on this device, not %" PRIu64,
                launched->name, limit, threads);
}

static lw_status check_type(const raw_parameter *parameter, const lw_argument *argument) {
    static const char *const nouns[] = {[LW_ARGUMENT_VALUE] = "a value",
                                        [LW_ARGUMENT_BUFFER] = "a buffer",
                                        [LW_ARGUMENT_LOCAL] = "local memory"};
    lw_argument_kind wanted = LW_ARGUMENT_BUFFER;
    if (parameter->kind == LW_PARAMETER_VALUE) wanted = LW_ARGUMENT_VALUE;
    if (parameter->kind == LW_PARAMETER_LOCAL) wanted = LW_ARGUMENT_LOCAL;

    if (argument->kind < LW_ARGUMENT_VALUE || argument->kind > LW_ARGUMENT_LOCAL)
        return FAIL(LW_ERROR_ARGUMENT, "%d is no kind of argument", argument->kind);
    if (argument->kind != wanted)
        return FAIL(LW_ERROR_ARGUMENT, "it takes %s, not %s", nouns[wanted], nouns[argument->kind]);

    bool is_open = wanted != LW_ARGUMENT_VALUE && argument->dtype == LW_INFER;
    return is_open ? LW_OK : check_parameter_dtype(parameter, argument->dtype);
}

static lw_status check_range(const raw_parameter *parameter, const lw_argument *argument) {
    uint64_t size = lw_buffer_size(argument->buffer);
    if (argument->offset > size || argument->size > size - argument->offset)
        return FAIL(LW_ERROR_INDEX,
                    "%" PRIu64 " bytes at offset %" PRIu64 " are outside a buffer of %" PRIu64,
                    argument->size, argument->offset, size);

    if ((buffer_start(argument->buffer) + argument->offset) & (uint64_t)(parameter->alignment - 1))
        return FAIL(LW_ERROR_ARGUMENT,
                    "offset %" PRIu64 " of the buffer is not aligned to the %d bytes that %s needs",
                    argument->offset, parameter->alignment, dtype_of(parameter->dtype)->name);
    return LW_OK;
}

static void bind_buffer(const lw_kernel *launched, lw_buffer *buffer, uint64_t offset,
                        bool is_written, bound_launch *out) {
    offset += buffer_start(buffer);
    if (launched->takes_offsets) out->offsets[out->offset_count++] = offset;

    out->arguments[out->count++] = (launch_argument){
        .buffer = buffer,
        .written = is_written,
        .offset = launched->takes_offsets ? 0 : offset,
    };
}

static void bind_value(const raw_parameter *parameter, const lw_argument *argument,
                       bound_launch *out) {
    launch_argument bound = {argument->value, (size_t)dtype_of(argument->dtype)->size};

    // Any byte but 0 is true, and a native kernel takes a bool for 0 or 1.
    static const uint8_t truth = 1;
    if (parameter->dtype == LW_BOOL && *(const uint8_t *)argument->value != 0) bound.value = &truth;

    if (parameter->vector_length == 3) {
        void *padded = memset(out->padded_vectors[out->count], 0, sizeof *out->padded_vectors);
        bound.value = memcpy(padded, bound.value, bound.size);
        bound.size = (size_t)vector_bytes(parameter);
    }
    out->arguments[out->count++] = bound;
}

static lw_status bind_argument(const lw_kernel *launched, const raw_parameter *parameter,
                               const lw_argument *argument, bound_launch *out) {
    TRY(check_type(parameter, argument));

    if (parameter->kind == LW_PARAMETER_VALUE) {
        if (!argument->value) return FAIL(LW_ERROR_ARGUMENT, "the value is NULL");
        bind_value(parameter, argument, out);
    } else if (parameter->kind == LW_PARAMETER_LOCAL) {
        // OpenCL takes no empty local memory.
        size_t size = argument->size > 0 ? argument->size : 1;
        out->arguments[out->count++] = (launch_argument){.size = size, .role = ARGUMENT_LOCAL};
    } else {
        TRY(check_range(parameter, argument));
        bind_buffer(launched, argument->buffer, argument->offset,
                    parameter->kind == LW_PARAMETER_WRITTEN, out);
    }
    return LW_OK;
}

// A native kernel may write any of its program's globals.
static void bind_hidden(const lw_kernel *launched, bound_launch *out) {
    const lw_program *program = launched->program;
    int32_t global_count = program->global_count;

    for (int32_t i = 0; i < global_count && launched->takes_constants; i++)
        bind_buffer(launched, program->globals[i].buffer, 0, false, out);

    for (size_t i = 0; i < out->offset_count; i++)
        out->arguments[out->count++] = (launch_argument){&out->offsets[i], sizeof out->offsets[i]};

    const uint64_t *size = out->shape.group_size;
    if (launched->cell_bytes > 0)
        out->arguments[out->count++] = (launch_argument){
            .size = size[0] * size[1] * size[2] * launched->cell_bytes, .role = ARGUMENT_LOCAL};

    for (int32_t i = 0; i < global_count && !launched->takes_constants; i++) {
        out->arguments[out->count++] = (launch_argument){
            .buffer = program->globals[i].buffer,
            .written = !program->is_portable,
            .role = ARGUMENT_IMPLICIT,
        };
    }
}

lw_status check_argument_count(const lw_kernel *launched, int32_t count, const void *list) {
    if (count != launched->signature.count)
        return FAIL(LW_ERROR_ARGUMENT, "kernel \"%s\" takes %d arguments, not %d", launched->name,
                    launched->signature.count, count);
    return list || count == 0 ? LW_OK : FAIL(LW_ERROR_ARGUMENT, "the list of arguments is NULL");
}

lw_status blame_argument(const lw_kernel *launched, int32_t index) {
    lw_status status = fail_earlier();
    return FAIL(status, "kernel \"%s\", argument %d (%s): %s", launched->name, index,
                launched->signature.parameters[index].name, error_cause());
}

static lw_status bind(const lw_kernel *launched, const lw_grid *grid, int32_t count,
                      const lw_argument *arguments, bound_launch *out) {
    TRY(check_argument_count(launched, count, arguments));
    for (int32_t i = 0; i < count; i++) {
        bool lacks_buffer = arguments[i].kind == LW_ARGUMENT_BUFFER && !arguments[i].buffer;
        if (lacks_buffer || arguments[i].dtype == LW_DTYPE_FAILED) return fail_earlier();
    }

    TRY(bind_grid(grid, &out->shape));
    TRY(check_stack(launched, &out->shape));
    out->shape.has_no_barriers = launched->runs_in_turn;
    out->shape.is_disposable = false;
    out->shape.has_loops = !launched->program->is_portable || launched->program->source.has_loops;
    if (out->shape.local_bytes > 0 && launched->program->is_portable)
        return FAIL(LW_ERROR_ARGUMENT,
                    "local_bytes is for native kernels: give this one an `lw_local` pointer");

    out->count = 0;
    out->offset_count = 0;
    for (int32_t i = 0; i < count; i++)
        if (bind_argument(launched, &launched->signature.parameters[i], &arguments[i], out) !=
            LW_OK)
            return blame_argument(launched, i);

    bind_hidden(launched, out);
    return LW_OK;
}

// Binds the arguments again, for a kernel that takes them: `*launched` may become its twin.
static lw_status bind_realigned(lw_kernel **launched, const lw_grid *grid,
                                const lw_argument *arguments, realigned *moved, bound_launch *out) {
    TRY(offset_twin_of(*launched, launched));
    TRY(realign(*launched, arguments, moved));
    TRY(bind(*launched, grid, (*launched)->signature.count, moved->arguments, out));
    return launch_check((*launched)->loaded, &out->shape, out->count, out->arguments);
}

static lw_status launch_realigned(lw_kernel *launched, lw_stream *stream, const lw_grid *grid,
                                  const lw_argument *arguments, bound_launch *bound) {
    AUTO_REALIGNED(moved);
    TRY(bind_realigned(&launched, grid, arguments, &moved, bound));
    TRY(realigned_fill(&moved, stream));
    TRY(launch(stream, launched->loaded, &bound->shape, bound->count, bound->arguments));
    return realigned_write_back(&moved, stream);
}

lw_status lw_kernel_launch(lw_kernel *kernel, lw_stream *stream, const lw_grid *grid, int32_t count,
                           const lw_argument *arguments) {
    ENTER();
    if (!kernel || !stream) return fail_earlier();

    bound_launch bound;
    TRY(bind(kernel, grid, count, arguments, &bound));
    if (needs_realigning(kernel, arguments))
        return launch_realigned(kernel, stream, grid, arguments, &bound);
    return launch(stream, kernel->loaded, &bound.shape, bound.count, bound.arguments);
}

// Prepared launches

lw_launch *lw_launch_retain(lw_launch *launch) {
    if (launch) reference_add(&launch->references);
    return launch;
}

void lw_launch_release(lw_launch *launch) {
    if (!launch || !reference_drop(&launch->references)) return;

    for (int32_t i = 0; i < launch->kernel->signature.count; i++)
        if (launch->arguments[i].kind == LW_ARGUMENT_BUFFER)
            lw_buffer_release(launch->arguments[i].buffer);
    lw_kernel_release(launch->kernel);
    free(launch);
}

// A value's room, which keeps the next one aligned.
static size_t value_bytes(const lw_argument *argument) {
    if (argument->kind != LW_ARGUMENT_VALUE) return 0;
    return ((size_t)dtype_of(argument->dtype)->size + 7) / 8 * 8;
}

static lw_launch *keep_arguments(lw_kernel *kernel, const lw_argument *arguments) {
    const raw_signature *signature = &kernel->signature;
    size_t size = sizeof(lw_launch);
    for (int32_t i = 0; i < signature->count; i++)
        size += sizeof *arguments + value_bytes(&arguments[i]);

    lw_launch *prepared = allocate(size);
    if (!prepared) return NULL;
    atomic_init(&prepared->references, 1);
    prepared->kernel = lw_kernel_retain(kernel);

    char *values = (char *)(prepared->arguments + signature->count);
    for (int32_t i = 0; i < signature->count; i++) {
        lw_argument *kept = &prepared->arguments[i];
        *kept = arguments[i];
        if (kept->kind == LW_ARGUMENT_BUFFER) lw_buffer_retain(kept->buffer);
        if (kept->kind == LW_ARGUMENT_VALUE)
            kept->value = memcpy(values, kept->value, (size_t)dtype_of(kept->dtype)->size);
        values += value_bytes(kept);
    }
    return prepared;
}

lw_launch *lw_launch_create(lw_kernel *kernel, const lw_grid *grid, int32_t count,
                            const lw_argument *arguments) {
    ENTER();
    if (!kernel) return FAIL_EARLIER_NULL();

    bound_launch bound;
    AUTO_REALIGNED(moved);
    TRY_NULL(bind(kernel, grid, count, arguments, &bound));
    TRY_NULL(needs_realigning(kernel, arguments)
                 ? bind_realigned(&(lw_kernel *){kernel}, grid, arguments, &moved, &bound)
                 : launch_check(kernel->loaded, &bound.shape, bound.count, bound.arguments));

    LW_AUTO(lw_launch) *prepared = keep_arguments(kernel, arguments);
    if (!prepared) return NULL;

    TRY_NULL(options_read(&prepared->grid, sizeof prepared->grid, grid));
    prepared->grid.size = sizeof prepared->grid;
    return lw_launch_retain(prepared);
}

lw_status lw_launch_run(lw_launch *launch, lw_stream *stream) {
    ENTER();
    if (!launch) return fail_earlier();

    return lw_kernel_launch(launch->kernel, stream, &launch->grid, launch->kernel->signature.count,
                            launch->arguments);
}
