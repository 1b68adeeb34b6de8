// Fourier transforms, by PocketFFT.
#ifndef LANEWISE_BACKENDS_HOST_FFT_TRANSFORMS_H
#define LANEWISE_BACKENDS_HOST_FFT_TRANSFORMS_H

#include "backends/plans.h"

routine_planner transforms_plan;

#endif
