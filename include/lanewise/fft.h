// Discrete Fourier transforms, of any length and along any axes.
//
// Term k of the transform of n elements is the sum of x[j] * exp(-2 pi i j k / n), and an inverse
// transform has the other sign. float32, complex64 and the 16-bit floats are transformed in single
// precision, and all other numbers in double precision.
//
// A transform goes to the backend's library (docs/fft.md), if that is installed. This evaluates x
// and queues the transform at the call, and the first of each shape may wait while it is planned.
// Without a library, a transform is deferred work like any other.
#ifndef LANEWISE_FFT_H
#define LANEWISE_FFT_H

#include <lanewise/array.h>

// Which of a pair of transforms divides by the number of elements.
typedef int32_t lw_fft_norm;
enum {
    LW_FFT_BACKWARD = 0, // The inverse one.
    LW_FFT_ORTHO = 1,    // Both, by its square root.
    LW_FFT_FORWARD = 2,  // The forward one.
};

// As a length: the one that takes all of x along the axis. Any other is at least 1, and x is then
// cut short or padded with zeros.
enum { LW_FFT_WHOLE = -1 };

// The transform of length `n` along `axis`, and its inverse. Both give complex numbers.
LW_API lw_array *lw_fft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm);
LW_API lw_array *lw_ifft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm);

// Terms 0 to n / 2 of the transform of real numbers. The others are the conjugates of these.
LW_API lw_array *lw_rfft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm);

// The `n` real numbers of which x is the lw_rfft. For m terms, LW_FFT_WHOLE is 2 * (m - 1). The
// imaginary parts of term 0 and, for an even n, of term n / 2 are ignored.
LW_API lw_array *lw_irfft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm);

// As lw_irfft and lw_rfft, but with the directions swapped: the forward transform of half of a
// Hermitian signal, and the inverse transform of its real spectrum.
LW_API lw_array *lw_hfft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm);
LW_API lw_array *lw_ihfft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm);

// The same along several distinct axes, or LW_ALL_AXES. `lengths` has one for each of them, or is
// NULL for LW_FFT_WHOLE. The real transforms need an axis, and halve the last that is listed.
LW_API lw_array *lw_fftn(lw_array *x, int32_t axis_count, const int32_t *axes,
                         const int64_t *lengths, lw_fft_norm norm);
LW_API lw_array *lw_ifftn(lw_array *x, int32_t axis_count, const int32_t *axes,
                          const int64_t *lengths, lw_fft_norm norm);
LW_API lw_array *lw_rfftn(lw_array *x, int32_t axis_count, const int32_t *axes,
                          const int64_t *lengths, lw_fft_norm norm);
LW_API lw_array *lw_irfftn(lw_array *x, int32_t axis_count, const int32_t *axes,
                           const int64_t *lengths, lw_fft_norm norm);

// The frequency of each term of lw_fft, or of lw_rfft, for `n` samples that lie `spacing` apart:
// k / (n * spacing), where lw_fft's k is n less from the middle on. `dtype` is a float type, or
// LW_INFER for float64.
LW_API lw_array *lw_fftfreq(lw_device *device, lw_dtype dtype, int64_t n, double spacing);
LW_API lw_array *lw_rfftfreq(lw_device *device, lw_dtype dtype, int64_t n, double spacing);

// Rolls each of `axes`, or LW_ALL_AXES, so that its first element comes to the middle; and back.
LW_API lw_array *lw_fftshift(lw_array *x, int32_t axis_count, const int32_t *axes);
LW_API lw_array *lw_ifftshift(lw_array *x, int32_t axis_count, const int32_t *axes);

#endif
