// Brings the axes of every pass to one form: outer x along x inner.
#ifndef LANEWISE_KERNELS_IR_AXES_H
#define LANEWISE_KERNELS_IR_AXES_H

#include "kernels/ir/pass.h"

// `along` is the folded axes. `inner` is the kept axes that are closer together in memory than
// those, and `outer` the others. A map has no folded axes, and lends `along` all of its own.
typedef enum role { OUTER, ALONG, INNER, ROLE_COUNT } role;

typedef struct roles {
    int32_t axes[ROLE_COUNT];    // How many axes each role has; `along` has at least one.
    int64_t extents[ROLE_COUNT]; // Their products.
    bool is_unsorted; // A fold that does not commute keeps `along` out of the order of memory.
} roles;

// Drops, orders and merges the axes of `p`, which has elements, so that the roles follow each
// other. A fixed order decides the order and the roles, and otherwise the largest operand does.
roles arrange_axes(pass *p);

typedef struct axis_group {
    role role;
    axis_set axes;
} axis_group;

// Puts the axes of an arranged pass in the order of `groups`, and merges them anew.
roles regroup_axes(pass *p, int32_t count, const axis_group *groups);

// The order of a pass over the totals of the chunks of each row of an arranged one.
fold_order order_of_totals(const pass *whole);

// The one of `axes` along which `strides` are shortest, or -1 if there is none. Zero counts as
// long.
int32_t closest_axis(const pass *p, const int64_t *strides, axis_set axes);

// The axis along which an operand lies closer than along the last, though it moves there too; or
// -1. The second gives that of the first operand that has one.
int32_t crossing_axis_of(const pass *p, const operand *of);
int32_t crossing_axis(const pass *p);

// Whether an operand's elements lie evenly apart across the axes from `first` on, as if these were
// one.
bool is_flat(const pass *p, const operand *of, int32_t first);

// The bytes from an operand's lowest element to its highest.
int64_t operand_span(const pass *p, const operand *of);

// The elements from an operand's first to its last, if they lie in that order and a whole number
// apart. Otherwise INT64_MAX.
int64_t elements_spanned(const pass *p, const operand *of);

#endif
