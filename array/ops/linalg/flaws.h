// Reports what is wrong with a matrix when a result that comes from it is read. Any array here may
// be NULL after a failure, which is then passed on.
#ifndef LANEWISE_ARRAY_OPS_LINALG_FLAWS_H
#define LANEWISE_ARRAY_OPS_LINALG_FLAWS_H

#include "array/array.h"
#include "array/recipe.h"

// A recipe that follows entries.kernel, for entries of `dtype`, with up to three more aliases.
lw_function *recipe_of_entries(const char *source, const char *name, lw_dtype dtype,
                               const alias *more);

// Maps a function whose last two parameters are those of `report` in entries.kernel, over the
// `count` arguments before them. The matrices have the shape `batch`, after which the arguments
// have `own_ndim` more axes.
lw_array *map_reporting(lw_function *function, const layout *batch, int32_t own_ndim, int32_t count,
                        lw_array *const *arguments);

// The flaw of each matrix, from the `info` of library_factors.h, for which a positive one means
// `meaning`. Unless they are NULL, `matrices` are searched for NaN and infinity too.
lw_array *flaws_of(lw_array *info, flaw meaning, lw_array *matrices);

// A deferred copy of `result`, whose last `own_ndim` axes follow the batch. It reports the flaws.
lw_array *unless_flawed(lw_array *result, int32_t own_ndim, lw_array *flaws);

#endif
