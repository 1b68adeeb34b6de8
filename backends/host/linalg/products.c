#include "backends/host/linalg/products.h"

#include "backends/host/linalg/libraries.h"
#include "backends/host/stream.h"
#include "backends/plugin.h"

enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };

// A product of no more terms ends too soon to be worth interrupting.
enum { BRIEF_TERMS = 1 << 28 };

static const float complex64_one[2] = {1, 0};
static const double complex128_one[2] = {1, 0};
static const double complex_zero[2] = {0, 0};

// X(dtype, the letter in its functions' names, the type of a scalar argument, one, zero)
#define EACH_TYPE(X)                                                                               \
    X(LW_FLOAT32, s, float, 1, 0)                                                                  \
    X(LW_FLOAT64, d, double, 1, 0)                                                                 \
    X(LW_COMPLEX64, c, const void *, complex64_one, complex_zero)                                  \
    X(LW_COMPLEX128, z, const void *, complex128_one, complex_zero)

#define FIELDS(dtype, letter, scalar, one, zero)                                                   \
    void (*letter##gemm)(unsigned order, unsigned a_operation, unsigned b_operation, int m, int n, \
                         int k, scalar alpha, const void *a, int a_pitch, const void *b,           \
                         int b_pitch, scalar beta, void *c, int c_pitch);                          \
    void (*letter##gemv)(unsigned order, unsigned operation, int m, int n, scalar alpha,           \
                         const void *a, int a_pitch, const void *x, int x_step, scalar beta,       \
                         void *y, int y_step);

static struct { EACH_TYPE(FIELDS) } cblas;

static lw_status load_status;
static lw_driver_error load_error;

// Loading

static void load(void) {
#define SYMBOLS(dtype, letter, ...)                                                                \
    {"cblas_" #letter "gemm", &cblas.letter##gemm}, {"cblas_" #letter "gemv", &cblas.letter##gemv},
    static const wanted_symbol symbols[] = {EACH_TYPE(SYMBOLS)};

    // Only tuned libraries: libblas.so.3 is often the reference one, and no faster than a reduce.
    static const wanted_library blas = {
        "CBLAS",
        "LANEWISE_BLAS",
        {SCIPY_OPENBLAS, "libopenblas.so.0", "libblis.so.4", "libflexiblas.so.3"},
        "install Debian's libopenblas0-pthread",
        COUNT_OF(symbols),
        symbols,
    };
    load_status = library_find(&blas, &load_error);
}

static lw_status product_prepare(UNUSED lw_driver_device *device, lw_dtype dtype,
                                 lw_driver_error *error) {
#define MATCHES(known, ...) || dtype == (known)
    if (!(false EACH_TYPE(MATCHES)))
        return FAIL(error, LW_ERROR_UNSUPPORTED, "CBLAS has no products of dtype %d", dtype);

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);

    if (load_status != LW_OK) *error = load_error;
    return load_status;
}

// Multiplying

static void *start_of(const lw_driver_matrices *side) {
    return address_of(side->memory, side->offset);
}

static unsigned operation_of(bool transposes) {
    return transposes ? TRANSPOSED : AS_IT_IS;
}

static void matrix_times_matrix(const lw_driver_product *work) {
#define GEMM(dtype, letter, scalar, one, zero)                                                     \
    case dtype:                                                                                    \
        cblas.letter##gemm(ROW_MAJOR, operation_of(a->transposed), operation_of(b->transposed),    \
                           (int)work->rows, (int)work->columns, (int)work->depth, one,             \
                           start_of(a), (int)a->pitch, start_of(b), (int)b->pitch, zero,           \
                           start_of(&work->result), (int)work->result.pitch);                      \
        break;

    const lw_driver_matrices *a = &work->left;
    const lw_driver_matrices *b = &work->right;
    switch (work->dtype) {
        EACH_TYPE(GEMM)
    default: break;
    }
}

// For a result of one column or one row, for which gemm would first copy the whole matrix.
static void matrix_times_vector(const lw_driver_product *work) {
#define GEMV(dtype, letter, scalar, one, zero)                                                     \
    case dtype:                                                                                    \
        cblas.letter##gemv(ROW_MAJOR, operation_of(transposes), transposes ? depth : length,       \
                           transposes ? length : depth, one, start_of(matrix), (int)matrix->pitch, \
                           start_of(vector), vector_step, zero, start_of(&work->result),           \
                           result_step);                                                           \
        break;

    // A row times a matrix is the transposed matrix times a column.
    bool is_row = work->columns > 1;
    const lw_driver_matrices *matrix = is_row ? &work->right : &work->left;
    const lw_driver_matrices *vector = is_row ? &work->left : &work->right;
    bool transposes = (matrix->transposed != 0) != is_row;
    int vector_step = (vector->transposed != 0) == is_row ? (int)vector->pitch : 1;
    int result_step = is_row ? 1 : (int)work->result.pitch;
    int length = (int)(is_row ? work->columns : work->rows);
    int depth = (int)work->depth;
    switch (work->dtype) {
        EACH_TYPE(GEMV)
    default: break;
    }
}

static void multiply_all(const void *context, UNUSED uint64_t first, UNUSED uint64_t end) {
    const lw_driver_product *batch = context;
    bool has_vectors = batch->rows == 1 || batch->columns == 1;

    library_enter();
    for (uint64_t i = 0; i < batch->count; i++) {
        lw_driver_product one = part_of_batch(batch, i, 1);
        (has_vectors ? matrix_times_vector : matrix_times_matrix)(&one);
    }
    library_leave();
}

// The library has threads of its own. As a job of one part, it gets a kernel's stack and
// floating-point environment.
static lw_status product(lw_driver_stream *stream, const lw_driver_product *work,
                         lw_driver_error *error) {
    TRY(stream_take_turn(stream, GIVEN(work, is_interrupted), error));
    memcpy(&stream->product, work, offsetof(lw_driver_product, is_interrupted));

    double terms =
        (double)work->count * (double)work->rows * (double)work->columns * (double)work->depth;
    stream_job whole = {
        .work = multiply_all,
        .context = &stream->product,
        .part_count = 1,
        .is_interrupted = GIVEN(work, is_interrupted),
        .has_long_parts = terms > BRIEF_TERMS,
    };
    workers_make_way(stream->pool);
    return stream_run(stream, &whole, error);
}

void products_add_slots(lw_driver *table) {
    table->product_prepare = product_prepare;
    table->product = product;
}
