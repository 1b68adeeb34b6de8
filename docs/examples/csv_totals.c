// Indexes a CSV file with the columns key, amount and note, and totals the amounts of each key.
//
// Whether a comma or a newline ends a field depends on every quote before it. But each byte is a
// transition of a machine with four states, and transitions compose, so a scan finds the state at
// every byte at once. The file is indexed in chunks while it is still being read. It stays on the
// device, where the fields are then parsed, sorted by key and summed. Keys are compared byte for
// byte, and empty rows are left out.
#include "example.h"

#include <errno.h>

enum { COLUMNS = 3 };

// A transition has two bits for each state, which say what that state becomes.
enum { NO_CHANGE = 0xe4 };

typedef struct tally {
    int64_t sum, count;
    int64_t first; // Where in the file the key first occurs.
} tally;

static const char source[] =
    "enum { BETWEEN, PLAIN, QUOTED, CLOSED };\n"
    "\n"
    "int next_state(int state, uint8_t c) {\n"
    "    if (state == QUOTED) return c == '\"' ? CLOSED : QUOTED;\n"
    "    if (c == ',' || c == '\\n') return BETWEEN;\n"
    "    return c == '\"' && state != PLAIN ? QUOTED : PLAIN;\n"
    "}\n"
    "\n"
    "uint8_t transition_of(uint8_t c) {\n"
    "    int t = 0;\n"
    "    for (int state = 0; state < 4; state++) t |= next_state(state, c) << 2 * state;\n"
    "    return t;\n"
    "}\n"
    "\n"
    "int apply(uint8_t t, int state) { return t >> 2 * state & 3; }\n"
    "\n"
    "uint8_t compose(uint8_t first, uint8_t then) {\n"
    "    int t = 0;\n"
    "    for (int state = 0; state < 4; state++) t |= apply(then, apply(first, state)) << 2 * "
    "state;\n"
    "    return t;\n"
    "}\n"
    "\n"
    "// The hash (FNV-1a) of a field without its quotes, and its value if it is an integer.\n"
    "field parse(int64_t start, int64_t length, lw_items(uint8_t) text) {\n"
    "    field f = {14695981039346656037u, 0, false, true};\n"
    "    int64_t digits = 0, others = 0, sign = 1;\n"
    "    int state = BETWEEN;\n"
    "    bool has_ended = false;\n"
    "    for (int64_t i = start; i < start + length; i++) {\n"
    "        uint8_t c = lw_at(text, i);\n"
    "        bool is_markup = c == '\"' && (state == BETWEEN || state == QUOTED);\n"
    "        state = next_state(state, c);\n"
    "        if (is_markup) continue;\n"
    "\n"
    "        f.hash = (f.hash ^ c) * 1099511628211u;\n"
    "        if (c == ' ' || c == '\\t' || c == '\\r') {\n"
    "            has_ended = !f.is_blank;\n"
    "            continue;\n"
    "        }\n"
    "\n"
    "        if ((c == '-' || c == '+') && f.is_blank) sign = c == '-' ? -1 : 1;\n"
    "        else if (c < '0' || c > '9' || has_ended || ++digits > 18) others++;\n"
    "        else f.value = f.value * 10 + sign * (c - '0');\n"
    "        f.is_blank = false;\n"
    "    }\n"
    "    f.is_number = digits > 0 && others == 0;\n"
    "    return f;\n"
    "}\n"
    "\n"
    "tally add_tallies(tally a, tally b) {\n"
    "    tally both = {a.sum + b.sum, a.count + b.count, a.count ? a.first : b.first};\n"
    "    return both;\n"
    "}\n";

typedef struct settings {
    const char *input, *output;
    int64_t start;    // The bytes to skip, such as a header.
    int64_t chunk;    // The bytes to read at once.
    int64_t capacity; // The most fields; 0 for a guess.
    int64_t top;      // The keys to print.
    int64_t second_line;
} settings;

typedef struct table {
    lw_device *device;
    int64_t start;
    lw_array *text;          // The file from `start` on.
    lw_array *ends;          // Where in the file each field ends.
    lw_array *state, *count; // What one chunk hands to the next: a transition, and the fields.
} table;

static lw_dtype tally_dtype(void) {
    return lw_dtype_struct(
        "tally", 3, (lw_field[]){{"sum", LW_INT64}, {"count", LW_INT64}, {"first", LW_INT64}});
}

static lw_function *function_named(const char *name) {
    lw_dtype field = lw_dtype_struct("field", 4,
                                     (lw_field[]){{"hash", LW_UINT64},
                                                  {"value", LW_INT64},
                                                  {"is_number", LW_BOOL},
                                                  {"is_blank", LW_BOOL}});
    return lw_function_create(name, source, 2, (lw_dtype[]){field, tally_dtype()});
}

// Indexing

// Which bytes end a field: those after which the machine is BETWEEN fields, as it was at first.
static lw_array *find_delimiters(table *t, lw_array *bytes) {
    LW_AUTO(lw_function) *transition_of = function_named("transition_of");
    LW_AUTO(lw_function) *compose = function_named("compose");
    LW_AUTO(lw_operator) *in_turn = lw_operator_create(compose, &(uint8_t){NO_CHANGE}, 0);

    lw_array *last = NULL;
    LW_AUTO(lw_array) *transitions = lw_map(transition_of, LW_ARRAYS(bytes));
    LW_AUTO(lw_array) *so_far = lw_scan(
        in_turn, transitions, 0,
        LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_CARRY, .carry = t->state, .total = &last));
    replace(&t->state, last);
    return EVAL(t->device, "so_far & 3 == 0", so_far);
}

// Ends that do not fit are dropped, but counted.
static lw_status append_ends(table *t, lw_device *device, lw_array *is_end, int64_t offset) {
    lw_array *count = NULL;
    LW_AUTO(lw_array) *slots =
        lw_cumulative_sum(is_end, 0,
                          LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY,
                                     .carry = t->count, .total = &count));
    replace(&t->count, count);

    LW_AUTO(lw_array) *first = lw_int(t->start + offset);
    LW_AUTO(lw_array) *indices = lw_iota(device, LW_INT64, lw_array_size(is_end));
    LW_AUTO(lw_array) *positions = lw_add(indices, first);
    LW_AUTO(lw_array) *fits = EVAL(device, "is_end & (slots < ends.size)", is_end, slots, t->ends);

    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    LW_AUTO(lw_array) *ends = lw_array_with_stream(t->ends, stream);
    uint32_t flags = LW_SCATTER_MASK | LW_SCATTER_UNORDERED;
    return lw_scatter(ends, 0, slots, positions,
                      LW_OPTIONS(lw_scatter_options, .flags = flags, .mask = fits));
}

// Mapping waits for the last copy from `pinned`. A last line that lacks its newline gets one.
static lw_array *upload_chunk(lw_device *device, lw_buffer *pinned, FILE *file, int64_t size) {
    void *address;
    if (lw_buffer_map(pinned, &address) != LW_OK) return NULL;
    size_t got = fread(address, 1, size, file);
    memset((char *)address + got, '\n', size - got);
    if (lw_buffer_unmap(pinned) != LW_OK) return NULL;

    return lw_array_copy_from(device, LW_UINT8, 1, &size, pinned, 0);
}

static lw_status index_chunk(table *t, lw_stream *stream, lw_buffer *pinned, FILE *file,
                             int64_t offset, int64_t size) {
    LW_AUTO(lw_device) *device = lw_stream_device(stream);
    LW_AUTO(lw_array) *bytes = upload_chunk(device, pinned, file, size);
    LW_AUTO(lw_array) *is_end = find_delimiters(t, bytes);
    if (!is_end || append_ends(t, device, is_end, offset) != LW_OK ||
        lw_evaluate(LW_ARRAYS(t->state, t->count)) != LW_OK)
        return lw_error_status();

    LW_AUTO(lw_array) *text = lw_array_with_stream(t->text, stream);
    LW_AUTO(lw_array) *region = lw_slice(text, 0, offset, offset + size, 1);
    return lw_assign(region, bytes);
}

// Two streams take turns, so that one chunk is read and copied while the other is scanned. The
// library puts events between them where they share an array.
static lw_status index_file(table *t, FILE *file, int64_t chunk) {
    LW_AUTO(lw_stream) *even = lw_stream_create(t->device), *odd = lw_stream_create(t->device);
    LW_AUTO(lw_buffer) *even_pinned = lw_buffer_create_pinned(t->device, chunk);
    LW_AUTO(lw_buffer) *odd_pinned = lw_buffer_create_pinned(t->device, chunk);

    int64_t size = lw_array_size(t->text);
    for (int64_t offset = 0; offset < size; offset += chunk) {
        bool is_odd = offset / chunk % 2;
        if (index_chunk(t, is_odd ? odd : even, is_odd ? odd_pinned : even_pinned, file, offset,
                        size - offset < chunk ? size - offset : chunk) != LW_OK)
            return lw_error_status();
    }
    return LW_OK;
}

// Parsing and grouping

// The number of the first row that has other than three fields, or no amount; else INT64_MAX. Empty
// rows do not count as bad, and `is_used` marks the fields of the others.
static lw_array *first_bad_row(table *t, lw_array *fields, lw_array **is_used) {
    LW_AUTO(lw_array) *start = lw_int(t->start), *last = lw_int(COLUMNS - 1);
    LW_AUTO(lw_array) *indices = lw_subtract(t->ends, start);
    LW_AUTO(lw_array) *delimiters = lw_take(t->text, 0, indices);
    LW_AUTO(lw_array) *ends_row = EVAL(t->device, "delimiters == 10", delimiters);
    LW_AUTO(lw_array) *starts_row = lw_roll(ends_row, LW_ALL_AXES, NULL, (int64_t[]){1});

    LW_AUTO(lw_array) *row = EVAL(t->device, "cumsum(starts_row)", starts_row);
    *is_used =
        EVAL(t->device, "bincount(row, ~fields['is_blank'], dtype=int64)[row] > 0", row, fields);

    LW_AUTO(lw_array) *ones = lw_ones_like(t->ends, LW_INT32);
    LW_AUTO(lw_array) *column =
        lw_cumulative_sum(ones, 0,
                          LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_EXCLUSIVE | LW_SCAN_BY_FLAGS,
                                     .segments = starts_row));
    LW_AUTO(lw_array) *is_odd =
        EVAL(t->device, "(ends_row != (column == last)) | (column == 1) & ~fields['is_number']",
             ends_row, column, last, fields);

    LW_AUTO(lw_array) *bad_rows =
        EVAL(t->device, "where(is_odd & is_used, row, 2**63 - 1)", is_odd, *is_used, row);
    LW_AUTO(lw_operator) *least = lw_operator_find("min", LW_INT64);
    return lw_reduce(least, bad_rows, LW_ALL_AXES, NULL, NULL);
}

static lw_array *field_lengths(table *t) {
    LW_AUTO(lw_array) *before = lw_int(t->start - 1);
    LW_AUTO(lw_array) *gaps = lw_diff(
        t->ends, 0, 1, LW_OPTIONS(lw_diff_options, .flags = LW_DIFF_PREPEND, .prepend = before));
    return EVAL(t->device, "gaps - 1", gaps);
}

static lw_array *parse_fields(table *t, lw_array *starts, lw_array *lengths) {
    LW_AUTO(lw_function) *parse = function_named("parse");
    LW_AUTO(lw_array) *start = lw_int(t->start);
    LW_AUTO(lw_array) *indices = lw_subtract(starts, start);
    return lw_map(parse, LW_ARRAYS(indices, lengths, t->text));
}

// Keys are told apart by their hashes alone.
static lw_status total_by_key(table *t, lw_array *fields, lw_array *starts, lw_array **hashes,
                              lw_array **totals) {
    LW_AUTO(lw_array) *keys = EVAL(t->device, "fields['hash'][0::3]", fields);
    LW_AUTO(lw_array) *amounts = EVAL(t->device, "fields['value'][1::3]", fields);
    LW_AUTO(lw_array) *firsts = EVAL(t->device, "starts[0::3]", starts);
    LW_AUTO(lw_array) *one = lw_int(1);
    LW_AUTO(lw_array) *tallies = lw_zip(tally_dtype(), LW_ARRAYS(amounts, one, firsts));

    LW_AUTO(lw_array) *sorted_keys = NULL, *sorted = NULL;
    if (lw_sort_by_key(keys, 0, tallies, NULL, &sorted_keys, &sorted)) return lw_error_status();

    LW_AUTO(lw_function) *add_tallies = function_named("add_tallies");
    LW_AUTO(lw_operator) *add = lw_operator_create(add_tallies, &(tally){0}, 0);
    return lw_reduce_by_key(add, sorted, 0, sorted_keys, LW_FIT, hashes, totals, NULL);
}

static lw_status print_largest(lw_array *totals, int64_t count) {
    LW_AUTO(lw_array) *sums = lw_array_field(totals, "sum");
    LW_AUTO(lw_array) *order = lw_argsort(sums, 0, LW_OPTIONS(lw_sort_options, .descending = 1));
    LW_AUTO(lw_array) *chosen = lw_slice(order, 0, 0, count, 1);
    LW_AUTO(lw_array) *largest = lw_take(totals, 0, chosen);
    if (!largest) return lw_error_status();

    for (int64_t i = 0; i < lw_array_size(largest); i++) {
        LW_AUTO(lw_array) *element = lw_index(largest, 0, i);
        tally t;
        if (lw_array_read(element, &t, sizeof t) != LW_OK) return lw_error_status();
        printf("key at byte %" PRId64 ": %" PRId64 " in %" PRId64 " rows\n", t.first, t.sum,
               t.count);
    }
    return LW_OK;
}

static int refuse(const char *why, int64_t number) {
    fprintf(stderr, "%s %" PRId64 "\n", why, number);
    return 1;
}

static int refuse_row(int64_t row, const settings *s) {
    refuse("expected key,amount,note in row", row);
    fprintf(stderr,
            "A row has three fields between commas, and an amount is digits such as -1200.\n");
    if (row == 1)
        fprintf(stderr, "If it is a header, skip it with start=%" PRId64 "\n", s->second_line);
    return 1;
}

static int summarize(table *t, const settings *s) {
    LW_AUTO(lw_array) *is_open = EVAL(t->device, "state & 3 != 0", t->state);
    int64_t count, bad_row;
    bool in_quotes;
    if (lw_array_read(t->count, &count, sizeof count) || lw_array_read(is_open, &in_quotes, 1))
        return fail();
    if (in_quotes) return refuse("a quote is never closed in field", count + 1);
    if (count > lw_array_size(t->ends)) return refuse("the capacity must be at least", count);
    replace(&t->ends, lw_slice(t->ends, 0, 0, count, 1));

    LW_AUTO(lw_array) *lengths = field_lengths(t);
    LW_AUTO(lw_array) *starts = lw_subtract(t->ends, lengths);
    LW_AUTO(lw_array) *fields = parse_fields(t, starts, lengths);
    LW_AUTO(lw_array) *is_used = NULL;
    LW_AUTO(lw_array) *first_bad = first_bad_row(t, fields, &is_used);
    if (lw_array_read(first_bad, &bad_row, sizeof bad_row) != LW_OK) return fail();
    if (bad_row != INT64_MAX) return refuse_row(bad_row, s);

    replace(&fields, lw_filter(fields, 0, is_used, LW_FIT, NULL));
    replace(&starts, lw_filter(starts, 0, is_used, LW_FIT, NULL));

    LW_AUTO(lw_array) *hashes = NULL, *totals = NULL;
    if (total_by_key(t, fields, starts, &hashes, &totals) || print_largest(totals, s->top) ||
        save_in(s->output, "ends", t->ends) || save_in(s->output, "hashes", hashes) ||
        save_in(s->output, "totals", totals))
        return fail();

    printf("%" PRId64 " rows, %" PRId64 " keys, %" PRId64 " launches\n",
           lw_array_size(fields) / COLUMNS, lw_array_size(totals), counter(t->device, "launches"));
    return 0;
}

// Moves the start past a byte order mark. Gives what is wrong with the file's encoding, or NULL.
static const char *inspect(FILE *file, settings *s) {
    static char head[1 << 16];
    size_t size = fseeko(file, s->start, SEEK_SET) == 0 ? fread(head, 1, sizeof head, file) : 0;
    const char *newline = memchr(head, '\n', size);
    s->second_line = s->start + (newline ? newline + 1 - head : (int64_t)size);

    if (memcmp(head, "\xef\xbb\xbf", 3) == 0) s->start += 3;
    if (memchr(head, '\0', size)) return "this is UTF-16 or no text at all; save it as UTF-8";
    if (!newline && size > 0 && memchr(head, '\r', size - 1))
        return "its lines end in CR alone; use LF or CRLF";
    return NULL;
}

// The bytes from `start` on, with one for a missing last newline, or -1. Leaves the file there.
static int64_t measure(FILE *file, int64_t start) {
    if (fseeko(file, 0, SEEK_END) != 0) return -1;
    int64_t size = ftello(file) - start;
    if (size <= 0) return 0;

    if (fseeko(file, -1, SEEK_END) != 0) return -1;
    if (fgetc(file) != '\n') size++;
    return ferror(file) || fseeko(file, start, SEEK_SET) != 0 ? -1 : size;
}

static int run(FILE *file, int64_t size, const settings *s) {
    int64_t capacity = s->capacity ? s->capacity : size / 4 + 1024;
    LW_AUTO(lw_device) *device = lw_device_open(NULL);
    table t = {device, s->start};
    t.text = lw_empty(device, LW_UINT8, 1, &size);
    t.ends = lw_empty(device, LW_INT64, 1, &capacity);
    t.state = lw_from_host(device, LW_UINT8, 0, NULL, &(uint8_t){NO_CHANGE});
    t.count = lw_from_host(device, LW_INT64, 0, NULL, &(int64_t){0});

    int code;
    if (!t.text || index_file(&t, file, s->chunk) != LW_OK)
        code = fail();
    else if (ferror(file))
        code = refuse("cannot read on from byte", ftello(file));
    else
        code = summarize(&t, s);

    lw_array *arrays[] = {t.text, t.ends, t.state, t.count};
    for (int i = 0; i < LENGTH(arrays); i++) lw_array_release(arrays[i]);
    return code;
}

int main(int argument_count, char **arguments) {
    settings s = {.input = "input.csv", .chunk = 1 << 26, .top = 10};
    const option options[] = {
        {"input", .text = &s.input},
        {"output", .text = &s.output},
        {"start", &s.start},
        {"chunk", &s.chunk, 1},
        {"capacity", &s.capacity},
        {"top", &s.top},
        {0},
    };
    if (!read_options(argument_count, arguments, options)) return 2;

    FILE *file = fopen(s.input, "rb");
    const char *flaw = file ? inspect(file, &s) : NULL;
    int64_t size = file && !flaw ? measure(file, s.start) : -1;
    if (size < 0) fprintf(stderr, "%s: %s\n", s.input, flaw ? flaw : strerror(errno));

    int code = size < 0 ? 1 : run(file, size, &s);
    if (file) fclose(file);
    return code;
}
