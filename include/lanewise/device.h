// Finding and opening devices, and what they report.
#ifndef LANEWISE_DEVICE_H
#define LANEWISE_DEVICE_H

#include <lanewise/base.h>

// A device, together with the stream on which work made through this handle runs.
typedef struct lw_device lw_device;

// Arrays, buffers, streams and events keep their device open too. The release of the last handle
// that does so waits until the device's work has finished.
LW_API lw_device *lw_device_retain(lw_device *device);
LW_API void lw_device_release(lw_device *device);
LW_DEFINE_AUTO(lw_device)

// Opens the device called "BACKEND" or "BACKEND:INDEX", in any letter case: "cuda", "opencl:1".
// NULL or "" stands for LANEWISE_BACKEND or, where that is unset or empty, for the first of: a
// CUDA device, an OpenCL GPU, the host, an OpenCL CPU. A named device that is unusable is an
// error, never a fallback. Opening a device twice gives the same device and the same stream.
LW_API lw_device *lw_device_open(const char *name);

// For processes that share a machine's GPUs, each with its own `turn` from 0 on. As lw_device_open,
// but a name without an index takes the backend's GPUs in turn, or all of its devices if it has no
// GPU. Without a name, the backend is the first that lists a device. No other device is opened, and
// a refusal is an error.
LW_API lw_device *lw_device_open_in_turn(const char *name, int32_t turn);

// 1 if the two handles stand for one device, whatever their streams; else 0, also for NULL.
LW_API int32_t lw_device_equal(const lw_device *a, const lw_device *b);

// The name that opens the device ("cuda:0") and its maker's name for it ("NVIDIA H100").
// Both live as long as the handle.
LW_API const char *lw_device_name(const lw_device *device);
LW_API const char *lw_device_model(const lw_device *device);

// A fixed fact about the device, by name. An unknown one is LW_ERROR_ARGUMENT, here and below.
//   "gpu", "float64"       1 or 0
//   "memory_bytes"         all of its memory
//   "max_buffer_bytes"     the largest single allocation
//   "compute_units"        multiprocessors or cores
//   "max_group_size"       the most threads in a group of a kernel
//   "local_memory_bytes"   the memory that a group shares
//   "constant_bytes"       the constant memory that a program may declare
//   "atomics64"            1 if raw kernels have atomics on 64-bit integers, else 0
//   "dlpack_type"          DLPack's number for its kind of memory, or 0 if there is none
//   "host_memory"          1 if the host can use all of its memory, at native.h's addresses
//   "cuda_memory"          1 if those addresses are CUDA's, as a CUDA-aware MPI takes them
//   "numbered_streams"     1 if DLPack has numbers for its streams
LW_API lw_status lw_device_property(const lw_device *device, const char *name, int64_t *value);

// A count that the device keeps while it is open, by name:
//   "launches"             kernels launched
//   "replays"              chains of those that were queued by one call, as a CUDA graph
//   "interpreted_launches" launches that the host ran without compiled code
//   "library_products"     batches of matrix products given to the backend's library
//   "compiles"             programs built from source, in the background too
//   "memory_cache_hits"    kernels that were loaded already
//   "memory_cache_misses"  kernels that were new: compiled, found on disk or interpreted
//   "disk_cache_hits"      programs loaded from the disk cache
//   "saved_kernel_hits"    programs loaded from the folder of saved kernels
//   "saved_kernel_misses"  programs that were looked for there in vain
//   "allocated_bytes"      the sizes of all buffers ever made, temporary ones too
//   "live_bytes"           the sizes of the buffers that exist now
//   "driver_allocations"   allocations that the pool could not serve by itself
//   "pool_bytes"           the memory that the pool holds now, in use or not
//   "pool_cached_bytes"    the part of that which no buffer uses
//   "pool_peak_bytes"      the most of it that has been in use at once
//   "pool_limit_bytes"     the most that the pool may hold
LW_API lw_status lw_device_counter(const lw_device *device, const char *name, int64_t *value);

// The counters, for a binding to list. The names live as long as the process.
LW_API int32_t lw_counter_count(void);
LW_API const char *lw_counter_name(int32_t index);

// The number of backends known, usable or not, and the name of each, which lives as long as the
// process. The standard ones are always listed, so that the next call can say why one is missing.
// The count is 0 after a failure.
LW_API int32_t lw_backend_count(void);
LW_API const char *lw_backend_name(int32_t index);

// Counts a backend's devices. One that is unusable, or has none, fails and gives the reason. A NULL
// name acts as a NULL handle does.
LW_API lw_status lw_backend_device_count(const char *backend, int32_t *count);

// Saved kernels let a program run where there is no compiler: see docs/shipping.md. These two calls
// are for the whole process, and are LW_ERROR_ARGUMENT while any device is open. The latest counts,
// and a folder of "" undoes it. LANEWISE_SAVE_KERNELS, which `lanewise ship` sets, overrides both.
// The folder holds code, so it is LW_ERROR_FILE if another user could have written it.

// Adds each kernel that the process comes to use to `folder`, which is created if need be. If one
// cannot be saved, the call that needs it fails. `processors` lists those that the host's kernels
// are for, as in "x86-64-v4,x86-64", and is checked when that device opens. NULL or "" serves every
// processor of the architecture.
LW_API lw_status lw_save_kernels(const char *folder, const char *processors);

// Looks for each kernel in `folder` before compiling it, in place of LANEWISE_KERNELS. Nothing is
// written there.
LW_API lw_status lw_use_saved_kernels(const char *folder);

#endif
