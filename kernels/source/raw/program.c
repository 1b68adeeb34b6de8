#include "kernels/source/raw/program.h"

#include "core/base/options.h"
#include "core/device/device.h"
#include "kernels/source/raw/globals.h"
#include "kernels/source/raw/offset_twin.h"
#include "kernels/source/raw/template.h"

#include <stdlib.h>
#include <string.h>

lw_program *lw_program_retain(lw_program *program) {
    if (program) reference_add(&program->references);
    return program;
}

void lw_program_release(lw_program *program) {
    if (!program || device_is_lost(program->device) || !reference_drop(&program->references))
        return;

    globals_free(program);
    instance_release(program->loaded);
    raw_source_free(&program->source);
    compiler_input_free(&program->input);
    text_free(&program->typedefs);
    mutex_destroy(&program->globals_lock);
    lw_device_release(program->device);
    free(program);
}

static lw_status check_compiler_options(const lw_program_options *options) {
    int32_t count = options->compiler_option_count;
    if (count < 0 || (count > 0 && !options->compiler_options))
        return FAIL(LW_ERROR_ARGUMENT, "there is no list of %d compiler options", count);

    for (int32_t i = 0; i < count; i++)
        if (!options->compiler_options[i] || !options->compiler_options[i][0])
            return FAIL(LW_ERROR_ARGUMENT, "compiler option %d is NULL or empty", i);
    return LW_OK;
}

lw_program *program_start(lw_device *device, const lw_program_options *given,
                          lw_program_options *options) {
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(check_not_lost(device));
    TRY_NULL(options_read(options, sizeof *options, given));
    TRY_NULL(check_compiler_options(options));

    LW_AUTO(lw_program) *program = allocate(sizeof *program);
    if (!program) return NULL;
    atomic_init(&program->references, 1);
    program->device = lw_device_retain(device);
    mutex_init(&program->globals_lock);

    TRY_NULL(struct_list_add(&program->structs, options->struct_count, options->structs));
    TRY_NULL(templates_check(options, &program->structs));
    templates_declare(options, &program->typedefs);
    TRY_NULL(text_check(&program->typedefs));
    return lw_program_retain(program);
}

static lw_program *start_from_source(lw_device *device, const char *name, const char *source,
                                     const lw_program_options *given, lw_program_options *options) {
    LW_AUTO(lw_program) *program = program_start(device, given, options);
    if (!program) return NULL;
    if (!name || !source) return FAIL_NULL(LW_ERROR_ARGUMENT, "the name or the source is NULL");

    // The name goes into a #line directive.
    const char *at = name;
    while (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\') at++;
    if (at > name && !*at) return lw_program_retain(program);
    return FAIL_NULL(
        LW_ERROR_ARGUMENT,
        "the name \"%s\" must be plain ASCII, with no quote or backslash, and not empty", name);
}

static lw_status compile(lw_program *program, const text *source,
                         const lw_program_options *options) {
    compiler_input *input = &program->input;
    TRY(text_check(source));
    TRY(compiler_input_make(text_string(source), options, input));

    lw_driver_source request = {
        .size = sizeof request,
        .text = text_string(&input->source),
        .native = !program->is_portable,
        .option_count = input->option_count,
        .options = (const char *const *)input->options,
    };
    TRY(instance_compile(program->device, &request, &program->loaded));

    if (!allows_twins(program)) compiler_input_free(input);
    return LW_OK;
}

lw_program *lw_program_create(lw_device *device, const char *name, const char *source,
                              const lw_program_options *options) {
    ENTER();
    lw_program_options chosen;
    LW_AUTO(lw_program) *program = start_from_source(device, name, source, options, &chosen);
    if (!program) return NULL;

    const lw_capabilities *capabilities = device_capabilities(device);
    raw_target target = {device_prelude(device), capabilities->addresses,
                         device_has_globals(device), (int64_t)capabilities->serial_group_size,
                         (int64_t)capabilities->serial_group_bytes};
    program->is_portable = true;
    TRY_NULL(raw_source_write(name, source, &chosen, &program->structs, &target, &program->source));
    if (program->source.has_float64 && !capabilities->float64)
        return FAIL_NULL(LW_ERROR_UNSUPPORTED, "\"%s\" uses double, and %s has no float64", name,
                         lw_device_name(device));

    TRY_NULL(compile(program, &program->source.program, &chosen));
    text_free(&program->source.program);
    TRY_NULL(globals_add_constants(program));
    return lw_program_retain(program);
}

lw_program *lw_program_create_native(lw_device *device, const char *name, const char *source,
                                     const lw_program_options *options) {
    ENTER();
    lw_program_options chosen;
    LW_AUTO(lw_program) *program = start_from_source(device, name, source, options, &chosen);
    if (!program) return NULL;

    // The blank line ends a last line that is continued.
    AUTO_TEXT(whole);
    templates_define(&chosen, &whole);
    text_format(&whole, "#line 1 \"%s\"\n%s\n\n", name, source);
    if (program->structs.count > 0) text_add(&whole, "#line 1 \"lanewise\"\n");
    for (int32_t i = 0; i < program->structs.count; i++)
        check_native_struct(program->structs.dtypes[i], &whole);

    TRY_NULL(compile(program, &whole, &chosen));
    return lw_program_retain(program);
}

lw_program *lw_program_load(lw_device *device, const void *binary, uint64_t size,
                            const lw_program_options *options) {
    ENTER();
    lw_program_options chosen;
    LW_AUTO(lw_program) *program = program_start(device, options, &chosen);
    if (!program) return NULL;
    if (!binary || size == 0) return FAIL_NULL(LW_ERROR_ARGUMENT, "the binary is NULL or empty");

    TRY_NULL(instance_load(device, binary, size, &program->loaded));
    return lw_program_retain(program);
}

lw_device *lw_program_device(const lw_program *program) {
    ENTER();
    return program ? lw_device_retain(program->device) : FAIL_EARLIER_NULL();
}

const char *lw_program_log(const lw_program *program) {
    ENTER();
    return program ? instance_log(program->loaded) : FAIL_EARLIER_NULL();
}

lw_status lw_program_binary(const lw_program *program, const void **binary, uint64_t *size) {
    ENTER();
    if (!program) return fail_earlier();
    if (!binary || !size) return FAIL(LW_ERROR_ARGUMENT, "an output is NULL");

    *binary = instance_code(program->loaded)->data;
    *size = instance_code(program->loaded)->size;
    return LW_OK;
}
