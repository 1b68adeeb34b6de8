// Batches of factorisations and solves, through cuSOLVER and cuBLAS.
#ifndef LANEWISE_BACKENDS_CUDA_LINALG_FACTORS_H
#define LANEWISE_BACKENDS_CUDA_LINALG_FACTORS_H

#include "backends/plans.h"

routine_planner factors_plan;

#endif
