// The driver's functions, found at run time, and failures in its words.
#ifndef LANEWISE_BACKENDS_CUDA_SYMBOLS_H
#define LANEWISE_BACKENDS_CUDA_SYMBOLS_H

#include <lanewise/driver.h>

#include <cuda.h>
#include <cudaTypedefs.h>

// Each function with the version that fixes its signature. None is above 12000, so that one binary
// serves every driver from 12.0 on, whichever toolkit built it.
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuCtxGetCurrent, 4000)                                                                       \
    X(cuCtxGetDevice, 2000)                                                                        \
    X(cuCtxPopCurrent, 4000)                                                                       \
    X(cuCtxPushCurrent, 4000)                                                                      \
    X(cuCtxSynchronize, 2000)                                                                      \
    X(cuDeviceGet, 2000)                                                                           \
    X(cuDeviceGetAttribute, 2000)                                                                  \
    X(cuDeviceGetCount, 2000)                                                                      \
    X(cuDeviceGetName, 2000)                                                                       \
    X(cuDevicePrimaryCtxRelease, 11000)                                                            \
    X(cuDevicePrimaryCtxRetain, 7000)                                                              \
    X(cuDeviceTotalMem, 3020)                                                                      \
    X(cuDriverGetVersion, 2020)                                                                    \
    X(cuEventCreate, 2000)                                                                         \
    X(cuEventDestroy, 4000)                                                                        \
    X(cuEventElapsedTime, 2000)                                                                    \
    X(cuEventQuery, 2000)                                                                          \
    X(cuEventRecord, 2000)                                                                         \
    X(cuEventSynchronize, 2000)                                                                    \
    X(cuFuncGetAttribute, 2020)                                                                    \
    X(cuFuncSetAttribute, 9000)                                                                    \
    X(cuGetErrorName, 6000)                                                                        \
    X(cuGraphAddKernelNode, 10000)                                                                 \
    X(cuGraphCreate, 10000)                                                                        \
    X(cuGraphDestroy, 10000)                                                                       \
    X(cuGraphExecDestroy, 10000)                                                                   \
    X(cuGraphExecKernelNodeSetParams, 10010)                                                       \
    X(cuGraphInstantiateWithFlags, 11040)                                                          \
    X(cuGraphLaunch, 10000)                                                                        \
    X(cuInit, 2000)                                                                                \
    X(cuLaunchKernel, 4000)                                                                        \
    X(cuMemAlloc, 3020)                                                                            \
    X(cuMemAllocManaged, 6000)                                                                     \
    X(cuMemFree, 3020)                                                                             \
    X(cuMemFreeHost, 2000)                                                                         \
    X(cuMemGetInfo, 3020)                                                                          \
    X(cuMemHostAlloc, 2020)                                                                        \
    X(cuMemPrefetchAsync, 8000)                                                                    \
    X(cuMemcpy3DAsync, 3020)                                                                       \
    X(cuMemcpyDtoDAsync, 3020)                                                                     \
    X(cuMemcpyDtoHAsync, 3020)                                                                     \
    X(cuMemcpyHtoDAsync, 3020)                                                                     \
    X(cuMemsetD16Async, 3020)                                                                      \
    X(cuMemsetD2D32Async, 3020)                                                                    \
    X(cuMemsetD32Async, 3020)                                                                      \
    X(cuMemsetD8Async, 3020)                                                                       \
    X(cuModuleGetFunction, 2000)                                                                   \
    X(cuModuleGetGlobal, 3020)                                                                     \
    X(cuModuleLoadData, 2000)                                                                      \
    X(cuModuleUnload, 2000)                                                                        \
    X(cuOccupancyMaxPotentialBlockSize, 6050)                                                      \
    X(cuPointerGetAttribute, 4000)                                                                 \
    X(cuStreamCreate, 2000)                                                                        \
    X(cuStreamDestroy, 4000)                                                                       \
    X(cuStreamGetCtx, 9020)                                                                        \
    X(cuStreamIsCapturing, 10000)                                                                  \
    X(cuStreamSynchronize, 2000)                                                                   \
    X(cuStreamWaitEvent, 3020)                                                                     \
    X(cuThreadExchangeStreamCaptureMode, 10010)

// CUgraphEdgeData of CUDA 12.3, and its numbers.
enum { PROGRAMMATIC_PORT = 1, PROGRAMMATIC_EDGE = 1 };
typedef struct edge_mark {
    unsigned char from_port, to_port, type, reserved[5];
} edge_mark;

// cuda.h renames some of these fields, and every use of them alike.
#define CUDA_FIELD(name, version) PFN_##name##_v##version name;
typedef struct cuda_functions {
    CUDA_FUNCTIONS(CUDA_FIELD)

    // NULL before CUDA 12.5, whose headers a build need not have.
    CUresult (*cuCtxRecordEvent)(CUcontext context, CUevent event);
    CUresult (*cuCtxWaitEvent)(CUcontext context, CUevent event);

    // cuGraphAddDependencies, as it is from CUDA 12.3 on. NULL before.
    CUresult (*add_marked_edges)(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                 const edge_mark *marks, size_t count);
} cuda_functions;

extern cuda_functions cuda;

// Fills `cuda` and starts the driver on the first call. Later calls give the same answer.
lw_status cuda_start(lw_driver_error *error);

// Names `call` and the code in `error`, and gives the status that stands for the code.
lw_status cuda_failure(CUresult code, const char *call, lw_driver_error *error);

static inline lw_status cuda_check(CUresult code, const char *call, lw_driver_error *error) {
    return code == CUDA_SUCCESS ? LW_OK : cuda_failure(code, call, error);
}

#define CALL(error, function, ...) cuda_check(cuda.function(__VA_ARGS__), #function, error)

#endif
