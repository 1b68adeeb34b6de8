// Which processor this is.
#ifndef LANEWISE_BACKENDS_HOST_PROCESSOR_H
#define LANEWISE_BACKENDS_HOST_PROCESSOR_H

#include <stdint.h>

typedef struct processor {
    char model[128];
    uint64_t features_hash; // Equal where code built for one processor runs on the other.
} processor;

processor processor_describe(void);

#endif
