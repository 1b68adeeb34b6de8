#include "kernels/ir/pass.h"

#include "core/base/spares.h"
#include "core/types/dtype.h"

#include <string.h>

static spares spare_passes = {sizeof(pass)};

void pass_clear(pass *p) {
    p->ndim = 0;
    p->folded = 0;
    p->reversed = false;
    p->order = (fold_order){0};
    p->flag_words = 0;
    p->instruction_count = 0;
    p->after_barrier = 0;
    p->operand_count = 0;
    p->scalar_bytes = 0;
}

pass *pass_create(void) {
    pass *p = spares_take(&spare_passes);
    if (p) pass_clear(p);
    return p;
}

void pass_release(pass *p) {
    if (p) spares_put(&spare_passes, p);
}

pass_length pass_measure(const pass *p) {
    return (pass_length){p->instruction_count, p->operand_count, p->scalar_bytes, p->flag_words};
}

void pass_shorten(pass *p, pass_length length) {
    p->instruction_count = length.instructions;
    p->operand_count = length.operands;
    p->scalar_bytes = length.scalar_bytes;
    p->flag_words = length.flag_words;
}

void describe_operand(const slot_list *slots, int32_t number, lw_dtype dtype, const layout *where,
                      operand *out) {
    int32_t skew = number == NO_SLOT ? 0 : slots->all.at[number].skew;
    *out = (operand){number, skew, NO_USE, dtype, .offset = where->offset};
    for (int32_t axis = 0; axis < where->ndim; axis++) out->strides[axis] = where->strides[axis];
}

// An instruction that equals `in` follows its inputs, so a long chain is built in linear time.
static int32_t first_candidate(const pass *p, const instruction *in) {
    if (in->opcode == OP_SCALAR || has_operand(in)) return p->instruction_count;

    int32_t first = p->after_barrier;
    for (int i = 0; i < in->count; i++)
        if (in->inputs[i] >= first) first = in->inputs[i] + 1;
    return first;
}

static value append(pass *p, instruction in, const value *inputs, callee calls) {
    for (int i = 0; i < in.count; i++) in.inputs[i] = inputs[i];
    if (calls.function) in.fingerprint = calls.function->fingerprint;
    if (calls.op) in.fingerprint = calls.op->fingerprint;

    for (int32_t i = first_candidate(p, &in); i < p->instruction_count; i++)
        if (p->instructions[i].opcode == in.opcode &&
            memcmp(&p->instructions[i], &in, sizeof in) == 0)
            return (value)i;

    p->instructions[p->instruction_count] = in;
    p->callees[p->instruction_count] = calls;
    p->origins[p->instruction_count] = 0;
    return (value)p->instruction_count++;
}

static int32_t add_operand(pass *p, const operand *added, bool written) {
    operand *own = &p->operands[p->operand_count];
    *own = *added;
    own->written = written;
    return p->operand_count++;
}

value pass_scalar(pass *p, lw_dtype dtype, int32_t origin) {
    instruction in = {OP_SCALAR, .dtype = dtype, .subject = (uint64_t)p->scalar_bytes};
    p->scalar_bytes += (dtype_of(dtype)->size + 7) / 8 * 8;

    value added = append(p, in, NULL, (callee){0});
    p->origins[added] = origin;
    return added;
}

// Each operand belongs to one instruction, since the kind of access follows from that.
static value append_read(pass *p, instruction in, const operand *from, const value *inputs) {
    in.dtype = from->dtype;
    in.subject = (uint64_t)add_operand(p, from, false);
    return append(p, in, inputs, (callee){0});
}

value pass_index(pass *p, const operand *counted) {
    value index = append_read(p, (instruction){OP_INDEX}, counted, NULL);
    p->operands[p->instructions[index].subject].is_index = true;
    return index;
}

value pass_load(pass *p, const operand *from) {
    return append_read(p, (instruction){OP_LOAD}, from, NULL);
}

value pass_gather(pass *p, const operand *from, value place) {
    return append_read(p, (instruction){OP_GATHER, .count = 1}, from, &place);
}

value pass_whole(pass *p, const operand *from) {
    return append_read(p, (instruction){OP_WHOLE, .word = (uint8_t)p->flag_words++}, from, NULL);
}

value pass_call(pass *p, lw_function *function, lw_dtype dtype, int32_t count,
                const value *inputs) {
    bool is_copy = function == builtin_function(BUILTIN_copy);
    if (is_copy && p->instructions[inputs[0]].dtype == dtype) return inputs[0];

    instruction in = {OP_CALL, .count = (uint8_t)count, .dtype = dtype};
    return append(p, in, inputs, (callee){.function = function});
}

value pass_zip(pass *p, lw_dtype dtype, int32_t count, const value *fields) {
    instruction in = {OP_ZIP, .count = (uint8_t)count, .dtype = dtype};
    return append(p, in, fields, (callee){0});
}

value pass_check(pass *p, value checked, value is_right, fault_reason reason) {
    instruction in = {OP_CHECK, .count = 2, .word = (uint8_t)p->flag_words++,
                      .dtype = p->instructions[checked].dtype, .subject = reason};
    return append(p, in, (value[]){checked, is_right}, (callee){0});
}

value pass_field(pass *p, value of, lw_dtype dtype, int64_t offset) {
    instruction in = {OP_FIELD, .count = 1, .dtype = dtype, .subject = (uint64_t)offset};
    return append(p, in, &of, (callee){0});
}

value pass_reduce(pass *p, lw_operator *op, value elements) {
    instruction in = {OP_REDUCE, .count = 1, .dtype = op->dtype};
    return append(p, in, &elements, (callee){.op = op});
}

value pass_scan(pass *p, lw_operator *op, bool exclusive, int32_t count, const value *inputs) {
    instruction in = {OP_SCAN, exclusive, (uint8_t)count, .dtype = op->dtype};
    return append(p, in, inputs, (callee){.op = op});
}

int32_t pass_store(pass *p, const operand *to, value stored) {
    int32_t number = add_operand(p, to, true);
    instruction in = {OP_STORE, .count = 1, .dtype = to->dtype, .subject = (uint64_t)number};
    append(p, in, &stored, (callee){0});
    return number;
}

int32_t pass_scatter(pass *p, const operand *to, lw_operator *op, value stored, value place) {
    instruction in = {OP_SCATTER, .count = 2, .dtype = to->dtype,
                      .subject = (uint64_t)add_operand(p, to, true)};
    append(p, in, (value[]){stored, place}, (callee){.op = op});
    return (int32_t)in.subject;
}

void pass_barrier(pass *p) {
    p->after_barrier =
        append(p, (instruction){OP_BARRIER, .dtype = LW_UINT8}, NULL, (callee){0}) + 1;
}

value pass_import(pass *p, const pass *from, value which, const value *inputs) {
    instruction in = from->instructions[which];
    if (in.opcode == OP_SCALAR) return pass_scalar(p, in.dtype, from->origins[which]);

    if (has_operand(&in))
        in.subject = (uint64_t)add_operand(p, &from->operands[in.subject], is_write(&in));
    value imported = append(p, in, inputs, from->callees[which]);
    p->origins[imported] = from->origins[which];
    if (in.opcode == OP_BARRIER) p->after_barrier = imported + 1;
    return imported;
}

static void mark_inputs(const pass *p, bool *is_marked) {
    for (int32_t i = p->instruction_count - 1; i >= 0; i--)
        for (int k = 0; k < p->instructions[i].count; k++)
            is_marked[p->instructions[i].inputs[k]] |= is_marked[i];
}

void pass_copy(const pass *from, pass *into) {
    pass_clear(into);
    memcpy(into, from, offsetof(pass, instruction_count));
    into->flag_words = from->flag_words;

    bool is_needed[MAX_INSTRUCTIONS];
    for (int32_t i = 0; i < from->instruction_count; i++)
        is_needed[i] =
            is_write(&from->instructions[i]) || from->instructions[i].opcode == OP_BARRIER;
    mark_inputs(from, is_needed);

    value copies[MAX_INSTRUCTIONS];
    for (int32_t i = 0; i < from->instruction_count; i++) {
        const instruction *in = &from->instructions[i];
        if (!is_needed[i]) continue;

        value inputs[LW_MAX_ARITY];
        for (int k = 0; k < in->count; k++) inputs[k] = copies[in->inputs[k]];
        copies[i] = pass_import(into, from, (value)i, inputs);
    }
}

bool folds_commute(const pass *p) {
    for (int32_t i = 0; i < p->instruction_count; i++)
        if (p->callees[i].op && !p->callees[i].op->commutes) return false;
    return true;
}

bool writes_in_place(const pass *p) {
    for (int32_t i = 0; i < p->operand_count; i++)
        if (p->operands[i].in_place) return true;
    return false;
}

bool calls_loops(const pass *p) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const lw_function *function = users_function(p->callees[i]);
        if (function && function->snippet->has_loops) return true;
    }
    return false;
}

bool may_take_long(const pass *p) {
    int64_t elements = 1;
    for (int32_t axis = 0; axis < p->ndim; axis++) elements *= p->shape[axis];
    return calls_loops(p) || (elements > LONG_REDUCE_ELEMENTS && find_opcode(p, OP_REDUCE) >= 0);
}

int32_t find_opcode(const pass *p, opcode wanted) {
    for (int32_t i = 0; i < p->instruction_count; i++)
        if (p->instructions[i].opcode == wanted) return i;
    return -1;
}

void find_sources(const pass *p, int32_t written, bool *is_source) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        is_source[i] = is_write(in) && p->operands[in->subject].slot == written;
    }
    mark_inputs(p, is_source);
}
