#include "core/base/options.h"
#include "tests/support/harness.h"

typedef struct present_options {
    uint32_t size;
    int32_t first;
    int32_t second;
} present_options;

static const present_options unread = {1, 1, 1};

TEST(no_options_are_all_zero) {
    present_options read = unread;
    assert_ok(options_read(&read, sizeof read, NULL));
    assert_true(read.first == 0 && read.second == 0);
}

TEST(fields_that_an_older_caller_lacks_are_zero) {
    present_options read = unread;
    assert_ok(options_read(&read, sizeof read, (uint32_t[]){8, 7}));
    assert_true(read.first == 7 && read.second == 0);
}

TEST(a_newer_caller_is_refused_only_if_it_sets_a_newer_field) {
    present_options read = unread;
    assert_ok(options_read(&read, sizeof read, (uint32_t[]){16, 7, 8, 0}));
    assert_true(read.first == 7 && read.second == 8);

    assert_error(options_read(&read, sizeof read, (uint32_t[]){16, 7, 8, 0x01010101}),
                 LW_ERROR_UNSUPPORTED, "byte 12");
}

TEST(a_size_that_was_never_set_is_refused) {
    present_options read;
    assert_error(options_read(&read, sizeof read, (uint32_t[]){0, 7, 8}), LW_ERROR_ARGUMENT,
                 "size as 0");
    assert_error(options_read(&read, sizeof read, (uint32_t[]){UINT32_MAX}), LW_ERROR_ARGUMENT,
                 "size");
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
