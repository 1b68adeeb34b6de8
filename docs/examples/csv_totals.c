// Indexes a CSV file with the columns key, amount and note, and totals the amounts of each key.
//
// Whether a comma or a newline ends a field depends on every quote before it. But each byte is a
// transition of a machine with four states, and transitions compose, so a scan finds the state at
// every byte at once. The file is indexed in chunks while it is still being read. It stays on the
// device, where the fields are then parsed, sorted by key and summed. Keys are compared byte for
// byte, and empty rows are left out.
#include "command_line.h"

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
        "tally", 3,
        (lw_field[]){{"sum", LW_INT64, 0}, {"count", LW_INT64, 0}, {"first", LW_INT64, 0}});
}

static lw_function *function_named(const char *name) {
    lw_dtype field = lw_dtype_struct("field", 4,
                                     (lw_field[]){{"hash", LW_UINT64, 0},
                                                  {"value", LW_INT64, 0},
                                                  {"is_number", LW_BOOL, 0},
                                                  {"is_blank", LW_BOOL, 0}});
    return lw_function_create(name, source, 2, (lw_dtype[]){field, tally_dtype()});
}

// Indexing

// Which bytes end a field: those after which the machine is BETWEEN fields, as it was at first.
static lw_array *find_delimiters(table *t, lw_array *bytes) {
    lw_operator *in_turn = lw_operator_create(function_named("compose"), &(uint8_t){NO_CHANGE}, 0);
    lw_array *last = NULL;
    lw_array *so_far = lw_scan(
        in_turn, lw_map(function_named("transition_of"), 1, &bytes), 0,
        LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_CARRY, .carry = t->state, .total = &last));
    lw_replace(&t->state, last);
    return LW_EVAL(t->device, "so_far & 3 == 0", so_far);
}

// Ends that do not fit are dropped, but counted.
static lw_status append_ends(table *t, lw_device *device, lw_array *bytes, int64_t offset) {
    LW_SCOPE;
    lw_array *is_end = find_delimiters(t, bytes), *count = NULL;
    lw_array *slots =
        lw_cumulative_sum(is_end, 0,
                          LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY,
                                     .carry = t->count, .total = &count));
    if (lw_replace(&t->count, count) != LW_OK) return lw_error_status();

    lw_array *positions =
        lw_add(lw_iota(device, LW_INT64, lw_array_size(bytes)), lw_int(t->start + offset));
    lw_array *fits = LW_EVAL(device, "is_end & (slots < ends.size)", is_end, slots, t->ends);
    uint32_t flags = LW_SCATTER_MASK | LW_SCATTER_UNORDERED;
    return lw_scatter(lw_array_with_stream(t->ends, lw_device_stream(device)), 0, slots, positions,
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
    LW_SCOPE;
    lw_device *device = lw_stream_device(stream);
    lw_array *bytes = upload_chunk(device, pinned, file, size);
    if (append_ends(t, device, bytes, offset) || lw_evaluate(LW_ARRAYS(t->state, t->count)))
        return lw_error_status();

    lw_array *text = lw_array_with_stream(t->text, stream);
    return lw_assign(lw_slice(text, 0, offset, offset + size, 1), bytes);
}

// Two streams take turns, so that one chunk is read and copied while the other is scanned. The
// library puts events between them where they share an array.
static lw_status index_file(table *t, FILE *file, int64_t chunk) {
    LW_SCOPE;
    lw_stream *streams[] = {lw_stream_create(t->device), lw_stream_create(t->device)};
    lw_buffer *pinned[] = {lw_buffer_create_pinned(t->device, chunk),
                           lw_buffer_create_pinned(t->device, chunk)};

    int64_t size = lw_array_size(t->text);
    for (int64_t offset = 0, turn = 0; offset < size; offset += chunk, turn = !turn)
        if (index_chunk(t, streams[turn], pinned[turn], file, offset,
                        size - offset < chunk ? size - offset : chunk) != LW_OK)
            return lw_error_status();
    return LW_OK;
}

// Parsing and grouping

// The number of the first row that has other than three fields, or no amount; else INT64_MAX. Empty
// rows do not count as bad, and `is_used` marks the fields of the others.
static lw_array *first_bad_row(table *t, lw_array *fields, lw_array **is_used) {
    lw_array *start = lw_int(t->start), *last = lw_int(COLUMNS - 1);
    lw_array *ends_row = LW_EVAL(t->device, "text[ends - start] == 10", t->text, t->ends, start);
    lw_array *starts_row = lw_roll(ends_row, LW_ALL_AXES, NULL, (int64_t[]){1});
    lw_array *row = lw_cumulative_sum(starts_row, 0, NULL);
    *is_used =
        LW_EVAL(t->device, "bincount(row, ~fields['is_blank'], dtype=int64)[row] > 0", row, fields);

    return LW_EVAL(t->device,
                   "column = cumsum(ones_like(row, int32), exclusive=True, flags=starts_row);"
                   "is_odd = (ends_row != (column == last)) | (column == 1) & ~fields['is_number'];"
                   "reduce('min', where(is_odd & is_used, row, 2**63 - 1))",
                   row, starts_row, ends_row, last, fields, *is_used);
}

// Keys are told apart by their hashes alone.
static lw_status total_by_key(table *t, lw_array *fields, lw_array *starts, lw_array **hashes,
                              lw_array **totals) {
    lw_array *keys = LW_EVAL(t->device, "fields['hash'][0::3]", fields);
    lw_array *amounts = LW_EVAL(t->device, "fields['value'][1::3]", fields);
    lw_array *firsts = LW_EVAL(t->device, "starts[0::3]", starts);
    lw_array *tallies = lw_zip(tally_dtype(), LW_ARRAYS(amounts, lw_int(1), firsts));

    lw_array *sorted_keys, *sorted;
    if (lw_sort_by_key(keys, 0, tallies, NULL, &sorted_keys, &sorted)) return lw_error_status();

    lw_operator *add = lw_operator_create(function_named("add_tallies"), &(tally){0}, 0);
    return lw_reduce_by_key(add, sorted, 0, sorted_keys, LW_FIT, hashes, totals, NULL);
}

static lw_status print_largest(table *t, lw_array *totals, lw_array *top) {
    lw_array *largest =
        LW_EVAL(t->device, "totals[argsort(totals['sum'], descending=True)[:top]]", totals, top);
    if (!largest) return lw_error_status();

    for (int64_t i = 0; i < lw_array_size(largest); i++) {
        tally each;
        if (lw_array_read_as(lw_index(largest, 0, i), tally_dtype(), &each, 1))
            return lw_error_status();
        printf("key at byte %" PRId64 ": %" PRId64 " in %" PRId64 " rows\n", each.first, each.sum,
               each.count);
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
    int64_t count, bad_row, launches;
    bool in_quotes;
    if (LW_READ(t->count, &count, 1) ||
        LW_READ(LW_EVAL(t->device, "state & 3 != 0", t->state), &in_quotes, 1))
        return exit_status(lw_error_status());
    if (in_quotes) return refuse("a quote is never closed in field", count + 1);
    if (count > lw_array_size(t->ends)) return refuse("the capacity must be at least", count);
    lw_replace(&t->ends, lw_slice(t->ends, 0, 0, count, 1));

    lw_array *start = lw_int(t->start), *is_used, *hashes = NULL, *totals = NULL;
    lw_array *lengths = LW_EVAL(t->device, "diff(ends, prepend=start - 1) - 1", t->ends, start);
    lw_array *starts = lw_subtract(t->ends, lengths);
    lw_array *fields =
        lw_map(function_named("parse"), LW_ARRAYS(lw_subtract(starts, start), lengths, t->text));
    if (LW_READ(first_bad_row(t, fields, &is_used), &bad_row, 1))
        return exit_status(lw_error_status());
    if (bad_row != INT64_MAX) return refuse_row(bad_row, s);

    lw_replace(&fields, lw_filter(fields, 0, is_used, LW_FIT, NULL));
    lw_replace(&starts, lw_filter(starts, 0, is_used, LW_FIT, NULL));
    if (total_by_key(t, fields, starts, &hashes, &totals) ||
        print_largest(t, totals, lw_int(s->top)) || save_in(s->output, "ends", t->ends) ||
        save_in(s->output, "hashes", hashes) || save_in(s->output, "totals", totals) ||
        lw_device_counter(t->device, "launches", &launches))
        return exit_status(lw_error_status());

    printf("%" PRId64 " rows, %" PRId64 " keys, %" PRId64 " launches\n",
           lw_array_size(fields) / COLUMNS, lw_array_size(totals), launches);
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
    LW_SCOPE;
    int64_t capacity = s->capacity ? s->capacity : size / 4 + 1024;
    lw_device *device = lw_device_open(NULL);
    table t = {.device = device, .start = s->start};
    t.text = lw_empty(device, LW_UINT8, 1, &size);
    t.ends = lw_empty(device, LW_INT64, 1, &capacity);
    t.state = lw_from_host(device, LW_UINT8, 0, NULL, &(uint8_t){NO_CHANGE});
    t.count = lw_from_host(device, LW_INT64, 0, NULL, &(int64_t){0});

    if (!t.text || index_file(&t, file, s->chunk) != LW_OK) return exit_status(lw_error_status());
    return ferror(file) ? refuse("cannot read on from byte", ftello(file)) : summarize(&t, s);
}

int main(int argument_count, char **arguments) {
    settings s = {.input = "input.csv", .chunk = 1 << 26, .top = 10};
    const option options[] = {
        {"input", .text = &s.input},
        {"output", .text = &s.output},
        {"start", .number = &s.start},
        {"chunk", .number = &s.chunk, .least = 1},
        {"capacity", .number = &s.capacity},
        {"top", .number = &s.top},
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
