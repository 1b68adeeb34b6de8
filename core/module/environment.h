// The environment for a thread that works while the application runs on. That may call setenv at
// any time, which frees what getenv reads, so such a thread reads a copy.
#ifndef LANEWISE_CORE_MODULE_ENVIRONMENT_H
#define LANEWISE_CORE_MODULE_ENVIRONMENT_H

// "NAME=VALUE" strings up to a NULL, in one block for the caller to free. NULL on failure.
const char **environment_copy(void);

// Has this thread read `copy` from now on or, for NULL, the process's own again.
void environment_use(const char *const *copy);

// secure_getenv, in the environment that this thread reads.
const char *environment_get(const char *name);

#endif
