// Libraries that have threads of their own, as BLAS and LAPACK do: loading them, and keeping forks
// and exits out of their calls.
#ifndef LANEWISE_BACKENDS_HOST_LINALG_LIBRARIES_H
#define LANEWISE_BACKENDS_HOST_LINALG_LIBRARIES_H

#include "backends/plugin.h"

// That of the Python package's dependency scipy-openblas32. In a wheel, the plugin's run path leads
// the loader to it.
#define SCIPY_OPENBLAS "libscipy_openblas.so"

typedef struct wanted_library {
    const char *what;     // For messages.
    const char *variable; // Of the environment. If it is set, only the file that it names is tried.
    const char *usual_files[4];
    const char *way_out; // If there is none.

    size_t symbol_count;
    const wanted_symbol *symbols;
} wanted_library;

// Fills the symbols' fields from the first file that has them all, which stays loaded. Without one
// this is LW_ERROR_UNSUPPORTED, or LW_ERROR_UNAVAILABLE if the variable is set.
lw_status library_find(const wanted_library *wanted, lw_driver_error *error);

// These two go around the calls of such a library, which are made within a stream's job.
void library_enter(void);
void library_leave(void);

#endif
