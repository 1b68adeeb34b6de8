// The checks that a buffer's elements depend on, and that nobody has seen pass yet.
//
// A kernel that meets a bad index or matrix raises a flag on the device and goes on. The flag
// travels with all that is computed from its result, and a read looks at it.
#ifndef LANEWISE_ARRAY_FAULTS_FAULTS_H
#define LANEWISE_ARRAY_FAULTS_FAULTS_H

#include "kernels/ir/fault.h"

#include <stdbool.h>

typedef struct command_queue command_queue;

enum { MAX_FAULTS = 12 };

// A zeroed set is empty.
typedef struct faults {
    int32_t count;
    struct check *checks[MAX_FAULTS];
} faults;

void faults_clear(faults *set);
#define AUTO_FAULTS(name) __attribute__((cleanup(faults_clear))) faults name = {0}

// Replaces the checks of `into`, which is another set, by those that have yet to be seen to pass.
void faults_copy(faults *into, const faults *from);

bool has_unseen_faults(const faults *set);

typedef struct fault_word {
    int32_t number;     // Within its flag.
    const char *origin; // What a report names: static text, or NULL.
} fault_word;

// These add words of a flag, and all of a set. A set that is full is first merged into one check,
// by launches that follow those in `waiting`, which may also be just a device. So a flag whose
// kernel is not among those must be the last that is added.
lw_status faults_add_words(faults *into, command_queue *waiting, const fault_flag *flag,
                           int32_t count, const fault_word *words);
lw_status faults_add(faults *into, command_queue *waiting, const faults *from);

// Fails if a flag has been raised. Waits, unless all have been seen before.
lw_status faults_report(const faults *set, lw_device *device);

#endif
