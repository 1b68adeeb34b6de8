// Untyped device memory. A range outside a buffer, or a stream of another device, is refused.
// Calls on the buffers of mapping.h may wait where those on others do not.
#ifndef LANEWISE_BUFFER_H
#define LANEWISE_BUFFER_H

#include <lanewise/stream.h>

typedef struct lw_buffer lw_buffer;

// Gives back memory that a buffer has borrowed. It is called once, on the thread that releases the
// last handle, with no lock held, after the work on the memory has ended.
typedef void lw_deleter(void *context);

// Releasing a buffer that queued work still uses is safe: its memory is reused only afterwards.
// The last release of memory that is not the pool's (mapping.h, native.h) waits for that work.
LW_API lw_buffer *lw_buffer_retain(lw_buffer *buffer);
LW_API void lw_buffer_release(lw_buffer *buffer);
LW_DEFINE_AUTO(lw_buffer)

// `size` bytes, possibly none, with unspecified contents, from the device's pool. May wait for the
// device, as may any call that allocates, when the pool gives memory back to the driver: because
// it holds too much that is unused, or before it reports that there is none left.
LW_API lw_buffer *lw_buffer_create(lw_device *device, uint64_t size);

// In bytes, or 0 for NULL.
LW_API uint64_t lw_buffer_size(const lw_buffer *buffer);

// Copies `size` bytes from the host into `buffer` at `offset`, in `stream`'s order.
// `source` has been read when this returns, so the caller may reuse it at once. May wait.
LW_API lw_status lw_buffer_write(lw_buffer *buffer, uint64_t offset, const void *source,
                                 uint64_t size, lw_stream *stream);

// Copies `size` bytes of `buffer` at `offset` to the host, in `stream`'s order, and waits.
LW_API lw_status lw_buffer_read(lw_buffer *buffer, uint64_t offset, void *destination,
                                uint64_t size, lw_stream *stream);

// Copies `size` bytes between two buffers. The two ranges must not overlap. The buffers may be of
// different devices, of any backends: `stream` is then one of either's, and the call waits.
LW_API lw_status lw_buffer_copy(lw_buffer *destination, uint64_t destination_offset,
                                lw_buffer *source, uint64_t source_offset, uint64_t size,
                                lw_stream *stream);

// Sets `size` bytes at `offset` to repeats of `pattern`. `pattern_size` is 1, 2, 4 or 8 and
// divides both `offset` and `size`, and the address of wrapped memory.
LW_API lw_status lw_buffer_fill(lw_buffer *buffer, uint64_t offset, const void *pattern,
                                uint64_t pattern_size, uint64_t size, lw_stream *stream);

// Write, read and copy for a box of `extent[2]` slices of `extent[1]` rows of `extent[0]` bytes.
// Each side has two pitches: the bytes from one row to the next, and from one slice to the next.
// A pitch of 0, or NULL for both, leaves no gap. The rows of a side must not overlap each other,
// and each slice must start after the one before has ended.
LW_API lw_status lw_buffer_write_box(lw_buffer *buffer, uint64_t offset, const uint64_t *pitches,
                                     const void *source, const uint64_t *source_pitches,
                                     const uint64_t *extent, lw_stream *stream);
LW_API lw_status lw_buffer_read_box(lw_buffer *buffer, uint64_t offset, const uint64_t *pitches,
                                    void *destination, const uint64_t *destination_pitches,
                                    const uint64_t *extent, lw_stream *stream);
LW_API lw_status lw_buffer_copy_box(lw_buffer *destination, uint64_t destination_offset,
                                    const uint64_t *destination_pitches, lw_buffer *source,
                                    uint64_t source_offset, const uint64_t *source_pitches,
                                    const uint64_t *extent, lw_stream *stream);

#endif
