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
#define LW_KERNEL(name, group_size, PARAMETERS)                                                    \
    extern "C" __global__ void __launch_bounds__(group_size)                                       \
        name(PARAMETERS(LW_PARAMETER, LW_COMMA))

#define lw_item_id() ((uint32_t)threadIdx.x)
#define lw_group_id() ((uint32_t)blockIdx.x)
#define lw_barrier() __syncthreads()

#define lw_multiply_high(a, b) __umulhi(a, b)
#define lw_popcount(word) ((uint32_t)__popc(word))
#define lw_atomic_increment(counter) atomicAdd(counter, 1U)
#define lw_atomic_store(counter, value) atomicExch(counter, value)
#define lw_signal_load(signal) (*(volatile uint64_t *)(signal))
#define lw_signal_store(signal, value) (*(volatile uint64_t *)(signal) = (value))
#define lw_shuffle(word, lane) __shfl_sync(0xffffffffU, word, lane)
#define lw_ballot(condition) __ballot_sync(0xffffffffU, condition)
#define lw_warp_barrier() __syncwarp()

LW_FUNCTION void lw_prefetch(const char *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// The lanes whose lowest byte equals this lane's. A vote for each bit is quicker than `match`.
LW_FUNCTION uint32_t lw_match_byte(uint32_t byte) {
    uint32_t peers = ~0U;
    LW_UNROLL for (uint32_t bit = 1; bit < 256; bit *= 2) {
        uint32_t alike;
        asm volatile("{ .reg .pred is_set; setp.ne.u32 is_set, %1, 0;"
                     "  vote.sync.ballot.b32 %0, is_set, -1; @!is_set not.b32 %0, %0; }"
                     : "=r"(alike)
                     : "r"(byte & bit));
        peers &= alike;
    }
    return peers;
}

LW_FUNCTION float lw_widen_half(uint16_t bits) {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
    return wide;
}

LW_FUNCTION uint16_t lw_narrow_to_half(float wide) {
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(wide));
    return bits;
}

#define LW_HALF_TO_FLOAT lw_widen_half
#define LW_FLOAT_TO_HALF lw_narrow_to_half
