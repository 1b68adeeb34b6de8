#include "kernels/gpu/bins.h"

#include "core/types/dtype.h"
#include "kernels/ir/sizes.h"

// Bins come in a few sizes, so that few kernels serve all.
enum { FEWEST_BINS = 256, MOST_BINS = 4096, BIN_GROWTH = 4 };

local_bins bins_choose(const pass *p, const space *in, const lw_capabilities *device,
                       const tuning *tuned) {
    const local_bins none = {0};
    int32_t last = p->instruction_count - 1;
    if (p->folded || !p->callees[last].op || find_opcode(p, OP_SCATTER) != last) return none;

    const operand *to = &p->operands[p->instructions[last].subject];
    int64_t needed = elements_spanned(p, to);
    if (needed > MOST_BINS) return none;

    int64_t count = FEWEST_BINS;
    while (count < needed) count *= BIN_GROWTH;
    int64_t bytes = count * dtype_of(to->dtype)->size;
    int64_t room = (int64_t)device->local_memory_bytes / 4 * 3;
    if (bytes > room || in->extents[ALONG] < count * BIN_GROWTH) return none;

    int64_t copies = power_below(least(room, (int64_t)tuned->bin_bytes) / bytes);
    return (local_bins){(int32_t)count, (int32_t)least(copies, (int64_t)tuned->lanes)};
}
