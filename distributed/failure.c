#include "failure.h"

#include <mpi.h>

#include <stdarg.h>
#include <stdio.h>

lw_status fail(lw_status status, const char *format, ...) {
    char message[2 * MESSAGE_ROOM];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return lw_error_set(status, message);
}

lw_status fail_earlier(void) {
    if (lw_error_status() != LW_OK) return lw_error_status();

    return fail(LW_ERROR_ARGUMENT, "an argument is NULL, or is the result of a call that failed");
}

lw_status status_of_mpi(int code) {
    if (code == MPI_SUCCESS) return LW_OK;

    char reason[MPI_MAX_ERROR_STRING] = "";
    MPI_Error_string(code, reason, &(int){0});
    return fail(LW_ERROR_DRIVER, "MPI failed: %s", reason);
}
