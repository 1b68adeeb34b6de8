#include "core/program/product.h"

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/interrupt.h"
#include "core/base/waiting.h"
#include "core/memory/buffer_block.h"
#include "core/memory/transfer.h"
#include "core/stream/span.h"
#include "core/types/dtype.h"

#include <inttypes.h>

enum { SIDE_COUNT = 3 };

typedef struct side {
    const char *name;
    const lw_buffer *buffer;
    lw_driver_matrices *matrices;
    uint64_t rows, columns;
    bool is_written;
} side;

static lw_status driver_answer(const connection *device, lw_status status,
                               const lw_driver_error *error, bool *is_taken) {
    *is_taken = status == LW_OK;
    return status == LW_ERROR_UNSUPPORTED ? LW_OK : connection_result(device, status, error);
}

lw_status product_prepare(const lw_device *device, lw_dtype dtype, bool *is_taken) {
    const connection *own = connection_of(device);
    lw_kind kind = dtype_of(dtype)->kind;

    *is_taken = false;
    if (kind != LW_KIND_FLOAT && kind != LW_KIND_COMPLEX) return LW_OK;
    if (!own->driver->product_prepare || !own->driver->product) return LW_OK;
    if (own->capabilities.max_product_extent == 0) return LW_OK;

    announce_wait();
    KEEP_FLOAT_MODE();
    lw_driver_error error;
    error.message[0] = '\0';
    lw_status status = own->driver->product_prepare(own->handle, dtype, &error);
    return driver_answer(own, status, &error, is_taken);
}

// a * b + c, or UINT64_MAX if that is more.
static uint64_t saturated(uint64_t a, uint64_t b, uint64_t c) {
    uint64_t total = 0;
    bool overflows =
        __builtin_mul_overflow(a, b, &total) || __builtin_add_overflow(total, c, &total);
    return overflows ? UINT64_MAX : total;
}

static lw_status check_side(const lw_stream *stream, const side *checked, uint64_t count,
                            uint64_t element_size) {
    const lw_driver_matrices *matrices = checked->matrices;
    uint64_t lines = matrices->transposed ? checked->columns : checked->rows;
    uint64_t length = matrices->transposed ? checked->rows : checked->columns;

    TRY(check_stream(checked->name, checked->buffer, stream));
    if (count == 0 || lines == 0 || length == 0 || matrices->pitch < length) {
        return FAIL(LW_ERROR_ARGUMENT,
                    "%s cannot be %" PRIu64 " matrices of %" PRIu64 " x %" PRIu64
                    " items with a pitch of %" PRIu64,
                    checked->name, count, checked->rows, checked->columns, matrices->pitch);
    }

    uint64_t one_matrix = saturated(lines - 1, matrices->pitch, length);
    uint64_t elements = saturated(count - 1, matrices->stride, one_matrix);
    return check_range(checked->name, checked->buffer, matrices->offset,
                       saturated(elements, element_size, 0));
}

static memory_use bind_side(const side *bound) {
    block *memory = bound->buffer->block;
    bound->matrices->memory = memory->memory;
    bound->matrices->offset += bound->buffer->start;
    return (memory_use){&memory->history, bound->is_written};
}

static bool suits_driver(const side *bound, uint64_t limit, uint64_t element_size) {
    return bound->rows <= limit && bound->columns <= limit && bound->matrices->pitch <= limit &&
           bound->matrices->offset % element_size == 0;
}

// Rough, as it only decides whether a wait polls.
enum { TERMS_PER_BYTE = 64 };

static uint64_t bytes_of(const lw_driver_product *work) {
    uint64_t elements = (work->rows + work->columns) * work->depth + work->rows * work->columns;
    return work->count * elements * (uint64_t)dtype_of(work->dtype)->size;
}

static lw_status submit(queue *target, const lw_driver_product *work, memory_use *uses,
                        bool *is_taken) {
    TRY(uses_begin(target, SIDE_COUNT, uses));

    TRACE_SPAN(target, "product", dtype_of(work->dtype)->name, .bytes = bytes_of(work));
    lw_driver_error error;
    error.message[0] = '\0';
    lw_status status = target->device->driver->product(target->handle, work, &error);

    lw_status ended = uses_end(target, SIDE_COUNT, uses);
    uint64_t results = saturated(work->count, saturated(work->rows, work->columns, 0), 0);
    connection_add_backlog(target->device, saturated(results, work->depth, 0) / TERMS_PER_BYTE);
    TRY(driver_answer(target->device, status, &error, is_taken));
    connection_count(target->device, COUNTER_LIBRARY_PRODUCTS, *is_taken);
    return ended;
}

lw_status product_run(lw_stream *stream, const product_request *request, bool *is_taken) {
    lw_driver_product work = request->work;
    work.size = sizeof work;
    work.is_interrupted = interrupt_check();
    const side sides[SIDE_COUNT] = {
        {"the left operand", request->left, &work.left, work.rows, work.depth},
        {"the right operand", request->right, &work.right, work.depth, work.columns},
        {"the result", request->result, &work.result, work.rows, work.columns, true},
    };
    uint64_t element_size = (uint64_t)dtype_of(work.dtype)->size;
    uint64_t limit = stream->queue->device->capabilities.max_product_extent;

    memory_use uses[SIDE_COUNT];
    bool suits = work.count <= limit;
    for (int i = 0; i < SIDE_COUNT; i++) {
        TRY(check_side(stream, &sides[i], work.count, element_size));
        uses[i] = bind_side(&sides[i]);
        suits = suits && suits_driver(&sides[i], limit, element_size);
    }

    *is_taken = false;
    return suits ? submit(stream->queue, &work, uses, is_taken) : LW_OK;
}
