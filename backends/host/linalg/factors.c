// Small matrices are shared among the pool's threads, and large ones are left to the library's own.
// Each matrix is one call either way, so the pool's threads never change a bit.
#include "backends/host/linalg/factors.h"

#include "backends/host/linalg/lapack.h"
#include "backends/host/linalg/libraries.h"
#include "backends/host/stream.h"

#include <stdlib.h>

// Up to this many elements, the library's threads gain little or are not used.
enum { SMALL_MATRIX = 64 * 64 };

// Each part has a workspace, and OpenBLAS has buffers for only so many callers.
enum { MAX_PARTS = 32, PARTS_PER_THREAD = 4 };

// In terms, of which a call costs as much as CALL_TERMS: the least that repays waking a thread, and
// the most that ends too soon to be worth interrupting.
enum { CALL_TERMS = 1 << 9, PART_TERMS = 1 << 15, BRIEF_TERMS = 1 << 24 };

typedef struct factor_plan {
    lw_driver_plan slots;
    lw_driver_routine routine;
    lapack_room room;
    uint64_t part_count;
    bool is_small, is_long;

    lw_driver_operands operands; // Of the latest run.
} factor_plan;

static void do_part(const factor_plan *plan, uint64_t part) {
    const lw_driver_operands *operands = &plan->operands;
    uint64_t count = plan->routine.count;
    uint64_t first = count * part / plan->part_count;
    uint64_t end = count * (part + 1) / plan->part_count;

    char *items[LW_ROUTINE_OPERANDS] = {0};
    uint64_t sizes[LW_ROUTINE_OPERANDS] = {0};
    for (int i = 0; i < LW_ROUTINE_OPERANDS; i++) {
        const lw_driver_operand *whole = &operands->at[i];
        sizes[i] = whole->size / count;
        if (whole->memory) items[i] = address_of(whole->memory, whole->offset + first * sizes[i]);
    }

    const lw_driver_operand *shared = &operands->workspace;
    char *workspace = NULL;
    if (shared->memory)
        workspace = address_of(shared->memory, shared->offset + part * plan->room.bytes);

    for (uint64_t item = first; item < end; item++) {
        lapack_run(&plan->routine, items, &plan->room, workspace);
        for (int i = 0; i < LW_ROUTINE_OPERANDS; i++)
            if (items[i]) items[i] += sizes[i];
    }
}

static void do_parts(const void *context, uint64_t first, uint64_t end) {
    library_enter();
    for (uint64_t part = first; part < end; part++) do_part(context, part);
    library_leave();
}

static lw_status run(lw_driver_stream *stream, lw_driver_plan *slots,
                     const lw_driver_operands *operands, lw_driver_error *error) {
    factor_plan *plan = (factor_plan *)slots;
    TRY(stream_take_turn(stream, operands->is_interrupted, error));
    plan->operands = *operands;

    stream_job whole = {
        .work = do_parts,
        .context = plan,
        .part_count = plan->part_count,
        .is_interrupted = operands->is_interrupted,
        .has_long_parts = plan->is_long,
        // OpenBLAS's threaded getrf recurses, with half a MiB at each level.
        .needs_deep_stack = plan->routine.kind == LW_ROUTINE_LU && !plan->is_small,
    };
    if (!plan->is_small) workers_make_way(stream->pool);
    return stream_run(stream, &whole, error);
}

static void destroy(lw_driver_plan *plan) {
    free(plan);
}

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static void divide_batch(factor_plan *plan, uint64_t thread_count) {
    const lw_driver_routine *routine = &plan->routine;
    double m = (double)routine->extents[0];
    double n = (double)routine->extents[routine->rank > 1];
    double longer = m > n ? m : n;

    // Of the largest operand, which may be square where the extents are not.
    double elements = m * n;
    if (routine->kind == LW_ROUTINE_LU_SOLVE || routine->kind == LW_ROUTINE_TRIANGULAR_SOLVE)
        elements = m * longer;
    if (routine->options & LW_ROUTINE_FULL) elements = longer * longer;
    double terms = (double)routine->count * (elements * (m > n ? n : m) + CALL_TERMS);

    plan->is_small = elements <= SMALL_MATRIX;
    plan->is_long = terms > BRIEF_TERMS;
    plan->part_count = 1;
    if (!plan->is_small || thread_count == 1) return;

    uint64_t most = lesser(routine->count, lesser(MAX_PARTS, PARTS_PER_THREAD * thread_count));
    plan->part_count = lesser(most, 1 + (uint64_t)(terms / PART_TERMS));
}

lw_status factors_plan(lw_driver_device *device, const lw_driver_routine *routine,
                       lw_driver_plan **plan, uint64_t *workspace_bytes, lw_driver_error *error) {
    lapack_room room;
    TRY(lapack_measure(routine, &room, error));

    factor_plan *made = malloc(sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY(error);

    *made = (factor_plan){{run, destroy}, *routine, room};
    divide_batch(made, workers_thread_count(device->pool));
    *workspace_bytes = made->part_count * room.bytes;
    *plan = &made->slots;
    return LW_OK;
}
