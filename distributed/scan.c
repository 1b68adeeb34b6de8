// A scan across ranks reads each part twice and writes it once.
//
// The first read gives the total of each chunk of rows, and those give the rank's total. Once the
// ranks have combined these, the second read scans each chunk from all that lies before it. A scan
// of the whole part would not do: a device whose groups cannot wait for each other reads twice for
// that alone, and only once for a chunk.
#include "combine.h"
#include "fold.h"
#include "options.h"
#include "rows.h"

// A chunk has so many bytes, or else so many rows. One group of any device walks that.
enum { CHUNK_BYTES = 32 << 10, LEAST_CHUNK_ROWS = 128 };

// The whole chunks, and then the one that is left over: two arrays with an axis for their chunks.
enum { KINDS = 2 };
typedef struct chunks {
    lw_array *of[KINDS];
} chunks;

#define AUTO_CHUNKS __attribute__((cleanup(chunks_free))) chunks

static void chunks_free(chunks *own) {
    for (int i = 0; i < KINDS; i++) lw_array_release(own->of[i]);
}

typedef struct scan {
    const fold *work;
    bool is_reversed;
    int64_t chunk_rows, whole_chunks, rows_left;
} scan;

static scan plan_scan(const fold *work, bool is_reversed) {
    int64_t element_size = lw_dtype_size(lw_array_dtype(work->elements));
    int64_t fitting = CHUNK_BYTES / element_size / most(1, row_elements(work->elements));

    int64_t length = LEAST_CHUNK_ROWS, rows = lw_array_shape(work->elements)[0];
    while (2 * length <= fitting) length *= 2;
    return (scan){work, is_reversed, length, rows / length, rows % length};
}

// Views of x in the order of the scan.
static chunks cut(const scan *plan, lw_array *x) {
    LW_AUTO(lw_array) *in_order = lw_flip(x, plan->is_reversed ? 1 : 0, (int32_t[]){0});
    return (chunks){{
        runs_of(in_order, 0, plan->whole_chunks, plan->chunk_rows),
        runs_of(in_order, plan->whole_chunks * plan->chunk_rows, 1, plan->rows_left),
    }};
}

// `carry` as partial results, in the shape of the one row of `like`. It is not rounded to 16 bits.
static lw_array *carried_row(const fold *work, lw_array *like, lw_array *carry) {
    lw_dtype dtype = lw_operator_dtype(work->given);
    if (dtype == LW_FLOAT16 || dtype == LW_BFLOAT16) dtype = LW_FLOAT32;

    LW_AUTO(lw_array) *start = lw_empty_like(like, dtype);
    LW_AUTO(lw_array) *row = lw_index(start, 0, 0);
    return lw_assign(row, carry) == LW_OK ? lw_to_accumulator(work->given, start) : NULL;
}

// A row for `carry`, unless that is NULL, and then one for each chunk.
static lw_array *chunk_totals(const scan *plan, const chunks *elements, lw_array *carry) {
    AUTO_CHUNKS totals = {0};
    for (int i = 0; i < KINDS; i++)
        totals.of[i] = lw_reduce(plan->work->op, elements->of[i], 1, (int32_t[]){1}, NULL);
    if (lw_evaluate_first_pass(KINDS, totals.of) != LW_OK) return NULL;
    if (!carry) return lw_concat(KINDS, totals.of, 0);

    LW_AUTO(lw_array) *start = carried_row(plan->work, totals.of[1], carry);
    return lw_concat(LW_ARRAYS(start, totals.of[0], totals.of[1]), 0);
}

// `carries` has a row for each chunk at its end.
static lw_status scan_chunks(const scan *plan, const chunks *elements, lw_array *carries,
                             uint32_t flags, lw_array *result) {
    TRY(lw_evaluate(1, &carries));

    int64_t last = lw_array_shape(carries)[0] - 1;
    AUTO_CHUNKS starts = {{rows_of(carries, last - plan->whole_chunks, plan->whole_chunks),
                           rows_of(carries, last, 1)}};
    AUTO_CHUNKS scanned = {0}, places = cut(plan, result);
    for (int i = 0; i < KINDS; i++) {
        LW_AUTO(lw_array) *partial = lw_scan(
            plan->work->op, elements->of[i], 1,
            LW_OPTIONS(lw_scan_options, .flags = flags | LW_SCAN_CARRY, .carry = starts.of[i]));
        scanned.of[i] = finished(plan->work, partial);
    }
    return lw_assign_all(KINDS, places.of, scanned.of);
}

static lw_array *scan_across(collective *call, const fold *work, const lw_scan_options *options) {
    scan plan = plan_scan(work, options->flags & LW_SCAN_REVERSE);
    bool is_first = call->comm->rank == (plan.is_reversed ? call->comm->size - 1 : 0);
    lw_array *carry = is_first && options->flags & LW_SCAN_CARRY ? options->carry : NULL;

    AUTO_CHUNKS elements = cut(&plan, work->elements);
    LW_AUTO(lw_array) *totals = chunk_totals(&plan, &elements, carry);
    LW_AUTO(lw_array) *own = lw_reduce(work->op, totals, 1, (int32_t[]){0}, NULL);
    note(call, lw_evaluate(1, &own));

    LW_AUTO(lw_array) *earlier = combine(call, work->op, own, EARLIER_RANKS, plan.is_reversed);
    LW_AUTO(lw_array) *whole =
        options->total ? combine(call, work->op, own, WHOLE_TOTAL, plan.is_reversed) : NULL;
    if (call->status != LW_OK) return NULL;
    if (whole) note(call, status_of(*options->total = finished(work, whole)));

    LW_AUTO(lw_array) *carries = lw_scan(
        work->op, totals, 0,
        LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_EXCLUSIVE | LW_SCAN_CARRY, .carry = earlier));
    lw_array *result = lw_empty_like(work->elements, lw_operator_dtype(work->given));
    note(call, scan_chunks(&plan, &elements, carries, options->flags & LW_SCAN_EXCLUSIVE, result));
    return result;
}

static lw_status check_options(const lw_scan_options *options) {
    if (options->flags & LW_SCAN_CARRY) TRY(status_of(options->carry));
    if (options->segments)
        return fail(LW_ERROR_UNSUPPORTED, "across ranks a scan has no segments: scan them with an "
                                          "operator over (value, flag) pairs");
    if (!(options->flags & ~(uint32_t)(LW_SCAN_EXCLUSIVE | LW_SCAN_REVERSE | LW_SCAN_CARRY)))
        return LW_OK;

    return fail(LW_ERROR_UNSUPPORTED,
                "across ranks a scan is exclusive, reversed or from a carry, which the flags 0x%x "
                "are not: scan segments with an operator over (value, flag) pairs",
                options->flags);
}

lw_array *lw_mpi_scan(lw_mpi_comm *comm, lw_operator *op, lw_array *part, int32_t axis,
                      const lw_scan_options *options) {
    lw_scan_options own;
    lw_status status = options_copy(options, &own, sizeof own);
    if (own.total) *own.total = NULL;
    if (own.carry) own.flags |= LW_SCAN_CARRY;

    COLLECTIVE(call, comm, NULL);
    AUTO_FOLD(work);
    note(&call, status);
    fold_begin(&call, op, part, own.dtype, &work);

    if (axis < 0 && part && axis >= -lw_array_ndim(part)) axis += lw_array_ndim(part);
    if (axis == 0) note(&call, check_options(&own));
    state(&call, OPTIONS, "axis %d with the flags 0x%x%s", axis, own.flags,
          own.total ? " and a total" : "");
    if (!agree(&call)) return collective_result(&call, NULL);

    LW_AUTO(lw_array) *total = NULL;
    lw_array **wanted_total = own.total;
    if (wanted_total) own.total = &total;

    lw_array *scanned = axis == 0 ? scan_across(&call, &work, &own) : lw_scan(op, part, axis, &own);
    lw_array *last = scanned && total ? fresh_handle(total) : NULL;
    if (scanned && total) note(&call, status_of(last));

    lw_array *result = collective_result(&call, scanned);
    if (result && wanted_total)
        *wanted_total = last;
    else
        lw_array_release(last);
    return result;
}
