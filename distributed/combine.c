#include "combine.h"

#include "message.h"
#include "rows.h"

// The same columns of every rank's share, which travel as a table with a row for each rank. A share
// that ends earlier leaves the rest of its row unused.
typedef struct turn {
    collective *call;
    even_split split;
    int64_t row_elements; // Shares are made of whole rows of so many elements.
    int64_t first, width;
} turn;

static lw_array *columns_of(lw_array *table, int64_t first, int64_t count) {
    return lw_slice(table, 1, first, first + count, 1);
}

// How many of the turn's columns a share of so many rows has.
static int64_t width_for(const turn *now, int64_t rows) {
    return most(0, least(now->width, rows * now->row_elements - now->first));
}

static int64_t own_width(const turn *now) {
    return width_for(now, now->split.rows + (now->call->comm->rank < now->split.larger_count));
}

typedef enum direction { TO_TABLE, FROM_TABLE } direction;

// The larger shares lie at one distance from each other, and so do the smaller ones.
static lw_status copy_shares(const turn *now, lw_array *flat, lw_array *table, direction way) {
    int64_t larger = now->split.larger_count;
    const struct {
        int64_t first_rank, count, rows;
    } kinds[] = {
        {0, larger, now->split.rows + 1},
        {larger, now->call->comm->size - larger, now->split.rows},
    };

    int64_t start = 0;
    for (int i = 0; i < 2; i++) {
        int64_t length = kinds[i].rows * now->row_elements, width = width_for(now, kinds[i].rows);
        LW_AUTO(lw_array) *shares = runs_of(flat, start, kinds[i].count, length);
        LW_AUTO(lw_array) *ranks = rows_of(table, kinds[i].first_rank, kinds[i].count);
        LW_AUTO(lw_array) *elements = columns_of(shares, now->first, width);
        LW_AUTO(lw_array) *cells = columns_of(ranks, 0, width);

        TRY(way == TO_TABLE ? lw_assign(cells, elements) : lw_assign(elements, cells));
        start += kinds[i].count * length;
    }
    return LW_OK;
}

static lw_array *empty_table(const turn *now, lw_array *like, int64_t rows) {
    LW_AUTO(lw_device) *device = lw_array_device(like);
    return lw_empty(device, lw_array_dtype(like), 2, (int64_t[]){rows, now->width});
}

// Row i of the result comes from rank i: its row for this rank, or its only one.
static lw_array *swap_rows(const turn *now, lw_array *table, bool has_one_row) {
    collective *call = now->call;
    int64_t shape[] = {call->comm->size, now->width};

    message m;
    if (message_open(call, table, shape[0] * shape[1], &m)) {
        int bytes = m.received.bytes / call->comm->size;
        note_mpi(call, (has_one_row ? MPI_Allgather : MPI_Alltoall)(m.sent.address, bytes, MPI_BYTE,
                                                                    m.received.address, bytes,
                                                                    MPI_BYTE, call->comm->ranks));
    }

    LW_AUTO(lw_array) *received = message_close(call, &m);
    return lw_reshape(received, 2, shape);
}

// A row from each rank, of this rank's share.
static lw_array *deal(const turn *now, lw_array *flat) {
    LW_AUTO(lw_array) *table = empty_table(now, flat, now->call->comm->size);
    note(now->call, copy_shares(now, flat, table, TO_TABLE));

    LW_AUTO(lw_array) *dealt = swap_rows(now, table, false);
    return columns_of(dealt, 0, own_width(now));
}

// Brings what each rank has computed of its share, for all ranks or for each, into `flat`.
static void collect(const turn *now, lw_array *computed, bool is_for_all, lw_array *flat) {
    LW_AUTO(lw_array) *table = empty_table(now, computed, is_for_all ? 1 : now->call->comm->size);
    LW_AUTO(lw_array) *cells = columns_of(table, 0, own_width(now));
    note(now->call, lw_assign(cells, computed));

    LW_AUTO(lw_array) *collected = swap_rows(now, table, is_for_all);
    note(now->call, copy_shares(now, flat, collected, FROM_TABLE));
}

static lw_array *fold_ranks(lw_operator *op, lw_array *dealt, outcome wanted, bool is_reversed) {
    if (wanted == EARLIER_RANKS) {
        uint32_t flags = LW_SCAN_EXCLUSIVE | (is_reversed ? LW_SCAN_REVERSE : 0);
        return lw_scan(op, dealt, 0, LW_OPTIONS(lw_scan_options, .flags = flags));
    }

    LW_AUTO(lw_array) *in_order = lw_flip(dealt, is_reversed ? 1 : 0, (int32_t[]){0});
    return lw_reduce(op, in_order, 1, (int32_t[]){0}, NULL);
}

static lw_array *empty_result(const lw_mpi_comm *comm, lw_array *x, lw_dtype dtype,
                              outcome wanted) {
    int64_t rows;
    if (wanted != OWN_ROWS) return lw_empty_like(x, dtype);

    lw_mpi_share(comm, lw_array_shape(x)[0], NULL, &rows);
    return empty_rows(x, dtype, rows);
}

lw_array *combine(collective *call, lw_operator *op, lw_array *x, outcome wanted,
                  bool is_reversed) {
    note(call, status_of(x));
    if (!agree(call)) return NULL;

    const lw_mpi_comm *comm = call->comm;
    turn now = {call, split_evenly(comm, lw_array_size(x)), 1};
    if (wanted == OWN_ROWS)
        now = (turn){call, split_evenly(comm, lw_array_shape(x)[0]), row_elements(x)};

    lw_dtype dtype = lw_operator_dtype(op);
    int64_t element_size = most(lw_dtype_size(dtype), lw_dtype_size(lw_array_dtype(x)));
    int64_t widest = elements_in_piece(comm, element_size * comm->size);
    int64_t columns = (now.split.rows + (now.split.larger_count > 0)) * now.row_elements;

    lw_array *result = empty_result(comm, x, dtype, wanted);
    LW_AUTO(lw_array) *elements = flattened(x), *results = flattened(result);
    for (; now.first < columns && !call->has_ended; now.first += widest) {
        now.width = least(widest, columns - now.first);
        LW_AUTO(lw_array) *dealt = deal(&now, elements);
        LW_AUTO(lw_array) *computed = fold_ranks(op, dealt, wanted, is_reversed);

        if (wanted == OWN_ROWS) {
            LW_AUTO(lw_array) *place = rows_of(results, now.first, now.width);
            note(call, lw_assign(place, computed));
        } else {
            collect(&now, computed, wanted == WHOLE_TOTAL, results);
        }
    }
    return result;
}

lw_array *lw_mpi_all_reduce(lw_mpi_comm *comm, lw_operator *op, lw_array *x) {
    COLLECTIVE(call, comm, NULL);
    state_array(&call, x, false);
    state_operator(&call, op);
    return collective_result(&call, combine(&call, op, x, WHOLE_TOTAL, false));
}

lw_array *lw_mpi_reduce_scatter(lw_mpi_comm *comm, lw_operator *op, lw_array *x) {
    COLLECTIVE(call, comm, NULL);
    state_array(&call, x, false);
    state_operator(&call, op);
    if (x && lw_array_ndim(x) == 0)
        note(&call, fail(LW_ERROR_SHAPE, "a 0-d array has no rows to share"));
    return collective_result(&call, combine(&call, op, x, OWN_ROWS, false));
}
