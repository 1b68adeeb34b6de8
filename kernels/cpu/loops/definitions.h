// What the generated files define their loops with. It follows the host's prelude.
#ifndef LANEWISE_KERNELS_CPU_LOOPS_DEFINITIONS_H
#define LANEWISE_KERNELS_CPU_LOOPS_DEFINITIONS_H

// A result may replace its own inputs, but never those of another element.
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

// For the expressions below: the current element of input k, and an input that is a whole_row.
#define ELEMENT(type, k) ((const type *)inputs[k])[i]
#define WHOLE(type, k) *(const type *)inputs[k]

// An element_loop with results of `type`.
#define LOOP(name, type, ...)                                                                      \
    void name(int64_t count, void *result, const void *const *restrict inputs) {                   \
        INDEPENDENT for (int64_t i = 0; i < count; i++) {                                          \
            type value = __VA_ARGS__;                                                              \
            ((type *)result)[i] = value;                                                           \
        }                                                                                          \
    }

enum { MENDED_AT_ONCE = 128 };

// The same for a function whose slow path would keep the loop from vectorising. `usual` gives what
// `exact` does unless `is_rare`. All inputs are of `type`. Where some are rare, the usual results
// go to a buffer first, since they could replace the inputs.
#define LOOP_WITH_RARE_CASES(name, type, arity, usual, is_rare, exact)                             \
    __attribute__((noinline)) static LOOP(name##_usual, type, usual);                              \
                                                                                                   \
    static void name##_mended(int64_t count, type *result, const void *const *inputs) {            \
        type values[MENDED_AT_ONCE];                                                               \
        name##_usual(count, values, inputs);                                                       \
        for (int64_t i = 0; i < count; i++) result[i] = (is_rare) ? (exact) : values[i];           \
    }                                                                                              \
                                                                                                   \
    void name(int64_t count, void *result, const void *const *inputs) {                            \
        int32_t has_rare = 0;                                                                      \
        for (int64_t i = 0; i < count; i++) has_rare |= (is_rare);                                 \
        if (!has_rare) return name##_usual(count, result, inputs);                                 \
                                                                                                   \
        for (int64_t first = 0; first < count; first += MENDED_AT_ONCE) {                          \
            const void *rest[arity];                                                               \
            for (int k = 0; k < arity; k++) rest[k] = (const type *)inputs[k] + first;             \
            name##_mended(count - first < MENDED_AT_ONCE ? count - first : MENDED_AT_ONCE,         \
                          (type *)result + first, rest);                                           \
        }                                                                                          \
    }

#endif
