// One launch of a pass: finds its kernel by a small key, and binds its arguments.
#ifndef LANEWISE_KERNELS_DISPATCH_H
#define LANEWISE_KERNELS_DISPATCH_H

#include "kernels/generate.h"

lw_status dispatch(lw_device *device, const program *what, const tiling *tiled,
                   const tuning *tuned);

#endif
