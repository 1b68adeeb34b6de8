// The buffers over a program's constant memory and variables.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_GLOBALS_H
#define LANEWISE_KERNELS_SOURCE_RAW_GLOBALS_H

#include "kernels/source/raw/program.h"

// Gives each constant of a portable program that has just been loaded its buffer of zeros.
lw_status globals_add_constants(lw_program *program);

void globals_free(lw_program *program);

#endif
