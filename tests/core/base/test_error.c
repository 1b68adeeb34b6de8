#include "core/base/error.h"
#include "tests/core/fixtures.h"

#include <string.h>

static lw_status inner_call(void) {
    ENTER();
    return FAIL(LW_ERROR_SHAPE, "%d against %d", 4, 5);
}

static lw_status wrapping_call(void) {
    ENTER();
    if (inner_call() == LW_OK) return LW_OK;
    return FAIL(LW_ERROR_FILE, "x.npy: %s", lw_error_message());
}

static lw_status plain_call(void) {
    ENTER();
    return inner_call();
}

TEST(a_message_starts_with_the_outermost_call) {
    assert_int_equal(plain_call(), LW_ERROR_SHAPE);
    assert_string_equal(lw_error_message(), "plain_call: 4 against 5");
    assert_string_equal(error_cause(), "4 against 5");

    inner_call();
    assert_string_equal(lw_error_message(), "inner_call: 4 against 5");
}

TEST(a_quoted_message_does_not_name_its_call_twice) {
    assert_int_equal(wrapping_call(), LW_ERROR_FILE);
    assert_string_equal(lw_error_message(), "wrapping_call: x.npy: 4 against 5");
}

TEST(a_long_message_is_kept_whole) {
    (void)FAIL(LW_ERROR_COMPILE, "%100000s", "end");
    assert_int_equal(strlen(lw_error_message()), 100000);
}

TEST(a_null_handle_keeps_the_earlier_error) {
    inner_call();
    assert_null(lw_buffer_create(NULL, 1));
    assert_int_equal(lw_stream_synchronize(NULL), LW_ERROR_SHAPE);
    assert_int_equal(lw_dtype_size(LW_DTYPE_FAILED), -1);
    assert_string_equal(lw_error_message(), "inner_call: 4 against 5");
}

TEST(a_restored_error_is_the_very_same_string) {
    inner_call();
    const char *message = lw_error_message();

    saved_error outer = error_save();
    wrapping_call();
    saved_error inner = error_save();
    plain_call();
    error_discard(inner);
    error_restore(outer);

    assert_int_equal(lw_error_status(), LW_ERROR_SHAPE);
    assert_ptr_equal(lw_error_message(), message);
    assert_string_equal(message, "inner_call: 4 against 5");
}

TEST(a_saved_error_stays_readable_until_a_new_one_replaces_it) {
    inner_call();
    saved_error saved = error_save();
    assert_int_equal(fail_earlier(), LW_ERROR_SHAPE);
    error_discard(saved);
    assert_string_equal(lw_error_message(), "inner_call: 4 against 5");

    saved = error_save();
    assert_int_equal(error_settle(saved, wrapping_call()), LW_ERROR_FILE);
    assert_int_equal(lw_error_status(), LW_ERROR_FILE);
}

TEST(another_library_can_set_and_clear_the_error) {
    assert_int_equal(lw_error_set(LW_ERROR_FILE, "theirs: 100%s"), LW_ERROR_FILE);
    assert_int_equal(lw_stream_synchronize(NULL), LW_ERROR_FILE);
    assert_string_equal(lw_error_message(), "theirs: 100%s");

    assert_ok(lw_error_set(LW_OK, NULL));
    assert_int_equal(lw_error_status(), LW_OK);
    assert_string_equal(lw_error_message(), "");
}

static bool start_clean_and_fail(__attribute__((unused)) int number) {
    bool is_clean = lw_error_status() == LW_OK && lw_error_message()[0] == '\0';
    return is_clean && lw_stream_synchronize(NULL) == LW_ERROR_ARGUMENT &&
           strstr(lw_error_message(), "lw_stream_synchronize: an argument is NULL");
}

TEST(each_thread_has_its_own_error) {
    inner_call();
    run_on_threads(4, start_clean_and_fail);
    assert_string_equal(lw_error_message(), "inner_call: 4 against 5");
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
