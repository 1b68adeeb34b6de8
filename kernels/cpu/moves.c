#include "kernels/cpu/moves.h"

#include <string.h>

typedef struct listing {
    const pass *pass;
    const schedule *when;
    const nest_access *accesses;
    int32_t stage;
    level level;

    move *next;
    bool is_there[MAX_INSTRUCTIONS];
} listing;

static void add(listing *list, move_kind kind, site where, value owner, value moved) {
    *list->next++ = (move){(uint8_t)kind, (uint8_t)where, owner, moved};
}

static bool is_reloaded(const listing *list, value i) {
    const instruction *in = &list->pass->instructions[i];
    return in->opcode == OP_LOAD && list->accesses[in->subject].is_reloaded;
}

static site home_site(const listing *list, value i) {
    if (is_reloaded(list, i)) return IN_OPERAND;
    if (list->pass->instructions[i].opcode == OP_SCAN) return IN_SCANNED;
    return list->when->of[i].level == PER_ROW ? IN_ROWS : IN_SPAN;
}

// Reads a value that comes from elsewhere, unless that has been done.
static void need(listing *list, value i) {
    opcode code = list->pass->instructions[i].opcode;
    if (list->is_there[i] || code == OP_WHOLE) return;

    list->is_there[i] = true;
    add(list, READ, code == OP_SCALAR ? IN_SCALARS : home_site(list, i), i, i);
}

// A fold has work at both levels of its stage: a scan starts its rows, and each takes elements.
static bool is_member(const listing *list, int32_t i) {
    return list->when->of[i].stage == list->stage &&
           (is_fold(&list->pass->instructions[i]) || list->when->of[i].level == list->level);
}

static void add_values_of(listing *list, value i) {
    const instruction *in = &list->pass->instructions[i];
    if (is_fold(in)) {
        if (list->level == PER_ELEMENT || in->count == 2)
            need(list, in->inputs[list->level == PER_ROW]);
        else if (in->opcode == OP_SCAN)
            add(list, READ, IN_IDENTITY, i, i);
        return;
    }

    for (int k = 0; k < in->count; k++) need(list, in->inputs[k]);
    if (is_write(in)) return;

    bool is_read = in->opcode == OP_LOAD || in->opcode == OP_INDEX;
    add(list, is_read ? READ : COMPUTE, IN_OPERAND, i, i);
    list->is_there[i] = true;
}

static void add_write_to_home(listing *list, value i) {
    const instruction *in = &list->pass->instructions[i];
    if (!is_fold(in))
        add(list, WRITE, home_site(list, i), i, i);
    else if (list->level == PER_ELEMENT)
        add(list, WRITE, in->opcode == OP_SCAN ? IN_SCANNED : IN_REDUCED, i, in->inputs[0]);
    else if (in->opcode == OP_SCAN)
        add(list, WRITE, IN_ROWS, i, in->count == 2 ? in->inputs[1] : i);
}

// A listing is too large to clear.
static void begin(listing *list, const nest_program *in, move *moves) {
    list->pass = in->pass;
    list->when = in->when;
    list->accesses = in->variant->accesses;
    list->next = moves;
    memset(list->is_there, false, (size_t)in->pass->instruction_count);
}

int32_t list_moves(const nest_program *in, int32_t stage, level at, move *moves) {
    const pass *p = in->pass;
    listing list;
    begin(&list, in, moves);
    list.stage = stage;
    list.level = at;

    for (value i = 0; i < p->instruction_count; i++)
        if (is_member(&list, i)) add_values_of(&list, i);
    for (value i = 0; i < p->instruction_count; i++)
        if (is_member(&list, i) && in->when->of[i].escapes && !is_reloaded(&list, i))
            add_write_to_home(&list, i);
    for (value i = 0; i < p->instruction_count; i++)
        if (is_member(&list, i) && is_write(&p->instructions[i]))
            add(&list, WRITE, IN_OPERAND, i, p->instructions[i].inputs[0]);
    return (int32_t)(list.next - moves);
}

int32_t list_moves_through_scan(const nest_program *in, int32_t stage, move *moves) {
    const pass *p = in->pass;
    const schedule *when = in->when;
    listing list;
    begin(&list, in, moves);
    list.level = PER_ELEMENT;

    for (value i = 0; i < p->instruction_count; i++) {
        if (when->of[i].level != PER_ELEMENT || when->of[i].stage > stage) continue;

        add_values_of(&list, i);
        if (p->instructions[i].opcode != OP_SCAN) continue;

        add(&list, COMPUTE, IN_SCANNED, i, i);
        list.is_there[i] = true;
    }
    for (value i = 0; i < p->instruction_count && stage > 0; i++)
        if (when->of[i].level == PER_ELEMENT && is_write(&p->instructions[i]))
            add(&list, WRITE, IN_OPERAND, i, p->instructions[i].inputs[0]);
    return (int32_t)(list.next - moves);
}
