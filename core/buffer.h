// What the layers above the core may know of a buffer.
#ifndef LANEWISE_CORE_BUFFER_H
#define LANEWISE_CORE_BUFFER_H

#include <lanewise/buffer.h>

// How far the buffer's first byte lies beyond the pointer that `launch` gives a kernel, which is
// aligned to 128 bytes. A multiple of 8.
uint64_t buffer_start(const lw_buffer *buffer);

#endif
