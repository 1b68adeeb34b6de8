#include "core/base/text.h"

#include "core/base/error.h"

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

void text_add_character(text *out, uint32_t code_point) {
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int followers = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);

    char bytes[4];
    for (int i = followers; i > 0; i--, code_point >>= 6)
        bytes[i] = (char)(0x80 | (code_point & 0x3f));
    bytes[0] = (char)(leads[followers] | code_point);
    text_add_bytes(out, bytes, followers + 1);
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

bool is_utf8(const char *string) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};

    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        uint32_t code_point = *at++;
        if (code_point < 0x80) continue;
        if (code_point < 0xc0 || code_point >= 0xf8) return false;

        int followers = 1 + (code_point >= 0xe0) + (code_point >= 0xf0);
        code_point &= 0x3fU >> followers;
        for (int i = 0; i < followers; i++) {
            if ((*at & 0xc0) != 0x80) return false;
            code_point = code_point << 6 | (*at++ & 0x3f);
        }

        bool is_surrogate = code_point >= 0xd800 && code_point < 0xe000;
        if (code_point < least[followers] || code_point > 0x10ffff || is_surrogate) return false;
    }
    return true;
}
