#include "kernels/cpu/scratch.h"

#include "core/types/dtype.h"
#include "kernels/ir/sizes.h"

// The interpreter holds a whole span where a direct scan holds one position, so it may have more
// than MOST_SCRATCH_BYTES. With its registers, that must fit the host backend's WORK_STACK_BYTES.
enum { MOST_INTERPRETED_BYTES = 1280 << 10 };

int32_t home_of(const schedule *when, int32_t i) {
    int32_t count = 0;
    for (int32_t earlier = 0; earlier < i; earlier++) count += has_home(when, earlier);
    return count;
}

// Lists start on whole vectors, of elements of four bytes.
static int64_t padded(int64_t slots) {
    return divide_up(slots, LINE_BYTES / 4) * (LINE_BYTES / 4);
}

// A fold's home has its edge, its levels, its prefixes, a position that only an exclusive scan
// uses, and its elements. A reduce of one segment leaves its result where its first element was.
static void lay_out_folds(const schedule *when, const nest_plan *planned, nest_sizes *sizes) {
    int64_t rows = nest_rows(planned), along = planned->in.extents[ALONG];
    int64_t segments = divide_up(planned->is_relayed ? along : planned->chunk, planned->segment);
    for (sizes->levels = 1; segments >> (LEVEL_BITS * sizes->levels);) sizes->levels++;

    int64_t lists = when->scan_count ? divide_up(planned->span, planned->segment) : 1;
    int64_t pieces = divide_up(least(planned->segment, planned->span), PIECE_LENGTH);
    sizes->levels_at = padded(rows);
    sizes->prefixes_at = sizes->levels_at + padded(sizes->levels * rows);
    sizes->elements_at = sizes->prefixes_at + padded((lists * (pieces + 1) + 1) * rows);
    sizes->reduce_slots =
        sizes->elements_at + padded(least(planned->segment, planned->span) * rows);
    sizes->scan_slots = sizes->elements_at + padded(planned->span * rows);
    sizes->direct_slots = sizes->elements_at + padded(rows);
    if (when->scan_count > 0 || segments > 1) return;

    sizes->prefixes_at = padded(planned->span * rows);
    sizes->levels_at = sizes->elements_at = 0;
}

static int64_t slots_of(const pass *p, const schedule *when, const nest_plan *planned, int32_t i,
                        const nest_sizes *sizes) {
    int64_t rows = nest_rows(planned);
    switch (p->instructions[i].opcode) {
    case OP_REDUCE: return sizes->reduce_slots;
    case OP_SCAN: return sizes->scan_slots;
    default: return when->of[i].level == PER_ROW ? rows : planned->span * rows;
    }
}

static int64_t bytes_of(const pass *p, int32_t i, int64_t slots) {
    return divide_up(slots * dtype_of(p->instructions[i].dtype)->size, LINE_BYTES) * LINE_BYTES;
}

// A direct scan has its running totals where its elements would start. The gap before its home
// puts them at the start of a page: see device/tiles.kernel.
static int64_t gap_before(const pass *p, int32_t scan, const nest_sizes *sizes) {
    int64_t lines = sizes->elements_at * dtype_of(p->instructions[scan].dtype)->size / LINE_BYTES;
    int64_t start = sizes->scratch_bytes + lines * LINE_BYTES;
    return divide_up(start, PAGE_BYTES) * PAGE_BYTES - start;
}

// Homes lie in the order of their ranks. A direct scan uses only those of its rows and the start of
// its own, so all that it needs comes first.
static int rank_of(const pass *p, const schedule *when, int32_t i) {
    return when->of[i].level == PER_ROW ? 0 : is_fold(&p->instructions[i]) ? 1 : 2;
}

bool lay_out_scratch(const pass *p, const schedule *when, const nest_plan *planned,
                     nest_sizes *sizes, int64_t *homes) {
    sizes->scratch_bytes = 0;
    if (!p->folded) {
        const instruction *last = &p->instructions[p->instruction_count - 1];
        if (planned->bins) sizes->scratch_bytes = (planned->bins + 1) * dtype_of(last->dtype)->size;
        return true;
    }

    const bool is_direct_scan = when->scan_count > 0 && planned->direct_stages == BOTH_STAGES;
    int64_t direct_bytes = 0;
    lay_out_folds(when, planned, sizes);
    for (int rank = 0; rank < 3; rank++) {
        for (int32_t i = 0, home = 0; i < p->instruction_count; home += has_home(when, i++)) {
            if (!has_home(when, i) || rank_of(p, when, i) != rank) continue;

            if (rank == 1 && is_direct_scan) sizes->scratch_bytes += gap_before(p, i, sizes);
            if (homes) homes[home] = sizes->scratch_bytes;
            if (rank == 1)
                direct_bytes = sizes->scratch_bytes + bytes_of(p, i, sizes->direct_slots);
            sizes->scratch_bytes += bytes_of(p, i, slots_of(p, when, planned, i, sizes));
        }
    }

    if (!is_direct_scan || (planned->chunk < planned->in.extents[ALONG] && !planned->is_relayed))
        return sizes->scratch_bytes <= MOST_SCRATCH_BYTES;
    return direct_bytes <= MOST_SCRATCH_BYTES && sizes->scratch_bytes <= MOST_INTERPRETED_BYTES;
}
