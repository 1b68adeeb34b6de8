// Counts the lines and words of a UTF-8 file and finds its longest line, as `wc -l -w -L` does with
// characters that are one column wide.
//
// Any stretch of text has a small summary, and the summaries of two neighbours give the summary of
// both. That join is associative, so the device may group it as it likes; it does not commute, and
// need not. Map each byte to its summary, reduce with the join, and the two run as one pass.
#include <lanewise/lanewise.h>

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct summary {
    int64_t lines, words;
    int64_t longest, tail; // The widths of the longest line after a line break, and of the last.
    int64_t lead, rest;    // Up to the first break: the widths before the first tab, and after it.
    bool has_tab, has_break;
    uint8_t first, last; // What the ends are: nothing (0), blank or ink.
} summary;

static const lw_field summary_fields[] = {
    {"lines", LW_INT64, 0},  {"words", LW_INT64, 0},    {"longest", LW_INT64, 0},
    {"tail", LW_INT64, 0},   {"lead", LW_INT64, 0},     {"rest", LW_INT64, 0},
    {"has_tab", LW_BOOL, 0}, {"has_break", LW_BOOL, 0}, {"first", LW_UINT8, 0},
    {"last", LW_UINT8, 0},
};

static const char source[] =
    "enum { NOTHING, BLANK, INK };\n"
    "\n"
    "summary summarize(uint8_t c) {\n"
    "    bool is_blank = c == ' ' || (c >= '\\t' && c <= '\\r');\n"
    "    bool is_ink = c > ' ' && c != 127;\n"
    "\n"
    "    summary s;\n"
    "    s.lines = c == '\\n';\n"
    "    s.words = is_ink;\n"
    "    s.longest = s.tail = s.rest = 0;\n"
    "    s.lead = (is_ink || c == ' ') && (c & 0xc0) != 0x80;\n"
    "    s.has_tab = c == '\\t';\n"
    "    s.has_break = c == '\\n' || c == '\\r' || c == '\\f';\n"
    "    s.first = s.last = is_ink ? INK : is_blank ? BLANK : NOTHING;\n"
    "    return s;\n"
    "}\n"
    "\n"
    "int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }\n"
    "\n"
    "// The column at which the first line of s ends, if it starts at `column`.\n"
    "int64_t advance(int64_t column, summary s) {\n"
    "    return s.has_tab ? (column + s.lead) / 8 * 8 + 8 + s.rest : column + s.lead;\n"
    "}\n"
    "\n"
    "summary join(summary a, summary b) {\n"
    "    summary s;\n"
    "    s.lines = a.lines + b.lines;\n"
    "    s.words = a.words + b.words - (a.last == INK && b.first == INK);\n"
    "    s.longest = larger(larger(a.longest, b.longest), a.has_break ? advance(a.tail, b) : 0);\n"
    "    s.tail = b.has_break || !a.has_break ? b.tail : advance(a.tail, b);\n"
    "    s.lead = a.has_break || a.has_tab ? a.lead : a.lead + b.lead;\n"
    "    s.rest = a.has_break ? a.rest : a.has_tab ? advance(a.rest, b) : b.rest;\n"
    "    s.has_tab = a.has_tab || (!a.has_break && b.has_tab);\n"
    "    s.has_break = a.has_break || b.has_break;\n"
    "    s.first = a.first == NOTHING ? b.first : a.first;\n"
    "    s.last = b.last == NOTHING ? a.last : b.last;\n"
    "    return s;\n"
    "}\n";

static int fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    return 1;
}

// A call that fails gives NULL, which every later call passes on, so few need a check.
static int print_counts(FILE *file, const char *path) {
    static uint8_t piece[1 << 24];

    LW_SCOPE;
    lw_device *device = lw_device_open(NULL);
    lw_dtype dtype = lw_dtype_struct("summary", 10, summary_fields);
    lw_function *summarize = lw_function_create("summarize", source, 1, &dtype);
    lw_function *join = lw_function_create("join", source, 1, &dtype);
    lw_operator *joining = lw_operator_create(join, &(summary){0}, 0);

    // A byte order mark is no part of the text.
    int64_t size = (int64_t)fread(piece, 1, 3, file);
    if (memcmp(piece, "\xff\xfe", 2) == 0 || memcmp(piece, "\xfe\xff", 2) == 0)
        return fail(path, "this is UTF-16; convert it to UTF-8");
    if (memcmp(piece, "\xef\xbb\xbf", 3) == 0) size = 0;

    // The file passes through in pieces, so it may be larger than the device's memory. A line break
    // is imagined before it, so that its first line is measured like the others.
    lw_array *total = lw_from_host(device, dtype, 0, NULL, &(summary){.has_break = true});
    for (; (size += (int64_t)fread(piece + size, 1, sizeof piece - size, file)) > 0; size = 0) {
        LW_SCOPE;
        lw_array *bytes = lw_from_host(device, LW_UINT8, 1, &size, piece);
        lw_array *part = lw_reduce(joining, lw_map(summarize, 1, &bytes), LW_ALL_AXES, NULL, NULL);
        if (lw_assign(total, lw_map(join, LW_ARRAYS(total, part))))
            return fail(path, lw_error_message());
    }
    if (ferror(file)) return fail(path, strerror(errno));

    summary s;
    if (lw_array_read_as(total, dtype, &s, 1) != LW_OK) return fail(path, lw_error_message());

    printf("%" PRId64 " %" PRId64 " %" PRId64 " %s\n", s.lines, s.words, s.longest, path);
    return fflush(stdout) == 0 ? 0 : fail("standard output", strerror(errno));
}

int main(int count, char **arguments) {
    if (count != 2) return fail("usage", "word_count FILE");

    FILE *file = fopen(arguments[1], "rb");
    if (!file) return fail(arguments[1], strerror(errno));

    int code = print_counts(file, arguments[1]);
    fclose(file);
    return code;
}
