// Elements made on the host, with the results that casts on a device give.
#ifndef LANEWISE_KERNELS_MATH_HOST_NUMBERS_H
#define LANEWISE_KERNELS_MATH_HOST_NUMBERS_H

#include <lanewise/dtype.h>

// `number` as an integer type, extended to 64 bits. Hosts are little-endian, so the element is the
// first bytes of that. An infinity gives that end of the type's range.
uint64_t saturated_integer(lw_dtype dtype, double number);

// Writes one element of a float or complex type. A float takes only the real part.
void write_floating(lw_dtype dtype, double real, double imag, void *element);

#endif
