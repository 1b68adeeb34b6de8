#include "backends/cuda/transforms.h"

#include "backends/cuda/cufft.h"
#include "backends/cuda/objects.h"
#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

#include <stdlib.h>

typedef struct transform_plan {
    lw_driver_plan base;
    const cufft_functions *cufft;
    CUcontext context;
    int handle;
    unsigned type;
    int sign;
} transform_plan;

#define SYMBOL(result, name, ...) {#name, offsetof(cufft_functions, name)},
static const toolkit_symbol symbols[] = {CUFFT_FUNCTIONS(SYMBOL)};
static toolkit_library library = {"cufft", .lag = 1, symbols, COUNT_OF(symbols)};

static lw_status status_of(unsigned code) {
    switch (code) {
    case FOURIER_ALLOC_FAILED: return LW_ERROR_MEMORY;
    case FOURIER_INVALID_SIZE:
    case FOURIER_NOT_IMPLEMENTED:
    case FOURIER_NOT_SUPPORTED: return LW_ERROR_UNSUPPORTED;
    default: return LW_ERROR_DRIVER;
    }
}

static lw_status check(unsigned code, const char *call, lw_driver_error *error) {
    if (code == FOURIER_SUCCESS) return LW_OK;
    return FAIL(error, status_of(code), "%s failed with the cufftResult %u", call, code);
}

#define CALL_CUFFT(plan, error, function, ...)                                                     \
    check((plan)->cufft->function((plan)->handle, __VA_ARGS__), #function, error)

static unsigned type_of(const lw_driver_routine *routine) {
    bool is_double = routine->dtype == LW_FLOAT64 || routine->dtype == LW_COMPLEX128;
    switch (routine->kind) {
    case LW_ROUTINE_FFT_FROM_REAL: return is_double ? FOURIER_D2Z : FOURIER_R2C;
    case LW_ROUTINE_FFT_TO_REAL: return is_double ? FOURIER_Z2D : FOURIER_C2R;
    default: return is_double ? FOURIER_Z2Z : FOURIER_C2C;
    }
}

static void *start_of(const lw_driver_operand *operand) {
    return operand->memory ? (char *)operand->memory + operand->offset : NULL;
}

static lw_status run(lw_driver_stream *stream, lw_driver_plan *base,
                     const lw_driver_operands *operands, lw_driver_error *error) {
    const transform_plan *plan = (transform_plan *)base;
    IN_CONTEXT(stream->context);
    TRY(CALL_CUFFT(plan, error, cufftSetStream, stream->handle));
    TRY(CALL_CUFFT(plan, error, cufftSetWorkArea, start_of(&operands->workspace)));

    void *input = start_of(&operands->at[0]);
    void *output = start_of(&operands->at[1]);
    switch (plan->type) {
    case FOURIER_C2C: return CALL_CUFFT(plan, error, cufftExecC2C, input, output, plan->sign);
    case FOURIER_Z2Z: return CALL_CUFFT(plan, error, cufftExecZ2Z, input, output, plan->sign);
    case FOURIER_R2C: return CALL_CUFFT(plan, error, cufftExecR2C, input, output);
    case FOURIER_D2Z: return CALL_CUFFT(plan, error, cufftExecD2Z, input, output);
    case FOURIER_C2R: return CALL_CUFFT(plan, error, cufftExecC2R, input, output);
    default: return CALL_CUFFT(plan, error, cufftExecZ2D, input, output);
    }
}

static void destroy(lw_driver_plan *base) {
    transform_plan *plan = (transform_plan *)base;
    IN_CONTEXT(plan->context);
    if (!toolkit_has_ended()) plan->cufft->cufftDestroy(plan->handle);
    free(plan);
}

// Without the shapes of its operands, cuFFT takes them to have no gaps, and reads no stride.
static lw_status fill_plan(const transform_plan *plan, const lw_driver_routine *routine,
                           uint64_t *workspace_bytes, lw_driver_error *error) {
    long long lengths[COUNT_OF(routine->extents)];
    for (size_t axis = 0; axis < COUNT_OF(lengths); axis++)
        lengths[axis] = (long long)routine->extents[axis];

    size_t needed = 0;
    TRY(CALL_CUFFT(plan, error, cufftSetAutoAllocation, false));
    TRY(CALL_CUFFT(plan, error, cufftMakePlanMany64, (int)routine->rank, lengths, NULL, 1, 0, NULL,
                   1, 0, plan->type, (long long)routine->count, &needed));
    *workspace_bytes = needed;
    return LW_OK;
}

lw_status transforms_plan(lw_driver_device *device, const lw_driver_routine *routine,
                          lw_driver_plan **plan, uint64_t *workspace_bytes,
                          lw_driver_error *error) {
    if (routine->options & LW_ROUTINE_NORMALISED)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "cuFFT does not normalise");

    const cufft_functions *cufft = toolkit_find(&library, &device->listed);
    if (!cufft) return FAIL(error, LW_ERROR_UNSUPPORTED, "no usable cuFFT was found");

    transform_plan *made = malloc(sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY(error);

    *made = (transform_plan){
        {run, destroy},
        cufft,
        device->context,
        .type = type_of(routine),
        .sign = routine->options & LW_ROUTINE_INVERSE ? FOURIER_INVERSE : FOURIER_FORWARD,
    };

    // A plan belongs to the context that is current when it is made.
    IN_CONTEXT(device->context);
    lw_status status = check(cufft->cufftCreate(&made->handle), "cufftCreate", error);
    if (status != LW_OK) {
        free(made);
        return status;
    }

    status = fill_plan(made, routine, workspace_bytes, error);
    if (status == LW_OK)
        *plan = &made->base;
    else
        destroy(&made->base);
    return status;
}
