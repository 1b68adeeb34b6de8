// The public copies of boxes, and their checks.
#include "core/base/error.h"
#include "core/memory/box.h"
#include "core/memory/buffer.h"
#include "core/memory/transfer.h"

#include <inttypes.h>

static bool is_empty(box whole) {
    return whole.extent[0] == 0 || whole.extent[1] == 0 || whole.extent[2] == 0;
}

static lw_status read_extent(const uint64_t *extent, box *out) {
    if (!extent) return FAIL(LW_ERROR_ARGUMENT, "the extent is NULL");

    *out = (box){{extent[0], extent[1], extent[2]}};
    return LW_OK;
}

// Sets the side's pitches, and measures from the box's first byte to the end of its last.
static lw_status measure(const char *what, const uint64_t *given, box whole, box_side *side,
                         uint64_t *length) {
    uint64_t gapless = whole.extent[0];
    *length = whole.extent[0];

    for (int axis = 0; axis < 2; axis++) {
        uint64_t count = whole.extent[axis + 1];
        uint64_t pitch = given && given[axis] && count > 1 ? given[axis] : gapless;
        if (pitch < *length) {
            return FAIL(LW_ERROR_ARGUMENT,
                        "%s has a pitch of %" PRIu64 " for %s of %" PRIu64 " bytes", what, pitch,
                        axis == 0 ? "rows" : "slices", *length);
        }
        if (__builtin_mul_overflow(pitch, count, &gapless) || gapless > INT64_MAX) {
            return FAIL(LW_ERROR_INDEX, "the box in %s is larger than any memory", what);
        }

        side->pitches[axis] = pitch;
        *length += gapless - pitch;
    }
    return LW_OK;
}

static lw_status check_side(const char *what, const uint64_t *pitches, box whole, box_side *side) {
    uint64_t length = 0;
    if (!is_empty(whole)) TRY(measure(what, pitches, whole, side, &length));

    if (side->buffer) return check_range(what, side->buffer, side->offset, length);
    if (length > 0 && !side->address) return FAIL(LW_ERROR_ARGUMENT, "%s is NULL", what);
    return LW_OK;
}

static uint64_t row_offset(const box_side *side, box whole, uint64_t row) {
    return side->offset + row % whole.extent[1] * side->pitches[0] +
           row / whole.extent[1] * side->pitches[1];
}

// The rows of each side ascend, so one walk along both finds any that meet.
static lw_status check_apart(const box_side *to, const box_side *from, box whole) {
    int64_t lead = 0;
    if (!buffers_meet(to->buffer, from->buffer, &lead)) return LW_OK;

    int64_t width = (int64_t)whole.extent[0];
    uint64_t rows = whole.extent[1] * whole.extent[2];
    for (uint64_t written = 0, read = 0; written < rows && read < rows;) {
        int64_t gap =
            lead + (int64_t)row_offset(to, whole, written) - (int64_t)row_offset(from, whole, read);
        if (gap > -width && gap < width) {
            return FAIL(LW_ERROR_ARGUMENT,
                        "row %" PRIu64 " of the destination and row %" PRIu64
                        " of the source overlap",
                        written, read);
        }

        written += gap < 0;
        read += gap > 0;
    }
    return LW_OK;
}

static lw_status check_and_copy(box_side to, const uint64_t *to_pitches, box_side from,
                                const uint64_t *from_pitches, const uint64_t *extent,
                                lw_stream *stream) {
    box whole;
    TRY(read_extent(extent, &whole));
    TRY(check_side("the destination", to_pitches, whole, &to));
    TRY(check_side("the source", from_pitches, whole, &from));
    if (is_empty(whole)) return LW_OK;
    if (to.buffer && from.buffer) TRY(check_apart(&to, &from, whole));

    return copy_box(to, from, whole, stream);
}

lw_status lw_buffer_write_box(lw_buffer *buffer, uint64_t offset, const uint64_t *pitches,
                              const void *source, const uint64_t *source_pitches,
                              const uint64_t *extent, lw_stream *stream) {
    ENTER();
    if (!buffer || !stream) return fail_earlier();
    TRY(check_stream("the buffer", buffer, stream));

    return check_and_copy((box_side){buffer, offset}, pitches,
                          (box_side){.address = (char *)source}, source_pitches, extent, stream);
}

lw_status lw_buffer_read_box(lw_buffer *buffer, uint64_t offset, const uint64_t *pitches,
                             void *destination, const uint64_t *destination_pitches,
                             const uint64_t *extent, lw_stream *stream) {
    ENTER();
    if (!buffer || !stream) return fail_earlier();
    TRY(check_stream("the buffer", buffer, stream));

    return check_and_copy((box_side){.address = destination}, destination_pitches,
                          (box_side){buffer, offset}, pitches, extent, stream);
}

lw_status lw_buffer_copy_box(lw_buffer *destination, uint64_t destination_offset,
                             const uint64_t *destination_pitches, lw_buffer *source,
                             uint64_t source_offset, const uint64_t *source_pitches,
                             const uint64_t *extent, lw_stream *stream) {
    ENTER();
    if (!destination || !source || !stream) return fail_earlier();
    TRY(check_copy_stream(destination, source, stream));

    return check_and_copy((box_side){destination, destination_offset}, destination_pitches,
                          (box_side){source, source_offset}, source_pitches, extent, stream);
}
