// The life of a device and of its handles.
#include "core/device/device.h"
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

#include <fenv.h>
#include <stdlib.h>

LAZY_TEST(opening_a_device_twice_gives_the_same_device_and_stream) {
    LW_AUTO(lw_device) *again = lw_device_open("LAZY:0");
    LW_AUTO(lw_device) *second = lw_device_open("lazy:1");

    assert_true(lw_device_equal(device, again));
    assert_ptr_equal(stream_of(device), stream_of(again));
    assert_false(lw_device_equal(device, second));
    assert_false(lw_device_equal(device, NULL));
    assert_int_equal(lazy.opens, 2);
}

LAZY_TEST(a_handle_can_carry_another_stream_of_its_device) {
    LW_AUTO(lw_stream) *stream = lw_stream_create(device);
    LW_AUTO(lw_device) *rebound = lw_stream_device(stream);
    LW_AUTO(lw_stream) *carried = lw_device_stream(rebound);
    assert_ptr_equal(carried, stream);
    assert_true(lw_device_equal(device, rebound));
}

LAZY_TEST(a_wait_for_the_device_covers_all_of_its_streams) {
    LW_AUTO(lw_stream) *stream = lw_stream_create(device);
    LW_AUTO(lw_buffer) *buffer = buffer_of_words(64, 1, stream);
    assert_made(buffer);
    int waits = lazy.host_waits;

    assert_ok(lw_device_synchronize(device));
    assert_int_equal(lazy.host_waits - waits, 2);
}

LAZY_TEST(each_listed_counter_can_be_read) {
    assert_string_equal(lw_counter_name(0), "launches");
    for (int32_t i = 0; i < lw_counter_count(); i++)
        assert_ok(lw_device_counter(device, lw_counter_name(i), &(int64_t){0}));
    assert_error(!lw_counter_name(lw_counter_count()), LW_ERROR_INDEX, "none has number");
}

enum { HANDLE_KINDS = 4, ORDERS = 24 };

// Reads `order` as a permutation, in the factorial number system.
static void release_in_order(int order) {
    lw_device *second = lw_device_open("lazy:1");
    lw_stream *stream = lw_stream_create(second);
    lw_buffer *buffer = lw_buffer_create(second, 64);
    fill_words(buffer, 1, stream);
    lw_event *event = lw_event_record(stream);

    int left[HANDLE_KINDS] = {0, 1, 2, 3};
    for (int count = HANDLE_KINDS; count > 0; order /= count--) {
        assert_int_equal(lazy.devices, 2);
        switch (left[order % count]) {
        case 0: lw_device_release(second); break;
        case 1: lw_stream_release(stream); break;
        case 2: lw_buffer_release(buffer); break;
        default: lw_event_release(event); break;
        }
        left[order % count] = left[count - 1];
    }
}

LAZY_TEST(the_last_handle_closes_the_device_in_any_order) {
    for (int order = 0; order < ORDERS; order++) {
        release_in_order(order);
        assert_int_equal(lazy.devices, 1);
        assert_int_equal(lazy.bytes, 0);
    }
}

static bool open_use_and_close(__attribute__((unused)) int number) {
    for (int i = 0; i < 300; i++) {
        LW_AUTO(lw_device) *first = lw_device_open("lazy:1");
        LW_AUTO(lw_device) *second = lw_device_open("lazy:1");
        LW_AUTO(lw_buffer) *buffer = lw_buffer_create(first, 8);
        if (!buffer || !lw_device_equal(first, second)) return false;
    }
    return true;
}

LAZY_TEST(threads_can_open_and_close_one_device_at_once) {
    run_on_threads(4, open_use_and_close);
}

LAZY_TEST(limits_that_a_driver_leaves_at_zero_become_safe_ones) {
    const lw_capabilities *capabilities = device_capabilities(device);
    assert_int_equal(capabilities->compute_units, 1);
    assert_int_equal(capabilities->max_buffer_bytes, LAZY_MEMORY_BYTES);
    assert_int_equal(capabilities->max_groups[2], 65535);
    assert_int_equal(capabilities->max_argument_bytes, 1024);
}

LAZY_TEST_WITH(capabilities_can_be_overridden, "gpu=1,float64=0,max_group_size=12") {
    assert_int_equal(property("gpu"), 1);
    assert_int_equal(property("float64"), 0);
    assert_int_equal(property("max_group_size"), 12);
    assert_string_equal(lw_device_model(device), "Lazy");
}

LAZY_TEST(a_faulty_override_keeps_the_device_closed) {
    setenv("LANEWISE_CAPABILITIES", "warp=32", 1);
    assert_error(!lw_device_open("lazy:1"), LW_ERROR_ARGUMENT, "no setting \"warp\"");

    setenv("LANEWISE_CAPABILITIES", "allocation_offset=4", 1);
    assert_error(!lw_device_open("lazy:1"), LW_ERROR_ARGUMENT, "multiple of 8");
}

LAZY_TEST(an_unknown_property_or_counter_is_refused_with_the_known_ones) {
    int64_t value = 0;
    assert_error(lw_device_property(device, "cores", &value), LW_ERROR_ARGUMENT, "compute_units");
    assert_error(lw_device_counter(device, "runs", &value), LW_ERROR_ARGUMENT, "launches");
    assert_error(lw_device_counter(device, NULL, &value), LW_ERROR_ARGUMENT, "NULL");
    assert_error(lw_device_counter(device, "launches", NULL), LW_ERROR_ARGUMENT, "NULL");
}

static lw_status count_and_round_down(__attribute__((unused)) int32_t gpus_only, int32_t *count,
                                      __attribute__((unused)) lw_driver_error *error) {
    *count = 1;
    return fesetround(FE_DOWNWARD) == 0 ? LW_OK : LW_ERROR_DRIVER;
}

LAZY_TEST(a_driver_that_changes_the_float_mode_as_it_starts_leaves_the_callers_alone) {
    lw_driver careless = lazy_driver("careless");
    careless.device_count = count_and_round_down;
    assert_ok(lw_backend_register(&careless));

    assert_ok(lw_backend_device_count("careless", &(int32_t){0}));
    assert_int_equal(fegetround(), FE_TONEAREST);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
