#include "core/stream/trace_file.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/waiting.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define VARIABLE "LANEWISE_TRACE"

static atomic_bool is_open;
static int file;
static int open_failure; // An errno.
static int64_t origin;

bool is_tracing(void) {
    return is_open;
}

int64_t trace_now(void) {
    return nanoseconds_by(CLOCK_MONOTONIC) - origin;
}

// One write keeps the lines of several threads apart.
static bool append(const char *lines) {
    return write(file, lines, strlen(lines)) >= 0;
}

static void append_event(const text *line) {
    if (is_open && !line->failed) append(line->data);
}

static void add_string(text *out, const char *string) {
    text_add(out, "\"");
    for (const char *at = string; *at; at++) {
        if (*at == '"' || *at == '\\') text_add(out, "\\");
        text_add_bytes(out, (unsigned char)*at < ' ' ? " " : at, 1);
    }
    text_add(out, "\"");
}

// Whatever the locale's decimal point.
static void add_microseconds(text *out, const char *key, int64_t nanoseconds) {
    text_format(out, "\"%s\":%" PRId64 ".%03d,", key, nanoseconds / 1000,
                (int)(nanoseconds % 1000));
}

void trace_write(const trace_event *event) {
    AUTO_TEXT(line);
    text_format(&line, ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,", event->side, event->track);
    add_microseconds(&line, "ts", event->start);
    add_microseconds(&line, "dur", event->duration);
    text_format(&line,
                "\"cat\":\"%s\",\"args\":{\"program\":%" PRIu64 ",\"bytes\":%" PRIu64 "},\"name\":",
                event->category, event->program, event->bytes);
    add_string(&line, event->name);
    text_add(&line, "}");
    append_event(&line);
}

int32_t trace_add_track(const char *device_name) {
    static atomic_int tracks;
    int32_t number = ++tracks;

    AUTO_TEXT(line);
    text_format(&line,
                ",\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"name\":\"thread_name\","
                "\"args\":{\"name\":\"%s stream\"}}",
                TRACE_DEVICES, number, device_name);
    append_event(&line);
    return number;
}

// Opening and closing

static void close_array(void) {
    if (atomic_exchange(&is_open, false)) append("\n]\n");
}

static void leave_to_parent(void) {
    is_open = false;
}

// Each %p stands for the process's id.
static void expand_path(const char *pattern, text *path) {
    for (const char *mark; (mark = strstr(pattern, "%p")); pattern = mark + 2)
        text_format(path, "%.*s%d", (int)(mark - pattern), pattern, (int)getpid());
    text_add(path, pattern);
}

static void open_once(void) {
    static const char first_lines[] =
        "[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Host\"}},"
        "\n{\"ph\":\"M\",\"pid\":2,\"name\":\"process_name\",\"args\":{\"name\":\"Devices\"}}";

    const char *pattern = secure_getenv(VARIABLE);
    if (!pattern || !pattern[0]) return;

    AUTO_TEXT(path);
    expand_path(pattern, &path);
    file = path.failed ? -1
                       : open(path.data, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0 || !append(first_lines)) {
        open_failure = path.failed ? ENOMEM : errno;
        return;
    }

    origin = trace_now();
    (void)atexit(close_array);
    pthread_atfork(NULL, NULL, leave_to_parent);
    is_open = true;
}

lw_status trace_open(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_once);
    if (open_failure == 0) return LW_OK;

    const char *pattern = secure_getenv(VARIABLE);
    return FAIL(LW_ERROR_FILE, VARIABLE ": cannot write %s: %s", pattern ? pattern : "the file",
                strerror(open_failure));
}
