#include "core/driver/table.h"

#include "core/base/count_of.h"
#include "core/base/error.h"

#include <string.h>

// What a table has had since the first release. Whatever is appended later is optional.
#define REQUIRED_SIZE (offsetof(lw_driver, launch) + sizeof(void (*)(void)))

// clang-format off
#define SLOT(name) {#name, offsetof(lw_driver, name)}

static const struct {
    const char *name;
    size_t offset;
} required_slots[] = {
    SLOT(name), SLOT(prelude),
    SLOT(device_count), SLOT(device_open), SLOT(device_close),
    SLOT(memory_allocate), SLOT(memory_free),
    SLOT(memory_write), SLOT(memory_read), SLOT(memory_copy), SLOT(memory_fill),
    SLOT(stream_create), SLOT(stream_destroy), SLOT(stream_synchronize), SLOT(stream_wait),
    SLOT(event_record), SLOT(event_destroy), SLOT(event_synchronize), SLOT(event_elapsed),
    SLOT(compile), SLOT(module_load), SLOT(module_unload), SLOT(kernel_find), SLOT(launch),
};
// clang-format on

bool is_backend_name(const char *name, size_t length) {
    return length > 0 && length <= MAX_BACKEND_NAME_LENGTH &&
           strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") >= length;
}

static lw_status check_version(const lw_driver *given) {
    if (given->abi != LW_DRIVER_ABI) {
        return FAIL(LW_ERROR_UNAVAILABLE, "the driver is too %s: it has ABI %u, Lanewise %s has %d",
                    given->abi < LW_DRIVER_ABI ? "old" : "new", given->abi, lw_version(),
                    LW_DRIVER_ABI);
    }
    if (given->size < REQUIRED_SIZE) {
        return FAIL(LW_ERROR_UNAVAILABLE,
                    "the driver is too old: its table has %u bytes, and %zu are needed",
                    given->size, REQUIRED_SIZE);
    }
    return LW_OK;
}

static lw_status check_slots(const lw_driver *driver) {
    for (size_t i = 0; i < COUNT_OF(required_slots); i++) {
        void *slot = NULL;
        memcpy(&slot, (const char *)driver + required_slots[i].offset, sizeof slot);
        if (slot) continue;
        return FAIL(LW_ERROR_UNAVAILABLE, "the driver lacks the slot %s", required_slots[i].name);
    }
    return LW_OK;
}

lw_status driver_table_read(const lw_driver *given, lw_driver *out) {
    TRY(check_version(given));

    *out = (lw_driver){0};
    memcpy(out, given, given->size < sizeof *out ? given->size : sizeof *out);
    TRY(check_slots(out));

    if (!is_backend_name(out->name, strlen(out->name))) {
        return FAIL(LW_ERROR_ARGUMENT,
                    "the driver's name \"%s\" is not 1 to %d lower-case letters, digits, _ or -",
                    out->name, MAX_BACKEND_NAME_LENGTH);
    }
    return LW_OK;
}

lw_status driver_check_slot(const lw_driver *driver, bool has_slot, const char *what) {
    if (has_slot) return LW_OK;
    return FAIL(LW_ERROR_UNSUPPORTED, "backend \"%s\" does not support %s", driver->name, what);
}

lw_status driver_result(const char *source, lw_status status, const lw_driver_error *error) {
    if (status == LW_OK) return LW_OK;

    bool is_known = status > LW_OK && status <= LW_ERROR_INTERRUPTED;
    lw_status reported = is_known ? status : LW_ERROR_DRIVER;
    const char *reason =
        error->message[0] ? error->message : "the driver failed and gave no reason";
    return FAIL(reported, "%s%s%.*s", source ? source : "", source ? ": " : "",
                (int)sizeof error->message, reason);
}
