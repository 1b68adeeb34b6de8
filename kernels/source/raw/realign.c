// Arguments that overlap, and of which one is written, share one copy, so that they still alias.
#include "kernels/source/raw/realign.h"

#include "core/device/device.h"
#include "core/memory/buffer.h"

#include <inttypes.h>

// Arguments that must stay in one piece of memory.
typedef struct cluster {
    int32_t count;
    int32_t members[MAX_PARAMETERS];
    int64_t starts[MAX_PARAMETERS]; // From that of the first member.
} cluster;

static uint64_t alignment_for(const lw_kernel *launched, int32_t i) {
    const raw_parameter *parameter = &launched->signature.parameters[i];
    const lw_capabilities *capabilities = device_capabilities(launched->program->device);

    // CUDA aligns a vector of three as it does its elements, and OpenCL's offsets suit any type.
    uint64_t own = (uint64_t)parameter->alignment;
    if (parameter->vector_length > 0 && parameter->vector_length != 3)
        own = (uint64_t)vector_bytes(parameter);
    bool takes_any = capabilities->addresses || launched->takes_offsets;
    return takes_any || capabilities->offset_alignment < own ? own : capabilities->offset_alignment;
}

static bool is_misaligned(const lw_kernel *launched, const lw_argument *arguments, int32_t i) {
    const lw_argument *given = &arguments[i];
    return given->kind == LW_ARGUMENT_BUFFER &&
           (buffer_start(given->buffer) + given->offset) % alignment_for(launched, i) != 0;
}

static bool is_written(const realigned *in, int32_t i) {
    return in->kernel->signature.parameters[i].kind == LW_PARAMETER_WRITTEN;
}

bool needs_realigning(const lw_kernel *launched, const lw_argument *arguments) {
    for (int32_t i = 0; i < launched->signature.count && !launched->program->is_portable; i++)
        if (is_misaligned(launched, arguments, i)) return true;
    return false;
}

static void find_cluster(const realigned *in, int32_t first, cluster *out) {
    bool is_member[MAX_PARAMETERS] = {0};
    is_member[first] = true;
    *out = (cluster){1, {first}};

    for (int32_t known = 0; known < out->count; known++) {
        int32_t member = out->members[known];
        for (int32_t i = 0; i < in->kernel->signature.count; i++) {
            int64_t lead = 0;
            bool may_matter = is_written(in, i) || is_written(in, member);
            if (is_member[i] || !in->ranges[i] || !may_matter ||
                !buffers_meet(in->ranges[i], in->ranges[member], &lead))
                continue;

            is_member[i] = true;
            out->members[out->count] = i;
            out->starts[out->count++] = out->starts[known] + lead;
        }
    }
}

static lw_status refuse_overlap(const lw_kernel *launched, int32_t a, int32_t b) {
    const raw_parameter *parameters = launched->signature.parameters;
    return FAIL(LW_ERROR_UNSUPPORTED,
                "kernel \"%s\" writes memory that `%s` and `%s` share, and on %s their distance "
                "must then be a multiple of %" PRIu64 " bytes: pass a copy of one, or their "
                "offsets as values, or give each buffer the `size` that the kernel touches",
                launched->name, parameters[a].name, parameters[b].name,
                lw_device_name(launched->program->device), alignment_for(launched, b));
}

static lw_status move_cluster(const cluster *moved, realigned *out) {
    const lw_kernel *launched = out->kernel;
    int64_t low = 0, high = 0;
    int32_t strictest = 0;
    for (int32_t k = 0; k < moved->count; k++) {
        int32_t i = moved->members[k];
        int64_t end = moved->starts[k] + (int64_t)lw_buffer_size(out->ranges[i]);
        if (moved->starts[k] < low) low = moved->starts[k];
        if (end > high) high = end;
        if (alignment_for(launched, i) > alignment_for(launched, moved->members[strictest]))
            strictest = k;
    }

    uint64_t alignment = alignment_for(launched, moved->members[strictest]);
    LW_AUTO(lw_buffer) *copy =
        lw_buffer_create(launched->program->device, (uint64_t)(high - low) + alignment);
    if (!copy) return fail_earlier();

    uint64_t padding =
        -(buffer_start(copy) + (uint64_t)(moved->starts[strictest] - low)) % alignment;
    for (int32_t k = 0; k < moved->count; k++) {
        int32_t i = moved->members[k];
        out->arguments[i].buffer = out->copies[i] = lw_buffer_retain(copy);
        out->arguments[i].offset = padding + (uint64_t)(moved->starts[k] - low);
        if (is_misaligned(launched, out->arguments, i))
            return refuse_overlap(launched, moved->members[strictest], i);
    }
    return LW_OK;
}

lw_status realign(const lw_kernel *launched, const lw_argument *arguments, realigned *out) {
    out->kernel = launched;
    for (int32_t i = 0; i < launched->signature.count; i++) {
        const lw_argument *given = &arguments[i];
        out->arguments[i] = *given;
        if (given->kind != LW_ARGUMENT_BUFFER) continue;

        TRY(buffer_check_usable(given->buffer, launched->program->device));
        uint64_t size = given->size ? given->size : lw_buffer_size(given->buffer) - given->offset;
        out->ranges[i] = buffer_alias(given->buffer, given->offset, size, NULL, NULL);
        if (!out->ranges[i]) return fail_earlier();
    }

    for (int32_t i = 0; i < launched->signature.count; i++) {
        if (!is_misaligned(launched, out->arguments, i)) continue;

        cluster found;
        find_cluster(out, i, &found);
        TRY(move_cluster(&found, out));
    }
    return LW_OK;
}

lw_status realigned_fill(const realigned *in, lw_stream *stream) {
    for (int32_t i = 0; i < in->kernel->signature.count; i++)
        if (in->copies[i])
            TRY(lw_buffer_copy(in->copies[i], in->arguments[i].offset, in->ranges[i], 0,
                               lw_buffer_size(in->ranges[i]), stream));
    return LW_OK;
}

lw_status realigned_write_back(const realigned *in, lw_stream *stream) {
    for (int32_t i = 0; i < in->kernel->signature.count; i++)
        if (in->copies[i] && is_written(in, i))
            TRY(lw_buffer_copy(in->ranges[i], 0, in->copies[i], in->arguments[i].offset,
                               lw_buffer_size(in->ranges[i]), stream));
    return LW_OK;
}

void realigned_free(realigned *in) {
    for (int32_t i = 0; i < MAX_PARAMETERS; i++) {
        lw_buffer_release(in->ranges[i]);
        lw_buffer_release(in->copies[i]);
    }
}
