// A growing string. A lack of memory is remembered, so a writer checks once, at the end.
#ifndef LANEWISE_CORE_BASE_TEXT_H
#define LANEWISE_CORE_BASE_TEXT_H

#include <lanewise/base.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct text {
    char *data; // Ends in a zero. NULL while nothing has been added.
    size_t length;
    size_t capacity;
    bool failed;
} text;

// `AUTO_TEXT(name);` declares an empty text that is freed at the end of its scope.
#define AUTO_TEXT(name) __attribute__((cleanup(text_free))) text name = {0}

void text_add(text *out, const char *string);
void text_add_bytes(text *out, const char *bytes, size_t length);
__attribute__((format(printf, 2, 3))) void text_format(text *out, const char *format, ...);

// Adds a character of Unicode, as UTF-8.
void text_add_character(text *out, uint32_t code_point);

// Adds `item`, after a comma unless it is the first.
void text_add_item(text *list, const char *item);

// The string so far, never NULL.
const char *text_string(const text *in);

// Fails if anything could not be added.
lw_status text_check(const text *in);

// Gives the string to the caller, who frees it, and empties `in`. Fails as text_check does.
char *text_take(text *in);

void text_free(text *in);

bool is_utf8(const char *string);

#endif
