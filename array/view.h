// Checks that views share with other calls.
#ifndef LANEWISE_ARRAY_VIEW_H
#define LANEWISE_ARRAY_VIEW_H

#include "array/array.h"

// Fails unless x has two last axes to hold matrices.
lw_status check_matrices(const lw_array *x);

#endif
