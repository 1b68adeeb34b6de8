#include "tests/backends/mock/mock_parts.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define MEMORY_BYTES (80ULL << 30)

enum { MAX_DEVICES = 8 };

struct CUctx_st {
    _Atomic int references;
};

struct CUstream_st {
    unsigned flags;
};

struct CUevent_st {
    struct timespec time;
    bool is_timed;
};

typedef struct allocation {
    CUdeviceptr start;
    size_t size;
    struct allocation *next;
    CUdevice device;
    bool is_managed, is_pinned;
} allocation;

mock_state mock = {.driver_version = CUDA_VERSION, .architecture = 90, .device_count = 1};

static _Atomic bool started;
static struct CUctx_st primaries[MAX_DEVICES];
static _Thread_local CUcontext context_stack[8];
static _Thread_local size_t context_depth;

static pthread_mutex_t allocations_lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;

void *mock_primary_context(void) {
    return primaries;
}

void *mock_current_context(void) {
    return context_depth > 0 ? context_stack[context_depth - 1] : NULL;
}

void mock_push_context(void *context) {
    context_stack[context_depth++] = context;
}

static CUdevice device_of(CUcontext context) {
    for (CUdevice device = 0; device < MAX_DEVICES; device++)
        if (context == &primaries[device]) return device;
    return -1;
}

CUdevice current_device(void) {
    return device_of(mock_current_context());
}

static bool is_device(CUdevice device) {
    return device >= 0 && device < mock.device_count;
}

void *create_object(size_t size) {
    void *object = calloc(1, size);
    if (!object) abort();

    mock.live_objects++;
    return object;
}

CUresult destroy_object(void *object) {
    REQUIRE(object, CUDA_ERROR_INVALID_HANDLE);
    mock.live_objects--;
    free(object);
    return CUDA_SUCCESS;
}

static CUresult init(unsigned flags) {
    MAY_FAIL("cuInit");
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
    started = true;
    return CUDA_SUCCESS;
}

static CUresult driver_get_version(int *version) {
    *version = mock.driver_version;
    return CUDA_SUCCESS;
}

static CUresult get_error_name(CUresult code, const char **name) {
#define NAMED(known)                                                                               \
    { known, #known }
    static const struct {
        CUresult code;
        const char *name;
    } names[] = {
        NAMED(CUDA_ERROR_INVALID_VALUE),   NAMED(CUDA_ERROR_OUT_OF_MEMORY),
        NAMED(CUDA_ERROR_NOT_INITIALIZED), NAMED(CUDA_ERROR_NO_DEVICE),
        NAMED(CUDA_ERROR_INVALID_DEVICE),  NAMED(CUDA_ERROR_INVALID_IMAGE),
        NAMED(CUDA_ERROR_INVALID_CONTEXT), NAMED(CUDA_ERROR_UNSUPPORTED_PTX_VERSION),
        NAMED(CUDA_ERROR_INVALID_HANDLE),  NAMED(CUDA_ERROR_NOT_FOUND),
        NAMED(CUDA_ERROR_ILLEGAL_ADDRESS), NAMED(CUDA_ERROR_DEVICE_UNAVAILABLE),
    };

    *name = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].code == code) *name = names[i].name;
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult device_get_count(int *count) {
    REQUIRE(started, CUDA_ERROR_NOT_INITIALIZED);
    *count = mock.device_count;
    return CUDA_SUCCESS;
}

static CUresult device_get(CUdevice *device, int index) {
    REQUIRE(started, CUDA_ERROR_NOT_INITIALIZED);
    REQUIRE(is_device(index), CUDA_ERROR_INVALID_DEVICE);
    *device = index;
    return CUDA_SUCCESS;
}

static CUresult device_get_name(char *name, int size, CUdevice device) {
    REQUIRE(is_device(device), CUDA_ERROR_INVALID_DEVICE);
    snprintf(name, (size_t)size, "Mock H100");
    return CUDA_SUCCESS;
}

static CUresult device_total_memory(size_t *bytes, CUdevice device) {
    REQUIRE(is_device(device), CUDA_ERROR_INVALID_DEVICE);
    *bytes = MEMORY_BYTES;
    return CUDA_SUCCESS;
}

static CUresult device_get_attribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    REQUIRE(is_device(device), CUDA_ERROR_INVALID_DEVICE);
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = mock.architecture / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = mock.architecture % 10; break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 132; break;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = MAX_GROUP_SIZE; break;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: *value = INT32_MAX; break;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: *value = MAX_GROUPS_Y; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: *value = 48 << 10; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = MAX_LOCAL_BYTES; break;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: *value = 64; break;
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY: *value = 64 << 10; break;
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS: *value = !mock.lacks_managed_access; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

static CUresult primary_retain(CUcontext *context, CUdevice device) {
    MAY_FAIL("cuDevicePrimaryCtxRetain");
    REQUIRE(is_device(device), CUDA_ERROR_INVALID_DEVICE);
    REQUIRE(!(mock.taken_devices >> device & 1), CUDA_ERROR_DEVICE_UNAVAILABLE);
    primaries[device].references++;
    mock.live_objects++;
    *context = &primaries[device];
    return CUDA_SUCCESS;
}

static CUresult primary_release(CUdevice device) {
    REQUIRE(is_device(device) && primaries[device].references > 0, CUDA_ERROR_INVALID_CONTEXT);
    primaries[device].references--;
    mock.live_objects--;
    return CUDA_SUCCESS;
}

static CUresult context_get_current(CUcontext *context) {
    *context = mock_current_context();
    return CUDA_SUCCESS;
}

static CUresult context_get_device(CUdevice *device) {
    IN_CONTEXT("cuCtxGetDevice");
    *device = current_device();
    return CUDA_SUCCESS;
}

static CUresult context_push(CUcontext context) {
    REQUIRE(device_of(context) >= 0 && context->references > 0, CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(context_depth < COUNT_OF(context_stack), CUDA_ERROR_OUT_OF_MEMORY);
    mock_push_context(context);
    mock.contexts_pushed++;
    return CUDA_SUCCESS;
}

static CUresult context_pop(CUcontext *context) {
    REQUIRE(context_depth > 0, CUDA_ERROR_INVALID_CONTEXT);
    *context = context_stack[--context_depth];
    return CUDA_SUCCESS;
}

static char *pointer_to(CUdeviceptr address) {
    return (char *)(uintptr_t)address;
}

CUresult memory_allocate(CUdeviceptr *address, size_t size) {
    IN_CONTEXT("cuMemAlloc");
    REQUIRE(size > 0, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(size <= MEMORY_BYTES, CUDA_ERROR_OUT_OF_MEMORY);

    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(start != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
    *address = (uintptr_t)start;

    allocation *block = create_object(sizeof *block);
    pthread_mutex_lock(&allocations_lock);
    *block = (allocation){*address, size, allocations, current_device()};
    allocations = block;
    pthread_mutex_unlock(&allocations_lock);
    return CUDA_SUCCESS;
}

CUresult memory_free(CUdeviceptr address) {
    IN_CONTEXT("cuMemFree");

    pthread_mutex_lock(&allocations_lock);
    allocation **link = &allocations;
    while (*link && (*link)->start != address) link = &(*link)->next;
    allocation *block = *link;
    if (block) *link = block->next;
    pthread_mutex_unlock(&allocations_lock);

    REQUIRE(block, CUDA_ERROR_INVALID_VALUE);
    munmap(pointer_to(address), block->size);
    return destroy_object(block);
}

static allocation *allocation_around(CUdeviceptr start, size_t size) {
    pthread_mutex_lock(&allocations_lock);
    allocation *block = allocations;
    while (block && (start < block->start || start + size > block->start + block->size))
        block = block->next;
    pthread_mutex_unlock(&allocations_lock);
    return block;
}

static bool is_allocated(CUdeviceptr start, size_t size) {
    return allocation_around(start, size) != NULL;
}

static CUresult managed_allocate(CUdeviceptr *address, size_t size, unsigned flags) {
    MAY_FAIL("cuMemAllocManaged");
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL, CUDA_ERROR_INVALID_VALUE);

    CUresult code = memory_allocate(address, size);
    if (code == CUDA_SUCCESS) allocation_around(*address, size)->is_managed = true;
    return code;
}

static CUresult pinned_allocate(void **address, size_t size, unsigned flags) {
    MAY_FAIL("cuMemHostAlloc");
    REQUIRE(flags == CU_MEMHOSTALLOC_PORTABLE, CUDA_ERROR_INVALID_VALUE);

    CUdeviceptr start = 0;
    CUresult code = memory_allocate(&start, size);
    if (code == CUDA_SUCCESS) allocation_around(start, size)->is_pinned = true;
    *address = pointer_to(start);
    return code;
}

static CUresult pinned_free(void *address) {
    return memory_free((uintptr_t)address);
}

static CUresult memory_get_info(size_t *free_bytes, size_t *total_bytes) {
    IN_CONTEXT("cuMemGetInfo");
    *free_bytes = MEMORY_BYTES / 2;
    *total_bytes = MEMORY_BYTES;
    return CUDA_SUCCESS;
}

static CUresult pointer_get_attribute(void *value, CUpointer_attribute attribute,
                                      CUdeviceptr address) {
    MAY_FAIL("cuPointerGetAttribute");
    const allocation *block = allocation_around(address, 1);
    REQUIRE(block, CUDA_ERROR_INVALID_VALUE);

    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        REQUIRE(current_device() >= 0, CUDA_ERROR_INVALID_CONTEXT);
        *(CUdeviceptr *)value = address;
        break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)value = block->device; break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)value = block->is_pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)value = block->is_managed; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

static CUresult prefetch(CUdeviceptr start, size_t size, CUdevice device, CUstream stream) {
    ON_STREAM("cuMemPrefetchAsync", stream);
    const allocation *block = allocation_around(start, size);
    REQUIRE(block && block->is_managed, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(is_device(device) || device == CU_DEVICE_CPU, CUDA_ERROR_INVALID_DEVICE);
    return CUDA_SUCCESS;
}

static CUresult copy_box(const CUDA_MEMCPY3D *copy, CUstream stream) {
    ON_STREAM("cuMemcpy3DAsync", stream);
    REQUIRE(copy->srcPitch >= copy->WidthInBytes && copy->srcHeight >= copy->Height &&
                copy->dstPitch >= copy->WidthInBytes && copy->dstHeight >= copy->Height,
            CUDA_ERROR_ILLEGAL_ADDRESS);

    bool from_host = copy->srcMemoryType == CU_MEMORYTYPE_HOST;
    bool to_host = copy->dstMemoryType == CU_MEMORYTYPE_HOST;
    const char *from = from_host ? copy->srcHost : pointer_to(copy->srcDevice);
    char *to = to_host ? copy->dstHost : pointer_to(copy->dstDevice);
    for (size_t slice = 0; slice < copy->Depth; slice++)
        for (size_t row = 0; row < copy->Height; row++)
            memcpy(to + (slice * copy->dstHeight + row) * copy->dstPitch,
                   from + (slice * copy->srcHeight + row) * copy->srcPitch, copy->WidthInBytes);
    return CUDA_SUCCESS;
}

static CUresult copy_to_device(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
    ON_STREAM("cuMemcpyHtoDAsync", stream);
    REQUIRE(is_allocated(to, size), CUDA_ERROR_INVALID_VALUE);
    memcpy(pointer_to(to), from, size);
    return CUDA_SUCCESS;
}

static CUresult copy_to_host(void *to, CUdeviceptr from, size_t size, CUstream stream) {
    ON_STREAM("cuMemcpyDtoHAsync", stream);
    REQUIRE(is_allocated(from, size), CUDA_ERROR_INVALID_VALUE);
    memcpy(to, pointer_to(from), size);
    return CUDA_SUCCESS;
}

static CUresult copy_on_device(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    ON_STREAM("cuMemcpyDtoDAsync", stream);
    REQUIRE(is_allocated(to, size) && is_allocated(from, size), CUDA_ERROR_INVALID_VALUE);
    REQUIRE(to + size <= from || from + size <= to, CUDA_ERROR_INVALID_VALUE);
    memcpy(pointer_to(to), pointer_to(from), size);
    return CUDA_SUCCESS;
}

static CUresult set_elements(CUdeviceptr start, const void *element, size_t size, size_t count) {
    REQUIRE(start % size == 0 && is_allocated(start, count * size), CUDA_ERROR_INVALID_VALUE);
    for (size_t i = 0; i < count; i++) memcpy(pointer_to(start) + i * size, element, size);
    return CUDA_SUCCESS;
}

static CUresult set_bytes(CUdeviceptr start, unsigned char element, size_t count, CUstream stream) {
    ON_STREAM("cuMemsetD8Async", stream);
    return set_elements(start, &element, sizeof element, count);
}

static CUresult set_halves(CUdeviceptr start, unsigned short element, size_t count,
                           CUstream stream) {
    ON_STREAM("cuMemsetD16Async", stream);
    return set_elements(start, &element, sizeof element, count);
}

static CUresult set_words(CUdeviceptr start, unsigned element, size_t count, CUstream stream) {
    ON_STREAM("cuMemsetD32Async", stream);
    return set_elements(start, &element, sizeof element, count);
}

static CUresult set_rows_of_words(CUdeviceptr start, size_t pitch, unsigned element, size_t width,
                                  size_t height, CUstream stream) {
    ON_STREAM("cuMemsetD2D32Async", stream);
    CUresult code = CUDA_SUCCESS;
    for (size_t row = 0; row < height && code == CUDA_SUCCESS; row++)
        code = set_elements(start + row * pitch, &element, sizeof element, width);
    return code;
}

static CUresult stream_create(CUstream *stream, unsigned flags) {
    IN_CONTEXT("cuStreamCreate");
    REQUIRE(flags == CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE);
    *stream = create_object(sizeof **stream);
    return CUDA_SUCCESS;
}

static CUresult stream_destroy(CUstream stream) {
    IN_CONTEXT("cuStreamDestroy");
    return destroy_object(stream);
}

static CUresult stream_synchronize(CUstream stream) {
    ON_STREAM("cuStreamSynchronize", stream);
    return CUDA_SUCCESS;
}

static CUresult stream_get_context(CUstream stream, CUcontext *context) {
    ON_STREAM("cuStreamGetCtx", stream);
    *context = mock_current_context();
    return CUDA_SUCCESS;
}

static CUresult stream_wait_event(CUstream stream, CUevent event, unsigned flags) {
    ON_STREAM("cuStreamWaitEvent", stream);
    return event && flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult event_create(CUevent *event, unsigned flags) {
    IN_CONTEXT("cuEventCreate");
    *event = create_object(sizeof **event);
    (*event)->is_timed = !(flags & CU_EVENT_DISABLE_TIMING);
    return CUDA_SUCCESS;
}

static CUresult event_destroy(CUevent event) {
    IN_CONTEXT("cuEventDestroy");
    return destroy_object(event);
}

static CUresult event_record(CUevent event, CUstream stream) {
    ON_STREAM("cuEventRecord", stream);
    clock_gettime(CLOCK_MONOTONIC, &event->time);
    return CUDA_SUCCESS;
}

static CUresult event_synchronize(CUevent event) {
    IN_CONTEXT("cuEventSynchronize");
    return event ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult event_query(CUevent event) {
    IN_CONTEXT("cuEventQuery");
    return event ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult event_elapsed(float *milliseconds, CUevent start, CUevent end) {
    IN_CONTEXT("cuEventElapsedTime");
    REQUIRE(start->is_timed && end->is_timed, CUDA_ERROR_INVALID_HANDLE);
    *milliseconds = (float)(end->time.tv_sec - start->time.tv_sec) * 1e3F +
                    (float)(end->time.tv_nsec - start->time.tv_nsec) * 1e-6F;
    return CUDA_SUCCESS;
}

static CUresult context_synchronize(void) {
    IN_CONTEXT("cuCtxSynchronize");
    mock.context_waits++;
    return CUDA_SUCCESS;
}

static CUresult context_record_event(CUcontext context, CUevent event) {
    MAY_FAIL("cuCtxRecordEvent");
    REQUIRE(device_of(context) >= 0 && event, CUDA_ERROR_INVALID_HANDLE);
    mock.context_follows++;
    return CUDA_SUCCESS;
}

static CUresult context_wait_event(CUcontext context, CUevent event) {
    MAY_FAIL("cuCtxWaitEvent");
    REQUIRE(device_of(context) >= 0 && event, CUDA_ERROR_INVALID_HANDLE);
    mock.context_leads++;
    return CUDA_SUCCESS;
}

static const entry entries[] = {
    {"cuCtxRecordEvent", 12050, context_record_event},
    {"cuCtxWaitEvent", 12050, context_wait_event},
    ENTRY(cuCtxSynchronize, 2000, context_synchronize),
    ENTRY(cuCtxGetCurrent, 4000, context_get_current),
    ENTRY(cuCtxGetDevice, 2000, context_get_device),
    ENTRY(cuCtxPopCurrent, 4000, context_pop),
    ENTRY(cuCtxPushCurrent, 4000, context_push),
    ENTRY(cuDeviceGet, 2000, device_get),
    ENTRY(cuDeviceGetAttribute, 2000, device_get_attribute),
    ENTRY(cuDeviceGetCount, 2000, device_get_count),
    ENTRY(cuDeviceGetName, 2000, device_get_name),
    ENTRY(cuDevicePrimaryCtxRelease, 11000, primary_release),
    ENTRY(cuDevicePrimaryCtxRetain, 7000, primary_retain),
    ENTRY(cuDeviceTotalMem, 3020, device_total_memory),
    ENTRY(cuDriverGetVersion, 2020, driver_get_version),
    ENTRY(cuEventCreate, 2000, event_create),
    ENTRY(cuEventDestroy, 4000, event_destroy),
    ENTRY(cuEventElapsedTime, 2000, event_elapsed),
    ENTRY(cuEventQuery, 2000, event_query),
    ENTRY(cuEventRecord, 2000, event_record),
    ENTRY(cuEventSynchronize, 2000, event_synchronize),
    ENTRY(cuGetErrorName, 6000, get_error_name),
    ENTRY(cuInit, 2000, init),
    ENTRY(cuMemAlloc, 3020, memory_allocate),
    ENTRY(cuMemAllocManaged, 6000, managed_allocate),
    ENTRY(cuMemFree, 3020, memory_free),
    ENTRY(cuMemFreeHost, 2000, pinned_free),
    ENTRY(cuMemGetInfo, 3020, memory_get_info),
    ENTRY(cuMemHostAlloc, 2020, pinned_allocate),
    ENTRY(cuMemPrefetchAsync, 8000, prefetch),
    ENTRY(cuMemcpy3DAsync, 3020, copy_box),
    ENTRY(cuMemcpyDtoDAsync, 3020, copy_on_device),
    ENTRY(cuMemcpyDtoHAsync, 3020, copy_to_host),
    ENTRY(cuMemcpyHtoDAsync, 3020, copy_to_device),
    ENTRY(cuMemsetD16Async, 3020, set_halves),
    ENTRY(cuMemsetD2D32Async, 3020, set_rows_of_words),
    ENTRY(cuMemsetD32Async, 3020, set_words),
    ENTRY(cuMemsetD8Async, 3020, set_bytes),
    ENTRY(cuPointerGetAttribute, 4000, pointer_get_attribute),
    ENTRY(cuStreamCreate, 2000, stream_create),
    ENTRY(cuStreamDestroy, 4000, stream_destroy),
    ENTRY(cuStreamGetCtx, 9020, stream_get_context),
    ENTRY(cuStreamSynchronize, 2000, stream_synchronize),
    ENTRY(cuStreamWaitEvent, 3020, stream_wait_event),
};

// The only entry, as cuda.h names it: cuGetProcAddress_v2. It refuses what is newer than the
// driver.
__attribute__((visibility("default"))) CUresult
cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                 CUdriverProcAddressQueryResult *symbolStatus) {
    REQUIRE(cudaVersion <= mock.driver_version && flags == CU_GET_PROC_ADDRESS_DEFAULT,
            CUDA_ERROR_INVALID_VALUE);

    *pfn = NULL;
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (strcmp(entries[i].name, symbol) == 0 && cudaVersion >= entries[i].version)
            *pfn = entries[i].function;
    const entry *const lists[] = {program_entries, graph_entries};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const entry *each = lists[i]; each->name; each++)
            if (strcmp(each->name, symbol) == 0 && cudaVersion >= each->version)
                *pfn = each->function;

    if (symbolStatus)
        *symbolStatus = *pfn ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}
