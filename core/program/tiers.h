// The two tiers of a kernel with a stand-in: it is interpreted at first, and compiled once hot.
#ifndef LANEWISE_CORE_PROGRAM_TIERS_H
#define LANEWISE_CORE_PROGRAM_TIERS_H

#include "core/module/background.h"
#include "core/program/stand_in.h"

// A kernel's heat is the nanoseconds that its stand-in has used. Threads that race may lose some.
typedef struct tiers {
    _Atomic(const kernel *) compiled; // NULL until it has taken over.
    _Atomic uint64_t heat;
    _Atomic uint64_t due_heat;      // At which there is something to do.
    _Atomic uint64_t untimed_count; // The launches to come that have been paid for.
    _Atomic uint64_t launch_count;  // Only kept for the switch `interpreted_launches`.

    const kernel *interpreted;
    stand_in given;

    atomic_bool is_advancing; // The thread that sets this has the next two to itself.
    background_build *build;
    module *program;
} tiers;

// A module whose one kernel has tiers. Takes over `given->data`, also on failure.
lw_status tiers_create(connection *device, const char *name, const stand_in *given, module **out);

// Before a launch of so many groups, while the source is not compiled: may set `compiled`. Sets
// `start` for tiers_end_launch. It fails only under the switch `interpreted_launches`.
lw_status tiers_begin_launch(tiers *own, uint64_t group_count, int64_t *start);

// After a launch of the stand-in.
void tiers_end_launch(tiers *own, int64_t start);

#endif
