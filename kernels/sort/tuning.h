// The numbers that make sorts fast on a family of devices. None of them changes a result.
#ifndef LANEWISE_KERNELS_SORT_TUNING_H
#define LANEWISE_KERNELS_SORT_TUNING_H

#include <lanewise/driver.h>

// Tiles shrink from these until they fit the device.
typedef struct radix_tuning {
    uint64_t lanes, warps;
    uint64_t keys;      // For each lane, in a tile of a long row.
    uint64_t pair_keys; // The same where values move too.
    uint64_t row_keys;  // The same in a tile of whole rows.

    uint64_t compared_length; // The longest row that is ordered by comparing all pairs.
    uint64_t groups_per_unit; // Groups that walk several tiles are so many for each compute unit.
    uint64_t window;          // The signals that a look-back reads at once.
    uint64_t prefetch_bytes;  // How far ahead keys are prefetched; 0 for no prefetching.
    uint64_t wide_index;      // Use 64-bit places even where 32 bits are enough.
} radix_tuning;

// The device's row of the table, with the overrides of LANEWISE_SORT_TUNING.
lw_status radix_tuning_for(const lw_capabilities *device, radix_tuning *out);

#endif
