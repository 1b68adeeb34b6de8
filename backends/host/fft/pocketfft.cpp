extern "C" {
#include "backends/host/fft/pocketfft.h"
}

// The backend's own threads share the lines.
#define POCKETFFT_NO_MULTITHREADING
#define POCKETFFT_CACHE_SIZE 8
#include POCKETFFT_HEADER

// The linker sends the destructors of PocketFFT's caches here, to be forgotten: another thread may
// be in a transform while the process exits.
extern "C" int __wrap___cxa_atexit(void (*)(void *), void *, void *) {
    return 0;
}

namespace {

pocketfft::stride_t strides_of(size_t length, size_t pitch, size_t element_size) {
    return {ptrdiff_t(length * pitch * element_size), ptrdiff_t(pitch * element_size),
            ptrdiff_t(element_size)};
}

template <typename real> void transform(const fft_lines &lines) {
    using complex = std::complex<real>;
    const size_t axis = 1, terms = lines.is_real ? lines.length / 2 + 1 : lines.length;
    const pocketfft::shape_t shape = {lines.rows, lines.length, lines.columns};
    const pocketfft::stride_t spectrum = strides_of(terms, lines.pitch, sizeof(complex));

    if (!lines.is_real) {
        pocketfft::c2c(shape, spectrum, spectrum, {axis}, !lines.is_inverse,
                       static_cast<const complex *>(lines.input),
                       static_cast<complex *>(lines.output), real(lines.scale));
        return;
    }

    const pocketfft::stride_t signal = strides_of(lines.length, lines.pitch, sizeof(real));
    if (lines.is_inverse) {
        pocketfft::c2r(shape, spectrum, signal, axis, pocketfft::BACKWARD,
                       static_cast<const complex *>(lines.input), static_cast<real *>(lines.output),
                       real(lines.scale));
    } else {
        pocketfft::r2c(shape, signal, spectrum, axis, pocketfft::FORWARD,
                       static_cast<const real *>(lines.input), static_cast<complex *>(lines.output),
                       real(lines.scale));
    }
}

} // namespace

bool lanewise_pocketfft(const fft_lines *lines) {
    try {
        (lines->is_double ? transform<double> : transform<float>)(*lines);
        return true;
    } catch (const std::exception &) {
        return false;
    }
}
