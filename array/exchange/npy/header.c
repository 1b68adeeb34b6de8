// header := '{' (string ':' value ',')* '}'        A last comma is optional, here and below.
// type   := string | '[' ('(' name ',' type [',' shape] ')' ',')* ']'
// shape  := '(' (integer ',')* ')'
#include "array/exchange/npy/header.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/types/identifier.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    const char *start;
    const char *at;
    bool is_latin1; // Else it is UTF-8.
    lw_dtype raw_dtype;
    npy_header *header;
    int depth;
} parser;

// The grammar's pieces

static lw_status fail_expecting(const parser *in, const char *expected) {
    return FAIL(LW_ERROR_FORMAT, "the header is malformed: expected %s at its byte %td", expected,
                in->at - in->start);
}

static char peek(parser *in) {
    in->at += strspn(in->at, " \t\r\n");
    return *in->at;
}

static bool take(parser *in, const char *token) {
    peek(in);
    if (strncmp(in->at, token, strlen(token)) != 0) return false;

    in->at += strlen(token);
    return true;
}

static lw_status expect(parser *in, const char *token) {
    return take(in, token) ? LW_OK : fail_expecting(in, token);
}

// After an entry of a list: a comma, unless the list ends here.
static lw_status end_entry(parser *in, char closer) {
    return peek(in) == closer ? LW_OK : expect(in, ",");
}

static lw_status parse_code_point(parser *in, int digit_count, text *out) {
    char digits[9] = {0};
    for (int i = 0; i < digit_count; i++) {
        if (!isxdigit((unsigned char)*in->at)) return fail_expecting(in, "a hexadecimal digit");
        digits[i] = *in->at++;
    }

    uint32_t code_point = strtoul(digits, NULL, 16);
    if (code_point == 0 || code_point > 0x10ffff) return fail_expecting(in, "another character");

    text_add_character(out, code_point);
    return LW_OK;
}

// What follows a backslash, of the escapes that Python's repr writes.
static lw_status parse_escape(parser *in, text *out) {
    static const char letters[] = "\\'\"nrt", meanings[] = "\\'\"\n\r\t";
    char letter = *in->at;
    if (letter == '\0' || !strchr("\\'\"nrtxuU", letter)) return fail_expecting(in, "an escape");

    in->at++;
    const char *simple = strchr(letters, letter);
    if (!simple) return parse_code_point(in, letter == 'x' ? 2 : letter == 'u' ? 4 : 8, out);

    text_add_bytes(out, &meanings[simple - letters], 1);
    return LW_OK;
}

// Replaces `out` by the string, as UTF-8.
static lw_status parse_string(parser *in, text *out) {
    take(in, "u"); // Python 2.
    char quote = peek(in);
    if (quote != '\'' && quote != '"') return fail_expecting(in, "a string");

    text_free(out);
    for (in->at++; *in->at != quote;) {
        if (*in->at == '\0') return fail_expecting(in, "a closed string");

        char next = *in->at++;
        if (next == '\\')
            TRY(parse_escape(in, out));
        else if (in->is_latin1)
            text_add_character(out, (unsigned char)next);
        else
            text_add_bytes(out, &next, 1);
    }
    in->at++;
    return text_check(out);
}

static lw_status parse_extent(parser *in, int64_t *out) {
    if (peek(in) == '-') return FAIL(LW_ERROR_FORMAT, "a shape in the header is negative");
    if (*in->at < '0' || *in->at > '9') return fail_expecting(in, "an integer");

    for (*out = 0; *in->at >= '0' && *in->at <= '9'; in->at++)
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, *in->at - '0', out))
            return FAIL(LW_ERROR_OVERFLOW, "an extent in the header does not fit in 64 bits");

    take(in, "L"); // Python 2.
    return LW_OK;
}

static lw_status parse_shape(parser *in, int32_t *ndim, int64_t shape[LW_MAX_DIMS]) {
    TRY(expect(in, "("));
    for (*ndim = 0; !take(in, ")"); ++*ndim) {
        if (*ndim == LW_MAX_DIMS)
            return FAIL(LW_ERROR_SHAPE, "the array has more than %d dimensions", LW_MAX_DIMS);

        TRY(parse_extent(in, &shape[*ndim]));
        TRY(end_entry(in, ')'));
    }
    return LW_OK;
}

// Types. Each adds its numbers to the element, at the end of what is stored so far.

static lw_status fail_element_size(void) {
    return FAIL(LW_ERROR_DTYPE, "the elements are too large: the most is %d bytes",
                MAX_ELEMENT_SIZE);
}

static lw_status add_stored_bytes(npy_element *element, int64_t size) {
    if (size < 0 || size > NPY_MAX_STORED_SIZE - element->stored_size) return fail_element_size();

    element->stored_size += (int32_t)size;
    return LW_OK;
}

static lw_status add_number(npy_element *element, npy_number number) {
    return element->number_count < MAX_ELEMENT_SIZE ? npy_element_add(element, number)
                                                    : fail_element_size();
}

static lw_status refuse_type(const char *type, const char *code) {
    static const struct {
        const char *letters;
        const char *explanation;
    } refusals[] = {
        {"O", "Python objects, which only pickle can read; save numbers instead"},
        {"f", "floats of a width that is not supported; convert them with astype(np.float32)"},
        {"c", "complex numbers that are too wide; convert them with astype(np.complex128)"},
        {"SUa", "strings, which are not supported"},
        {"Mm", "dates or times, which are not supported; save their view(np.int64) instead"},
        {"V", "raw bytes; give a number type of their size as the raw dtype"},
    };

    if (strcmp(code, "V2") == 0)
        return FAIL(
            LW_ERROR_DTYPE,
            "dtype '%s' holds raw bytes, which is how ml_dtypes, JAX and Lanewise save "
            "bfloat16; if they are bfloat16, give that as raw_dtype, or as --raw-dtype on the "
            "command line",
            type);

    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (code[0] && strchr(refusals[i].letters, code[0]))
            return FAIL(LW_ERROR_DTYPE, "dtype '%.40s' holds %s", type, refusals[i].explanation);
    return FAIL(LW_ERROR_DTYPE, "dtype '%.40s' is not supported", type);
}

static bool spells(const char *code, char letter, lw_dtype dtype) {
    char spelling[16];
    (void)snprintf(spelling, sizeof spelling, "%c%d", letter, dtype_of(dtype)->size);
    return strcmp(code, spelling) == 0;
}

// The number type of a string such as "f4"; else LW_INFER.
static lw_dtype number_dtype(const parser *in, const char *code) {
    if (strcmp(code, "?") == 0) return LW_BOOL;
    if (code[0] == 'V')
        return in->raw_dtype && spells(code, 'V', in->raw_dtype) ? in->raw_dtype : LW_INFER;

    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++)
        if (spells(code, npy_type_letter(dtype), dtype)) return dtype;
    return LW_INFER;
}

// A field with no name and a type such as "|V4" is padding, which gives LW_INFER.
static lw_status parse_type_string(parser *in, bool may_be_padding, lw_dtype *out) {
    AUTO_TEXT(string);
    TRY(parse_string(in, &string));

    npy_element *element = &in->header->element;
    const char *type = text_string(&string);
    const char *code = type + (strspn(type, "<>|=") > 0);
    *out = LW_INFER;
    if (may_be_padding && code[0] == 'V')
        return add_stored_bytes(element, strtoll(code + 1, NULL, 10));

    *out = number_dtype(in, code);
    if (*out == LW_INFER) return refuse_type(type, code);

    for (int part = 0; part < (is_complex(*out) ? 2 : 1); part++) {
        TRY(add_number(element, (npy_number){element->stored_size, .is_swapped = type[0] == '>'}));
        TRY(add_stored_bytes(element, dtype_of(part_dtype(*out))->size));
    }
    return LW_OK;
}

// Makes what was added since `first` and `start` the first of an array of `length`.
static lw_status repeat_field(npy_element *element, int32_t first, int32_t start, int32_t length) {
    int32_t end = element->number_count;
    int32_t stride = element->stored_size - start;

    for (int32_t k = 1; k < length && stride > 0; k++) {
        TRY(add_stored_bytes(element, stride));
        for (int32_t i = first; i < end; i++) {
            npy_number number = element->numbers[i];
            number.stored_offset += k * stride;
            TRY(add_number(element, number));
        }
    }
    return LW_OK;
}

static lw_status parse_field_length(parser *in, lw_field *field) {
    int32_t ndim = 0;
    int64_t shape[LW_MAX_DIMS];
    TRY(parse_shape(in, &ndim, shape));
    if (ndim == 0) return LW_OK;

    if (ndim > 1 || shape[0] == 0)
        return FAIL(LW_ERROR_DTYPE,
                    "field \"%s\" is an array that is empty or has several axes; give it one axis",
                    field->name);
    if (shape[0] > MAX_ELEMENT_SIZE) return fail_element_size();

    field->length = (int32_t)shape[0];
    return LW_OK;
}

// A name may come as (title, name).
static lw_status parse_field_name(parser *in, text *name) {
    if (!take(in, "(")) return parse_string(in, name);

    TRY(parse_string(in, name));
    TRY(expect(in, ","));
    TRY(parse_string(in, name));
    return expect(in, ")");
}

static lw_status parse_type(parser *in, const char *name, bool may_be_padding, lw_dtype *out);

static lw_status parse_field_type(parser *in, const char *struct_name, lw_field *field) {
    AUTO_TEXT(joined);
    text_format(&joined, "%s_%s", struct_name, field->name);
    TRY(text_check(&joined));

    char hashed[32];
    (void)snprintf(hashed, sizeof hashed, "record_%016" PRIx64,
                   hash_bytes(joined.data, joined.length));
    const char *type_name = is_usable_identifier(joined.data) ? joined.data : hashed;

    lw_status status = parse_type(in, type_name, field->name[0] == '\0', &field->dtype);
    if (status != LW_ERROR_DTYPE) return status;
    return FAIL(status, "field \"%.200s\": %s", field->name, error_cause());
}

// `out` refers to `name`.
static lw_status parse_field(parser *in, const char *struct_name, text *name, lw_field *out) {
    npy_element *element = &in->header->element;
    int32_t first = element->number_count;
    int32_t start = element->stored_size;

    TRY(expect(in, "("));
    TRY(parse_field_name(in, name));
    TRY(expect(in, ","));

    *out = (lw_field){.name = text_string(name)};
    TRY(parse_field_type(in, struct_name, out));
    if (take(in, ",") && peek(in) != ')') TRY(parse_field_length(in, out));
    TRY(expect(in, ")"));
    return repeat_field(element, first, start, out->length);
}

// Owns the names.
typedef struct field_list {
    int32_t count, capacity;
    lw_field *fields;
} field_list;

static void field_list_free(field_list *list) {
    for (int32_t i = 0; i < list->count; i++) free((char *)list->fields[i].name);
    free(list->fields);
}

static lw_status add_field(field_list *list, lw_field field, text *name) {
    if (list->count == MAX_FIELDS)
        return FAIL(LW_ERROR_DTYPE, "a struct has more than %d fields", MAX_FIELDS);
    if (list->count == list->capacity) {
        int32_t capacity = 2 * list->capacity + 8;
        lw_field *fields = realloc(list->fields, capacity * sizeof *fields);
        if (!fields) return fail_host_memory(capacity * sizeof *fields);

        list->fields = fields;
        list->capacity = capacity;
    }

    field.name = text_take(name);
    list->fields[list->count++] = field;
    return field.name ? LW_OK : LW_ERROR_MEMORY;
}

static lw_status parse_struct(parser *in, const char *name, field_list *list, lw_dtype *out) {
    while (!take(in, "]")) {
        AUTO_TEXT(field_name);
        lw_field field;
        TRY(parse_field(in, name, &field_name, &field));
        TRY(end_entry(in, ']'));
        if (field.dtype != LW_INFER) TRY(add_field(list, field, &field_name));
    }

    *out = lw_dtype_struct(name, list->count, list->fields);
    return *out == LW_DTYPE_FAILED ? FAIL(LW_ERROR_DTYPE, "%s", error_cause()) : LW_OK;
}

static lw_status parse_type(parser *in, const char *name, bool may_be_padding, lw_dtype *out) {
    if (!take(in, "[")) return parse_type_string(in, may_be_padding, out);
    if (in->depth == NPY_MAX_STRUCT_DEPTH)
        return FAIL(LW_ERROR_DTYPE, "structs nest more than %d deep", NPY_MAX_STRUCT_DEPTH);

    field_list list = {0};
    in->depth++;
    lw_status status = parse_struct(in, name, &list, out);
    in->depth--;

    field_list_free(&list);
    return status;
}

// The dict

static lw_status parse_descr(parser *in) {
    lw_dtype dtype = LW_INFER;
    TRY(parse_type(in, "record", false, &dtype));

    npy_element_set_dtype(&in->header->element, dtype);
    return LW_OK;
}

static lw_status parse_order(parser *in) {
    in->header->fortran_order = take(in, "True");
    if (in->header->fortran_order || take(in, "False")) return LW_OK;
    return fail_expecting(in, "True or False");
}

static lw_status parse_array_shape(parser *in) {
    return parse_shape(in, &in->header->ndim, in->header->shape);
}

static const struct {
    const char *name;
    lw_status (*parse)(parser *in);
} keys[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_array_shape}};

enum { KEY_COUNT = COUNT_OF(keys) };

static lw_status parse_entry(parser *in, bool seen[KEY_COUNT]) {
    AUTO_TEXT(string);
    TRY(parse_string(in, &string));
    TRY(expect(in, ":"));

    const char *key = text_string(&string);
    for (int i = 0; i < KEY_COUNT; i++) {
        if (strcmp(key, keys[i].name) != 0) continue;
        if (seen[i]) return FAIL(LW_ERROR_FORMAT, "the header has '%s' twice", key);

        seen[i] = true;
        return keys[i].parse(in);
    }
    return FAIL(LW_ERROR_FORMAT, "the header has the unknown key '%.40s'", key);
}

lw_status npy_header_parse(const char *source, int version, lw_dtype raw_dtype, npy_header *out) {
    *out = (npy_header){0};
    parser in = {source, source, .is_latin1 = version < 3, .raw_dtype = raw_dtype, .header = out};
    bool seen[KEY_COUNT] = {false};

    TRY(expect(&in, "{"));
    while (!take(&in, "}")) {
        TRY(parse_entry(&in, seen));
        TRY(end_entry(&in, '}'));
    }
    if (peek(&in) != '\0') return fail_expecting(&in, "nothing more");

    for (int i = 0; i < KEY_COUNT; i++)
        if (!seen[i]) return FAIL(LW_ERROR_FORMAT, "the header lacks '%s'", keys[i].name);
    return LW_OK;
}
