#include "array/primitives/update.h"

#include "array/primitives/destination.h"
#include "core/base/error.h"

lw_status update(lw_array *destination, lw_function *function, int32_t count,
                 lw_array *const *arguments) {
    TRY(check_writable(destination));
    TRY(claim_take(&destination->storage->written_by, NULL));

    defer_foreign_reads();
    LW_AUTO(lw_array) *result = lw_map(function, count, arguments);
    resume_foreign_reads();

    lw_status status = lw_assign(destination, result);
    claim_end(&destination->storage->written_by);
    return status;
}

lw_status lw_update(lw_function *function, lw_array *destination, lw_array *other) {
    ENTER();
    if (!function || !destination || !other) return fail_earlier();

    return update(destination, function, 2, (lw_array *[]){destination, other});
}
