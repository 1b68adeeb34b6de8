// The parameters of a pass's kernel: the operands' buffers, the flag, the signals and one struct.
//
// The struct starts with a head, which each lowering lays out and which starts with a run_state.
// Its tail has the operands' offsets, their strides, the reach of their rows and the scalars.
#ifndef LANEWISE_KERNELS_IR_PARAMETERS_H
#define LANEWISE_KERNELS_IR_PARAMETERS_H

#include "core/base/text.h"
#include "kernels/ir/pass.h"

typedef struct extras {
    bool has_flag, has_signals;
    bool arguments_in_memory; // A buffer and an offset take the place of the struct.
} extras;

size_t tail_bytes(const pass *p, bool has_places);

// Defines PARAMETERS for LW_KERNEL, and BIND_BUFFERS(t), which sets `t.data`.
void generate_parameters(const pass *p, extras has, text *out);

// Device files take their parameters as macros.
static inline void define(const char *name, long long number, text *out) {
    text_format(out, "#define %s %lld\n", name, number);
}

#endif
