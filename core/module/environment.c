#include "core/module/environment.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static _Thread_local const char *const *used_copy;

const char **environment_copy(void) {
    size_t count = 0;
    size_t text_bytes = 0;
    for (; environ && environ[count]; count++) text_bytes += strlen(environ[count]) + 1;

    const char **copy = allocate((count + 1) * sizeof *copy + text_bytes);
    if (!copy) return NULL;

    char *next = (char *)(copy + count + 1);
    for (size_t i = 0; i < count; i++) {
        copy[i] = next;
        next = stpcpy(next, environ[i]) + 1;
    }
    return copy;
}

void environment_use(const char *const *copy) {
    used_copy = copy;
}

const char *environment_get(const char *name) {
    if (!used_copy) return secure_getenv(name);
    if (getauxval(AT_SECURE)) return NULL;

    size_t length = strlen(name);
    for (const char *const *each = used_copy; *each; each++)
        if (strncmp(*each, name, length) == 0 && (*each)[length] == '=') return *each + length + 1;
    return NULL;
}
