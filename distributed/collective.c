#include "collective.h"

#include <lanewise/view.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void collective_begin(lw_mpi_comm *comm, const char *call, collective *out) {
    *out = (collective){.comm = comm};
    state(out, CALL, "%s", call);
}

bool note(collective *call, lw_status status) {
    if (call->status == LW_OK && status != LW_OK) {
        call->status = status;
        (void)snprintf(call->message, sizeof call->message, "%s", lw_error_message());
    }
    return call->status == LW_OK;
}

bool note_mpi(collective *call, int code) {
    call->has_ended |= code != MPI_SUCCESS;
    return note(call, status_of_mpi(code));
}

// Terms

void state(collective *call, term which, const char *format, ...) {
    char *text = call->terms[which];
    size_t length = strlen(text);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, TERM_ROOM - length, format, arguments);
    va_end(arguments);
}

// A struct's number differs from one process to the next, and its name does not give its fields.
static void state_dtype(collective *call, lw_dtype dtype) {
    state(call, DTYPE, "%s", lw_dtype_name(dtype));
    if (lw_dtype_kind(dtype) != LW_KIND_STRUCT) return;

    char *declaration = lw_dtype_declaration(dtype);
    if (note(call, status_of(declaration)) && declaration)
        state(call, DTYPE, " with fields %016" PRIx64,
              XXH3_64bits(declaration, strlen(declaration)));
    lw_string_release(declaration);
}

void state_shape(collective *call, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                 bool is_part) {
    state_dtype(call, dtype);

    state(call, SHAPE, is_part ? "(any" : "(");
    for (int32_t axis = is_part; axis < ndim; axis++)
        state(call, SHAPE, "%s%" PRId64, axis > 0 ? ", " : "", shape[axis]);
    state(call, SHAPE, ndim == 1 ? ",)" : ")");
}

void state_array(collective *call, lw_array *x, bool is_part) {
    LW_AUTO(lw_device) *device = lw_array_device(x);
    if (!note(call, status_of(device))) return;

    if (is_part && lw_array_ndim(x) == 0)
        note(call, fail(LW_ERROR_SHAPE, "a 0-d array has no axis along which to be split"));
    state_shape(call, lw_array_dtype(x), lw_array_ndim(x), lw_array_shape(x), is_part);
}

void state_operator(collective *call, const lw_operator *op) {
    if (!note(call, status_of(op))) return;

    state(call, OPERATOR, "%016" PRIx64 " over %s", lw_operator_fingerprint(op),
          lw_dtype_name(lw_operator_dtype(op)));
}

// Agreement

static bool has_mpi_worked(collective *call, int code) {
    note_mpi(call, code);
    return code == MPI_SUCCESS;
}

static void adopt_failure(collective *call, int failed_rank) {
    struct {
        lw_status status;
        char message[MESSAGE_ROOM];
    } theirs = {call->status};
    memcpy(theirs.message, call->message, MESSAGE_ROOM);

    int code = MPI_Bcast(&theirs, sizeof theirs, MPI_BYTE, failed_rank, call->comm->ranks);
    if (!has_mpi_worked(call, code)) return;

    call->status = LW_OK;
    note(call, fail(theirs.status, "rank %d failed: %s", failed_rank, theirs.message));
}

static void report_difference(collective *call, term which, int other_rank, const char *first,
                              const char *other) {
    static const struct {
        const char *name;
        lw_status status;
    } kinds[TERM_COUNT] = {
        [CALL] = {"call", LW_ERROR_ARGUMENT},       [DTYPE] = {"dtype", LW_ERROR_DTYPE},
        [SHAPE] = {"shape", LW_ERROR_SHAPE},        [OPERATOR] = {"operator", LW_ERROR_ARGUMENT},
        [OPTIONS] = {"options", LW_ERROR_ARGUMENT},
    };
    note(call, fail(kinds[which].status,
                    "the ranks disagree on the %s: rank 0 has %s, and rank %d has %s",
                    kinds[which].name, first, other_rank, other));
}

// Finds the first term, and then the first rank, that differs from rank 0's.
static void find_difference(collective *call) {
    const lw_mpi_comm *comm = call->comm;
    char first[TERM_COUNT][TERM_ROOM];
    memcpy(first, call->terms, sizeof first);
    if (!has_mpi_worked(call, MPI_Bcast(first, sizeof first, MPI_BYTE, 0, comm->ranks))) return;

    struct {
        int term, rank;
    } lowest = {0, comm->rank};
    while (lowest.term < TERM_COUNT && strcmp(first[lowest.term], call->terms[lowest.term]) == 0)
        lowest.term++;
    int code = MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_2INT, MPI_MINLOC, comm->ranks);
    if (!has_mpi_worked(call, code)) return;

    char other[TERM_ROOM];
    memcpy(other, call->terms[lowest.term], TERM_ROOM);
    if (has_mpi_worked(call, MPI_Bcast(other, TERM_ROOM, MPI_BYTE, lowest.rank, comm->ranks)))
        report_difference(call, lowest.term, lowest.rank, first[lowest.term], other);
}

// The least of a hash and of its complement give the least and the greatest hash.
bool agree(collective *call) {
    if (call->has_ended) return false;

    const lw_mpi_comm *comm = call->comm;
    int64_t hash = (int64_t)XXH3_64bits(call->terms, sizeof call->terms);
    int64_t votes[] = {call->status == LW_OK ? comm->size : comm->rank, hash, ~hash};
    int code = MPI_Allreduce(MPI_IN_PLACE, votes, 3, MPI_INT64_T, MPI_MIN, comm->ranks);
    if (!has_mpi_worked(call, code)) return false;

    if (votes[0] < comm->size)
        adopt_failure(call, (int)votes[0]);
    else if (votes[1] != ~votes[2])
        find_difference(call);

    call->has_ended = call->status != LW_OK;
    return !call->has_ended;
}

lw_status collective_end(collective *call) {
    return agree(call) ? LW_OK : fail(call->status, "%s: %s", call->terms[CALL], call->message);
}

lw_array *fresh_handle(lw_array *x) {
    return lw_expand_dims(x, 0, NULL);
}

lw_array *collective_result(collective *call, lw_array *made) {
    lw_array *result = fresh_handle(made);
    lw_array_release(made);
    note(call, status_of(result));
    if (collective_end(call) == LW_OK) return result;

    lw_array_release(result);
    return NULL;
}
