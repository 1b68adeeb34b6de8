#include "cuda_aware.h"

#include "failure.h"

#include <lanewise/native.h>

#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>

// The driver's version that fixes the signatures of these two.
enum { CONTEXT_CALLS_VERSION = 4000 };

static int (*push_context)(void *context);
static int (*pop_context)(void **context);
static bool takes_cuda_memory;

// A switch of MPI's tools interface. One that does not exist is not off.
static bool is_switched_off(const char *name) {
    // Open MPI 4 makes the level that it is given here the application's.
    int level;
    MPI_Query_thread(&level);
    if (MPI_T_init_thread(level, &(int){0}) != MPI_SUCCESS) return false;

    int index;
    int64_t value = 0;
    bool is_read = false;
    MPI_T_cvar_handle handle;
    if (MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &(int){0}) == MPI_SUCCESS) {
        is_read = MPI_T_cvar_read(handle, &value) == MPI_SUCCESS;
        MPI_T_cvar_handle_free(&handle);
    }

    MPI_T_finalize();
    return is_read && value == 0;
}

// The CUDA backend has loaded the driver, and never unloads it.
static bool find_context_calls(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    int (*look_up)(const char *name, void *function, int version, uint64_t flags, void *outcome) =
        driver ? dlsym(driver, "cuGetProcAddress_v2") : NULL;
    if (!look_up) return false;

    look_up("cuCtxPushCurrent", &push_context, CONTEXT_CALLS_VERSION, 0, NULL);
    look_up("cuCtxPopCurrent", &pop_context, CONTEXT_CALLS_VERSION, 0, NULL);
    return push_context && pop_context;
}

// Open MPI and MPICH have this extension. Open MPI 4 answers for how it was built, and not for how
// it is run.
static void ask_about_cuda(void) {
    int (*query)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
    takes_cuda_memory =
        query && query() == 1 && !is_switched_off("opal_cuda_support") && find_context_calls();
}

bool mpi_takes_cuda_memory(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_about_cuda);
    return takes_cuda_memory;
}

lw_status cuda_context_push(lw_device *device) {
    void *context, *id;
    TRY(lw_device_native(device, &context, &id));

    int code = push_context(context);
    return code == 0 ? LW_OK : fail(LW_ERROR_DRIVER, "cuCtxPushCurrent failed with code %d", code);
}

void cuda_context_pop(void) {
    pop_context(&(void *){NULL});
}
