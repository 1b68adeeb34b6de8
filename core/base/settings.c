#include "core/base/settings.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <stdlib.h>
#include <string.h>

bool number_parse(const char *digits, size_t length, uint64_t *value) {
    uint64_t number = 0;
    for (size_t i = 0; i < length; i++) {
        if (digits[i] < '0' || digits[i] > '9') return false;
        if (__builtin_mul_overflow(number, 10, &number)) return false;
        if (__builtin_add_overflow(number, digits[i] - '0', &number)) return false;
    }

    if (length > 0) *value = number;
    return length > 0;
}

static const setting *find_setting(const char *name, size_t length, size_t count,
                                   const setting *settings) {
    for (size_t i = 0; i < count; i++) {
        bool is_prefix = strncmp(settings[i].name, name, length) == 0;
        if (is_prefix && settings[i].name[length] == '\0') return &settings[i];
    }
    return NULL;
}

static lw_status fail_unknown(const char *variable, const char *name, size_t length, size_t count,
                              const setting *settings) {
    AUTO_TEXT(known);
    for (size_t i = 0; i < count; i++) text_add_item(&known, settings[i].name);

    return FAIL(LW_ERROR_ARGUMENT, "%s has no setting \"%.*s\". It has: %s", variable, (int)length,
                name, text_string(&known));
}

static lw_status read_entry(const char *variable, const char *entry, size_t length, size_t count,
                            const setting *settings) {
    size_t name_length = strcspn(entry, "=,");
    const setting *found = find_setting(entry, name_length, count, settings);
    if (!found) return fail_unknown(variable, entry, name_length, count, settings);

    size_t start = name_length + 1;
    if (start > length || !number_parse(entry + start, length - start, found->value)) {
        return FAIL(LW_ERROR_ARGUMENT, "%s has \"%.*s\" where %s=NUMBER should be", variable,
                    (int)length, entry, found->name);
    }
    return LW_OK;
}

lw_status settings_read(const char *variable, size_t count, const setting *settings) {
    const char *rest = getenv(variable);
    while (rest && *rest) {
        size_t length = strcspn(rest, ",");
        if (length > 0) TRY(read_entry(variable, rest, length, count, settings));

        rest += length + (rest[length] == ',');
    }
    return LW_OK;
}
