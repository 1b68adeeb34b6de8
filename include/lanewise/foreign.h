// Arrays whose memory other code uses too: the host, another library, or calls on a buffer.
//
// An array is foreign while an import, an export or a mapping lets such code write it. Its elements
// then never move, and an operation that reads it is not deferred: it has been handed to the device
// when its call returns, and has finished if the memory is mapped. A formula is one call, and still
// fuses. Results are ordinary arrays. A write whose source depends on indices in an array waits to
// check them first, and writes nothing if one is out of range. All of this holds for every view of
// an array alike.
#ifndef LANEWISE_FOREIGN_H
#define LANEWISE_FOREIGN_H

#include <lanewise/array.h>
#include <lanewise/buffer.h>

// Imports: an array over `buffer`, with no copy, whose first element is at `offset`. `strides`
// count bytes, may be negative, and are those of C order if NULL. Every element must be aligned and
// within the buffer. An array whose elements may overlap each other is read-only.
LW_API lw_array *lw_array_from_buffer(lw_device *device, lw_dtype dtype, int32_t ndim,
                                      const int64_t *shape, const int64_t *strides,
                                      lw_buffer *buffer, uint64_t offset);

// Exports: evaluates `array`, and gives the buffer that holds it and the offset of its first
// element. Results that were pending keep their values. The export lasts until that buffer is
// released. Waits if lw_array_check would.
LW_API lw_buffer *lw_array_buffer(lw_array *array, uint64_t *offset);

// Copies between an array's elements, in C order, and `buffer` at `offset`, on the array's stream.
// The array is not foreign. They wait only where lw_buffer_copy does, and the download also if
// lw_array_check would. So with a pinned buffer they overlap other work.
LW_API lw_array *lw_array_copy_from(lw_device *device, lw_dtype dtype, int32_t ndim,
                                    const int64_t *shape, lw_buffer *buffer, uint64_t offset);
LW_API lw_status lw_array_copy_to(lw_array *array, lw_buffer *buffer, uint64_t offset);

// A new array in shared memory (mapping.h), where it stays: with unspecified elements; of zeros; or
// a copy of `array`, which is a scalar or on any device.
LW_API lw_array *lw_empty_shared(lw_device *device, lw_dtype dtype, int32_t ndim,
                                 const int64_t *shape);
LW_API lw_array *lw_zeros_shared(lw_device *device, lw_dtype dtype, int32_t ndim,
                                 const int64_t *shape);
LW_API lw_array *lw_to_shared(lw_array *array, lw_device *device);

// lw_buffer_map, lw_buffer_unmap and lw_buffer_prefetch for an array in shared memory. The address
// is that of the first element, and lw_array_strides leads to the others.
LW_API lw_status lw_array_map(lw_array *array, void **address);
LW_API lw_status lw_array_unmap(lw_array *array);
LW_API lw_status lw_array_prefetch(lw_array *array, int32_t to_host);

// Freezing a foreign array promises that only calls on arrays will write it, which lets operations
// on it defer and fuse again. Thawing takes the promise back; results that are pending keep their
// values. Both do nothing to an array that is not foreign.
LW_API lw_status lw_array_freeze(lw_array *array);
LW_API lw_status lw_array_thaw(lw_array *array);

#endif
