// The portable dialect in CUDA C++, as NVRTC takes it: without headers.

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;

#define LW_FUNCTION static __device__ __forceinline__
#define LW_CONSTANT static __device__
#define LW_GLOBAL
#define LW_LOCAL
#define LW_LOCAL_DATA __shared__
#define LW_UNROLL _Pragma("unroll")
#define LW_MATH(name, x) name

#define LW_PARAMETER(index, type, name) type name
#define LW_COMMA() ,
#ifdef LW_RESIDENT_GROUPS
#define LW_BOUNDS(group_size) __launch_bounds__(group_size, LW_RESIDENT_GROUPS)
#else
#define LW_BOUNDS(group_size) __launch_bounds__(group_size)
#endif

// From sm_90 on, a graph starts a kernel as soon as the groups of the one before it have ended. So
// each first waits for its predecessor's stores, and its symbol tells the backend that it does.
// Starting earlier still, with launch_dependents, spreads groups unevenly and can cost 50%.
// Long kernels gain nothing, and define LW_LATE_START.
#if __CUDA_ARCH__ >= 900 && !defined(LW_LATE_START)
#define LW_REFERENCE(index, type, name) type &name
#define LW_NAME(index, type, name) name
#define LW_KERNEL(name, group_size, PARAMETERS)                                                    \
    LW_FUNCTION void lw_body_##name(PARAMETERS(LW_REFERENCE, LW_COMMA));                           \
    extern "C" __global__ void LW_BOUNDS(group_size)                                               \
        lw_early_##name(PARAMETERS(LW_PARAMETER, LW_COMMA)) {                                      \
        asm volatile("griddepcontrol.wait;" ::: "memory");                                         \
        lw_body_##name(PARAMETERS(LW_NAME, LW_COMMA));                                             \
    }                                                                                              \
    LW_FUNCTION void lw_body_##name(PARAMETERS(LW_REFERENCE, LW_COMMA))
#else
#define LW_KERNEL(name, group_size, PARAMETERS)                                                    \
    extern "C" __global__ void LW_BOUNDS(group_size) name(PARAMETERS(LW_PARAMETER, LW_COMMA))
#endif

#define lw_item_id() ((uint32_t)threadIdx.x)
#define lw_group_id() ((uint32_t)blockIdx.x)
#define lw_barrier() __syncthreads()
#define lw_memory_barrier() __syncthreads()

#define lw_multiply_high(a, b) __umulhi(a, b)
#define lw_popcount(word) ((uint32_t)__popc(word))
#define lw_atomic_increment(counter) atomicAdd(counter, 1U)
#define lw_atomic_store(counter, value) atomicExch(counter, value)

#define LW_PTX (__CUDA_ARCH__ / 100)
