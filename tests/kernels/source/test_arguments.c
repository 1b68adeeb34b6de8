// How arguments reach a raw kernel, how long they live, and which are refused.
#include "tests/kernels/source/raw_fixtures.h"

#include <pthread.h>
#include <string.h>

static const char copy_and_add[] =
    "lw_kernel void f(int32_t *to, const int32_t *from, int32_t more) {\n"
    "    to[lw_global_id(0)] = from[lw_global_id(0)] + more;\n"
    "}";

ARRAY_TEST(a_signature_is_read_from_the_source) {
    LW_AUTO(lw_kernel) *f = kernel_of("typedef float real;\n"
                                      "lw_kernel void f(real const *restrict x, void *const y, "
                                      "lw_local short *tile, bool flag) {}",
                                      NULL);
    static const struct {
        const char *name;
        lw_parameter_kind kind;
        lw_dtype dtype;
    } expected[] = {{"x", LW_PARAMETER_READ, LW_FLOAT32},
                    {"y", LW_PARAMETER_WRITTEN, LW_INFER},
                    {"tile", LW_PARAMETER_LOCAL, LW_INT16},
                    {"flag", LW_PARAMETER_VALUE, LW_BOOL}};

    assert_int_equal(lw_kernel_parameter_count(f), 4);
    for (int32_t i = 0; i < 4; i++) {
        const char *name = NULL;
        lw_parameter_kind kind = 0;
        lw_dtype dtype = 0;
        assert_ok(lw_kernel_parameter(f, i, &name, &kind, &dtype));
        assert_string_equal(name, expected[i].name);
        assert_int_equal(kind, expected[i].kind);
        assert_int_equal(dtype, expected[i].dtype);
    }
    assert_error(lw_kernel_parameter(f, 4, NULL, NULL, NULL), LW_ERROR_INDEX, "has 4 parameters");
}

ARRAY_TEST(nested_structs_arrive_whole_by_value_and_in_memory) {
    typedef struct {
        int8_t a;
        double b;
        int16_t c;
    } inner;
    typedef struct {
        uint8_t tag;
        inner parts[2];
        float tail[3];
    } outer;
    lw_dtype inner_dtype = lw_dtype_struct(
        "inner", 3, (lw_field[]){{"a", LW_INT8}, {"b", LW_FLOAT64}, {"c", LW_INT16}});
    lw_dtype dtype = lw_dtype_struct(
        "outer", 3,
        (lw_field[]){{"tag", LW_UINT8}, {"parts", inner_dtype, 2}, {"tail", LW_FLOAT32, 3}});

    LW_AUTO(lw_kernel) *f =
        kernel_of("lw_kernel void f(int8_t byte, double *out, outer given, const outer *stored) {\n"
                  "    out[0] = byte; out[1] = given.parts[1].b; out[2] = given.tail[2];\n"
                  "    out[3] = stored[1].parts[1].c; out[4] = sizeof(inner);\n"
                  "}",
                  LW_OPTIONS(lw_program_options, .struct_count = 1, .structs = &dtype));

    static const outer elements[2] = {{.parts = {{0}, {.b = 2.5}}, .tail = {0, 0, 4}},
                                      {.parts = {{0}, {.c = -6}}}};
    LW_AUTO(lw_buffer) *stored = holding(elements, sizeof elements);
    LW_AUTO(lw_buffer) *out = zeroed(40);
    assert_ok(lw_kernel_launch(f, stream, GRID(1, 1),
                               WITH(LW_VALUE(LW_INT8, &(int8_t){-1}), LW_BUFFER(out, 0),
                                    LW_VALUE(dtype, elements), LW_BUFFER(stored, 0))));
    assert_holds(out, double, -1, 2.5, 4, -6, 24);
}

ARRAY_TEST(a_scalar_has_the_width_of_its_parameter) {
    LW_AUTO(lw_kernel) *f = kernel_of(
        "lw_kernel void f(float *x, float factor) { x[lw_global_id(0)] *= factor; }", NULL);
    LW_AUTO(lw_buffer) *x = HOLDING(float, 2, 4);

    assert_error(lw_kernel_launch(f, stream, GRID(2, 1),
                                  WITH(LW_BUFFER(x, 0), LW_VALUE(LW_FLOAT64, &(double){1.5}))),
                 LW_ERROR_DTYPE,
                 "kernel \"f\", argument 1 (factor): it takes float32, not float64");
    assert_ok(lw_kernel_launch(f, stream, GRID(2, 1),
                               WITH(LW_BUFFER(x, 0), LW_VALUE(LW_FLOAT32, &(float){1.5F}))));
    assert_holds(x, float, 3, 6);
}

ARRAY_TEST(a_buffer_is_passed_from_any_aligned_offset) {
    LW_AUTO(lw_kernel) *f = kernel_of(copy_and_add, NULL);
    LW_AUTO(lw_buffer) *x = HOLDING(int32_t, 1, 2, 3, 4, 5);
    assert_ok(lw_kernel_launch(f, stream, GRID(2, 1),
                               WITH(LW_BUFFER(x, 12), LW_BUFFER(x, 4), INT32(10))));
    assert_holds(x, int32_t, 1, 2, 3, 12, 13);
}

// A prepared launch is refused for the same reason, and nothing reaches the device.
static void assert_refused(lw_kernel *f, lw_status status, const char *words, const lw_grid *grid,
                           int32_t count, const lw_argument *arguments) {
    int64_t launches = counter("launches");
    assert_error(lw_kernel_launch(f, stream, grid, count, arguments), status, words);
    assert_error(!lw_launch_create(f, grid, count, arguments), status, words);
    assert_int_equal(counter("launches"), launches);
}

ARRAY_TEST(bad_arguments_are_refused_before_the_launch) {
    LW_AUTO(lw_kernel) *f = kernel_of(copy_and_add, NULL);
    LW_AUTO(lw_buffer) *buffer = zeroed(16);
    const lw_grid *one = GRID(1, 1);
    lw_argument x = LW_BUFFER(buffer, 0);
    lw_argument floats = {LW_ARGUMENT_BUFFER, LW_FLOAT32, .buffer = buffer};
    lw_argument too_long = {LW_ARGUMENT_BUFFER, .buffer = buffer, .offset = 4, .size = UINT64_MAX};

    assert_refused(f, LW_ERROR_ARGUMENT, "takes 3 arguments, not 2", one, WITH(x, x));
    assert_refused(f, LW_ERROR_ARGUMENT, "(more): it takes a value, not a buffer", one,
                   WITH(x, x, x));
    assert_refused(f, LW_ERROR_ARGUMENT, "0 is no kind", one, WITH(x, x, {0}));
    assert_refused(f, LW_ERROR_ARGUMENT, "the value is NULL", one,
                   WITH(x, x, LW_VALUE(LW_INT32, NULL)));
    assert_refused(f, LW_ERROR_DTYPE, "takes int32, not float32", one, WITH(x, floats, INT32(0)));
    assert_refused(f, LW_ERROR_INDEX, "outside a buffer of 16", one,
                   WITH(x, LW_BUFFER(buffer, 20), INT32(0)));
    assert_refused(f, LW_ERROR_INDEX, "outside a buffer of 16", one, WITH(x, too_long, INT32(0)));
    assert_refused(f, LW_ERROR_ARGUMENT, "not aligned to the 4", one,
                   WITH(x, LW_BUFFER(buffer, 2), INT32(0)));

    lw_buffer *failed = lw_buffer_create(device, UINT64_MAX);
    assert_refused(f, LW_ERROR_MEMORY, "lw_buffer_create", one,
                   WITH(x, LW_BUFFER(failed, 0), INT32(0)));
}

ARRAY_TEST(a_bad_grid_is_refused_before_the_launch) {
    LW_AUTO(lw_kernel) *f = kernel_of(copy_and_add, NULL);
    LW_AUTO(lw_buffer) *buffer = zeroed(16);
    const lw_argument all[] = {LW_BUFFER(buffer, 0), LW_BUFFER(buffer, 0), INT32(0)};

    assert_refused(f, LW_ERROR_ARGUMENT, "takes groups of 1 to",
                   GRID(1, kernel_property(f, "max_group_size") + 1), 3, all);
    assert_refused(f, LW_ERROR_ARGUMENT, "not 0 x 1 x 1", GRID(1, 0), 3, all);
    assert_refused(f, LW_ERROR_ARGUMENT, "negative", GRID(-1, 1), 3, all);
    assert_refused(f, LW_ERROR_ARGUMENT, "groups in dimension 0", GRID(1LL << 32, 1), 3, all);
    assert_refused(f, LW_ERROR_ARGUMENT, "its ndim is 0",
                   LW_OPTIONS(lw_grid, .groups = {1, 2}, .group_size = {1, 1}), 3, all);
    assert_ok(lw_kernel_launch(f, stream, GRID(0, 1), 3, all));
}

ARRAY_TEST(a_buffer_or_a_stream_of_another_device_is_refused) {
    LW_AUTO(lw_device) *other = is_backend("host") ? NULL : lw_device_open("host");
    if (!other) skip();

    LW_AUTO(lw_kernel) *f = kernel_of(copy_and_add, NULL);
    LW_AUTO(lw_buffer) *ours = zeroed(4);
    LW_AUTO(lw_buffer) *theirs = lw_buffer_create(other, 4);
    LW_AUTO(lw_stream) *elsewhere = lw_device_stream(other);
    assert_refused(f, LW_ERROR_ARGUMENT, "host:0", GRID(1, 1),
                   WITH(LW_BUFFER(ours, 0), LW_BUFFER(theirs, 0), INT32(0)));
    assert_error(lw_kernel_launch(f, elsewhere, GRID(1, 1),
                                  WITH(LW_BUFFER(ours, 0), LW_BUFFER(ours, 0), INT32(0))),
                 LW_ERROR_ARGUMENT, "the kernel belongs to");
}

ARRAY_TEST(a_prepared_launch_keeps_its_kernel_buffers_and_values) {
    lw_kernel *f = kernel_of(copy_and_add, NULL);
    lw_buffer *from = HOLDING(int32_t, 1, 2, 3);
    LW_AUTO(lw_buffer) *to = zeroed(12);
    int32_t more = 0;
    LW_AUTO(lw_launch) *copy = lw_launch_create(
        f, GRID(3, 1), WITH(LW_BUFFER(to, 0), LW_BUFFER(from, 0), LW_VALUE(LW_INT32, &more)));

    more = 100;
    lw_kernel_release(f);
    lw_buffer_release(from);
    LW_AUTO(lw_buffer) *successor = HOLDING(int32_t, 9, 9, 9);

    assert_ok(lw_launch_run(copy, stream));
    assert_holds(to, int32_t, 1, 2, 3);
    assert_holds(successor, int32_t, 9, 9, 9);
}

typedef struct counting_thread {
    lw_kernel *kernel;
    lw_buffer *buffer;
    int32_t number;
    lw_status status;
} counting_thread;

enum { LAUNCHES_PER_THREAD = 1000 };

static void *add_own_number(void *context) {
    counting_thread *own = context;
    LW_AUTO(lw_stream) *own_stream = lw_stream_create(device);
    lw_argument cell = LW_BUFFER(own->buffer, 0);
    for (int i = 0; i < LAUNCHES_PER_THREAD && own->status == LW_OK; i++)
        own->status = lw_kernel_launch(own->kernel, own_stream, GRID(1, 1),
                                       WITH(cell, cell, INT32(own->number)));
    return NULL;
}

ARRAY_TEST(threads_that_share_a_kernel_keep_their_own_arguments) {
    LW_AUTO(lw_kernel) *f = kernel_of(copy_and_add, NULL);
    counting_thread work[8];
    pthread_t threads[8];
    for (int32_t i = 0; i < 8; i++) {
        work[i] = (counting_thread){f, zeroed(4), i + 1};
        assert_int_equal(pthread_create(&threads[i], NULL, add_own_number, &work[i]), 0);
    }
    for (int32_t i = 0; i < 8; i++) pthread_join(threads[i], NULL);

    for (int32_t i = 0; i < 8; i++) {
        assert_int_equal(work[i].status, LW_OK);
        assert_holds(work[i].buffer, int32_t, (i + 1) * LAUNCHES_PER_THREAD);
        lw_buffer_release(work[i].buffer);
    }
}

int main(void) {
    return run_all_tests(open_stream, close_stream);
}
