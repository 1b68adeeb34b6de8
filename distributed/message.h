// The memory that one call of MPI reads and writes, for arrays on any device:
//
//     message m;
//     if (message_open(call, sent, received_count, &m))
//         note_mpi(call, MPI_Allgather(m.sent.address, ..., m.received.address, ...));
//     lw_array *received = message_close(call, &m);
//
// It is the arrays' own where MPI can reach that, and else pinned memory.
#ifndef LANEWISE_DISTRIBUTED_MESSAGE_H
#define LANEWISE_DISTRIBUTED_MESSAGE_H

#include "collective.h"

typedef struct message_side {
    void *address;
    int bytes;
    lw_buffer *exported; // Or else
    lw_buffer *mapped;   // one of the stages, borrowed.
} message_side;

typedef struct message {
    message_side sent, received;
    lw_device *device;
    lw_dtype dtype;
    int64_t received_count;
    lw_array *landing; // What is received without a stage.
    bool has_pushed_context;
} message;

// Readies the elements of `sent`, in C order, and room for `received_count` of its dtype. Gives
// what `agree` then says.
bool message_open(collective *call, lw_array *sent, int64_t received_count, message *out);

// What was received, as a 1-d array on the device of what was sent; NULL after any failure.
lw_array *message_close(collective *call, message *done);

// So many elements of this size fit in a piece, and one always does.
static inline int64_t elements_in_piece(const lw_mpi_comm *comm, int64_t element_size) {
    return most(1, comm->piece_bytes / element_size);
}

#endif
