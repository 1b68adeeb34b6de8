// One level of one stage of a pass, on its way to becoming the two loops over a box.
//
// Instruction 7 leaves its result in `v7`. Its operand lies at `at7` and its home at `home7`, and
// what waits for the end of a strip does so in `strip7`. Element `i` of a strip is element
// `start + i` of row `h`.
#ifndef LANEWISE_KERNELS_CPU_EMIT_BOX_CODE_H
#define LANEWISE_KERNELS_CPU_EMIT_BOX_CODE_H

#include "core/base/text.h"
#include "core/types/dtype.h"
#include "kernels/cpu/moves.h"
#include "kernels/cpu/variant.h"

typedef struct box_code {
    const nest_program *program;
    const pass *pass;
    const schedule *when;
    const nest_variant *variant;
    level level;

    const move *moves, *end;
    int32_t stage;
    bool varies[MAX_INSTRUCTIONS]; // In the inner loop. All else is computed ahead of that.
    bool is_direct, is_serial;     // See device/direct.h.
    bool is_busiest;               // It keeps cursors and outboxes moving.
    bool has_strips;
    int pace_bytes; // Not zero if several vectors are to go side by side: see boxes.h.
    bool guesses;   // It takes the usual path of each function first, and a strip again if need be.
    const move *straight; // The store that needs no outbox, or NULL: see device/straight.h.
    text *out;
} box_code;

#define EACH_MOVE(m, here) for (const move *m = (here)->moves; m < (here)->end; m++)

static inline const instruction *instruction_of(const box_code *here, value i) {
    return &here->pass->instructions[i];
}

static inline const char *type_of(const box_code *here, value i) {
    return dtype_of(instruction_of(here, i)->dtype)->c_name;
}

static inline int size_of(const box_code *here, value i) {
    return dtype_of(instruction_of(here, i)->dtype)->size;
}

static inline int operand_of(const box_code *here, value i) {
    return (int)instruction_of(here, i)->subject;
}

static inline const nest_access *access_of(const box_code *here, value i) {
    return &here->variant->accesses[operand_of(here, i)];
}

static inline bool uses_operand(const box_code *here, const move *m) {
    return m->site == IN_OPERAND && has_operand(instruction_of(here, m->owner));
}

static inline bool is_of(const box_code *here, const move *m, opcode code) {
    return m->site == IN_OPERAND && instruction_of(here, m->owner)->opcode == code;
}

// Whether it writes into an outbox.
static inline bool is_streamed(const box_code *here, const move *m) {
    return is_of(here, m, OP_STORE) && has_outbox(access_of(here, m->owner));
}

// Decides the shape of the loops, from the members up to `end`.
void shape_loops(box_code *here);

// Whether a function takes its usual path, if the code `guesses`.
bool is_guessed(const box_code *here, const move *m);

bool waits_in_strip(const box_code *here, const move *m);

// What the moves need before the loops.
void declare_moves(const box_code *here);

// Where an element lies in its operand. Unless it `varies`, it is the first of the row.
void add_address(const box_code *here, value i, bool varies);

// The same as an expression that reads or takes it, at any site but a fold's home for a write.
void add_element(const box_code *here, const move *m, bool varies);

// The statements of a move that gives a value, and of a write.
void add_value(const box_code *here, const move *m, bool guesses);
void add_write(const box_code *here, const move *m);

// Either of those, within the inner loop of a direct stage.
void add_element_move(const box_code *here, const move *m);

void add_operator_name(const box_code *here, value fold);

// Gives a scan its value, from two expressions.
void add_prefixed(const box_code *here, value scan, const char *before, const char *in_piece);

// For a store that is streamed, these point its strip of `count` elements into its outbox, and send
// that on.
void take_room(const box_code *here, const move *m, const char *count);
void send_outbox(const box_code *here, const move *m);

// One of device/straight.h, for the store that is `straight`.
void add_straight_macro(const box_code *here, const char *name);

void add_serial_loops(const box_code *here);

// Scatters a strip.
void add_scatter(const box_code *here, value i);

#endif
