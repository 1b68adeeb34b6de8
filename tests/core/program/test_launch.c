#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

static const launch_shape one_thread = {{1, 1, 1}, {1, 1, 1}};

static kernel *copy_kernel(lw_device *owner) {
    kernel *found = NULL;
    assert_ok(kernel_of(owner, "source", "copy", &found));
    return found;
}

static lw_status launch_copy(lw_buffer *destination, lw_buffer *source, lw_stream *stream) {
    const launch_argument arguments[] = {{.buffer = destination, .written = true},
                                         {.buffer = source}};
    return launch(stream, copy_kernel(device), &one_thread, 2, arguments);
}

static lw_status launch_in(launch_shape shape) {
    return launch(stream_of(device), copy_kernel(device), &shape, 0, NULL);
}

static lw_status launch_with(size_t count, const launch_argument *arguments) {
    return launch(stream_of(device), copy_kernel(device), &one_thread, count, arguments);
}

LAZY_TEST(a_launch_is_ordered_by_what_it_reads_and_writes) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    LW_AUTO(lw_buffer) *source = buffer_of_words(4, 1, stream_of(device));
    LW_AUTO(lw_buffer) *result = lw_buffer_create(device, 4);

    assert_ok(launch_copy(result, source, other));
    fill_words(source, 2, stream_of(device));

    assert_int_equal(first_word(source, stream_of(device)), 2);
    assert_int_equal(first_word(result, stream_of(device)), 1);
    assert_int_equal(counter("launches"), 1);
}

LAZY_TEST(a_buffer_may_be_given_twice_or_be_empty) {
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(4, 1, stream_of(device));
    LW_AUTO(lw_buffer) *empty = lw_buffer_create(device, 0);

    assert_ok(launch_copy(buffer, buffer, stream_of(device)));
    assert_ok(launch_copy(empty, buffer, stream_of(device)));
    assert_int_equal(counter("launches"), 2);
}

LAZY_TEST(an_empty_grid_launches_nothing) {
    assert_ok(launch_in((launch_shape){{5, 0, 1}, {1, 1, 1}}));
    assert_int_equal(counter("launches"), 0);
}

LAZY_TEST(a_group_beyond_the_kernels_limit_is_refused) {
    assert_ok(launch_in((launch_shape){{1, 1, 1}, {16, 16, 1}}));

    assert_error(launch_in((launch_shape){{1, 1, 1}, {16, 16, 2}}), LW_ERROR_ARGUMENT,
                 "1 to 256 items on lazy:0, not 16 x 16 x 2");
    assert_error(launch_in((launch_shape){{1, 1, 1}, {1, 0, 1}}), LW_ERROR_ARGUMENT, "1 x 0 x 1");
    assert_error(launch_in((launch_shape){{1, 1, 1}, {UINT64_MAX, UINT64_MAX, 1}}),
                 LW_ERROR_ARGUMENT, "groups of");
}

LAZY_TEST_WITH(the_devices_limits_bind_the_group_and_the_grid, "max_group_size=12,max_groups=10") {
    assert_int_equal(group_limit(copy_kernel(device), false), 12);
    assert_ok(launch_in((launch_shape){{10, 1, 1}, {12, 1, 1}}));
    assert_error(launch_in((launch_shape){{11, 1, 1}, {1, 1, 1}}), LW_ERROR_ARGUMENT, "11 groups");
}

LAZY_TEST_WITH(arguments_beyond_the_limits_are_refused, "max_argument_bytes=16") {
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, 4);
    const char bytes[9] = {0};
    assert_ok(launch_with(2, (launch_argument[]){{bytes, 8}, {.buffer = buffer}}));
    assert_error(launch_with(2, (launch_argument[]){{bytes, 9}, {.buffer = buffer}}),
                 LW_ERROR_UNSUPPORTED, "17 bytes");

    const launch_argument blank[MAX_LAUNCH_ARGUMENTS + 1] = {0};
    assert_error(launch_with(COUNT_OF(blank), blank), LW_ERROR_UNSUPPORTED, "not 97");
    assert_error(launch_with(1, blank), LW_ERROR_ARGUMENT, "neither a value nor a buffer");
}

LAZY_TEST(a_kernel_or_a_buffer_of_another_device_is_refused) {
    LW_AUTO(lw_device) *second = lw_device_open("lazy:1");
    LW_AUTO(lw_buffer) *theirs = lw_buffer_create(second, 4);

    assert_error(launch_copy(theirs, theirs, stream_of(device)), LW_ERROR_ARGUMENT,
                 "a buffer belongs to device lazy:1");
    assert_error(launch_copy(theirs, theirs, stream_of(second)), LW_ERROR_ARGUMENT,
                 "the kernel belongs to device lazy:0");
}

LAZY_TEST(a_drivers_failure_carries_its_own_words) {
    lazy.launches_fail = true;
    assert_error(launch_in(one_thread), LW_ERROR_DRIVER, "lazy:0: lazyLaunch: LAZY_BROKEN");
    assert_int_equal(counter("launches"), 0);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
