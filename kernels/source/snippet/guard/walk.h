// The walk that guards a source: one pass of recursive descent over C's grammar. It builds no tree.
// It works out each expression's type, and value if that is constant, and edits the tokens at once.
//
// All its memory belongs to the tokens or to the walker, so a failure leaves by one long jump.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_GUARD_WALK_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_GUARD_WALK_H

#include "kernels/source/snippet/guard/constants.h"
#include "kernels/source/snippet/outline.h"

#include <setjmp.h>

// Where an object lies. OpenCL C lets no pointer lead from one of these to another.
typedef enum memory_space {
    SPACE_PRIVATE,
    SPACE_GLOBAL,
    SPACE_LOCAL,
    SPACE_CONSTANT,    // A constant at file scope, or an element of lw_at.
    SPACE_HOST_FILLED, // A raw program's lw_constant.
} memory_space;

typedef enum type_kind {
    TYPE_VOID,
    TYPE_NUMBER, // One that C's operators take. An enum is one of these.
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,   // A struct or a union.
    TYPE_ELEMENTS, // lw_items(T)
} type_kind;

// A field, or a function's parameter.
typedef struct member {
    const char *name; // NULL if it has none.
    const struct c_type *type;
    struct member *next;
} member;

typedef struct c_type {
    type_kind kind;
    lw_dtype dtype; // Of a number, and of a record that is a dtype.
    int64_t size;   // 0 while it is incomplete.
    int32_t alignment;
    bool is_byte; // A bool in memory that anyone may have filled: any byte but 0 is true.
    bool is_union;
    bool has_pointers; // It is or holds one.

    memory_space space;          // Of a pointer's target.
    const struct c_type *target; // Of a pointer, an array or lw_items.
    int64_t length;              // Of an array; 0 until its initializer tells.

    member *members;
} c_type;

// The table that a pointer leads into, as source: see bounds.c. Both are NULL if it is not known.
typedef struct extent {
    const char *offset, *count;
} extent;

// An expression that has been read.
typedef struct operand {
    token *first, *last;
    const c_type *type;
    constant value;
    extent extent;         // Of a pointer.
    extent address_extent; // Of an lvalue.
    memory_space space;    // Of an lvalue.
    bool is_constant, is_lvalue;
    bool has_effects; // It may change a variable or memory.
    bool is_widened; // Its text gives the unsigned type of its size, until use_value casts it back.
} operand;

typedef struct argument {
    operand is;
    struct argument *next;
} argument;

typedef struct argument_list {
    token *name;
    argument *first;
    int32_t count;
} argument_list;

typedef struct call {
    struct function *callee;
    int32_t line;
    struct call *next;
} call;

// A call that may stop at a barrier: see waits.c.
typedef struct wait_point {
    int32_t number;
    const struct function *callee; // NULL for lw_barrier.
    struct wait_point *earlier;
} wait_point;

// Statements that have moved out of an expression. They run in the order of their places in it.
typedef struct moved_step {
    const token *place;
    const char *statements;
    struct moved_step *earlier;
} moved_step;

// The memory of an object that outlives a wait: see frames.c.
typedef struct slot {
    int32_t number;
    const c_type *type; // NULL if it is not needed after all.
    bool is_shared;     // It is local memory.
    struct slot *earlier;
} slot;

typedef struct function {
    token *first, *end; // Of its definition.
    const token *name, *result_last;
    const c_type *result;
    member *parameters;
    bool is_kernel, is_defined, has_goto, has_return;
    int64_t private_bytes, local_bytes; // Of its own variables.
    call *calls;
    struct function *next;

    // If it is resumable.
    wait_point *waits;
    slot *slots;
    group_needs needs;

    // For the search of the call graph.
    struct function *caller;
    bool is_entered, is_done;
    int64_t callee_bytes;
} function;

// What a name stands for, or what a declarator declares.
typedef struct symbol {
    token *name;
    const c_type *type;
    memory_space space;
    bool is_const, is_typedef, is_enumerator, is_parameter;
    bool is_constant; // It has `value`.
    constant value;
    extent extent;
    const char *spelling;   // Of its uses, if that is not its name.
    bool is_known_at_entry; // Each time that its function is resumed: see frames.c.
    function *function;
    c_type *record; // Of a tag, whose body may follow later.

    int32_t scope;
    struct symbol **slot, *hidden, *earlier;
} symbol;

typedef struct walker {
    outline *in;
    const char *suffix;
    token *at;
    size_t kept_bytes;
    int32_t depth;
    lw_status status;
    jmp_buf exit;

    name_table names;
    symbol *latest;
    int32_t scope;
    const token *scope_end; // In a function, no earlier than the end of the scope at hand.

    function *functions, *function; // All, and the one whose body this is.
    const token *addressed;         // The nearest `&` that takes an address.
    bool has_cases;                 // The block at hand has labels of a switch.
    bool is_unwrapped;              // Signed overflow here needs no guard.
    bool is_raw;                    // The source has kernels.

    text *helpers;
    name_table known_helpers;
    text temporaries;  // The declarations that the function's guards need.
    text entry;        // What a resumable function does when it is called, and not resumed.
    moved_step *steps; // Of the expression at hand, from the last back.
    int32_t made_names;
    int64_t filled_zeros;
    text scratch;
} walker;

#define ASSIGNMENTS "= += -= *= /= %= <<= >>= &= |= ^="

#define PRINTS(at) __attribute__((format(printf, at, at + 1)))

// walk.c: tokens, failures, names and edits

bool take_token(walker *w, const char *spelling);
token *expect_token(walker *w, const char *spelling);

// Each function that can lead to itself stands between these, which bound the stack.
void descend(walker *w);
void ascend(walker *w);

// These end the walk: for valid C that is not portable, and for a flaw, which is not valid C.
PRINTS(3) _Noreturn void refuse_at(walker *w, const token *at, const char *format, ...);
PRINTS(3) _Noreturn void give_up(walker *w, const token *at, const char *format, ...);

// Zeroed memory and strings, which live as long as the tokens.
void *walk_allocate(walker *w, size_t size);
PRINTS(2) const char *spell_text(walker *w, const char *format, ...);
const char *spell_run(walker *w, const token *first, const token *last);
const char *take_scratch(walker *w);

symbol *find_symbol(const walker *w, const char *name, bool is_tag);
symbol *add_symbol(walker *w, const symbol *added, bool is_tag);
void open_scope(walker *w);
void close_scope(walker *w);

// Puts text around the tokens from `first` to `last` and their earlier edits, or in their place.
void surround(walker *w, token *first, token *last, const char *before, const char *after);
void cover_tokens(walker *w, token *first, token *last, const char *replacement);

// The name of a function of kernels/source/device/guards.h, which is then defined.
const char *guard_function(walker *w, const char *operation, lw_dtype result, lw_dtype other);

// The same for exp, sin or another elementary function of float32 or float64.
const char *elementary_function(walker *w, const char *operation, lw_dtype dtype);
void add_guards_text(walker *w);
bool is_new_helper(walker *w, const char *key);                       // True once for each key.
void add_helper_text(walker *w, const char *key, const char *source); // Once for each key.

// types.c

extern const c_type void_type;
const c_type *type_of_dtype(walker *w, lw_dtype dtype);
const c_type *stored_type(walker *w, lw_dtype dtype); // The same, but a bool is a byte.
const c_type *pointer_to(walker *w, const c_type *target, memory_space space);
const c_type *array_of(walker *w, const token *at, const c_type *target, int64_t length);
int64_t aligned(int64_t offset, int32_t alignment);
void lay_out(walker *w, const token *at, c_type *record);
const c_type *member_type(const c_type *record, const char *name); // NULL if there is none.

bool is_arithmetic(const c_type *type); // A real or a complex number.
lw_dtype promoted(lw_dtype dtype);
lw_dtype common_dtype(lw_dtype a, lw_dtype b);
lw_dtype unsigned_dtype(lw_dtype dtype);

// operators.c. A result takes the place of the first operand.

void use_value(walker *w, operand *x); // Makes a value of it, as C does for most operands.
lw_dtype use_number(walker *w, operand *x);
void set_constant(walker *w, operand *x, lw_dtype dtype, constant value);
void write_constant(walker *w, const operand *x);
void convert_value(walker *w, operand *x, const c_type *to);
void cast_value(walker *w, operand *x, const c_type *to);
const char *add_temporary(walker *w, lw_dtype dtype);

// Moves `x` into a new variable, and gives the assignment, with a comma after it.
const char *hoist_value(walker *w, const operand *x);

void apply_unary(walker *w, token *operation, operand *x);
void apply_step(walker *w, token *operation, operand *x);
void apply_binary(walker *w, token *operation, operand *left, operand *right);
void apply_assignment(walker *w, token *operation, operand *left, operand *right);

// complex.c. The operators are for operands of which one is complex.

bool is_complex_value(const operand *x);
void convert_to_complex(walker *w, operand *x, lw_dtype to);
lw_dtype meet_as_complex(walker *w, operand *a, operand *b); // Converts both to what it returns.
void apply_complex_unary(walker *w, token *operation, operand *x);
const c_type *guard_complex_operation(walker *w, token *operation, operand *left, operand *right);
const char *complex_sum_function(walker *w, lw_dtype dtype);

// What `*at OPERATION= value` stores.
const char *spell_complex_update(walker *w, const token *assignment, const char *operation,
                                 const operand *left, const operand *right);

// calls.c, and the files that it leaves some functions to. They return the type of the result.

void check_count(walker *w, const argument_list *given, int32_t count);
void note_call(walker *w, function *callee, const token *at);
const c_type *call_complex_function(walker *w, argument_list *given);
const c_type *call_number_function(walker *w, argument_list *given);
const c_type *call_collective(walker *w, argument_list *given);

// The name of lw_min or lw_max for two numbers of this dtype, which is then defined.
const char *extreme_function(walker *w, bool is_minimum, lw_dtype dtype);

// bounds.c

void clamp_index(walker *w, operand *index, int64_t last);

// Whether an object of `type`, from `first` to before `next`, is only there for its address.
bool forms_address(const walker *w, const token *first, const token *next, const c_type *type);

// These keep an element inside its table. If only its address is needed, they return its extent.
extent guard_index(walker *w, const operand *indexed, operand *index, bool is_address);
extent guard_target(walker *w, const operand *pointer, bool is_address);

// The extents of one object, of `pointer` + or - `steps`, of a cast, and of `?:`.
extent own_extent(memory_space space);
extent moved_extent(walker *w, extent from, const char *sign, const operand *steps);
extent cast_extent(walker *w, extent from, const c_type *old_target, const c_type *new_target);
extent chosen_extent(walker *w, const operand *condition, extent first, extent second);

bool has_extent(const c_type *type);
bool is_addressed(const walker *w, const token *name); // In the rest of the function at hand.
extent add_extent(walker *w);                          // Two new variables.
const char *spell_extent(walker *w, extent known);     // As two arguments.

// Has the text of `x` first set the extent of a pointer variable, which it does not read.
void set_extent(walker *w, const operand *x, extent variable, extent value);

// Has the assignment of `right` to the pointer variable `left` end by setting its extent.
void assign_extent(walker *w, const operand *left, const operand *right, extent value);

// waits.c

bool has_steps_after(const walker *w, const token *at);
bool has_steps_in(const walker *w, const operand *x);
const char *take_steps_after(walker *w, const token *at);

// Has a number evaluated by a step at `place`: its last token or, with its own steps, an earlier
// one.
void evaluate_in_step(walker *w, const operand *x, const token *place);

// The same for a value of any type.
void keep_in_step(walker *w, const operand *x);

// For an operand that is followed by steps. The first is for that of a comma. With the second, the
// steps up to `if_true_end` run if the condition holds, and those from there on if it does not.
void discard_in_step(walker *w, token *first, token *last);
void make_steps_conditional(walker *w, const operand *condition, const token *if_true_end,
                            const token *if_false_end);

void move_wait_to_step(walker *w, const operand *made, const function *callee);

// For the body of the function at hand, once it has been read.
void make_resumable(walker *w, token *open, token *close);

// frames.c

bool is_resumable(const walker *w); // The function at hand.
const char *add_kept_temporary(walker *w, lw_dtype dtype);

// Gives the statement that copies the variable `*name` to a new slot, and renames it to that.
const char *keep_copy(walker *w, const char **name, const c_type *type);
void keep_parameter(walker *w, symbol *parameter);
void keep_literal(walker *w, const operand *literal);

// Before and after a variable's initializer, for which `zero` may stand in. NULL if it needs no
// slot.
slot *choose_slot(walker *w, symbol *variable);
void move_to_slot(walker *w, symbol *variable, slot *kept, token *declarator_end, const char *zero);

// These find a function's needs, after those of its callees.
void number_stops(walker *w, function *numbered);
void lay_out_frame(walker *w, function *laid);

// The grammar, each rule of which reads from `w->at` on.

void read_call(walker *w, operand *out);
void read_assignment(walker *w, operand *out);
void read_expression(walker *w, operand *out);
void read_integer_constant(walker *w, operand *out, const char *what);

// Gives `declared` its value if it is a constant, and its length if it is an array without one.
void read_initializer(walker *w, symbol *declared);

const char *spell_result_type(walker *w, const function *defined);
bool starts_type(const walker *w, const token *at);
const c_type *read_type_name(walker *w);
void read_declaration(walker *w);
void read_block(walker *w);

// Counts an object of the function at hand.
void count_bytes(walker *w, const c_type *type, memory_space space);

// Refuses circles of calls, and variables that would overflow a stack.
void check_call_graph(walker *w);

#endif
