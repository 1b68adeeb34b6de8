// The operands that each routine of driver.h has.
#ifndef LANEWISE_CORE_PROGRAM_ROUTINE_OPERANDS_H
#define LANEWISE_CORE_PROGRAM_ROUTINE_OPERANDS_H

#include <lanewise/driver.h>

#include <stdbool.h>

typedef enum operand_role {
    OPERAND_READ,
    OPERAND_SPOILED, // Read, and then holds nothing of use.
    OPERAND_UPDATED, // Read, and then holds a result.
    OPERAND_WRITTEN,
} operand_role;

typedef struct routine_operand {
    const char *name;
    operand_role role;
    lw_dtype dtype;

    // Of one item in C order, so a matrix has its columns first. An absent operand is empty.
    int32_t ndim;
    uint64_t shape[3];
} routine_operand;

typedef struct routine_operands {
    const char *name; // Of the routine.
    int32_t count;
    routine_operand at[LW_ROUTINE_OPERANDS];
} routine_operands;

// Fails for a description that driver.h does not allow, but takes extents and counts of zero.
lw_status list_routine_operands(const lw_driver_routine *routine, routine_operands *out);

// Of `count` items, or UINT64_MAX if that is more.
uint64_t operand_bytes(const routine_operand *item, uint64_t count);

static inline bool is_read(const routine_operand *item) {
    return item->role != OPERAND_WRITTEN;
}

static inline bool is_result(const routine_operand *item) {
    return item->role == OPERAND_UPDATED || item->role == OPERAND_WRITTEN;
}

#endif
