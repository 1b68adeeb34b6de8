// Writes the program of a pass. It depends on nothing but what `program` holds of the
// instructions and the variant, and on the device's prelude.
#ifndef LANEWISE_KERNELS_GPU_EMIT_PROGRAM_H
#define LANEWISE_KERNELS_GPU_EMIT_PROGRAM_H

#include "core/base/text.h"
#include "kernels/gpu/variant.h"
#include "kernels/ir/parameters.h"
#include "kernels/math/declarations.h"

typedef struct program {
    const char *prelude;
    const pass *pass;
    const schedule *when;
    const variant *variant;
} program;

// The whole source, whose kernel is called "pass".
void generate_program(const program *in, text *out);

// After the declarations: a copy of some files of kernels/gpu/device for each instruction with an
// operand or a fold.
void generate_instances(const program *in, text *out);

// Then `values`, and `begin`, `run_tile` and `finish` for kernels/gpu/device/pass.kernel.
void generate_stages(const program *in, text *out);

// The `run_tile` of a tile of several rounds.
void generate_rounds(const program *in, text *out);

// Calls one level of one stage. It is compiled with guards for an edge and, unless those serve all
// tiles, again without.
void call_part(const program *in, int32_t stage, level at, text *out);

// Finishes the reduces of a stage, and goes on to the rows of the next.
void call_ending(const program *in, int32_t stage, text *out);

// What an instruction does for one slot, between its loads and its stores.
void generate_element_statement(const program *in, int32_t i, text *out);

// Whether the slots beyond an edge hold zeros for an operand that is stored in place, and not
// elements that another lane is replacing. But a function with loops might never end for a zero.
static inline bool fills_with_zeros(const program *in) {
    return !calls_loops(in->pass);
}

#endif
