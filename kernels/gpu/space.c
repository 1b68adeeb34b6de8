#include "kernels/gpu/space.h"

#include <string.h>

// A shorter row would leave much of its last tile empty.
enum { SHORTEST_CROSSED_ROW = 256 };

static space space_of(roles arranged) {
    space out = {.is_unsorted = arranged.is_unsorted};
    memcpy(out.axes, arranged.axes, sizeof out.axes);
    memcpy(out.extents, arranged.extents, sizeof out.extents);
    return out;
}

bool is_crossed(const pass *p, const space *in, const operand *of) {
    return in->is_crossed && crossing_axis_of(p, of) == in->axes[OUTER] - 1;
}

// Leaves a map as `along` only the last axes that it takes to make a long row, and makes `crossing`
// the last axis of `outer`.
static space cross(pass *p, int32_t crossing) {
    int32_t first = p->ndim - 1;
    for (int64_t row = p->shape[first]; row < SHORTEST_CROSSED_ROW && first - 1 > crossing;)
        row *= p->shape[--first];

    const axis_group groups[] = {{OUTER, only_axis(first) - 1 - only_axis(crossing)},
                                 {OUTER, only_axis(crossing)},
                                 {ALONG, only_axis(p->ndim) - only_axis(first)}};
    space out = space_of(regroup_axes(p, 3, groups));
    out.is_crossed = true;
    return out;
}

static space with_size_class(space in, const tuning *tuned) {
    in.is_small = space_elements(&in) <= (int64_t)tuned->small_elements;
    return in;
}

// A small map fits the cache, and so needs no tile that transposes.
space space_arrange(pass *p, const tuning *tuned) {
    space out = with_size_class(space_of(arrange_axes(p)), tuned);
    int32_t crossing = p->folded || out.is_small ? -1 : crossing_axis(p);
    return crossing < 0 ? out : cross(p, crossing);
}

space space_of_totals(const space *whole, int64_t chunks, const tuning *tuned) {
    space out = *whole;
    out.extents[ALONG] = chunks;
    out.is_unsorted = false;
    return with_size_class(out, tuned);
}

space space_give_rows_to_lanes(pass *p, const space *arranged) {
    const axis_group groups[] = {{ALONG, p->folded}, {INNER, only_axis(p->ndim) - 1 - p->folded}};

    space out = space_of(regroup_axes(p, 2, groups));
    out.is_unsorted = arranged->is_unsorted;
    out.has_lane_rows = true;
    return out;
}

bool has_crossed_rows(const pass *p) {
    int32_t crossing = crossing_axis(p);
    return crossing >= 0 && has_axis(p->folded, crossing);
}
