#include "array/exchange/dlpack/terms.h"

#include "core/base/error.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/types/dtype.h"

#include <lanewise/native.h>

const char legacy_import[] = "a legacy DLPack tensor, which cannot say that it may be written,";

static dlpack_dtype terms_of(lw_dtype number) {
    static const uint8_t codes[] = {
        [LW_KIND_BOOL] = DLPACK_BOOL,       [LW_KIND_SIGNED] = DLPACK_INT,
        [LW_KIND_UNSIGNED] = DLPACK_UINT,   [LW_KIND_FLOAT] = DLPACK_FLOAT,
        [LW_KIND_COMPLEX] = DLPACK_COMPLEX,
    };
    const dtype_info *type = dtype_of(number);
    return (dlpack_dtype){number == LW_BFLOAT16 ? DLPACK_BFLOAT : codes[type->kind],
                          (uint8_t)(8 * type->size), 1};
}

lw_status dtype_to_dlpack(lw_dtype dtype, dlpack_dtype *out) {
    if (dtype_of(dtype)->kind == LW_KIND_STRUCT)
        return FAIL(LW_ERROR_UNSUPPORTED, "DLPack has no structs such as %s: export each field",
                    dtype_of(dtype)->name);

    *out = terms_of(dtype);
    return LW_OK;
}

lw_status dtype_from_dlpack(dlpack_dtype given, lw_dtype *out) {
    for (*out = LW_BOOL; *out < END_OF_NUMBERS; ++*out) {
        dlpack_dtype own = terms_of(*out);
        if (own.code == given.code && own.bits == given.bits && own.lanes == given.lanes)
            return LW_OK;
    }
    return FAIL(LW_ERROR_UNSUPPORTED, "no dtype has DLPack's code %d with %d bits and %d lanes",
                given.code, given.bits, given.lanes);
}

static lw_status number_stream(lw_device *device, int64_t *out) {
    void *native;
    TRY(lw_stream_native(stream_of(device), &native));

    *out = native ? (int64_t)(intptr_t)native : LW_DLPACK_LEGACY_STREAM;
    return LW_OK;
}

lw_status lw_dlpack_device(lw_device *device, int32_t *type, int32_t *id, int64_t *stream) {
    ENTER();
    if (!device) return fail_earlier();

    const lw_capabilities *capabilities = device_capabilities(device);
    if (capabilities->dlpack_type == 0)
        return FAIL(LW_ERROR_UNSUPPORTED, "DLPack has no number for %s", lw_device_name(device));

    if (type) *type = (int32_t)capabilities->dlpack_type;
    if (id) *id = device_index(device);
    if (stream) *stream = LW_DLPACK_DEFAULT_STREAM;
    return stream && capabilities->numbered_streams ? number_stream(device, stream) : LW_OK;
}
