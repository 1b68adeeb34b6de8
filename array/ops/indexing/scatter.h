// Writes to places that may repeat, with the same bits on every run.
#ifndef LANEWISE_ARRAY_OPS_INDEXING_SCATTER_H
#define LANEWISE_ARRAY_OPS_INDEXING_SCATTER_H

#include "array/ops/indexing/selection.h"

#include <lanewise/indexing.h>

// Reads and checks a caller's options for a write of `values` to `destination`. In `own`, the
// handles that no flag asks for are NULL.
lw_status check_scatter(lw_array *destination, lw_array *values, const lw_scatter_options *given,
                        lw_scatter_options *own);

// Writes `values`, which are broadcast to the selection's shape, by the rules of lw_scatter.
// `options` have been checked, and their mask is already part of the selection.
lw_status scatter(const selection *to, lw_array *values, const lw_scatter_options *options);

#endif
