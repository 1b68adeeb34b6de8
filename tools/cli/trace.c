// lanewise trace: the work that took longest in a file that LANEWISE_TRACE has written.
#include "tools/command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ROWS = 20, FIRST_CAPACITY = 256 };

// One event, or the sum of those that have its kind, its program and its name.
typedef struct row {
    char kind[16];
    uint64_t program;
    char *name;
    uint64_t calls;
    double microseconds, bytes;
} row;

typedef struct table {
    row *rows;
    size_t count, capacity;
} table;

static void table_free(table *over) {
    for (size_t i = 0; i < over->count; i++) free(over->rows[i].name);
    free(over->rows);
}

// Reading

// Ends the JSON string that starts at `text`, and removes its escapes. False if it is cut off.
static bool unquote(char *text) {
    char *out = text;
    for (; *text != '"'; text++) {
        if (*text == '\\') text++;
        if (!*text) return false;
        *out++ = *text;
    }
    *out = '\0';
    return true;
}

// The name stays in `line`. False for a line that holds no whole event.
static bool parse_event(char *line, row *out) {
    int name_start = 0;
    *out = (row){.calls = 1};
    // NOLINTNEXTLINE(cert-err34-c): a number out of range only spoils its row.
    int fields = sscanf(line,
                        "{\"ph\":\"X\",\"pid\":%*d,\"tid\":%*d,\"ts\":%*f,\"dur\":%lf,"
                        "\"cat\":\"%15[a-z]\",\"args\":{\"program\":%" SCNu64 ",\"bytes\":%lf},"
                        "\"name\":\"%n",
                        &out->microseconds, out->kind, &out->program, &out->bytes, &name_start);
    out->name = line + name_start;
    return fields == 4 && name_start > 0 && unquote(out->name);
}

static int compare_keys(const row *a, const row *b) {
    if (a->program != b->program) return a->program < b->program ? -1 : 1;

    int order = strcmp(a->kind, b->kind);
    return order ? order : strcmp(a->name, b->name);
}

// The rows are in the order of their keys.
static size_t place_of(const table *sums, const row *wanted) {
    size_t low = 0, high = sums->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_keys(&sums->rows[middle], wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool insert(table *sums, size_t place, row added) {
    if (sums->count == sums->capacity) {
        size_t capacity = sums->capacity ? 2 * sums->capacity : FIRST_CAPACITY;
        row *rows = realloc(sums->rows, capacity * sizeof *rows);
        if (!rows) return false;
        *sums = (table){rows, sums->count, capacity};
    }

    added.name = strdup(added.name);
    if (!added.name) return false;

    memmove(&sums->rows[place + 1], &sums->rows[place], (sums->count++ - place) * sizeof added);
    sums->rows[place] = added;
    return true;
}

static bool add_event(table *sums, const row *event) {
    size_t place = place_of(sums, event);
    if (place >= sums->count || compare_keys(&sums->rows[place], event) != 0)
        return insert(sums, place, *event);

    sums->rows[place].calls++;
    sums->rows[place].microseconds += event->microseconds;
    sums->rows[place].bytes += event->bytes;
    return true;
}

static bool is_build(const row *of) {
    return strcmp(of->kind, "build") == 0;
}

// False with an errno.
static bool read_events(FILE *file, table *work, table *builds) {
    char *line = NULL;
    size_t size = 0;
    bool is_whole = true;
    for (row event; is_whole && getline(&line, &size, file) >= 0;)
        if (parse_event(line, &event))
            is_whole = add_event(is_build(&event) ? builds : work, &event);

    free(line);
    return is_whole && feof(file);
}

// Printing

static int slowest_first(const void *first, const void *second) {
    const row *a = first, *b = second;
    if (a->microseconds == b->microseconds) return compare_keys(a, b);
    return a->microseconds > b->microseconds ? -1 : 1;
}

static row total_of(const table *sums) {
    row total = {0};
    for (size_t i = 0; i < sums->count; i++) {
        total.calls += sums->rows[i].calls;
        total.microseconds += sums->rows[i].microseconds;
    }
    return total;
}

static double build_microseconds(const table *builds, uint64_t program) {
    size_t place = place_of(builds, &(row){.program = program, .name = ""});
    bool is_known = place < builds->count && builds->rows[place].program == program;
    return is_known && program != 0 ? builds->rows[place].microseconds : 0;
}

static void print_if_known(double dividend, double divisor) {
    if (dividend > 0 && divisor > 0)
        printf(" %9.1f", dividend / divisor);
    else
        printf(" %9s", "-");
}

static void print_table(table *work, const table *builds, uint64_t most_rows) {
    row all = total_of(work), built = total_of(builds);
    if (work->count > 0) qsort(work->rows, work->count, sizeof(row), slowest_first);

    printf("%10s %9s %9s %9s %9s %9s  %-11s  %s\n", "ms", "%", "calls", "us each", "GB/s",
           "build ms", "kind", "operations");
    for (size_t i = 0; i < work->count && i < most_rows; i++) {
        const row *each = &work->rows[i];
        printf("%10.3f", each->microseconds / 1e3);
        print_if_known(100 * each->microseconds, all.microseconds);
        printf(" %9" PRIu64, each->calls);
        print_if_known(each->microseconds, (double)each->calls);
        print_if_known(each->bytes, each->microseconds * 1e3);
        print_if_known(build_microseconds(builds, each->program), 1e3);
        printf("  %-11s  %s\n", each->kind, each->name);
    }

    if (work->count > most_rows) printf("and %" PRIu64 " more\n", work->count - most_rows);
    printf("\nOn devices: %.3f ms, calls: %" PRIu64 ". Building: %.1f ms, programs: %" PRIu64 ".\n",
           all.microseconds / 1e3, all.calls, built.microseconds / 1e3, built.calls);
}

static exit_code summarize(FILE *file, const char *path, uint64_t most_rows) {
    static const char start[] = "[\n{\"ph\":\"M\"";
    char first[sizeof start] = {0};
    bool is_trace = fread(first, sizeof start - 1, 1, file) == 1 && strcmp(first, start) == 0;
    if (!is_trace && !ferror(file))
        return report_failure("%s is not a file that LANEWISE_TRACE has written", path);

    table work = {0}, builds = {0};
    exit_code code = EXIT_OK;
    if (is_trace && read_events(file, &work, &builds))
        print_table(&work, &builds, most_rows);
    else
        code = report_failure("cannot read %s: %s", path, strerror(errno));

    table_free(&work);
    table_free(&builds);
    return code;
}

static bool parse_count(const char *digits, uint64_t *count) {
    if (!digits || digits[strspn(digits, "0123456789")] != '\0') return false;

    *count = strtoull(digits, NULL, 10);
    return *count > 0;
}

static exit_code run_trace(int count, char **arguments) {
    const char *path = NULL;
    uint64_t most_rows = DEFAULT_ROWS;
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--rows") == 0) {
            if (!parse_count(++i < count ? arguments[i] : NULL, &most_rows))
                return report_usage(&trace_command, "--rows needs a number from 1 on");
        } else if (path || strncmp(arguments[i], "--", 2) == 0) {
            return report_usage(&trace_command, "cannot take \"%s\"", arguments[i]);
        } else {
            path = arguments[i];
        }
    }
    if (!path) return report_usage(&trace_command, "a file is missing");

    FILE *file = fopen(path, "r");
    if (!file) return report_failure("cannot read %s: %s", path, strerror(errno));

    exit_code code = summarize(file, path, most_rows);
    (void)fclose(file);
    return code;
}

const command trace_command = {
    .name = "trace",
    .arguments = "FILE [--rows COUNT]",
    .help = "Prints the kernels, products and copies that took longest in a traced program.\n\n"
            "  --rows COUNT   how many to print, in place of 20\n\n"
            "For example:\n\n"
            "  LANEWISE_TRACE=run.json python program.py\n"
            "  lanewise trace run.json",
    .run = run_trace,
};
