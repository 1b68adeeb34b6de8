// What must be known of PoCL before it is used.
#ifndef LANEWISE_BACKENDS_OPENCL_POCL_H
#define LANEWISE_BACKENDS_OPENCL_POCL_H

#include "backends/opencl/symbols.h"

#include <stdbool.h>

// Whether the machine shows no GPU, and PoCL is its only driver. Asking the ICD loader would load
// PoCL and LLVM, which takes tens of milliseconds.
bool pocl_is_alone(void);

// PoCL links each kernel for a CPU at its first launch, and aborts the process if it cannot.
lw_status pocl_check_linker(cl_platform_id platform, lw_driver_error *error);

#endif
