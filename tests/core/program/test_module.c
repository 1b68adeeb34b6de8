// Compiling, caching and launching on a real backend.
#include "core/memory/buffer.h"
#include "tests/core/fixtures.h"

#include <stdlib.h>
#include <string.h>

// Each group writes its number and all the arguments to a row of the buffer.
static const char echo_source[] =
    "typedef struct { int8_t a; int64_t b; int16_t c; } padded;\n"
    "#define ECHO(P, AND) P(0, uint8_t, byte) AND() P(1, LW_GLOBAL int32_t *, memory) AND() \\\n"
    "    P(2, float, factor) AND() P(3, padded, fields) AND() P(4, uint64_t, start) AND() \\\n"
    "    P(5, LW_GLOBAL int32_t *, unused)\n"
    "LW_KERNEL(echo, 1, ECHO) {\n"
    "    LW_GLOBAL int32_t *row = memory + start / 4 + 6 * lw_group_id();\n"
    "    row[0] = (int32_t)lw_group_id();\n"
    "    row[1] = byte;\n"
    "    row[2] = (int32_t)(factor * 4);\n"
    "    row[3] = fields.a;\n"
    "    row[4] = (int32_t)(fields.b >> 32);\n"
    "    row[5] = fields.c;\n"
    "}\n";

enum { ROWS = 3, ROW_LENGTH = 6, ECHO_SIZE = sizeof(int32_t) * ROWS * ROW_LENGTH };

static int set_up(void **state) {
    if (create_scratch(state) != 0) return -1;
    setenv("LANEWISE_CACHE_DIR", scratch_path("cache"), 1);
    return open_device(state);
}

static int tear_down(void **state) {
    return close_device(state) | remove_scratch(state);
}

static lw_status launch_echo(lw_buffer *rows, uint8_t byte, lw_stream *stream) {
    kernel *echo = NULL;
    lw_status status = kernel_of(device, echo_source, "echo", &echo);
    if (status != LW_OK) return status;

    const struct {
        int8_t a;
        int64_t b;
        int16_t c;
    } fields = {-10, INT64_C(20) << 32, 30};
    const float factor = 1.5F;
    const uint64_t start = buffer_start(rows);
    LW_AUTO(lw_buffer) *empty = lw_buffer_create(device, 0);

    const launch_argument arguments[] = {
        {&byte, sizeof byte},     {.buffer = rows, .written = true},
        {&factor, sizeof factor}, {&fields, sizeof fields},
        {&start, sizeof start},   {.buffer = empty},
    };
    const launch_shape shape = {{ROWS, 1, 1}, {1, 1, 1}};
    return launch(stream, echo, &shape, COUNT_OF(arguments), arguments);
}

static bool holds_echo(lw_buffer *rows, uint8_t byte) {
    int32_t found[ROWS][ROW_LENGTH];
    if (lw_buffer_read(rows, 0, found, sizeof found, stream_of(device)) != LW_OK) return false;

    for (int32_t row = 0; row < ROWS; row++) {
        const int32_t expected[ROW_LENGTH] = {row, byte, 6, -10, 20, 30};
        if (memcmp(found[row], expected, sizeof expected) != 0) return false;
    }
    return true;
}

static void assert_echo_works(void) {
    LW_AUTO(lw_buffer) *rows = buffer_of_words(ECHO_SIZE, 0, stream_of(device));
    assert_ok(launch_echo(rows, 200, stream_of(device)));
    assert_true(holds_echo(rows, 200));
}

TEST(arguments_of_every_alignment_reach_each_group) {
    assert_echo_works();
}

TEST(a_device_that_is_opened_again_compiles_nothing) {
    assert_echo_works();
    close_device(NULL);
    assert_int_equal(open_device(NULL), 0);

    assert_echo_works();
    assert_int_equal(counter("compiles"), 0);
    assert_int_equal(counter("disk_cache_hits"), 1);
}

static bool launch_often(int number) {
    LW_AUTO(lw_stream) *own = lw_stream_create(device);
    LW_AUTO(lw_buffer) *rows = lw_buffer_create(device, ECHO_SIZE);
    if (!own || !rows) return false;

    lw_stream *stream = number % 2 ? own : stream_of(device);
    for (int i = 1; i <= 200; i++) {
        if (launch_echo(rows, (uint8_t)number, stream) != LW_OK) return false;
        if (i % 50 == 0 && !holds_echo(rows, (uint8_t)number)) return false;
    }
    return true;
}

TEST(threads_that_share_a_kernel_keep_their_own_arguments) {
    assert_echo_works();
    run_on_threads(8, launch_often);
}

TEST(faulty_source_fails_with_the_compilers_log) {
    kernel *found = NULL;
    assert_error(
        kernel_of(device, "LW_FUNCTION int f(void) { return undeclared_name; }\n", "f", &found),
        LW_ERROR_COMPILE, "undeclared_name");
}

int main(void) {
    return run_all_tests(set_up, tear_down);
}
