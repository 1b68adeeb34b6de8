// Bringing several arrays, or shapes, to one shape.
#include "array/ops/results.h"
#include "array/primitives/cast.h"
#include "array/primitives/gather.h"
#include "core/base/error.h"

#include <lanewise/create.h>
#include <lanewise/shape.h>

#include <string.h>

lw_status lw_broadcast_arrays(int32_t count, lw_array *const *arrays, lw_array **views) {
    ENTER();
    TRY(begin_results(count, views));
    TRY(check_operands(count, arrays, &(lw_device *){NULL}));

    layout common = {0};
    for (int32_t i = 0; i < count; i++) TRY(layout_join_shape(&common, &arrays[i]->layout));
    for (int32_t i = 0; i < count; i++)
        views[i] = lw_broadcast_to(arrays[i], common.ndim, common.shape);
    return end_results(count, views);
}

lw_status lw_broadcast_shapes(int32_t count, const int32_t *ndims, const int64_t *const *shapes,
                              int32_t *ndim, int64_t *shape) {
    ENTER();
    if (count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of shapes is %d", count);
    if (count > 0 && (!ndims || !shapes))
        return FAIL(LW_ERROR_ARGUMENT, "the list of shapes or of their dimensions is NULL");

    layout common = {0};
    for (int32_t i = 0; i < count; i++) {
        layout each;
        TRY(layout_contiguous(ndims[i], shapes[i], 1, &each));
        TRY(layout_join_shape(&common, &each));
    }
    if (!ndim || (common.ndim > 0 && !shape))
        return FAIL(LW_ERROR_ARGUMENT, "the room for the result is NULL");

    *ndim = common.ndim;
    if (common.ndim > 0) memcpy(shape, common.shape, (size_t)common.ndim * sizeof *shape);
    return LW_OK;
}

static int32_t grid_axis(int32_t index, int32_t count, lw_grid_indexing indexing) {
    return indexing == LW_GRID_XY && count > 1 && index < 2 ? 1 - index : index;
}

static lw_status span_grid(int32_t count, lw_array *const *arrays, lw_grid_indexing indexing,
                           layout *out) {
    if (indexing != LW_GRID_XY && indexing != LW_GRID_IJ)
        return FAIL(LW_ERROR_ARGUMENT, "the indexing %d is not LW_GRID_XY or LW_GRID_IJ", indexing);
    if (count > LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "a grid has at most %d dimensions, not %d", LW_MAX_DIMS, count);

    int64_t shape[LW_MAX_DIMS];
    for (int32_t i = 0; i < count; i++) {
        if (arrays[i]->layout.ndim != 1)
            return FAIL(LW_ERROR_SHAPE, "array %d has shape %s, but a grid takes 1-d arrays", i,
                        SHAPE_TEXT(&arrays[i]->layout));

        shape[grid_axis(i, count, indexing)] = arrays[i]->layout.shape[0];
    }
    return layout_contiguous(count, shape, 1, out);
}

static lw_array *spread(lw_device *device, lw_array *x, int32_t axis, const layout *grid) {
    LW_AUTO(lw_array) *line = laid_along(x, grid->ndim, axis);
    return line ? cast_like(device, line, x->dtype, grid) : NULL;
}

lw_status lw_meshgrid(int32_t count, lw_array *const *arrays, lw_grid_indexing indexing,
                      lw_array **grids) {
    ENTER();
    TRY(begin_results(count, grids));
    if (count == 0) return LW_OK;

    lw_device *device;
    layout grid;
    TRY(require_device(count, arrays, &device));
    TRY(span_grid(count, arrays, indexing, &grid));

    for (int32_t i = 0; i < count; i++)
        grids[i] = spread(device, arrays[i], grid_axis(i, count, indexing), &grid);
    return end_results(count, grids);
}
