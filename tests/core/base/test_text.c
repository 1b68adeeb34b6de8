#include "core/base/text.h"
#include "tests/support/harness.h"

TEST(an_empty_text_is_an_empty_string) {
    AUTO_TEXT(empty);
    assert_string_equal(text_string(&empty), "");

    char *taken = text_take(&empty);
    assert_string_equal(taken, "");
    lw_string_release(taken);
}

TEST(a_text_keeps_all_that_is_added_as_it_grows) {
    AUTO_TEXT(lines);
    for (int i = 0; i < 1000; i++) text_format(&lines, "%03d\n", i);
    text_add_bytes(&lines, "endless", 3);

    assert_ok(text_check(&lines));
    assert_int_equal(lines.length, 4003);
    assert_memory_equal(lines.data, "000\n001\n", 8);
    assert_string_equal(lines.data + 3996, "999\nend");
}

TEST(a_text_can_be_formatted_into_itself) {
    AUTO_TEXT(doubled);
    text_add(&doubled, "ab");
    for (int i = 0; i < 10; i++) text_format(&doubled, "%s", text_string(&doubled));

    assert_int_equal(doubled.length, 2048);
    assert_string_equal(doubled.data + 2044, "abab");
}

TEST(a_failure_is_remembered_until_the_check) {
    AUTO_TEXT(huge);
    text_add_bytes(&huge, "", SIZE_MAX / 2);
    text_add(&huge, "more");

    assert_error(text_check(&huge) != LW_OK, LW_ERROR_MEMORY, "out of memory");
    assert_null(text_take(&huge));
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
