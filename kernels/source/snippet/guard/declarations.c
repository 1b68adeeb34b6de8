// Types, variables and functions.
#include "kernels/source/snippet/guard/walk.h"

#include <string.h>

// Clearing a larger variable would cost time that a scratch array does not need to spend.
enum { MAX_CLEARED_BYTES = 256 };

static const char qualifiers[] =
    "const restrict register static inline typedef lw_kernel lw_global lw_local lw_constant";
static const char integer_words[] = "signed unsigned char short int";

static void read_declarator(walker *w, symbol *declared);
static symbol *read_specifiers(walker *w);

static symbol *copy_of(walker *w, const symbol *original) {
    return memcpy(walk_allocate(w, sizeof *original), original, sizeof *original);
}

// The type that one word names; else NULL.
static const c_type *named_type(walker *w, const token *word) {
    if (word->element_dtype) {
        c_type *elements = walk_allocate(w, sizeof *elements);
        *elements = (c_type){TYPE_ELEMENTS, .size = 32, .alignment = 8,
                             .target = stored_type(w, word->element_dtype)};
        return elements;
    }

    lw_dtype dtype = dtype_spelled(word->text);
    if (!dtype) dtype = outline_struct(w->in, word->text);
    if (dtype) return type_of_dtype(w, dtype);
    return token_is(word, "void") ? &void_type : NULL;
}

bool starts_type(const walker *w, const token *at) {
    if (at->kind != TOKEN_WORD) return false;

    const symbol *named = find_symbol(w, at->text, false);
    if (named) return named->is_typedef;
    return at->element_dtype || dtype_spelled(at->text) || outline_struct(w->in, at->text) ||
           is_one_of(at->text, qualifiers) || is_one_of(at->text, integer_words) ||
           is_one_of(at->text, "void struct union enum");
}

// Specifiers

// As in `unsigned const int`.
static bool is_const_between(const token *at) {
    return token_is(at, "const") && is_one_of(at[1].text, integer_words);
}

static const c_type *read_integer_type(walker *w) {
    static const lw_dtype dtypes[][2] = {
        {LW_INT32, LW_UINT32}, {LW_INT16, LW_UINT16}, {LW_INT8, LW_UINT8}};
    int row = 0;
    bool is_unsigned = false;

    for (; is_one_of(w->at->text, integer_words) || is_const_between(w->at); w->at++) {
        is_unsigned |= token_is(w->at, "unsigned");
        if (is_one_of(w->at->text, "short char")) row = token_is(w->at, "short") ? 1 : 2;
    }
    return type_of_dtype(w, dtypes[row][is_unsigned]);
}

static void read_fields(walker *w, c_type *record) {
    const token *open = w->at++;
    member **next = &record->members;

    while (!take_token(w, "}")) {
        if (take_token(w, ";")) continue;

        const symbol *shared = read_specifiers(w);
        bool is_anonymous = token_is(w->at - 1, "}") && shared->type->kind == TYPE_RECORD;
        do {
            symbol *field = copy_of(w, shared);
            read_declarator(w, field);
            if (token_is(w->at, ":"))
                refuse_at(w, w->at, "OpenCL C has no bit-fields; use shifts and masks");
            if (!field->name && !is_anonymous) continue;

            *next = walk_allocate(w, sizeof **next);
            **next = (member){field->name ? field->name->text : NULL, field->type};
            next = &(*next)->next;
        } while (take_token(w, ","));
        expect_token(w, ";");
    }
    lay_out(w, open, record);
}

static const c_type *read_record(walker *w) {
    bool is_union = token_is(w->at++, "union");
    token *tag = w->at->kind == TOKEN_WORD ? w->at++ : NULL;
    if (tag && outline_struct(w->in, tag->text)) return named_type(w, tag);

    bool has_body = token_is(w->at, "{");
    const symbol *known = tag ? find_symbol(w, tag->text, true) : NULL;
    if (known && !has_body) return known->type;

    bool completes = known && known->scope == w->scope && known->record && !known->record->members;
    c_type *record = completes ? known->record : walk_allocate(w, sizeof *record);
    record->kind = TYPE_RECORD;
    record->is_union = is_union;
    if (tag && !completes) add_symbol(w, &(symbol){tag, record, .record = record}, true);

    if (has_body) read_fields(w, record);
    return record;
}

// Returns the type that holds them all.
static lw_dtype read_enumerators(walker *w) {
    lw_dtype widest = LW_INT32;
    operand *value = walk_allocate(w, sizeof *value);
    value->value.bits = UINT64_MAX;

    while (!take_token(w, "}")) {
        token *name = w->at;
        if (name->kind != TOKEN_WORD) give_up(w, name, "a name is needed here");
        w->at++;
        value->value.bits++;
        if (take_token(w, "=")) read_integer_constant(w, value, "an enumerator");

        int64_t number = (int64_t)value->value.bits;
        lw_dtype dtype = number >= 0 && number <= UINT32_MAX ? LW_UINT32 : LW_INT64;
        if (number >= INT32_MIN && number <= INT32_MAX) dtype = LW_INT32;
        if (number < 0 && value->type && value->type->dtype == LW_UINT64) dtype = LW_UINT64;
        widest = common_dtype(widest, dtype);

        add_symbol(w,
                   &(symbol){name, type_of_dtype(w, dtype), .is_enumerator = true,
                             .is_constant = true, .value = value->value},
                   false);
        if (!token_is(w->at, "}")) expect_token(w, ",");
    }
    return widest;
}

// The dialects differ in an enum's sign and in what converts to one, so it becomes an integer
// type, and its enumerators become numbers.
static const c_type *read_enum(walker *w) {
    token *keyword = w->at++;
    token *tag = w->at->kind == TOKEN_WORD ? w->at++ : NULL;
    const symbol *known = tag ? find_symbol(w, tag->text, true) : NULL;

    const c_type *type = known ? known->type : NULL;
    if (take_token(w, "{")) {
        type = type_of_dtype(w, read_enumerators(w));
        if (tag) add_symbol(w, &(symbol){tag, type}, true);
    }
    if (!type || type->kind != TYPE_NUMBER) give_up(w, keyword, "this enum is not defined");

    cover_tokens(w, keyword, w->at - 1, token_is(w->at, ";") ? "" : snippet_type_name(type->dtype));
    return type;
}

static void read_qualifier(walker *w, symbol *declared) {
    const token *word = w->at++;
    declared->is_const |= token_is(word, "const");
    declared->is_typedef |= token_is(word, "typedef");
    if (token_is(word, "lw_global")) declared->space = SPACE_GLOBAL;
    if (token_is(word, "lw_local")) declared->space = SPACE_LOCAL;
    if (token_is(word, "lw_constant")) declared->space = SPACE_HOST_FILLED;
}

static void read_type(walker *w, symbol *declared) {
    const symbol *alias = find_symbol(w, w->at->text, false);
    if (is_one_of(w->at->text, integer_words)) {
        declared->type = read_integer_type(w);
    } else if (is_one_of(w->at->text, "struct union")) {
        declared->type = read_record(w);
    } else if (token_is(w->at, "enum")) {
        declared->type = read_enum(w);
    } else if (alias) {
        declared->type = alias->type;
        declared->is_const |= alias->is_const;
        if (alias->space != SPACE_PRIVATE) declared->space = alias->space;
        w->at++;
    } else {
        declared->type = named_type(w, w->at);
        w->at = w->at->element_dtype ? token_skip(w->at + 1) : w->at + 1;
    }
}

// What the declarators after them have in common.
static symbol *read_specifiers(walker *w) {
    descend(w);
    symbol *shared = walk_allocate(w, sizeof *shared);
    while (is_one_of(w->at->text, qualifiers) || (!shared->type && starts_type(w, w->at))) {
        if (is_one_of(w->at->text, qualifiers)) {
            read_qualifier(w, shared);
        } else {
            read_type(w, shared);
        }
    }

    if (!shared->type) give_up(w, w->at, "a type is needed here");
    ascend(w);
    return shared;
}

// Declarators

static const c_type *read_dimensions(walker *w, const c_type *element) {
    token *open = w->at;
    if (!take_token(w, "[")) return element;

    descend(w);
    operand *length = walk_allocate(w, sizeof *length);
    if (!token_is(w->at, "]")) {
        read_integer_constant(w, length, "the length of an array");
        if ((int64_t)length->value.bits <= 0)
            refuse_at(w, open, "an array has at least one element");
    }
    expect_token(w, "]");

    const c_type *array =
        array_of(w, open, read_dimensions(w, element), (int64_t)length->value.bits);
    ascend(w);
    return array;
}

// A parameter is a pointer, so its first length means nothing, and need not be constant.
static const c_type *read_parameter_dimensions(walker *w, const c_type *element) {
    token *open = w->at;
    w->at = token_skip(open);
    cover_tokens(w, open, w->at - 1, "[]");
    return array_of(w, open, read_dimensions(w, element), 0);
}

// Stops before a function's parameters.
static void read_declarator(walker *w, symbol *declared) {
    descend(w);
    while (take_token(w, "*")) {
        declared->type = pointer_to(w, declared->type, declared->space);
        declared->space = SPACE_PRIVATE;
        declared->is_const = false;
        while (is_one_of(w->at->text, "const restrict")) read_qualifier(w, declared);
    }

    token *open = w->at;
    bool is_nested = token_is(open, "(");
    if (is_nested) {
        w->at = token_skip(open);
        if (token_is(w->at, "(")) refuse_at(w, open, "there are no pointers to functions");
    } else if (w->at->kind == TOKEN_WORD) {
        declared->name = w->at++;
    }
    bool decays = declared->is_parameter && !is_nested && token_is(w->at, "[");
    declared->type = (decays ? read_parameter_dimensions : read_dimensions)(w, declared->type);

    if (is_nested) {
        token *end = w->at;
        w->at = open + 1;
        read_declarator(w, declared);
        expect_token(w, ")");
        w->at = end;
    }
    ascend(w);
}

const c_type *read_type_name(walker *w) {
    symbol *declared = read_specifiers(w);
    read_declarator(w, declared);
    return declared->type;
}

// Functions

static member *read_parameters(walker *w, bool is_kernel) {
    member *first = NULL;
    w->at++;
    if (token_is(w->at, "void") && token_is(w->at + 1, ")")) w->at++;

    for (member **next = &first; !take_token(w, ")"); next = &(*next)->next) {
        if (first) expect_token(w, ",");
        symbol *parameter = read_specifiers(w);
        parameter->is_parameter = true;
        read_declarator(w, parameter);
        if (token_is(w->at, "(")) refuse_at(w, w->at, "there are no pointers to functions");

        const c_type *type = parameter->type;
        if (type->kind == TYPE_ARRAY) type = pointer_to(w, type->target, parameter->space);
        if (is_kernel && type->kind == TYPE_POINTER && type->space == SPACE_PRIVATE)
            type = pointer_to(w, type->target, SPACE_GLOBAL);

        parameter->type = type;
        parameter->space = SPACE_PRIVATE;
        if (has_extent(type)) {
            extent hidden = {spell_text(w, "lw_offset_%d", w->made_names),
                             spell_text(w, "lw_count_%d", w->made_names)};
            w->made_names++;
            parameter->extent = hidden;
            surround(w, w->at - 1, w->at - 1, "",
                     spell_text(w, ", uint64_t %s, uint32_t %s", hidden.offset, hidden.count));
        }
        if (parameter->name) add_symbol(w, parameter, false);

        *next = walk_allocate(w, sizeof **next);
        (*next)->type = type;
    }
    return first;
}

static function *function_named(walker *w, const token *name) {
    function *found = w->functions;
    while (found && !token_is(name, found->name->text)) found = found->next;
    if (found) return found;

    found = walk_allocate(w, sizeof *found);
    *found = (function){.name = name, .next = w->functions};
    return w->functions = found;
}

const char *spell_result_type(walker *w, const function *defined) {
    const char *qualifier = defined->first->qualifier;
    defined->first->qualifier = NULL;
    const char *spelling = spell_run(w, defined->first, defined->result_last);
    defined->first->qualifier = qualifier;
    return spelling;
}

// A function whose end is reached returns zero.
static void guard_end(walker *w, const function *ended) {
    const token *name = ended->name;
    if (ended->result->kind == TYPE_VOID) return;
    if (!ended->has_return) refuse_at(w, name, "`%s` has no return statement", name->text);

    const char *ending = "return 0; ";
    if (ended->result->kind != TYPE_NUMBER && ended->result->kind != TYPE_POINTER)
        ending =
            spell_text(w, "{ %s lw_zero = {0}; return lw_zero; } ", spell_result_type(w, ended));
    surround(w, w->at - 1, w->at - 1, ending, "");
}

static void read_body(walker *w, function *defined, token *type_first) {
    token *open = w->at;
    if (w->function || defined->is_defined)
        give_up(w, open, "a function is defined once, at file scope");

    w->function = defined;
    defined->is_defined = true;
    defined->first = type_first;
    defined->result_last = defined->name - 1;
    defined->end = open + open->span;
    for (symbol *each = w->latest; each && each->scope == w->scope; each = each->earlier) {
        if (each->extent.count && is_addressed(w, each->name)) each->extent = (extent){0};
        if (each->is_parameter && is_resumable(w)) keep_parameter(w, each);
    }
    for (const token *at = open; at < defined->end; at++) defined->has_goto |= token_is(at, "goto");
    for (const member *each = defined->parameters; each; each = each->next)
        count_bytes(w, each->type, SPACE_PRIVATE);
    count_bytes(w, defined->result, SPACE_PRIVATE);

    read_block(w);
    guard_end(w, defined);

    w->scratch = w->temporaries;
    w->temporaries = (text){0};
    surround(w, open, open, "", take_scratch(w));
    if (is_resumable(w)) make_resumable(w, open, w->at - 1);
    w->function = NULL;
}

// True if it has a body.
static bool read_function(walker *w, symbol *declared, token *first) {
    function *named = declared->function = function_named(w, declared->name);
    add_symbol(w, declared, false);

    open_scope(w);
    named->name = declared->name;
    named->result = declared->type;
    named->is_kernel = token_is(first, "lw_kernel");
    named->parameters = read_parameters(w, named->is_kernel);

    bool has_body = token_is(w->at, "{");
    if (has_body) read_body(w, named, first);
    close_scope(w);
    return has_body;
}

// Variables

// The initializer that a variable without one gets, or NULL. C++ lets a jump pass that of a number,
// but not that of an array or a struct.
static const char *zero_for(const walker *w, const symbol *variable) {
    if (variable->type->kind == TYPE_NUMBER || variable->type->kind == TYPE_POINTER) return "0";

    bool may_be_passed = w->function && (w->function->has_goto || w->has_cases);
    return !may_be_passed && variable->type->size <= MAX_CLEARED_BYTES ? "{0}" : NULL;
}

static void read_variable(walker *w, symbol *declared) {
    bool is_private = declared->space == SPACE_PRIVATE;
    if (!w->function && is_private) declared->space = SPACE_CONSTANT;

    if (w->function && has_extent(declared->type) && !is_addressed(w, declared->name))
        declared->extent = add_extent(w);

    symbol *variable = add_symbol(w, declared, false);
    slot *kept = choose_slot(w, variable);
    token *end = w->at - 1;
    const char *zero = NULL;
    if (take_token(w, "=")) {
        if (!is_private) refuse_at(w, w->at, "local memory has no initializer; assign to it");
        read_initializer(w, variable);
    } else if (is_private) {
        zero = zero_for(w, variable);
    }

    if (kept) {
        move_to_slot(w, variable, kept, end, zero);
    } else if (zero) {
        surround(w, end, end, "", spell_text(w, " = %s", zero));
    }

    if (variable->type->size == 0)
        give_up(w, variable->name, "`%s` has no size", variable->name->text);
    count_bytes(w, variable->type, variable->space);
}

void read_declaration(walker *w) {
    token *first = w->at;
    const symbol *shared = read_specifiers(w);
    if (take_token(w, ";")) return;

    do {
        symbol *declared = copy_of(w, shared);
        read_declarator(w, declared);
        if (!declared->name) give_up(w, w->at, "a name is needed here");

        if (token_is(w->at, "(")) {
            if (declared->is_typedef) refuse_at(w, w->at, "there are no pointers to functions");
            if (read_function(w, declared, first)) return;
        } else if (declared->is_typedef) {
            add_symbol(w, declared, false);
        } else {
            read_variable(w, declared);
        }
    } while (take_token(w, ","));
    expect_token(w, ";");
}
