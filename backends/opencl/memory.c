#include "backends/opencl/memory.h"

#include "backends/opencl/waits.h"
#include "backends/plugin.h"

#include <inttypes.h>

// What generated kernels may assume of the start of a buffer.
enum { ALIGNMENT = 128 };

// Allocating

static lw_status create_buffer(const lw_driver_device *device, cl_mem_flags flags, uint64_t size,
                               void *address, cl_mem *buffer, lw_driver_error *error) {
    cl_int code = CL_SUCCESS;
    *buffer =
        opencl.clCreateBuffer(device->context, CL_MEM_READ_WRITE | flags, size, address, &code);
    return opencl_check(code, "clCreateBuffer", error);
}

// Drivers allocate at first use. A migration is a use that moves no data.
static lw_status force_allocation(const lw_driver_device *device, cl_mem buffer,
                                  lw_driver_error *error) {
    const char *call = "clEnqueueMigrateMemObjects";
    cl_int code = opencl.clEnqueueMigrateMemObjects(
        device->allocations, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (code == CL_SUCCESS) code = wait_for_queue(device->allocations);

    lw_status status = opencl_check(code, call, error);
    return code == CL_OUT_OF_RESOURCES ? LW_ERROR_MEMORY : status;
}

lw_status buffer_allocate(const lw_driver_device *device, uint64_t size, cl_mem *buffer,
                          lw_driver_error *error) {
    cl_mem created = NULL;
    TRY(create_buffer(device, 0, size, NULL, &created, error));

    lw_status status = force_allocation(device, created, error);
    if (status != LW_OK) {
        opencl.clReleaseMemObject(created);
        return status;
    }

    *buffer = created;
    return LW_OK;
}

static lw_status memory_allocate(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 lw_driver_error *error) {
    cl_mem buffer = NULL;
    TRY(buffer_allocate(device, size, &buffer, error));

    *memory = (lw_driver_memory *)buffer;
    return LW_OK;
}

static void memory_free(UNUSED lw_driver_device *device, lw_driver_memory *memory) {
    opencl.clReleaseMemObject((cl_mem)memory);
}

// A buffer that stays mapped. Drivers recognise its address in a read or a write of another.
static lw_status pinned_allocate(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 void **address, lw_driver_error *error) {
    cl_mem buffer = NULL;
    TRY(create_buffer(device, CL_MEM_ALLOC_HOST_PTR, size, NULL, &buffer, error));

    cl_int code = CL_SUCCESS;
    *address = opencl.clEnqueueMapBuffer(device->allocations, buffer, CL_FALSE,
                                         CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &code);
    if (code == CL_SUCCESS) code = wait_for_queue(device->allocations);
    if (code != CL_SUCCESS) {
        opencl.clReleaseMemObject(buffer);
        return opencl_check(code, "clEnqueueMapBuffer", error);
    }

    *memory = (lw_driver_memory *)buffer;
    return LW_OK;
}

static void pinned_free(lw_driver_device *device, lw_driver_memory *memory, void *address) {
    opencl.clEnqueueUnmapMemObject(device->allocations, (cl_mem)memory, address, 0, NULL, NULL);
    wait_for_queue(device->allocations);
    opencl.clReleaseMemObject((cl_mem)memory);
}

// Only where the device works in the host's memory. Any other would keep a copy, as the core does.
static lw_status memory_share(lw_driver_device *device, void *address, uint64_t size,
                              lw_driver_memory **memory, lw_driver_error *error) {
    cl_bool is_unified = CL_FALSE;
    opencl.clGetDeviceInfo(device->listed.id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified,
                           &is_unified, NULL);
    if (!is_unified || (uintptr_t)address % ALIGNMENT != 0) return LW_ERROR_UNSUPPORTED;

    cl_mem buffer = NULL;
    TRY(create_buffer(device, CL_MEM_USE_HOST_PTR, size, address, &buffer, error));

    *memory = (lw_driver_memory *)buffer;
    return LW_OK;
}

static lw_status memory_check(lw_driver_device *device, lw_driver_memory *memory, uint64_t offset,
                              uint64_t size, lw_driver_error *error) {
    cl_mem buffer = (cl_mem)memory;
    cl_context context = NULL;
    size_t whole = 0;
    TRY(CALL(error, clGetMemObjectInfo, buffer, CL_MEM_CONTEXT, sizeof context, &context, NULL));
    TRY(CALL(error, clGetMemObjectInfo, buffer, CL_MEM_SIZE, sizeof whole, &whole, NULL));

    if (context != device->context)
        return FAIL(error, LW_ERROR_ARGUMENT, "the cl_mem is of another context");
    if (offset > whole || size > whole - offset)
        return FAIL(error, LW_ERROR_INDEX,
                    "%" PRIu64 " bytes at offset %" PRIu64 " are outside the cl_mem, which has %zu",
                    size, offset, whole);
    return LW_OK;
}

// Copying and filling

static lw_status memory_write(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                              const void *source, uint64_t size, lw_driver_error *error) {
    cl_int code = wait_for_write(stream->queue, (cl_mem)memory, offset, size, source);
    return opencl_check(code, "clEnqueueWriteBuffer", error);
}

static lw_status memory_read(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             void *destination, uint64_t size, lw_driver_error *error) {
    cl_int code = wait_for_read(stream->queue, (cl_mem)memory, offset, size, destination);
    return opencl_check(code, "clEnqueueReadBuffer", error);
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

static lw_status copy_row(cl_command_queue queue, const lw_driver_place *to,
                          const lw_driver_place *from, uint64_t size, lw_driver_error *error) {
    if (!to->memory)
        return CALL(error, clEnqueueReadBuffer, queue, (cl_mem)from->memory, CL_FALSE, from->offset,
                    size, to->address, 0, NULL, NULL);
    if (!from->memory)
        return CALL(error, clEnqueueWriteBuffer, queue, (cl_mem)to->memory, CL_FALSE, to->offset,
                    size, from->address, 0, NULL, NULL);
    return CALL(error, clEnqueueCopyBuffer, queue, (cl_mem)from->memory, (cl_mem)to->memory,
                from->offset, to->offset, size, 0, NULL, NULL);
}

// One side of a box, in OpenCL's terms.
typedef struct rectangle {
    cl_mem buffer;
    size_t origin[3];
    size_t row_pitch;
    size_t slice_pitch; // Zero for a single slice.
} rectangle;

static rectangle rectangle_of(const lw_driver_place *side, const uint64_t *extent) {
    size_t slice_pitch = extent[2] > 1 ? side->slice_pitch : 0;
    size_t slice = slice_pitch ? side->offset / slice_pitch : 0;
    size_t in_slice = side->offset - slice * slice_pitch;

    return (rectangle){
        .buffer = (cl_mem)side->memory,
        .origin = {in_slice % side->row_pitch, in_slice / side->row_pitch, slice},
        .row_pitch = side->row_pitch,
        .slice_pitch = slice_pitch,
    };
}

static cl_int enqueue_rectangle(cl_command_queue queue, const lw_driver_place *destination,
                                const lw_driver_place *source, const uint64_t *extent,
                                const char **call) {
    rectangle to = rectangle_of(destination, extent);
    rectangle from = rectangle_of(source, extent);
    size_t region[] = {extent[0], extent[1], extent[2]};

    if (!to.buffer) {
        *call = "clEnqueueReadBufferRect";
        return opencl.clEnqueueReadBufferRect(
            queue, from.buffer, CL_FALSE, from.origin, to.origin, region, from.row_pitch,
            from.slice_pitch, to.row_pitch, to.slice_pitch, destination->address, 0, NULL, NULL);
    }
    if (!from.buffer) {
        *call = "clEnqueueWriteBufferRect";
        return opencl.clEnqueueWriteBufferRect(queue, to.buffer, CL_FALSE, to.origin, from.origin,
                                               region, to.row_pitch, to.slice_pitch, from.row_pitch,
                                               from.slice_pitch, source->address, 0, NULL, NULL);
    }
    *call = "clEnqueueCopyBufferRect";
    return opencl.clEnqueueCopyBufferRect(queue, from.buffer, to.buffer, from.origin, to.origin,
                                          region, from.row_pitch, from.slice_pitch, to.row_pitch,
                                          to.slice_pitch, 0, NULL, NULL);
}

static lw_status copy_rectangle(cl_command_queue queue, const lw_driver_place *to,
                                const lw_driver_place *from, const uint64_t *extent,
                                lw_driver_error *error) {
    if (!has_whole_rows(to, extent) || !has_whole_rows(from, extent)) return LW_ERROR_UNSUPPORTED;

    // Within one buffer, drivers want equal pitches and judge overlap coarsely.
    const char *call = NULL;
    cl_int code = enqueue_rectangle(queue, to, from, extent, &call);
    if (code == CL_INVALID_VALUE || code == CL_MEM_COPY_OVERLAP) return LW_ERROR_UNSUPPORTED;
    return opencl_check(code, call, error);
}

static lw_status memory_copy_box(lw_driver_stream *stream, const lw_driver_place *to,
                                 const lw_driver_place *from, const uint64_t *extent,
                                 lw_driver_error *error) {
    TRY(is_one_row(extent) ? copy_row(stream->queue, to, from, extent[0], error)
                           : copy_rectangle(stream->queue, to, from, extent, error));
    return CALL(error, clFlush, stream->queue);
}

void memory_add_slots(lw_driver *table) {
    table->memory_allocate = memory_allocate;
    table->memory_free = memory_free;
    table->memory_write = memory_write;
    table->memory_read = memory_read;
    table->memory_copy = memory_copy;
    table->memory_fill = memory_fill;
    table->memory_copy_box = memory_copy_box;
    table->pinned_allocate = pinned_allocate;
    table->pinned_free = pinned_free;
    table->memory_share = memory_share;
    table->memory_check = memory_check;
}
