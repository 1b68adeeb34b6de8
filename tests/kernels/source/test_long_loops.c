// A loop that is taken for a short one may share a thread with many elements, and is not timed.
#include "kernels/source/snippet/loops.h"
#include "tests/support/harness.h"

static void assert_long(bool expected, size_t count, const char *const *sources) {
    for (size_t i = 0; i < count; i++) {
        token_lists read = {0};
        assert_ok(tokens_read("f", sources[i], &read));
        bool found = has_long_loops(read.code);
        tokens_free(&read);
        if (found != expected) fail_msg("misjudged: %s", sources[i]);
    }
}

TEST(a_few_counted_rounds_are_short) {
    static const char *const sources[] = {
        "x += 1;",
        "for (int i = 0; i < 3; i++) x += t[i];",
        "for (int64_t i = 1; i < 0x10; ++i) { x += i; }",
        "for (int i = 0; i < 16; i++) for (int k = 0; k < 16; k++) x += i * k;",
    };
    assert_long(false, COUNT_OF(sources), sources);
}

TEST(any_other_loop_may_be_long) {
    static const char *const sources[] = {
        "while (x) x--;",
        "do x--; while (x);",
        "again: goto again;",
        "for (;;) x++;",
        "for (int i = 0; i < 3; i++)",
        "for (int i = 0; i < 3; i++) for",
        "for (int i = 0; i < x; i++) y++;",
        "for (int i = 0; i < 257; i++) y++;",
        "for (int i = 0; i < 1e9; i++) y++;",
        "for (int i = 0; i < 3; i--) y++;",
        "for (int i = 0; i < 3; k++) y++;",
        "for (int i = 0; i < 17; i++) for (int k = 0; k < 16; k++) x++;",
    };
    assert_long(true, COUNT_OF(sources), sources);
}

TEST(so_may_one_whose_body_could_change_its_counter) {
    static const char *const sources[] = {
        "for (int i = 0; i < 3; i++) i--;",
        "for (int i = 0; i < 3; i++) { x++; (i) = 0; }",
        "for (int i = 0; i < 3; i++) reset(&i);",
        "for (int i = 0; i < 3; i++) if (x) y++; else i = 0;",
    };
    assert_long(true, COUNT_OF(sources), sources);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
