// Products through the backend's library, which takes stored matrices with a pitch.
#ifndef LANEWISE_ARRAY_OPS_LINALG_LIBRARY_PRODUCT_H
#define LANEWISE_ARRAY_OPS_LINALG_LIBRARY_PRODUCT_H

#include "array/ops/linalg/matrix_product.h"

// Queues a product none of whose extents is zero. Leaves `*out` NULL, without a failure, if there
// is no library or it does not take this product.
lw_status library_product(const matrix_product *product, lw_array **out);

#endif
