#include "array/exchange/npy/io.h"

#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/base/options.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PASSED_BYTES = 1 << 16 };

lw_status io_accept(const lw_io *given, bool writes, lw_io *out) {
    if (!given) return FAIL(LW_ERROR_ARGUMENT, "the lw_io is NULL");

    TRY(options_read(out, sizeof *out, given));
    if (writes ? !out->write : !out->read)
        return FAIL(LW_ERROR_ARGUMENT, "the lw_io's %s is NULL", writes ? "write" : "read");
    return LW_OK;
}

static lw_status check_count(int64_t count, int64_t least, int64_t most) {
    if (count < 0) return fail_earlier();
    if (count < least || count > most)
        return FAIL(LW_ERROR_FILE, "the file has moved %" PRId64 " bytes of %" PRId64, count, most);
    return LW_OK;
}

lw_status io_read(const lw_io *io, void *out, int64_t size, int64_t *got) {
    for (*got = 0; *got < size;) {
        int64_t count = io->read(io->context, (char *)out + *got, size - *got);
        TRY(check_count(count, 0, size - *got));
        if (count == 0) break;

        *got += count;
        TRY(check_interrupt_when_due());
    }
    return LW_OK;
}

lw_status io_write(const lw_io *io, const void *bytes, int64_t size) {
    for (int64_t written = 0; written < size;) {
        int64_t count = io->write(io->context, (const char *)bytes + written, size - written);
        TRY(check_count(count, 1, size - written));
        written += count;
        TRY(check_interrupt_when_due());
    }
    return LW_OK;
}

lw_status io_pass_on(const lw_io *from, const lw_io *to, int64_t limit, int64_t *passed) {
    *passed = 0;
    char *room = allocate_uncleared(PASSED_BYTES);
    if (!room) return LW_ERROR_MEMORY;

    lw_status status = LW_OK;
    for (int64_t got = 1; status == LW_OK && *passed < limit && got > 0; *passed += got) {
        int64_t left = limit - *passed;
        status = io_read(from, room, left < PASSED_BYTES ? left : PASSED_BYTES, &got);
        if (status == LW_OK && to) status = io_write(to, room, got);
    }
    free(room);
    return status;
}

lw_status io_blame(lw_status status, const char *verb, const char *name) {
    if (status == LW_OK) return LW_OK;

    if (name)
        error_format("cannot %s \"%s\": %s", verb, name, error_cause());
    else
        error_format("cannot %s the file: %s", verb, error_cause());
    return status;
}
