#include "backends/cuda/linalg/handles.h"

#include "backends/cuda/objects.h"
#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

#include <stdlib.h>

// Sets

// A handle belongs to the context that is current when it is made.
static lw_status create_blas(const lw_driver_device *device, handle_set *set,
                             lw_driver_error *error) {
    TRY(cublas_find(&device->listed, &set->cublas, error));
    TRY(CALL_CUBLAS(set->cublas, error, cublasCreate_v2, &set->blas));

    // By default, partial sums of 16-bit floats may be kept in 16 bits.
    lw_status status = CALL_CUBLAS(set->cublas, error, cublasSetMathMode, set->blas,
                                   BLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    if (status != LW_OK) set->cublas->cublasDestroy_v2(set->blas);
    return status;
}

static lw_status add_set(lw_driver_device *device, bool for_stream, handle_set **out,
                         lw_driver_error *error) {
    handle_set *made = calloc(1, sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY(error);

    lw_status status = create_blas(device, made, error);
    if (status != LW_OK) {
        free(made);
        return status;
    }

    pthread_mutex_init(&made->turn, NULL);
    made->has_stream = for_stream;
    while (!atomic_compare_exchange_weak(&device->handle_sets, &made->next, made)) continue;
    *out = made;
    return LW_OK;
}

static lw_status give_set(lw_driver_stream *stream, lw_driver_error *error) {
    handle_set *set = stream->device->handle_sets;
    while (set && atomic_exchange(&set->has_stream, true)) set = set->next;
    if (!set) TRY(add_set(stream->device, true, &set, error));

    lw_status status =
        CALL_CUBLAS(set->cublas, error, cublasSetStream_v2, set->blas, stream->handle);

    // Another thread may have given the stream one meanwhile.
    handle_set *none = NULL;
    if (status != LW_OK || !atomic_compare_exchange_strong(&stream->handles, &none, set))
        set->has_stream = false;
    return status;
}

lw_status handles_of_stream(lw_driver_stream *stream, handle_set **out, lw_driver_error *error) {
    if (!stream->handles) TRY(give_set(stream, error));

    *out = stream->handles;
    pthread_mutex_lock(&(*out)->turn);
    return LW_OK;
}

lw_status handles_of_device(lw_driver_device *device, handle_set **out, lw_driver_error *error) {
    *out = device->handle_sets;
    if (!*out) TRY(add_set(device, false, out, error));

    pthread_mutex_lock(&(*out)->turn);
    return LW_OK;
}

void handles_put_back(handle_set *set) {
    pthread_mutex_unlock(&set->turn);
}

void handles_leave_stream(lw_driver_stream *stream) {
    handle_set *own = stream->handles;
    if (own) own->has_stream = false;
}

// cuSOLVER

lw_status handles_add_solver(handle_set *set, const solver_libraries *libraries,
                             lw_driver_error *error) {
    if (set->gesvdj) return LW_OK;

    // An earlier call may have failed halfway.
    const cusolver_functions *cusolver = libraries->cusolver;
    set->libraries = *libraries;
    if (!set->solver) {
        solver_handle made = NULL;
        TRY(CALL_CUSOLVER(cusolver, error, cusolverDnCreate, &made));
        set->solver = made;
    }
    if (libraries->newer) {
        TRY(CALL_CUSOLVER(libraries->newer, error, cusolverDnSetDeterministicMode, set->solver,
                          SOLVER_DETERMINISTIC_RESULTS));
    }
    if (!set->settings) TRY(CALL_CUSOLVER(cusolver, error, cusolverDnCreateParams, &set->settings));
    if (!set->syevj) TRY(CALL_CUSOLVER(cusolver, error, cusolverDnCreateSyevjInfo, &set->syevj));
    return CALL_CUSOLVER(cusolver, error, cusolverDnCreateGesvdjInfo, &set->gesvdj);
}

static void destroy_handles(const handle_set *set) {
    const cusolver_functions *cusolver = set->libraries.cusolver;
    if (set->gesvdj) cusolver->cusolverDnDestroyGesvdjInfo(set->gesvdj);
    if (set->syevj) cusolver->cusolverDnDestroySyevjInfo(set->syevj);
    if (set->settings) cusolver->cusolverDnDestroyParams(set->settings);
    if (set->solver) cusolver->cusolverDnDestroy(set->solver);
    set->cublas->cublasDestroy_v2(set->blas);
}

void handles_close_device(lw_driver_device *device) {
    if (!device->handle_sets) return;

    IN_CONTEXT(device->context);
    for (handle_set *each = device->handle_sets, *next; each; each = next) {
        next = each->next;
        if (!toolkit_has_ended()) destroy_handles(each);
        if (each->module) cuda.cuModuleUnload(each->module);
        pthread_mutex_destroy(&each->turn);
        free(each);
    }
}

// Lists of addresses

enum { GROUP_SIZE = 256 };

// A copy from the host could wait for the stream.
static const char listing_source[] =
    "extern \"C\" __global__ void list_addresses(char **list, char *first, size_t step,\n"
    "                                          unsigned count) {\n"
    "    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < count) list[i] = first + i * step;\n"
    "}\n";

static lw_status load_module(const compiler *tool, CUmodule *out, lw_driver_error *error) {
    lw_driver_source source = {sizeof source, listing_source, .native = 1};
    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};

    lw_status status = compiler_run(tool, &source, &binary, &log, error);
    if (status == LW_OK) status = CALL(error, cuModuleLoadData, out, binary.data);
    free(binary.data);
    free(log.data);
    return status;
}

lw_status handles_list_addresses(handle_set *set, const lw_driver_stream *stream, void **list,
                                 const void *first, uint64_t step, uint32_t count,
                                 lw_driver_error *error) {
    if (!set->module) TRY(load_module(&stream->device->listed.tool, &set->module, error));
    if (!set->list_addresses)
        TRY(CALL(error, cuModuleGetFunction, &set->list_addresses, set->module, "list_addresses"));

    void *arguments[] = {&list, &first, &step, &count};
    return CALL(error, cuLaunchKernel, set->list_addresses, (count + GROUP_SIZE - 1) / GROUP_SIZE,
                1, 1, GROUP_SIZE, 1, 1, 0, stream->handle, arguments, NULL);
}
