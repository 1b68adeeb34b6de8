// This library's own failures.
#ifndef LANEWISE_DISTRIBUTED_FAILURE_H
#define LANEWISE_DISTRIBUTED_FAILURE_H

#include <lanewise/base.h>

enum { MESSAGE_ROOM = 4096 };

// Records a failure as the thread's last, and gives `status`.
__attribute__((format(printf, 2, 3))) lw_status fail(lw_status status, const char *format, ...);

// The failure for a NULL handle: the earlier one, or a new one if there is none.
lw_status fail_earlier(void);

// The status of a call that gave `handle`.
static inline lw_status status_of(const void *handle) {
    return handle ? LW_OK : fail_earlier();
}

// The status of a call of MPI's that gave `code`.
lw_status status_of_mpi(int code);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        lw_status tried = (call);                                                                  \
        if (tried != LW_OK) return tried;                                                          \
    } while (0)

#endif
