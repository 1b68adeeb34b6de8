// Chains of launches, as CUDA graphs.
#ifndef LANEWISE_BACKENDS_CUDA_GRAPHS_H
#define LANEWISE_BACKENDS_CUDA_GRAPHS_H

#include <lanewise/driver.h>

void graphs_add_slots(lw_driver *table);

#endif
