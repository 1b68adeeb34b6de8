// Which file plans which routines.
#include "backends/opencl/transforms.h"
#include "backends/plans.h"

const routine_family routine_families[] = {
#ifdef HAS_VKFFT
    {LW_ROUTINE_FFT, LW_ROUTINE_FFT_TO_REAL, transforms_plan},
#endif
    {0},
};
