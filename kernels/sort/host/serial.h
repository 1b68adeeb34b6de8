// A stable sort on one thread.
#ifndef LANEWISE_KERNELS_SORT_HOST_SERIAL_H
#define LANEWISE_KERNELS_SORT_HOST_SERIAL_H

#include "kernels/sort/host/moves.h"

// So many elements, and room for as many, fit a processor's own cache or nearly.
enum { MOST_CACHED = 1 << 15 };

// `from` is `to`, or else is only read. `spare` has room for `count` elements, and is apart from
// both.
void sort_span(const sort_format *format, span from, span to, span spare, int64_t count);

#endif
