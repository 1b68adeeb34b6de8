// Initializers. Each number is converted to the type of its subobject. C++ has few of C's
// designators, so a list that has any is written again, in order and without them.
#include "kernels/source/snippet/guard/walk.h"

#include <string.h>

enum { MAX_FILLED_ZEROS = 1 << 20 };

// An element of an array, or a field.
typedef struct subobject {
    const c_type *whole;
    const c_type *type; // NULL past the end.
    const member *field;
    int64_t number;
} subobject;

// The tokens that initialise one subobject, or a part of it.
typedef struct entry {
    int64_t number;
    token *designator, *first, *last; // Without a designator, the first two are the same.
    bool lacks_braces;
    struct list *parts; // If the designator leads further in. The subobject's entries share it.
    struct entry *earlier;
} entry;

// What has been given for an array, a struct or a union.
typedef struct list {
    subobject next;
    entry *latest;
    int64_t count; // The subobjects up to the last that has a value.
    bool has_designators;
} list;

static bool is_aggregate(const c_type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

static subobject first_subobject(const c_type *whole) {
    if (whole->kind == TYPE_ARRAY) return (subobject){whole, whole->target};
    return (subobject){whole, whole->members ? whole->members->type : whole, whole->members};
}

static void advance(subobject *at) {
    at->number++;
    if (at->field) {
        at->field = at->field->next;
        at->type = at->field ? at->field->type : NULL;
    } else if (at->whole->kind != TYPE_ARRAY || at->number == at->whole->length) {
        at->type = NULL;
    }
}

static bool holds_field(const member *field, const token *name) {
    return field->name ? token_is(name, field->name) : member_type(field->type, name->text) != NULL;
}

// Reads one step. An anonymous struct or union takes a step without using up the field's name.
static void read_designator(walker *w, subobject *at) {
    token *first = w->at;
    *at = first_subobject(at->whole);

    if (take_token(w, "[")) {
        operand index;
        read_integer_constant(w, &index, "a designator");
        expect_token(w, "]");
        uint64_t length = at->whole->length ? (uint64_t)at->whole->length : INT32_MAX;
        if (at->whole->kind != TYPE_ARRAY || index.value.bits >= length)
            give_up(w, first, "there is no such element");
        at->number = (int64_t)index.value.bits;
    } else {
        while (at->field && !holds_field(at->field, first + 1)) advance(at);
        if (!at->field) give_up(w, first, "there is no such field");
        if (at->field->name) w->at += 2;
    }
}

// Takes the comma before a value that has no designator.
static bool take_further_value(walker *w) {
    return token_is(w->at, ",") && !is_one_of(w->at[1].text, "} . [") && take_token(w, ",");
}

static bool read_element(walker *w, const c_type *type, operand *value);

// Gives `value` to an object. True if it is for the first number in that, and others may follow.
static bool fill(walker *w, const c_type *type, operand *value) {
    bool is_whole = value->type == type || (type->dtype && value->type->dtype == type->dtype);
    is_whole |= is_complex(type->dtype) && is_complex_value(value);
    if (!is_aggregate(type) || (is_whole && type->kind == TYPE_RECORD)) {
        convert_value(w, value, type);
        if (!w->function && !value->is_constant && type->kind == TYPE_NUMBER)
            refuse_at(w, value->first, "at file scope, a value is made of constants and operators");
        return false;
    }
    if (type->size == 0) give_up(w, value->first, "this needs braces");

    descend(w);
    subobject at = first_subobject(type);
    fill(w, at.type, value);
    for (advance(&at); at.type && !type->is_union && take_further_value(w); advance(&at)) {
        if (is_complex(type->dtype))
            refuse_at(w, w->at, "this would be an imaginary part; write {re, im} or {re}");
        read_element(w, at.type, value);
    }
    ascend(w);
    return true;
}

// A union's later fields have no other spelling than their designators.
static const char *spell_as_given(walker *w, const list *given) {
    const char *all = "";
    for (const entry *each = given->latest; each; each = each->earlier)
        all = spell_text(w, "%s, %s", spell_run(w, each->designator, each->last), all);
    return all;
}

static const char *spell_in_order(walker *w, const list *given) {
    const c_type *whole = given->next.whole;
    if (whole->is_union && given->count > 1) return spell_as_given(w, given);

    w->filled_zeros += given->count;
    if (w->filled_zeros > MAX_FILLED_ZEROS)
        refuse_at(w, w->at - 1, "lists with designators span at most %d elements",
                  MAX_FILLED_ZEROS);

    const char **texts = walk_allocate(w, (size_t)given->count * sizeof *texts);
    for (const entry *each = given->latest; each; each = each->earlier) {
        if (texts[each->number]) continue;

        const char *inner =
            each->parts ? spell_in_order(w, each->parts) : spell_run(w, each->first, each->last);
        texts[each->number] =
            each->parts || each->lacks_braces ? spell_text(w, "{%s}", inner) : inner;
    }

    for (subobject at = first_subobject(whole); at.number < given->count && at.type; advance(&at)) {
        const char *zero = is_aggregate(at.type) ? "{0}" : "0";
        text_add_item(&w->scratch, texts[at.number] ? texts[at.number] : zero);
    }
    return take_scratch(w);
}

static list *new_list(walker *w, const c_type *whole) {
    list *made = walk_allocate(w, sizeof *made);
    made->next = first_subobject(whole);
    return made;
}

// The list for the parts of the next subobject, which earlier designators may have begun.
static list *parts_of_next(walker *w, const list *given) {
    const entry *same = given->latest;
    while (same && same->number != given->next.number) same = same->earlier;
    if (same && !same->parts) refuse_at(w, w->at, "this is part of something that has its value");
    return same ? same->parts : new_list(w, given->next.type);
}

static void read_entry(walker *w, list *given, operand *value) {
    descend(w);
    subobject *at = &given->next;
    entry *added = walk_allocate(w, sizeof *added);
    added->designator = w->at;

    if (is_one_of(w->at->text, ". [")) {
        given->has_designators = true;
        read_designator(w, at);
        if (is_one_of(w->at->text, ". [")) added->parts = parts_of_next(w, given);
        if (!added->parts) expect_token(w, "=");
    }
    if (!at->type || (at->whole->is_union && given->latest && given->latest->number != at->number))
        give_up(w, w->at, "there are too many values");

    added->first = w->at;
    list *parts = added->parts;
    if (parts) {
        do read_entry(w, parts, value);
        while (parts->next.type && !at->type->is_union && take_further_value(w));
    } else {
        added->lacks_braces = read_element(w, at->type, value);
    }

    added->last = w->at - 1;
    added->number = at->number;
    added->earlier = given->latest;
    given->latest = added;
    if (at->number >= given->count) given->count = at->number + 1;
    advance(at);
    ascend(w);
}

// Returns the number of subobjects up to the last that has a value.
static int64_t read_list(walker *w, const c_type *whole, operand *value) {
    token *open = w->at++;
    list *given = new_list(w, whole);
    while (!take_token(w, "}")) {
        read_entry(w, given, value);
        if (!token_is(w->at, "}")) expect_token(w, ",");
    }

    if (given->has_designators) cover_tokens(w, open + 1, w->at - 2, spell_in_order(w, given));
    return given->count;
}

// True if the tokens are for an array or a struct, but have no braces.
static bool read_element(walker *w, const c_type *type, operand *value) {
    if (token_is(w->at, "{")) {
        read_list(w, type, value);
        return false;
    }

    read_assignment(w, value);
    return fill(w, type, value);
}

void read_initializer(walker *w, symbol *declared) {
    const c_type *type = declared->type;
    operand *value = walk_allocate(w, sizeof *value);

    if (token_is(w->at, "{")) {
        int64_t count = read_list(w, type, value);
        if (type->kind == TYPE_ARRAY && type->length == 0)
            declared->type = array_of(w, w->at, type->target, count);
    } else {
        read_assignment(w, value);
        if (is_complex(type->dtype)) convert_value(w, value, type);
        if (is_aggregate(type) && value->type->kind != TYPE_RECORD)
            give_up(w, value->first, "this needs braces");
        if (!is_aggregate(type)) fill(w, type, value);
    }

    if (value->type && value->type->kind == TYPE_POINTER)
        set_extent(w, value, declared->extent, value->extent);
    declared->is_constant = declared->is_const && type->kind == TYPE_NUMBER && value->is_constant;
    declared->value = value->value;
}
