// Recording: make a stretch of array calls once, and replay it on other arrays.
//
// A replay does what the calls would do, with the same results bit for bit, and without their checks
// of shapes and dtypes. It is mainly for other languages, where each call is costly.
#ifndef LANEWISE_RECORD_H
#define LANEWISE_RECORD_H

#include <lanewise/array.h>

typedef struct lw_recording lw_recording;

// Records this thread's array calls from here on. They also take effect as usual. A view of an
// argument's elements counts as that argument, however it was come by.
//
// A call fails with LW_ERROR_ARGUMENT if it needs an array's values, as a read, an export or a result
// of LW_FIT does, or if it fills an array from a buffer or another device. Calls on buffers and
// streams are not recorded.
LW_API lw_recording *lw_record_begin(int32_t count, lw_array *const *arguments);

// Ends the latest recording that this thread has begun, and names what a replay returns.
LW_API lw_status lw_record_end(lw_recording *recording, int32_t count, lw_array *const *results);

// 1 if a replay takes these arguments, 0 if not, and -1 for a failure. They need the streams, dtypes,
// shapes and strides of the recorded ones, and must share elements where those did. A scalar, which
// has no device, must also have the same value.
LW_API int32_t lw_recording_accepts(const lw_recording *recording, int32_t count,
                                    lw_array *const *arguments);

// Makes the recorded calls on `arguments`, writes to them included, and gives a new reference to each
// result. Other arrays that the calls used are read and written as they are now; elements that came
// from the host are those that were recorded. After a failure `results` are NULL, and some of the
// writes may have been made. Several threads may replay one recording.
LW_API lw_status lw_replay(lw_recording *recording, int32_t count, lw_array *const *arguments,
                           lw_array **results);

// The last release of a recording that has not ended abandons it.
LW_API lw_recording *lw_recording_retain(lw_recording *recording);
LW_API void lw_recording_release(lw_recording *recording);
LW_DEFINE_AUTO(lw_recording)

#endif
