// A pass: one flat expression over one iteration space, which runs as one kernel where it can.
#ifndef LANEWISE_KERNELS_IR_PASS_H
#define LANEWISE_KERNELS_IR_PASS_H

#include "kernels/ir/fault.h"
#include "kernels/ir/layout.h"
#include "kernels/ir/operator.h"
#include "kernels/ir/slots.h"

#include <stddef.h>

// What a pass has room for. Each scalar is an instruction, and takes a multiple of 8 bytes.
enum { MAX_INSTRUCTIONS = 1024, MAX_OPERANDS = 72, MAX_SCALAR_BYTES = 4096 };

// The most elements of a pass that has barriers, and so runs as one group.
enum { MAX_GROUP_ELEMENTS = 1024 };

typedef enum opcode {
    OP_SCALAR,  // A launch argument. `subject` is its offset among the scalars' bytes.
    OP_INDEX,   // The offset that operand `subject` has here, which reads no memory.
    OP_LOAD,    // An element of operand `subject`.
    OP_GATHER,  // The element at the input's place in the operand's row; zero beyond that row.
    OP_WHOLE,   // The operand's one row, for a function that reads it at will.
    OP_CALL,    // A function of the inputs.
    OP_ZIP,     // The struct whose fields are the inputs.
    OP_FIELD,   // The part of a struct that starts at byte `subject`.
    OP_CHECK,   // The first input. Raises fault `subject` unless the second is true.
    OP_REDUCE,  // The total of the input's row.
    OP_SCAN,    // The input's running total here, starting from a second input if there is one.
    OP_STORE,   // Writes the input to operand `subject`.
    OP_SCATTER, // The same at the second input's place, if there is such; maybe by an operator.
    OP_BARRIER, // See pass_barrier. It has no result.
} opcode;

// The number of an instruction, which stands for its result.
typedef uint16_t value;

// Holds no pointer, size or padding: its bytes are part of the kernel's key.
typedef struct instruction {
    uint8_t opcode;
    uint8_t exclusive; // Of a scan.
    uint8_t count;
    uint8_t word; // Of the flag, for an instruction that can_fault. Each has its own.
    lw_dtype dtype;
    uint64_t subject;
    uint64_t fingerprint;       // Of what it calls.
    value inputs[LW_MAX_ARITY]; // Earlier instructions.
} instruction;

typedef struct callee {
    lw_function *function;
    lw_operator *op;
} callee;

// The function, or that of the operator; NULL if there is neither.
static inline const lw_function *callee_function(callee calls) {
    return calls.op ? calls.op->combine : calls.function;
}

// The user's snippet behind it, as a function; or NULL.
static inline lw_function *users_function(callee calls) {
    lw_function *function = calls.op ? calls.op->combine : calls.function;
    if (function && function->lifted) function = function->lifted;
    return function && function->snippet && function->snippet->is_guarded ? function : NULL;
}

// Whether that may fail to compile, or run for any length of time.
static inline bool is_doubtful(callee calls) {
    const lw_function *function = users_function(calls);
    return function && (function->snippet->has_loops || !function->has_run);
}

static inline void callee_retain(callee calls) {
    if (calls.function) lw_function_retain(calls.function);
    if (calls.op) lw_operator_retain(calls.op);
}

static inline void callee_release(callee calls) {
    if (calls.function) lw_function_release(calls.function);
    if (calls.op) lw_operator_release(calls.op);
}

// What lies beyond each element of an operand that is used at computed places: a row that starts
// there. A place is an int32 or int64 that counts along that row. One that is negative or beyond
// the row touches no memory and reports nothing: a gather gives zero bytes, and a scatter skips it.
typedef struct reach {
    int64_t step, length;
} reach;

enum { NO_SLOT = -1, NO_USE = -1 };

typedef struct operand {
    int32_t slot; // NO_SLOT for an index.
    int32_t skew; // That of the slot.
    int32_t use;  // The number of an offset that may differ from run to run, and moves this one.
    lw_dtype dtype;
    bool written;
    bool in_place;  // It overwrites an array's elements, which no launch may leave torn.
    bool is_index;  // Its offset and strides count elements.
    bool per_chunk; // Its last folded axis counts the chunks of a row, not its elements.
    reach row;
    int64_t offset;
    int64_t strides[LW_MAX_DIMS]; // In bytes, for each axis of the pass; zero beyond them.
} operand;

// What decides how the folds that are not exact group their elements. If it is fixed, the tree of
// each follows from this, the shape, `folded`, `reversed`, its operator and the device, and from
// nothing else in the pass. Otherwise the operands decide.
typedef struct fold_order {
    bool is_fixed;
    int32_t widest; // The largest element size among the fold's sources.

    // For each axis, the stride of the source that spans the most memory; 0 where it is broadcast.
    int64_t distances[LW_MAX_DIMS];

    bool has_several_sources; // A scan then takes a smaller tile, which leaves registers for them.
    bool is_of_totals;        // The elements are those of the chunks of a split fold.
} fold_order;

// A tile that is sized for `widest` has no room for elements that are far wider. So each value on
// the way from the sources to the fold makes it at least this much.
static inline int32_t least_widest(int32_t element_size) {
    return element_size > 32 ? (element_size + 15) / 16 : 0;
}

// Its functions and operators must outlive it.
typedef struct pass {
    int32_t ndim;
    int64_t shape[LW_MAX_DIMS];
    axis_set folded; // The axes of a row. All folds of a pass share them.
    bool reversed;   // Folds start at the end of the row.
    fold_order order;

    int32_t instruction_count;
    int32_t after_barrier; // The first instruction after the latest barrier, or 0.
    int32_t operand_count;
    int32_t scalar_bytes; // Each scalar starts at a multiple of 8.
    int32_t flag_words;
    instruction instructions[MAX_INSTRUCTIONS];
    callee callees[MAX_INSTRUCTIONS];
    operand operands[MAX_OPERANDS];

    // Of a scalar: where its bytes lie among those that a run is given. Of what can fault: the
    // caller's.
    int32_t origins[MAX_INSTRUCTIONS];
} pass;

// A pass with no axes and no instructions.
pass *pass_create(void);
void pass_clear(pass *p);
void pass_release(pass *p);
LW_DEFINE_AUTO(pass)

// How far a pass has been built, so that what follows can be taken back.
typedef struct pass_length {
    int32_t instructions, operands, scalar_bytes, flag_words;
} pass_length;

pass_length pass_measure(const pass *p);
void pass_shorten(pass *p, pass_length length);

// The operand in slot `number`, or NO_SLOT, that `where` describes. That may lack the last axes of
// the pass.
void describe_operand(const slot_list *slots, int32_t number, lw_dtype dtype, const layout *where,
                      operand *out);

// Each of these appends an instruction, or finds an equal one. Scalars and reads of memory are
// never merged, since their values and offsets may differ in a later run.
value pass_scalar(pass *p, lw_dtype dtype, int32_t origin);
value pass_index(pass *p, const operand *counted);
value pass_load(pass *p, const operand *from);
value pass_gather(pass *p, const operand *from, value place);
value pass_whole(pass *p, const operand *from);
value pass_call(pass *p, lw_function *function, lw_dtype dtype, int32_t count, const value *inputs);
value pass_zip(pass *p, lw_dtype dtype, int32_t count, const value *fields);
value pass_check(pass *p, value checked, value is_right, fault_reason reason);
value pass_field(pass *p, value of, lw_dtype dtype, int64_t offset);
value pass_reduce(pass *p, lw_operator *op, value elements);
value pass_scan(pass *p, lw_operator *op, bool exclusive, int32_t count, const value *inputs);

// Appends a store, and gives the number of its operand.
int32_t pass_store(pass *p, const operand *to, value stored);

// The same for a scatter, whose `op` may be NULL. Only a CPU takes one that does not commute, whose
// elements may meet along one axis. A single thread then combines them in order.
int32_t pass_scatter(pass *p, const operand *to, lw_operator *op, value stored, value place);

// Makes later loads and gathers see the earlier stores and scatters, and later writes wait for
// earlier reads and writes. It is for a pass of one axis, no folds and at most MAX_GROUP_ELEMENTS.
// Of the earlier values, only scalars and indices may be used after it.
void pass_barrier(pass *p);

// Appends instruction `which` of another pass over the same axes, with new inputs.
value pass_import(pass *p, const pass *from, value which, const value *inputs);

// Makes `into` a copy of `from`, less the instructions that no write needs.
void pass_copy(const pass *from, pass *into);

// Whether all the operators of the pass commute.
bool folds_commute(const pass *p);

// Whether an operand is written in place.
bool writes_in_place(const pass *p);

// Whether the pass calls a snippet of the user's that has loops.
bool calls_loops(const pass *p);

// Whether it does, or reduces so many elements that it should be interruptible too. The time of any
// other pass is bounded by the memory that it writes.
enum { LONG_REDUCE_ELEMENTS = 1 << 30 };
bool may_take_long(const pass *p);

// The first instruction of a kind, or -1.
int32_t find_opcode(const pass *p, opcode wanted);

// Marks the instructions whose results reach a write to slot `written`.
void find_sources(const pass *p, int32_t written, bool *is_source);

static inline bool can_fault(const instruction *in) {
    return in->opcode == OP_CHECK || in->opcode == OP_WHOLE;
}

// Whether the instruction reaches along its operand's row.
static inline bool has_places(const instruction *in) {
    return in->opcode == OP_GATHER || in->opcode == OP_WHOLE || in->opcode == OP_SCATTER;
}

static inline bool has_operand(const instruction *in) {
    return in->opcode == OP_INDEX || in->opcode == OP_LOAD || in->opcode == OP_STORE ||
           has_places(in);
}

static inline bool is_write(const instruction *in) {
    return in->opcode == OP_STORE || in->opcode == OP_SCATTER;
}

static inline bool is_fold(const instruction *in) {
    return in->opcode == OP_REDUCE || in->opcode == OP_SCAN;
}

#endif
