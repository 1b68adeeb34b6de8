#include "core/text.h"

#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 128 };

// Makes room for `length` more bytes and the closing zero.
static bool reserve(text *out, size_t length) {
    if (length > SIZE_MAX / 4 - out->length) out->failed = true;
    if (out->failed) return false;

    size_t needed = out->length + length + 1;
    if (out->data && needed <= out->capacity) return true;

    size_t capacity = needed < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * needed;
    char *data = realloc(out->data, capacity);
    if (!data) {
        out->failed = true;
        return false;
    }

    out->data = data;
    out->capacity = capacity;
    return true;
}

void text_add(text *out, const char *string) {
    text_add_bytes(out, string, strlen(string));
}

void text_add_bytes(text *out, const char *bytes, size_t length) {
    if (!reserve(out, length)) return;

    if (length > 0) memcpy(out->data + out->length, bytes, length);
    out->length += length;
    out->data[out->length] = '\0';
}

void text_format(text *out, const char *format, ...) {
    // Formatted apart from `out`, so that an argument may be its own string.
    char *formatted = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&formatted, format, arguments);
    va_end(arguments);

    if (length < 0) {
        out->failed = true;
        return;
    }

    text_add_bytes(out, formatted, (size_t)length);
    free(formatted);
}

void text_add_item(text *list, const char *item) {
    if (list->length > 0) text_add(list, ", ");
    text_add(list, item);
}

const char *text_string(const text *in) {
    return in->data ? in->data : "";
}

lw_status text_check(const text *in) {
    if (!in->failed) return LW_OK;
    return FAIL(LW_ERROR_MEMORY, "the host is out of memory: a text cannot grow beyond %zu bytes",
                in->length);
}

char *text_take(text *in) {
    text_add(in, "");
    if (text_check(in) != LW_OK) {
        text_free(in);
        return NULL;
    }

    char *string = in->data;
    *in = (text){0};
    return string;
}

void text_free(text *in) {
    free(in->data);
    *in = (text){0};
}

void lw_string_release(char *string) {
    free(string);
}
