// The OpenCL backend's table. A lw_driver_event pointer is a cl_event. Every command is flushed,
// so that it starts without anyone waiting for it.
#include "backends/opencl/compile.h"
#include "backends/opencl/devices.h"
#include "backends/opencl/memory.h"
#include "backends/opencl/objects.h"
#include "backends/opencl/probe.h"
#include "backends/opencl/products.h"
#include "backends/opencl/programs.h"
#include "backends/opencl/symbols.h"
#include "backends/opencl/waits.h"
#include "backends/plans.h"
#include "backends/plugin.h"

#include <stdlib.h>

static lw_status create_context(lw_driver_device *device, lw_driver_error *error) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->listed.platform, 0};
    cl_int code = CL_SUCCESS;
    device->context = opencl.clCreateContext(properties, 1, &device->listed.id, NULL, NULL, &code);
    return opencl_check(code, "clCreateContext", error);
}

static lw_status retain_context(lw_driver_device *device, cl_context given,
                                lw_driver_error *error) {
    TRY(CALL(error, clRetainContext, given));
    device->context = given;
    return LW_OK;
}

static lw_status create_queue(const lw_driver_device *device, cl_command_queue *queue,
                              lw_driver_error *error) {
    cl_int code = CL_SUCCESS;
    *queue = opencl.clCreateCommandQueue(device->context, device->listed.id,
                                         CL_QUEUE_PROFILING_ENABLE, &code);
    return opencl_check(code, "clCreateCommandQueue", error);
}

static void device_close(lw_driver_device *device) {
    if (device->allocations) opencl.clReleaseCommandQueue(device->allocations);
    if (device->context) opencl.clReleaseContext(device->context);
    free(device);
}

// In `given`, or else in a context of its own.
static lw_status open_in(cl_context given, int32_t index, lw_driver_device **out,
                         lw_capabilities *capabilities, lw_driver_error *error) {
    listed_device listed;
    TRY(devices_get(index, &listed, error));
    TRY(device_describe(&listed, capabilities, error));

    lw_driver_device *device = calloc(1, sizeof *device);
    if (!device) return OUT_OF_HOST_MEMORY(error);
    device->listed = listed;

    bool is_unknown_cpu = !capabilities->gpu && listed.maker == MAKER_OTHER;
    if (is_unknown_cpu) waits_may_run_kernels();

    lw_status status = given ? retain_context(device, given, error) : create_context(device, error);
    if (status == LW_OK) status = create_queue(device, &device->allocations, error);
    if (status == LW_OK && is_unknown_cpu) status = probe_loops(device, error);
    if (status != LW_OK) {
        device_close(device);
        return status;
    }

    device->tool = compiler_for(&listed, device->context);
    *out = device;
    return LW_OK;
}

static lw_status device_open(int32_t index, lw_driver_device **out, lw_capabilities *capabilities,
                             lw_driver_error *error) {
    return open_in(NULL, index, out, capabilities, error);
}

static lw_status find_index(cl_device_id id, int32_t *index, lw_driver_error *error) {
    listed_device listed;
    for (*index = 0; devices_get(*index, &listed, error) == LW_OK; ++*index)
        if (listed.id == id) return LW_OK;

    return FAIL(error, LW_ERROR_UNSUPPORTED, "no platform lists the device: is it a sub-device?");
}

static lw_status device_adopt(void *context, void *id, int32_t *index, lw_driver_device **out,
                              lw_capabilities *capabilities, lw_driver_error *error) {
    cl_device_id members[MAX_CONTEXT_DEVICES];
    size_t bytes = 0;
    TRY(CALL(error, clGetContextInfo, context, CL_CONTEXT_DEVICES, sizeof members, members,
             &bytes));

    for (size_t i = 0; i < bytes / sizeof *members; i++) {
        if (id && members[i] != id) continue;

        TRY(find_index(members[i], index, error));
        return open_in(context, *index, out, capabilities, error);
    }
    return FAIL(error, LW_ERROR_ARGUMENT, "the device is not one of the context's");
}

static void device_native(lw_driver_device *device, void **context, void **id) {
    *context = device->context;
    *id = device->listed.id;
}

static void stream_destroy(lw_driver_stream *stream) {
    opencl.clReleaseCommandQueue(stream->queue);
    if (stream->event_target) opencl.clReleaseMemObject(stream->event_target);
    free(stream);
}

// Takes over a reference to the queue, also on failure.
static lw_status stream_around(const lw_driver_device *device, cl_command_queue queue,
                               lw_driver_stream **out, lw_driver_error *error) {
    lw_driver_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        opencl.clReleaseCommandQueue(queue);
        return OUT_OF_HOST_MEMORY(error);
    }

    stream->queue = queue;
    lw_status status = buffer_allocate(device, sizeof(cl_uint), &stream->event_target, error);
    if (status != LW_OK) {
        stream_destroy(stream);
        return status;
    }

    *out = stream;
    return LW_OK;
}

static lw_status stream_create(lw_driver_device *device, lw_driver_stream **out,
                               lw_driver_error *error) {
    cl_command_queue queue = NULL;
    TRY(create_queue(device, &queue, error));
    return stream_around(device, queue, out, error);
}

static lw_status stream_adopt(lw_driver_device *device, void *native, lw_driver_stream **out,
                              lw_driver_error *error) {
    if (!native) return FAIL(error, LW_ERROR_ARGUMENT, "the queue is NULL");

    cl_context context = NULL;
    cl_device_id id = NULL;
    cl_command_queue_properties kind = 0;
    TRY(CALL(error, clGetCommandQueueInfo, native, CL_QUEUE_CONTEXT, sizeof context, &context,
             NULL));
    TRY(CALL(error, clGetCommandQueueInfo, native, CL_QUEUE_DEVICE, sizeof id, &id, NULL));
    TRY(CALL(error, clGetCommandQueueInfo, native, CL_QUEUE_PROPERTIES, sizeof kind, &kind, NULL));
    if (context != device->context || id != device->listed.id)
        return FAIL(error, LW_ERROR_ARGUMENT, "the queue is of another context or device");
    if (kind & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return FAIL(error, LW_ERROR_ARGUMENT, "the queue runs its work out of order");

    TRY(CALL(error, clRetainCommandQueue, native));
    return stream_around(device, native, out, error);
}

static void *stream_native(lw_driver_stream *stream) {
    return stream->queue;
}

static lw_status stream_synchronize(lw_driver_stream *stream, lw_driver_error *error) {
    return opencl_check(wait_for_queue(stream->queue), "clFinish", error);
}

static lw_status stream_wait(lw_driver_stream *stream, lw_driver_event *event,
                             lw_driver_error *error) {
    return CALL(error, clEnqueueBarrierWithWaitList, stream->queue, 1, &(cl_event){(cl_event)event},
                NULL);
}

// The event is that of a tiny fill. A marker runs nothing on the device, so its times need not be
// the device's.
static lw_status event_record(lw_driver_stream *stream, lw_driver_event **out,
                              lw_driver_error *error) {
    cl_uint zero = 0;
    cl_event event = NULL;
    TRY(CALL(error, clEnqueueFillBuffer, stream->queue, stream->event_target, &zero, sizeof zero, 0,
             sizeof zero, 0, NULL, &event));

    lw_status status = CALL(error, clFlush, stream->queue);
    if (status != LW_OK) {
        opencl.clReleaseEvent(event);
        return status;
    }

    *out = (lw_driver_event *)event;
    return LW_OK;
}

static void event_destroy(lw_driver_event *event) {
    opencl.clReleaseEvent((cl_event)event);
}

static lw_status event_synchronize(lw_driver_event *event, lw_driver_error *error) {
    return opencl_check(wait_for_event((cl_event)event), "clWaitForEvents", error);
}

// Seeing that an event is complete does not make its writes visible, as a wait does. A status below
// CL_COMPLETE is a failure, which the wait reports.
static lw_status event_query(lw_driver_event *event, int32_t *reached, lw_driver_error *error) {
    cl_int progress = CL_QUEUED;
    TRY(CALL(error, clGetEventInfo, (cl_event)event, CL_EVENT_COMMAND_EXECUTION_STATUS,
             sizeof progress, &progress, NULL));

    *reached = progress == CL_COMPLETE;
    return progress <= CL_COMPLETE ? event_synchronize(event, error) : LW_OK;
}

static void *event_native(lw_driver_event *event) {
    return event;
}

static lw_status time_of(lw_driver_event *event, cl_ulong *nanoseconds, lw_driver_error *error) {
    return CALL(error, clGetEventProfilingInfo, (cl_event)event, CL_PROFILING_COMMAND_END,
                sizeof *nanoseconds, nanoseconds, NULL);
}

// A device without a clock still answers with times, which mean nothing.
static lw_status require_clock(lw_driver_event *event, lw_driver_error *error) {
    cl_context context = NULL;
    cl_device_id members[MAX_CONTEXT_DEVICES];
    size_t resolution = 0;
    TRY(CALL(error, clGetEventInfo, (cl_event)event, CL_EVENT_CONTEXT, sizeof context, &context,
             NULL));
    TRY(CALL(error, clGetContextInfo, context, CL_CONTEXT_DEVICES, sizeof members, members, NULL));
    TRY(CALL(error, clGetDeviceInfo, members[0], CL_DEVICE_PROFILING_TIMER_RESOLUTION,
             sizeof resolution, &resolution, NULL));

    if (resolution > 0) return LW_OK;
    return FAIL(error, LW_ERROR_UNSUPPORTED,
                "the driver has no clock for events: synchronize, and read the host's clock");
}

static lw_status event_elapsed(lw_driver_event *start, lw_driver_event *end, double *seconds,
                               lw_driver_error *error) {
    TRY(require_clock(start, error));

    cl_ulong start_time = 0;
    cl_ulong end_time = 0;
    TRY(time_of(start, &start_time, error));
    TRY(time_of(end, &end_time, error));

    *seconds = (double)(int64_t)(end_time - start_time) * 1e-9;
    return LW_OK;
}

void lw_plugin_init(lw_driver *driver) {
    lw_driver table = {
        .size = sizeof table,
        .abi = LW_DRIVER_ABI,
        .name = "opencl",
        .device_count = devices_count,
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
    };
    memory_add_slots(&table);
    programs_add_slots(&table);
    products_add_slots(&table);
    plans_add_slots(&table);
    publish_table(driver, &table);
}
