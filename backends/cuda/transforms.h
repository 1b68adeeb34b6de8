// Fourier transforms, by cuFFT.
#ifndef LANEWISE_BACKENDS_CUDA_TRANSFORMS_H
#define LANEWISE_BACKENDS_CUDA_TRANSFORMS_H

#include "backends/plans.h"

routine_planner transforms_plan;

#endif
