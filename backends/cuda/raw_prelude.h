
// What raw kernels add to the dialect.
#ifdef LW_RAW

#define LW_RAW_KERNEL(name, PARAMETERS)                                                            \
    extern "C" __global__ void name(PARAMETERS(LW_PARAMETER, LW_COMMA))
#define LW_HOST_FILLED __constant__

extern __shared__ __align__(16) char lw_dynamic_block[];
#define LW_LOCAL_ARGUMENT uint32_t
#define LW_LOCAL_ADDRESS(argument) (lw_dynamic_block + (argument))

typedef int lw_place;
enum { lw_here };

#define LW_ALONG(axis, ids) ((axis) == 0 ? ids.x : (axis) == 1 ? ids.y : ids.z)
#define LW_ITEM_ID(axis) LW_ALONG(axis, threadIdx)
#define LW_GROUP_ID(axis) LW_ALONG(axis, blockIdx)
#define LW_GROUP_SIZE(axis) LW_ALONG(axis, blockDim)
#define LW_GROUP_COUNT(axis) LW_ALONG(axis, gridDim)
#define LW_FULL_BARRIER() __syncthreads()
#define LW_WARP_SHUFFLE(members, word, lane) __shfl_sync(members, word, lane)
#define LW_WARP_BALLOT(members, condition) __ballot_sync(members, condition)

#endif

// What raw kernels and scatters that combine add to it.
#ifdef LW_ATOMICS

// CUDA has some operations only for the type `As`, whose bits give the same result.
#define LW_ATOMIC(name, function, T, As)                                                           \
    LW_FUNCTION T lw_atomic_##name(T *at, T value) {                                               \
        return (T)function((As *)at, (As)value);                                                   \
    }
#define LW_INTEGER_ATOMICS(T, Unsigned)                                                            \
    LW_ATOMIC(add, atomicAdd, T, Unsigned)                                                         \
    LW_ATOMIC(min, atomicMin, T, T)                                                                \
    LW_ATOMIC(max, atomicMax, T, T)                                                                \
    LW_ATOMIC(and, atomicAnd, T, Unsigned)                                                         \
    LW_ATOMIC(or, atomicOr, T, Unsigned)                                                           \
    LW_ATOMIC(xor, atomicXor, T, Unsigned)                                                         \
    LW_ATOMIC(exchange, atomicExch, T, Unsigned)                                                   \
    LW_FUNCTION T lw_atomic_compare_exchange(T *at, T expected, T value) {                         \
        return (T)atomicCAS((Unsigned *)at, (Unsigned)expected, (Unsigned)value);                  \
    }

LW_INTEGER_ATOMICS(int32_t, uint32_t)
LW_INTEGER_ATOMICS(uint32_t, uint32_t)
LW_INTEGER_ATOMICS(int64_t, uint64_t)
LW_INTEGER_ATOMICS(uint64_t, uint64_t)
LW_ATOMIC(add, atomicAdd, float, float)
#if __CUDA_ARCH__ >= 600
LW_ATOMIC(add, atomicAdd, double, double)
#endif

#endif
