// Work that grows with one number.
#ifndef LANEWISE_TESTS_PEERS_SCALING_CASES_H
#define LANEWISE_TESTS_PEERS_SCALING_CASES_H

#include <lanewise/device.h>

typedef struct scaling_case {
    const char *name;
    void (*run)(lw_device *device, int size); // A failure shows as the thread's last error.
    int size;
} scaling_case;

// Ends with a row of zeros.
extern const scaling_case scaling_cases[];

#endif
