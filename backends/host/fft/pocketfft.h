// The one function of the module pocketfft.so. PocketFFT is C++, and a module of its own spares
// every program that takes no transform from loading that language's library.
#ifndef LANEWISE_BACKENDS_HOST_FFT_POCKETFFT_H
#define LANEWISE_BACKENDS_HOST_FFT_POCKETFFT_H

#include <stdbool.h>
#include <stddef.h>

// Transforms along the middle axis of rows x length x columns elements, and multiplies by
// `scale`. On either side the columns lie side by side, and the elements of a line `pitch` elements
// apart.
typedef struct fft_lines {
    bool is_double, is_inverse;
    bool is_real; // The signal is. Its spectrum then has length / 2 + 1 elements.
    size_t rows, length, columns, pitch;
    double scale;
    const void *input;
    void *output; // For a complex signal, it may be the input.
} fft_lines;

// False if memory has run out.
__attribute__((visibility("default"))) bool lanewise_pocketfft(const fft_lines *lines);

#endif
