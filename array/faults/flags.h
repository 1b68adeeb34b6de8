// The device memory of flags. They are tiny and many, so those of one stream share pages.
#ifndef LANEWISE_ARRAY_FAULTS_FLAGS_H
#define LANEWISE_ARRAY_FAULTS_FLAGS_H

#include "kernels/ir/fault.h"

#include <stdbool.h>

// A flag with room for the words of any pass. The caller releases its buffer.
lw_status fault_flag_create(lw_device *device, fault_flag *out);

// True once for each time that the device's stream has come to have flags.
bool is_first_merge(const lw_device *device);

#endif
