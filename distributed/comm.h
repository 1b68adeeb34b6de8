// What stands behind lw_mpi_comm.
#ifndef LANEWISE_DISTRIBUTED_COMM_H
#define LANEWISE_DISTRIBUTED_COMM_H

#include <lanewise/buffer.h>
#include <lanewise/mpi.h>
#include <lanewise/scope.h>

#include <stdatomic.h>
#include <stdbool.h>

// Pinned memory is slow to make, so it is kept from one message to the next.
typedef struct stage {
    lw_device *device;
    lw_buffer *buffer;
} stage;

void stage_clear(const stage *kept);

struct lw_mpi_comm {
    atomic_int references;
    MPI_Comm ranks;
    int rank, size;
    int place_on_node;

    int64_t piece_bytes;
    bool always_stages;
    stage outgoing, incoming;

    // Room for a number of each rank's, so that no collective has to allocate it.
    int64_t *lengths;
    int *counts, *places;
};

// An even split of `length` rows: the first `larger_count` ranks have one more than `rows`.
typedef struct even_split {
    int64_t rows, larger_count;
} even_split;

static inline even_split split_evenly(const lw_mpi_comm *comm, int64_t length) {
    return (even_split){length / comm->size, length % comm->size};
}

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

#endif
