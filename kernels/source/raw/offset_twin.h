// Where a device has no addresses, a native kernel's pointers start only at certain offsets. Its
// twin is compiled from the same source, takes each offset as a further parameter, and adds it.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_OFFSET_TWIN_H
#define LANEWISE_KERNELS_SOURCE_RAW_OFFSET_TWIN_H

#include "kernels/source/raw/program.h"

// Whether compiling the input again later gives a program that can stand in for this one.
bool allows_twins(const lw_program *program);

// Gives the kernel's twin, which is made at the first call and lives as long as the kernel. It is
// the kernel itself if its source is not kept, or its head is not found there.
lw_status offset_twin_of(lw_kernel *original, lw_kernel **out);

#endif
