// A program of the first release. It changes only by the upgrade steps of CHANGELOG.md.
//
// It is built with the latest release's declarations, which api.txt holds, and so stands for a
// binary of that time; and again with today's headers. It takes one argument, a file that it may
// write.
#include <lanewise/lanewise.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == LW_OK)

// A count and a list.
#define LIST(type, ...)                                                                            \
    (int32_t)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)), (type[]) {                            \
        __VA_ARGS__                                                                                \
    }
#define SHAPE(...) LIST(int64_t, __VA_ARGS__)
#define AXES(...) LIST(int32_t, __VA_ARGS__)

#define ITEMS(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})
#define HOLDS(array, type, ...) check(holds(array, ITEMS(type, __VA_ARGS__)), #array, __LINE__)
#define VECTOR(dtype, type, ...) vector(dtype, LIST(type, __VA_ARGS__))

static lw_device *device;

static void check(int holds, const char *text, int line) {
    if (holds) return;

    printf("line %d: %s is wrong. The last error: %s\n", line, text, lw_error_message());
    exit(1);
}

// Arrays are kept until the end, so that calls can nest.
static lw_array *kept[256];
static int kept_count;

static lw_array *keep(lw_array *array) {
    CHECK(array != NULL && kept_count < 256);
    return kept[kept_count++] = array;
}

static lw_array *vector(lw_dtype dtype, int64_t count, const void *items) {
    return keep(lw_from_host(device, dtype, 1, &count, items));
}

// Takes over `array`.
static int holds(lw_array *array, const void *expected, size_t size) {
    unsigned char items[256];
    return lw_array_read(keep(array), items, size) == LW_OK && memcmp(items, expected, size) == 0;
}

static lw_array *two_by_three(void) {
    return keep(lw_reshape(VECTOR(LW_FLOAT32, float, 1, 2, 3, 4, 5, 6), SHAPE(2, 3)));
}

static void devices(void) {
    static const char *const properties[] = {
        "gpu",           "float64",        "memory_bytes",       "max_buffer_bytes",
        "compute_units", "max_group_size", "local_memory_bytes", "constant_bytes",
        "atomics64",     "dlpack_type",
    };
    static const char *const counters[] = {
        "launches",        "library_products",  "compiles",        "memory_cache_hits",
        "disk_cache_hits", "allocated_bytes",   "live_bytes",      "driver_allocations",
        "pool_bytes",      "pool_cached_bytes", "pool_peak_bytes", "pool_limit_bytes",
    };
    int64_t value;
    for (int i = 0; i < 10; i++) OK(lw_device_property(device, properties[i], &value));
    for (int i = 0; i < 12; i++) OK(lw_device_counter(device, counters[i], &value));
    for (int i = 0; i < lw_counter_count(); i++)
        OK(lw_device_counter(device, lw_counter_name(i), &value));

    LW_AUTO(lw_device) *again = lw_device_open(lw_device_name(device));
    CHECK(lw_device_equal(device, again) && *lw_device_model(device) && *lw_version());
    CHECK(lw_backend_count() >= 3 && lw_backend_name(0));
}

static void errors(void) {
    LW_AUTO(lw_array) *sum = lw_add(two_by_three(), VECTOR(LW_FLOAT32, float, 1, 2));
    CHECK(lw_negative(sum) == NULL && lw_error_status() == LW_ERROR_SHAPE);
    CHECK(strstr(lw_error_message(), "lw_add") != NULL);

    CHECK(lw_device_open("no-such-backend") == NULL);
    CHECK(lw_eval(device, "1 +", 0, NULL, NULL) == NULL && lw_error_status() == LW_ERROR_SYNTAX);

    lw_array *beyond = keep(lw_take(two_by_three(), 1, VECTOR(LW_INT64, int64_t, 3)));
    CHECK(lw_array_check(beyond) == LW_ERROR_INDEX);
    CHECK(lw_error_set(LW_OK, NULL) == LW_OK && lw_error_status() == LW_OK);
}

static void dtypes(void) {
    CHECK(lw_dtype_find("bfloat16") == LW_BFLOAT16 && lw_dtype_size(LW_COMPLEX128) == 16);
    CHECK(lw_promote_types(LW_UINT8, LW_INT8) == LW_INT16 && !lw_can_cast(LW_INT64, LW_INT32));
    CHECK(lw_dtype_kind(LW_UINT16) == LW_KIND_UNSIGNED && lw_isdtype(LW_INT8, "integral"));
    CHECK(lw_result_type(LW_ARRAYS(two_by_three(), keep(lw_float(1)))) == LW_FLOAT32);

    lw_float_info floats = {.size = sizeof floats};
    lw_integer_info integers = {.size = sizeof integers};
    CHECK(lw_finfo(LW_FLOAT16, &floats) == LW_OK && floats.max == 65504 && floats.bits == 16);
    CHECK(lw_iinfo(LW_INT8, &integers) == LW_OK && integers.min == -128 && integers.max == 127);

    lw_field field;
    int64_t offset;
    lw_dtype point =
        lw_dtype_struct("point", 2, (lw_field[]){{"id", LW_INT8, 0}, {"place", LW_FLOAT32, 3}});
    OK(lw_dtype_field(point, 1, &field, &offset));
    CHECK(lw_dtype_size(point) == 16 && offset == 4 && field.length == 3);
}

static void views_and_shapes(void) {
    lw_array *x = two_by_three(), *columns = keep(lw_matrix_transpose(x));
    CHECK(lw_array_ndim(columns) == 2 && lw_array_size(columns) == 6);
    CHECK(lw_array_shape(columns)[0] == 3 && lw_array_strides(columns)[1] == 12);
    CHECK(lw_array_writable(columns) && !lw_array_writable(keep(lw_read_only(x))));

    lw_subscript last_row_backwards[] = {
        {.kind = LW_SUBSCRIPT_INTEGER, .index = -1},
        {.kind = LW_SUBSCRIPT_SLICE, .start = INT64_MAX, .stop = INT64_MIN, .step = -1},
    };
    HOLDS(lw_get(x, 2, last_row_backwards), float, 6, 5, 4);

    OK(lw_assign(keep(lw_index(x, 0, 0)), keep(lw_int(0))));
    HOLDS(lw_concat(LW_ARRAYS(keep(lw_slice(x, 0, 1, 2, 1)), x), 0), float, 4, 5, 6, 0, 0, 0, 4, 5,
          6);
}

static void maps_and_folds(void) {
    lw_array *x = two_by_three(), *squares = keep(lw_multiply(x, x));
    HOLDS(lw_where(keep(lw_greater(x, keep(lw_float(4.5)))), keep(lw_int(0)), squares), float, 1, 4,
          9, 16, 0, 0);
    HOLDS(lw_eval(device, "sum(x * x, axis=1) + k", 2, (const char *[]){"x", "k"},
                  (lw_array *[]){x, keep(lw_int(1))}),
          float, 15, 78);

    lw_array *sums = lw_sum(x, AXES(0), LW_OPTIONS(lw_reduce_options, .keepdims = 1));
    CHECK(lw_array_ndim(sums) == 2 && lw_evaluate(1, &sums) == LW_OK);
    HOLDS(sums, float, 5, 7, 9);
    HOLDS(lw_argmax(x, LW_ALL_AXES, NULL, NULL), int64_t, 5);
    HOLDS(lw_vecdot(x, x, -1), float, 14, 77);

    lw_array *total = NULL;
    HOLDS(lw_cumulative_sum(x, 1,
                            LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY,
                                       .carry = keep(lw_int(10)), .total = &total)),
          float, 10, 11, 13, 10, 14, 19);
    HOLDS(total, float, 16, 25);
}

// y[i] = y[i - 1] / 2 + x[i], by an operator that does not commute.
static void own_operator(void) {
    lw_dtype step =
        lw_dtype_struct("step", 2, (lw_field[]){{"a", LW_FLOAT32, 0}, {"b", LW_FLOAT32, 0}});
    LW_AUTO(lw_function) *then = lw_function_create(
        "then", "step then(step p, step q) { step r = {p.a * q.a, p.b * q.a + q.b}; return r; }", 1,
        &step);
    LW_AUTO(lw_operator) *op = lw_operator_create(then, (float[]){1, 0}, 0);
    CHECK(lw_function_arity(then) == 2 && lw_operator_dtype(op) == step);

    lw_array *x = VECTOR(LW_FLOAT32, float, 0, 1, 2, 3);
    lw_array *steps = keep(lw_zip(step, LW_ARRAYS(keep(lw_float(0.5)), x)));
    HOLDS(lw_array_field(keep(lw_scan(op, steps, 0, NULL)), "b"), float, 0, 1, 2.5F, 4.25F);
}

static void indices_and_order(void) {
    lw_array *keys = VECTOR(LW_INT32, int32_t, 2, 0, 2, 1), *sorted, *moved, *count;
    lw_array *x = VECTOR(LW_INT32, int32_t, 10, 20, 30, 40);
    OK(lw_sort_by_key(keys, 0, x, LW_OPTIONS(lw_sort_options, .descending = 1), &sorted, &moved));
    HOLDS(sorted, int32_t, 2, 2, 1, 0);
    HOLDS(moved, int32_t, 10, 30, 40, 20);

    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_INT32);
    lw_array *totals = VECTOR(LW_INT32, int32_t, 1, 1, 1);
    OK(lw_scatter(totals, 0, keys, x,
                  LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_COMBINE, .op = sum)));
    HOLDS(lw_array_retain(totals), int32_t, 21, 41, 41);

    HOLDS(lw_filter(x, 0, VECTOR(LW_BOOL, uint8_t, 0, 1, 0, 1), 3, &count), int32_t, 20, 40, 0);
    HOLDS(count, int64_t, 2);
    HOLDS(lw_bincount(keys, 4, NULL), int64_t, 1, 1, 2, 0);
    HOLDS(lw_searchsorted(x, keep(lw_int(20)),
                          LW_OPTIONS(lw_searchsorted_options, .flags = LW_SEARCH_RIGHT)),
          int64_t, 2);
}

// Words 1 to 3 of Philox4x32-10 for a key and a counter of zeros.
static void random_numbers(void) {
    HOLDS(lw_random_bits(device, LW_UINT32, SHAPE(3), 0,
                         LW_OPTIONS(lw_random_options, .sequence = 0, .first_item = 1)),
          uint32_t, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8);
}

static void files(const char *path) {
    lw_dtype dtype;
    int32_t ndim;
    int64_t shape[LW_MAX_DIMS];
    OK(lw_save(two_by_three(), path));
    OK(lw_npy_describe(path, &dtype, &ndim, shape));
    CHECK(dtype == LW_FLOAT32 && ndim == 2 && shape[1] == 3);

    OK(lw_save_rows(keep(lw_load_rows(device, path, 1, 1)), path, 0));
    HOLDS(lw_load(device, path), float, 4, 5, 6, 4, 5, 6);
    CHECK(remove(path) == 0);
}

static void raw_kernels(void) {
    const char *source = "lw_kernel void scale(T *x, T factor) { x[lw_global_id(0)] *= factor; }";
    const lw_template_argument type = {"T", LW_FLOAT32, NULL};
    LW_AUTO(lw_program) *program =
        lw_program_create(device, "scale", source,
                          LW_OPTIONS(lw_program_options, .template_count = 1, .templates = &type));
    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "scale", NULL);
    CHECK(lw_kernel_parameter_count(kernel) == 2);

    float items[] = {1, 2, 3}, factor = 2;
    const lw_grid grid = {.size = sizeof grid, .ndim = 1, .groups = {3}, .group_size = {1}};
    LW_AUTO(lw_stream) *stream = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, sizeof items);
    OK(lw_buffer_write(buffer, 0, items, sizeof items, stream));
    OK(lw_kernel_launch(kernel, stream, &grid, 2,
                        (lw_argument[]){LW_BUFFER(buffer, 0), LW_VALUE(LW_FLOAT32, &factor)}));

    LW_AUTO(lw_event) *done = lw_event_record(stream);
    OK(lw_event_synchronize(done));
    lw_array *x = lw_array_from_buffer(device, LW_FLOAT32, SHAPE(3), NULL, buffer, 0);
    OK(lw_kernel_apply(kernel, &grid, LW_ARRAYS(x, keep(lw_float(10)))));
    HOLDS(x, float, 20, 40, 60);
}

static void shared_memory(void) {
    void *address;
    lw_array *shared = lw_to_shared(VECTOR(LW_FLOAT32, float, 1, 2), device);
    OK(lw_array_map(shared, &address));
    ((float *)address)[1] = INFINITY;
    OK(lw_array_unmap(shared));
    HOLDS(shared, float, 1, INFINITY);

    lw_array *x = VECTOR(LW_FLOAT32, float, 1, 2);
    lw_array *same = lw_from_dlpack(device, lw_to_dlpack(x, LW_DLPACK_DEFAULT_STREAM));
    OK(lw_array_write(x, ITEMS(float, 3, 4)));
    HOLDS(same, float, 3, 4);
}

int main(int count, char **arguments) {
    device = lw_device_open(NULL);
    CHECK(device != NULL && count == 2);

    devices();
    errors();
    dtypes();
    views_and_shapes();
    maps_and_folds();
    own_operator();
    indices_and_order();
    random_numbers();
    files(arguments[1]);
    raw_kernels();
    shared_memory();

    while (kept_count > 0) lw_array_release(kept[--kept_count]);
    OK(lw_device_synchronize(device));
    OK(lw_pool_trim(device));
    lw_device_release(device);
    return 0;
}
