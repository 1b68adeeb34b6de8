// Fourier transforms, by VkFFT.
#ifndef LANEWISE_BACKENDS_OPENCL_TRANSFORMS_H
#define LANEWISE_BACKENDS_OPENCL_TRANSFORMS_H

#include "backends/plans.h"

routine_planner transforms_plan;

#endif
