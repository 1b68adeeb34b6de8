// The checks that a buffer's items depend on, and that nobody has seen pass yet.
//
// A kernel that meets a bad index raises a flag on the device and goes on. The flag travels with
// all that is computed from its result, and a read looks at it.
#ifndef LANEWISE_ARRAY_FAULTS_H
#define LANEWISE_ARRAY_FAULTS_H

#include "kernels/fault.h"

enum { MAX_FAULTS = 12 };

// A zeroed set is empty.
typedef struct faults {
    int32_t count;
    struct check *checks[MAX_FAULTS];
} faults;

void faults_clear(faults *set);
#define AUTO_FAULTS(name) __attribute__((cleanup(faults_clear))) faults name = {0}

// `into` is empty.
void faults_copy(faults *into, const faults *from);

// These add a word of a flag whose kernel has been launched, and all of a set. A set that is full
// is first merged into one word, by a launch. A report names `origin`, static text or NULL.
lw_status faults_add_word(faults *into, lw_device *device, const fault_flag *flag, int32_t word,
                          const char *origin);
lw_status faults_add(faults *into, lw_device *device, const faults *from);

// Fails if a flag has been raised. Waits, unless all have been seen before.
lw_status faults_report(const faults *set, lw_device *device);

#endif
