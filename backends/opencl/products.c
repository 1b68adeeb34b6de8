// CLBlast's products of 16-bit floats also sum in 16 bits, so they are not used.
#include "backends/opencl/products.h"

#include "backends/opencl/ample_stack.h"
#include "backends/opencl/objects.h"
#include "backends/plugin.h"

#include <pthread.h>

enum {
    ROW_MAJOR = 101,
    AS_IT_IS = 111,
    TRANSPOSED = 112,

    MAX_PADDING = 256,            // What CLBlast may add to an extent of its own copy of a matrix.
    MAX_BATCH = 65535,            // A batch is the third dimension of a grid.
    SMALL_PRODUCT = 64 * 64 * 64, // Below so many multiplications, no device's tuning makes copies.
};

// X(dtype, the letter in its functions' names, the type of a scalar argument, one)
#define EACH_TYPE(X)                                                                               \
    X(LW_FLOAT32, S, float, 1)                                                                     \
    X(LW_FLOAT64, D, double, 1)                                                                    \
    X(LW_COMPLEX64, C, cl_float2, {1})                                                             \
    X(LW_COMPLEX128, Z, cl_double2, {1})

#define FIELDS(dtype, letter, scalar, one)                                                         \
    cl_int (*letter##gemm)(unsigned order, unsigned a_operation, unsigned b_operation, size_t m,   \
                           size_t n, size_t k, scalar alpha, cl_mem a, size_t a_offset,            \
                           size_t a_pitch, cl_mem b, size_t b_offset, size_t b_pitch, scalar beta, \
                           cl_mem c, size_t c_offset, size_t c_pitch, cl_command_queue *queue,     \
                           cl_event *event);                                                       \
    cl_int (*letter##gemmStridedBatched)(                                                          \
        unsigned order, unsigned a_operation, unsigned b_operation, size_t m, size_t n, size_t k,  \
        scalar alpha, cl_mem a, size_t a_offset, size_t a_pitch, size_t a_stride, cl_mem b,        \
        size_t b_offset, size_t b_pitch, size_t b_stride, scalar beta, cl_mem c, size_t c_offset,  \
        size_t c_pitch, size_t c_stride, size_t count, cl_command_queue *queue, cl_event *event);

static struct { EACH_TYPE(FIELDS) } clblast;

static bool is_loaded;

static void load_once(void) {
#define SYMBOL(name) {"CLBlast" #name, &clblast.name},
#define SYMBOLS(dtype, letter, ...) SYMBOL(letter##gemm) SYMBOL(letter##gemmStridedBatched)
    static const wanted_symbol symbols[] = {EACH_TYPE(SYMBOLS)};

    void *library = dlopen("libclblast.so.1", RTLD_NOW | RTLD_LOCAL);
    is_loaded = find_symbols(library, COUNT_OF(symbols), symbols) == NULL;
}

static lw_status product_prepare(UNUSED lw_driver_device *device, lw_dtype dtype,
                                 lw_driver_error *error) {
#define MATCHES(known, ...) || dtype == (known)
    if (!(false EACH_TYPE(MATCHES)))
        return FAIL(error, LW_ERROR_UNSUPPORTED, "CLBlast has no products of dtype %d", dtype);

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return is_loaded ? LW_OK : FAIL(error, LW_ERROR_UNSUPPORTED, "no usable CLBlast was found");
}

// Whether an int, which CLBlast's kernels index with, reaches all of a side and of a copy of it.
static bool is_within_reach(const lw_driver_product *work, const lw_driver_matrices *side,
                            uint64_t rows, uint64_t columns) {
    uint64_t end = side->offset / product_element_size(work->dtype) +
                   (work->count - 1) * side->stride +
                   (side->transposed ? columns : rows) * side->pitch;
    return end <= INT32_MAX && (rows + MAX_PADDING) * (columns + MAX_PADDING) <= INT32_MAX;
}

static bool suits_clblast(const lw_driver_product *work) {
    // It would pad a vector to a whole tile, where a reduce runs at the speed of the memory.
    if (work->rows == 1 || work->columns == 1) return false;

    return is_within_reach(work, &work->left, work->rows, work->depth) &&
           is_within_reach(work, &work->right, work->depth, work->columns) &&
           is_within_reach(work, &work->result, work->rows, work->columns);
}

// For larger products CLBlast's batched call ignores the offset and the stride of any side that it
// does not copy, so those go one by one.
static uint64_t products_per_call(const lw_driver_product *work) {
    return work->rows * work->columns * work->depth < SMALL_PRODUCT ? MAX_BATCH : 1;
}

static unsigned operation_of(const lw_driver_matrices *side) {
    return side->transposed ? TRANSPOSED : AS_IT_IS;
}

typedef struct queued_product {
    cl_command_queue queue;
    lw_driver_product work;
} queued_product;

// CLBlast compiles its kernels within the call that first needs them.
static cl_int multiply(void *context) {
    cl_command_queue queue = ((queued_product *)context)->queue;
    const lw_driver_product *work = &((queued_product *)context)->work;

#define SIZES                                                                                      \
    ROW_MAJOR, operation_of(&work->left), operation_of(&work->right), work->rows, work->columns,   \
        work->depth
#define ONE(side) (cl_mem) work->side.memory, work->side.offset / element_size, work->side.pitch
#define MANY(side) ONE(side), work->side.stride
#define GEMM(dtype, letter, scalar, one)                                                           \
    case dtype:                                                                                    \
        if (work->count == 1)                                                                      \
            return clblast.letter##gemm(SIZES, (scalar){one}, ONE(left), ONE(right), (scalar){0},  \
                                        ONE(result), &queue, NULL);                                \
        return clblast.letter##gemmStridedBatched(SIZES, (scalar){one}, MANY(left), MANY(right),   \
                                                  (scalar){0}, MANY(result), work->count, &queue,  \
                                                  NULL);

    uint64_t element_size = product_element_size(work->dtype);
    switch (work->dtype) {
        EACH_TYPE(GEMM)
    default: return CL_INVALID_VALUE;
    }
}

static lw_status product(lw_driver_stream *stream, const lw_driver_product *work,
                         lw_driver_error *error) {
    if (!suits_clblast(work))
        return FAIL(error, LW_ERROR_UNSUPPORTED, "CLBlast does not serve for these sizes");

    uint64_t most = products_per_call(work);
    for (uint64_t first = 0; first < work->count; first += most) {
        queued_product part = {stream->queue, part_of_batch(work, first, most)};
        cl_int code = run_on_ample_stack(multiply, &part);
        if (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE)
            return FAIL(error, LW_ERROR_UNSUPPORTED,
                        "CLBlast's groups are too large for the device");
        TRY(opencl_check(code, "CLBlast's gemm", error));
    }
    return CALL(error, clFlush, stream->queue);
}

void products_add_slots(lw_driver *table) {
    table->product_prepare = product_prepare;
    table->product = product;
}
