// Streams, on which work runs in order, and events, which mark a point in a stream.
//
// Work on different streams that uses the same memory is ordered without being asked. Waits and
// events cover work that has been handed to the device, so call lw_evaluate on arrays first.
#ifndef LANEWISE_STREAM_H
#define LANEWISE_STREAM_H

#include <lanewise/device.h>

typedef struct lw_stream lw_stream;
typedef struct lw_event lw_event;

LW_API lw_stream *lw_stream_retain(lw_stream *stream);
LW_API void lw_stream_release(lw_stream *stream);
LW_DEFINE_AUTO(lw_stream)

LW_API lw_event *lw_event_retain(lw_event *event);
LW_API void lw_event_release(lw_event *event);
LW_DEFINE_AUTO(lw_event)

// A new stream on `device`.
LW_API lw_stream *lw_stream_create(lw_device *device);

// The stream that `device` carries.
LW_API lw_stream *lw_device_stream(lw_device *device);

// A handle to the stream's device that carries `stream`.
LW_API lw_device *lw_stream_device(lw_stream *stream);

// Waits until the work on `stream`, or on all the streams of `device`, has finished. These two,
// lw_event_record and lw_stream_native first queue the deferred writes to arrays, and fail if that
// does.
LW_API lw_status lw_stream_synchronize(lw_stream *stream);
LW_API lw_status lw_device_synchronize(lw_device *device);

// Makes later work on `stream` start after `event`, which must be of the same device.
LW_API lw_status lw_stream_wait(lw_stream *stream, lw_event *event);

// Marks the end of the work that is on `stream` now.
LW_API lw_event *lw_event_record(lw_stream *stream);

// Waits until `event` has been reached.
LW_API lw_status lw_event_synchronize(lw_event *event);

// Sets `reached` to 1 if `event` has been reached, and else to 0. Never waits.
LW_API lw_status lw_event_query(lw_event *event, int32_t *reached);

// Waits for both events, then gives the device's time from `start` to `end`.
LW_API lw_status lw_event_elapsed(lw_event *start, lw_event *end, double *seconds);

#endif
