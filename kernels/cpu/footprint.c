#include "kernels/cpu/footprint.h"

#include "core/types/dtype.h"
#include "kernels/ir/sizes.h"

#include <stdlib.h>

// A core's own cache holds this of each operand, beside what it works on.
enum { MOST_FETCHED_BYTES = 224 << 10 };

enum { BOX_AXES = 3 };

static int64_t extent_of(const pass *p, const nest_plan *planned, int32_t axis) {
    return has_axis(p->folded, axis) ? least(planned->block, p->shape[axis])
                                     : planned->tile_extents[axis];
}

bool find_footprint(const pass *p, const nest_plan *planned, const operand *of, footprint *out) {
    const int32_t axes[BOX_AXES] = {planned->width_axis, planned->height_axis, planned->stack_axis};
    axis_set left = 0;
    for (int k = 0; k < BOX_AXES; k++)
        if (axes[k] >= 0 && of->strides[axes[k]] && extent_of(p, planned, axes[k]) > 1)
            left |= only_axis(axes[k]);

    int64_t run = dtype_of(of->dtype)->size, lowest = 0;
    int64_t counts[BOX_AXES] = {1, 1, 1}, pitches[BOX_AXES] = {0};
    int32_t levels = 0;
    for (int32_t axis; (axis = closest_axis(p, of->strides, left)) >= 0; left &= ~only_axis(axis)) {
        int64_t extent = extent_of(p, planned, axis), stride = llabs(of->strides[axis]);
        lowest += least(0, (extent - 1) * of->strides[axis]);
        if (levels == 0 && stride <= run + LINE_BYTES) {
            run += (extent - 1) * stride;
        } else {
            counts[levels] = extent;
            pitches[levels++] = stride;
        }
    }

    // A run may start anywhere in a line. If there is only one, the next footprint has its end.
    // Layers that have no room are left out.
    int64_t lines = divide_up(levels ? run + LINE_BYTES - 1 : run, LINE_BYTES);
    int64_t room = MOST_FETCHED_BYTES / (lines * LINE_BYTES * counts[0]);
    counts[1] = most(1, least(counts[1], room));
    *out = (footprint){lowest,
                       lines,
                       counts[0],
                       counts[1],
                       pitches[0] - lines * LINE_BYTES,
                       pitches[1] - counts[0] * pitches[0]};
    return levels < BOX_AXES && run >= LINE_BYTES &&
           lines * LINE_BYTES * counts[0] * counts[1] <= MOST_FETCHED_BYTES;
}
