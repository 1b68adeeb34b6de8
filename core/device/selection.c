#include "core/device/selection.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/fork.h"
#include "core/base/settings.h"
#include "core/base/text.h"
#include "core/driver/backend.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLE "LANEWISE_BACKEND"

enum { NO_TURN = -1 };

typedef struct candidate {
    const char *backend;
    bool gpus_only;
} candidate;

// Merely asking a CPU's OpenCL driver for its devices can install signal handlers, so that is left
// until the host has failed.
static const candidate default_order[] = {
    {"cuda", false},
    {"opencl", true},
    {"host", false},
    {"opencl", false},
};

enum { CANDIDATE_COUNT = COUNT_OF(default_order) };

static bool is_asked_for_gpus_first(const char *backend) {
    for (int i = 0; i < CANDIDATE_COUNT; i++) {
        if (strcmp(default_order[i].backend, backend) == 0) return default_order[i].gpus_only;
    }
    return false;
}

static void list_devices(bool is_last_resort, text *list) {
    int32_t backend_count = lw_backend_count();
    for (int32_t i = 0; i < backend_count; i++) {
        const char *backend = lw_backend_name(i);
        if (!backend) return;

        const lw_driver *driver = NULL;
        int32_t count = 0;
        bool gpus_only = !is_last_resort && is_asked_for_gpus_first(backend);
        if (backend_start(backend, gpus_only, &driver, &count) != LW_OK) continue;

        for (int32_t index = 0; index < count; index++) {
            text_add_item(list, backend);
            text_format(list, ":%d", index);
        }
    }
}

// Repeats the last failure between `origin` and the devices that could be used instead.
static lw_status fail_with_usable(lw_status status, const char *origin) {
    AUTO_TEXT(usable);
    saved_error saved = error_save();
    list_devices(false, &usable);
    if (usable.length == 0) list_devices(true, &usable);
    error_restore(saved);

    return FAIL(status, "%s%s. Usable: %s", origin, error_cause(),
                usable.length > 0 ? text_string(&usable) : "none");
}

static lw_status parse_name(const char *name, backend_name *backend, uint64_t *index) {
    size_t length = strcspn(name, ":");
    if (!backend_name_parse(name, length, backend)) {
        return FAIL(LW_ERROR_ARGUMENT, "\"%s\" is not of the form BACKEND or BACKEND:INDEX%s", name,
                    strpbrk(name, " \t\r\n") ? ", which has no spaces" : "");
    }

    *index = 0;
    const char *digits = name + length + 1;
    if (name[length] == ':' && !number_parse(digits, strlen(digits), index)) {
        return FAIL(LW_ERROR_ARGUMENT, "\"%s\" needs a device's number after the colon, as in %s:0",
                    name, backend->text);
    }
    return LW_OK;
}

static lw_status start_candidate(candidate choice, const lw_driver **driver, int32_t *count) {
    TRY(backend_start(choice.backend, choice.gpus_only, driver, count));
    if (*count > 0) return LW_OK;

    return FAIL(LW_ERROR_UNAVAILABLE, "backend \"%s\" has no %s", choice.backend,
                choice.gpus_only ? "GPU" : "device");
}

static lw_status open_numbered(candidate choice, uint64_t index, shared_device **out) {
    const lw_driver *driver = NULL;
    int32_t count = 0;
    TRY(start_candidate(choice, &driver, &count));

    if (index >= (uint64_t)count) {
        return FAIL(LW_ERROR_UNAVAILABLE,
                    "backend \"%s\" has %d device%s, so there is no %s:%" PRIu64, choice.backend,
                    count, count == 1 ? "" : "s", choice.backend, index);
    }
    return shared_device_open(driver, (int32_t)index, out);
}

static lw_status open_in_turn(candidate choice, int32_t turn, shared_device **out) {
    const lw_driver *driver = NULL;
    int32_t count = 0;
    TRY(start_candidate(choice, &driver, &count));
    return shared_device_open(driver, turn == NO_TURN ? 0 : turn % count, out);
}

// A GPU may be too old for the compiler, or be held by another process in exclusive mode.
static lw_status open_first_usable(const lw_driver *driver, int32_t count, shared_device **out) {
    lw_status status = LW_ERROR_UNAVAILABLE;
    for (int32_t index = 0; index < count && status == LW_ERROR_UNAVAILABLE; index++)
        status = shared_device_open(driver, index, out);
    return status;
}

// GPUs are numbered first, so one can be opened without starting any other kind of driver.
static bool is_gpu(const char *backend, uint64_t index) {
    const lw_driver *driver = NULL;
    int32_t count = 0;
    return backend_start(backend, true, &driver, &count) == LW_OK && count > 0 &&
           index < (uint64_t)count;
}

static lw_status open_named(const char *name, const char *origin, int32_t turn,
                            shared_device **out) {
    backend_name backend;
    uint64_t index = 0;
    lw_status status = parse_name(name, &backend, &index);
    if (status != LW_OK) return fail_with_usable(status, origin);

    candidate choice = {backend.text, is_gpu(backend.text, index)};
    status =
        strchr(name, ':') ? open_numbered(choice, index, out) : open_in_turn(choice, turn, out);
    return status == LW_ERROR_UNAVAILABLE ? fail_with_usable(status, origin) : status;
}

// Processes that take turns all settle on one backend, whichever of its devices refuse them.
static lw_status open_default(int32_t turn, shared_device **out) {
    AUTO_TEXT(reasons);
    for (int i = 0; i < CANDIDATE_COUNT; i++) {
        const lw_driver *driver = NULL;
        int32_t count = 0;
        lw_status status = start_candidate(default_order[i], &driver, &count);
        if (status == LW_OK && turn != NO_TURN)
            return shared_device_open(driver, turn % count, out);
        if (status == LW_OK) status = open_first_usable(driver, count, out);
        if (status != LW_ERROR_UNAVAILABLE) return status;

        // A backend that is asked twice gives its reason the second time.
        if (!default_order[i].gpus_only) text_format(&reasons, "\n  %s", error_cause());
    }
    return FAIL(LW_ERROR_UNAVAILABLE, "no device is usable:%s", text_string(&reasons));
}

static lw_status open_selected(const char *name, int32_t turn, shared_device **out) {
    if (name && *name) return open_named(name, "", turn, out);

    name = getenv(VARIABLE);
    if (!name || !*name) return open_default(turn, out);

    // A forked child inherits the variable, but may have lost the device that it names.
    lw_status status = open_named(name, VARIABLE ": ", turn, out);
    return status == LW_ERROR_UNAVAILABLE && has_lost_drivers() ? open_default(turn, out) : status;
}

lw_status select_device(const char *name, shared_device **out) {
    saved_error saved = error_save();
    return error_settle(saved, open_selected(name, NO_TURN, out));
}

lw_device *lw_device_open_in_turn(const char *name, int32_t turn) {
    ENTER();
    if (turn < 0) return FAIL_NULL(LW_ERROR_ARGUMENT, "the turn is %d, and turns start at 0", turn);

    shared_device *shared = NULL;
    saved_error saved = error_save();
    TRY_NULL(error_settle(saved, open_selected(name, turn, &shared)));
    return &shared->own_stream.device;
}
