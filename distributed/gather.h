// Where each rank's part lies in the whole.
#ifndef LANEWISE_DISTRIBUTED_GATHER_H
#define LANEWISE_DISTRIBUTED_GATHER_H

#include "collective.h"

// Sums the ranks' lengths: those of the lower ranks, and all. Gives what `agree` said before.
bool locate(collective *call, int64_t length, int64_t *first, int64_t *total);

#endif
