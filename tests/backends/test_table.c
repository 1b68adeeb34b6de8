// What driver.h promises of every backend, on the device that LANEWISE_BACKEND names.
#include "tests/backends/rig.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lw_driver_memory *allocate(uint64_t size) {
    lw_driver_memory *memory = NULL;
    assert_slot(memory_allocate, rig_device, size, &memory);
    return memory;
}

static uint8_t *varied_bytes(size_t size) {
    uint8_t *bytes = test_malloc(size);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(i * 2654435761U >> 13);
    return bytes;
}

static void assert_contents(lw_driver_memory *memory, const uint8_t *expected, size_t size) {
    uint8_t *actual = test_malloc(size);
    assert_slot(memory_read, rig_stream, memory, 0, actual, size);
    assert_true(memcmp(actual, expected, size) == 0);
    test_free(actual);
}

// Runs one group of a kernel whose first argument is `size` bytes of output.
static void run_once(const char *source, lw_driver_argument *arguments, uint32_t count, void *out,
                     uint64_t size) {
    rig_kernel built = rig_build(source);
    arguments[0].memory = allocate(size);

    lw_driver_launch launch = {sizeof launch, {1, 1, 1}, {1, 1, 1}, count, arguments};
    assert_slot(launch, rig_stream, built.kernel, &launch);
    assert_slot(memory_read, rig_stream, arguments[0].memory, 0, out, size);

    driver.memory_free(rig_device, arguments[0].memory);
    driver.module_unload(built.module);
}

TEST(a_device_describes_itself) {
    assert_int_equal(driver.size, sizeof driver);
    assert_int_equal(capabilities.size, sizeof capabilities);
    assert_true(capabilities.model[0] && capabilities.identity[0]);
    assert_int_equal(strcmp(capabilities.family, "cpu") != 0, capabilities.gpu);
    assert_true(capabilities.compute_units > 0 && capabilities.max_group_size > 0);
    assert_in_range(capabilities.max_buffer_bytes, 1 << 25, capabilities.memory_bytes);
}

TEST(too_much_memory_is_refused_at_once) {
    lw_driver_memory *memory = NULL;
    assert_slot_fails(LW_ERROR_MEMORY, "", memory_allocate, rig_device,
                      4 * capabilities.memory_bytes, &memory);
}

TEST(a_copy_moves_its_range_and_no_more) {
    static const size_t sizes[] = {1, 4099, (256 << 10) + 1, (17 << 20) + 13};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t whole = sizes[i] + 16;
        uint8_t *bytes = varied_bytes(whole);
        lw_driver_memory *source = allocate(whole);
        lw_driver_memory *destination = allocate(whole);
        assert_slot(memory_write, rig_stream, source, 0, bytes, whole);
        assert_slot(memory_write, rig_stream, destination, 0, bytes, whole);

        assert_slot(memory_copy, rig_stream, destination, 3, source, 10, sizes[i]);
        memmove(bytes + 3, bytes + 10, sizes[i]);
        assert_contents(destination, bytes, whole);

        driver.memory_free(rig_device, source);
        driver.memory_free(rig_device, destination);
        test_free(bytes);
    }
}

static void check_fill(const uint8_t *pattern, size_t pattern_size, size_t count) {
    size_t size = count * pattern_size;
    size_t whole = size + 2 * pattern_size;
    uint8_t *bytes = varied_bytes(whole);
    lw_driver_memory *memory = allocate(whole);
    assert_slot(memory_write, rig_stream, memory, 0, bytes, whole);

    assert_slot(memory_fill, rig_stream, memory, pattern_size, pattern, pattern_size, size);
    for (size_t i = 0; i < size; i++) bytes[pattern_size + i] = pattern[i % pattern_size];
    assert_contents(memory, bytes, whole);

    driver.memory_free(rig_device, memory);
    test_free(bytes);
}

TEST(a_fill_sets_its_range_and_no_more) {
    static const uint8_t patterns[][8] = {{1, 2, 3, 4, 5, 6, 7, 8}, {9, 9, 9, 9, 9, 9, 9, 9}};
    static const size_t counts[] = {1, 67, 300007};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        for (size_t pattern_size = 1; pattern_size <= 8; pattern_size *= 2)
            for (size_t j = 0; j < COUNT_OF(counts); j++)
                check_fill(patterns[i], pattern_size, counts[j]);
}

TEST(events_order_streams_and_time_the_work_between_them) {
    enum { SIZE = 32 << 20 };
    lw_driver_memory *memory = allocate(SIZE);
    lw_driver_stream *other = NULL;
    lw_driver_event *start = NULL;
    lw_driver_event *end = NULL;

    assert_slot(stream_create, rig_device, &other);
    assert_slot(event_record, other, &start);
    for (uint8_t value = 1; value <= 16; value++)
        assert_slot(memory_fill, other, memory, 0, &value, 1, SIZE);
    assert_slot(event_record, other, &end);
    assert_slot(stream_wait, rig_stream, end);
    driver.stream_destroy(other);

    uint8_t last = 0;
    assert_slot(memory_read, rig_stream, memory, SIZE - 1, &last, 1);
    assert_int_equal(last, 16);

    // No device fills half a gigabyte in 20 microseconds.
    double seconds = 0;
    assert_slot(event_synchronize, start);
    assert_slot(event_synchronize, end);
    assert_slot(event_elapsed, start, end, &seconds);
    assert_true(seconds > 2e-5 && seconds < 60);

    driver.event_destroy(start);
    driver.event_destroy(end);
    driver.memory_free(rig_device, memory);
}

TEST(arguments_arrive_from_any_address) {
    static const char source[] =
        "typedef struct __attribute__((aligned(16))) { int32_t element[4]; } quad;\n"
        "#define PARAMETERS(P, C) P(0, LW_GLOBAL quad *, out) C() P(1, int8_t, byte) C() \\\n"
        "    P(2, quad, four) C() P(3, int64_t, wide)\n"
        "LW_KERNEL(probe, 1, PARAMETERS) {\n"
        "    out[0] = four;\n"
        "    out[1].element[0] = byte;\n"
        "    out[1].element[1] = (int32_t)(wide >> 32);\n"
        "}\n";

    _Alignas(16) char packed[25] = {-7};
    memcpy(packed + 1, (int32_t[]){10, 20, 30, 40}, 16);
    memcpy(packed + 17, &(int64_t){(int64_t)99 << 32}, 8);

    int32_t out[6];
    lw_driver_argument arguments[] = {{0}, {packed, 1}, {packed + 1, 16}, {packed + 17, 8}};
    run_once(source, arguments, COUNT_OF(arguments), out, sizeof out);
    assert_memory_equal(out, ((int32_t[]){10, 20, 30, 40, -7, 99}), sizeof out);
}

TEST(arithmetic_is_neither_contracted_nor_approximated_nor_flushed) {
    static const char source[] =
        "#define PARAMETERS(P, C) P(0, LW_GLOBAL float *, out) C() P(1, float, a) C() \\\n"
        "    P(2, float, b) C() P(3, float, tiny)\n"
        "LW_KERNEL(probe, 1, PARAMETERS) {\n"
        "    float product = a * (a + tiny);\n"
        "    out[0] = a * a - b;\n"
        "    out[1] = product - b;\n"
        "    out[2] = tiny * 0.25f;\n"
        "    for (int i = 3; i < 256; i++) out[i] = b / (a + (float)i);\n"
        "}\n";

    // a * a is b + 2^-24, which only a fused multiply-add can tell from b.
    float a = 1 + 0x1p-12F;
    float b = 1 + 0x1p-11F;
    float tiny = 0x1p-126F;
    float expected[256] = {0, 0, 0x1p-128F};
    for (int i = 3; i < 256; i++) expected[i] = b / (a + (float)i);

    float out[256];
    lw_driver_argument arguments[] = {{0}, {&a, sizeof a}, {&b, sizeof b}, {&tiny, sizeof tiny}};
    run_once(source, arguments, COUNT_OF(arguments), out, sizeof out);
    assert_memory_equal(out, expected, sizeof out);
}

TEST(modules_with_the_same_kernel_name_stay_apart) {
    rig_kernel first = rig_build(STORE_KERNEL("value + 1"));
    rig_kernel second = rig_build(STORE_KERNEL("value + 2"));
    assert_int_equal(rig_result(first, 10), 11);
    assert_int_equal(rig_result(second, 10), 12);

    lw_driver_kernel *absent = NULL;
    lw_driver_limits limits = {.size = sizeof limits};
    assert_slot_fails(LW_ERROR_ARGUMENT, "", kernel_find, first.module, "absent", &absent, &limits);

    driver.module_unload(first.module);
    driver.module_unload(second.module);
}

TEST(a_kernel_may_have_the_group_size_that_it_was_built_for) {
    uint32_t size = capabilities.max_group_size < 512 ? (uint32_t)capabilities.max_group_size : 512;
    char source[256];
    snprintf(source, sizeof source,
             "#define PARAMETERS(P, C) P(0, LW_GLOBAL uint32_t *, out)\n"
             "LW_KERNEL(probe, %u, PARAMETERS) { out[lw_item_id()] = lw_item_id() + 1; }\n",
             size);
    rig_kernel built = rig_build(source);
    assert_true(built.max_group_size >= size);

    uint32_t last = 0;
    lw_driver_argument out = {.memory = allocate(size * sizeof last)};
    lw_driver_launch launch = {sizeof launch, {1, 1, 1}, {size, 1, 1}, 1, &out};
    assert_slot(launch, rig_stream, built.kernel, &launch);
    assert_slot(memory_read, rig_stream, out.memory, (size - 1) * sizeof last, &last, sizeof last);
    assert_int_equal(last, size);

    driver.memory_free(rig_device, out.memory);
    driver.module_unload(built.module);
}

// NVIDIA's OpenCL compiler prints its count of errors, and has no option against that.
static void assert_nothing_is_in(FILE *printed) {
    char text[256] = "";
    assert_true(pread(fileno(printed), text, sizeof text - 1, 0) >= 0);

    bool is_nvidia_opencl =
        strcmp(driver.name, "opencl") == 0 && strncmp(capabilities.family, "sm_", 3) == 0;
    if (is_nvidia_opencl && strcmp(text, "1 error generated.\n") == 0) return;
    assert_string_equal(text, "");
}

TEST(a_faulty_source_is_explained_in_the_log_and_nowhere_else) {
    char *source = rig_source("#warning beware\n" STORE_KERNEL("undeclared_thing"));
    FILE *printed = tmpfile();
    int standard_error = dup(STDERR_FILENO);
    dup2(fileno(printed), STDERR_FILENO);

    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};
    lw_driver_source request = {.size = sizeof request, .text = source};
    lw_status status = driver.compile(rig_device, &request, &binary, &log, &failure);
    dup2(standard_error, STDERR_FILENO);
    close(standard_error);

    assert_int_equal(status, LW_ERROR_COMPILE);
    assert_non_null(memmem(log.data, log.size, "undeclared_thing", strlen("undeclared_thing")));
    assert_nothing_is_in(printed);

    fclose(printed);
    free(log.data);
    free(source);
}

enum { THREADS = 8, ROUNDS = 200, GROUPS = 257 };

typedef struct launcher {
    pthread_t thread;
    lw_driver_stream *stream;
    lw_driver_kernel *kernel;
    lw_driver_memory *out;
    int32_t number;
    lw_status status;
} launcher;

static void *launch_rounds(void *argument) {
    launcher *self = argument;
    for (int round = 0; round < ROUNDS && self->status == LW_OK; round++)
        self->status = rig_store(self->stream, self->kernel, GROUPS, self->out, self->number);
    return NULL;
}

TEST(threads_share_a_kernel_and_every_group_runs_once) {
    rig_kernel built = rig_build(STORE_KERNEL("out[lw_group_id()] + value"));
    lw_driver_stream *streams[2] = {rig_stream};
    assert_slot(stream_create, rig_device, &streams[1]);

    int32_t sums[GROUPS] = {0};
    launcher launchers[THREADS];
    for (int32_t i = 0; i < THREADS; i++) {
        launchers[i] = (launcher){.stream = streams[i % 2], .kernel = built.kernel, .number = i};
        launchers[i].out = allocate(sizeof sums);
        assert_slot(memory_write, launchers[i].stream, launchers[i].out, 0, sums, sizeof sums);
    }

    for (launcher *each = launchers; each < launchers + THREADS; each++)
        assert_int_equal(pthread_create(&each->thread, NULL, launch_rounds, each), 0);
    for (launcher *each = launchers; each < launchers + THREADS; each++)
        pthread_join(each->thread, NULL);

    for (launcher *each = launchers; each < launchers + THREADS; each++) {
        assert_int_equal(each->status, LW_OK);
        assert_slot(memory_read, each->stream, each->out, 0, sums, sizeof sums);
        for (int i = 0; i < GROUPS; i++) assert_int_equal(sums[i], ROUNDS * each->number);
        driver.memory_free(rig_device, each->out);
    }

    driver.stream_destroy(streams[1]);
    driver.module_unload(built.module);
}

static int open_rig(__attribute__((unused)) void **state) {
    const char *name = getenv("LANEWISE_BACKEND");
    rig_open(name && *name ? name : "host");
    return 0;
}

static int close_rig(__attribute__((unused)) void **state) {
    if (rig_stream) rig_close();
    return 0;
}

int main(void) {
    return run_all_tests(open_rig, close_rig);
}
