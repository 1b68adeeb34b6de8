// Each rank reduces its part, and the totals are combined.
#include "combine.h"
#include "fold.h"
#include "options.h"

// A bit for each axis. They have been checked.
static uint32_t set_of(int32_t ndim, int32_t axis_count, const int32_t *axes) {
    if (axis_count == LW_ALL_AXES) return (uint32_t)((UINT64_C(1) << ndim) - 1);

    uint32_t set = 0;
    for (int32_t i = 0; i < axis_count; i++) set |= 1U << (axes[i] < 0 ? axes[i] + ndim : axes[i]);
    return set;
}

lw_array *lw_mpi_reduce(lw_mpi_comm *comm, lw_operator *op, lw_array *part, int32_t axis_count,
                        const int32_t *axes, const lw_reduce_options *options) {
    COLLECTIVE(call, comm, NULL);
    lw_reduce_options own;
    AUTO_FOLD(work);
    note(&call, options_copy(options, &own, sizeof own));
    fold_begin(&call, op, part, own.dtype, &work);

    own.dtype = LW_INFER;
    LW_AUTO(lw_array) *totals = lw_reduce(work.op, work.elements, axis_count, axes, &own);
    uint32_t set =
        note(&call, status_of(totals)) ? set_of(lw_array_ndim(part), axis_count, axes) : 0;
    state(&call, OPTIONS, "the set of axes 0x%x%s", set, own.keepdims ? " with keepdims" : "");
    if (!agree(&call)) return collective_result(&call, NULL);

    bool crosses_ranks = set & 1;
    LW_AUTO(lw_array) *whole = crosses_ranks ? combine(&call, work.op, totals, WHOLE_TOTAL, false)
                                             : lw_array_retain(totals);
    return collective_result(&call, finished(&work, whole));
}
