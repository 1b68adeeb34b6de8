// A libcuda.so.1 that pretends to have H100s, so that the real plugin and the real NVRTC run on a
// machine without a GPU. Memory is the host's and kernels do nothing, but calls are checked as the
// driver would check them. The types are those behind cuda.h's, which this header does without.
#ifndef LANEWISE_TESTS_MOCK_CUDA_H
#define LANEWISE_TESTS_MOCK_CUDA_H

#include <stdbool.h>

// A test may change the first group at any time.
typedef struct mock_state {
    int driver_version;        // 13000 for CUDA 13.0.
    int architecture;          // 90 for sm_90.
    int device_count;          // Up to 8. Each reaches the others' memory, as with peer access.
    unsigned taken_devices;    // A bit for each that another process holds in exclusive mode.
    bool refuses_ptx;          // As a driver does that is older than NVRTC.
    bool lacks_managed_access; // As on Windows: the host cannot use it while kernels run.
    bool is_capturing;         // The application captures every stream.
    const char *failing_call;  // This function fails with `failing_code`.
    int failing_code;
    void (*on_launch)(const unsigned groups[3], const unsigned group_size[3], void **arguments);

    _Atomic int live_objects; // Context references, allocations, streams, events and modules.
    _Atomic int cubins_loaded;
    _Atomic int ptx_loaded;
    _Atomic int contexts_pushed;
    _Atomic int early_edges, patched_nodes; // Of graphs.

    // Calls of cuCtxSynchronize, cuCtxRecordEvent and cuCtxWaitEvent.
    _Atomic int context_waits, context_follows, context_leads;
} mock_state;

#pragma GCC visibility push(default)

extern mock_state mock;

// The calling thread's stack of contexts, as an application would use it. The primary one is the
// first device's.
void *mock_primary_context(void);
void *mock_current_context(void);
void mock_push_context(void *context);

#pragma GCC visibility pop

#endif
