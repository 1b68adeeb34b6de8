#include "tests/backends/mock/mock_cufft.h"

#include "backends/cuda/cufft.h"
#include "tests/backends/mock/mock_parts.h"

#include <complex.h>
#include <math.h>

#define SAME(name) _Static_assert((int)FOURIER_##name == (int)CUFFT_##name, #name " differs")
SAME(SUCCESS);
SAME(ALLOC_FAILED);
SAME(INVALID_SIZE);
SAME(NOT_IMPLEMENTED);
SAME(NOT_SUPPORTED);
SAME(FORWARD);
SAME(INVERSE);
SAME(C2C);
SAME(R2C);
SAME(C2R);
SAME(Z2Z);
SAME(D2Z);
SAME(Z2D);

#define SAME_SIGNATURE(result, name, ...)                                                          \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)),            \
                   #name " differs");
CUFFT_FUNCTIONS(SAME_SIGNATURE)

#define NEEDS_CONTEXT()                                                                            \
    REQUIRE(mock_current_context() == mock_primary_context(), CUFFT_SETUP_FAILED)

enum { MAX_PLANS = 256, WORKSPACE_BYTES = 1000 };

typedef struct known_plan {
    void *workspace, *stream;
    bool lends_workspace;
    cufftType type;
    long long lengths[3]; // With ones in front.
    long long count;
} known_plan;

static known_plan known[MAX_PLANS];
mock_cufft_state mock_cufft;

cufftResult cufftCreate(cufftHandle *handle) {
    NEEDS_CONTEXT();
    REQUIRE(mock_cufft.plans < MAX_PLANS, CUFFT_ALLOC_FAILED);

    *handle = mock_cufft.plans++;
    mock_cufft.live_plans++;
    return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle plan) {
    NEEDS_CONTEXT();
    known[plan] = (known_plan){0};
    mock_cufft.live_plans--;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate) {
    REQUIRE(!known[plan].count, CUFFT_INVALID_PLAN);
    known[plan].lends_workspace = !autoAllocate;
    return CUFFT_SUCCESS;
}

// NOLINTBEGIN(readability-non-const-parameter): the signature is the library's.
cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, long long *onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t *workSize) {
    NEEDS_CONTEXT();
    REQUIRE(mock_cufft.planning == CUFFT_SUCCESS, mock_cufft.planning);
    REQUIRE(rank >= 1 && rank <= 3 && batch >= 1, CUFFT_INVALID_SIZE);
    REQUIRE(!inembed && !onembed && istride == 1 && ostride == 1 && idist == 0 && odist == 0,
            CUFFT_INVALID_VALUE);

    for (int axis = 0; axis < 3; axis++)
        known[plan].lengths[axis] = axis < 3 - rank ? 1 : n[axis - (3 - rank)];
    known[plan].type = type;
    known[plan].count = batch;
    *workSize = WORKSPACE_BYTES;
    return CUFFT_SUCCESS;
}
// NOLINTEND(readability-non-const-parameter)

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
    known[plan].stream = stream;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea) {
    known[plan].workspace = workArea;
    return CUFFT_SUCCESS;
}

static double complex load(const void *elements, cufftType type, long long index) {
    switch (type) {
    case CUFFT_R2C: return ((const float *)elements)[index];
    case CUFFT_D2Z: return ((const double *)elements)[index];
    case CUFFT_C2C: return ((const float complex *)elements)[index];
    default: return ((const double complex *)elements)[index];
    }
}

static void sum_terms(const known_plan *plan, const void *input, void *output, int sign) {
    const long long *n = plan->lengths;
    long long size = n[0] * n[1] * n[2];
    long long kept = plan->type == CUFFT_R2C || plan->type == CUFFT_D2Z ? n[2] / 2 + 1 : n[2];

    for (long long i = 0; i < plan->count * n[0] * n[1] * kept; i++) {
        long long k[] = {i / kept / n[1] % n[0], i / kept % n[1], i % kept};
        long long start = i / kept / n[1] / n[0] * size;

        long double complex sum = 0;
        for (long long j = 0; j < size; j++) {
            long long turns = j / n[2] / n[1] * k[0] * n[1] * n[2] +
                              j / n[2] % n[1] * k[1] * n[0] * n[2] + j % n[2] * k[2] * n[0] * n[1];
            sum += load(input, plan->type, start + j) * cexpl(2 * M_PIl * sign * turns / size * I);
        }

        if (plan->type == CUFFT_C2C || plan->type == CUFFT_R2C)
            ((float complex *)output)[i] = (float complex)sum;
        else
            ((double complex *)output)[i] = (double complex)sum;
    }
}

static cufftResult execute(cufftHandle handle, cufftType type, void *input, void *output,
                           int sign) {
    known_plan *plan = &known[handle];
    size_t part_size = type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D ? 8 : 4;
    NEEDS_CONTEXT();
    REQUIRE(mock_cufft.running == CUFFT_SUCCESS, mock_cufft.running);
    REQUIRE(plan->type == type && plan->stream && plan->lends_workspace, CUFFT_INVALID_PLAN);
    REQUIRE(plan->workspace, CUFFT_NO_WORKSPACE);
    REQUIRE(input != output && ((uintptr_t)input | (uintptr_t)output) % (2 * part_size) == 0,
            CUFFT_INVALID_VALUE);

    // The workspace is lent for one run.
    memset(plan->workspace, 0xff, WORKSPACE_BYTES);
    plan->workspace = NULL;

    const long long *n = plan->lengths;
    mock_cufft.runs++;
    mock_cufft.stream = plan->stream;
    mock_cufft.type = type;
    mock_cufft.signal_size = n[0] * n[1] * n[2];
    mock_cufft.count = plan->count;

    if (type == CUFFT_C2R || type == CUFFT_Z2D) {
        size_t rows = (size_t)(plan->count * n[0] * n[1]);
        memset(input, 0xff, rows * (size_t)(n[2] / 2 + 1) * 2 * part_size);
        memset(output, 0, rows * (size_t)n[2] * part_size);
    } else {
        sum_terms(plan, input, output, sign);
    }
    return CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata,
                         int direction) {
    return execute(plan, CUFFT_C2C, idata, odata, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata) {
    return execute(plan, CUFFT_R2C, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata) {
    return execute(plan, CUFFT_C2R, idata, odata, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleComplex *odata,
                         int direction) {
    return execute(plan, CUFFT_Z2Z, idata, odata, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata, cufftDoubleComplex *odata) {
    return execute(plan, CUFFT_D2Z, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleReal *odata) {
    return execute(plan, CUFFT_Z2D, idata, odata, CUFFT_INVERSE);
}
