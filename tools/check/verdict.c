#include "tools/check/check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char reason[1024];

__attribute__((format(printf, 1, 0))) static void keep_reason(const char *format,
                                                              va_list arguments) {
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    for (char *end = strchr(reason, '\n'); end; end = strchr(end, '\n')) *end = ' ';
}

verdict fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_reason(format, arguments);
    va_end(arguments);
    return FAILED;
}

verdict skip(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_reason(format, arguments);
    va_end(arguments);
    return SKIPPED;
}

verdict skip_if_unsupported(void) {
    if (lw_error_status() == LW_ERROR_UNSUPPORTED) return skip("%s", library_failure());
    return fail("%s", lw_error_message());
}

const char *verdict_reason(void) {
    return reason;
}

verdict expect_numbers(const char *what, const int64_t *expected, const int64_t *seen,
                       int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (seen[i] == expected[i]) continue;
        return fail("expected %" PRId64 " and saw %" PRId64 " at element %" PRId64 " of %s",
                    expected[i], seen[i], i, what);
    }
    return PASSED;
}

verdict expect_bytes(const char *what, const uint8_t *expected, const uint8_t *seen,
                     uint64_t size) {
    for (uint64_t i = 0; i < size; i++) {
        if (seen[i] == expected[i]) continue;
        return fail("expected 0x%02x and saw 0x%02x at byte %" PRIu64 " of %s", expected[i],
                    seen[i], i, what);
    }
    return PASSED;
}

verdict expect_buffer(const char *what, const uint8_t *expected, lw_buffer *buffer,
                      lw_stream *stream) {
    uint64_t size = lw_buffer_size(buffer);
    uint8_t *seen = calloc(size, 1);
    if (!seen) return fail("the host is out of memory");

    verdict found = lw_buffer_read(buffer, 0, seen, size, stream) == LW_OK
                        ? expect_bytes(what, expected, seen, size)
                        : fail("%s", lw_error_message());
    free(seen);
    return found;
}

verdict require_property(const lw_device *device, const char *name) {
    int64_t value = 0;
    MUST(lw_device_property(device, name, &value));
    return value ? PASSED : skip("the device's %s is 0", name);
}
