// Times lw_matmul beside the bare cuBLAS call for the same product, on one stream and the same
// operands. Each figure is the best of several alternating rounds of calls without a wait between.
#include "backends/cuda/cublas.h"
#include "backends/cuda/devices.h"
#include "backends/cuda/symbols.h"
#include "core/base/count_of.h"

#include <lanewise/lanewise.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 7, MOST_CALLS = 200 };
static const double round_seconds = 0.02;

typedef struct number_type {
    lw_dtype dtype;
    unsigned element, computed;
} number_type;

static const number_type types[] = {
    {LW_FLOAT16, BLAS_R_16F, BLAS_COMPUTE_32F},
    {LW_BFLOAT16, BLAS_R_16BF, BLAS_COMPUTE_32F},
    {LW_FLOAT32, BLAS_R_32F, BLAS_COMPUTE_32F},
    {LW_FLOAT32, BLAS_R_32F, BLAS_COMPUTE_32F_FAST_TF32},
    {LW_FLOAT64, BLAS_R_64F, BLAS_COMPUTE_64F},
    {LW_COMPLEX64, BLAS_C_32F, BLAS_COMPUTE_32F},
    {LW_COMPLEX128, BLAS_C_64F, BLAS_COMPUTE_64F},
};

typedef struct extents {
    int count, rows, depth, columns;
} extents;

static const extents shapes[] = {
    {1, 4096, 4096, 4096}, {1, 1024, 1024, 1024}, {1, 128, 128, 128},
    {1, 8192, 8192, 1},    {256, 128, 128, 128},
};

typedef struct contest {
    const number_type *type;
    extents shape;
    lw_array *left, *right;
    void *bare_left, *bare_right, *bare_result;
} contest;

static lw_device *device;
static lw_stream *stream;
static const cublas_functions *cublas;
static blas_handle handle;
static lw_driver_error bare_error;

static void require(bool holds, const char *reason) {
    if (holds) return;

    fprintf(stderr, "bare_product: %s\n", reason);
    exit(EXIT_FAILURE);
}

static void check(lw_status status) {
    require(status == LW_OK, lw_error_message());
}

static void check_bare(lw_status status) {
    require(status == LW_OK, bare_error.message);
}

// The handle gets the backend's math mode, so that both sides compute the same thing.
static void set_up(void) {
    void *context = NULL;
    void *id = NULL;
    void *native = NULL;
    device = lw_device_open("cuda");
    stream = lw_device_stream(device);
    check(lw_device_native(device, &context, &id));
    check(lw_stream_native(stream, &native));

    check_bare(cuda_start(&bare_error));
    listed_device gpu;
    check_bare(devices_get(0, &gpu, &bare_error));
    check_bare(cublas_find(&gpu, &cublas, &bare_error));
    check_bare(CALL(&bare_error, cuCtxPushCurrent, context));
    check_bare(CALL_CUBLAS(cublas, &bare_error, cublasCreate_v2, &handle));
    check_bare(CALL_CUBLAS(cublas, &bare_error, cublasSetStream_v2, handle, native));
    check_bare(CALL_CUBLAS(cublas, &bare_error, cublasSetMathMode, handle,
                           BLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
}

static void tear_down(void) {
    CUcontext context = NULL;
    check_bare(CALL_CUBLAS(cublas, &bare_error, cublasDestroy_v2, handle));
    check_bare(CALL(&bare_error, cuCtxPopCurrent, &context));
    lw_stream_release(stream);
    lw_device_release(device);
}

// Varied elements, since a GPU multiplies zeros with less power and so at a higher clock.
static lw_array *matrices(lw_dtype dtype, int64_t count, int64_t rows, int64_t columns) {
    int64_t size = count * rows * columns;
    float *values = malloc((size_t)size * sizeof *values);
    require(values, "the host is out of memory");
    for (int64_t i = 0; i < size; i++) values[i] = (float)(i % 1009 - 504) / 503;

    LW_AUTO(lw_array) *floats =
        lw_from_host(device, LW_FLOAT32, 3, (int64_t[]){count, rows, columns}, values);
    free(values);
    return lw_astype(floats, dtype);
}

// The elements stay there after the export has ended, since no call writes the array.
static void *address_of(lw_array *x) {
    void *memory = NULL;
    uint64_t first = 0;
    uint64_t start = 0;
    LW_AUTO(lw_buffer) *buffer = lw_array_buffer(x, &first);
    check(lw_buffer_native(buffer, &memory, &start));
    return (char *)memory + start + first;
}

static void multiply_ours(const contest *both) {
    bool is_fast = both->type->computed == BLAS_COMPUTE_32F_FAST_TF32;
    LW_AUTO(lw_array) *product =
        lw_matmul(both->left, both->right, LW_OPTIONS(lw_matmul_options, .allow_tf32 = is_fast));
    require(product, lw_error_message());
}

static void multiply_bare(const contest *both) {
    static _Alignas(16) const float float_one[2] = {1, 0};
    static _Alignas(16) const double double_one[2] = {1, 0};
    static _Alignas(16) const double zero[2] = {0, 0};

    unsigned element = both->type->element;
    unsigned computed = both->type->computed;
    const void *one = computed == BLAS_COMPUTE_64F ? (const void *)double_one : float_one;
    int m = both->shape.columns;
    int n = both->shape.rows;
    int k = both->shape.depth;

    if (both->shape.count == 1) {
        check_bare(CALL_CUBLAS(cublas, &bare_error, cublasGemmEx, handle, BLAS_OP_N, BLAS_OP_N, m,
                               n, k, one, both->bare_right, element, m, both->bare_left, element, k,
                               zero, both->bare_result, element, m, computed, BLAS_GEMM_DEFAULT));
        return;
    }
    check_bare(CALL_CUBLAS(cublas, &bare_error, cublasGemmStridedBatchedEx, handle, BLAS_OP_N,
                           BLAS_OP_N, m, n, k, one, both->bare_right, element, m, (long long)m * k,
                           both->bare_left, element, k, (long long)k * n, zero, both->bare_result,
                           element, m, (long long)m * n, both->shape.count, computed,
                           BLAS_GEMM_DEFAULT));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double seconds_per_call(void (*multiply)(const contest *), const contest *both, int calls) {
    double start = now();
    for (int i = 0; i < calls; i++) multiply(both);
    check(lw_stream_synchronize(stream));
    return (now() - start) / calls;
}

static int64_t library_products(void) {
    int64_t count = 0;
    check(lw_device_counter(device, "library_products", &count));
    return count;
}

static void report(const contest *both) {
    int64_t before = library_products();
    seconds_per_call(multiply_ours, both, 1);
    require(library_products() == before + 1, "lw_matmul did not make one call of cuBLAS");

    seconds_per_call(multiply_bare, both, 1);
    int calls =
        (int)fmin(ceil(round_seconds / seconds_per_call(multiply_bare, both, 1)), MOST_CALLS);
    double ours = INFINITY;
    double bare = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        ours = fmin(ours, seconds_per_call(multiply_ours, both, calls));
        bare = fmin(bare, seconds_per_call(multiply_bare, both, calls));
    }

    const extents *shape = &both->shape;
    bool is_fast = both->type->computed == BLAS_COMPUTE_32F_FAST_TF32;
    printf("%-10s %3d x (%4d, %4d) @ (%4d, %4d) %10.2f us  bare %10.2f us  %.3f x the time\n",
           is_fast ? "tf32" : lw_dtype_name(both->type->dtype), shape->count, shape->rows,
           shape->depth, shape->depth, shape->columns, ours * 1e6, bare * 1e6, ours / bare);
}

static void compare(const number_type *type, extents shape) {
    LW_AUTO(lw_array) *left = matrices(type->dtype, shape.count, shape.rows, shape.depth);
    LW_AUTO(lw_array) *right = matrices(type->dtype, shape.count, shape.depth, shape.columns);
    LW_AUTO(lw_array) *result = matrices(type->dtype, shape.count, shape.rows, shape.columns);
    report(&(contest){type, shape, left, right, address_of(left), address_of(right),
                      address_of(result)});
}

int main(void) {
    set_up();
    printf("%s\n", lw_device_model(device));

    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (size_t j = 0; j < COUNT_OF(shapes); j++) compare(&types[i], shapes[j]);

    tear_down();
    return EXIT_SUCCESS;
}
