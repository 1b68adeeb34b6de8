// A collective call, which ends alike on every rank.
//
// No rank may leave while another is about to wait for it. So a failure is only noted, and the rank
// goes on, with NULL for what it lacks, to the next `agree`, which comes before every exchange and
// at the end. There all learn of it, and from then on none exchanges anything.
#ifndef LANEWISE_DISTRIBUTED_COLLECTIVE_H
#define LANEWISE_DISTRIBUTED_COLLECTIVE_H

#include "comm.h"
#include "failure.h"

// What the ranks must have in common, in the order in which a difference is reported.
typedef enum term { CALL, DTYPE, SHAPE, OPERATOR, OPTIONS, TERM_COUNT } term;
enum { TERM_ROOM = 1024 };

typedef struct collective {
    lw_mpi_comm *comm;
    char terms[TERM_COUNT][TERM_ROOM];

    // The first failure, and whether every rank knows of it.
    lw_status status;
    char message[MESSAGE_ROOM];
    bool has_ended;
} collective;

// Opens a public function, which gives `failed` if `comm` is NULL.
#define COLLECTIVE(name, comm, failed)                                                             \
    if (!(comm)) return fail_earlier(), (failed);                                                  \
    collective name;                                                                               \
    collective_begin(comm, __func__, &name)

void collective_begin(lw_mpi_comm *comm, const char *call, collective *out);

// Each of these notes a failure, and says whether there has been none so far.
bool note(collective *call, lw_status status);

// No rank can be told of a failure of MPI itself, so it ends the call here and now.
bool note_mpi(collective *call, int code);

__attribute__((format(printf, 3, 4))) void state(collective *call, term which, const char *format,
                                                 ...);

// States a dtype and a shape, without the first extent if the ranks each have a part.
void state_shape(collective *call, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                 bool is_part);

// The same for an array, which must be on a device, and a part must have an axis.
void state_array(collective *call, lw_array *x, bool is_part);

void state_operator(collective *call, const lw_operator *op);

// True on all ranks if all have stated the same and none has failed, and else false on all.
bool agree(collective *call);

// A last `agree`, whose failure becomes the thread's.
lw_status collective_end(collective *call);

// The same, which takes over `made`, and gives its fresh handle or NULL.
lw_array *collective_result(collective *call, lw_array *made);

// A new handle of x, which the caller's scope holds, as it would not hold a retained one.
lw_array *fresh_handle(lw_array *x);

#endif
