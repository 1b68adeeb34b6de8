
// What raw kernels add to the dialect.
#ifdef LW_RAW

#define LW_RAW_KERNEL(name, PARAMETERS) __kernel void name(PARAMETERS(LW_PARAMETER, LW_COMMA))
#define LW_FILLED __constant const

// The type that is pointed at decides the alignment.
#define LW_LOCAL_ARGUMENT __local uint4 *
#define LW_LOCAL_ADDRESS(argument) (argument)

typedef int lw_place;
enum { lw_here };

#define LW_ITEM_ID(axis) get_local_id(axis)
#define LW_GROUP_ID(axis) get_group_id(axis)
#define LW_GROUP_SIZE(axis) get_local_size(axis)
#define LW_GROUP_COUNT(axis) get_num_groups(axis)
#define LW_FULL_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#endif

// What raw kernels and scatters that combine add to it.
#ifdef LW_ATOMICS

// OpenCL C has no float atomics. A loop swaps the sum in, and its first guess is zero.
#define LW_OVERLOAD static inline __attribute__((overloadable))
#define LW_FLOAT_ATOMIC(T, Bits, swap, space)                                                      \
    LW_OVERLOAD T lw_add_to(space T *at, T value) {                                                \
        Bits seen = 0, guess;                                                                      \
        do {                                                                                       \
            guess = seen;                                                                          \
            seen = swap((space Bits *)at, guess, as_##Bits(as_##T(guess) + value));                \
        } while (seen != guess);                                                                   \
        return as_##T(seen);                                                                       \
    }

#define LW_ATOMIC(name, function, T, space)                                                        \
    LW_OVERLOAD T name(space T *at, T value) {                                                     \
        return function(at, value);                                                                \
    }
#define LW_INTEGER_ATOMICS(T, prefix, space)                                                       \
    LW_ATOMIC(lw_add_to, prefix##_add, T, space)                                                   \
    LW_ATOMIC(lw_min_to, prefix##_min, T, space)                                                   \
    LW_ATOMIC(lw_max_to, prefix##_max, T, space)                                                   \
    LW_ATOMIC(lw_and_to, prefix##_and, T, space)                                                   \
    LW_ATOMIC(lw_or_to, prefix##_or, T, space)                                                     \
    LW_ATOMIC(lw_xor_to, prefix##_xor, T, space)                                                   \
    LW_ATOMIC(lw_swap, prefix##_xchg, T, space)                                                    \
    LW_OVERLOAD T lw_swap_if(space T *at, T expected, T value) {                                   \
        return prefix##_cmpxchg(at, expected, value);                                              \
    }

LW_INTEGER_ATOMICS(int, atomic, __global)
LW_INTEGER_ATOMICS(int, atomic, __local)
LW_INTEGER_ATOMICS(uint, atomic, __global)
LW_INTEGER_ATOMICS(uint, atomic, __local)
LW_FLOAT_ATOMIC(float, uint, atomic_cmpxchg, __global)
LW_FLOAT_ATOMIC(float, uint, atomic_cmpxchg, __local)

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
LW_INTEGER_ATOMICS(long, atom, __global)
LW_INTEGER_ATOMICS(long, atom, __local)
LW_INTEGER_ATOMICS(ulong, atom, __global)
LW_INTEGER_ATOMICS(ulong, atom, __local)
#ifdef cl_khr_fp64
LW_FLOAT_ATOMIC(double, ulong, atom_cmpxchg, __global)
LW_FLOAT_ATOMIC(double, ulong, atom_cmpxchg, __local)
#endif
#endif

// A value takes the type of its target first, so that exactly one overload fits. The sum has that
// type without an address space.
#define LW_LIKE(at, value) ((__typeof__(*(at) + 0))(value))
#define lw_atomic_add(at, value) lw_add_to(at, LW_LIKE(at, value))
#define lw_atomic_min(at, value) lw_min_to(at, LW_LIKE(at, value))
#define lw_atomic_max(at, value) lw_max_to(at, LW_LIKE(at, value))
#define lw_atomic_and(at, value) lw_and_to(at, LW_LIKE(at, value))
#define lw_atomic_or(at, value) lw_or_to(at, LW_LIKE(at, value))
#define lw_atomic_xor(at, value) lw_xor_to(at, LW_LIKE(at, value))
#define lw_atomic_exchange(at, value) lw_swap(at, LW_LIKE(at, value))
#define lw_atomic_compare_exchange(at, expected, value)                                            \
    lw_swap_if(at, LW_LIKE(at, expected), LW_LIKE(at, value))

#endif
