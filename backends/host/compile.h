// From source to the bytes of a shared object, through the system's C compiler.
#ifndef LANEWISE_BACKENDS_HOST_COMPILE_H
#define LANEWISE_BACKENDS_HOST_COMPILE_H

#include <lanewise/driver.h>

#include <stddef.h>

typedef struct compiler compiler;

// Takes LANEWISE_CC, else the first of cc, gcc and clang on PATH, with LANEWISE_CFLAGS after the
// standard flags. Runs nothing. If there is no compiler, only compiler_run fails.
lw_status compiler_find(compiler **out, lw_driver_error *error);
void compiler_destroy(compiler *tool);

// Writes a line that changes when the compiler or its flags do.
void compiler_identify(const compiler *tool, char *identity, size_t size);

// Why there is no compiler, or NULL.
const lw_driver_error *compiler_lack(const compiler *tool);

// The `compile` slot. Leaves no file behind.
lw_status compiler_run(const compiler *tool, const lw_driver_source *source,
                       lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error);

#endif
