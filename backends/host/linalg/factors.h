// Batches of factorisations and solves, through LAPACK.
#ifndef LANEWISE_BACKENDS_HOST_LINALG_FACTORS_H
#define LANEWISE_BACKENDS_HOST_LINALG_FACTORS_H

#include "backends/plans.h"

routine_planner factors_plan;

#endif
