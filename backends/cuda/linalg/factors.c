// A plan picks a solver and lays out its workspace. A run calls that for each matrix, or for each
// piece of the batch.
#include "backends/cuda/linalg/factors.h"

#include "backends/cuda/linalg/solvers.h"
#include "backends/cuda/objects.h"
#include "backends/plugin.h"

#include <limits.h>
#include <stdlib.h>

// Some batched calls put their matrices along an axis of the grid that ends at 65535.
enum { LARGEST_PIECE = 1 << 15 };

// That of the runtime's allocations, which the libraries may count on for their workspace.
enum { ALIGNMENT = 256 };

typedef struct factor_plan {
    lw_driver_plan slots;
    CUcontext context;
    solver_libraries libraries;
    const solver *chosen;
    lw_routine_kind kind;
    uint64_t count;

    solver_call call; // For a whole piece, without its handles and the device's addresses.
    uint64_t work_offset, spare_offset, list_offsets[2]; // The spare info comes first.
} factor_plan;

// Running

static void place_workspace(const factor_plan *plan, const lw_driver_operand *workspace,
                            solver_call *call) {
    char *start = (char *)workspace->memory + workspace->offset;
    start += -(uintptr_t)start % ALIGNMENT;

    call->spare_info = (int *)start;
    call->work = start + plan->work_offset;
    call->spare = call->room.spare_count > 0 ? start + plan->spare_offset : NULL;
    for (int i = 0; i < plan->chosen->list_count; i++)
        call->lists[i] = (void **)(start + plan->list_offsets[i]);
}

// A library that has nothing to do, as for a matrix of one element, need not write its info.
static lw_status clear_info(const factor_plan *plan, const lw_driver_stream *stream,
                            const lw_driver_operands *operands, lw_driver_error *error) {
    static const int info_places[] = {
        [LW_ROUTINE_LU] = 2,  [LW_ROUTINE_CHOLESKY] = 1, [LW_ROUTINE_EIGH] = 2,
        [LW_ROUTINE_EIG] = 3, [LW_ROUTINE_SVD] = 4,
    };
    if (info_places[plan->kind] == 0) return LW_OK;

    const lw_driver_operand *info = &operands->at[info_places[plan->kind]];
    return CALL(error, cuMemsetD32Async, address_of(info->memory, info->offset), 0, plan->count,
                stream->handle);
}

static lw_status run_pieces(const factor_plan *plan, handle_set *handles,
                            const lw_driver_stream *stream, const lw_driver_operands *operands,
                            lw_driver_error *error) {
    TRY(handles_add_solver(handles, &plan->libraries, error));
    TRY(CALL_CUSOLVER(plan->libraries.cusolver, error, cusolverDnSetStream, handles->solver,
                      stream->handle));
    TRY(clear_info(plan, stream, operands, error));

    solver_call call = plan->call;
    call.handles = handles;
    place_workspace(plan, &operands->workspace, &call);

    for (uint64_t first = 0; first < plan->count; first += (uint64_t)call.count) {
        if (plan->count - first < (uint64_t)call.count) call.count = (int)(plan->count - first);
        for (int i = 0; i < LW_ROUTINE_OPERANDS; i++) {
            const lw_driver_operand *whole = &operands->at[i];
            uint64_t offset = whole->offset + whole->size / plan->count * first;
            call.at[i] = whole->memory ? (char *)whole->memory + offset : NULL;
        }

        for (int i = 0; i < plan->chosen->list_count; i++) {
            int listed = plan->chosen->listed[i];
            TRY(handles_list_addresses(handles, stream, call.lists[i], call.at[listed],
                                       operands->at[listed].size / plan->count,
                                       (uint32_t)call.count, error));
        }
        TRY(plan->chosen->run(&call, error));
    }
    return LW_OK;
}

static lw_status run(lw_driver_stream *stream, lw_driver_plan *plan,
                     const lw_driver_operands *operands, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    handle_set *handles = NULL;
    TRY(handles_of_stream(stream, &handles, error));

    lw_status status = run_pieces((const factor_plan *)plan, handles, stream, operands, error);
    handles_put_back(handles);
    return status;
}

// Planning

static void destroy(lw_driver_plan *slots) {
    factor_plan *plan = (factor_plan *)slots;
    IN_CONTEXT(plan->context);
    if (plan->call.host_work) cuda.cuMemFreeHost(plan->call.host_work);
    free(plan);
}

static lw_status describe_call(const lw_driver_routine *routine, factor_plan *plan,
                               lw_driver_error *error) {
    uint64_t m = routine->extents[0];
    uint64_t n = routine->extents[routine->rank > 1];
    bool has_square = routine->kind == LW_ROUTINE_LU_SOLVE ||
                      routine->kind == LW_ROUTINE_TRIANGULAR_SOLVE ||
                      routine->options & LW_ROUTINE_FULL;
    if (m > INT_MAX || n > INT_MAX || m * n > INT_MAX || (has_square && m * m > INT_MAX))
        return FAIL(error, LW_ERROR_UNSUPPORTED, "cuSOLVER counts a matrix's elements in 32 bits");
    if (routine->kind == LW_ROUTINE_SVD && m < n)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "cuSOLVER has no SVD of wide matrices");

    // The batched LU gives wrong factors for a singular matrix.
    bool can_batch = routine->kind != LW_ROUTINE_LU || routine->options & LW_ROUTINE_MAY_STOP;
    plan->chosen = solver_for(routine->kind, (int)m, (int)n, can_batch ? routine->count : 1);
    uint64_t piece = plan->chosen->largest_extent > 0 ? LARGEST_PIECE : 1;
    uint64_t lesser = m < n ? m : n;
    plan->call = (solver_call){
        .cusolver = &plan->libraries.cusolver->of_dtype[routine->dtype - LW_FLOAT32],
        .cublas = &plan->libraries.cublas[routine->dtype - LW_FLOAT32],
        .dtype = routine->dtype,
        .options = routine->options,
        .m = (int)m,
        .n = (int)n,
        .k = (int)(routine->rank > 2 ? routine->extents[2] : lesser),
        .count = (int)(routine->count < piece ? routine->count : piece),
    };
    return LW_OK;
}

static lw_status measure_with(handle_set *handles, factor_plan *plan, lw_driver_error *error) {
    TRY(handles_add_solver(handles, &plan->libraries, error));

    solver_call call = plan->call;
    call.handles = handles;
    lw_status status = plan->chosen->measure(&call, &plan->call.room, error);
    if (status == LW_OK && plan->call.room.work_count < 0)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "cuSOLVER counts its workspace in 32 bits");

    // It also calls sizes invalid whose workspace it cannot count.
    return status == LW_ERROR_DRIVER ? LW_ERROR_UNSUPPORTED : status;
}

static lw_status measure(lw_driver_device *device, factor_plan *plan, lw_driver_error *error) {
    if (!plan->chosen->measure) return LW_OK;

    IN_CONTEXT(device->context);
    handle_set *handles = NULL;
    TRY(handles_of_device(device, &handles, error));
    lw_status status = measure_with(handles, plan, error);
    handles_put_back(handles);

    size_t host_bytes = plan->call.room.host_bytes;
    if (status != LW_OK || host_bytes == 0) return status;
    return CALL(error, cuMemHostAlloc, &plan->call.host_work, host_bytes, CU_MEMHOSTALLOC_PORTABLE);
}

static uint64_t lay_out_workspace(factor_plan *plan) {
    const solver_call *call = &plan->call;
    uint64_t element_size = product_element_size(call->dtype);
    uint64_t work_bytes = (uint64_t)call->room.work_count * element_size + call->room.work_bytes;

    uint64_t used = ALIGNMENT;
    plan->work_offset = reserve_workspace(&used, work_bytes, ALIGNMENT);
    plan->spare_offset = reserve_workspace(&used, call->room.spare_count * element_size, ALIGNMENT);
    for (int i = 0; i < plan->chosen->list_count; i++)
        plan->list_offsets[i] = reserve_workspace(&used, call->count * sizeof(void *), ALIGNMENT);
    return used + ALIGNMENT;
}

lw_status factors_plan(lw_driver_device *device, const lw_driver_routine *routine,
                       lw_driver_plan **plan, uint64_t *workspace_bytes, lw_driver_error *error) {
    factor_plan draft = {{run, destroy}, device->context, .kind = routine->kind, routine->count};
    TRY(cusolver_find(&device->listed, &draft.libraries, error));
    TRY(describe_call(routine, &draft, error));

    factor_plan *made = malloc(sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY(error);

    *made = draft;
    lw_status status = measure(device, made, error);
    if (status != LW_OK) {
        free(made);
        return status;
    }

    *workspace_bytes = lay_out_workspace(made);
    *plan = &made->slots;
    return LW_OK;
}
