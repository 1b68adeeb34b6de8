// The part of cuFFT that the backend uses, declared here so that it builds without the library's
// headers, and found at run time.
#ifndef LANEWISE_BACKENDS_CUDA_CUFFT_H
#define LANEWISE_BACKENDS_CUDA_CUFFT_H

#include <cuda.h>
#include <stddef.h>

// Each is the constant of that name which starts with CUFFT_.
enum {
    FOURIER_SUCCESS = 0,
    FOURIER_ALLOC_FAILED = 2,
    FOURIER_INVALID_SIZE = 8,
    FOURIER_NOT_IMPLEMENTED = 14,
    FOURIER_NOT_SUPPORTED = 16,

    FOURIER_FORWARD = -1,
    FOURIER_INVERSE = 1,

    FOURIER_C2C = 0x29,
    FOURIER_R2C = 0x2a,
    FOURIER_C2R = 0x2c,
    FOURIER_Z2Z = 0x69,
    FOURIER_D2Z = 0x6a,
    FOURIER_Z2D = 0x6c,
};

struct float2;
struct double2;

// X(result, name, parameters...)
#define CUFFT_FUNCTIONS(X)                                                                         \
    X(unsigned, cufftCreate, int *plan)                                                            \
    X(unsigned, cufftDestroy, int plan)                                                            \
    X(unsigned, cufftSetAutoAllocation, int plan, int allocates)                                   \
    X(unsigned, cufftMakePlanMany64, int plan, int rank, long long *lengths,                       \
      long long *input_shape, long long input_stride, long long input_distance,                    \
      long long *output_shape, long long output_stride, long long output_distance, unsigned type,  \
      long long count, size_t *workspace_bytes)                                                    \
    X(unsigned, cufftSetStream, int plan, CUstream stream)                                         \
    X(unsigned, cufftSetWorkArea, int plan, void *workspace)                                       \
    X(unsigned, cufftExecC2C, int plan, struct float2 *input, struct float2 *output, int sign)     \
    X(unsigned, cufftExecR2C, int plan, float *input, struct float2 *output)                       \
    X(unsigned, cufftExecC2R, int plan, struct float2 *input, float *output)                       \
    X(unsigned, cufftExecZ2Z, int plan, struct double2 *input, struct double2 *output, int sign)   \
    X(unsigned, cufftExecD2Z, int plan, double *input, struct double2 *output)                     \
    X(unsigned, cufftExecZ2D, int plan, struct double2 *input, double *output)

#define CUFFT_FIELD(result, name, ...) result (*name)(__VA_ARGS__);
typedef struct cufft_functions {
    CUFFT_FUNCTIONS(CUFFT_FIELD)
} cufft_functions;

#endif
