// The numbers are small odd integers whose mean is 0. Their sums are thus exact in any order, in
// float32 too, and change if an element is lost.
#include "tools/bench/probe.h"

#include "tools/command.h"

#include <stdio.h>

// A check adds up about so many elements on the host, in at least two samples.
enum { CHECKED_ELEMENTS = 1 << 24, MAX_SAMPLES = 32, MAX_ELEMENT_LENGTH = 4 };

// The stock

// The one rule, for the host and as a snippet.
#define NUMBER_AT                                                                                  \
    static int8_t number_at(int64_t index) {                                                       \
        uint32_t bits = (uint32_t)index * 0x9e3779b1U;                                             \
        return (int8_t)((int32_t)(((bits ^ (bits >> 15)) * 0x85ebca6bU) >> 29) * 2 - 7);           \
    }
#define QUOTED(...) #__VA_ARGS__
#define TEXT_OF(macro) QUOTED(macro)

NUMBER_AT

static lw_dtype dtype_of(const element_type *type) {
    if (type->length == 1) return type->number;
    return lw_dtype_struct("element", 1, &(lw_field){"numbers", type->number, type->length});
}

static lw_function *create_add(const element_type *type) {
    if (type->length == 1) return lw_function_find("add");

    char source[256];
    (void)snprintf(source, sizeof source,
                   "element add(element a, element b) {\n"
                   "    for (int i = 0; i < %d; i++) a.numbers[i] += b.numbers[i];\n"
                   "    return a;\n"
                   "}\n",
                   type->length);
    return lw_function_create("add", source, 1, &(lw_dtype){dtype_of(type)});
}

static lw_array *create_elements(const stock *self) {
    LW_AUTO(lw_array) *elements = lw_empty(self->device, dtype_of(self->type), 1, &self->length);
    LW_AUTO(lw_array) *fields =
        self->type->length == 1 ? lw_array_retain(elements) : lw_array_field(elements, "numbers");
    LW_AUTO(lw_array) *flat = lw_reshape_view(fields, 1, (int64_t[]){-1});
    if (!flat) return NULL;

    LW_AUTO(lw_function) *rule = lw_function_create("number_at", TEXT_OF(NUMBER_AT), 0, NULL);
    LW_AUTO(lw_array) *indices = lw_iota(self->device, LW_INT64, lw_array_size(flat));
    LW_AUTO(lw_array) *numbers = lw_map(rule, 1, &indices);
    return lw_assign(flat, numbers) == LW_OK ? lw_array_retain(elements) : NULL;
}

lw_status stock_fill(stock *self) {
    if (self->length == 0 || self->elements) return LW_OK;

    stock_free(self);
    self->add = create_add(self->type);
    self->sum =
        self->type->length == 1
            ? lw_operator_find("sum", self->type->number)
            : lw_operator_create(self->add, (int64_t[MAX_ELEMENT_LENGTH]){0}, LW_COMMUTATIVE);
    self->elements = self->sum ? create_elements(self) : NULL;
    return self->elements ? LW_OK : lw_error_status();
}

void stock_free(stock *self) {
    lw_array_release(self->elements);
    lw_operator_release(self->sum);
    lw_function_release(self->add);
}

// The operands

// Where an operand's elements are in the stock.
typedef struct region {
    int32_t ndim;
    int64_t shape[MAX_RANK];
    int64_t start;
    view view;
} region;

static region region_of_x(const shape_case *chosen) {
    const int64_t *shape = chosen->shape;
    return (region){
        chosen->ndim, {shape[0], shape[1], shape[2]}, chosen->view == VIEW_SHIFTED, chosen->view};
}

// A map's second operand is plain, and starts at a round number after x.
static region region_of_b(const shape_case *chosen) {
    region b = region_of_x(chosen);
    b.shape[chosen->axis] = 1;
    b.start = (size_of_case(chosen) / 256 + 1) * 256;
    b.view = VIEW_PLAIN;
    return b;
}

static int64_t end_of(region where) {
    int64_t size = 1;
    for (int i = 0; i < where.ndim; i++) size *= where.shape[i];
    return where.start + size;
}

int64_t elements_needed(const shape_case *chosen) {
    return end_of(chosen->operation == OPERATION_MAP ? region_of_b(chosen) : region_of_x(chosen));
}

static lw_array *view_at(const stock *from, region where) {
    bool is_transposed = where.view == VIEW_TRANSPOSED;
    int64_t shape[MAX_RANK];
    for (int i = 0; i < where.ndim; i++)
        shape[i] = where.shape[is_transposed ? where.ndim - 1 - i : i];

    LW_AUTO(lw_array) *flat = lw_slice(from->elements, 0, where.start, end_of(where), 1);
    LW_AUTO(lw_array) *plain = lw_reshape_view(flat, where.ndim, shape);
    if (is_transposed) return lw_permute_dims(plain, LW_ALL_AXES, NULL);
    return where.view == VIEW_FLIPPED ? lw_flip(plain, 1, (int32_t[]){-1}) : lw_array_retain(plain);
}

// The same view on the host: where in the stock the element at `position` is.
static int64_t index_at(region where, const int64_t *position) {
    int64_t index = 0;
    for (int i = 0; i < where.ndim; i++) {
        int axis = where.view == VIEW_TRANSPOSED ? where.ndim - 1 - i : i;
        bool is_flipped = where.view == VIEW_FLIPPED && axis == where.ndim - 1;

        index *= where.shape[axis];
        index += is_flipped ? where.shape[axis] - 1 - position[axis] : position[axis];
    }
    return where.start + index;
}

// The work

typedef struct call {
    const shape_case *chosen;
    const stock *from;
    lw_array *x;
    lw_array *b;
} call;

static call open_call(const shape_case *chosen, const stock *from) {
    return (call){chosen, from, view_at(from, region_of_x(chosen)),
                  chosen->operation == OPERATION_MAP ? view_at(from, region_of_b(chosen)) : NULL};
}

static void close_call(call *self) {
    lw_array_release(self->x);
    lw_array_release(self->b);
}

#define CALL __attribute__((cleanup(close_call))) call

static lw_array *make_call(const call *self) {
    const shape_case *chosen = self->chosen;
    if (chosen->operation == OPERATION_MAP)
        return lw_map(self->from->add, 2, (lw_array *[]){self->x, self->b});
    if (chosen->operation == OPERATION_SCAN)
        return lw_scan(self->from->sum, self->x, chosen->axis, NULL);

    return lw_reduce(self->from->sum, self->x, 1, &chosen->axis,
                     LW_OPTIONS(lw_reduce_options, .keepdims = 1));
}

static lw_status start_call(const void *context) {
    LW_AUTO(lw_array) *result = make_call(context);
    return lw_evaluate(1, &result);
}

lw_status time_case(const shape_case *chosen, const stock *from, measurement *out) {
    CALL work = open_call(chosen, from);
    TRY(time_job(&(job){from->device, start_call, &work}, TIME_BRIEFLY, &out->seconds));

    LW_AUTO(lw_array) *result = make_call(&work);
    out->bytes = (double)(bytes_of(work.x) + bytes_of(work.b) + bytes_of(result));
    return LW_OK;
}

// The check

// Number `part` of the result's element at `position`, before it wraps.
static int64_t expected_at(const shape_case *chosen, const int64_t *position, int part) {
    int64_t length = element_types[chosen->type].length;
    int64_t row[MAX_RANK] = {position[0], position[1], position[2]};
    row[chosen->axis] = 0;

    if (chosen->operation == OPERATION_MAP)
        return number_at(index_at(region_of_x(chosen), position) * length + part) +
               number_at(index_at(region_of_b(chosen), row) * length + part);

    int64_t first = index_at(region_of_x(chosen), row);
    row[chosen->axis] = 1;
    int64_t step = index_at(region_of_x(chosen), row) - first;
    int64_t count = chosen->operation == OPERATION_SCAN ? position[chosen->axis] + 1
                                                        : chosen->shape[chosen->axis];

    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++) sum += number_at((first + i * step) * length + part);
    return sum;
}

static lw_status check_element(const shape_case *chosen, lw_array *result, const int64_t *position,
                               int part, bool *right) {
    int64_t index = 0;
    for (int i = 0; i < chosen->ndim; i++) index = index * lw_array_shape(result)[i] + position[i];

    union {
        int8_t int8;
        int16_t int16;
        int64_t int64;
        float floats[MAX_ELEMENT_LENGTH];
    } got;
    LW_AUTO(lw_array) *flat = lw_reshape(result, 1, (int64_t[]){-1});
    LW_AUTO(lw_array) *element = lw_index(flat, 0, index);
    TRY(lw_array_read(element, &got, bytes_of(element)));

    int64_t expected = expected_at(chosen, position, part);
    switch (element_types[chosen->type].number) {
    case LW_INT8: *right = got.int8 == (int8_t)expected; break;
    case LW_INT16: *right = got.int16 == (int16_t)expected; break;
    case LW_INT64: *right = got.int64 == expected; break;
    default: *right = got.floats[part] == (float)expected;
    }
    return LW_OK;
}

// The first sample is the very last element, where an edge is most likely to be wrong.
lw_status check_case(const shape_case *chosen, const stock *from, bool *right) {
    CALL work = open_call(chosen, from);
    LW_AUTO(lw_array) *result = make_call(&work);
    TRY(lw_evaluate(1, &result));

    const int64_t *shape = lw_array_shape(result);
    int64_t cost = chosen->operation == OPERATION_MAP ? 1 : chosen->shape[chosen->axis];
    uint64_t state = 0;

    *right = true;
    for (int i = 0; *right && i < MAX_SAMPLES && i < 2 + CHECKED_ELEMENTS / cost; i++) {
        int64_t position[MAX_RANK] = {0};
        for (int axis = 0; axis < chosen->ndim; axis++)
            position[axis] = i == 0 ? shape[axis] - 1 : draw_below(&state, shape[axis]);

        int part = (int)draw_below(&state, from->type->length);
        TRY(check_element(chosen, result, position, part, right));
    }
    return LW_OK;
}
