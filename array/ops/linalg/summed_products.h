// Products as generated kernels: a deferred sum over a broadcast multiply.
#ifndef LANEWISE_ARRAY_OPS_LINALG_SUMMED_PRODUCTS_H
#define LANEWISE_ARRAY_OPS_LINALG_SUMMED_PRODUCTS_H

#include "array/ops/linalg/matrix_product.h"

// The sums along `axis` of x1 * x2, which are broadcast together, as elements of `dtype`.
lw_array *summed_products(lw_device *device, lw_dtype dtype, lw_array *x1, lw_array *x2,
                          int32_t axis);

lw_array *generated_product(const matrix_product *product);

#endif
