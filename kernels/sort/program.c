#include "kernels/sort/program.h"

#include "core/base/count_of.h"
#include "core/device/device.h"

#include "arguments.text.h"
#include "chain.text.h"
#include "count.text.h"
#include "keys.text.h"
#include "order.text.h"
#include "rank.text.h"
#include "rows.text.h"
#include "scatter.text.h"
#include "scatter_serial.text.h"

#include <inttypes.h>

typedef struct radix_source {
    const char *prelude;
    const radix_variant *variant;
} radix_source;

static void define_types(const radix_variant *is, text *out) {
    const struct {
        const char *name;
        uint32_t bytes;
    } types[] = {
        {"key_bits", is->key_bytes},
        {"key_word", is->key_bytes == 8 ? 8 : 4},
        {"value_bits", is->value_bytes ? is->value_bytes : 1},
        {"place_t", is->place_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        text_format(out, "typedef uint%" PRIu32 "_t %s;\n", 8 * types[i].bytes, types[i].name);
}

static void define_constants(const radix_variant *is, text *out) {
    const struct {
        const char *name;
        uint32_t value;
    } constants[] = {
        {"COMPARES", is->method == COMPARED_ROWS},
        {"CHAINED", is->method == CHAINED_PASSES},
        {"HAS_VALUES", is->value_bytes != 0},
        {"INDICES", is->has_indices},
        {"GPU", is->gpu},
        {"SHUFFLES", is->shuffles},
        {"PREFETCHES", is->prefetches},
        {"LANES", is->lanes},
        {"WARPS", is->warps},
        {"KEYS", is->keys},
        {"COLUMNS", is->columns},
        {"WINDOW", is->window},
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        text_format(out, "#define %s %" PRIu32 "\n", constants[i].name, constants[i].value);
    text_format(out, "#define INFINITY_BITS ((key_word)0x%" PRIx64 ")\n", is->infinity_bits);
}

static void write_source(const void *context, text *out) {
    const radix_source *source = context;
    const radix_variant *is = source->variant;

    if (is->gpu) text_add(out, "#define LW_ATOMICS\n#define LW_LATE_START\n");
    text_add(out, source->prelude);
    define_types(is, out);
    define_constants(is, out);
    text_format(out, "%s%s%s", arguments_text, order_text, keys_text);

    if (takes_one_launch(is)) {
        text_format(out, "%s%s", rank_text, rows_text);
    } else if (is->gpu) {
        text_format(out, "%s%s%s%s", count_text, rank_text, chain_text, scatter_text);
    } else {
        text_format(out, "%s%s", count_text, scatter_serial_text);
    }
}

lw_status radix_kernel(lw_device *device, const radix_variant *is, const char *name, kernel **out) {
    // The tag keeps the key apart from those of other programs.
    const struct {
        char tag[8];
        radix_variant variant;
    } key = {"radix", *is};

    radix_source source = {device_prelude(device), is};
    return kernel_get(device, &(kernel_request){&key, sizeof key, name, write_source, &source},
                      out);
}
