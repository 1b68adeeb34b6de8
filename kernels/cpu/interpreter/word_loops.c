// Takes WORD_LOOPS: the name of the table for the vector level that this is compiled for.
#include "kernels/cpu/interpreter/word_loops.h"

// An element is `parts` words, which may be aligned to less than their size. Masks keep the choice
// free of branches.
#define DEFINE_LOOPS(size, bits, parts)                                                            \
    typedef uint##bits##_t word##size __attribute__((aligned(1), may_alias));                      \
                                                                                                   \
    static void fill##size(int64_t count, void *result, const void *const *inputs) {               \
        const word##size *element = inputs[0], first = element[0], last = element[(parts)-1];      \
        for (word##size *to = result; count > 0; count--, to += (parts)) {                         \
            to[0] = first;                                                                         \
            to[(parts)-1] = last;                                                                  \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void choose##size(int64_t count, void *result, const void *const *inputs) {             \
        const uint8_t *conditions = inputs[0];                                                     \
        const word##size *if_true = inputs[1], *if_false = inputs[2];                              \
        for (int64_t i = 0; i < count; i++) {                                                      \
            uint##bits##_t mask = (uint##bits##_t)(0 - (uint##bits##_t)conditions[i]);             \
            for (int64_t k = i * (parts); k < (i + 1) * (parts); k++)                              \
                ((word##size *)result)[k] = (if_true[k] & mask) | (if_false[k] & ~mask);           \
        }                                                                                          \
    }

DEFINE_LOOPS(1, 8, 1)
DEFINE_LOOPS(2, 16, 1)
DEFINE_LOOPS(4, 32, 1)
DEFINE_LOOPS(8, 64, 1)
DEFINE_LOOPS(16, 64, 2)

const word_loops WORD_LOOPS = {{fill1, fill2, fill4, fill8, fill16},
                               {choose1, choose2, choose4, choose8, choose16}};
