// The slots that compile, load and launch.
#ifndef LANEWISE_BACKENDS_CUDA_PROGRAMS_H
#define LANEWISE_BACKENDS_CUDA_PROGRAMS_H

#include <lanewise/driver.h>

// Fills those slots, and the prelude.
void programs_add_slots(lw_driver *table);

#endif
