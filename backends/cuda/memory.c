#include "backends/cuda/memory.h"

#include "backends/cuda/objects.h"
#include "backends/plugin.h"

#include <inttypes.h>

// Allocating

static lw_status memory_allocate(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 lw_driver_error *error) {
    IN_CONTEXT(device->context);
    CUdeviceptr address = 0;
    TRY(CALL(error, cuMemAlloc, &address, size));

    *memory = (lw_driver_memory *)(uintptr_t)address;
    return LW_OK;
}

static void memory_free(lw_driver_device *device, lw_driver_memory *memory) {
    IN_CONTEXT(device->context);
    cuda.cuMemFree(address_of(memory, 0));
}

static lw_status pinned_allocate(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 void **address, lw_driver_error *error) {
    IN_CONTEXT(device->context);
    TRY(CALL(error, cuMemHostAlloc, address, size, CU_MEMHOSTALLOC_PORTABLE));

    *memory = *address;
    return LW_OK;
}

static void pinned_free(lw_driver_device *device, UNUSED lw_driver_memory *memory, void *address) {
    IN_CONTEXT(device->context);
    cuda.cuMemFreeHost(address);
}

// Without this, the host crashes if it touches managed memory while any kernel at all runs.
static bool has_concurrent_access(CUdevice id) {
    int answer = 0;
    cuda.cuDeviceGetAttribute(&answer, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, id);
    return answer != 0;
}

static lw_status shared_allocate(lw_driver_device *device, uint64_t size, lw_driver_memory **memory,
                                 lw_driver_error *error) {
    if (!has_concurrent_access(device->listed.id)) return LW_ERROR_UNSUPPORTED;

    IN_CONTEXT(device->context);
    CUdeviceptr address = 0;
    TRY(CALL(error, cuMemAllocManaged, &address, size, CU_MEM_ATTACH_GLOBAL));

    *memory = (lw_driver_memory *)(uintptr_t)address;
    return LW_OK;
}

// Whether kernels of the current context find a byte at this address.
static bool is_reachable(CUdeviceptr address) {
    CUdeviceptr seen = 0;
    CUresult code = cuda.cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address);
    return code == CUDA_SUCCESS && seen == address;
}

static bool is_managed(CUdeviceptr address) {
    unsigned answer = 0;
    cuda.cuPointerGetAttribute(&answer, CU_POINTER_ATTRIBUTE_IS_MANAGED, address);
    return answer != 0;
}

// Managed and page-locked memory serve every GPU alike.
static bool lies_on_one_gpu(CUdeviceptr address) {
    unsigned type = 0;
    cuda.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address);
    return type != CU_MEMORYTYPE_HOST && !is_managed(address);
}

static lw_status memory_locate(lw_driver_memory *memory, int32_t *index, lw_driver_error *error) {
    TRY(cuda_start(error));
    CUdeviceptr address = address_of(memory, 0);
    CUresult code = cuda.cuPointerGetAttribute(index, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address);
    if (code != CUDA_ERROR_INVALID_VALUE) return cuda_check(code, "cuPointerGetAttribute", error);

    return FAIL(error, LW_ERROR_ARGUMENT, "no CUDA device has memory at address 0x%llx", address);
}

// A peer may reach another GPU's memory, but none of its streams is ordered with that GPU's work.
static lw_status memory_check(lw_driver_device *device, lw_driver_memory *memory, uint64_t offset,
                              uint64_t size, lw_driver_error *error) {
    IN_CONTEXT(device->context);
    CUdeviceptr first = address_of(memory, offset);
    int owner = device->listed.id;
    cuda.cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, first);
    if (owner != device->listed.id && lies_on_one_gpu(first))
        return FAIL(error, LW_ERROR_ARGUMENT,
                    "the memory at address 0x%llx is on cuda:%d: import it there", first, owner);
    if (is_reachable(first) && is_reachable(first + size - 1)) return LW_OK;

    return FAIL(error, LW_ERROR_ARGUMENT,
                "the device cannot reach the %" PRIu64 " bytes at address 0x%llx", size, first);
}

// Managed and page-locked memory is used in place. Other memory is not registered, since that takes
// whole pages, and copies from a neighbour that lies partly in them would then fail.
static lw_status memory_share(lw_driver_device *device, void *address, uint64_t size,
                              lw_driver_memory **memory, lw_driver_error *error) {
    *memory = address;
    return memory_check(device, address, 0, size, error) == LW_OK ? LW_OK : LW_ERROR_UNSUPPORTED;
}

static lw_status memory_available(lw_driver_device *device, uint64_t *bytes,
                                  lw_driver_error *error) {
    IN_CONTEXT(device->context);
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    TRY(CALL(error, cuMemGetInfo, &free_bytes, &total_bytes));

    *bytes = free_bytes;
    return LW_OK;
}

// Copying

// The plain copies run on the default stream, which ours do not wait for; and only a wait promises
// that the other kind has finished with the host's memory.
static lw_status memory_write(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                              const void *source, uint64_t size, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    TRY(CALL(error, cuMemcpyHtoDAsync, address_of(memory, offset), source, size, stream->handle));
    return CALL(error, cuStreamSynchronize, stream->handle);
}

static lw_status memory_read(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             void *destination, uint64_t size, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    TRY(CALL(error, cuMemcpyDtoHAsync, destination, address_of(memory, offset), size,
             stream->handle));
    return CALL(error, cuStreamSynchronize, stream->handle);
}

static lw_status memory_copy(lw_driver_stream *stream, lw_driver_memory *destination,
                             uint64_t destination_offset, lw_driver_memory *source,
                             uint64_t source_offset, uint64_t size, lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    return CALL(error, cuMemcpyDtoDAsync, address_of(destination, destination_offset),
                address_of(source, source_offset), size, stream->handle);
}

static lw_status copy_row(CUstream stream, const lw_driver_place *to, const lw_driver_place *from,
                          uint64_t size, lw_driver_error *error) {
    CUdeviceptr destination = address_of(to->memory, to->offset);
    CUdeviceptr source = address_of(from->memory, from->offset);

    if (!to->memory) return CALL(error, cuMemcpyDtoHAsync, to->address, source, size, stream);
    if (!from->memory)
        return CALL(error, cuMemcpyHtoDAsync, destination, from->address, size, stream);
    return CALL(error, cuMemcpyDtoDAsync, destination, source, size, stream);
}

static CUmemorytype type_of(const lw_driver_place *side) {
    return side->memory ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
}

static lw_status memory_copy_box(lw_driver_stream *stream, const lw_driver_place *to,
                                 const lw_driver_place *from, const uint64_t *extent,
                                 lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    if (is_one_row(extent)) return copy_row(stream->handle, to, from, extent[0], error);
    if (!has_whole_rows(to, extent) || !has_whole_rows(from, extent)) return LW_ERROR_UNSUPPORTED;

    CUDA_MEMCPY3D copy = {
        .srcMemoryType = type_of(from),
        .srcHost = from->address,
        .srcDevice = address_of(from->memory, from->offset),
        .srcPitch = from->row_pitch,
        .srcHeight = extent[2] > 1 ? from->slice_pitch / from->row_pitch : extent[1],
        .dstMemoryType = type_of(to),
        .dstHost = to->address,
        .dstDevice = address_of(to->memory, to->offset),
        .dstPitch = to->row_pitch,
        .dstHeight = extent[2] > 1 ? to->slice_pitch / to->row_pitch : extent[1],
        .WidthInBytes = extent[0],
        .Height = extent[1],
        .Depth = extent[2],
    };

    // The driver has limits of its own on pitches.
    CUresult code = cuda.cuMemcpy3DAsync(&copy, stream->handle);
    if (code == CUDA_ERROR_INVALID_VALUE) return LW_ERROR_UNSUPPORTED;
    return cuda_check(code, "cuMemcpy3DAsync", error);
}

static lw_status memory_prefetch(lw_driver_stream *stream, lw_driver_memory *memory,
                                 uint64_t offset, uint64_t size, int32_t to_host,
                                 lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    CUdeviceptr first = address_of(memory, offset);
    if (!is_managed(first) || !has_concurrent_access(stream->id)) return LW_OK;

    return CALL(error, cuMemPrefetchAsync, first, size, to_host ? CU_DEVICE_CPU : stream->id,
                stream->handle);
}

// Filling

// The driver has no fill of 8 bytes. The first elements are set as two columns of words, and copies
// then double what is filled.
static lw_status fill_with_pairs(CUstream stream, CUdeviceptr start, const uint32_t words[2],
                                 uint64_t size, lw_driver_error *error) {
    enum { PAIR_BYTES = 8, SEED_BYTES = 64 << 10 };

    uint64_t filled = size < SEED_BYTES ? size : SEED_BYTES;
    TRY(CALL(error, cuMemsetD32Async, start, words[0], filled / sizeof *words, stream));
    TRY(CALL(error, cuMemsetD2D32Async, start + sizeof *words, PAIR_BYTES, words[1], 1,
             filled / PAIR_BYTES, stream));

    for (; filled < size; filled *= 2) {
        uint64_t more = filled < size - filled ? filled : size - filled;
        TRY(CALL(error, cuMemcpyDtoDAsync, start + filled, start, more, stream));
    }
    return LW_OK;
}

static lw_status memory_fill(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             const void *pattern, uint64_t pattern_size, uint64_t size,
                             lw_driver_error *error) {
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t words[2];
    } value = {.words = {0, 0}};
    memcpy(&value, pattern, pattern_size);

    IN_CONTEXT(stream->context);
    CUdeviceptr start = address_of(memory, offset);
    if (pattern_size == 1)
        return CALL(error, cuMemsetD8Async, start, value.byte, size, stream->handle);
    if (pattern_size == 2)
        return CALL(error, cuMemsetD16Async, start, value.half, size / 2, stream->handle);
    if (pattern_size == 4 || value.words[0] == value.words[1])
        return CALL(error, cuMemsetD32Async, start, value.words[0], size / 4, stream->handle);
    return fill_with_pairs(stream->handle, start, value.words, size, error);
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
    table->shared_allocate = shared_allocate;
    table->memory_share = memory_share;
    table->memory_prefetch = memory_prefetch;
    table->memory_available = memory_available;
    table->memory_check = memory_check;
    table->memory_locate = memory_locate;
}
