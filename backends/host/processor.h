// Which processor this is.
#ifndef LANEWISE_BACKENDS_HOST_PROCESSOR_H
#define LANEWISE_BACKENDS_HOST_PROCESSOR_H

#include <lanewise/driver.h>

typedef struct processor {
    char model[128];
    uint64_t features_hash; // Equal where code built for one processor runs on the other.
} processor;

lw_status processor_describe(processor *out, lw_driver_error *error);

#endif
