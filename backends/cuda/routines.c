// Which file plans which routines.
#include "backends/cuda/linalg/factors.h"
#include "backends/plans.h"

const routine_family routine_families[] = {
    {LW_ROUTINE_LU, LW_ROUTINE_SVD, factors_plan},
    {0},
};
