// Checks of what a prelude adds for raw kernels. The kernels are in check_kernels/.
#include "tools/check/check.h"

#include "arguments.text.h"
#include "atomics.text.h"
#include "barriers.text.h"
#include "constants.text.h"
#include "ids.text.h"

#include <string.h>

enum { MAX_RESULTS = 8192 };

#define LINE_OF(count, threads)                                                                    \
    (&(lw_grid){.size = sizeof(lw_grid), .groups = {count}, .group_size = {threads}})

// A program's one kernel, which has the program's name, and a buffer for its int64 results.
typedef struct subject {
    lw_program *program;
    lw_kernel *kernel;
    int64_t max_group_size;
    lw_buffer *out;
} subject;

static void subject_release(subject *built) {
    lw_buffer_release(built->out);
    lw_kernel_release(built->kernel);
    lw_program_release(built->program);
}
#define AUTO_SUBJECT(name) __attribute__((cleanup(subject_release))) subject name = {0}

static verdict build(lw_device *device, const char *name, const char *source,
                     const lw_program_options *options, subject *built) {
    built->program = lw_program_create(device, name, source, options);
    if (!built->program && strstr(lw_error_message(), "has no raw kernels"))
        return skip("the prelude has no raw kernels");

    built->kernel = lw_program_kernel(built->program, name, NULL);
    MUST(lw_kernel_property(built->kernel, "max_group_size", &built->max_group_size));

    // The pool may hand out an earlier check's results, which must not pass for this one's.
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    uint64_t size = MAX_RESULTS * sizeof(int64_t);
    built->out = lw_buffer_create(device, size);
    MUST(lw_buffer_fill(built->out, 0, &(uint8_t){0xff}, 1, size, stream));
    return PASSED;
}

static int64_t group_size_up_to(const subject *built, int64_t wanted) {
    return built->max_group_size < wanted ? built->max_group_size : wanted;
}

static verdict expect_results(const char *what, const int64_t *expected, int64_t count,
                              const subject *built, lw_stream *stream) {
    int64_t seen[MAX_RESULTS];
    MUST(lw_buffer_read(built->out, 0, seen, (uint64_t)count * sizeof *seen, stream));
    return expect_numbers(what, expected, seen, count);
}

verdict check_arguments(lw_device *device, lw_stream *stream) {
    static const lw_field fields[] = {{"tag", LW_INT8}, {"wide", LW_INT64}, {"parts", LW_INT16, 3}};
    static const struct {
        int8_t tag;
        int64_t wide;
        int16_t parts[3];
    } records[] = {{-6, 7LL << 40, {0, 0, -8}}, {9, -(10LL << 40), {0, 0, 11}}};
    static const int64_t expected[] = {-1, 2LL << 40, -300,          4, 250, -6, 7LL << 40,
                                       -8, 9,         -(10LL << 40), 11};

    lw_dtype record = lw_dtype_struct("record", COUNT_OF(fields), fields);
    AUTO_SUBJECT(built);
    STEP(build(device, "arguments", arguments_text,
               LW_OPTIONS(lw_program_options, .struct_count = 1, .structs = &record), &built));

    LW_AUTO(lw_buffer) *in_memory = lw_buffer_create(device, sizeof records);
    MUST(lw_buffer_write(in_memory, 0, records, sizeof records, stream));

    const lw_argument arguments[] = {
        LW_BUFFER(built.out, 0),
        LW_VALUE(LW_INT8, &(int8_t){-1}),
        LW_VALUE(LW_INT64, &(int64_t){2LL << 40}),
        LW_VALUE(LW_INT16, &(int16_t){-300}),
        LW_VALUE(record, &records[0]),
        LW_VALUE(LW_FLOAT32, &(float){4.5F}),
        LW_BUFFER(in_memory, sizeof records[0]),
        LW_VALUE(LW_UINT8, &(uint8_t){250}),
    };
    MUST(lw_kernel_launch(built.kernel, stream, LINE_OF(1, 1), COUNT_OF(arguments), arguments));
    return expect_results("the arguments", expected, COUNT_OF(expected), &built, stream);
}

// Gives the number of facts, which are those of ids.kernel.
static int64_t list_ids(const lw_grid *grid, int64_t *facts) {
    int64_t threads = 1;
    for (int axis = 0; axis < 3; axis++) threads *= grid->groups[axis] * grid->group_size[axis];

    int64_t count = 0;
    for (int64_t thread = 0; thread < threads; thread++) {
        int64_t rest = thread;
        for (int axis = 0; axis < 3; axis++) {
            int64_t size = grid->group_size[axis];
            int64_t groups = grid->groups[axis];
            facts[count++] = rest % size;
            facts[count++] = size;
            facts[count++] = rest / size % groups;
            facts[count++] = groups;
            rest /= size * groups;
        }
    }
    return count;
}

verdict check_ids(lw_device *device, lw_stream *stream) {
    AUTO_SUBJECT(built);
    STEP(build(device, "ids", ids_text, NULL, &built));

    lw_grid grid = {.size = sizeof grid, .ndim = 3, .groups = {3, 4, 2}, .group_size = {4, 2, 3}};
    if (built.max_group_size < 4 * 2 * 3)
        for (int axis = 0; axis < 3; axis++) grid.group_size[axis] = 1;
    MUST(lw_kernel_launch(built.kernel, stream, &grid, 1, &LW_BUFFER(built.out, 0)));

    int64_t expected[MAX_RESULTS];
    int64_t count = list_ids(&grid, expected);
    return expect_results("the ids, 12 to a thread", expected, count, &built, stream);
}

verdict check_barriers(lw_device *device, lw_stream *stream) {
    enum { GROUPS = 32 };
    STEP(require_property(device, "local_memory_bytes"));
    AUTO_SUBJECT(built);
    STEP(build(device, "barriers", barriers_text, NULL, &built));

    int64_t size = group_size_up_to(&built, 256);
    const lw_argument arguments[] = {LW_BUFFER(built.out, 0),
                                     LW_LOCAL_BYTES((uint64_t)size * sizeof(int32_t)),
                                     LW_LOCAL_BYTES((uint64_t)size * sizeof(int64_t))};
    MUST(lw_kernel_launch(built.kernel, stream, LINE_OF(GROUPS, size), 3, arguments));

    int64_t expected[MAX_RESULTS];
    for (int64_t i = 0; i < GROUPS * size; i++) {
        int64_t group = i / size;
        int64_t other = size - 1 - i % size;
        expected[i] = group * size + other + 1000 * other + 1000000 * group;
    }
    return expect_results("the sums", expected, GROUPS * size, &built, stream);
}

// The cells of atomics.kernel.
enum { ADD, MIN, MAX, AND, OR, XOR, LOOPED, THROUGH_LOCAL, DISPLACED, LEFT_BEHIND, CELLS };

static void apply_atomics(int64_t *cells, int64_t value) {
    cells[ADD] += value;
    if (value < cells[MIN]) cells[MIN] = value;
    if (value > cells[MAX]) cells[MAX] = value;
    cells[AND] &= value;
    cells[OR] |= value;
    cells[XOR] ^= value;
    cells[LOOPED] = cells[THROUGH_LOCAL] = cells[DISPLACED] = cells[ADD];
}

// Moves numbers to a new buffer of `dtype`, int32 or int64. The low bytes come first.
static lw_buffer *pack(lw_device *device, lw_stream *stream, lw_dtype dtype, const int64_t *numbers,
                       int64_t count) {
    size_t width = (size_t)lw_dtype_size(dtype);
    char packed[MAX_RESULTS * sizeof *numbers];
    for (int64_t i = 0; i < count; i++) memcpy(packed + i * width, &numbers[i], width);

    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, count * width);
    if (lw_buffer_write(buffer, 0, packed, count * width, stream) != LW_OK) return NULL;
    return lw_buffer_retain(buffer);
}

static lw_status read_cells(lw_buffer *cells, lw_dtype dtype, int64_t *seen, lw_stream *stream) {
    if (dtype == LW_INT64) return lw_buffer_read(cells, 0, seen, CELLS * sizeof *seen, stream);

    int32_t narrow[CELLS];
    TRY(lw_buffer_read(cells, 0, narrow, sizeof narrow, stream));
    for (int i = 0; i < CELLS; i++) seen[i] = narrow[i];
    return LW_OK;
}

// The values have both signs, and are multiples of `unit`.
static verdict check_atomics(lw_device *device, lw_stream *stream, lw_dtype dtype, int64_t unit) {
    enum { GROUPS = 31 };
    const lw_template_argument type = {"T", dtype};
    AUTO_SUBJECT(built);
    STEP(build(device, "atomics", atomics_text,
               LW_OPTIONS(lw_program_options, .template_count = 1, .templates = &type), &built));

    int64_t size = group_size_up_to(&built, 64);
    int64_t threads = GROUPS * size;
    int64_t numbers[MAX_RESULTS];
    for (int64_t i = 0; i < threads; i++) numbers[i] = (i * 37 % 101 * 4 - 159) * unit;

    int64_t expected[CELLS] = {[AND] = -1};
    LW_AUTO(lw_buffer) *cells = pack(device, stream, dtype, expected, CELLS);
    LW_AUTO(lw_buffer) *values = pack(device, stream, dtype, numbers, threads);
    MUST(made(cells));
    MUST(made(values));

    float count = 0;
    MUST(lw_buffer_write(built.out, 0, &count, sizeof count, stream));
    const lw_argument arguments[] = {LW_BUFFER(cells, 0), LW_BUFFER(values, 0),
                                     LW_BUFFER(built.out, 0)};
    MUST(lw_kernel_launch(built.kernel, stream, LINE_OF(GROUPS, size), 3, arguments));

    int64_t seen[CELLS] = {0};
    MUST(read_cells(cells, dtype, seen, stream));
    seen[DISPLACED] += seen[LEFT_BEHIND];
    for (int64_t i = 0; i < threads; i++) apply_atomics(expected, numbers[i]);
    STEP(expect_numbers("add, min, max, and, or, xor, compare_exchange, local add, exchange",
                        expected, seen, LEFT_BEHIND));

    MUST(lw_buffer_read(built.out, 0, &count, sizeof count, stream));
    if (count == (float)threads) return PASSED;
    return fail("expected %g and saw %g as a float sum", (double)threads, count);
}

verdict check_atomics32(lw_device *device, lw_stream *stream) {
    return check_atomics(device, stream, LW_INT32, 1);
}

verdict check_atomics64(lw_device *device, lw_stream *stream) {
    STEP(require_property(device, "atomics64"));
    return check_atomics(device, stream, LW_INT64, (1LL << 33) + 1);
}

static verdict expect_constants(const char *what, const int64_t *expected, const subject *built,
                                lw_stream *stream) {
    MUST(lw_kernel_launch(built->kernel, stream, LINE_OF(4, 1), 1, &LW_BUFFER(built->out, 0)));
    return expect_results(what, expected, 4, built, stream);
}

// Two programs of one source have a table each.
verdict check_constants(lw_device *device, lw_stream *stream) {
    static const int64_t entries[4] = {2, -3, 5LL << 40, 7};
    static const int64_t zeros[4];

    STEP(require_property(device, "constant_bytes"));
    AUTO_SUBJECT(filled);
    AUTO_SUBJECT(untouched);
    STEP(build(device, "constants", constants_text, NULL, &filled));
    STEP(build(device, "constants", constants_text, NULL, &untouched));

    LW_AUTO(lw_buffer) *table = lw_program_global(filled.program, "table");
    MUST(lw_buffer_write(table, 0, entries, sizeof entries, stream));
    STEP(expect_constants("the table", entries, &filled, stream));
    return expect_constants("another program's table", zeros, &untouched, stream);
}
