#include "tests/faults/steps.h"

#include "tests/faults/heap/countdown.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DECLARED = 32, MAX_BYTES = 256 };

typedef struct declaration {
    lw_array *array;
    size_t size; // Zero if it is faulty.
    char elements[MAX_BYTES];
    const char *file;
    int line;
} declaration;

static declaration declared[MAX_DECLARED];
static int declared_count;

static trial present;
static countdown never;
static int64_t failures_before_step;
static bool has_given_up;

void allow_failures(bool are_allowed) {
    present.timer->is_running = are_allowed;
}

void fail_trial(const char *file, int line, const char *format, ...) {
    allow_failures(false);
    declared_count = 0;

    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);

    if (present.words)
        print_error("\nwith \"%s\" and status %d %s call %" PRId64, present.words, present.status,
                    present.timer->keeps_failing ? "from" : "at", present.first_failure);
    print_error("\nThe last error is %d: %s\n", lw_error_status(), lw_error_message());
    _fail(file, line);
}

void expect(bool holds, const char *condition, const char *file, int line) {
    if (!holds) fail_trial(file, line, "it is not so that %s", condition);
}

// Values

static declaration *find(const lw_array *array) {
    for (declaration *each = declared; each < declared + declared_count; each++)
        if (each->array == array) return each;
    return NULL;
}

void declare(lw_array *array, const void *elements, size_t size, const char *file, int line) {
    expect(declared_count < MAX_DECLARED && size <= MAX_BYTES, "there is room", file, line);

    declaration *entry = find(array);
    if (!entry) {
        entry = &declared[declared_count++];
        lw_array_retain(array);
    }
    *entry = (declaration){array, size, .file = file, .line = line};
    if (size > 0) memcpy(entry->elements, elements, size);
}

bool was_refused(bool has_failed, lw_status status) {
    EXPECT(has_failed);
    if (lw_error_status() != status) return false;

    lw_error_set(LW_OK, NULL);
    return true;
}

bool read_declared(lw_array *array) {
    const declaration *entry = find(array);
    char elements[MAX_BYTES];
    uint64_t size = entry->size;
    if (size == 0) size = lw_array_size(array) * lw_dtype_size(lw_array_dtype(array));

    if (lw_array_read(array, elements, size) != LW_OK)
        return entry->size == 0 && was_refused(true, LW_ERROR_INDEX);

    expect(entry->size > 0, "a read of this array fails", entry->file, entry->line);
    expect(memcmp(elements, entry->elements, size) == 0, "the array has these elements",
           entry->file, entry->line);
    return true;
}

lw_array *eval(const char *text, lw_array *x, lw_array *y) {
    return lw_eval(device, text, y ? 2 : 1, (const char *[]){"x", "y"}, (lw_array *[]){x, y});
}

// Steps

// A device that cannot be opened is unavailable, whatever the cause.
static bool has_clear_error(void) {
    const char *message = lw_error_message();
    bool is_unusable = lw_error_status() == LW_ERROR_UNAVAILABLE &&
                       (strstr(message, "is unusable") || present.timer->keeps_failing);
    if (lw_error_status() != present.status && !is_unusable) return false;

    // Without memory for a message there is none for the call's name.
    bool is_named = strncmp(message, "lw_", 3) == 0 || present.timer->keeps_failing;
    return is_named && strstr(message, present.words);
}

static void check_values_undisturbed(const char *file, int line) {
    allow_failures(false);
    for (const declaration *each = declared; each < declared + declared_count; each++)
        if (!read_declared(each->array))
            fail_trial(each->file, each->line, "it is unreadable after %s:%d", file, line);
    allow_failures(true);
}

outcome step_end(bool has_succeeded, const char *file, int line) {
    bool has_met_failure = present.timer->failures > failures_before_step;
    failures_before_step = present.timer->failures;
    if (has_succeeded) {
        expect(lw_error_status() == LW_OK, "a call that succeeds leaves no error", file, line);
        return STEP_DONE;
    }

    expect(has_met_failure, "the step succeeds if all of its calls do", file, line);
    expect(has_clear_error(), "the error is the one that was injected", file, line);
    check_values_undisturbed(file, line);
    lw_error_set(LW_OK, NULL);

    has_given_up = present.timer->keeps_failing;
    return has_given_up ? STEP_GIVE_UP : STEP_AGAIN;
}

static void read_all(void) {
    for (int i = declared_count - 1; i >= 0; i--) READ(declared[i].array);
}

static void run_on_device(void (*program)(void)) {
    program();
    if (!has_given_up) read_all();
    while (declared_count > 0) lw_array_release(declared[--declared_count].array);
}

static void open_and_run(const char *name, void (*program)(void)) {
    STEP((device = lw_device_open(name)) != NULL);
    run_on_device(program);
    close_device(NULL);
}

bool run_trial(const trial *conditions, const char *name, void (*program)(void)) {
    present = *conditions;
    if (!present.timer) present.timer = &never;
    allow_failures(true);
    present.timer->calls_left = present.first_failure;
    present.timer->failures = failures_before_step = 0;
    has_given_up = false;

    if (device) {
        run_on_device(program);
    } else {
        open_and_run(name, program);
    }

    allow_failures(false);
    EXPECT(lw_error_status() == LW_OK);
    return !has_given_up;
}
