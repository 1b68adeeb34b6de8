#include "options.h"

#include "failure.h"

#include <string.h>

// Beyond any release's struct, so a larger size was never set.
enum { MAX_OPTIONS_SIZE = 4096 };

lw_status options_copy(const void *given, void *out, size_t size) {
    uint32_t own_size = (uint32_t)size, given_size = given ? *(const uint32_t *)given : own_size;
    memset(out, 0, size);
    if (given_size < sizeof given_size || given_size > MAX_OPTIONS_SIZE)
        return fail(LW_ERROR_ARGUMENT, "the options' `size` is not set");

    if (given) memcpy(out, given, given_size < size ? given_size : size);
    memcpy(out, &own_size, sizeof own_size);
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i] != 0)
            return fail(LW_ERROR_UNSUPPORTED, "the options use a field of a later release");
    return LW_OK;
}
