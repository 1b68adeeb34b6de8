#include "collective.h"
#include "options.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_PIECE_BYTES = 32 << 20, MAX_PIECE_BYTES = 1 << 30 };

static bool is_mpi_running(void) {
    int has_started, has_ended;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    return has_started && !has_ended;
}

static void release_device(void *device) {
    lw_device_release(device);
}

// The caller's scope may hold the same device, and is to go on holding it. A release takes the
// innermost count, so this one is put into a scope first.
void stage_clear(const stage *kept) {
    LW_SCOPE;
    if (kept->device) lw_device_release(lw_scope_add(kept->device, release_device));
    lw_buffer_release(kept->buffer);
}

static void comm_clear(lw_mpi_comm *comm) {
    if (is_mpi_running()) MPI_Comm_free(&comm->ranks);

    stage_clear(&comm->outgoing);
    stage_clear(&comm->incoming);
    free(comm->lengths);
    free(comm->counts);
    free(comm->places);
}

lw_mpi_comm *lw_mpi_comm_retain(lw_mpi_comm *comm) {
    if (comm) comm->references++;
    return comm;
}

void lw_mpi_comm_release(lw_mpi_comm *comm) {
    if (!lw_keep(comm) || --comm->references > 0) return;

    comm_clear(comm);
    free(comm);
}

static void release_comm(void *comm) {
    lw_mpi_comm_release(comm);
}

static lw_status duplicate(MPI_Comm ranks, lw_mpi_comm *out) {
    if (!is_mpi_running())
        return fail(LW_ERROR_UNAVAILABLE, "MPI is not running: call MPI_Init first");
    if (ranks == MPI_COMM_NULL) return fail(LW_ERROR_ARGUMENT, "the ranks are MPI_COMM_NULL");

    int joins_two_groups;
    TRY(status_of_mpi(MPI_Comm_test_inter(ranks, &joins_two_groups)));
    if (joins_two_groups) return fail(LW_ERROR_ARGUMENT, "an intercommunicator has no one order");

    TRY(status_of_mpi(MPI_Comm_dup(ranks, &out->ranks)));
    MPI_Comm_set_errhandler(out->ranks, MPI_ERRORS_RETURN);
    MPI_Comm_rank(out->ranks, &out->rank);
    MPI_Comm_size(out->ranks, &out->size);
    return LW_OK;
}

static int find_place_on_node(lw_mpi_comm *comm) {
    MPI_Comm node;
    int code = MPI_Comm_split_type(comm->ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    if (code != MPI_SUCCESS) return code;

    MPI_Comm_rank(node, &comm->place_on_node);
    return MPI_Comm_free(&node);
}

static lw_status read_options(const lw_mpi_comm_options *given, lw_mpi_comm *comm) {
    lw_mpi_comm_options options;
    TRY(options_copy(given, &options, sizeof options));
    if (options.flags & ~(uint32_t)LW_MPI_STAGE)
        return fail(LW_ERROR_ARGUMENT, "the flags 0x%x are not 0 or LW_MPI_STAGE", options.flags);
    if (options.piece_bytes > MAX_PIECE_BYTES)
        return fail(LW_ERROR_ARGUMENT, "a piece has at most %d bytes, not %" PRIu64,
                    MAX_PIECE_BYTES, options.piece_bytes);

    comm->always_stages = options.flags & LW_MPI_STAGE;
    comm->piece_bytes = options.piece_bytes ? (int64_t)options.piece_bytes : USUAL_PIECE_BYTES;
    return LW_OK;
}

static lw_status allocate_lists(lw_mpi_comm *comm, const lw_mpi_comm *room) {
    comm->lengths = calloc((size_t)comm->size, sizeof *comm->lengths);
    comm->counts = calloc((size_t)comm->size, sizeof *comm->counts);
    comm->places = calloc((size_t)comm->size, sizeof *comm->places);
    if (room && comm->lengths && comm->counts && comm->places) return LW_OK;

    return fail(LW_ERROR_MEMORY, "the host is out of memory");
}

// It is put together on the stack, so that a rank without memory for it can tell the others.
lw_mpi_comm *lw_mpi_comm_create(MPI_Comm ranks, const lw_mpi_comm_options *options) {
    lw_mpi_comm own = {.references = 1};
    lw_status status = duplicate(ranks, &own);
    if (status != LW_OK) return fail(status, "%s: %s", __func__, lw_error_message()), NULL;

    collective call;
    collective_begin(&own, __func__, &call);
    lw_mpi_comm *made = malloc(sizeof *made);
    note(&call, allocate_lists(&own, made));
    note(&call, read_options(options, &own));

    if (agree(&call) && note_mpi(&call, find_place_on_node(&own)))
        note_mpi(&call,
                 MPI_Allreduce(MPI_IN_PLACE, &own.piece_bytes, 1, MPI_INT64_T, MPI_MIN, own.ranks));
    if (collective_end(&call) == LW_OK && made) {
        *made = own;
        return lw_scope_add(made, release_comm);
    }

    comm_clear(&own);
    free(made);
    return NULL;
}

int32_t lw_mpi_rank(const lw_mpi_comm *comm) {
    return comm ? comm->rank : (fail_earlier(), -1);
}

int32_t lw_mpi_size(const lw_mpi_comm *comm) {
    return comm ? comm->size : (fail_earlier(), -1);
}

lw_device *lw_mpi_device_open(const lw_mpi_comm *comm, const char *name) {
    return comm ? lw_device_open_in_turn(name, comm->place_on_node) : (fail_earlier(), NULL);
}

lw_status lw_mpi_share(const lw_mpi_comm *comm, int64_t length, int64_t *first, int64_t *count) {
    if (!comm) return fail_earlier();
    if (length < 0) return fail(LW_ERROR_ARGUMENT, "%s: the length is %" PRId64, __func__, length);

    even_split split = split_evenly(comm, length);
    if (first) *first = comm->rank * split.rows + least(comm->rank, split.larger_count);
    if (count) *count = split.rows + (comm->rank < split.larger_count);
    return LW_OK;
}
