#include "backends/opencl/transforms.h"

#include "backends/opencl/ample_stack.h"
#include "backends/opencl/objects.h"
#include "backends/opencl/vkfft.h"
#include "backends/plugin.h"

// VkFFT compiles kernels for each shape, which a transform of fewer elements does not repay.
enum { FEWEST_ELEMENTS = 1 << 14 };

// A larger prime factor takes it through a convolution, for which the workspace is too small.
enum { LARGEST_RADIX = 13 };

// VkFFT keeps the addresses of all that follows `application`.
typedef struct transform_plan {
    lw_driver_plan base;
    bool is_inverse, ends_real;
    VkFFTApplication application;

    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem signal, spectrum, workspace; // A complex transform's input counts as its signal.
    uint64_t spectrum_bytes;
} transform_plan;

static uint64_t size_of(const lw_driver_routine *routine, uint64_t last_extent) {
    uint64_t size = routine->count * last_extent;
    for (uint32_t axis = 0; axis + 1 < routine->rank; axis++) size *= routine->extents[axis];
    return size;
}

static uint64_t complex_size(const lw_driver_routine *routine) {
    bool is_double = routine->dtype == LW_FLOAT64 || routine->dtype == LW_COMPLEX128;
    return 2 * (is_double ? sizeof(double) : sizeof(float));
}

// Zero if the device does not tell.
static uint64_t device_bytes(cl_device_id device, cl_device_info name) {
    cl_ulong bytes = 0;
    (void)clGetDeviceInfo(device, name, sizeof bytes, &bytes, NULL);
    return bytes;
}

static bool suits_vkfft(cl_device_id device, const lw_driver_routine *routine) {
    // VkFFT 1.2.26 gives wrong inverses of real signals that do not fit local memory.
    uint64_t length = routine->extents[routine->rank - 1];
    uint64_t room = device_bytes(device, CL_DEVICE_LOCAL_MEM_SIZE) / 2;
    if (routine->kind != LW_ROUTINE_FFT && length * complex_size(routine) > room) return false;

    for (uint32_t axis = 0; axis < routine->rank; axis++) {
        uint64_t rest = routine->extents[axis];
        for (uint64_t radix = 2; radix <= LARGEST_RADIX; radix++)
            while (rest % radix == 0) rest /= radix;
        if (rest > 1) return false;
    }
    return size_of(routine, length) >= FEWEST_ELEMENTS;
}

static VkFFTConfiguration configuration_of(const lw_driver_routine *routine, transform_plan *plan) {
    bool is_real = routine->kind != LW_ROUTINE_FFT;
    uint64_t length = routine->extents[routine->rank - 1];
    plan->spectrum_bytes =
        size_of(routine, is_real ? length / 2 + 1 : length) * complex_size(routine);
    uint64_t most_floats = device_bytes(plan->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) / sizeof(float);

    VkFFTConfiguration wanted = {
        .device = &plan->device,
        .context = &plan->context,
        .FFTdim = routine->rank,
        .numberBatches = routine->count,
        .doublePrecision = complex_size(routine) > 2 * sizeof(float),
        .performR2C = is_real,
        .makeForwardPlanOnly = !plan->is_inverse,
        .makeInversePlanOnly = plan->is_inverse,

        .isInputFormatted = 1,
        .inputBufferStride = {length},
        .inverseReturnToInputBuffer = plan->ends_real,
        .bufferSize = &plan->spectrum_bytes,
        .userTempBuffer = 1,
        .tempBufferSize = &plan->spectrum_bytes,
        .specifyOffsetsAtLaunch = 1,
        .useUint64 = most_floats > UINT32_MAX,

        // Its own sines are coarse, and two signals in one transform would share their errors.
        .useLUT = 1,
        .disableMergeSequencesR2C = 1,
    };
    for (uint32_t axis = 0; axis < routine->rank; axis++)
        wanted.size[axis] = routine->extents[routine->rank - 1 - axis];
    return wanted;
}

typedef struct planning {
    const lw_driver_routine *routine;
    transform_plan *plan;
} planning;

// It prints numbers into its kernels, and compiles them.
static int32_t initialize(void *context) {
    const lw_driver_routine *routine = ((planning *)context)->routine;
    transform_plan *plan = ((planning *)context)->plan;

    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return VKFFT_ERROR_MALLOC_FAILED;

    locale_t earlier = uselocale(plain);
    VkFFTResult result = initializeVkFFT(&plan->application, configuration_of(routine, plan));
    uselocale(earlier);
    freelocale(plain);
    return result;
}

// Only an axis that takes several launches goes through the workspace.
static bool needs_workspace(const transform_plan *plan, uint32_t rank) {
    const VkFFTApplication *made = &plan->application;
    const VkFFTPlan *steps = plan->is_inverse ? made->localFFTPlan_inverse : made->localFFTPlan;
    for (uint32_t axis = 0; axis < rank; axis++)
        if (steps->numAxisUploads[axis] > 1) return true;
    return false;
}

static lw_status run(lw_driver_stream *stream, lw_driver_plan *base,
                     const lw_driver_operands *operands, lw_driver_error *error) {
    transform_plan *plan = (transform_plan *)base;
    const lw_driver_operand *signal = &operands->at[plan->ends_real];
    const lw_driver_operand *spectrum = &operands->at[!plan->ends_real];
    plan->queue = stream->queue;
    plan->signal = (cl_mem)signal->memory;
    plan->spectrum = (cl_mem)spectrum->memory;
    plan->workspace = (cl_mem)operands->workspace.memory;

    VkFFTLaunchParams launch = {
        .commandQueue = &plan->queue,
        .inputBuffer = &plan->signal,
        .inputBufferOffset = signal->offset,
        .buffer = &plan->spectrum,
        .bufferOffset = spectrum->offset,
        .tempBuffer = &plan->workspace,
        .tempBufferOffset = operands->workspace.offset,
    };
    VkFFTResult result = VkFFTAppend(&plan->application, plan->is_inverse ? 1 : -1, &launch);
    if (result != VKFFT_SUCCESS)
        return FAIL(error, LW_ERROR_DRIVER,
                    "VkFFTAppend failed with error %d: LANEWISE_FFT_LIBRARY=0 does without VkFFT",
                    result);
    return CALL(error, clFlush, stream->queue);
}

static void destroy(lw_driver_plan *plan) {
    deleteVkFFT(&((transform_plan *)plan)->application);
    free(plan);
}

lw_status transforms_plan(lw_driver_device *device, const lw_driver_routine *routine,
                          lw_driver_plan **plan, uint64_t *workspace_bytes,
                          lw_driver_error *error) {
    if (routine->options & LW_ROUTINE_NORMALISED)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "VkFFT's transforms are not normalised");
    if (!suits_vkfft(device->listed.id, routine))
        return FAIL(error, LW_ERROR_UNSUPPORTED, "VkFFT does not serve for these sizes");

    transform_plan *made = calloc(1, sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY(error);

    made->base = (lw_driver_plan){run, destroy};
    made->ends_real = routine->kind == LW_ROUTINE_FFT_TO_REAL;
    made->is_inverse = made->ends_real || routine->options & LW_ROUTINE_INVERSE;
    made->device = device->listed.id;
    made->context = device->context;

    int32_t result = run_on_ample_stack(initialize, &(planning){routine, made});
    if (result != VKFFT_SUCCESS) {
        free(made);
        return FAIL(error, LW_ERROR_UNSUPPORTED, "initializeVkFFT failed with error %d", result);
    }

    *workspace_bytes = needs_workspace(made, routine->rank) ? made->spectrum_bytes : 0;
    *plan = &made->base;
    return LW_OK;
}
