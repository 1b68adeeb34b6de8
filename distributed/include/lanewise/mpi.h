// Arrays that are split among the ranks of MPI. Link with lanewise-mpi; docs/mpi.md is the guide.
//
// An array is split along its first axis, in the order of the ranks, and each rank holds its `part`
// as an ordinary array on any device. Parts may be uneven or empty. They agree in all else.
//
// A call that takes a `comm` is collective unless it says otherwise: every rank makes it, in the
// same order and from one thread at a time, and it waits. It succeeds on every rank or on none. If
// the ranks disagree on the call, a dtype, a shape, the operator or an option, or if one fails or
// passes the NULL of an earlier failure, all get the same error, which names the rank. Two failures
// cannot be shared, and may leave the others waiting: a NULL `comm`, and one of MPI's own. The
// rules of base.h hold too.
#ifndef LANEWISE_MPI_H
#define LANEWISE_MPI_H

#include <lanewise/fold.h>

#include <mpi.h>

typedef struct lw_mpi_comm lw_mpi_comm;

// These are not collective. The last release calls MPI, so it must be on a thread that may, unless
// it comes after MPI_Finalize.
LW_API lw_mpi_comm *lw_mpi_comm_retain(lw_mpi_comm *comm);
LW_API void lw_mpi_comm_release(lw_mpi_comm *comm);
LW_DEFINE_AUTO(lw_mpi_comm)

// Moves this rank's elements through pinned memory, even if MPI says that it takes the device's.
enum { LW_MPI_STAGE = 1 };

typedef struct lw_mpi_comm_options {
    uint32_t size;
    uint32_t flags; // 0 or LW_MPI_STAGE.

    // Larger arrays travel in pieces, which bounds the pinned memory. The least that any rank gives
    // holds for all. By default 32 MiB, and at most 1 GiB.
    uint64_t piece_bytes;
} lw_mpi_comm_options;

// The ranks of `ranks`, over a duplicate of it, so that no message meets one of the program's.
// Call it after MPI_Init.
LW_API lw_mpi_comm *lw_mpi_comm_create(MPI_Comm ranks, const lw_mpi_comm_options *options);

// This rank, and the number of ranks, or -1 for NULL. These are not collective.
LW_API int32_t lw_mpi_rank(const lw_mpi_comm *comm);
LW_API int32_t lw_mpi_size(const lw_mpi_comm *comm);

// lw_device_open_in_turn, with this rank's place among the ranks of its node: where neither `name`
// nor LANEWISE_BACKEND gives an index, they take the backend's GPUs in turn. It is not collective.
LW_API lw_device *lw_mpi_device_open(const lw_mpi_comm *comm, const char *name);

// This rank's even share of `length` rows, in which the lower ranks take those that are left over.
// Either output may be NULL. It is not collective.
LW_API lw_status lw_mpi_share(const lw_mpi_comm *comm, int64_t length, int64_t *first,
                              int64_t *count);

// Folds of a split array. Totals are combined in the order of the ranks, so the same split on the
// same devices gives the same bits.

// lw_reduce of the whole. If the first axis is among `axes`, every rank gets the whole result, with
// the same bits. If not, the result is split as the array is, and is deferred.
LW_API lw_array *lw_mpi_reduce(lw_mpi_comm *comm, lw_operator *op, lw_array *part,
                               int32_t axis_count, const int32_t *axes,
                               const lw_reduce_options *options);

// This rank's part of lw_scan of the whole. Along the first axis it refuses segments and
// LW_SCAN_INCLUDE_INITIAL. All ranks give a carry or none does, and the scan starts from that of
// the rank that comes first. Every rank gets the whole total. The part then has fewer than
// LW_MAX_DIMS dimensions.
LW_API lw_array *lw_mpi_scan(lw_mpi_comm *comm, lw_operator *op, lw_array *part, int32_t axis,
                             const lw_scan_options *options);

// Where this rank's elements start among those of all ranks, and how many all have. `count` is a
// 0-d int64: the count that lw_filter gave, or lw_int of a part's length. Either output may be
// NULL.
LW_API lw_status lw_mpi_offset(lw_mpi_comm *comm, lw_array *count, int64_t *offset, int64_t *total);

// Exchanges. Each gives a new array on the device of its operand.

// The elements of x on the rank `root`. Other ranks pass an x of that dtype and shape, which is not
// read: lw_zeros costs nothing.
LW_API lw_array *lw_mpi_broadcast(lw_mpi_comm *comm, lw_array *x, int32_t root);

// The whole of a split array.
LW_API lw_array *lw_mpi_all_gather(lw_mpi_comm *comm, lw_array *part);

// Every rank's x, of one shape, combined element by element in the order of the ranks: the whole
// result, with the same bits on every rank; or this rank's lw_mpi_share of its rows.
LW_API lw_array *lw_mpi_all_reduce(lw_mpi_comm *comm, lw_operator *op, lw_array *x);
LW_API lw_array *lw_mpi_reduce_scatter(lw_mpi_comm *comm, lw_operator *op, lw_array *x);

// One .npy file, which every rank reaches by its `path`.

// This rank's lw_mpi_share of the file's rows. For another split, call lw_load_rows.
LW_API lw_array *lw_mpi_load(lw_mpi_comm *comm, lw_device *device, const char *path);

// Saves a split array, of which each rank writes its own part. A file at `path` is replaced whole
// or not at all.
LW_API lw_status lw_mpi_save(lw_mpi_comm *comm, lw_array *part, const char *path);

#endif
