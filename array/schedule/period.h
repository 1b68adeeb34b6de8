// Where to cut a log. Cuts follow the program's loops and writes, not the place where the log has
// filled, so that a loop comes to a few plans and kernels however long it runs.
//
// Each node has a token, which says what kind of operation it is, and so repeats with a loop.
#ifndef LANEWISE_ARRAY_SCHEDULE_PERIOD_H
#define LANEWISE_ARRAY_SCHEDULE_PERIOD_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SEGMENT = 512 };

// The bit of a token that says that it is a write's.
enum { WRITE_TOKEN = 1 };

// The length of the first segment, for more than MAX_SEGMENT tokens and at most twice as many.
int32_t find_cut(const uint32_t *tokens, int32_t count);

enum { REMEMBERED_LOOPS = 64 };

// The loops for which kernels have been compiled lately. Zeroed, it is empty.
typedef struct loop_history {
    struct compiled_loop {
        uint64_t body;
        int32_t rounds, changes;
    } loops[REMEMBERED_LOOPS];
} loop_history;

// For the tokens of a segment that needs new kernels. If they are a loop whose number of rounds
// keeps changing, this gives a shorter length that holds one of a few standard numbers. Otherwise
// 0.
int32_t find_standard_cut(loop_history *seen, const uint32_t *tokens, int32_t count);

#endif
