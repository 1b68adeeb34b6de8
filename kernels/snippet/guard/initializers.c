// Initializers. Each number is converted to the type of its place. C++ has few of C's designators,
// so a list that has any is written again, in order and without them.
#include "kernels/snippet/guard/walk.h"

#include <string.h>

enum { MAX_FILLED_ZEROS = 1 << 20 };

// An element of an array, or a field.
typedef struct place {
    const c_type *whole;
    const c_type *type; // NULL past the end.
    const member *field;
    int64_t number;
} place;

// The tokens that initialise one place.
typedef struct entry {
    int64_t number;
    token *first, *last;
    bool lacks_braces;
    struct entry *earlier;
} entry;

static bool is_aggregate(const c_type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

static place first_place(const c_type *whole) {
    if (whole->kind == TYPE_ARRAY) return (place){whole, whole->target};
    return (place){whole, whole->members ? whole->members->type : whole, whole->members};
}

static void advance(place *at) {
    at->number++;
    if (at->field) {
        at->field = at->field->next;
        at->type = at->field ? at->field->type : NULL;
    } else if (at->whole->kind != TYPE_ARRAY || at->number == at->whole->length) {
        at->type = NULL;
    }
}

static void read_designator(walker *w, place *at) {
    token *first = w->at++;
    *at = first_place(at->whole);

    if (token_is(first, "[")) {
        operand index;
        read_integer_constant(w, &index, "a designator");
        expect_token(w, "]");
        uint64_t length = at->whole->length ? (uint64_t)at->whole->length : INT32_MAX;
        if (at->whole->kind != TYPE_ARRAY || index.value.bits >= length)
            give_up(w, first, "there is no such element");
        at->number = (int64_t)index.value.bits;
    } else {
        while (at->field && !(at->field->name && token_is(w->at, at->field->name))) advance(at);
        if (!at->field) give_up(w, first, "there is no such field");
        w->at++;
    }

    if (!take_token(w, "="))
        refuse_at(w, first,
                  "a designator has one step; nest them in braces, as in `.a = {.b = 1}`");
}

static bool read_element(walker *w, const c_type *type, operand *value);

// Gives `value` to an object. True if it is for the first number in that, and others may follow.
static bool fill(walker *w, const c_type *type, operand *value) {
    bool is_whole = value->type == type || (type->dtype && value->type->dtype == type->dtype);
    if (!is_aggregate(type) || (is_whole && type->kind == TYPE_RECORD)) {
        convert_value(w, value, type);
        if (!w->function && !value->is_constant && type->kind == TYPE_NUMBER)
            refuse_at(w, value->first, "at file scope, a value is made of constants and operators");
        return false;
    }
    if (type->size == 0) give_up(w, value->first, "this needs braces");

    descend(w);
    place at = first_place(type);
    fill(w, at.type, value);
    for (advance(&at); at.type && !type->is_union; advance(&at)) {
        if (!token_is(w->at, ",") || is_one_of(w->at[1].text, "} . [")) break;
        w->at++;
        read_element(w, at.type, value);
    }
    ascend(w);
    return true;
}

static void write_in_order(walker *w, token *open, const c_type *whole, const entry *latest,
                           int64_t count) {
    w->filled_zeros += count;
    if (w->filled_zeros > MAX_FILLED_ZEROS)
        refuse_at(w, open, "lists with designators span at most %d elements", MAX_FILLED_ZEROS);

    const char **texts = walk_allocate(w, (size_t)count * sizeof *texts);
    for (const entry *each = latest; each; each = each->earlier)
        if (!texts[each->number])
            texts[each->number] = spell_text(w, each->lacks_braces ? "{%s}" : "%s",
                                             spell_run(w, each->first, each->last));

    for (place at = first_place(whole); at.number < count && at.type; advance(&at)) {
        const char *zero = is_aggregate(at.type) ? "{0}" : "0";
        text_add_item(&w->scratch, texts[at.number] ? texts[at.number] : zero);
    }
    cover_tokens(w, open + 1, w->at - 2, take_scratch(w));
}

// Returns the number of places up to the last that has a value.
static int64_t read_list(walker *w, const c_type *whole, operand *value) {
    descend(w);
    token *open = w->at++;
    entry *latest = NULL;
    int64_t count = 0;
    bool has_designators = false;

    for (place at = first_place(whole); !take_token(w, "}"); advance(&at)) {
        if (is_one_of(w->at->text, ". [")) {
            has_designators = true;
            read_designator(w, &at);
        }
        if (!at.type || (whole->is_union && latest)) give_up(w, w->at, "there are too many values");

        entry *added = walk_allocate(w, sizeof *added);
        *added = (entry){at.number, w->at, .earlier = latest};
        added->lacks_braces = read_element(w, at.type, value);
        added->last = w->at - 1;
        latest = added;

        if (at.number >= count) count = at.number + 1;
        if (!token_is(w->at, "}")) expect_token(w, ",");
    }

    // A union's later fields have no other spelling.
    if (has_designators && (!whole->is_union || count == 1))
        write_in_order(w, open, whole, latest, count);
    ascend(w);
    return count;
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
        if (is_aggregate(type) && value->type->kind != TYPE_RECORD)
            give_up(w, value->first, "this needs braces");
        if (!is_aggregate(type)) fill(w, type, value);
    }

    if (value->type && value->type->kind == TYPE_POINTER)
        set_extent(w, value, declared->extent, value->extent);
    declared->is_constant = declared->is_const && type->kind == TYPE_NUMBER && value->is_constant;
    declared->value = value->value;
}
