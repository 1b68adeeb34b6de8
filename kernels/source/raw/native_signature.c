// Each parameter is brought to the form `[const] [lw_local] TYPE [*] NAME`, and read as a portable
// kernel's is.
#include "kernels/source/raw/native_signature.h"

#include "core/base/count_of.h"
#include "kernels/source/snippet/words.h"

#include <stdlib.h>
#include <string.h>

static const char attributes[] = "__attribute__ __attribute __launch_bounds__ __cluster_dims__ "
                                 "__maxnreg__ __align__ alignas";
static const char const_words[] = "const __const __const__ constant __constant";
static const char local_words[] = "local __local lw_local";
static const char idle_words[] = "global __global lw_global private __private restrict __restrict "
                                 "__restrict__ volatile __volatile__ register struct "
                                 "__grid_constant__";
static const char integer_words[] = "signed unsigned char short int long";

// Every backend has 64-bit longs and pointers. The words of a type are run together here, and a
// name in a row with `has_vectors` may be followed by a length.
static const struct {
    const char *names;
    lw_dtype dtype;
    bool has_vectors;
} native_types[] = {
    {"char", LW_INT8, true},
    {"uchar", LW_UINT8, true},
    {"short", LW_INT16, true},
    {"ushort", LW_UINT16, true},
    {"int", LW_INT32, true},
    {"uint", LW_UINT32, true},
    {"long longlong", LW_INT64, true},
    {"ulong ulonglong", LW_UINT64, true},
    {"half __half", LW_FLOAT16, true},
    {"nv_bfloat16 __nv_bfloat16", LW_BFLOAT16, true},
    {"float", LW_FLOAT32, true},
    {"double", LW_FLOAT64, true},
    {"_Bool", LW_BOOL},
    {"_Float16", LW_FLOAT16},
    {"ptrdiff_t ssize_t intptr_t", LW_INT64},
    {"size_t uintptr_t", LW_UINT64},
    {"cuComplex cuFloatComplex cfloat_t complex<float> floatcomplex float_Complex _Complexfloat",
     LW_COMPLEX64},
    {"cuDoubleComplex cdouble_t complex<double> doublecomplex double_Complex _Complexdouble",
     LW_COMPLEX128},
};

// What the tokens of a parameter say.
typedef struct declared {
    bool is_const, is_local;
    int32_t pointer_count;
    text type; // Its words run together, without qualifiers and namespaces.
    int32_t type_words, integer_word_count;
    token *name; // The end, if there is none.
} declared;

static bool is_attribute(const token *at) {
    return is_one_of(at->text, attributes) && token_is(at + 1, "(");
}

// The token after `at`, and after an attribute's brackets or a namespace's `::`.
static token *next_token(token *at) {
    if (at->kind == TOKEN_WORD && token_is(at + 1, ":") && token_is(at + 2, ":")) return at + 3;
    return token_skip(is_attribute(at) ? at + 1 : at);
}

static bool is_plain_word(token *at) {
    return at->kind == TOKEN_WORD && next_token(at) == at + 1;
}

// A parameter

// The name is the last word, and so may be one that a dialect reserves.
static void read_tokens(token *first, token *end, declared *out) {
    for (token *at = first; at < end; at = next_token(at))
        if (is_plain_word(at)) out->name = at;

    for (token *at = first; at < end; at = next_token(at)) {
        if (at == out->name || (at->kind == TOKEN_WORD && !is_plain_word(at))) continue;
        if (token_is(at, "[") && token_is(at + 1, "[")) continue; // An attribute of C++.

        if (is_one_of(at->text, "* [")) {
            out->pointer_count++;
        } else if (is_one_of(at->text, const_words)) {
            out->is_const |= out->pointer_count == 0;
        } else if (is_one_of(at->text, local_words)) {
            out->is_local = true;
        } else if (!is_one_of(at->text, idle_words)) {
            text_add(&out->type, at->text);
            out->type_words++;
            out->integer_word_count += is_one_of(at->text, integer_words);
        }
    }
}

static lw_dtype integer_dtype(const char *words) {
    bool is_unsigned = strstr(words, "unsigned");
    if (strstr(words, "char")) return is_unsigned ? LW_UINT8 : LW_INT8;
    if (strstr(words, "short")) return is_unsigned ? LW_UINT16 : LW_INT16;
    if (strstr(words, "long")) return is_unsigned ? LW_UINT64 : LW_INT64;
    return is_unsigned ? LW_UINT32 : LW_INT32;
}

static bool is_vector_of(const char *type, const char *stems, int32_t *length) {
    for (size_t digits = 1; digits <= 2 && digits < strlen(type); digits++) {
        char stem[32] = {0};
        size_t stem_length = strlen(type) - digits;
        memcpy(stem, type, stem_length < sizeof stem ? stem_length : 0);
        if (!is_one_of(stem, stems) || !is_one_of(type + stem_length, "1 2 3 4 8 16")) continue;

        int32_t found = (int32_t)strtol(type + stem_length, NULL, 10);
        *length = found > 1 ? found : 0;
        return true;
    }
    return false;
}

// The type as portable source spells it. The program's own names come first.
static const char *portable_type(const outline *in, const declared *given, int32_t *vector_length) {
    const char *type = text_string(&given->type);
    if (outline_struct(in, type) || outline_find(in, type)) return type;
    if (given->integer_word_count == given->type_words)
        return snippet_type_name(integer_dtype(type));

    for (size_t i = 0; i < COUNT_OF(native_types); i++) {
        const char *names = native_types[i].names;
        if (is_one_of(type, names) ||
            (native_types[i].has_vectors && is_vector_of(type, names, vector_length)))
            return snippet_type_name(native_types[i].dtype);
    }
    return type;
}

static lw_status check_declared(const outline *in, token *first, token *end,
                                const declared *given) {
    const token *name = given->name;
    if (name == end || given->type_words == 0 || is_one_of(name->text, integer_words) ||
        token_find(given->name, end, "*") < end || strncmp(name->text, "__restrict", 10) == 0)
        return REFUSE(&in->tokens, first->line, "each parameter needs a type and a name");
    if (given->pointer_count > 1 || strpbrk(text_string(&given->type), "(&"))
        return REFUSE(&in->tokens, name->line,
                      "`%s` must be a value or point at elements: write `T %s` or `T *%s`",
                      name->text, name->text, name->text);
    if (given->type_words > 1 && given->integer_word_count < given->type_words &&
        !strstr(text_string(&given->type), "omplex"))
        return REFUSE(&in->tokens, name->line,
                      "the type of `%s` has a word that is not known; write out any macros",
                      name->text);
    return LW_OK;
}

static void declared_free(declared *in) {
    text_free(&in->type);
}

static lw_status read_parameter(const outline *in, token *first, token *end, raw_parameter *out) {
    end = token_find(first, end, "="); // A default of C++.
    __attribute__((cleanup(declared_free))) declared given = {.name = end};
    read_tokens(first, end, &given);
    TRY(text_check(&given.type));
    TRY(check_declared(in, first, end, &given));

    int32_t line = given.name->line, vector_length = 0;
    token portable[6] = {0}, *next = portable;
    if (given.is_const) *next++ = (token){"const", TOKEN_WORD, .line = line};
    if (given.is_local) *next++ = (token){"lw_local", TOKEN_WORD, .line = line};
    *next++ = (token){portable_type(in, &given, &vector_length), TOKEN_WORD, .line = line};
    if (given.pointer_count > 0) *next++ = (token){"*", TOKEN_PUNCTUATION, .line = line};
    *next++ = *given.name;

    TRY(raw_parameter_read(in, portable, next, out));
    out->vector_length = vector_length;
    return LW_OK;
}

// The whole

// Puts brackets around the signature, without the string of `extern "C"` and what ends a head.
static void enclose(const char *signature, text *out) {
    size_t length = strlen(signature);
    while (length > 0 && strchr("{; \t\r\n", signature[length - 1])) length--;

    text_add(out, "(");
    text_add_bytes(out, signature, length);
    text_add(out, "\n)");
    for (char *linkage; !out->failed && (linkage = strstr(out->data, "\"C\""));)
        memset(linkage, ' ', strlen("\"C\""));
}

// The brackets of the parameters, if `outer` holds a head or brackets of its own; else `outer`.
static token *find_parameters(token *outer) {
    token *end = outer + outer->span, *open = outer + 1;
    bool has_void = false;
    for (; open < end && !is_one_of(open->text, "( *"); open = next_token(open))
        has_void |= token_is(open, "void");
    if (!token_is(open, "(") || (!has_void && open > outer + 1)) return outer;

    token *after = token_skip(open);
    while (is_attribute(after)) after = next_token(after);
    return after == end ? open : outer;
}

lw_status native_signature_parse(const char *signature, const char *typedefs,
                                 const struct_list *structs, raw_signature *out) {
    AUTO_OUTLINE(types, structs);
    TRY(tokens_read("signature", typedefs, &types.tokens));
    TRY(outline_read(&types));

    AUTO_TEXT(enclosed);
    enclose(signature, &enclosed);
    TRY(text_check(&enclosed));

    __attribute__((cleanup(tokens_free))) token_lists tokens = {0};
    TRY(tokens_read("signature", text_string(&enclosed), &tokens));
    if (tokens.directives->kind != TOKEN_END)
        return REFUSE(&tokens, tokens.directives->line,
                      "a signature has no directives; give the parameters that were compiled");
    token *close = tokens.code + tokens.code->span;
    if (close[1].kind != TOKEN_END || token_find(tokens.code + 1, close, "{") < close)
        return REFUSE(&tokens, 1, "give the kernel's parameters or its head, without a body");
    return raw_signature_read_by(read_parameter, &types, find_parameters(tokens.code), out);
}
