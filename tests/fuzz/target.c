#include "tests/fuzz/target.h"

#include "tests/fuzz/idle_driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_BYTES = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void report_broken(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s does not hold. The last error: %s\n", file, line, condition,
            lw_error_message());
    abort();
}

bool is_made(const void *handle) {
    REQUIRE(!handle == (lw_error_status() != LW_OK));
    REQUIRE(!handle == (lw_error_message()[0] != '\0'));

    lw_error_set(LW_OK, "");
    return handle != NULL;
}

lw_dtype pair_dtype(void) {
    return lw_dtype_struct("pair", 2, (lw_field[]){{"a", LW_FLOAT32}, {"b", LW_INT16, 3}});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LW_AUTO(lw_device) *device = open_idle_device(MEMORY_BYTES);
    char *input = calloc(size + 1, 1);
    REQUIRE(device && input);

    fuzz(device, memcpy(input, data, size), size);
    free(input);
    lw_error_set(LW_OK, "");

    int64_t held = -1;
    REQUIRE(lw_device_counter(device, "live_bytes", &held) == LW_OK && held == 0);
    return 0;
}
