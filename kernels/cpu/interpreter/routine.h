// A pass as the interpreter keeps it: a list of steps for each level of each stage.
//
// A box is taken in blocks that fit the cache. Each step takes a whole block through one loop that
// was compiled with the library, from and to registers: arrays with an element for each of the
// block's. Elements that lie side by side in memory are used where they are.
#ifndef LANEWISE_KERNELS_CPU_INTERPRETER_ROUTINE_H
#define LANEWISE_KERNELS_CPU_INTERPRETER_ROUTINE_H

#include "kernels/cpu/interpreter/blocks.h"
#include "kernels/cpu/moves.h"
#include "kernels/cpu/variant.h"

typedef enum action {
    FETCH,
    FETCH_COPY, // The same into a register, for elements that are changed or overwritten.
    REPEAT,     // One element for a whole row. Its own register is filled only when that changes.
    COUNT,      // An index.
    CALL,
    CALL_WITH_ROWS,
    CHOOSE,
    KEEP, // A copy of structs.
    ZIP,
    TAKE_FIELD,
    CHECK,
    GATHER,
    PUT,
    SCATTER,
} action;

enum { NO_STEP = -1, REGISTER_BYTES = 64 << 10, REPEATED_BYTES = 32 << 10 };

typedef struct step {
    uint8_t action, site;
    bool has_view;  // It reads or writes at its site.
    bool has_bools; // Which are made 0 or 1.
    value owner;    // As in a move.
    value moved;
    int16_t home;     // Of its owner, if the site is there.
    int16_t straight; // The write to whose site its result may go without a register, or NO_STEP.
    int32_t size;     // Of an element of its result.
    int32_t room;     // Where its register starts.
    element_loop *loop;
} step;

typedef struct step_range {
    int32_t first, end;
} step_range;

// A fold or a scatter with an operator.
typedef struct combining {
    value owner;
    int16_t home;
    combiner by;
} combining;

typedef struct routine {
    nest_variant variant;
    const char *prelude;

    // Of the pass and its schedule, for the steps and to write its source later.
    int32_t instruction_count, scalar_bytes, last_stage, home_count;
    char schedule_facts[sizeof(schedule) - offsetof(schedule, last_element_stage)];
    instruction *instructions;
    callee *callees;
    timing *timings;
    bool is_index[MAX_OPERANDS];

    int64_t block; // The most elements of a block.
    VECTOR(step) steps;
    VECTOR(step_range) ranges; // The rows and then the elements of each stage.
    VECTOR(combining) combinings;
} routine;

// A host_function, whose data is a routine.
void run_routine(const void *data, void *const *arguments, uint64_t first_group,
                 uint64_t end_group);

#endif
