// The word_count example. The expected counts are those of `wc -l -w -L`.
#include "tests/tools/spawn.h"

#include <stdio.h>
#include <string.h>

#define word_count(...) spawn((launcher){"LANEWISE_WORD_COUNT"}, ARGUMENTS(__VA_ARGS__))

static void assert_counts(const char *text, const char *expected) {
    write_file("text", text, strlen(text));
    assert_prints(word_count("text"), expected);
}

FILE_TEST(small_texts_are_counted_as_by_wc) {
    assert_counts("", "0 0 0 text\n");
    assert_counts("no final newline", "0 3 16 text\n");
    assert_counts("\n\n  one  two \nthree\n", "4 3 11 text\n");
    assert_counts("dos line\r\nends\r\n", "2 3 8 text\n");
    assert_counts("a\tbcdefghij\tk\n\tx\n", "2 4 25 text\n");
}

FILE_TEST(text_is_utf8_with_or_without_a_byte_order_mark) {
    assert_counts("Größe 12\n", "1 2 8 text\n");
    assert_counts("\xef\xbb\xbf one\n", "1 1 4 text\n");

    write_file("text", "\xff\xfeo\0n\0e\0", 8);
    assert_complains(word_count("text"), 1, "UTF-16");
}

FILE_TEST(a_word_and_a_line_may_span_the_pieces_of_a_large_file) {
    enum { SIZE = (1 << 24) + 5000, LONG_LINE = 8000 };
    static char text[SIZE + 1];

    for (int i = 0; i < SIZE; i++) text[i] = "a bc def\n\n"[i % 10];
    int start = ((1 << 24) - LONG_LINE / 2) / 10 * 10;
    memset(text + start, 'x', LONG_LINE);

    // The long word runs on into the "a" of the next line.
    char expected[64];
    int repeats = (SIZE - LONG_LINE) / 10;
    snprintf(expected, sizeof expected, "%d %d %d text\n", 2 * repeats, 3 * repeats + 3,
             LONG_LINE + 8);
    assert_counts(text, expected);
}

FILE_TEST(a_file_that_cannot_be_read_is_reported) {
    assert_complains(word_count("missing"), 1, "missing: No such file");
    assert_complains(word_count("."), 1, "Is a directory");
    assert_complains(word_count(NULL), 1, "usage");
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
