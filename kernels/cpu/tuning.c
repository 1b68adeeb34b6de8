#include "kernels/cpu/tuning.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/settings.h"

#include <stdatomic.h>
#include <stdlib.h>

static const char variable[] = "LANEWISE_CPU_TUNING";

static const cpu_tuning usual = {
    .segment = 1024,
    .chunk_segments = 32,
    .group_work = 1 << 14,
    .large_elements = 1 << 14,
    .cached_bytes = 16 << 20,
};

static lw_status override(cpu_tuning *out) {
    const setting settings[] = {
        {"segment", &out->segment},       {"chunk_segments", &out->chunk_segments},
        {"group_work", &out->group_work}, {"cached_bytes", &out->cached_bytes},
        {"uploads", &out->uploads},       {"large_elements", &out->large_elements},
    };
    TRY(settings_read(variable, COUNT_OF(settings), settings));

    bool is_power = (out->segment & (out->segment - 1)) == 0;
    if (!is_power || out->segment < 2 || out->segment > usual.segment)
        return FAIL(LW_ERROR_ARGUMENT, "%s: segment must be a power of two from 2 to %d", variable,
                    (int)usual.segment);
    if (out->chunk_segments < 1 || out->chunk_segments > usual.chunk_segments ||
        out->group_work < 1 || out->group_work > INT32_MAX)
        return FAIL(LW_ERROR_ARGUMENT, "%s: chunk_segments or group_work is out of range",
                    variable);
    return LW_OK;
}

// The variable is looked for once, since a search of the environment costs as much as a plan.
lw_status cpu_tuning_read(cpu_tuning *out) {
    static atomic_int is_set = -1;
    if (is_set < 0) is_set = getenv(variable) != NULL;

    *out = usual;
    return is_set ? override(out) : LW_OK;
}
