// Switches for tests and tuning, given in a variable as "name=number,name=number".
#ifndef LANEWISE_CORE_BASE_SETTINGS_H
#define LANEWISE_CORE_BASE_SETTINGS_H

#include <lanewise/base.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct setting {
    const char *name;
    uint64_t *value;
} setting;

// Overwrites the values that the environment's `variable` names. Refuses any other name or text.
lw_status settings_read(const char *variable, size_t count, const setting *settings);

// Reads `length` decimal digits. False for no digits, any other character, or an overflow.
bool number_parse(const char *digits, size_t length, uint64_t *value);

#endif
