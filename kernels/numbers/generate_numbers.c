#include "kernels/numbers/generate_numbers.h"

#include "core/dtype.h"

#include "booleans.text.h"
#include "comparisons.text.h"
#include "floats.text.h"
#include "integers.text.h"

static void declare_number(lw_dtype dtype, text *out) {
    const dtype_info *type = dtype_of(dtype);

    text_format(out, "\n#define T %s\n#define NAME(function) lw_##function##_%s\n", type->c_name,
                type->name);
    if (type->kind != LW_KIND_BOOL)
        text_format(out, "#define U uint%d_t\n", type->size == 8 ? 64 : 32);
    text_add(out, comparisons_text);
    text_add(out, type->kind == LW_KIND_BOOL    ? booleans_text
                  : type->kind == LW_KIND_FLOAT ? floats_text
                                                : integers_text);
}

void generate_builtins(const pass *p, text *out) {
    bool is_used[FIRST_STRUCT_DTYPE] = {false};
    for (const instruction *in = p->instructions; in < p->instructions + p->instruction_count; in++)
        if (in->dtype < FIRST_STRUCT_DTYPE) is_used[in->dtype] = true;

    text_format(out, "\n#define USES_FLOAT64 %d\n", is_used[LW_FLOAT64]);
    for (lw_dtype dtype = 0; dtype < FIRST_STRUCT_DTYPE; dtype++)
        if (is_used[dtype]) declare_number(dtype, out);
}

void generate_cast(lw_dtype from, lw_dtype to, text *out) {
    if (to == LW_BOOL)
        text_add(out, "0 != ");
    else if (dtype_of(from)->kind == LW_KIND_FLOAT && dtype_of(to)->kind != LW_KIND_FLOAT)
        text_format(out, "lw_from_%s_%s", dtype_of(from)->name, dtype_of(to)->name);
    else
        text_format(out, "(%s)", dtype_of(to)->c_name);
}
