// The checks that all transfers share. `what` is how a message calls the buffer.
#ifndef LANEWISE_CORE_MEMORY_TRANSFER_H
#define LANEWISE_CORE_MEMORY_TRANSFER_H

#include <lanewise/buffer.h>

// Fails unless `stream` is of the buffer's device, or of one of the two buffers' devices.
lw_status check_stream(const char *what, const lw_buffer *buffer, const lw_stream *stream);
lw_status check_copy_stream(const lw_buffer *destination, const lw_buffer *source,
                            const lw_stream *stream);

lw_status check_range(const char *what, const lw_buffer *buffer, uint64_t offset, uint64_t size);

#endif
