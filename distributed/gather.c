// Bringing elements to other ranks as they are.
#include "gather.h"

#include "message.h"
#include "rows.h"

#include <inttypes.h>

bool locate(collective *call, int64_t length, int64_t *first, int64_t *total) {
    MPI_Comm ranks = call->comm->ranks;
    if (!agree(call) || !note_mpi(call, MPI_Scan(&length, first, 1, MPI_INT64_T, MPI_SUM, ranks)))
        return false;

    *first -= length;
    return note_mpi(call, MPI_Allreduce(&length, total, 1, MPI_INT64_T, MPI_SUM, ranks));
}

static lw_status read_count(const lw_mpi_comm *comm, lw_array *count, int64_t *out) {
    TRY(status_of(count));
    if (lw_array_dtype(count) != LW_INT64 || lw_array_ndim(count) != 0)
        return fail(LW_ERROR_DTYPE, "the count is a %d-d %s array, not a 0-d int64 one",
                    lw_array_ndim(count), lw_dtype_name(lw_array_dtype(count)));

    TRY(lw_array_read(count, out, sizeof *out));
    if (*out >= 0 && *out <= INT64_MAX / comm->size) return LW_OK;

    return fail(LW_ERROR_ARGUMENT, "%" PRId64 " is no count of elements", *out);
}

lw_status lw_mpi_offset(lw_mpi_comm *comm, lw_array *count, int64_t *offset, int64_t *total) {
    COLLECTIVE(call, comm, lw_error_status());
    int64_t length = 0, first = 0, sum = 0;
    note(&call, read_count(comm, count, &length));
    locate(&call, length, &first, &sum);
    TRY(collective_end(&call));

    if (offset) *offset = first;
    if (total) *total = sum;
    return LW_OK;
}

static void write_rows(collective *call, lw_array *destination, int64_t first, lw_array *rows) {
    LW_AUTO(lw_array) *place = rows ? rows_of(destination, first, lw_array_shape(rows)[0]) : NULL;
    if (call->status == LW_OK) note(call, lw_assign(place, rows));
}

// Broadcast

static void broadcast_piece(collective *call, lw_array *flat, int64_t first, int64_t count,
                            int root) {
    bool is_root = call->comm->rank == root;
    LW_AUTO(lw_array) *sent = rows_of(flat, first, is_root ? count : 0);

    message m;
    const message_side *side = is_root ? &m.sent : &m.received;
    if (message_open(call, sent, is_root ? 0 : count, &m))
        note_mpi(call, MPI_Bcast(side->address, side->bytes, MPI_BYTE, root, call->comm->ranks));

    LW_AUTO(lw_array) *received = message_close(call, &m);
    write_rows(call, flat, first, received);
}

lw_array *lw_mpi_broadcast(lw_mpi_comm *comm, lw_array *x, int32_t root) {
    COLLECTIVE(call, comm, NULL);
    state_array(&call, x, false);
    state(&call, OPTIONS, "the root %d", root);
    if (root < 0 || root >= comm->size)
        note(&call, fail(LW_ERROR_INDEX, "there are %d ranks, so none is %d", comm->size, root));
    if (!agree(&call)) return collective_result(&call, NULL);

    lw_array *result = comm->rank == root ? lw_copy(x) : lw_empty_like(x, LW_INFER);
    LW_AUTO(lw_array) *flat = flattened(result);
    note(&call, lw_evaluate(1, &flat));

    int64_t size = lw_array_size(x),
            piece = elements_in_piece(comm, lw_dtype_size(lw_array_dtype(x)));
    for (int64_t first = 0; first < size && !call.has_ended; first += piece)
        broadcast_piece(&call, flat, first, least(piece, size - first), root);
    return collective_result(&call, result);
}

// All-gather

// The `count` elements of the whole from `first` on, to which each rank gives those that it has.
static lw_array *gather_piece(collective *call, lw_array *own, int64_t element_size, int64_t first,
                              int64_t count) {
    const lw_mpi_comm *comm = call->comm;
    LW_AUTO(lw_array) *sent = NULL;

    int64_t start = 0;
    for (int rank = 0; rank < comm->size; start += comm->lengths[rank++]) {
        int64_t low = most(start, first), high = least(start + comm->lengths[rank], first + count);
        int64_t given = most(0, high - low);
        comm->counts[rank] = (int)(given * element_size);
        comm->places[rank] = given ? (int)((low - first) * element_size) : 0;
        if (rank == comm->rank) sent = rows_of(own, low - start, given);
    }

    message m;
    if (message_open(call, sent, count, &m))
        note_mpi(call, MPI_Allgatherv(m.sent.address, m.sent.bytes, MPI_BYTE, m.received.address,
                                      comm->counts, comm->places, MPI_BYTE, comm->ranks));
    return message_close(call, &m);
}

lw_array *lw_mpi_all_gather(lw_mpi_comm *comm, lw_array *part) {
    COLLECTIVE(call, comm, NULL);
    state_array(&call, part, true);

    int64_t first_row, rows;
    if (!locate(&call, call.status == LW_OK ? lw_array_shape(part)[0] : 0, &first_row, &rows))
        return collective_result(&call, NULL);

    int64_t length = lw_array_size(part), element_size = lw_dtype_size(lw_array_dtype(part));
    note_mpi(&call,
             MPI_Allgather(&length, 1, MPI_INT64_T, comm->lengths, 1, MPI_INT64_T, comm->ranks));

    lw_array *whole = empty_rows(part, lw_array_dtype(part), rows);
    LW_AUTO(lw_array) *flat = flattened(whole), *own = flattened(part);
    note(&call, status_of(flat));
    if (!agree(&call)) return collective_result(&call, whole);

    int64_t size = lw_array_size(whole), piece = elements_in_piece(comm, element_size);
    for (int64_t first = 0; first < size && !call.has_ended; first += piece) {
        LW_AUTO(lw_array) *received =
            gather_piece(&call, own, element_size, first, least(piece, size - first));
        write_rows(&call, flat, first, received);
    }
    return collective_result(&call, whole);
}
