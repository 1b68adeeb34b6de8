// What the files of the mock driver share.
#ifndef LANEWISE_TESTS_BACKENDS_MOCK_MOCK_PARTS_H
#define LANEWISE_TESTS_BACKENDS_MOCK_MOCK_PARTS_H

#include "core/base/count_of.h"
#include "tests/backends/mock/mock_cuda.h"

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string.h>

#define REQUIRE(condition, code)                                                                   \
    do {                                                                                           \
        if (!(condition)) return code;                                                             \
    } while (0)

#define MAY_FAIL(call)                                                                             \
    REQUIRE(!mock.failing_call || strcmp(mock.failing_call, call) != 0, (CUresult)mock.failing_code)

#define IN_CONTEXT(call)                                                                           \
    REQUIRE(current_device() >= 0, CUDA_ERROR_INVALID_CONTEXT);                                    \
    MAY_FAIL(call)

// The default stream would not be ordered with the others.
#define ON_STREAM(call, stream)                                                                    \
    IN_CONTEXT(call);                                                                              \
    REQUIRE(stream, CUDA_ERROR_INVALID_HANDLE)

// The conditional makes the compiler compare each function with the signature of its version.
#define ENTRY(name, version, function)                                                             \
    { #name, version, 1 ? (function) : (PFN_##name##_v##version)0 }

enum { MAX_GROUP_SIZE = 1024, MAX_GROUPS_Y = 65535, MAX_LOCAL_BYTES = 227 << 10 };

typedef struct entry {
    const char *name;
    int version;
    void *function;
} entry;

// Modules, kernels and launches, and graphs. The last entry of each has no name.
extern const entry program_entries[], graph_entries[];

bool is_valid_launch(const CUDA_KERNEL_NODE_PARAMS_v1 *launch);

// The device whose primary context is current, or -1.
CUdevice current_device(void);

// These keep the count of live objects.
void *create_object(size_t size);
CUresult destroy_object(void *object);
CUresult memory_allocate(CUdeviceptr *address, size_t size);
CUresult memory_free(CUdeviceptr address);

#endif
