// Which file plans which routines.
#include "backends/cuda/linalg/factors.h"
#include "backends/cuda/transforms.h"
#include "backends/plans.h"

const routine_family routine_families[] = {
    {LW_ROUTINE_FFT, LW_ROUTINE_FFT_TO_REAL, transforms_plan},
    {LW_ROUTINE_LU, LW_ROUTINE_SVD, factors_plan},
    {0},
};
