// The portable dialect in OpenCL C 1.2. The driver defines LW_PTX where inline PTX is taken.

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;

#define LW_FUNCTION static inline __attribute__((always_inline))
#define LW_CONSTANT __constant
#define LW_GLOBAL __global
#define LW_LOCAL __local
#define LW_LOCAL_DATA __local
#define LW_UNROLL _Pragma("unroll")
#define LW_MATH(name, x) name

#define LW_PARAMETER(index, type, name) type name
#define LW_COMMA() ,
#define LW_KERNEL(name, group_size, PARAMETERS)                                                    \
    __kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void name(                    \
        PARAMETERS(LW_PARAMETER, LW_COMMA))

#define lw_item_id() ((uint32_t)get_local_id(0))
#define lw_group_id() ((uint32_t)get_group_id(0))
#define lw_barrier() barrier(CLK_LOCAL_MEM_FENCE)

#define lw_multiply_high(a, b) mul_hi((uint32_t)(a), (uint32_t)(b))
#define lw_popcount(word) popcount((uint32_t)(word))
#define lw_atomic_increment(counter) atomic_inc(counter)
#define lw_atomic_store(counter, value) atomic_xchg(counter, value)

#ifdef LW_PTX

#define lw_signal_load(signal) (*(volatile __global uint64_t *)(signal))
#define lw_signal_store(signal, value) (*(volatile __global uint64_t *)(signal) = (value))

LW_FUNCTION uint32_t lw_shuffle(uint32_t word, uint32_t lane) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
    return word;
}

LW_FUNCTION void lw_prefetch(__global const char *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

LW_FUNCTION uint32_t lw_ballot(uint32_t condition) {
    asm volatile("{ .reg .pred holds; setp.ne.u32 holds, %0, 0;"
                 "  vote.sync.ballot.b32 %0, holds, -1; }"
                 : "+r"(condition));
    return condition;
}

LW_FUNCTION void lw_warp_barrier(void) {
    asm volatile("bar.warp.sync -1;" ::: "memory");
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

#else

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define lw_signal_load(signal) atom_add(signal, 0UL)
#define lw_signal_store(signal, value) atom_xchg(signal, value)
#endif

#define lw_prefetch(address) prefetch(address, 1)

#endif
