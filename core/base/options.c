#include "core/base/options.h"

#include "core/base/error.h"

#include <inttypes.h>
#include <string.h>

lw_status options_read(void *own, size_t size, const void *given) {
    memset(own, 0, size);
    if (!given) return LW_OK;

    uint32_t given_size = 0;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size || given_size > MAX_OPTIONS_SIZE) {
        return FAIL(LW_ERROR_ARGUMENT,
                    "the options give their size as %" PRIu32 ": set it to the struct's size (%zu)",
                    given_size, size);
    }

    const unsigned char *bytes = given;
    for (size_t offset = size; offset < given_size; offset++) {
        if (bytes[offset] == 0) continue;
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "the options set a field at byte %zu, which Lanewise %s does not have", offset,
                    lw_version());
    }

    memcpy(own, given, given_size < size ? given_size : size);
    return LW_OK;
}
