// Ending a long call early, as Ctrl-C should.
#ifndef LANEWISE_INTERRUPT_H
#define LANEWISE_INTERRUPT_H

#include <lanewise/base.h>

// Gives nonzero to end the call that this thread is in. It should go on doing so until that call
// has returned. It may call the library.
typedef int32_t lw_interrupt_check(void);

// Sets the check for the whole process, or none for NULL, and gives the one that was set before.
//
// A call that takes long asks it about ten times a second, on its own thread: during a kernel or a
// product on the host, a compile, and a wait for any device. A short call never asks.
//
// An interrupted call fails with LW_ERROR_INTERRUPTED, and may be repeated. Arrays keep their
// values, and those that were pending still are. Work that a GPU has been given runs to its end,
// and so does a write into an existing array once it has begun: such a call may return early with
// LW_OK, and later work is ordered after it as always. A release is never interrupted.
LW_API lw_interrupt_check *lw_set_interrupt_check(lw_interrupt_check *check);

#endif
