// Which file plans which routines.
#include "backends/plans.h"

const routine_family routine_families[] = {
    {0},
};
