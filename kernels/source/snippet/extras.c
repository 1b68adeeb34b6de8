#include "kernels/source/snippet/extras.h"

#include "box_muller.text.h"
#include "random.text.h"
#include "random_float32.text.h"
#include "random_float64.text.h"
#include "rounding.text.h"

typedef enum extra { RANDOM_BITS, RANDOM_FLOAT32, RANDOM_FLOAT64, EXTRA_COUNT } extra;

static const char box_muller_float32[] = "#define T float\n"
                                         "#define NAME(function) lw_##function##_float32\n"
                                         "#define LITERAL(number) number##f\n"
                                         "#define U uint32_t\n"
                                         "#define S int32_t\n"
                                         "#define FRACTION_BITS 23\n";

static const char box_muller_float64[] = "#define T double\n"
                                         "#define NAME(function) lw_##function##_float64\n"
                                         "#define LITERAL(number) number\n"
                                         "#define U uint64_t\n"
                                         "#define S int64_t\n"
                                         "#define FRACTION_BITS 52\n";

static const struct {
    const char *functions;
    const char *texts[6]; // Up to a NULL.
} extras[EXTRA_COUNT] = {
    [RANDOM_BITS] = {"lw_random_block lw_random_uint32 lw_random_uint64", {random_text}},
    [RANDOM_FLOAT32] = {"lw_random_uniform_float32 lw_random_normal_float32 "
                        "lw_random_normal_block_float32",
                        {random_text, rounding_text, box_muller_float32, box_muller_text,
                         random_float32_text}},
    [RANDOM_FLOAT64] = {"lw_random_uniform_float64 lw_random_normal_float64 "
                        "lw_random_normal_block_float64",
                        {random_text, rounding_text, box_muller_float64, box_muller_text,
                         random_float64_text}},
};

bool is_extra_function(const char *word) {
    for (extra i = 0; i < EXTRA_COUNT; i++)
        if (is_one_of(word, extras[i].functions)) return true;
    return false;
}

bool is_float64_extra(const char *word) {
    return is_one_of(word, extras[RANDOM_FLOAT64].functions);
}

void list_extra_functions(text *out) {
    for (extra i = 0; i < EXTRA_COUNT; i++) text_format(out, " %s", extras[i].functions);
}

static bool calls_any(const token_lists *tokens, const char *functions) {
    token *at = token_next(tokens, NULL);
    while (at && !is_one_of(at->text, functions)) at = token_next(tokens, at);
    return at != NULL;
}

void add_called_extras(const token_lists *tokens, text *out) {
    for (extra i = 0; i < EXTRA_COUNT; i++) {
        if (!calls_any(tokens, extras[i].functions)) continue;

        text_format(out, "#ifndef LW_EXTRA_%d\n#define LW_EXTRA_%d\n", (int)i, (int)i);
        for (const char *const *each = extras[i].texts; *each; each++) text_add(out, *each);
        text_add(out, "#endif\n");
    }
}
