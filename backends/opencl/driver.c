// The OpenCL backend's table. A lw_driver_memory pointer is a cl_mem, and a lw_driver_event pointer
// a cl_event. Every command is flushed, so that it starts without anyone waiting for it.
#include "backends/opencl/compile.h"
#include "backends/opencl/devices.h"
#include "backends/opencl/objects.h"
#include "backends/opencl/programs.h"
#include "backends/opencl/symbols.h"
#include "backends/plugin.h"

#include <stdlib.h>

static lw_status create_context(lw_driver_device *device, lw_driver_error *error) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->listed.platform, 0};
    cl_int code = CL_SUCCESS;
    device->context = opencl.clCreateContext(properties, 1, &device->listed.id, NULL, NULL, &code);
    return opencl_check(code, "clCreateContext", error);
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

static lw_status device_open(int32_t index, lw_driver_device **out, lw_capabilities *capabilities,
                             lw_driver_error *error) {
    listed_device listed;
    TRY(devices_get(index, &listed, error));
    TRY(device_describe(&listed, capabilities, error));

    lw_driver_device *device = calloc(1, sizeof *device);
    if (!device) return OUT_OF_HOST_MEMORY(error);
    device->listed = listed;

    lw_status status = create_context(device, error);
    if (status == LW_OK) status = create_queue(device, &device->allocations, error);
    if (status != LW_OK) {
        device_close(device);
        return status;
    }

    device->tool = compiler_for(&listed, device->context);
    *out = device;
    return LW_OK;
}

static lw_status create_buffer(const lw_driver_device *device, uint64_t size, cl_mem *buffer,
                               lw_driver_error *error) {
    cl_int code = CL_SUCCESS;
    *buffer = opencl.clCreateBuffer(device->context, CL_MEM_READ_WRITE, size, NULL, &code);
    return opencl_check(code, "clCreateBuffer", error);
}

// Drivers allocate at first use. A migration is a use that moves no data.
static lw_status force_allocation(const lw_driver_device *device, cl_mem buffer,
                                  lw_driver_error *error) {
    const char *call = "clEnqueueMigrateMemObjects";
    cl_int code = opencl.clEnqueueMigrateMemObjects(
        device->allocations, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (code == CL_SUCCESS) code = opencl.clFinish(device->allocations);

    lw_status status = opencl_check(code, call, error);
    return code == CL_OUT_OF_RESOURCES ? LW_ERROR_MEMORY : status;
}

static lw_status memory_allocate(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 lw_driver_error *error) {
    cl_mem buffer = NULL;
    TRY(create_buffer(device, size, &buffer, error));

    lw_status status = force_allocation(device, buffer, error);
    if (status != LW_OK) {
        opencl.clReleaseMemObject(buffer);
        return status;
    }

    *memory = (lw_driver_memory *)buffer;
    return LW_OK;
}

static void memory_free(UNUSED lw_driver_device *device, lw_driver_memory *memory) {
    opencl.clReleaseMemObject((cl_mem)memory);
}

static lw_status memory_write(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                              const void *source, uint64_t size, lw_driver_error *error) {
    return CALL(error, clEnqueueWriteBuffer, stream->queue, (cl_mem)memory, CL_TRUE, offset, size,
                source, 0, NULL, NULL);
}

static lw_status memory_read(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             void *destination, uint64_t size, lw_driver_error *error) {
    return CALL(error, clEnqueueReadBuffer, stream->queue, (cl_mem)memory, CL_TRUE, offset, size,
                destination, 0, NULL, NULL);
}

static lw_status memory_copy(lw_driver_stream *stream, lw_driver_memory *destination,
                             uint64_t destination_offset, lw_driver_memory *source,
                             uint64_t source_offset, uint64_t size, lw_driver_error *error) {
    TRY(CALL(error, clEnqueueCopyBuffer, stream->queue, (cl_mem)source, (cl_mem)destination,
             source_offset, destination_offset, size, 0, NULL, NULL));
    return CALL(error, clFlush, stream->queue);
}

static lw_status memory_fill(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             const void *pattern, uint64_t pattern_size, uint64_t size,
                             lw_driver_error *error) {
    TRY(CALL(error, clEnqueueFillBuffer, stream->queue, (cl_mem)memory, pattern, pattern_size,
             offset, size, 0, NULL, NULL));
    return CALL(error, clFlush, stream->queue);
}

static void stream_destroy(lw_driver_stream *stream) {
    if (stream->queue) opencl.clReleaseCommandQueue(stream->queue);
    if (stream->event_target) opencl.clReleaseMemObject(stream->event_target);
    free(stream);
}

static lw_status stream_create(lw_driver_device *device, lw_driver_stream **out,
                               lw_driver_error *error) {
    lw_driver_stream *stream = calloc(1, sizeof *stream);
    if (!stream) return OUT_OF_HOST_MEMORY(error);

    lw_status status = create_queue(device, &stream->queue, error);
    if (status == LW_OK)
        status = create_buffer(device, sizeof(cl_uint), &stream->event_target, error);
    if (status == LW_OK) status = force_allocation(device, stream->event_target, error);
    if (status != LW_OK) {
        stream_destroy(stream);
        return status;
    }

    *out = stream;
    return LW_OK;
}

static lw_status stream_synchronize(lw_driver_stream *stream, lw_driver_error *error) {
    return CALL(error, clFinish, stream->queue);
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
    return CALL(error, clWaitForEvents, 1, &(cl_event){(cl_event)event});
}

static lw_status time_of(lw_driver_event *event, cl_ulong *nanoseconds, lw_driver_error *error) {
    return CALL(error, clGetEventProfilingInfo, (cl_event)event, CL_PROFILING_COMMAND_END,
                sizeof *nanoseconds, nanoseconds, NULL);
}

static lw_status event_elapsed(lw_driver_event *start, lw_driver_event *end, double *seconds,
                               lw_driver_error *error) {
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
        .memory_allocate = memory_allocate,
        .memory_free = memory_free,
        .memory_write = memory_write,
        .memory_read = memory_read,
        .memory_copy = memory_copy,
        .memory_fill = memory_fill,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_synchronize = stream_synchronize,
        .stream_wait = stream_wait,
        .event_record = event_record,
        .event_destroy = event_destroy,
        .event_synchronize = event_synchronize,
        .event_elapsed = event_elapsed,
    };
    programs_add_slots(&table);
    publish_table(driver, &table);
}
