// The CUDA backend's table, on each GPU's primary context or on the application's own.
//
// Slots that destroy something ignore the driver's answer: it fails there only when it is shutting
// down or the context is lost, and then the object is gone anyway.
#include "backends/cuda/compile.h"
#include "backends/cuda/devices.h"
#include "backends/cuda/graphs.h"
#include "backends/cuda/linalg/handles.h"
#include "backends/cuda/memory.h"
#include "backends/cuda/objects.h"
#include "backends/cuda/products.h"
#include "backends/cuda/programs.h"
#include "backends/cuda/symbols.h"
#include "backends/plans.h"
#include "backends/plugin.h"

#include <stdlib.h>

struct lw_driver_event {
    CUcontext context;
    CUevent handle;
};

static lw_status device_open(int32_t index, lw_driver_device **out, lw_capabilities *capabilities,
                             lw_driver_error *error) {
    listed_device listed;
    TRY(devices_get(index, &listed, error));
    TRY(device_describe(&listed, capabilities, error));

    lw_driver_device *device = calloc(1, sizeof *device);
    if (!device) return OUT_OF_HOST_MEMORY(error);

    lw_status status = CALL(error, cuDevicePrimaryCtxRetain, &device->context, listed.id);
    if (status != LW_OK) {
        free(device);
        return status;
    }

    device->listed = listed;
    *out = device;
    return LW_OK;
}

static lw_status device_of_context(CUcontext context, CUdevice *id, lw_driver_error *error) {
    TRY(cuda_start(error));
    TRY(CALL(error, cuCtxPushCurrent, context));

    lw_status status = CALL(error, cuCtxGetDevice, id);
    cuda.cuCtxPopCurrent(&context);
    return status;
}

// A CUdevice is the device's index.
static lw_status device_adopt(void *context, UNUSED void *id, int32_t *index,
                              lw_driver_device **out, lw_capabilities *capabilities,
                              lw_driver_error *error) {
    listed_device listed;
    TRY(device_of_context(context, index, error));
    TRY(devices_get(*index, &listed, error));
    TRY(device_describe(&listed, capabilities, error));

    *out = malloc(sizeof **out);
    if (!*out) return OUT_OF_HOST_MEMORY(error);

    **out = (lw_driver_device){.listed = listed, .context = context, .is_adopted = true};
    return LW_OK;
}

static void device_close(lw_driver_device *device) {
    handles_close_device(device);
    if (!device->is_adopted) cuda.cuDevicePrimaryCtxRelease(device->listed.id);
    free(device);
}

static void device_native(lw_driver_device *device, void **context, void **id) {
    *context = device->context;
    *id = (void *)(intptr_t)device->listed.id;
}

static lw_status stream_create(lw_driver_device *device, lw_driver_stream **out,
                               lw_driver_error *error) {
    lw_driver_stream *stream = malloc(sizeof *stream);
    if (!stream) return OUT_OF_HOST_MEMORY(error);
    *stream =
        (lw_driver_stream){.context = device->context, .id = device->listed.id, .device = device};

    IN_CONTEXT(device->context);
    lw_status status = CALL(error, cuStreamCreate, &stream->handle, CU_STREAM_NON_BLOCKING);
    if (status != LW_OK) {
        free(stream);
        return status;
    }

    *out = stream;
    return LW_OK;
}

static lw_status stream_adopt(lw_driver_device *device, void *native, lw_driver_stream **out,
                              lw_driver_error *error) {
    IN_CONTEXT(device->context);
    CUstream handle = native ? native : CU_STREAM_LEGACY;
    CUcontext context = NULL;
    TRY(CALL(error, cuStreamGetCtx, handle, &context));
    if (context != device->context)
        return FAIL(error, LW_ERROR_ARGUMENT, "the stream is of another context");

    *out = malloc(sizeof **out);
    if (!*out) return OUT_OF_HOST_MEMORY(error);

    **out = (lw_driver_stream){context, handle, device->listed.id, .is_adopted = true,
                               .device = device};
    return LW_OK;
}

static void stream_destroy(lw_driver_stream *stream) {
    handles_leave_stream(stream);

    IN_CONTEXT(stream->context);
    if (!stream->is_adopted) cuda.cuStreamDestroy(stream->handle);
    free(stream);
}

static void *stream_native(lw_driver_stream *stream) {
    return stream->handle;
}

static lw_status stream_synchronize(lw_driver_stream *stream, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    return CALL(error, cuStreamSynchronize, stream->handle);
}

static lw_status stream_wait(lw_driver_stream *stream, lw_driver_event *event,
                             lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    return CALL(error, cuStreamWaitEvent, stream->handle, event->handle, CU_EVENT_WAIT_DEFAULT);
}

static void event_destroy(lw_driver_event *event) {
    IN_CONTEXT(event->context);
    if (event->handle) cuda.cuEventDestroy(event->handle);
    free(event);
}

static lw_status event_record(lw_driver_stream *stream, lw_driver_event **out,
                              lw_driver_error *error) {
    lw_driver_event *event = calloc(1, sizeof *event);
    if (!event) return OUT_OF_HOST_MEMORY(error);
    event->context = stream->context;

    IN_CONTEXT(stream->context);
    lw_status status = CALL(error, cuEventCreate, &event->handle, CU_EVENT_DEFAULT);
    if (status == LW_OK) status = CALL(error, cuEventRecord, event->handle, stream->handle);
    if (status != LW_OK) {
        event_destroy(event);
        return status;
    }

    *out = event;
    return LW_OK;
}

static lw_status event_synchronize(lw_driver_event *event, lw_driver_error *error) {
    IN_CONTEXT(event->context);
    return CALL(error, cuEventSynchronize, event->handle);
}

static lw_status event_query(lw_driver_event *event, int32_t *reached, lw_driver_error *error) {
    IN_CONTEXT(event->context);
    CUresult code = cuda.cuEventQuery(event->handle);

    *reached = code == CUDA_SUCCESS;
    return code == CUDA_ERROR_NOT_READY ? LW_OK : cuda_check(code, "cuEventQuery", error);
}

static void *event_native(lw_driver_event *event) {
    return event->handle;
}

static lw_status event_elapsed(lw_driver_event *start, lw_driver_event *end, double *seconds,
                               lw_driver_error *error) {
    IN_CONTEXT(start->context);
    float milliseconds = 0;
    TRY(CALL(error, cuEventElapsedTime, &milliseconds, start->handle, end->handle));

    *seconds = (double)milliseconds * 1e-3;
    return LW_OK;
}

static lw_status device_synchronize(lw_driver_device *device, lw_driver_error *error) {
    IN_CONTEXT(device->context);
    return cuda_check(cuda.cuCtxSynchronize(), "cuCtxSynchronize", error);
}

static lw_status create_link(CUevent *event, lw_driver_error *error) {
    if (!cuda.cuCtxRecordEvent || !cuda.cuCtxWaitEvent)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "a context has events only from CUDA 12.5 on");

    return CALL(error, cuEventCreate, event, CU_EVENT_DISABLE_TIMING);
}

static lw_status stream_follow_context(lw_driver_stream *stream, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    CUevent link = NULL;
    TRY(create_link(&link, error));

    lw_status status = CALL(error, cuCtxRecordEvent, stream->context, link);
    if (status == LW_OK)
        status = CALL(error, cuStreamWaitEvent, stream->handle, link, CU_EVENT_WAIT_DEFAULT);
    cuda.cuEventDestroy(link);
    return status;
}

static lw_status stream_lead_context(lw_driver_stream *stream, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    CUevent link = NULL;
    TRY(create_link(&link, error));

    lw_status status = CALL(error, cuEventRecord, link, stream->handle);
    if (status == LW_OK) status = CALL(error, cuCtxWaitEvent, stream->context, link);
    cuda.cuEventDestroy(link);
    return status;
}

void lw_plugin_init(lw_driver *driver) {
    lw_driver table = {
        .size = sizeof table,
        .abi = LW_DRIVER_ABI,
        .name = "cuda",
        .device_count = devices_count,
        .device_count_for_saved = devices_count_for_saved,
        .device_open = device_open,
        .device_close = device_close,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_synchronize = stream_synchronize,
        .stream_wait = stream_wait,
        .event_record = event_record,
        .event_destroy = event_destroy,
        .event_synchronize = event_synchronize,
        .event_elapsed = event_elapsed,
        .event_query = event_query,
        .device_native = device_native,
        .stream_native = stream_native,
        .event_native = event_native,
        .device_adopt = device_adopt,
        .stream_adopt = stream_adopt,
        .device_synchronize = device_synchronize,
        .stream_follow_context = stream_follow_context,
        .stream_lead_context = stream_lead_context,
    };
    memory_add_slots(&table);
    programs_add_slots(&table);
    graphs_add_slots(&table);
    products_add_slots(&table);
    plans_add_slots(&table);
    publish_table(driver, &table);
}
