// The programs of a sort, put together from the files of kernels/sort/device/.
#ifndef LANEWISE_KERNELS_SORT_PROGRAM_H
#define LANEWISE_KERNELS_SORT_PROGRAM_H

#include "core/program/module_cache.h"
#include "kernels/sort/plan.h"

// A variant for short rows has "sort_rows". One for long rows has "sort_count", "sort_offsets" and
// "sort_scatter".
lw_status radix_kernel(lw_device *device, const radix_variant *is, const char *name, kernel **out);

#endif
