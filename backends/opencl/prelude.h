// The portable dialect in OpenCL C 1.2. The driver defines LW_PTX where inline PTX is taken, and
// LW_POCL for PoCL.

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

// Intel's compiler for CPUs, which alone has this extension, drops a complex product's terms that
// have a constant factor of zero, and with them NaNs and signs. This hides the pattern from it.
#if defined(cl_intel_vec_len_hint) && defined(__has_builtin)
#if __has_builtin(__builtin_elementwise_canonicalize)
#define lw_unfused(product) __builtin_elementwise_canonicalize(product)
#endif
#endif

#define LW_PARAMETER(index, type, name) type name
#define LW_COMMA() ,
#define LW_KERNEL(name, group_size, PARAMETERS)                                                    \
    __kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void name(                    \
        PARAMETERS(LW_PARAMETER, LW_COMMA))

#define lw_item_id() ((uint32_t)get_local_id(0))
#define lw_group_id() ((uint32_t)get_group_id(0))
#define lw_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define lw_memory_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define lw_multiply_high(a, b) mul_hi((uint32_t)(a), (uint32_t)(b))
#define lw_popcount(word) popcount((uint32_t)(word))
#define lw_atomic_increment(counter) atomic_inc(counter)
#define lw_atomic_store(counter, value) atomic_xchg(counter, value)

#ifndef LW_PTX

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define lw_signal_load(signal) atom_add(signal, 0UL)
#define lw_signal_store(signal, value) atom_xchg(signal, value)
#endif

// PoCL's own prefetch does nothing.
#if defined(LW_POCL) && defined(__x86_64__)
typedef uint4 lw_loose_sixteen __attribute__((aligned(1)));
#define lw_prefetch(address) __builtin_prefetch((const char *)(ulong)(address))
#define lw_stream_store(to, from)                                                                  \
    __builtin_nontemporal_store((uint4) * (const lw_loose_sixteen *)(from), (__global uint4 *)(to))
#define lw_stream_fence() __builtin_ia32_sfence()
#else
#define lw_prefetch(address) prefetch(address, 1)
#endif

#endif
