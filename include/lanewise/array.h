// Arrays: making them, reading and writing them, and running what is deferred.
//
// Operations and writes are deferred, so that several can run as one kernel, but a program behaves
// as if each had run at its call. Shape and dtype errors are reported at the call; compile errors
// and a lack of memory, by the call that evaluates. Work runs on the stream of the first operand
// that has a device (the destination, for a write). A new result is C-contiguous.
//
// A call that fails leaves all arrays with the values that they had, unless it says otherwise. Only
// if the device itself fails while it writes an array are that array's elements unspecified.
//
// An index that is out of range on the device touches no memory. Each call that lets the host or
// other code see the result, or anything computed from it, then fails with LW_ERROR_INDEX: a read,
// a save, an export, a mapping, a copy to a buffer or another device, a write to a foreign array.
// Any other array that has been written with such elements fails likewise, until all of it has been
// overwritten. The message names the call that was given the index, where that is still known.
#ifndef LANEWISE_ARRAY_H
#define LANEWISE_ARRAY_H

#include <lanewise/dtype.h>
#include <lanewise/stream.h>

enum { LW_MAX_DIMS = 32 };

typedef struct lw_array lw_array;

LW_API lw_array *lw_array_retain(lw_array *array);
LW_API void lw_array_release(lw_array *array);
LW_DEFINE_AUTO(lw_array)

// Optional sugar, in C, for a count and a list: `lw_evaluate(LW_ARRAYS(x, y))`.
#define LW_ARRAYS(...)                                                                             \
    (int32_t)(sizeof((lw_array *[]){__VA_ARGS__}) / sizeof(lw_array *)),                           \
        ((lw_array *[]){__VA_ARGS__})

// Facts about an array, or -1 or NULL for a NULL one. The shape and the strides, which count
// bytes, have `ndim` entries and live as long as the handle. The size counts elements.
LW_API lw_dtype lw_array_dtype(const lw_array *array);
LW_API int32_t lw_array_ndim(const lw_array *array);
LW_API const int64_t *lw_array_shape(const lw_array *array);
LW_API const int64_t *lw_array_strides(const lw_array *array);
LW_API int64_t lw_array_size(const lw_array *array);
LW_API int32_t lw_array_writable(const lw_array *array);

// The array's device, carrying the array's stream. Fails for a scalar.
LW_API lw_device *lw_array_device(const lw_array *array);

// A view of the same elements whose work runs on `stream`, which must be of the array's device.
LW_API lw_array *lw_array_with_stream(lw_array *array, lw_stream *stream);

// Scalars are read-only 0-d arrays with no device, which mix with the arrays of any device. The
// first five are weak, as Python's numbers are: they take the dtype of the other operand if it is
// of their kind or a higher one. lw_scalar copies one element of `dtype`, which it keeps.
LW_API lw_array *lw_bool(int32_t number);
LW_API lw_array *lw_int(int64_t number);
LW_API lw_array *lw_uint(uint64_t number);
LW_API lw_array *lw_float(double number);
LW_API lw_array *lw_complex(double real, double imaginary);
LW_API lw_array *lw_scalar(lw_dtype dtype, const void *item);

// A new array: with unspecified elements; of zeros; or of `filling`, a scalar or an array that
// broadcasts to the shape. lw_full's `dtype` may be LW_INFER, for that of `filling`.
LW_API lw_array *lw_empty(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape);
LW_API lw_array *lw_zeros(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape);
LW_API lw_array *lw_full(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                         lw_array *filling);

// 0, 1, 2 and so on up to `count` - 1, of any number type; int64 for LW_INFER. It reads no memory.
LW_API lw_array *lw_iota(lw_device *device, lw_dtype dtype, int64_t count);

// A new array of the elements at `source`, in C order, which have been read when this returns.
LW_API lw_array *lw_from_host(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                              const void *source);

// A copy of `array`, or of a scalar, on `device`, which may be of another backend. Waits if the
// array is on another device.
LW_API lw_array *lw_to_device(lw_array *array, lw_device *device);

// Evaluates `array`, waits, and copies its elements to the host in C order.
// `size` is the room at `destination` in bytes, and must be exactly what the elements need.
LW_API lw_status lw_array_read(lw_array *array, void *destination, uint64_t size);

// Replaces the elements of any writable view by the `size` bytes at `source`, in C order, which
// have been read when this returns. May wait.
LW_API lw_status lw_array_write(lw_array *array, const void *source, uint64_t size);

// Writes `source`, broadcast and converted, into any writable view. The conversion must not lower
// the kind (float to integer, say). If the two overlap, it is as if `source` were copied first.
LW_API lw_status lw_assign(lw_array *destination, lw_array *source);

// lw_assign for several pairs on one device. All sources are read before anything is written, in
// one pass where they can share it. Destinations that overlap are written in their order. After a
// failure, some may have been written if foreign memory takes part.
LW_API lw_status lw_assign_all(int32_t count, lw_array *const *destinations,
                               lw_array *const *sources);

// Hands the work that `arrays` need to the device, in shared passes where they can, and keeps the
// results. This thread's deferred writes on their streams go with it. Does not wait. After a
// failure the arrays still stand for the same values.
LW_API lw_status lw_evaluate(int32_t count, lw_array *const *arrays);

// A pending operand that two evaluations need is stored by the second, in case there are more. This
// is an lw_evaluate that does not count as one, for the first of just two passes over such an
// operand: the second then fuses it again, and it never takes memory. The results are the same.
LW_API lw_status lw_evaluate_first_pass(int32_t count, lw_array *const *arrays);

// Evaluates `array`, and fails as a read would if it comes from an index that was out of range.
// Waits only if it comes from indices that no earlier call has seen to be right.
LW_API lw_status lw_array_check(lw_array *array);

// What lw_evaluate would launch, as text in no fixed format. Runs nothing. The second adds the
// generated source. Free the text with lw_string_release.
LW_API char *lw_explain(int32_t count, lw_array *const *arrays);
LW_API char *lw_explain_source(int32_t count, lw_array *const *arrays);

// 1 if the two are known, without computing anything, to have the same dtype, shape and elements,
// as two pending `x > 0` are. Otherwise 0, or -1 for a failure. A 1 may turn into a 0 as work runs,
// so use this only to choose between ways that give the same result.
LW_API int32_t lw_array_identical(const lw_array *a, const lw_array *b);

// Of an array with more elements than this, lw_array_text shows three at each end of a long axis.
enum { LW_MAX_WHOLE_TEXT = 1000 };

typedef struct lw_text_options {
    uint32_t size;
    int32_t line_width;         // Rows are wrapped to fit it; 80 by default.
    int32_t indent;             // The columns that the caller fills before the first line.
    int32_t max_digits;         // Of a float; by default the fewest that read back as it.
    int32_t max_struct_entries; // A longer struct, or array in one, is abridged; by default none.
} lw_text_options;

// The elements as Python's nested lists, for people: "[[1.0, 2.5],\n [3.0, nan]]". A struct is a
// tuple. Computes only the elements that it shows, and waits. Free the text with lw_string_release.
LW_API char *lw_array_text(lw_array *array, const lw_text_options *options);

// A recording is a stretch of array calls, which can be replayed on other arrays. A replay does
// what the calls would do, with the same bits, and without their checks of shapes and dtypes. It is
// mainly for other languages, where each call is costly.
typedef struct lw_recording lw_recording;

// Records this thread's array calls from here on. They also take effect as usual. Any view of an
// argument's elements counts as that argument, unless lw_recording_argument is used.
//
// A call fails with LW_ERROR_ARGUMENT if it needs an array's values, as a read, an export or a
// result of LW_FIT does, or if it fills an array from a buffer or another device. Calls on buffers
// and streams are not recorded.
LW_API lw_recording *lw_record_begin(int32_t count, lw_array *const *arguments);

// A handle for the recorded calls to use in place of an argument. If they then reach its elements
// by any handle that does not come from this one, as they may a global's, a replay takes no other
// array.
LW_API lw_array *lw_recording_argument(lw_recording *recording, lw_array *argument);

// Ends the latest recording that this thread has begun, and names what a replay returns.
LW_API lw_status lw_record_end(lw_recording *recording, int32_t count, lw_array *const *results);

// 1 if a replay takes these arguments, 0 if not, and -1 for a failure. They need the streams,
// dtypes, shapes and strides of the recorded ones, and must share elements just where those did. A
// scalar, which has no device, must also have the same value.
LW_API int32_t lw_recording_accepts(const lw_recording *recording, int32_t count,
                                    lw_array *const *arguments);

// Makes the recorded calls on `arguments`, writes to them included, and gives a new reference to
// each result. Other arrays that the calls used are read and written as they are now; elements that
// came from the host are those that were recorded. After a failure `results` are NULL, and some of
// the writes may have been made. Several threads may replay one recording.
LW_API lw_status lw_replay(lw_recording *recording, int32_t count, lw_array *const *arguments,
                           lw_array **results);

// The last release of a recording that has not ended abandons it.
LW_API lw_recording *lw_recording_retain(lw_recording *recording);
LW_API void lw_recording_release(lw_recording *recording);
LW_DEFINE_AUTO(lw_recording)

#endif
