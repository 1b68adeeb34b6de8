// The slots for matrix products, through cuBLAS, which is loaded at the first of them.
#ifndef LANEWISE_BACKENDS_CUDA_PRODUCTS_H
#define LANEWISE_BACKENDS_CUDA_PRODUCTS_H

#include <lanewise/driver.h>

void products_add_slots(lw_driver *table);

#endif
