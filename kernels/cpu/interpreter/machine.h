// What a thread has while it runs a routine.
#ifndef LANEWISE_KERNELS_CPU_INTERPRETER_MACHINE_H
#define LANEWISE_KERNELS_CPU_INTERPRETER_MACHINE_H

#include "kernels/cpu/interpreter/routine.h"
#include "kernels/cpu/scratch.h"

#include <sched.h>

// The dialect of the device files.
#define LW_FUNCTION static inline __attribute__((unused))
#define LW_GLOBAL
#define lw_atomic_increment(counter) __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED)
#define lw_atomic_store(counter, value) __atomic_store_n(counter, value, __ATOMIC_RELAXED)
#define lw_signal_load(signal) __atomic_load_n(signal, __ATOMIC_RELAXED)
#define lw_signal_store(signal, value) __atomic_store_n(signal, value, __ATOMIC_RELAXED)
#define lw_yield sched_yield

#define RELAYED 1
#define MOST_AXES LW_MAX_DIMS
#define MOST_OPERANDS MAX_OPERANDS

#include "kernels/cpu/device/nest.h"

// Rows of this length are worth a block each, which then needs no copy of them.
enum { LONG_ROW = 48 };

typedef struct machine {
    nest nest;
    nest_form form;
    const routine *routine;
    char *registers;
    const void **values; // By instruction: the block at hand, whose elements lie side by side.
    int32_t *repeated;   // By step: the elements that its register has, if it REPEATs.
    block_view *views;   // By step of the range at hand: where its box lies.
} machine;

static inline const machine *machine_of(const nest *n) {
    return (const machine *)n;
}

LW_FUNCTION nest_form form_of(const nest *n) {
    return machine_of(n)->form;
}

static inline const combiner *combiner_of(const machine *m, int owner) {
    const combining *each = m->routine->combinings.at;
    while (each->owner != owner) each++;
    return &each->by;
}

// Takes a box through a range of the routine's steps.
void run_box(const nest *n, step_range range, box b);

#endif
