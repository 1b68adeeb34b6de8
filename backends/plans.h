// The slots for routines, which hand each kind to the file of the backend that has it.
#ifndef LANEWISE_BACKENDS_PLANS_H
#define LANEWISE_BACKENDS_PLANS_H

#include <lanewise/driver.h>

// The first member of each family's own plan.
struct lw_driver_plan {
    lw_status (*run)(lw_driver_stream *stream, lw_driver_plan *plan,
                     const lw_driver_operands *operands, lw_driver_error *error);
    void (*destroy)(lw_driver_plan *plan);
};

// As the slot routine_plan.
typedef lw_status routine_planner(lw_driver_device *device, const lw_driver_routine *routine,
                                  lw_driver_plan **plan, uint64_t *workspace_bytes,
                                  lw_driver_error *error);

typedef struct routine_family {
    lw_routine_kind first, last;
    routine_planner *plan;
} routine_family;

// Each backend defines this in its routines.c. A row of zeros ends it.
extern const routine_family routine_families[];

// Reserves `size` bytes in a workspace of which `*used` are taken, and keeps that aligned.
static inline uint64_t reserve_workspace(uint64_t *used, uint64_t size, uint64_t alignment) {
    uint64_t offset = *used;
    *used += (size + alignment - 1) / alignment * alignment;
    return offset;
}

void plans_add_slots(lw_driver *table);

#endif
